//! Which words differ between a line and its replacement, so that they can be emphasised.

use similar::{DiffOp, DiffTag};
use unicode_segmentation::UnicodeSegmentation;

use super::compare::operations;
use crate::note::text::Span;

/// Lines with more bytes are not compared, since that would hold up the drawing.
const LONGEST_LINE: usize = 40_000;

/// The changed spans of `old`, then those of `new`. `None` for a rewrite, where nearly every word would be emphasised.
pub fn changed_words(old: &str, new: &str) -> Option<(Vec<Span>, Vec<Span>)> {
    if old.len().max(new.len()) > LONGEST_LINE {
        return None;
    }
    let old_words: Vec<_> = old.split_word_bounds().collect();
    let new_words: Vec<_> = new.split_word_bounds().collect();
    let mut removed = Vec::new();
    let mut added = Vec::new();
    let mut kept_bytes = 0;
    let mut old_span = 0..0;
    let mut new_span = 0..0;
    for (tag, in_old, in_new) in operations(&old_words, &new_words).iter().map(DiffOp::as_tag_tuple) {
        old_span = span_after(&old_span, &old_words[in_old]);
        new_span = span_after(&new_span, &new_words[in_new]);
        if tag == DiffTag::Equal {
            kept_bytes += old[old_span.clone()].trim().len();
        } else {
            removed.push(old_span.clone());
            added.push(new_span.clone());
        }
    }
    let keeps_half_of_shorter_line = kept_bytes > 0 && kept_bytes * 2 >= old.len().min(new.len());
    if keeps_half_of_shorter_line { Some((removed, added)) } else { None }
}

/// The span of `words`, which come right after `previous`.
fn span_after(previous: &Span, words: &[&str]) -> Span {
    let length: usize = words.iter().map(|word| word.len()).sum();
    previous.end..previous.end + length
}
