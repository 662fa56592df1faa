//! `@path`, with which one instruction file has an agent load another.

use super::layout::{Agent, OLD_CURSOR, rule_file};
use crate::note::text::Span;
use crate::note::{Note, NotePath};

/// Claude Code follows this many imports from a file that it loads.
pub const MOST_HOPS: usize = 4;
/// These may follow a path in a sentence.
const PUNCTUATION: [char; 10] = ['.', ',', ';', ':', '!', '?', ')', '*', '"', '\''];

pub struct Import {
    /// The path as written, without its `@`.
    pub span: Span,
    /// From the project's root. `None` for a path that starts at the user's home or the top of the disk.
    pub target: Option<NotePath>,
}

/// Everything that an agent would try to import, package names and handles included.
pub fn of(note: &Note) -> Vec<Import> {
    // In Cursor's and Copilot's rules, `@` only points at a file.
    let only_points =
        note.path.as_str() == OLD_CURSOR || rule_file(&note.path).is_some_and(|rule| rule.agent != Agent::Claude);
    if only_points {
        return Vec::new();
    }
    let signs = note.text.match_indices('@').map(|(offset, _)| offset);
    signs
        .filter(|offset| starts_a_word_of_prose(note, *offset))
        .filter_map(|offset| import_at(note, offset + 1))
        .collect()
}

fn starts_a_word_of_prose(note: &Note, offset: usize) -> bool {
    let before = &note.text[note.body_start().min(offset)..offset];
    if offset < note.body_start() || !(before.is_empty() || before.ends_with(char::is_whitespace)) {
        return false;
    }
    let outline = note.outline();
    outline.code_block_at(offset).is_none() && !outline.in_code_span(offset) && !outline.in_comment(offset)
}

fn import_at(note: &Note, start: usize) -> Option<Import> {
    let word = note.text[start..].split(|c: char| c.is_whitespace() || c == '#').next()?;
    let written = word.trim_end_matches(PUNCTUATION);
    let target = if written.starts_with('~') { None } else { note.path.resolve(written) };
    (!written.is_empty()).then(|| Import { span: start..start + written.len(), target })
}
