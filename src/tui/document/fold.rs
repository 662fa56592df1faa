//! Which unchanged parts of a long line can be folded away.

use itertools::Itertools;

use crate::note::text::Span;

/// How much stays on each side of a change, in bytes.
const KEPT: usize = 24;
/// Less than this is not worth a fold.
const SHORTEST: usize = 16;

/// What does not fit in one row of `room` cells.
pub fn tail(line: &str, room: usize) -> Vec<Span> {
    let ends = line.char_indices().nth(room.saturating_sub(1)).filter(|_| line.chars().nth(room).is_some());
    Vec::from_iter(ends.map(|(at, _)| at..line.len()))
}

/// The stretches that are far from every changed word, cut at spaces where there are any.
pub fn around(line: &str, changed: &[Span]) -> Vec<Span> {
    let near = changed.iter().flat_map(|word| [word.start.saturating_sub(KEPT), word.end + KEPT]);
    let far = [0].into_iter().chain(near).chain([line.len()]).tuples().filter(|(start, end)| start + SHORTEST <= *end);
    let between_words = |(start, end): (usize, usize)| {
        let span = line.ceil_char_boundary(start)..line.floor_char_boundary(end);
        let first = line[span.clone()].find(' ').filter(|_| start > 0).map_or(span.start, |at| span.start + at + 1);
        let last = line[span.clone()].rfind(' ').filter(|_| end < line.len()).map_or(span.end, |at| span.start + at);
        first..last
    };
    far.filter(|_| !changed.is_empty()).map(between_words).filter(|span| !span.is_empty()).collect()
}
