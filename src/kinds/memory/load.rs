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
    let has_comments = index.text.contains("<!--");
    lines.filter(move |(_, span)| !(span.is_empty() || (has_comments && index.outline().in_comment(span.start))))
}

pub fn units(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

const EMPTY: Load = Load { lines: 0, most_lines: MOST_LINES, units: 0, most_units: MOST_UNITS, cut_at: None };

/// The load up to each line.
fn growing(index: &Note) -> impl Iterator<Item = Load> {
    let (mut load, mut line_end) = (EMPTY, 0);
    loaded_lines(index).map(move |(number, span)| {
        let bare = index.at(&span).trim_end_matches(['\r', '\n']);
        load.lines += 1;
        load.units += line_end + units(bare);
        line_end = span.len() - bare.len();
        if load.lines > MOST_LINES || load.units > MOST_UNITS {
            load.cut_at.get_or_insert(number);
        }
        load
    })
}

pub fn measure(index: &Note) -> Load {
    growing(index).last().unwrap_or(EMPTY)
}

pub fn is_cut(index: &Note) -> bool {
    growing(index).any(|load| load.cut_at.is_some())
}
