//! How much of `MEMORY.md` Claude Code gives the agent.
//!
//! Claude Code drops the header, the block comments and the blank lines around the text, and cuts the rest at a number of lines or of characters,
//! whichever comes first. The count here follows it, so characters are UTF-16 units.

use crate::note::Note;
use crate::note::outline::holding;
use crate::note::text::{self, Span};
use crate::store::Load;
pub use crate::store::MOST_LINES_LOADED as MOST_LINES;

/// Claude Code's limit on characters.
pub const MOST_UNITS: usize = 25_000;

const EMPTY: Load = Load { lines: 0, most_lines: MOST_LINES, units: 0, most_units: MOST_UNITS, cut_at: None };

/// The lines that count towards the limits, each with its number in the file.
pub fn loaded_lines(index: &Note) -> impl Iterator<Item = (usize, Span)> {
    let start = end_of_header(&index.text);
    let end = index.text.trim_end().len();
    // Most indexes have no comment, and need not be parsed to find that out.
    let comments = if index.text.contains("<!--") { &index.outline().comments[..] } else { &[] };
    let mut drops_blank_lines = true;
    text::lines(&index.text).enumerate().filter_map(move |(lines_above, (line, _))| {
        let span = line.start.max(start)..line.end;
        if span.is_empty() || span.start >= end {
            return None;
        }
        let is_dropped = holding(comments, |comment| comment, span.start)
            .is_some_and(|comment| !is_in_a_list_item(index, comment))
            || (drops_blank_lines && index.at(&span).trim().is_empty());
        drops_blank_lines = is_dropped;
        (!is_dropped).then_some((lines_above + 1, span))
    })
}

/// Whatever stands between a first line of `---` and the next goes, YAML or not. A damaged header loads as text.
fn end_of_header(text: &str) -> usize {
    let start = text::bom_len(text);
    if !text[start..].starts_with("---") {
        return start;
    }
    let mut fences = text::lines(&text[start..]).filter(|(_, line)| line.trim_end() == "---").map(|(span, _)| span);
    match (fences.next(), fences.next()) {
        (Some(opening), Some(closing)) if opening.start == 0 => start + closing.end,
        _ => start,
    }
}

fn is_in_a_list_item(index: &Note, comment: &Span) -> bool {
    !index.at(comment).starts_with("<!--")
}

/// The lines that the agent is given: those above the cut.
pub fn given_lines(index: &Note) -> impl Iterator<Item = Span> {
    let within_limits = running_totals(index).take_while(|load| load.cut_at.is_none());
    loaded_lines(index).zip(within_limits).map(|((_, line), _)| line)
}

/// The length of `text` in UTF-16 units.
pub fn units(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// The size of the whole index, and where it is cut.
pub fn measure(index: &Note) -> Load {
    running_totals(index).last().unwrap_or(EMPTY)
}

/// Whether a part of the index does not load. Unlike [`measure`], this stops reading at the cut.
pub fn is_cut(index: &Note) -> bool {
    running_totals(index).any(|load| load.cut_at.is_some())
}

/// The load up to and including each line. A line end counts only once another line follows it.
fn running_totals(index: &Note) -> impl Iterator<Item = Load> {
    let mut load = EMPTY;
    let mut previous_line_end = 0;
    loaded_lines(index).map(move |(number, span)| {
        let without_line_end = index.at(&span).trim_end_matches(['\r', '\n']);
        load.lines += 1;
        load.units += previous_line_end + units(without_line_end);
        previous_line_end = span.len() - without_line_end.len();
        if load.cut_at.is_none() && (load.lines > MOST_LINES || load.units > MOST_UNITS) {
            load.cut_at = Some(number);
        }
        load
    })
}
