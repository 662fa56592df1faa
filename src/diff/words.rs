//! Which words differ between a line and its replacement.

use similar::{DiffOp, DiffTag};
use unicode_segmentation::UnicodeSegmentation;

use crate::note::text::Span;

const LONGEST: usize = 4000;

/// The changed spans of each line, or `None` for a rewrite, where emphasis would be confetti.
pub fn changed_words(old: &str, new: &str) -> Option<(Vec<Span>, Vec<Span>)> {
    if old.len().max(new.len()) > LONGEST {
        return None;
    }
    let (old_words, new_words): (Vec<_>, Vec<_>) =
        (old.split_word_bounds().collect(), new.split_word_bounds().collect());
    let bytes = |words: &[&str]| words.iter().map(|word| word.len()).sum::<usize>();
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    let (mut old_at, mut new_at, mut kept) = (0, 0, 0);
    for (tag, from, to) in super::ops(&old_words, &new_words).iter().map(DiffOp::as_tag_tuple) {
        let (old_span, new_span) = (old_at..old_at + bytes(&old_words[from]), new_at..new_at + bytes(&new_words[to]));
        (old_at, new_at) = (old_span.end, new_span.end);
        if tag == DiffTag::Equal {
            kept += old[old_span].trim().len();
        } else {
            removed.push(old_span);
            added.push(new_span);
        }
    }
    (kept * 2 >= old.len().min(new.len()) && kept > 0).then_some((removed, added))
}
