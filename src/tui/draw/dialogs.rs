//! The dialogs.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Paragraph};
use ratatui_textarea::TextArea;

use super::{Pane, fit, more};
use crate::dream::Choice;
use crate::note::text::clip;
use crate::review::facets;
use crate::review::facets::{Detail, Tone, Topic};
use crate::tui::app::App;
use crate::tui::dialog::{Dialog, Form};
use crate::tui::document::Layout;
use crate::tui::keys::Command;
use crate::tui::theme::Theme;
use crate::tui::wrap::{cut, indented, said, wrap};

const LABEL_WIDTH: u16 = 11;
const DIALOG_WIDTH: u16 = 80;

fn option(label: &str, text: &str, is_chosen: bool, width: u16, theme: Theme) -> Line<'static> {
    let (mark, style) = if is_chosen { ("● ", theme.accent()) } else { ("○ ", Style::new()) };
    cut(&[Span::styled(label.to_owned(), theme.faint()), Span::styled(mark, style), said(text, style)], width.into())
        .into()
}

/// A side of a conflict ends in "is right", which must not be cut off.
fn described(choice: &Choice, width: u16) -> String {
    match &choice.keep {
        Some(path) if choice.label.len() + usize::from(LABEL_WIDTH) + 2 > width.into() => {
            choice.label.replacen(path.as_str(), &clip(path.file_name(), 28), 1)
        }
        Some(_) => choice.label.clone(),
        None => format!("{}: {}", choice.action, choice.label),
    }
}

fn field(frame: &mut Frame, area: Rect, label: &str, field: &TextArea, has_focus: bool, theme: Theme) {
    frame
        .render_widget(Span::styled(format!(" {label}"), if has_focus { theme.accent() } else { theme.faint() }), area);
    let rest =
        Rect { x: area.x + LABEL_WIDTH, width: area.width.saturating_sub(LABEL_WIDTH + 1), ..area }.intersection(area);
    if has_focus {
        frame.render_widget(field, rest)
    } else {
        frame.render_widget(said(&field.lines().join(" "), Style::new()), rest)
    }
}

/// It takes the card's place, so that the diff below shows what Enter would do. Gives its height.
pub fn amend(frame: &mut Frame, area: Rect, app: &App, pane: Pane) -> u16 {
    let Some(Dialog::Amend(amend)) = &app.dialog else { return 0 };
    let ((rows, columns), theme) = (pane.margin(), app.theme);
    let width = area.width.saturating_sub(columns);
    let typed = wrap(
        &[Span::raw(amend.rationale.lines().join(" ") + " _")],
        width.saturating_sub(LABEL_WIDTH + 1).max(1).into(),
        0,
    );
    let field_height = (typed.len() as u16).min(if pane.is_bare { 2 } else { 4 });
    let options = amend.options.iter().enumerate().filter(|(at, _)| !pane.is_bare || *at == amend.chosen).enumerate();
    let label = |nth| format!(" {:1$}", if nth == 0 { "Action" } else { "" }, usize::from(LABEL_WIDTH) - 1);
    let mut lines = options
        .map(|(nth, (at, choice))| option(&label(nth), &described(choice, width), at == amend.chosen, width, theme))
        .collect_vec();
    let warnings = app
        .shown
        .preview
        .iter()
        .flat_map(|preview| facets(&amend.item, preview, Detail::Brief))
        .filter(|facet| matches!(facet.topic, Topic::Lost | Topic::Outdated | Topic::Edit | Topic::Note))
        .collect_vec();
    let room = (area.height * 3 / 5).saturating_sub(rows + field_height + lines.len() as u16).clamp(1, 4);
    lines.extend(fit::fitted("", &warnings, width.saturating_sub(2).max(1).into(), room.into(), theme));

    let height = (rows + field_height + lines.len() as u16).min(area.height);
    let edited = if amend.amendment().retouches.is_empty() { "" } else { "text edited" };
    let inner = pane.draw(
        frame,
        Rect { height, ..area },
        &[Span::styled("Amend ", theme.accent()), said(&amend.item.proposal().label, Style::new())],
        edited,
        "Ctrl-u clears the rationale",
    );
    field(
        frame,
        Rect { height: field_height, ..inner }.intersection(inner),
        "Rationale",
        &amend.rationale,
        true,
        theme,
    );
    frame.render_widget(Paragraph::new(lines), Rect { y: inner.y + field_height, ..inner }.intersection(inner));
    height
}

