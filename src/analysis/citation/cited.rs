//! One mention of a file in a note.
//!
//! Its three spans lie one inside the other. In `` `src/auth.rs:12` ``, `span` is the path, `whole` adds the line
//! number, and `outer` adds the backticks.

use crate::note::Note;
use crate::note::outline::holding;
use crate::note::text::{self, Span};

#[derive(Clone, Debug)]
pub struct Citation {
    /// The path as written.
    pub span: Span,
    /// The path with its line or symbol.
    pub whole: Span,
    /// The code span or link around the path. A remark about the citation belongs after this.
    pub outer: Span,
    /// The path from the project's root, or the tail of such a path.
    pub path: String,
    pub line: Option<usize>,
    /// The last part of the name that follows the path: `open`, in `store.rs::Store::open`.
    pub symbol: Option<String>,
    /// Whether it is a markdown link, which is spelled from the note's own folder.
    pub is_link: bool,
}

impl Citation {
    /// The last part of the path.
    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or(&self.path)
    }

    /// The sentence, row or line of `note` that holds this citation.
    pub fn sentence_in(&self, note: &Note) -> Span {
        match holding(note.facts(), |fact| &fact.span, self.span.start) {
            Some(fact) => fact.span.start..fact.span.end.max(self.outer.end),
            None => text::whole_lines(&note.text, self.span.clone()),
        }
    }
}
