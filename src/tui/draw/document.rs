//! The pane that holds a document: the diff under the card, or a text that is open over the walk.
//!
//! Its border says when the document goes on below, and names a key that scrolls it in the current mode.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::pane::{AROUND_TITLE, Captions, Pane};
use crate::tui::app::App;
use crate::tui::dialog::{Dialog, Pager};
use crate::tui::document::{Document, File, Layout, Size};
use crate::tui::theme::Theme;
use crate::tui::wrap::{Spans, cut, safe_span, width_of};

/// More files than this never get a tab each, so their tabs are not even made.
const MOST_TABS: usize = 12;
/// A file's name is cut to leave this much for its summary. A longer summary, as of a rename, is cut instead.
const ROOM_FOR_SUMMARY: usize = 12;
/// The space on each side of the top right caption.
const AROUND_CAPTION: usize = 2;

const SPACE_FOR_MORE: &str = "↓ Space for more";
const PAGE_DOWN_FOR_MORE: &str = "↓ PageDown for more";

/// What the top border says about a document's files.
struct FileCaptions {
    title: Spans,
    /// Such as "file 2 of 5". It is empty if every file has its tab.
    position: String,
}

/// Draws what is shown for the selected row.
pub fn draw_diff(frame: &mut Frame, area: Rect, app: &mut App, pane: Pane) {
    let space_is_taken = matches!(app.dialog, Some(Dialog::Amend(_) | Dialog::Ticks(_)));
    let more = if space_is_taken { PAGE_DOWN_FOR_MORE } else { SPACE_FOR_MORE };
    let document = &mut app.shown.document;
    let lines = lines_in_view(document, area, app.last_layout, pane);
    let files = file_captions(document, area, pane.theme);
    let bottom_right = if document.has_more { more } else { "" };
    let captions = Captions { title: &files.title, top_right: &files.position, bottom_right };
    let inner = pane.draw_border(frame, area, captions);
    frame.render_widget(Paragraph::new(lines), inner);
}

pub fn draw_pager(frame: &mut Frame, area: Rect, pager: &mut Pager, pane: Pane) {
    let lines = lines_in_view(&mut pager.document, area, Layout::default(), pane);
    let title = [safe_span(&pager.title, pane.theme.accent())];
    let bottom_right = if pager.document.has_more { SPACE_FOR_MORE } else { "" };
    let inner = pane.draw_border(frame, area, Captions { title: &title, top_right: "", bottom_right });
    frame.render_widget(Paragraph::new(lines), inner);
}

fn lines_in_view(document: &mut Document, area: Rect, layout: Layout, pane: Pane) -> Vec<Line<'static>> {
    let size = Size { width: pane.inner_width(area).into(), height: pane.inner_height(area).into() };
    document.view(size, layout, pane.theme)
}

/// A tab for every file if they all fit, or else the tab of the file in view and its position.
fn file_captions(document: &Document, area: Rect, theme: Theme) -> FileCaptions {
    let width = usize::from(area.width);
    let file_count = document.files.len();
    if file_count <= MOST_TABS {
        let tabs = all_tabs(document, theme);
        if width_of(&tabs) <= width.saturating_sub(AROUND_TITLE) {
            return FileCaptions { title: tabs, position: String::new() };
        }
    }
    let in_view = document.file_in_view();
    let position = if file_count > 1 { format!("file {} of {file_count}", in_view + 1) } else { String::new() };
    let file = &document.files[in_view];
    let summary = summary_of(file, theme);
    let taken = width_of(&summary).min(ROOM_FOR_SUMMARY) + position.len() + AROUND_CAPTION + AROUND_TITLE;
    let mut title = cut(&[safe_span(&file.name, Style::new().bold())], width.saturating_sub(taken));
    title.extend(summary);
    FileCaptions { title, position }
}

fn all_tabs(document: &Document, theme: Theme) -> Spans {
    let mut spans = Vec::new();
    for (index, file) in document.files.iter().enumerate() {
        if index > 0 {
            spans.push(Span::styled(" │ ", theme.faint()));
        }
        let style = if index == document.file_in_view() { Style::new().bold() } else { theme.faint() };
        spans.push(safe_span(&file.name, style));
        spans.extend(summary_of(file, theme));
    }
    spans
}

/// What follows a file's name in its tab.
fn summary_of(file: &File, theme: Theme) -> Spans {
    if file.summary.is_empty() {
        return Vec::new();
    }
    vec![Span::raw(" "), safe_span(&file.summary, theme.faint())]
}
