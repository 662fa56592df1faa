//! The pane above the diff: why, on what evidence, and at what cost.

use std::sync::Arc;

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::Paragraph;

use super::Pane;
use super::fit::fitted;
use super::list::action_style;
use crate::dream::Confidence;
use crate::note::date::ago;
use crate::note::text::count;
use crate::review::facets::{Detail, Facet, Tone, Topic};
use crate::review::{Item, LoadedStore, NO_STORE, facets};
use crate::store::Load;
use crate::tui::app::App;
use crate::tui::keys::Mode;
use crate::tui::listing::Row;
use crate::tui::wrap::{indented, said, wrap};

const GAUGE_WIDTH: usize = 20;
/// From here it pays to decide alike proposals together.
const MANY_ALIKE: usize = 4;

#[derive(Default)]
struct Card {
    title: Vec<Span<'static>>,
    lead: String,
    facets: Vec<Facet>,
    hint: String,
}

fn facet(topic: &'static str, text: impl Into<String>) -> Facet {
    Topic::Other(topic).says(Tone::Plain, text)
}

/// Gives the height that it took.
pub fn draw(frame: &mut Frame, area: Rect, app: &App, pane: Pane) -> u16 {
    let card = match app.listing.row() {
        _ if app.is_zoomed => return 0,
        Some(Row::Waiting(item)) => of_proposal(app, item),
        Some(Row::Entry(loaded, at)) => of_entry(loaded, *at),
        Some(Row::Store(loaded)) => of_store(app, loaded),
        _ => Card::default(),
    };
    let (rows, columns) = pane.margin();
    let has_diff = !app.shown.document.files.is_empty() || !app.is_ready;
    let most = if has_diff { area.height.div_ceil(2).min(22) } else { area.height };
    let lines = fitted(
        &card.lead,
        &card.facets,
        usize::from(area.width.saturating_sub(columns + 1)).max(1),
        most.saturating_sub(rows).into(),
        app.theme,
    );
    let height = if has_diff { (lines.len() as u16 + rows).min(area.height) } else { area.height };
    let inner = pane.draw(frame, Rect { height, ..area }, &card.title, &app.listing.position(), &card.hint);
    frame.render_widget(Paragraph::new(lines), inner);
    height
}

fn of_proposal(app: &App, item: &Item) -> Card {
    let (proposal, amendment, theme) = (item.proposal(), app.amendment(item), app.theme);
    let action = amendment.outcome(proposal);
    let confidence =
        if proposal.confidence == Confidence::Med { "medium".into() } else { proposal.confidence.to_string() };
    let parts = [
        Some(format!("{confidence} confidence")),
        proposal.class.map(|class| class.to_string()),
        proposal.author.as_ref().map(|author| format!("by {author}")),
        (!amendment.is_empty()).then(|| "amended".into()),
        (app.areas.list.is_empty()).then(|| item.loaded.open.store.title()),
    ];
    let title = vec![
        Span::styled(action.to_string(), action_style(action, theme).bold()),
        Span::raw(" "),
        said(&format!("· {}", parts.into_iter().flatten().join(" · ")), Style::new()),
    ];
    let mut facets = app.shown.preview.as_ref().map(|preview| facets(item, preview, Detail::Brief)).unwrap_or_default();
    if item.needs_choice(&amendment) {
        facets.push(Topic::Other("Choose").says(Tone::Caution, "press e, then Tab to the side that is right"));
    } else if app.shown.changes().is_some_and(Vec::is_empty) {
        facets.push(facet("Effect", "accepting changes no note; e offers other actions, and the editor"));
    }
    let is_alike =
        |other: &&Item| (&other.proposal().origin, other.proposal().action) == (&proposal.origin, proposal.action);
    let alike = Some(app.inbox.items.iter().filter(is_alike).count())
        .filter(|alike| *alike >= MANY_ALIKE && app.filter.is_empty());
    let hints = [
        alike.map(|alike| format!("* {alike} alike")),
        (proposal.members.len() > 1).then(|| "m members".into()),
        Some("o evidence · Enter details".into()),
    ];
    let hint = hints.into_iter().flatten().join(" · ");
    Card { title, lead: amendment.rationale.unwrap_or(proposal.rationale.clone()), facets, hint }
}

