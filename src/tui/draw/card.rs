//! The pane above the diff: why, on what evidence, and at what cost.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::Pane;
use super::list::action_style;
use crate::dream::Confidence;
use crate::note::date::ago;
use crate::note::text::count;
use crate::review::facets::{EVIDENCE, Facet, LOST, Tone};
use crate::review::{Desk, Item, facets};
use crate::store::Load;
use crate::tui::app::App;
use crate::tui::keys::Mode;
use crate::tui::listing::Row;
use crate::tui::theme::Theme;
use crate::tui::wrap::{cut, said, wrap};

const LABEL_WIDTH: usize = 9;
/// More lines of evidence or loss than this would crowd out the diff. Enter shows all.
const MOST_ALIKE: usize = 6;
const GAUGE_WIDTH: usize = 20;

#[derive(Default)]
struct Card {
    title: Vec<Span<'static>>,
    lead: String,
    facets: Vec<Facet>,
    hint: &'static str,
}

fn facet(label: &'static str, text: impl Into<String>) -> Facet {
    Facet { label, place: None, text: text.into(), tone: Tone::Plain }
}

/// Gives the height that it took.
pub fn draw(frame: &mut Frame, area: Rect, app: &App, pane: Pane) -> u16 {
    let card = match app.listing.row() {
        _ if app.is_zoomed => return 0,
        Some(Row::Waiting(item)) => of_proposal(app, item),
        Some(Row::Entry(desk, at)) => of_entry(desk, *at),
        Some(Row::Store(desk)) => of_store(app, desk),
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
    let inner = pane.draw(frame, Rect { height, ..area }, &card.title, &app.listing.position(), card.hint);
    frame.render_widget(Paragraph::new(lines), inner);
    height
}

fn of_proposal(app: &App, item: &Item) -> Card {
    let (proposal, amendment, theme) = (item.proposal(), app.amendment(item), app.theme);
    let action = amendment.action.unwrap_or(proposal.action);
    let confidence =
        if proposal.confidence == Confidence::Med { "medium".into() } else { proposal.confidence.to_string() };
    let parts = [
        Some(format!("{confidence} confidence")),
        proposal.class.map(|class| class.to_string()),
        proposal.author.as_ref().map(|author| format!("by {author}")),
        (!amendment.is_empty()).then(|| "amended".into()),
        (app.areas.list.is_empty()).then(|| item.desk.open.store.title()),
    ];
    let title = vec![
        Span::styled(action.to_string(), action_style(action, theme).bold()),
        Span::raw(" "),
        said(&format!("· {}", parts.into_iter().flatten().join(" · ")), Style::new()),
    ];
    let mut facets = app.shown.preview.as_ref().map(|preview| facets(item, preview, false)).unwrap_or_default();
    if item.needs_choice(&amendment) {
        facets.push(Facet {
            tone: Tone::Caution,
            ..facet("Choose", "press e, then Tab: keep either side, keep both, or edit")
        });
    } else if app
        .shown
        .preview
        .as_ref()
        .is_some_and(|preview| preview.plan.as_ref().is_ok_and(|plan| plan.changes.is_empty()))
    {
        facets.push(facet("Effect", "accepting changes no note; e offers other actions, and the editor"));
    }
    let hint = if proposal.members.len() > 1 {
        "m members · o evidence · Enter details"
    } else {
        "o evidence · Enter details"
    };
    Card { title, lead: amendment.rationale.unwrap_or(proposal.rationale.clone()), facets, hint }
}

fn of_entry(desk: &Desk, at: usize) -> Card {
    let (ledger, entry) = (&desk.open.ledger, &desk.open.ledger.entries[at]);
    let facets = [
        entry.amended_rationale.as_ref().map(|_| facet("Proposed", &entry.rationale)),
        entry.proposed_action.map(|action| facet("Instead", format!("of {action}"))),
        entry.note.as_ref().map(|note| facet("Note", note)),
        entry.never.map(|never| facet("Standing", format!("{never} ({})", entry.rule))),
        entry
            .at
            .map(|time| facet("When", format!("{}, {}", ago(time, desk.open.clock.now()), time.strftime("%F %R UTC")))),
        (!entry.targets.is_empty()).then(|| facet("Notes", entry.targets.iter().take(20).join(", "))),
        (!entry.is_ours()).then(|| facet("By", "another tool, so it cannot be undone here")),
        (!ledger.stands(at) && entry.undoes.is_none())
            .then(|| Facet { tone: Tone::Caution, ..facet("Since", "undone") }),
    ];
    let title = vec![
        Span::styled(entry.decision.to_string(), Style::new().bold()),
        Span::raw(" "),
        said(&format!("· {} · {}", desk.open.store.name, entry.proposal_id), Style::new()),
    ];
    let hint = if ledger.stands(at) && entry.is_ours() { "u undoes this" } else { "" };
    Card {
        title,
        lead: entry.amended_rationale.clone().unwrap_or(entry.rationale.clone()),
        facets: facets.into_iter().flatten().collect(),
        hint,
    }
}

fn of_store(app: &App, desk: &std::sync::Arc<Desk>) -> Card {
    let (open, live) = (&desk.open, desk.open.live().ok());
    let notes = live.iter().flat_map(|live| live.notes()).filter(|note| !note.path.is_outside());
    let (notes, bytes) = notes.fold((0, 0), |(notes, bytes), note| (notes + 1, bytes + note.text.len()));
    let oldest = app.inbox.items_of(desk).map(|item| item.waiting.since()).min();
    let waiting = oldest.map_or("nothing".into(), |since| {
        format!(
            "{}, the oldest from {}",
            count(app.inbox.items_of(desk).count(), "proposal"),
            ago(since, open.clock.now())
        )
    });
    let health = app.health.get(&open.store.root).and_then(|lines| lines.as_ref()?.first().cloned());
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
        hint: "",
    }
}

