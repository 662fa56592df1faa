//! The card of a decision in the ledger.

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::Span;

use super::parts::{Card, plain_facet, title};
use crate::note::date::ago;
use crate::review::facets::{Facet, Tone, Topic};
use crate::tui::listing::LedgerLine;

/// A batch can touch hundreds of notes, and a card has no room to name more than these.
const MOST_NOTES_NAMED: usize = 20;

pub fn card(line: &LedgerLine) -> Card {
    let entry = line.entry();
    let decision = Span::styled(entry.verb(), Style::new().bold());
    let hint = if line.stands() && entry.is_ours() { "u undoes this" } else { "" };
    Card {
        title: title(decision, &[line.loaded.open.store.name.clone(), entry.proposal_id.clone()]),
        lead: entry.amended_rationale.as_ref().unwrap_or(&entry.rationale).clone(),
        facets: facets_of(line),
        hint: hint.into(),
    }
}

fn facets_of(line: &LedgerLine) -> Vec<Facet> {
    let entry = line.entry();
    let mut facets = Vec::new();
    if entry.amended_rationale.is_some() {
        facets.push(plain_facet("Proposed", &entry.rationale));
    }
    if let Some(action) = entry.proposed_action {
        facets.push(plain_facet("Instead", format!("of {action}")));
    }
    if let Some(note) = &entry.note {
        facets.push(plain_facet("Note", note));
    }
    if let Some(never) = entry.never {
        facets.push(plain_facet("Standing", format!("{never} ({})", entry.rule)));
    }
    if let Some(time) = entry.at {
        let now = line.loaded.open.clock.now();
        facets.push(plain_facet("When", format!("{}, {}", ago(time, now), time.strftime("%F %R UTC"))));
    }
    if !entry.targets.is_empty() {
        facets.push(plain_facet("Notes", entry.targets.iter().take(MOST_NOTES_NAMED).join(", ")));
    }
    if !entry.is_ours() {
        facets.push(plain_facet("By", "another tool, so it cannot be undone here"));
    }
    if line.is_undone() {
        facets.push(Topic::Other("Since").says(Tone::Caution, "undone"));
    }
    facets
}