fn of_entry(loaded: &LoadedStore, at: usize) -> Card {
    let (ledger, entry) = (&loaded.open.ledger, &loaded.open.ledger.entries[at]);
    let facets = [
        entry.amended_rationale.as_ref().map(|_| facet("Proposed", &entry.rationale)),
        entry.proposed_action.map(|action| facet("Instead", format!("of {action}"))),
        entry.note.as_ref().map(|note| facet("Note", note)),
        entry.never.map(|never| facet("Standing", format!("{never} ({})", entry.rule))),
        entry.at.map(|time| {
            facet("When", format!("{}, {}", ago(time, loaded.open.clock.now()), time.strftime("%F %R UTC")))
        }),
        (!entry.targets.is_empty()).then(|| facet("Notes", entry.targets.iter().take(20).join(", "))),
        (!entry.is_ours()).then(|| facet("By", "another tool, so it cannot be undone here")),
        (!ledger.stands(at) && entry.undoes.is_none()).then(|| Topic::Other("Since").says(Tone::Caution, "undone")),
    ];
    let title = vec![
        Span::styled(entry.decision.to_string(), Style::new().bold()),
        Span::raw(" "),
        said(&format!("· {} · {}", loaded.open.store.name, entry.proposal_id), Style::new()),
    ];
    let hint = if ledger.stands(at) && entry.is_ours() { "u undoes this" } else { "" }.into();
    Card {
        title,
        lead: entry.amended_rationale.clone().unwrap_or(entry.rationale.clone()),
        facets: facets.into_iter().flatten().collect(),
        hint,
    }
}

fn of_store(app: &App, loaded: &Arc<LoadedStore>) -> Card {
    let (open, live) = (&loaded.open, loaded.open.live().ok());
    let notes = live.iter().flat_map(|live| live.notes()).filter(|note| !note.path.is_outside());
    let (notes, bytes) = notes.fold((0, 0), |(notes, bytes), note| (notes + 1, bytes + note.text.len()));
    let oldest = app.inbox.items_of(loaded).map(|item| item.waiting.since()).min();
    let waiting = oldest.map_or("nothing".into(), |since| {
        format!(
            "{}, the oldest from {}",
            count(app.inbox.items_of(loaded).count(), "proposal"),
            ago(since, open.clock.now())
        )
    });
    let health = app.health.get(&open.store.root).and_then(|health| Some(health.as_ref()?.tally.clone()));
    let mut facets = vec![
        facet("Notes", format!("{notes}, {} KB", bytes.div_ceil(1024))),
        facet("Waiting", waiting),
        facet("Health", health.unwrap_or("checking…".into())),
    ];
    facets.extend(live.and_then(|live| open.kind.load(live)).map(|(_, load)| gauge(load)));
    let folder = open.store.root.strip_prefix(&app.inbox.project).unwrap_or(&open.store.root);
    Card {
        title: vec![said(&open.store.title(), Style::new().bold()), Span::raw(format!(" · {} store", open.store.kind))],
        lead: folder.display().to_string(),
        facets,
        hint: if oldest.is_some() { "Enter walks it" } else { "" }.into(),
    }
}

fn gauge(load: Load) -> Facet {
    let full = ((load.fullness() * GAUGE_WIDTH as f64).ceil() as usize).min(GAUGE_WIDTH);
    let (tone, cut) = match load.cut_at {
        Some(line) => (Tone::Bad, format!("; cut at line {line}")),
        None => (if load.fullness() >= 0.9 { Tone::Caution } else { Tone::Good }, String::new()),
    };
    Topic::Loads.says(tone, format!("{}{} {load}{cut}", "█".repeat(full), "░".repeat(GAUGE_WIDTH - full)))
}

/// With no row to show: why, and what to press.
pub fn nothing(frame: &mut Frame, area: Rect, app: &App, pane: Pane) -> u16 {
    let tally = if app.view == Mode::Walk && app.filter.is_empty() { app.tally() } else { Vec::new() };
    let stores = app.inbox.stores.iter().map(|loaded| loaded.open.store.title()).join(", ");
    let held_back: usize = app.inbox.stores.iter().map(|loaded| loaded.held_back).sum();
    let next = match held_back {
        0 => "Nothing is waiting. Press d to dream again, u to undo, or q to quit.".into(),
        more => format!("The last dream held back {more} more. Press d for those, u to undo, or q to quit."),
    };
    let (title, lines) = match app.view {
        _ if app.inbox.stores.is_empty() => ("No store", vec![NO_STORE.to_owned()]),
        Mode::Walk if app.dreaming.is_some() => {
            ("Dreaming", vec!["Proposals appear here when the dream is done.".into()])
        }
        _ if !app.filter.is_empty() => ("No match", vec!["Nothing more matches the filter. Esc clears it.".into()]),
        Mode::Ledger => ("Ledger", vec!["Nothing has been decided yet. Press 1 for the walk.".into()]),
        _ if tally.is_empty() && held_back == 0 => (
            "Nothing is waiting",
            vec![
                format!("Press d to dream over {stores}."),
                "A dream only proposes: no note changes until you accept.".into(),
            ],
        ),
        _ => ("The walk is done", [tally, vec![next]].concat()),
    };
    let inner = pane.draw(frame, area, &[Span::styled(title, Style::new().bold())], "", "");
    let gap = if pane.is_bare { Vec::new() } else { vec![Vec::new()] };
    let lines = lines.iter().flat_map(|line| {
        [gap.clone(), wrap(&[said(line, Style::new())], usize::from(inner.width).saturating_sub(2).max(1), 0)].concat()
    });
    frame.render_widget(Paragraph::new(lines.map(indented).collect_vec()), inner);
    area.height
}