fn gauge(load: Load) -> Facet {
    let full = ((load.fullness() * GAUGE_WIDTH as f64).ceil() as usize).min(GAUGE_WIDTH);
    let (tone, cut) = match load.cut_at {
        Some(line) => (Tone::Bad, format!("; cut at line {line}")),
        None => (if load.fullness() >= 0.9 { Tone::Caution } else { Tone::Good }, String::new()),
    };
    Facet { tone, ..facet("Loads", format!("{}{} {load}{cut}", "█".repeat(full), "░".repeat(GAUGE_WIDTH - full))) }
}

/// Each stance has its own colour, and a piece of evidence leads with its place.
fn coloured(facet: &Facet, theme: Theme) -> Vec<Span<'static>> {
    if facet.text.starts_with(['✓', '✗']) {
        let stances = facet
            .text
            .split("  ")
            .map(|stance| said(stance, theme.tone(if stance.starts_with('✓') { Tone::Good } else { Tone::Bad })));
        return stances.flat_map(|stance| [Span::raw("  "), stance]).skip(1).collect();
    }
    let place = facet.place.iter().flat_map(|place| [said(place, theme.fg(Color::Cyan)), Span::raw(" ")]);
    place.chain([said(&facet.text, theme.tone(facet.tone))]).collect()
}

