//! Notes that are about nothing but deleted code. If the gate stops the prune, the citations are marked instead.

use super::gone::Gone;
use crate::analysis::citation;
use crate::dream::{Group, Severity};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "subject-deleted",
    summary: "Every sentence of a note is about code that git saw deleted.",
    why: "The whole note is likely to mislead. Any other sentence, a live name, a command or a folder keeps it, \
        and so does any doubt about the deletion. Its findings are those of `citation-deleted`.",
    fix: Some("`prune` deletes the note. You can amend that to keep it and mark what was deleted."),
    example: "`serial-probe.md` explains `orchard/serial_probe.py`, which a commit has removed.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let mut names = Vec::new();
    for gone in context.citations.notes.iter().filter_map(Gone::of) {
        if let Some(proposal) = gone.pruning(context.pass) {
            out.propose(proposal);
            names.extend(citation::names_in(gone.note));
        }
    }
    // The reducers will ask for these one note at a time. One search now answers them all.
    context.pass.project.holders(&names);
}