/// It takes the card's place, above the diff of the member under the cursor. Gives its height.
pub fn members(frame: &mut Frame, area: Rect, app: &mut App, pane: Pane) -> u16 {
    let Some(Dialog::Members(open)) = &app.dialog else { return 0 };
    let (members, left_out, cursor) = (&open.item.proposal().members, &open.amendment.left_out, open.cursor);
    let ticked = format!("{} of {} ticked", members.len().saturating_sub(left_out.len()), members.len());
    let height = (members.len().min(100) as u16 + pane.margin().0).min(area.height * 2 / 5);
    let title = [Span::styled(ticked, app.theme.accent())];
    let rows = usize::from(height.saturating_sub(pane.margin().0));
    let first = (cursor + 1).saturating_sub(rows);
    let corner = format!("{} of {}", cursor + 1, members.len());
    let inner =
        pane.draw(frame, Rect { height, ..area }, &title, &corner, &more(members.len().saturating_sub(first + rows)));
    app.areas.buttons.extend(inner.rows().zip((first..members.len()).map(Command::ToggleAt)));
    let lines = members.iter().enumerate().skip(first).take(inner.height.into()).map(|(nth, member)| {
        let (mark, style) = if nth == cursor { ('▶', Style::new().reversed()) } else { (' ', Style::new()) };
        let lead = Span::raw(format!("{mark} [{}] ", if left_out.contains(&member.key) { ' ' } else { 'x' }));
        Line::from(cut(&[lead, said(&member.label, Style::new())], inner.width.into())).style(style)
    });
    frame.render_widget(Paragraph::new(lines.collect_vec()), inner);
    height
}

/// A box in the middle of `body`, with room for `height` lines if it can.
fn boxed(frame: &mut Frame, body: Rect, title: &str, height: usize, pane: Pane) -> Rect {
    let height = u16::try_from(height).unwrap_or(u16::MAX).saturating_add(pane.margin().0);
    let area =
        if pane.is_bare { body } else { body.centered(Constraint::Length(DIALOG_WIDTH), Constraint::Length(height)) };
    frame.render_widget(Clear, area);
    pane.draw(frame, area, &[said(title, pane.theme.accent())], "", "")
}

pub fn overlay(frame: &mut Frame, body: Rect, app: &mut App, pane: Pane) {
    let theme = app.theme;
    match &mut app.dialog {
        Some(Dialog::Pager(pager)) => {
            let area = body.centered_horizontally(Constraint::Length(120));
            frame.render_widget(Clear, area);
            pane.document(
                frame,
                area,
                Some(&[said(&pager.title, theme.accent())]),
                &mut pager.document,
                Layout::default(),
            );
        }
        Some(Dialog::Reject(_, own) | Dialog::Dream(own)) => form(frame, body, own, pane),
        Some(Dialog::Confirm(confirmation)) => {
            let width = usize::from(body.width.min(DIALOG_WIDTH)).saturating_sub(4).max(1);
            let cautions =
                confirmation.cautions.iter().map(|caution| said(&format!("! {caution}"), theme.tone(Tone::Bad)));
            let texts = cautions.chain(confirmation.lines.iter().map(|line| said(line, Style::new())));
            let keys = vec![
                Span::styled("y", theme.accent()),
                Span::raw(" yes   "),
                Span::styled("n", theme.accent()),
                Span::raw(" no"),
            ];
            let lines =
                texts.flat_map(|text| wrap(&[text], width, 0)).chain([Vec::new(), keys]).map(indented).collect_vec();
            let inner = boxed(frame, body, &confirmation.title, lines.len(), pane);
            frame.render_widget(Paragraph::new(lines), inner);
        }
        _ => {}
    }
}

fn form(frame: &mut Frame, body: Rect, form: &Form, pane: Pane) {
    let options = form.options.iter().enumerate().filter(|(at, _)| !pane.is_bare || *at == form.chosen).collect_vec();
    let field_height = if form.fields.len() == 1 { 2 } else { 1 };
    let inner = boxed(frame, body, &form.title, options.len() + 1 + form.fields.len() * field_height, pane);
    let lines = options.iter().map(|(at, text)| option(" ", text, *at == form.chosen, inner.width, pane.theme));
    frame.render_widget(Paragraph::new(lines.collect_vec()), inner);
    for (at, (label, own)) in form.fields.iter().enumerate() {
        let row = Rect { y: inner.y + (options.len() + 1 + at) as u16, height: field_height as u16, ..inner };
        field(frame, row.intersection(inner), label, own, at == form.focus, pane.theme);
    }
}
