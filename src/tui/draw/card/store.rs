//! The card of a store: its size, its age, what waits in it, and how healthy it is.

use std::sync::Arc;

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::Span;

use super::parts::{Card, plain_facet};
use crate::note::date::ago;
use crate::note::text::{count, size};
use crate::review::{LoadedStore, notes};
use crate::tui::app::App;
use crate::tui::draw::load;
use crate::tui::wrap::safe_span;

pub fn card(app: &App, loaded: &Arc<LoadedStore>) -> Card {
    let open = &loaded.open;
    let health = match app.health_of(loaded) {
        Some(health) => health.tally.as_str(),
        None => "checking…",
    };
    let mut facets = vec![
        plain_facet("Notes", size_and_age(loaded)),
        plain_facet("Waiting", what_is_waiting(app, loaded)),
        plain_facet("Health", health),
    ];
    if let Ok(live) = open.live()
        && let Some((_, index_load)) = open.kind.load(live)
    {
        facets.push(load::gauge(index_load));
    }
    let name = safe_span(&open.store.title(), Style::new().bold());
    let folder = open.store.root.strip_prefix(&app.inbox.project).unwrap_or(&open.store.root);
    let has_findings = app.health_of(loaded).is_some_and(|health| !health.findings.is_empty());
    let has_waiting = app.inbox.items_of(loaded).next().is_some();
    Card {
        title: vec![name, Span::raw(format!(" · {} store", open.store.kind))],
        lead: folder.display().to_string(),
        facets,
        hint: [(has_findings, "f fixes a finding"), (has_waiting, "Enter walks it")]
            .iter()
            .filter_map(|(applies, hint)| applies.then_some(hint))
            .join(" · "),
    }
}

/// Such as "12 files, 48 KB, last written 3 days ago".
fn size_and_age(loaded: &LoadedStore) -> String {
    let notes = notes::all(&loaded.open);
    let mut parts = vec![count(notes.len(), "file"), size(notes.iter().map(|note| note.text.len()).sum())];
    parts.extend(loaded.last_written().map(|time| format!("last written {}", ago(time, loaded.open.clock.now()))));
    parts.join(", ")
}

fn what_is_waiting(app: &App, loaded: &Arc<LoadedStore>) -> String {
    let Some(oldest) = app.inbox.items_of(loaded).map(|item| item.waiting.since()).min() else {
        return "nothing".into();
    };
    let proposals = count(app.inbox.items_of(loaded).count(), "proposal");
    format!("{proposals}, the oldest from {}", ago(oldest, loaded.open.clock.now()))
}
