//! Drawing the state.
//!
//! ```text
//! header
//! ╭ list ─╮╭ card ─────────╮
//! │       │╰───────────────╯
//! │       │╭ document ─────╮
//! ╰───────╯╰───────────────╯
//! status
//! footer
//! ```
//!
//! Nothing here changes a store. Drawing changes the state only to scroll, and to note where things were drawn.

mod amend;
mod card;
mod chrome;
mod controls;
mod document;
mod empty;
mod fit;
mod list;
mod load;
mod overlay;
mod pane;
mod shorten;
mod ticks;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::widgets::Paragraph;

use super::app::App;
use super::dialog::Dialog;
use super::document::{Columns, FULL_CONTEXT, Layout as DocumentLayout};
use pane::Pane;

/// On a narrower screen the list gives way to the proposal.
const WIDTH_FOR_LIST: u16 = 80;
/// The list takes this many tenths of the screen, within limits that suit a label and leave the rest to the diff.
const LIST_TENTHS: u16 = 3;
const NARROWEST_LIST: u16 = 30;
const WIDEST_LIST: u16 = 46;
/// In a narrower pane, each half of a side-by-side diff would be too narrow to read.
const WIDTH_FOR_SIDE_BY_SIDE: u16 = 114;
/// A pane gets one line of context for this many rows. In a low pane, more would push the change out of sight.
const ROWS_PER_CONTEXT_LINE: u16 = 7;

pub fn all(frame: &mut Frame, app: &mut App) {
    let screen = frame.area();
    app.screen_size = screen.as_size();
    let pane = Pane::for_screen(screen, app.theme);
    let status = chrome::status_lines(app, screen);
    // On a tall screen the status line is always there, so that the panes do not jump.
    let lowest_status = if pane.is_compact { 0 } else { 1 };
    let [header, body, status_area, footer] = Layout::vertical([
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length((status.len() as u16).max(lowest_status)),
        Constraint::Length(1),
    ])
    .areas(screen);

    app.click_areas.buttons.clear();
    chrome::header(frame, header, app);
    frame.render_widget(Paragraph::new(status), status_area);
    chrome::footer(frame, footer, app);
    panes(frame, body, app, pane);
    overlay::draw(frame, body, app, pane);
}

fn panes(frame: &mut Frame, body: Rect, app: &mut App, pane: Pane) {
    let has_list = body.width >= WIDTH_FOR_LIST && !app.is_zoomed && !app.listing.rows.is_empty();
    let list_width = if has_list { (body.width * LIST_TENTHS / 10).clamp(NARROWEST_LIST, WIDEST_LIST) } else { 0 };
    let [left, right] = Layout::horizontal([Constraint::Length(list_width), Constraint::Fill(1)]).areas(body);
    app.click_areas.list = if has_list { list::draw(frame, left, app, pane) } else { Rect::ZERO };

    let taken = upper_pane(frame, right, app, pane);
    let lower = Rect { y: right.y + taken, height: right.height.saturating_sub(taken), ..right };
    if pane.inner_height(lower) > 0 {
        app.last_layout = layout_for(lower, app);
        document::draw_diff(frame, lower, app, pane);
    }
}

/// Draws the card or what takes its place, and returns the height that it took.
fn upper_pane(frame: &mut Frame, area: Rect, app: &mut App, pane: Pane) -> u16 {
    let Some(row) = app.listing.selected_row() else {
        empty::draw(frame, area, app, pane);
        return area.height;
    };
    match &app.dialog {
        Some(Dialog::Amend(dialog)) => amend::draw(frame, area, dialog, app.shown.preview.as_ref(), pane),
        Some(Dialog::Ticks(dialog)) => ticks::draw(frame, area, dialog, &mut app.click_areas, pane),
        _ if app.is_zoomed => 0,
        _ => card::draw(frame, area, row, app, pane),
    }
}

/// What the reviewer chose, or else what suits a diff in this area.
fn layout_for(area: Rect, app: &App) -> DocumentLayout {
    let context =
        if app.is_zoomed { FULL_CONTEXT } else { usize::from(area.height / ROWS_PER_CONTEXT_LINE).min(FULL_CONTEXT) };
    let columns = if area.width >= WIDTH_FOR_SIDE_BY_SIDE { Columns::SideBySide } else { Columns::Unified };
    DocumentLayout {
        context: app.chosen_context.unwrap_or(context),
        columns: app.chosen_columns.unwrap_or(columns),
        folds: app.chosen_context.is_none_or(|chosen| chosen < FULL_CONTEXT),
    }
}
