//! Which unchanged parts of a long line can be folded away.
//!
//! A fold never hides a changed word, and never splits a character.

use crate::note::text::Span;

/// How many bytes stay on each side of a change, so that it can be read in its sentence.
const KEPT_AROUND_CHANGE: usize = 24;
/// Fewer bytes than this are not worth a fold.
const SHORTEST_FOLD: usize = 16;

/// What does not fit in one screen line of `room` cells, one of which goes to the fold's sign.
pub fn overflow(line: &str, room: usize) -> Option<Span> {
    let fits = line.chars().nth(room).is_none();
    if fits {
        return None;
    }
    let (start, _) = line.char_indices().nth(room.saturating_sub(1))?;
    Some(start..line.len())
}

/// The stretches that are far from every changed word. With no changed words, nothing is folded.
pub fn far_from_changes(line: &str, changed_words: &[Span]) -> Vec<Span> {
    let mut folds = Vec::new();
    if changed_words.is_empty() {
        return folds;
    }
    let mut start = 0;
    for word in changed_words {
        folds.extend(fold_within(line, start, word.start.saturating_sub(KEPT_AROUND_CHANGE)));
        start = word.end + KEPT_AROUND_CHANGE;
    }
    folds.extend(fold_within(line, start, line.len()));
    folds
}

/// The fold that fits between two byte offsets. It begins and ends at a space if there is any.
fn fold_within(line: &str, start: usize, end: usize) -> Option<Span> {
    if start + SHORTEST_FOLD > end {
        return None;
    }
    let stretch = line.ceil_char_boundary(start)..line.floor_char_boundary(end);
    let text = &line[stretch.clone()];
    let mut fold = stretch.clone();
    if start > 0
        && let Some(space) = text.find(' ')
    {
        fold.start = stretch.start + space + 1;
    }
    if end < line.len()
        && let Some(space) = text.rfind(' ')
    {
        fold.end = stretch.start + space;
    }
    if fold.is_empty() { None } else { Some(fold) }
}
