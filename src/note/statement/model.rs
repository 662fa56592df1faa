//! One statement: where it lies, what part of its note it is, and its wording.

use serde::Serialize;

use crate::note::NotePath;
use crate::note::text::Span;

/// A statement with fewer words, such as "Daily", means little away from its place.
const FEWEST_WORDS_TO_STAND_ALONE: usize = 4;
/// The same for a script that has no spaces, in characters.
const FEWEST_CHARACTERS_TO_STAND_ALONE: usize = 10;

/// What part of its note a statement is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// A sentence, a row of a table or a link definition.
    Text,
    Code,
    /// What a pointer says beside its link.
    Hook,
    Description,
    HeaderValue,
    Heading,
    /// A note's title, or the label of a pointer to it.
    Name,
    /// What only files or identifies a note. It is no fact.
    Filing,
}

/// Identifies what a statement stands under: a heading, a line that ends in a colon, or a pointer's link.
pub type Scope = u64;

/// The scope of the summary that we fold a page's checkpoints into. What moves there means what it did before.
pub const IN_OUR_SUMMARY: Scope = 0;

#[derive(Debug)]
pub struct Statement {
    pub span: Span,
    pub part: Part,
    pub wording: String,
    /// Other wordings that it is a home for, such as its own without a remark of ours.
    pub also_holds: Vec<String>,
    /// The wording of a longer statement that it is a piece of.
    pub piece_of: Option<String>,
    pub scope: Option<Scope>,
    /// How to quote it, if not by its span.
    pub shown: Option<String>,
    /// For a piece of a pointer, the note that it points to.
    pub pointer: Option<NotePath>,
}

impl Statement {
    pub(super) fn new(span: Span, part: Part, wording: String) -> Self {
        Self { span, part, wording, also_holds: Vec::new(), piece_of: None, scope: None, shown: None, pointer: None }
    }

    pub fn is_body(&self) -> bool {
        matches!(self.part, Part::Text | Part::Code)
    }

    /// Whether it says the same wherever it stands.
    pub fn stands_alone(&self) -> bool {
        let has_words = self.wording.split(' ').count() >= FEWEST_WORDS_TO_STAND_ALONE;
        let letters_beyond_ascii = self.wording.chars().filter(|c| c.len_utf8() > 2 && c.is_alphabetic());
        self.part != Part::HeaderValue
            && (has_words || letters_beyond_ascii.count() >= FEWEST_CHARACTERS_TO_STAND_ALONE)
    }

    /// Every wording that it is a home for.
    pub fn wordings(&self) -> impl Iterator<Item = &str> {
        self.also_holds.iter().chain([&self.wording]).map(String::as_str)
    }
}
