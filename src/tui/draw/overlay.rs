//! Drawing the dialogs that cover the panes: texts to read, forms and confirmations.
//!
//! They never cover the status line or the footer, which say what went wrong and which keys apply.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::{Clear, Paragraph};

use super::controls::{self, OptionLine};
use super::document;
use super::pane::{Captions, Pane};
use crate::review::facets::Tone;
use crate::tui::app::App;
use crate::tui::dialog::{Confirmation, Dialog, Form, Pager};
use crate::tui::wrap::{indented, safe_span, wrap};

/// Longer lines than these are hard to read, however wide the screen is.
const PAGER_WIDTH: u16 = 120;
const BOX_WIDTH: u16 = 80;
/// A border and a margin on each side of a box's text.
const AROUND_BOX_TEXT: usize = 4;

pub fn draw(frame: &mut Frame, body: Rect, app: &mut App, pane: Pane) {
    match &mut app.dialog {
        Some(Dialog::Pager(pager)) => draw_pager(frame, body, pager, pane),
        Some(Dialog::Confirm(confirmation)) => draw_confirmation(frame, body, confirmation, pane),
        // The rest of those that are no form take the place of the card or of the status line.
        dialog => dialog.iter().filter_map(Dialog::form).for_each(|form| draw_form(frame, body, form, pane)),
    }
    if let Some(help) = &mut app.help {
        draw_pager(frame, body, help, pane);
    }
}

fn draw_pager(frame: &mut Frame, body: Rect, pager: &mut Pager, pane: Pane) {
    let area = body.centered_horizontally(Constraint::Length(PAGER_WIDTH));
    frame.render_widget(Clear, area);
    document::draw_pager(frame, area, pager, pane);
}

/// Draws a box for `lines` in the middle of `body`, or over all of it on a low screen. Returns the area inside it.
fn draw_box(frame: &mut Frame, body: Rect, title: &str, lines: usize, pane: Pane) -> Rect {
    let height = u16::try_from(lines).unwrap_or(u16::MAX).saturating_add(pane.border_rows());
    let area =
        if pane.is_compact { body } else { body.centered(Constraint::Length(BOX_WIDTH), Constraint::Length(height)) };
    frame.render_widget(Clear, area);
    let title = [safe_span(title, pane.theme.accent())];
    pane.draw_border(frame, area, Captions { title: &title, ..Captions::default() })
}

fn draw_confirmation(frame: &mut Frame, body: Rect, confirmation: &Confirmation, pane: Pane) {
    let theme = pane.theme;
    let width = usize::from(body.width.min(BOX_WIDTH)).saturating_sub(AROUND_BOX_TEXT).max(1);
    let mut lines = Vec::new();
    for caution in &confirmation.cautions {
        lines.extend(wrap(&[safe_span(&format!("! {caution}"), theme.tone(Tone::Bad))], width));
    }
    for text in &confirmation.lines {
        lines.extend(wrap(&[safe_span(text, Style::new())], width));
    }
    lines.push(Vec::new());
    lines.push(vec![
        Span::styled("y", theme.accent()),
        Span::raw(" yes   "),
        Span::styled("n", theme.accent()),
        Span::raw(" no"),
    ]);
    let inner = draw_box(frame, body, &confirmation.title, lines.len(), pane);
    frame.render_widget(Paragraph::new(lines.into_iter().map(indented).collect_vec()), inner);
}

/// The options come first, then a blank line, then the fields.
fn draw_form(frame: &mut Frame, body: Rect, form: &Form, pane: Pane) {
    let shown_options = controls::options_to_show(form.options.len(), form.chosen, pane);
    let has_both = !form.options.is_empty() && !form.fields.is_empty();
    let first_field_row = shown_options.len() + usize::from(has_both);
    // A lone field is for a sentence, so it gets a second line.
    let field_height = if form.fields.len() == 1 { 2 } else { 1 };
    let position = format!(" · {} of {}", form.chosen + 1, form.options.len());
    let title =
        if shown_options.len() < form.options.len() { form.title.clone() + &position } else { form.title.clone() };
    let inner = draw_box(frame, body, &title, first_field_row + form.fields.len() * field_height, pane);

    let mut lines = Vec::new();
    for index in shown_options {
        let option = OptionLine { label: " ", text: &form.options[index], is_chosen: index == form.chosen };
        lines.push(option.cut_to(inner.width, pane.theme));
    }
    frame.render_widget(Paragraph::new(lines), inner);

    for (index, labelled) in form.fields.iter().enumerate() {
        let y = inner.y + (first_field_row + index * field_height) as u16;
        let area = Rect { y, height: field_height as u16, ..inner }.intersection(inner);
        if index == form.focused {
            controls::draw_focused_field(frame, area, labelled.label, &labelled.field, pane.theme);
        } else {
            controls::draw_unfocused_field(frame, area, labelled.label, &labelled.field, pane.theme);
        }
    }
}
