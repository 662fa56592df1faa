//! What takes the place of the card and the diff when there is no row to show.
//!
//! The screen is never just blank: it says why there is nothing, and what to do next.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::Paragraph;

use super::pane::{Captions, Pane};
use crate::review::NO_STORE;
use crate::tui::app::App;
use crate::tui::command::Mode;
use crate::tui::wrap::{indented, safe_span, wrap};

struct Notice {
    title: &'static str,
    paragraphs: Vec<String>,
}

impl Notice {
    fn brief(title: &'static str, paragraph: &str) -> Self {
        Self { title, paragraphs: vec![paragraph.to_owned()] }
    }
}

pub fn draw(frame: &mut Frame, area: Rect, app: &App, pane: Pane) {
    let notice = why_empty(app);
    let title = [Span::styled(notice.title, Style::new().bold())];
    let inner = pane.draw_border(frame, area, Captions { title: &title, ..Captions::default() });
    let between_margins = usize::from(inner.width).saturating_sub(2).max(1);
    let mut lines = Vec::new();
    for paragraph in &notice.paragraphs {
        if !pane.is_compact {
            lines.push(Vec::new());
        }
        lines.extend(wrap(&[safe_span(paragraph, Style::new())], between_margins));
    }
    frame.render_widget(Paragraph::new(lines.into_iter().map(indented).collect_vec()), inner);
}

fn why_empty(app: &App) -> Notice {
    if app.inbox.stores.is_empty() {
        Notice::brief("No store", NO_STORE)
    } else if app.view == Mode::Walk && app.running_dream.is_some() {
        Notice::brief("Dreaming", "Proposals appear here when the dream is done.")
    } else if !app.filter.is_empty() {
        Notice::brief("No match", "Nothing more matches the filter. Esc clears it.")
    } else if app.view == Mode::Ledger {
        Notice::brief("Ledger", "Nothing has been decided yet. Press 1 for the walk.")
    } else {
        nothing_waiting(app)
    }
}

fn nothing_waiting(app: &App) -> Notice {
    let mut paragraphs = app.tally();
    let held_back: usize = app.inbox.stores.iter().map(|loaded| loaded.held_back).sum();
    if held_back > 0 {
        paragraphs
            .push(format!("The last dream held back {held_back} more. Press d for those, u to undo, or q to quit."));
    } else if paragraphs.is_empty() {
        return invitation_to_dream(app);
    } else {
        paragraphs.push("Nothing is waiting. Press d to dream again, u to undo, or q to quit.".into());
    }
    Notice { title: "The walk is done", paragraphs }
}

fn invitation_to_dream(app: &App) -> Notice {
    let stores = app.inbox.stores.iter().map(|loaded| loaded.open.store.title()).join(", ");
    let paragraphs = vec![
        format!("Press d to dream over {stores}."),
        "A dream only proposes: no note changes until you accept.".into(),
    ];
    Notice { title: "Nothing is waiting", paragraphs }
}
