//! The markers that git and its like leave in a file where they could not merge two versions.
//!
//! One marker is enough, since people who resolve a conflict often miss one. Those in a code block are an example.

use memchr::memmem;

use super::file::Note;
use super::text::{self, Span};

/// The lines that open and close a conflict start with at least these. `=======` may as well underline a heading.
const MARKERS: [&str; 2] = ["<<<<<<<", ">>>>>>>"];

/// The line of the first conflict marker in `note`.
pub fn first_conflict_marker(note: &Note) -> Option<Span> {
    MARKERS.iter().filter_map(|marker| first_line_with(note, marker)).min_by_key(|line| line.start)
}

fn first_line_with(note: &Note, marker: &str) -> Option<Span> {
    for offset in memmem::find_iter(note.text.as_bytes(), marker) {
        let starts_line = offset == text::bom_len(&note.text) || note.text[..offset].ends_with('\n');
        if !starts_line || note.outline().code_block_at(offset).is_some() {
            continue;
        }
        let line = text::whole_lines(&note.text, offset..offset);
        let label = note.at(&line).trim_start_matches(['<', '>']).trim_end();
        // A banner such as `>>>>>>> READ THIS <<<<<<<` is no marker.
        if (label.is_empty() || label.starts_with(' ')) && !label.ends_with(['<', '>']) {
            return Some(line);
        }
    }
    None
}
