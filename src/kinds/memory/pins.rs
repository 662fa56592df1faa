//! The mark with which a line of the index is kept from ever leaving it.
//!
//! It stands in the line itself, so it holds in every clone and can be added or taken out by hand.

use super::index;
use crate::note::Note;
use crate::note::text::{self, Span};
use crate::store::Snapshot;

const PIN: &str = "📌";

pub fn is_pinned(line: &str) -> bool {
    line.contains(PIN)
}

/// Where the words of a line are, and what they would be with the pin added or taken out. `None` if it has none.
pub fn toggled(index: &Note, line: usize) -> Option<(Span, String)> {
    let (span, words) = text::lines(&index.text).nth(line.checked_sub(1)?)?;
    let words = words.trim_end();
    if !can_hold_a_pin(index, &span, words) {
        return None;
    }
    let toggled = if is_pinned(words) {
        words.replace(&format!(" {PIN}"), "").replace(PIN, "")
    } else if let Some(cells) = words.strip_suffix('|') {
        format!("{} {PIN} |", cells.trim_end())
    } else {
        format!("{words} {PIN}")
    };
    Some((span.start..span.start + words.len(), toggled))
}

/// The number and the text of each line that could be pinned or unpinned.
pub fn candidates(index: &Note) -> impl Iterator<Item = (usize, &str)> {
    let numbered = text::lines(&index.text).zip(1..);
    numbered.filter(|((span, line), _)| can_hold_a_pin(index, span, line)).map(|((_, line), number)| (number, line))
}

fn can_hold_a_pin(index: &Note, span: &Span, line: &str) -> bool {
    line.contains(char::is_alphanumeric)
        && span.start >= index.body_start()
        && index.outline().heading_at(span.start).is_none()
}

/// The pinned lines of `index`, in order.
pub fn lines(index: &Note) -> impl Iterator<Item = (Span, &str)> {
    text::lines(&index.text).filter(|(span, line)| is_pinned(line) && span.start >= index.body_start())
}

/// Whether the index has fewer pinned lines in `after`. A pinned line may be corrected, but it may not go.
pub fn loses_one(before: &Snapshot, after: &Snapshot) -> bool {
    let [before, after] = [before, after].map(|store| index::top(store).map_or(0, |top| lines(top).count()));
    after < before
}
