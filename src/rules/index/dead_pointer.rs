//! Index lines that point to a note which is not there. A file that could not be read is never called missing.

use crate::dream::{Action, Confidence, Evidence, Group, IndexEdit, Proposal, Severity};
use crate::note::entry::{Entry, entries};
use crate::note::link::Link;
use crate::note::{Note, NotePath};
use crate::rules::shared::memory::Memory;
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "index-dead-pointer",
    summary: "A line of the index points to a note that is not there.",
    why: "The agent is promised a note, and spends a step on finding that it is gone.",
    fix: Some(
        "`reindex` points the line to where the note has moved, or else removes it. A hook of over 60 characters \
        stays as text.",
    ),
    example: "`MEMORY.md` links to `probe.md`, which someone deleted.",
    stores: Stores::Memory,
    severity: Severity::Error,
    group: Group::Format,
    ranking: Ranking::batched(Harm::Wrong, 2, "index line", "point to notes that are not there."),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { index: Some(_), .. }) = &context.memory else { return };
    for index in context.pass.notes(&[Role::Index]) {
        for entry in entries(index) {
            for link in &entry.links {
                let Some(target) = missing_target(context.pass, link) else { continue };
                let finding = RULE.at(index, link.whole.start, format!("it points to {target}, which is not there"));
                out.mend(finding.about(target), unlisting(context.pass, index, &entry, target));
            }
        }
    }
}

/// An index may also link to a file of the project by its path from the root, and that is no dead pointer.
fn missing_target<'a>(pass: &Pass, link: &'a Link) -> Option<&'a NotePath> {
    if !link.is_markdown() {
        return None;
    }
    link.path().filter(|target| pass.live.lacks(target) && pass.project.read(target.as_str()).is_none())
}

fn unlisting(pass: &Pass, index: &Note, entry: &Entry, target: &NotePath) -> Proposal {
    let successor = pass.moved_note(target);
    let rationale = match &successor {
        Some(now) => format!("The index points to {target}, which is now {now}."),
        None => format!("The index points to {target}, which is not there."),
    };
    Proposal::new(Action::Reindex, &[target, &index.path], index.at(&entry.span).trim(), rationale)
        .editing([IndexEdit::Unlist { target: target.clone(), successor }.into()])
        .backed(Confidence::High, [Evidence::quoting(index, &entry.span)])
}
