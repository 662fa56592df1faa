//! The closing tags of a tool call, saved at the end of a note by mistake.

use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::Note;
use crate::note::text::{Span, one_line};
use crate::rules::{Context, Output, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "tool-residue",
    summary: "A note ends with closing tags of the tool call that wrote it.",
    why: "An agent that reads such a tag may copy it into what it writes next. A tag that the note also opens is \
        its own.",
    fix: Some("`repair` removes the tags."),
    example: "The last line of `frost.md` is `</content>`.",
    stores: Stores::All,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::COSMETIC,
    check,
};

const TAGS: [&str; 4] = ["content", "parameter", "invoke", "function_calls"];

fn check(context: &Context, out: &mut Output) {
    for note in context.pass.notes(&[Role::Note, Role::Index, Role::Log]) {
        let Some(residue) = residue_in(note) else { continue };
        let tags = one_line(note.at(&residue));
        let rationale = format!("{} ends with {tags}, which is left over from a tool call.", note.path);
        let proposal = Proposal::new(Action::Repair, &[&note.path], &tags, rationale)
            .editing([Edit::correct(note, std::slice::from_ref(&residue), "")])
            .backed(Confidence::High, [Evidence::quoting(note, &residue)]);
        out.mend(RULE.at(note, residue.start, format!("it ends with {tags}")).about(&tags), proposal);
    }
}

fn residue_in(note: &Note) -> Option<Span> {
    let is_residue = |line: &str| {
        let tag = line.trim().strip_prefix("</").and_then(|rest| rest.strip_suffix('>'));
        tag.is_some_and(|tag| TAGS.contains(&tag) && !note.text.contains(&format!("<{tag}")))
    };
    let last_lines = note.text.trim_end().split_inclusive('\n').rev().take_while(|line| is_residue(line));
    let length: usize = last_lines.map(str::len).sum();
    (length > 0).then(|| note.text.trim_end().len() - length..note.text.len())
}
