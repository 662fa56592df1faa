//! The header, the status line and the footer.
//!
//! On a narrow screen each drops its least needed parts first. Whatever tab or key is drawn can be clicked.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::load;
use crate::note::text::{clip, count};
use crate::review::facets::Tone;
use crate::store::Load;
use crate::tui::app::{App, Browsing, Button};
use crate::tui::command::{Command, Mode};
use crate::tui::dialog::Dialog;
use crate::tui::keys::{self, Hint};
use crate::tui::theme::Theme;
use crate::tui::workers::RunningDream;
use crate::tui::wrap::{Spans, indented, limit_height, safe_span, spread, visible, width_of, wrap};

/// A narrower header leaves the program's name out, to keep room for the tabs.
const WIDTH_FOR_PROGRAM_NAME: usize = 100;
/// A narrower header names only the tab that is open.
const WIDTH_FOR_TAB_NAMES: usize = 76;
/// A narrower header leaves the project's name out.
const WIDTH_FOR_PROJECT_NAME: usize = 80;
/// The status gets one line for this many rows of the screen, so that a long message leaves room for the diff.
const ROWS_PER_STATUS_LINE: u16 = 8;
const SPINNER_FRAMES: [&str; 4] = ["◐", "◓", "◑", "◒"];
const MILLISECONDS_PER_SPINNER_FRAME: usize = 150;
const WIDTH_FOR_WIDE_GAPS: usize = 60;
const HINTS_KEPT: usize = 2;
const WIDE_GAP: &str = "  ";
const NARROW_GAP: &str = " ";

pub fn header(frame: &mut Frame, area: Rect, app: &mut App) {
    let width = usize::from(area.width);
    let mut left = names(app, width);
    for (view, key) in keys::VIEWS.iter().zip(1..) {
        let tab = tab(app, *view, key, width);
        let tab_area = Rect::new(width_of(&left) as u16, area.y, tab.width() as u16, 1);
        app.click_areas.buttons.push(Button { area: tab_area, command: Command::View(*view) });
        left.push(tab);
    }
    let margin = Span::raw(" ");
    let mut right = figures(app, width);
    while !right.is_empty() && width_of(&left) + width_of(&right) + margin.width() > width {
        right.pop();
    }
    right.push(margin);
    frame.render_widget(spread(&left, right, width), area);
}

fn tab(app: &App, view: Mode, key: usize, width: usize) -> Span<'static> {
    let changed = if view == Mode::Changes { app.changed() } else { 0 };
    let name = if view == app.view || width >= WIDTH_FOR_TAB_NAMES { format!(" {view}") } else { String::new() };
    let figure = if changed > 0 { format!(" ({changed})") } else { String::new() };
    let style = match changed {
        _ if view == app.view => Style::new().bold().reversed(),
        0 => app.theme.faint(),
        _ => app.theme.tone(Tone::Caution),
    };
    Span::styled(format!(" {key}{name}{figure} "), style)
}

/// The names of the program and the project, as far as there is room for them.
fn names(app: &App, width: usize) -> Spans {
    let mut spans = Vec::new();
    if width >= WIDTH_FOR_PROGRAM_NAME {
        spans.push(Span::styled(" dreamwalk", app.theme.accent()));
    }
    if app.inbox.is_everywhere {
        spans.push(Span::styled(" everywhere ", Style::new().bold()));
    } else if width >= WIDTH_FOR_PROJECT_NAME {
        let project = app.inbox.project.file_name().unwrap_or_default().to_string_lossy();
        let a_sixth = width / 6;
        spans.extend([Span::raw(" "), safe_span(&clip(&project, a_sixth), Style::new()), Span::raw(" ")]);
    }
    spans
}

/// The right end of the header, with the most needed figure first.
fn figures(app: &App, width: usize) -> Spans {
    let mut spans = vec![Span::raw(format!("{} waiting", app.inbox.items.len()))];
    if !app.is_ready {
        return spans;
    }
    // Measuring the load may read the store, which can add to its problems, so it comes first.
    let index_load = load_of_selected_store(app);
    let problems = app.inbox.known_problems() + app.looks().filter(|(_, look)| look.changed.is_err()).count();
    if problems > 0 {
        spans.push(Span::styled(format!(" · {} (p)", count(problems, "problem")), app.theme.tone(Tone::Caution)));
    }
    if let Some(index_load) = index_load {
        spans.push(load::for_header(index_load, width, app.theme));
    }
    spans
}

