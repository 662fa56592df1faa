//! The card above the diff. For a proposal it says why, on what evidence, and at what cost.
//!
//! When there is a diff, the card takes at most half of the height, so the change itself is always in view.

use std::sync::Arc;

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::Paragraph;

use super::list::action_style;
use super::pane::{Captions, Pane};
use super::{fit, load};
use crate::dream::{Amendment, Confidence, Proposal};
use crate::note::date::ago;
use crate::note::text::count;
use crate::review::facets::{Detail, Facet, Tone, Topic};
use crate::review::{Item, LoadedStore, facets};
use crate::tui::app::App;
use crate::tui::document::Size;
use crate::tui::listing::{LedgerLine, Row};
use crate::tui::wrap::{Spans, safe_span};

/// On a very tall screen, rows beyond these are of more use to the diff.
const HIGHEST_CARD: u16 = 22;
/// From this many it pays to decide alike proposals together.
const MANY_ALIKE: usize = 4;
/// A batch can touch hundreds of notes, and a card has no room to name more than these.
const MOST_NOTES_NAMED: usize = 20;
const BYTES_PER_KB: usize = 1024;

#[derive(Default)]
struct Card {
    title: Spans,
    /// The paragraph above the facets.
    lead: String,
    facets: Vec<Facet>,
    /// Keys to try next, for the bottom border.
    hint: String,
}

/// Draws the card of the selected row, and returns the height that it took.
pub fn draw(frame: &mut Frame, area: Rect, row: &Row, app: &App, pane: Pane) -> u16 {
    let card = match row {
        Row::Waiting(item) => proposal_card(app, item),
        Row::Entry(line) => entry_card(line),
        Row::Store(loaded) => store_card(app, loaded),
        Row::Heading { .. } | Row::Decided(_) => Card::default(),
    };
    // The first frame has no diff yet, and keeps room for it so that the card does not jump.
    let has_diff = !app.shown.document.files.is_empty() || !app.is_ready;
    let highest = if has_diff { area.height.div_ceil(2).min(HIGHEST_CARD) } else { area.height };
    let after_margin = usize::from(pane.inner_width(area)).saturating_sub(1).max(1);
    let room = Size { width: after_margin, height: highest.saturating_sub(pane.border_rows()).into() };
    let lines = fit::lines(&card.lead, &card.facets, room, app.theme);

    let height = if has_diff { (lines.len() as u16 + pane.border_rows()).min(area.height) } else { area.height };
    let captions = Captions { title: &card.title, top_right: &app.listing.position(), bottom_right: &card.hint };
    let inner = pane.draw_border(frame, Rect { height, ..area }, captions);
    frame.render_widget(Paragraph::new(lines), inner);
    height
}

fn plain_facet(topic: &'static str, text: impl Into<String>) -> Facet {
    Topic::Other(topic).says(Tone::Plain, text)
}

/// Such as "merge · high confidence · amended".
fn title(first_word: Span<'static>, parts: &[String]) -> Spans {
    vec![first_word, Span::raw(" "), safe_span(&format!("· {}", parts.join(" · ")), Style::new())]
}

fn proposal_card(app: &App, item: &Item) -> Card {
    let proposal = item.proposal();
    let amendment = app.amendment(item);
    Card {
        title: proposal_title(app, item, &amendment),
        facets: proposal_facets(app, item, &amendment),
        lead: amendment.rationale.unwrap_or_else(|| proposal.rationale.clone()),
        hint: proposal_hint(app, proposal),
    }
}

fn proposal_title(app: &App, item: &Item, amendment: &Amendment) -> Spans {
    let proposal = item.proposal();
    let confidence = match proposal.confidence {
        Confidence::Med => "medium".to_owned(),
        other => other.to_string(),
    };
    let mut parts = vec![format!("{confidence} confidence")];
    if let Some(class) = proposal.class {
        parts.push(class.to_string());
    }
    if let Some(author) = &proposal.author {
        parts.push(format!("by {author}"));
    }
    if !amendment.is_empty() {
        parts.push("amended".into());
    }
    // Without the list, nothing else says which store this is.
    if app.click_areas.list.is_empty() {
        parts.push(item.loaded.open.store.title());
    }
    let action = amendment.outcome(proposal);
    title(Span::styled(action.to_string(), action_style(action, app.theme).bold()), &parts)
}

fn proposal_facets(app: &App, item: &Item, amendment: &Amendment) -> Vec<Facet> {
    let mut facets = match &app.shown.preview {
        Some(preview) => facets(item, preview, Detail::Brief),
        None => Vec::new(),
    };
    if item.needs_choice(amendment) {
        let how = if item.proposal().has_sides() { "the side that is right" } else { "a fix, or Ctrl-e to edit" };
        facets.push(
            Topic::Other("Choose").says(Tone::Caution, format!("press e, then Tab to {how}; or f to ask Claude")),
        );
    } else if app.shown.changes().is_some_and(Vec::is_empty) {
        facets.push(plain_facet("Effect", "accepting changes no note; e offers other actions, and the editor"));
    }
    facets
}

fn proposal_hint(app: &App, proposal: &Proposal) -> String {
    let mut hints = Vec::new();
    let alike = app.inbox.items.iter().filter(|other| are_alike(other.proposal(), proposal)).count();
    if alike >= MANY_ALIKE && app.filter.is_empty() {
        hints.push(format!("* {alike} alike"));
    }
    if proposal.members.len() > 1 {
        hints.push("m members".into());
    }
    hints.push("o evidence · Enter details".into());
    hints.join(" · ")
}

fn are_alike(a: &Proposal, b: &Proposal) -> bool {
    a.origin == b.origin && a.action == b.action
}

fn entry_card(line: &LedgerLine) -> Card {
    let entry = line.entry();
    let decision = Span::styled(entry.decision.to_string(), Style::new().bold());
    let hint = if line.stands() && entry.is_ours() { "u undoes this" } else { "" };
    Card {
        title: title(decision, &[line.loaded.open.store.name.clone(), entry.proposal_id.clone()]),
        lead: entry.amended_rationale.as_ref().unwrap_or(&entry.rationale).clone(),
        facets: entry_facets(line),
        hint: hint.into(),
    }
}

fn entry_facets(line: &LedgerLine) -> Vec<Facet> {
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

fn store_card(app: &App, loaded: &Arc<LoadedStore>) -> Card {
    let open = &loaded.open;
    let health = match app.health_of(loaded) {
        Some(health) => health.tally.as_str(),
        None => "checking…",
    };
    let mut facets = vec![
        plain_facet("Notes", notes_and_size(loaded)),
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

/// Such as "12, 48 KB".
fn notes_and_size(loaded: &LoadedStore) -> String {
    let mut notes = 0;
    let mut bytes = 0;
    if let Ok(live) = loaded.open.live() {
        for note in live.notes().filter(|note| !note.path.is_outside()) {
            notes += 1;
            bytes += note.text.len();
        }
    }
    format!("{notes}, {} KB", bytes.div_ceil(BYTES_PER_KB))
}

fn what_is_waiting(app: &App, loaded: &Arc<LoadedStore>) -> String {
    let Some(oldest) = app.inbox.items_of(loaded).map(|item| item.waiting.since()).min() else {
        return "nothing".into();
    };
    let proposals = count(app.inbox.items_of(loaded).count(), "proposal");
    format!("{proposals}, the oldest from {}", ago(oldest, loaded.open.clock.now()))
}
