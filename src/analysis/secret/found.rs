//! A secret that was found in a text.
//!
//! A [`Secret`] says where a value stands and never holds it, so it is safe to print.

use crate::note::short_id;
use crate::note::text::Span;

/// What is shown in place of a value.
pub const MASK: &str = "••••••••";

/// A fingerprint is short enough to say nothing useful about a weak password.
const FINGERPRINT_LENGTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Harmless text can look like this, so a person should see it before it is taken out.
    Likely,
    Sure,
}

#[derive(Clone, Debug)]
pub struct Secret {
    /// What it is, such as "GitHub token".
    pub kind: &'static str,
    /// Where its value stands.
    pub span: Span,
    pub certainty: Certainty,
}

impl Secret {
    /// A name for the value that does not give it away. `text` is the text in which it was found.
    pub fn fingerprint(&self, text: &str) -> String {
        short_id([&text[self.span.clone()]])[..FINGERPRINT_LENGTH].to_owned()
    }
}
