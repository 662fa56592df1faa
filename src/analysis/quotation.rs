//! Finding a quotation in a text, however either is wrapped.
//!
//! It is looked for in the text with its secrets masked, so that no answer tells whether a guess at one was right.

use super::secret;
use crate::note::text::{self, one_line};

/// The number of the line on which `quote` starts in `text`. A blank quote stands nowhere.
pub fn line_of(quote: &str, text: &str) -> Option<usize> {
    let quote = one_line(&secret::mask(quote));
    if quote.is_empty() {
        return None;
    }
    let mut unwrapped = String::new();
    let mut line_starts = Vec::new();
    for (_, line) in text::lines(&secret::mask(text)) {
        line_starts.push(unwrapped.len());
        if !line.trim().is_empty() {
            unwrapped += &one_line(line);
            unwrapped.push(' ');
        }
    }
    let start = unwrapped.find(&quote)?;
    Some(line_starts.partition_point(|line_start| *line_start <= start))
}
