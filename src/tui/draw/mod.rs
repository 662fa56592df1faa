//! Drawing the state. Nothing here changes a store.

mod card;
mod chrome;
mod dialogs;
mod fit;
mod list;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Borders, Paragraph};

use super::app::App;
use super::dialog::Dialog;
use super::document::{self, Document};
use super::theme::Theme;
use super::wrap::{cut, said};

/// Narrower than this, the list gives way to the proposal.
const LIST_FROM: u16 = 80;
const SIDE_BY_SIDE_FROM: u16 = 114;
/// Lower than this, panes keep only their top border.
const BORDERS_FROM: u16 = 16;

const LONGEST_FATE: usize = 12;

/// A pane's frame.
#[derive(Clone, Copy)]
struct Pane {
    theme: Theme,
    is_bare: bool,
    /// Says that a document goes on, with the key that scrolls it now.
    more: &'static str,
}

impl Pane {
    /// The rows and columns that the frame takes.
    fn margin(self) -> (u16, u16) {
        if self.is_bare { (1, 0) } else { (2, 2) }
    }

    /// Draws the frame, and gives what is inside it.
    fn draw(self, frame: &mut Frame, area: Rect, title: &[Span], corner: &str, foot: &str) -> Rect {
        let spaced = |text: &str| if text.is_empty() { String::new() } else { format!(" {text} ") };
        let (corner, space) = (
            if self.is_bare && !foot.is_empty() && corner.is_empty() { " ↓ ".into() } else { spaced(corner) },
            vec![Span::raw(" ")],
        );
        let room = usize::from(area.width).saturating_sub(Span::raw(&corner).width() + 4);
        let block = Block::new()
            .borders(if self.is_bare { Borders::TOP } else { Borders::ALL })
            .border_type(BorderType::Rounded)
            .border_style(self.theme.faint());
        let plain = Style::new().fg(ratatui::style::Color::Reset).not_dim();
        let mut block = block
            .title(Line::from([space.clone(), cut(title, room), space].concat()).style(plain))
            .title(Line::from(corner).right_aligned());
        if !self.is_bare {
            block = block.title_bottom(Line::from(spaced(foot)).right_aligned());
        }
        let inner = block.inner(area);
        frame.render_widget(block, area);
        inner
    }

    fn document(
        self,
        frame: &mut Frame,
        area: Rect,
        title: Option<&[Span]>,
        document: &mut Document,
        layout: document::Layout,
    ) {
        let (rows, columns) = self.margin();
        let lines = document.view(
            area.width.saturating_sub(columns).into(),
            area.height.saturating_sub(rows).into(),
            layout,
            self.theme,
        );
        let (at, files) = (document.file_in_view(), document.files.len());
        let tabs = self.tabs(document, usize::from(area.width).saturating_sub(4));
        let corner = if files > 1 && tabs.is_none() { format!("file {} of {files}", at + 1) } else { String::new() };
        let own = tabs.unwrap_or_else(|| {
            // The name gives way, not what happens to the file.
            let tab = self.tab(document, at);
            let (name, fate) = tab.split_at(tab.len().min(1));
            let taken = fate.iter().map(Span::width).sum::<usize>().min(LONGEST_FATE) + corner.len() + 6;
            [cut(name, usize::from(area.width).saturating_sub(taken)), fate.to_vec()].concat()
        });
        let inner =
            self.draw(frame, area, title.unwrap_or(&own), &corner, if document.has_more { self.more } else { "" });
        frame.render_widget(Paragraph::new(lines), inner);
    }

    fn tab(self, document: &Document, at: usize) -> Vec<Span<'static>> {
        let style = if at == document.file_in_view() { Style::new().bold() } else { self.theme.faint() };
        let file = document.files.get(at);
        file.map(|file| {
            vec![
                said(&file.name, style),
                Span::raw(if file.fate.is_empty() { "" } else { " " }),
                said(&file.fate, self.theme.faint()),
            ]
        })
        .unwrap_or_default()
    }

    /// Every file's tab, if they all fit.
    fn tabs(self, document: &Document, width: usize) -> Option<Vec<Span<'static>>> {
        let tabs: Vec<_> = (0..document.files.len().min(12)).map(|at| self.tab(document, at)).collect();
        Some(tabs.join(&Span::styled(" │ ", self.theme.faint())))
            .filter(|spans| spans.iter().map(Span::width).sum::<usize>() <= width && document.files.len() <= 12)
    }
}

/// The foot of a list that has this many rows below its pane.
fn more(below: usize) -> String {
    if below > 0 { format!("↓ {below} more") } else { String::new() }
}

pub fn all(frame: &mut Frame, app: &mut App) {
    let area = frame.area();
    let is_space_taken = matches!(app.dialog, Some(Dialog::Amend(_) | Dialog::Members(_)));
    let more = if is_space_taken { "↓ PageDown for more" } else { "↓ Space for more" };
    let pane = Pane { theme: app.theme, is_bare: area.height < BORDERS_FROM, more };
    let status = chrome::status(app, area);
    // On a tall screen the status line is always there, so that the panes do not jump.
    let status_height = (status.len() as u16).max(u16::from(!pane.is_bare));
    let [header, body, status_area, footer] = Layout::vertical([
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(status_height),
        Constraint::Length(1),
    ])
    .areas(area);
    chrome::header(frame, header, app);
    frame.render_widget(Paragraph::new(status), status_area);
    chrome::footer(frame, footer, app);

    let has_list = area.width >= LIST_FROM && !app.is_zoomed && !app.listing.rows.is_empty();
    let [left, right] = Layout::horizontal([
        Constraint::Length(if has_list { (area.width * 3 / 10).clamp(26, 46) } else { 0 }),
        Constraint::Fill(1),
    ])
    .areas(body);
    app.areas.list = if has_list { list::draw(frame, left, app, pane) } else { Rect::ZERO };
    let card_height = match &app.dialog {
        _ if app.listing.row().is_none() => card::nothing(frame, right, app, pane),
        Some(Dialog::Amend(_)) => dialogs::amend(frame, right, app, pane),
        Some(Dialog::Members(_)) => dialogs::members(frame, right, app, pane),
        _ => card::draw(frame, right, app, pane),
    };
    let below = Rect { y: right.y + card_height, height: right.height.saturating_sub(card_height), ..right };
    if below.height > pane.margin().0 {
        // In a low pane, context would push the change itself out of sight.
        let room = if app.is_zoomed { usize::MAX } else { usize::from(below.height / 7) };
        let context = app.context.unwrap_or(room.min(document::FULL_CONTEXT));
        app.last_layout =
            document::Layout { context, is_split: app.is_split.unwrap_or(below.width >= SIDE_BY_SIDE_FROM) };
        pane.document(frame, below, None, &mut app.shown.document, app.last_layout);
    }
    dialogs::overlay(frame, body, app, pane);
}
