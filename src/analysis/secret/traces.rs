//! Recognising parts of a note's secrets in text that was made from the note.
//!
//! A title, a hook or a quote may cut a value short, or lose the word that marked it, and then no longer looks like a
//! secret. So it is compared with the values themselves, in any letter case.

use rustc_hash::FxHashSet;

use super::detect::find;
use super::found::MASK;
use crate::note::Note;
use crate::note::text::{self, Span};

/// Fewer bytes in a row are shared by chance.
const TRACE_LENGTH: usize = 6;
const ELLIPSIS: &str = "…";

pub struct Traces {
    /// The stretches of the values that the rest of the note does not have too, in lower case.
    stretches: FxHashSet<Vec<u8>>,
}

impl Traces {
    pub fn of(note: &Note) -> Self {
        let secrets = find(&note.text);
        let mut stretches = FxHashSet::default();
        for secret in &secrets {
            let value = note.at(&secret.span).to_ascii_lowercase().into_bytes();
            // A file name has hyphens where the value has symbols.
            let in_slug = text::slug(note.at(&secret.span)).into_bytes();
            stretches.extend(value.windows(TRACE_LENGTH).chain(in_slug.windows(TRACE_LENGTH)).map(<[u8]>::to_vec));
            for kept in value[..value.len().min(TRACE_LENGTH)].windows(TRACE_LENGTH - ELLIPSIS.len()) {
                stretches.insert([kept, ELLIPSIS.as_bytes()].concat());
            }
        }
        let rest = text::splice(&note.text, secrets.into_iter().map(|secret| (secret.span, "\n".to_owned())).collect());
        for stretch in format!("{}\n{rest}", note.path).to_ascii_lowercase().as_bytes().windows(TRACE_LENGTH) {
            stretches.remove(stretch);
        }
        Self { stretches }
    }

    pub fn are_in(&self, text: &str) -> bool {
        !self.spans_in(text).is_empty()
    }

    /// Masks each word of `text` that holds a trace.
    pub fn mask(&self, text: &mut String) {
        let spans = self.spans_in(text);
        *text = text::splice(text, spans.into_iter().map(|span| (span, MASK.to_owned())).collect());
    }

    /// Each trace, widened to the letters and digits around it.
    fn spans_in(&self, text: &str) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        for (offset, stretch) in text.to_ascii_lowercase().as_bytes().windows(TRACE_LENGTH).enumerate() {
            let is_covered = spans.last().is_some_and(|last| offset + TRACE_LENGTH <= last.end);
            if is_covered || !self.stretches.contains(stretch) {
                continue;
            }
            let (before, after) =
                (&text[..text.floor_char_boundary(offset)], &text[text.ceil_char_boundary(offset + TRACE_LENGTH)..]);
            let start = before.trim_end_matches(char::is_alphanumeric).len();
            let end = text.len() - after.trim_start_matches(char::is_alphanumeric).len();
            match spans.last_mut() {
                Some(last) if start <= last.end => last.end = end,
                _ => spans.push(start..end),
            }
        }
        spans
    }
}