/// As much as fits. Long lines are cut before any is dropped, and evidence and lost facts keep their first.
pub fn fitted(lead: &str, facets: &[Facet], width: usize, height: usize, theme: Theme) -> Vec<Line<'static>> {
    let mut hidden = std::collections::HashMap::<&str, usize>::new();
    let mut facets = facets
        .chunk_by(|a, b| a.label == b.label)
        .flat_map(|alike| {
            hidden.extend(alike.len().checked_sub(MOST_ALIKE + 1).map(|more| (alike[0].label, more + 1)));
            alike.iter().take(MOST_ALIKE).cloned()
        })
        .collect_vec();
    let lead = if lead.is_empty() { Vec::new() } else { wrap(&[said(lead, Style::new())], width, 0) };
    let lead_height = lead.len().min((height / 2).max(height.saturating_sub(facets.len())).max(1));
    let room = height.saturating_sub(lead_height);
    while facets.len() > room.max(1) {
        let counts = facets.iter().map(|facet| facet.label).counts();
        let spare = |label: &str| counts[label].saturating_sub(usize::from(label == LOST) + 1);
        let worth = |facet: &Facet| {
            (
                std::cmp::Reverse(spare(facet.label)),
                facet.tone == Tone::Bad,
                facet.label == EVIDENCE,
                facet.tone == Tone::Caution,
                facet.label == LOST,
            )
        };
        let Some((at, _)) = facets.iter().enumerate().rev().min_by_key(|(_, facet)| worth(facet)) else { break };
        *hidden.entry(facets.remove(at).label).or_default() += 1;
    }
    let text_width = width.saturating_sub(LABEL_WIDTH).max(1);
    let mut texts = facets.iter().map(|facet| (wrap(&coloured(facet, theme), text_width, 0), 1)).collect_vec();
    let mut spare = room.saturating_sub(facets.len());
    for at in (0..facets.len()).sorted_by_key(|at| facets[*at].tone == Tone::Plain) {
        let more = (texts[at].0.len() - 1).min(2).min(spare);
        (texts[at].1, spare) = (1 + more, spare - more);
    }
    let clipped = |lines: Vec<Vec<Span<'static>>>, most: usize, width: usize, tail: Option<Span<'static>>| {
        let last = lines[most.saturating_sub(1).min(lines.len())..].join(&Span::raw(" "));
        let last =
            [cut(&last, width.saturating_sub(tail.as_ref().map_or(0, Span::width))), Vec::from_iter(tail)].concat();
        lines.into_iter().take(most.saturating_sub(1)).chain((most > 0).then_some(last)).collect_vec()
    };
    let mut lines = clipped(lead, lead_height, width, None)
        .into_iter()
        .map(|spans| Line::from([vec![Span::raw(" ")], spans].concat()))
        .collect_vec();
    for (at, (text, most)) in texts.into_iter().enumerate() {
        let label = facets[at].label;
        let (is_first, is_last) =
            (at == 0 || facets[at - 1].label != label, facets.get(at + 1).is_none_or(|next| next.label != label));
        let more = hidden.get(label).filter(|_| is_last).map(|more| Span::styled(format!(" +{more}"), theme.faint()));
        for (nth, spans) in clipped(text, most, text_width, more).into_iter().enumerate() {
            lines.push(
                [Span::styled(
                    format!(" {:LABEL_WIDTH$}", if is_first && nth == 0 { label } else { "" }),
                    theme.faint(),
                )]
                .into_iter()
                .chain(spans)
                .collect(),
            );
        }
    }
    lines
}

/// With no row to show: why, and what to press.
pub fn nothing(frame: &mut Frame, area: Rect, app: &App, pane: Pane) -> u16 {
    let tally = if app.view == Mode::Walk && app.filter.is_empty() { app.tally() } else { Vec::new() };
    let stores = app.inbox.desks.iter().map(|desk| desk.open.store.title()).join(", ");
    let (title, lines) = match app.view {
        _ if app.inbox.desks.is_empty() => ("No store", vec![crate::review::NO_STORE.to_owned()]),
        _ if !app.filter.is_empty() => ("No match", vec!["Nothing matches the filter. Esc clears it.".into()]),
        Mode::Ledger => ("Ledger", vec!["Nothing has been decided yet. Press 1 for the walk.".into()]),
        _ if tally.is_empty() => (
            "Nothing is waiting",
            vec![
                format!("Press d to dream over {stores}."),
                "A dream only proposes: no note changes until you accept.".into(),
            ],
        ),
        _ => (
            "The walk is done",
            [tally, vec!["Nothing is waiting. Press d to dream again, u to undo, or q to quit.".into()]].concat(),
        ),
    };
    let inner = pane.draw(frame, area, &[Span::styled(title, Style::new().bold())], "", "");
    let gap = if pane.is_bare { Vec::new() } else { vec![Vec::new()] };
    let lines = lines.iter().flat_map(|line| {
        [gap.clone(), wrap(&[said(line, Style::new())], usize::from(inner.width).saturating_sub(2).max(1), 0)].concat()
    });
    frame.render_widget(
        Paragraph::new(lines.map(|spans| Line::from([vec![Span::raw(" ")], spans].concat())).collect_vec()),
        inner,
    );
    area.height
}
