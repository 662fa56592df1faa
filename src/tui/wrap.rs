//! Fitting styled text into the terminal's cells.
//!
//! Text is measured and broken by grapheme, so no character is ever split. Whatever comes from a note or a dream goes
//! through [`visible`] or [`safe_span`] first, so that it cannot send the terminal a control sequence.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::analysis::secret;
use crate::note::text::{one_line, stand_in};

/// The styled pieces of one line on the screen.
pub type Spans = Vec<Span<'static>>;

/// `text` with spaces for its tabs, and a visible stand-in for each control character.
pub fn visible(text: &str) -> String {
    text.replace('\t', "    ").chars().map(|c| stand_in(c).unwrap_or(c)).collect()
}

/// `text` ready to draw: on one line, with its secrets masked and its control characters made visible.
pub fn safe_span(text: &str, style: Style) -> Span<'static> {
    Span::styled(visible(&one_line(&secret::mask(text))), style)
}

pub fn blank(width: usize) -> Span<'static> {
    Span::raw(" ".repeat(width))
}

pub fn width_of(spans: &[Span]) -> usize {
    spans.iter().map(Span::width).sum()
}

/// A line with a margin of one cell.
pub fn indented(spans: Spans) -> Line<'static> {
    [Span::raw(" ")].into_iter().chain(spans).collect()
}

/// Breaks `spans` into one or more lines, at spaces where it can.
pub fn wrap(spans: &[Span], width: usize) -> Vec<Spans> {
    wrap_hanging(spans, width, 0)
}

/// Like [`wrap`], but lines after the first start `hang` cells in, unless that would take half of the width.
pub fn wrap_hanging(spans: &[Span], width: usize, hang: usize) -> Vec<Spans> {
    let hang = if hang * 2 < width { hang } else { 0 };
    let graphemes = graphemes_of(spans);
    let mut rest = graphemes.as_slice();
    let mut lines = Vec::new();
    loop {
        let indent = if lines.is_empty() { 0 } else { hang };
        // A line takes at least one grapheme, even one that is too wide, or the text would never end.
        let fitting = count_fitting(rest, width - indent).max(1).min(rest.len());
        let (taken, left) = match space_to_break_at(rest, fitting, width, hang) {
            Some(space) => (&rest[..space], &rest[space + 1..]),
            None => rest.split_at(fitting),
        };
        let mut line = vec![blank(indent)];
        line.extend(spans_of(taken));
        lines.push(line);
        if left.is_empty() {
            return lines;
        }
        rest = left;
    }
}

/// The space at which to end a line that has room for `fitting` graphemes. `None` means to fill the line.
fn space_to_break_at(graphemes: &[Grapheme], fitting: usize, width: usize, hang: usize) -> Option<usize> {
    if fitting == graphemes.len() {
        return None;
    }
    let space = graphemes[..=fitting].iter().rposition(Grapheme::is_space)?;
    let leaves_line_mostly_full = space * 2 > fitting;
    if leaves_line_mostly_full {
        return Some(space);
    }
    // A word that has to be broken anyway may as well start on this line.
    let next_word = graphemes[space + 1..].iter().take_while(|grapheme| !grapheme.is_space());
    let word_width: usize = next_word.take(width + 1).map(|grapheme| grapheme.width).sum();
    if space > 0 && word_width <= width - hang { Some(space) } else { None }
}

/// At most `width` cells of `spans`, ending in an ellipsis if anything was cut.
pub fn cut(spans: &[Span], width: usize) -> Spans {
    let graphemes = graphemes_of(spans);
    if count_fitting(&graphemes, width) == graphemes.len() {
        return spans_of(&graphemes);
    }
    let kept = &graphemes[..count_fitting(&graphemes, width.saturating_sub(1))];
    let last_style = kept.last().map(|grapheme| grapheme.style).unwrap_or_default();
    let mut spans = spans_of(kept);
    spans.push(Span::styled("…", last_style));
    spans
}

/// `left` and `right` at the two ends of `width` cells. If both do not fit, the left is cut.
pub fn spread(left: &[Span], right: Spans, width: usize) -> Line<'static> {
    let room = width.saturating_sub(width_of(&right));
    let mut spans = cut(left, room);
    spans.push(blank(room.saturating_sub(width_of(&spans))));
    spans.extend(right);
    Line::from(spans)
}

/// The first `height` of some wrapped lines. The last holds as much of the rest as it can, and then `suffix`.
pub fn limit_height(lines: &[Spans], height: usize, width: usize, suffix: Option<Span<'static>>) -> Vec<Spans> {
    if height == 0 {
        return Vec::new();
    }
    let (whole, rest) = lines.split_at((height - 1).min(lines.len()));
    let room = width.saturating_sub(width_of(suffix.as_slice()));
    let mut last = cut(&rest.join(&Span::raw(" ")), room);
    last.extend(suffix);
    whole.iter().cloned().chain([last]).collect()
}

/// What a reader takes for one character.
struct Grapheme<'a> {
    text: &'a str,
    style: Style,
    /// In cells.
    width: usize,
}

impl Grapheme<'_> {
    fn is_space(&self) -> bool {
        self.text == " "
    }
}

fn graphemes_of<'a>(spans: &'a [Span]) -> Vec<Grapheme<'a>> {
    let mut graphemes = Vec::new();
    for span in spans {
        for text in span.content.graphemes(true) {
            graphemes.push(Grapheme { text, style: span.style, width: text.width() });
        }
    }
    graphemes
}

/// One span for each run of graphemes that share a style.
fn spans_of(graphemes: &[Grapheme]) -> Spans {
    let mut spans = Vec::new();
    for run in graphemes.chunk_by(|a, b| a.style == b.style) {
        let text: String = run.iter().map(|grapheme| grapheme.text).collect();
        spans.push(Span::styled(text, run[0].style));
    }
    spans
}

/// How many of the first graphemes fit in `width` cells.
fn count_fitting(graphemes: &[Grapheme], width: usize) -> usize {
    let mut used = 0;
    for (index, grapheme) in graphemes.iter().enumerate() {
        used += grapheme.width;
        if used > width {
            return index;
        }
    }
    graphemes.len()
}
