//! Notes with one header on top of another. They are joined only if no value that says something is dropped.

use itertools::Itertools;

use crate::analysis::sync_copy;
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::Note;
use crate::note::header::{Joined, Obstacle, Stack};
use crate::rules::shared::damage::{Cause, DamagedNote};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "header-stacked",
    summary: "A note starts with two or more headers.",
    why: "Tools read only the first, which is often one that another tool made up, and take the real one for text.",
    fix: Some(
        "`repair` joins them into one header with every key. A value gives way only if it is `type: note` or repeats \
        the file's name. If two real values disagree, the choice is yours.",
    ),
    example: "A sync tool has put `title` and `permalink` in a header of its own, above the note's.",
    stores: Stores::All,
    severity: Severity::Error,
    group: Group::Format,
    ranking: Ranking::batched(
        Harm::Unloaded,
        2,
        "note",
        "have one header on top of another, and tools read only the first. Each gets one header with the real values.",
    ),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let pass = context.pass;
    for DamagedNote { note, cause } in context.damaged.notes() {
        let is_analysed = !pass.is(note, Role::Aside) && !pass.is(note, Role::Generated);
        if let Cause::StackedHeaders(stack) = cause
            && is_analysed
            && sync_copy::original_of(&note.path, pass.live).is_none()
        {
            check_stack(note, stack, out);
        }
    }
}

fn check_stack(note: &Note, stack: &Stack, out: &mut Output) {
    let fault = format!("has {} headers, and tools read only the first", stack.count());
    let finding = |advice: &str| RULE.at(note, stack.second_start(), format!("it {fault}{advice}"));
    match stack.join(note.path.stem()) {
        Ok(joined) => out.mend(finding(""), joining(note, stack, joined, &fault)),
        Err(Obstacle::Disagreement(key)) => out.find(finding(&format!("; they disagree on `{key}`")).about(key)),
        Err(Obstacle::Spelling) => out.find(finding("; join them by hand")),
    }
}

fn joining(note: &Note, stack: &Stack, joined: Joined, fault: &str) -> Proposal {
    let (outcome, confidence) = if joined.dropped.is_empty() {
        ("every value".to_owned(), Confidence::High)
    } else {
        let dropped = joined.dropped.iter().map(|pair| format!("`{pair}`")).join(" and ");
        (format!("every value but the made-up {dropped}"), Confidence::Med)
    };
    let rationale = format!("{} {fault}. One header takes {outcome}.", note.path);
    Proposal::new(Action::Repair, &[&note.path], note.at(&stack.span()), rationale)
        .editing([Edit::replace(note, stack.span(), joined.header)])
        .backed(confidence, [Evidence::at(note, stack.second_start(), "a second header starts here")])
}
