//! The paths in a drawn tree.
//!
//! ```text
//! src/
//! ├── app.py
//! └── jobs/
//!     └── export.py  # nightly
//! ```

use crate::note::Note;
use crate::note::text::{self, Span};

/// What a tree is drawn with, besides spaces.
const STROKES: [char; 9] = ['│', '├', '└', '─', '|', '`', '+', '-', '\u{a0}'];
const BRANCHES: [&str; 5] = ["├", "└", "|--", "`--", "+--"];

/// One name in a tree.
pub struct Leaf {
    pub span: Span,
    /// From the top of the tree. That of a folder ends in a slash.
    pub path: String,
}

struct Line<'a> {
    /// In characters.
    depth: usize,
    start: usize,
    name: &'a str,
}

/// The files and folders below the top of the tree in the code block at `block`. Empty if it draws no tree.
pub fn leaves(note: &Note, block: &Span) -> Vec<Leaf> {
    let lines = lines_of(note, block);
    let has_branches = BRANCHES.iter().any(|branch| note.at(block).contains(branch));
    let is_indented_list = lines.first().is_some_and(|top| top.name.ends_with('/'));
    if !has_branches && !is_indented_list {
        return Vec::new();
    }
    let mut leaves = Vec::new();
    let mut above: Vec<&Line> = Vec::new();
    for (place, line) in lines.iter().enumerate() {
        while above.pop_if(|folder| folder.depth >= line.depth).is_some() {}
        let is_folder = line.name.ends_with('/') || lines.get(place + 1).is_some_and(|next| next.depth > line.depth);
        above.push(line);
        let is_plain = |part: &&Line| !part.name.contains(['*', '<', '{', '~', '…', ':', ',']) && part.name != "...";
        if line.depth > 0 && above.iter().all(is_plain) && (is_folder || line.name.contains('.')) {
            let parts: Vec<_> = above.iter().map(|part| part.name.trim_matches('/')).collect();
            let path = parts.join("/") + if is_folder { "/" } else { "" };
            leaves.push(Leaf { span: line.start..line.start + line.name.len(), path });
        }
    }
    leaves
}

fn lines_of<'a>(note: &'a Note, block: &Span) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    for (span, written) in text::lines(note.at(block)).skip(1) {
        let rest = written.trim_start_matches(|c: char| c.is_whitespace() || STROKES.contains(&c));
        let drawing = &written[..written.len() - rest.len()];
        if let Some(name) = rest.split_whitespace().next().filter(|name| !name.starts_with(['#', '~', '←'])) {
            lines.push(Line { depth: drawing.chars().count(), start: block.start + span.start + drawing.len(), name });
        }
    }
    let margin = lines.iter().map(|line| line.depth).min().unwrap_or_default();
    if lines.first().is_some_and(|top| !note.text[..top.start].trim_end_matches(' ').ends_with(STROKES)) {
        lines.iter_mut().for_each(|line| line.depth -= margin);
    }
    lines
}
