//! The card of a change that someone else made: who made it, what it brings, and what it loses.

use ratatui::text::Span;

use super::parts::{Card, title};
use crate::review::changes;
use crate::tui::app::App;
use crate::tui::draw::list::op_style;
use crate::tui::listing::ChangeLine;

pub fn card(app: &App, line: &ChangeLine) -> Card {
    let op = line.unseen.change.op();
    let mut parts = vec![line.unseen.path().to_string()];
    // Without the list, nothing else says which store this is.
    if app.click_areas.list.is_empty() {
        parts.push(line.loaded.open.store.title());
    }
    Card {
        title: title(Span::styled(changes::verb(op), op_style(op, app.theme).bold()), &parts),
        lead: String::new(),
        facets: app.facets_of_change(line),
        hint: "Enter details".into(),
    }
}