fn load_of_selected_store(app: &App) -> Option<Load> {
    let open = &app.selected_item()?.loaded.open;
    let (_, load) = open.kind.load(open.live().ok()?)?;
    Some(load)
}

/// The status, wrapped to fit `screen`. It has no lines when there is nothing to say.
pub fn status_lines(app: &App, screen: Rect) -> Vec<Line<'static>> {
    let Some(spans) = status(app) else { return Vec::new() };
    let between_margins = usize::from(screen.width).saturating_sub(2).max(1);
    let lines = wrap(&spans, between_margins);
    let height = usize::from(screen.height / ROWS_PER_STATUS_LINE).max(1).min(lines.len());
    limit_height(&lines, height, between_margins, None).into_iter().map(indented).collect()
}

/// The most pressing thing to say, if there is any.
fn status(app: &App) -> Option<Spans> {
    let theme = app.theme;
    if let Some(Dialog::Filter(_)) = app.dialog {
        let cursor = Span::styled(" ", Style::new().reversed());
        Some(vec![Span::styled("/", theme.accent()), Span::raw(visible(&app.filter)), cursor])
    } else if let Some(status) = &app.status {
        Some(vec![safe_span(&status.text, theme.tone(status.tone))])
    } else if let Some(dream @ RunningDream { step: Some(step), .. }) = &app.running_dream {
        Some(progress(dream, step, theme))
    } else {
        narrowing(app).map(|text| vec![safe_span(&text, theme.faint())])
    }
}

/// What Esc would clear.
fn narrowing(app: &App) -> Option<String> {
    let Browsing { marked, only_faulty, .. } = &app.browsing;
    match (app.view, app.filter.as_str()) {
        (Mode::Notes, _) if !marked.is_empty() => Some(format!("{} marked. Esc unmarks.", count(marked.len(), "note"))),
        (_, "") => only_faulty.then(|| "Only the notes that have findings. Esc shows all.".into()),
        (Mode::Notes, search) => Some(format!("The notes that hold “{search}”. Esc shows all.")),
        (_, filter) => Some(format!("Filtered by “{filter}”. Esc clears it.")),
    }
}

fn progress(dream: &RunningDream, step: &str, theme: Theme) -> Spans {
    let frames_passed = dream.started.elapsed().as_millis() as usize / MILLISECONDS_PER_SPINNER_FRAME;
    let spinner = SPINNER_FRAMES[frames_passed % SPINNER_FRAMES.len()];
    vec![
        Span::styled(format!("{spinner} Dreaming "), theme.accent()),
        safe_span(step, Style::new()),
        Span::styled(" · Esc cancels", theme.faint()),
    ]
}

pub fn footer(frame: &mut Frame, area: Rect, app: &mut App) {
    let width = usize::from(area.width);
    let gap = if width >= WIDTH_FOR_WIDE_GAPS { WIDE_GAP } else { NARROW_GAP };
    let hints = hints_that_fit(app, width, gap);
    let mut line = Line::raw(" ");
    for hint in hints {
        let hint_area = Rect::new(line.width() as u16, area.y, hint.width() as u16, 1);
        app.click_areas.buttons.push(Button { area: hint_area, command: hint.command });
        line.push_span(Span::styled(hint.key, app.theme.accent()));
        line.push_span(Span::raw(format!(" {}{gap}", hint.word)));
    }
    frame.render_widget(line, area);
}

/// Hints are dropped from the right, except for the last two: help, and quit or close.
fn hints_that_fit(app: &App, width: usize, gap: &str) -> Vec<Hint> {
    let mut hints = keys::footer_hints(app.mode());
    hints.retain(|hint| app.offers(hint.command));
    while hints.len() > 1 && footer_width(&hints, gap) > width {
        hints.remove(hints.len().saturating_sub(HINTS_KEPT + 1));
    }
    hints
}

/// A margin of one cell, and the hints with a gap between each two.
fn footer_width(hints: &[Hint], gap: &str) -> usize {
    let gaps = hints.len().saturating_sub(1) * gap.len();
    1 + hints.iter().map(Hint::width).sum::<usize>() + gaps
}
