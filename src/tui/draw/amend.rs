//! Drawing the amend dialog.
//!
//! It takes the card's place rather than covering the diff, so that the diff below always shows what Enter would do.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::controls::{self, LABEL_WIDTH, OPTION_SIGN_WIDTH, OptionLine};
use super::fit;
use super::pane::{Captions, Pane};
use crate::dream::Choice;
use crate::note::text::clip;
use crate::review::facets::{Detail, Facet, Topic};
use crate::review::{Preview, facets};
use crate::tui::dialog::Amend;
use crate::tui::document::Size;
use crate::tui::wrap::{safe_span, wrap};

/// A longer rationale scrolls within its field, to leave room for the diff.
const MOST_RATIONALE_LINES: u16 = 4;
const MOST_RATIONALE_LINES_WHEN_COMPACT: u16 = 2;
/// Warnings get what is left of this many fifths of the height, so that the rest stays with the diff.
const DIALOG_FIFTHS: u16 = 3;
const MOST_WARNING_LINES: u16 = 4;
/// What an option keeps of a file's name when the whole path does not fit.
const LONGEST_FILE_NAME: usize = 28;

/// Returns the height that it took.
pub fn draw(frame: &mut Frame, area: Rect, amend: &Amend, preview: Option<&Preview>, pane: Pane) -> u16 {
    let theme = pane.theme;
    let width = pane.inner_width(area);
    let field_height = rationale_height(amend, width, pane);
    let border_and_field = pane.border_rows() + field_height;

    let mut lines = option_lines(amend, width, pane);
    let rows_left = (area.height * DIALOG_FIFTHS / 5).saturating_sub(border_and_field + lines.len() as u16);
    let between_margins = width.saturating_sub(2).max(1);
    let room = Size { width: between_margins.into(), height: rows_left.clamp(1, MOST_WARNING_LINES).into() };
    lines.extend(fit::lines("", &warnings(amend, preview), room, theme));

    let height = (border_and_field + lines.len() as u16).min(area.height);
    let captions = Captions {
        title: &[Span::styled("Amend ", theme.accent()), safe_span(&amend.item.proposal().label, Style::new())],
        top_right: if amend.draft.retouches.is_empty() { "" } else { "text edited" },
        bottom_right: if pane.is_compact { "" } else { "Ctrl-u clears the rationale" },
    };
    let inner = pane.draw_border(frame, Rect { height, ..area }, captions);
    let field_area = Rect { height: field_height, ..inner }.intersection(inner);
    controls::draw_focused_field(frame, field_area, "Rationale", &amend.rationale, theme);
    let below_field = Rect { y: inner.y + field_height, ..inner }.intersection(inner);
    frame.render_widget(Paragraph::new(lines), below_field);
    height
}

fn rationale_height(amend: &Amend, width: u16, pane: Pane) -> u16 {
    // The field grows before the cursor would run off its last line.
    let with_cursor = Span::raw(amend.rationale.text() + " _");
    let needed = wrap(&[with_cursor], controls::field_width(width).max(1).into()).len() as u16;
    needed.min(if pane.is_compact { MOST_RATIONALE_LINES_WHEN_COMPACT } else { MOST_RATIONALE_LINES })
}

fn option_lines(amend: &Amend, width: u16, pane: Pane) -> Vec<Line<'static>> {
    let label_width = usize::from(LABEL_WIDTH);
    let mut lines = Vec::new();
    for index in controls::options_to_show(amend.options.len(), amend.chosen, pane) {
        let label = if lines.is_empty() { " Action" } else { "" };
        let option = OptionLine {
            label: &format!("{label:label_width$}"),
            text: &describe(&amend.options[index], width),
            is_chosen: index == amend.chosen,
        };
        lines.push(option.cut_to(width, pane.theme));
    }
    lines
}

fn describe(choice: &Choice, width: u16) -> String {
    let Some(path) = &choice.keep else { return format!("{}: {}", choice.action, choice.label) };
    let fits = usize::from(LABEL_WIDTH) + OPTION_SIGN_WIDTH + choice.label.len() <= width.into();
    if fits {
        return choice.label.clone();
    }
    // A side of a conflict ends in "is right", which must not be cut off, so its path is shortened instead.
    choice.label.replacen(path.as_str(), &clip(path.file_name(), LONGEST_FILE_NAME), 1)
}

/// What the card would have said that matters while amending.
fn warnings(amend: &Amend, preview: Option<&Preview>) -> Vec<Facet> {
    let Some(preview) = preview else { return Vec::new() };
    let mut warnings = facets(&amend.item, preview, Detail::Brief);
    warnings.retain(|facet| matches!(facet.topic, Topic::Lost | Topic::Outdated | Topic::Edit | Topic::Note));
    warnings
}
