//! How much of `MEMORY.md` Claude Code gives the agent.

use crate::note::Note;
use crate::note::text::{self, Span};
use crate::store::Load;

pub const MOST_LINES: usize = 200;
pub const MOST_UNITS: usize = 25_000;

/// The lines that count, with their numbers in the file: all but frontmatter and block comments.
pub fn loaded_lines(index: &Note) -> impl Iterator<Item = (usize, Span)> {
    let start = index
        .header()
        .filter(|header| header.damage.is_none())
        .map_or(text::bom_len(&index.text), |header| header.span.end);
    let lines =
        text::lines(&index.text).enumerate().map(move |(at, (span, _))| (at + 1, span.start.max(start)..span.end));
    lines.filter(|(_, span)| !span.is_empty() && !index.outline().in_comment(span.start))
}

pub fn units(text: &str) -> usize {
    // One unit for each character, and a second for those that take four bytes.
    text.chars().count() + text.bytes().filter(|byte| *byte >= 0xf0).count()
}

pub fn measure(index: &Note) -> Load {
    let mut load = Load { lines: 0, most_lines: MOST_LINES, units: 0, most_units: MOST_UNITS, cut_at: None };
    let mut line_end = 0;
    for (number, span) in loaded_lines(index) {
        let bare = index.at(&span).trim_end_matches(['\r', '\n']);
        load.lines += 1;
        load.units += line_end + units(bare);
        line_end = span.len() - bare.len();
        if load.lines > MOST_LINES || load.units > MOST_UNITS {
            load.cut_at.get_or_insert(number);
        }
    }
    load
}
