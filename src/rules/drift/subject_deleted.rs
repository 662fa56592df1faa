//! Notes that are about nothing but deleted code. If the gate stops the archiving, their claims are mended one by one.

use itertools::Itertools;

use super::archiving;
use crate::analysis::citation;
use crate::dream::{Evidence, Group, Severity};
use crate::note::is_markdown;
use crate::note::text::count;
use crate::rules::shared::citations::CitingNote;
use crate::rules::shared::drift::Claim;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "subject-deleted",
    summary: "Every sentence of a note is about code that git saw deleted.",
    why: "The whole note is likely to mislead. Any other sentence, a live name, a command or a folder keeps it, \
        and so does any doubt about the deletion. Its findings are those of `citation-deleted` and `dead-name`.",
    fix: Some("`archive` moves the note to the archive, where no agent reads it and `gc` leaves it alone."),
    example: "`serial-probe.md` explains `orchard/serial_probe.py`, which a commit has removed.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

/// A rationale names this many things, and counts more.
const MOST_NAMED: usize = 2;

fn check(context: &Context, out: &mut Output) {
    for citing in context.citations.notes.iter().filter(|citing| context.pass.is(citing.note, Role::Note)) {
        let note = citing.note;
        let gone = context.drift.claims_in(note).iter().filter(|claim| claim.is_gone_for_good()).collect_vec();
        if !is_about_nothing_else(context, citing, &gone) {
            continue;
        }
        let subjects = gone.iter().map(|claim| claim.subject.as_str()).unique().collect_vec();
        let named = if subjects.len() > MOST_NAMED { count(subjects.len(), "thing") } else { subjects.join(" and ") };
        let evidence = gone
            .iter()
            .unique_by(|claim| &claim.subject)
            .flat_map(|claim| claim.evidence().into_iter().chain([Evidence::quoting(note, &claim.sentence())]));
        let reason = format!("is about {named}, which git saw deleted, and names nothing that is left");
        archiving::propose(context, note, &reason, evidence, out);
    }
}

fn is_about_nothing_else(context: &Context, CitingNote { note, cited, .. }: &CitingNote, gone: &[&Claim]) -> bool {
    if gone.iter().all(|claim| is_markdown(&claim.subject)) {
        return false;
    }
    let citations = cited.iter().flat_map(|cited| &cited.all).collect_vec();
    citations.iter().all(|citation| gone.iter().any(|claim| claim.mention.span == citation.span))
        && citation::beyond_the_deleted(note, &citations).is_none()
        && citation::names_in(note).iter().all(|name| context.pass.project.presence(name).is_none())
}
