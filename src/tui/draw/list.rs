//! Drawing the list on the left.
//!
//! Each row takes exactly one line, which is how a click finds its row. Only the rows in view are drawn.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::pane::{Captions, Pane, more_below};
use crate::dream::{Action, Confidence, Dream};
use crate::note::date::ago;
use crate::notebook::ledger::{Decision, Entry};
use crate::review::facets::Tone;
use crate::review::{Item, LoadedStore};
use crate::tui::app::App;
use crate::tui::command::Mode;
use crate::tui::listing::{LedgerLine, Row};
use crate::tui::theme::Theme;
use crate::tui::wrap::{Spans, safe_span, spread};

/// A narrower list leaves out dates and the word "waiting", to keep room for labels.
const WIDTH_FOR_DETAIL: usize = 36;
/// Most actions fit in this, so that the labels after them line up.
const ACTION_WIDTH: usize = 7;

/// What a row says, apart from the cursor.
struct RowText {
    /// This is cut if the row is too long.
    main: Spans,
    /// This is drawn faintly at the right edge.
    aside: String,
}

/// Returns the area of its rows.
pub fn draw(frame: &mut Frame, area: Rect, app: &mut App, pane: Pane) -> Rect {
    let height = usize::from(pane.inner_height(area)).max(1);
    app.listing.scroll_to_selection(height);
    let rows = &app.listing.rows;
    let start = app.listing.first_in_view;
    let end = (start + height).min(rows.len());
    let title = match app.view {
        Mode::Ledger => "Decisions",
        Mode::Stores => "Stores",
        _ => "Dreams",
    };
    let below = rows[end..].iter().filter(|row| row.is_selectable()).count();
    let captions = Captions { title: &[Span::raw(title)], top_right: "", bottom_right: &more_below(below) };
    let inner = pane.draw_border(frame, area, captions);
    let lines: Vec<_> = (start..end).map(|index| row_line(app, index, inner.width.into())).collect();
    frame.render_widget(Paragraph::new(lines), inner);
    inner
}

pub fn action_style(action: Action, theme: Theme) -> Style {
    let colour = match action {
        Action::Redact | Action::Restore | Action::Prune => Color::Red,
        Action::Resolve | Action::Revise => Color::Yellow,
        Action::Merge => Color::Magenta,
        Action::Promote | Action::MarkBlog => Color::Green,
        _ => Color::Blue,
    };
    theme.foreground(colour)
}

fn row_line(app: &App, index: usize, width: usize) -> Line<'static> {
    let row = &app.listing.rows[index];
    let mut text = match row {
        Row::Heading { loaded, dream } => heading_text(app, loaded, dream),
        Row::Waiting(item) => waiting_text(app, item),
        Row::Decided(line) => decided_text(line.entry(), app.theme),
        Row::Entry(line) => entry_text(line, width, app.theme),
        Row::Store(loaded) => store_text(app, loaded, width),
    };
    let is_selected = row.is_selectable() && index == app.listing.selected;
    if row.is_selectable() {
        text.main.insert(0, Span::raw(if is_selected { "▶" } else { " " }));
    }
    let mut line = spread(&text.main, vec![Span::styled(text.aside, app.theme.faint())], width);
    if is_selected {
        for span in &mut line.spans {
            span.style = Style::new().reversed();
        }
    }
    line
}

fn heading_text(app: &App, loaded: &LoadedStore, dream: &Dream) -> RowText {
    let remark = if !dream.is_ours() {
        format!(" · {}", dream.maker())
    } else if loaded.dreams.iter().any(|other| other.is_ours() && other.id > dream.id) {
        " · earlier".into()
    } else {
        String::new()
    };
    let age = ago(dream.created_at, app.inbox.clock.now());
    let main = vec![
        safe_span(&loaded.open.store.title(), Style::new().bold()),
        Span::raw(" "),
        safe_span(&format!("{remark} · {age}"), app.theme.faint()),
    ];
    RowText { main, aside: String::new() }
}

fn waiting_text(app: &App, item: &Item) -> RowText {
    let proposal = item.proposal();
    let action = item.waiting.amendment.outcome(proposal);
    let label = item.label(&app.amendment(item));
    if app.is_known_outdated(item) {
        return RowText { main: faint_action_and_label(action, &label, app.theme), aside: " outdated".into() };
    }
    let dots = match proposal.confidence {
        Confidence::High => " ●●●",
        Confidence::Med => " ●●○",
        Confidence::Low => " ●○○",
    };
    RowText { main: action_and_label(action, &label, app.theme), aside: dots.into() }
}

fn decided_text(entry: &Entry, theme: Theme) -> RowText {
    let mut main = vec![decision_sign(entry.decision, theme)];
    main.extend(faint_action_and_label(entry.action.unwrap_or_default(), &entry.label, theme));
    RowText { main, aside: String::new() }
}

fn entry_text(line: &LedgerLine, width: usize, theme: Theme) -> RowText {
    let entry = line.entry();
    let sign = if line.is_undone() { Span::raw(" ") } else { decision_sign(entry.decision, theme) };
    let action = entry.action.unwrap_or_default();
    let label = if entry.label.is_empty() { &entry.proposal_id } else { &entry.label };
    let mut main = vec![sign];
    if line.stands() {
        main.extend(action_and_label(action, label, theme));
    } else {
        main.extend(faint_action_and_label(action, label, theme));
    }
    let aside = match entry.at {
        Some(time) if width >= WIDTH_FOR_DETAIL => time.strftime(" %b %d").to_string(),
        _ => String::new(),
    };
    RowText { main, aside }
}

fn store_text(app: &App, loaded: &Arc<LoadedStore>, width: usize) -> RowText {
    let aside = match app.inbox.items_of(loaded).count() {
        0 => String::new(),
        waiting if width >= WIDTH_FOR_DETAIL => format!(" {waiting} waiting"),
        waiting => format!(" {waiting}"),
    };
    RowText { main: vec![Span::raw(" "), safe_span(&loaded.open.store.title(), Style::new())], aside }
}

fn action_and_label(action: Action, label: &str, theme: Theme) -> Spans {
    vec![Span::styled(action_column(action), action_style(action, theme)), safe_span(label, Style::new())]
}

/// For a row that is outdated, decided or undone.
fn faint_action_and_label(action: Action, label: &str, theme: Theme) -> Spans {
    vec![Span::styled(action_column(action), theme.faint()), safe_span(label, theme.faint())]
}

fn action_column(action: Action) -> String {
    format!(" {:<ACTION_WIDTH$} ", action.to_string())
}

fn decision_sign(decision: Decision, theme: Theme) -> Span<'static> {
    match decision {
        Decision::Accepted => Span::styled("✓", theme.tone(Tone::Good)),
        Decision::Amended => Span::styled("✎", theme.tone(Tone::Good)),
        Decision::Rejected => Span::styled("✗", theme.tone(Tone::Bad)),
        Decision::Undone => Span::styled("↶", theme.tone(Tone::Caution)),
        Decision::Decided => Span::raw("·"),
    }
}
