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
use crate::note::date::{ago, days_between};
use crate::notebook::ledger::{Decision, Entry};
use crate::plan::Op;
use crate::review::facets::Tone;
use crate::review::notes::Loading;
use crate::review::{Item, LoadedStore, changes, headline};
use crate::tui::app::App;
use crate::tui::command::Mode;
use crate::tui::listing::{ChangeLine, LedgerLine, NoteLine, Row};
use crate::tui::theme::Theme;
use crate::tui::wrap::{Spans, blank, safe_span, spread};

/// A narrower list leaves out dates and the word "waiting", to keep room for labels.
const WIDTH_FOR_DETAIL: usize = 36;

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
        Mode::Changes => "Since you last looked",
        Mode::Notes => "Notes",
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
        Row::StoreHeading(loaded) => {
            RowText { main: vec![safe_span(&loaded.open.store.title(), Style::new().bold())], aside: String::new() }
        }
        Row::Change(line) => change_text(app, line),
        Row::Note(line) => note_text(app, line, width),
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
    let headline = headline(&proposal.origin.to_string(), action, &item.label(&app.amendment(item)));
    if app.is_known_outdated(item) {
        return RowText { main: faint(&headline, app.theme), aside: " outdated".into() };
    }
    let dots = match proposal.confidence {
        Confidence::High => " ●●●",
        Confidence::Med => " ●●○",
        Confidence::Low => " ●○○",
    };
    RowText { main: with_verb_in(action_style(action, app.theme), &headline), aside: dots.into() }
}

fn decided_text(entry: &Entry, theme: Theme) -> RowText {
    let mut main = vec![decision_sign(entry.decision, theme)];
    main.extend(faint(&headline_of(entry), theme));
    RowText { main, aside: String::new() }
}

fn entry_text(line: &LedgerLine, width: usize, theme: Theme) -> RowText {
    let entry = line.entry();
    let sign = if line.is_undone() { Span::raw(" ") } else { decision_sign(entry.decision, theme) };
    let mut main = vec![sign];
    if line.stands() {
        main.extend(with_verb_in(action_style(entry.action.unwrap_or_default(), theme), &headline_of(entry)));
    } else {
        main.extend(faint(&headline_of(entry), theme));
    }
    let aside = match entry.at {
        _ if line.is_undone() => " undone".into(),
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

fn change_text(app: &App, ChangeLine { loaded, unseen }: &ChangeLine) -> RowText {
    let op = unseen.change.op();
    let brought = app.study_of(loaded).and_then(|study| study.brought_by(unseen)?.as_ref().ok());
    let main = with_verb_in(op_style(op, app.theme), &format!("{:<7} {}", changes::verb(op), unseen.path().topic()));
    RowText { main, aside: findings_sign(brought.map_or(0, Vec::len)) }
}

fn note_text(app: &App, line: &NoteLine, width: usize) -> RowText {
    let NoteLine { loaded, note } = line;
    let mark = Span::styled(if app.browsing.is_marked(line) { "*" } else { " " }, app.theme.accent());
    let name = note.path.as_str().strip_suffix(".md").unwrap_or(note.path.as_str());
    let mut aside = findings_sign(app.findings_of(line).map_or(0, |findings| findings.len()));
    if matches!(loaded.reach().loading(&note.path), Loading::Unlisted | Loading::ListedOutOfSight) {
        aside += " ×";
    }
    if let Some(day) =
        app.study_of(loaded).and_then(|study| study.written.get(&note.path)).filter(|_| width >= WIDTH_FOR_DETAIL)
    {
        aside += &format!(" {:>3}d", days_between(*day, app.inbox.clock.today()).max(0));
    }
    RowText { main: vec![mark, safe_span(name, Style::new())], aside }
}

fn findings_sign(findings: usize) -> String {
    if findings > 0 { format!(" !{findings}") } else { String::new() }
}

pub fn op_style(op: Op, theme: Theme) -> Style {
    theme.foreground(match op {
        Op::Create => Color::Green,
        Op::Modify => Color::Yellow,
        Op::Move => Color::Blue,
        Op::Delete => Color::Red,
    })
}

fn headline_of(entry: &Entry) -> String {
    let label = if entry.label.is_empty() { &entry.proposal_id } else { &entry.label };
    headline(&entry.rule, entry.action.unwrap_or_default(), label)
}

fn with_verb_in(style: Style, headline: &str) -> Spans {
    let (verb, rest) = headline.split_once(' ').unwrap_or((headline, ""));
    let padding = rest.len() - rest.trim_start().len();
    vec![Span::raw(" "), safe_span(verb, style), blank(padding + 1), safe_span(rest, Style::new())]
}

/// For a row that is outdated, decided or undone.
fn faint(headline: &str, theme: Theme) -> Spans {
    vec![Span::raw(" "), safe_span(headline, theme.faint())]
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
