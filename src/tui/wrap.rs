//! Fitting styled text into cells: by word, by grapheme, with control characters made visible.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::analysis::secret;
use crate::note::text::{one_line, stand_in};

/// Text that only takes up cells. Everything drawn from a note or a dream passes through here.
pub fn visible(text: &str) -> String {
    text.replace('\t', "    ").chars().map(|c| stand_in(c).unwrap_or(c)).collect()
}

/// A sentence from a dream, ready to draw.
pub fn said(text: &str, style: Style) -> Span<'static> {
    Span::styled(visible(&one_line(&secret::mask(text))), style)
}

struct Cell<'a> {
    text: &'a str,
    style: Style,
    width: usize,
}

fn cells<'a>(spans: &'a [Span]) -> Vec<Cell<'a>> {
    spans
        .iter()
        .flat_map(|span| span.content.graphemes(true).map(|text| Cell { text, style: span.style, width: text.width() }))
        .collect()
}

fn joined(cells: &[Cell]) -> Vec<Span<'static>> {
    let runs = cells.chunk_by(|a, b| a.style == b.style);
    runs.map(|run| Span::styled(run.iter().map(|cell| cell.text).collect::<String>(), run[0].style)).collect()
}

fn is_space(cell: &Cell) -> bool {
    cell.text == " "
}

/// How many of `cells` fit in `width`.
fn fitting(cells: &[Cell], width: usize) -> usize {
    let mut used = 0;
    let fits = |cell: &&Cell| {
        used += cell.width;
        used <= width
    };
    cells.iter().take_while(fits).count()
}

/// Breaks at spaces where it can. Lines after the first start `hang` cells in.
pub fn wrap(spans: &[Span], width: usize, hang: usize) -> Vec<Vec<Span<'static>>> {
    let (cells, hang) = (cells(spans), if hang * 2 < width { hang } else { 0 });
    let (mut lines, mut rest) = (Vec::new(), cells.as_slice());
    loop {
        let indent = if lines.is_empty() { 0 } else { hang };
        let fit = fitting(rest, width - indent).max(1).min(rest.len());
        let space = rest.get(..=fit).and_then(|head| head.iter().rposition(is_space));
        // A word that has to be broken anyway may as well start here.
        let is_worth = |at: &usize| {
            let word = rest[at + 1..].iter().take_while(|cell| !is_space(cell)).take(width + 1);
            at * 2 > fit || (*at > 0 && word.map(|cell| cell.width).sum::<usize>() <= width - hang)
        };
        let space = space.filter(is_worth);
        let (end, next) = space.map_or((fit, fit), |at| (at, at + 1));
        lines.push([Span::raw(" ".repeat(indent))].into_iter().chain(joined(&rest[..end])).collect());
        rest = &rest[next..];
        if rest.is_empty() {
            return lines;
        }
    }
}

/// At most `width` cells, ending in an ellipsis if anything was cut.
pub fn cut(spans: &[Span], width: usize) -> Vec<Span<'static>> {
    let cells = cells(spans);
    if fitting(&cells, width) == cells.len() {
        return joined(&cells);
    }
    let kept = &cells[..fitting(&cells, width.saturating_sub(1))];
    joined(kept)
        .into_iter()
        .chain([Span::styled("…", kept.last().map(|cell| cell.style).unwrap_or_default())])
        .collect()
}

/// A line with a margin of one cell.
pub fn indented(spans: Vec<Span<'static>>) -> Line<'static> {
    [Span::raw(" ")].into_iter().chain(spans).collect()
}

/// `left` and `right` at the two ends of `width` cells. The left gives way.
pub fn spread(left: &[Span], right: Vec<Span<'static>>, width: usize) -> Line<'static> {
    let room = width.saturating_sub(right.iter().map(Span::width).sum());
    let mut spans = cut(left, room);
    spans.push(Span::raw(" ".repeat(room.saturating_sub(spans.iter().map(Span::width).sum()))));
    spans.into_iter().chain(right).collect()
}

/// At most `most` lines. The last holds as much of the rest as it can, and then `tail`.
pub fn clipped(
    lines: &[Vec<Span<'static>>],
    most: usize,
    width: usize,
    tail: Option<Span<'static>>,
) -> impl Iterator<Item = Vec<Span<'static>>> {
    let (whole, rest) = lines.split_at(most.saturating_sub(1).min(lines.len()));
    let mut last = cut(&rest.join(&Span::raw(" ")), width.saturating_sub(tail.as_ref().map_or(0, Span::width)));
    last.extend(tail);
    whole.iter().cloned().chain((most > 0).then_some(last))
}
