//! One mention of a file, a folder or a pattern in a note.
//!
//! Its three spans lie one inside the other. In `` `src/auth.rs:12` ``, `span` is the path, `whole` adds the line
//! number, and `outer` adds the backticks.

use crate::analysis::reading::Mention;
use crate::note::Note;
use crate::note::text::Span;
use crate::project::last_part;

/// How a note gives a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    /// The whole path or its tail, in prose or in a command.
    Text,
    /// A markdown link, from the note's own folder.
    Link,
    /// A markdown link from the project's root, as agents often write one.
    LinkFromRoot,
    /// Only its last part, under its folders in a drawn tree.
    Tree,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    File,
    Folder,
    Pattern,
}

impl Shape {
    pub fn of(path: &str) -> Self {
        if path.contains('*') {
            Self::Pattern
        } else if path.ends_with('/') {
            Self::Folder
        } else {
            Self::File
        }
    }
}

#[derive(Clone, Debug)]
pub struct Citation {
    /// The path as written.
    pub span: Span,
    /// The path with its line or symbol.
    pub whole: Span,
    /// The code span or link around the path. A remark about the citation belongs after this.
    pub outer: Span,
    /// The path from the project's root, or the tail of such a path. That of a folder ends in a slash.
    pub path: String,
    pub line: Option<usize>,
    /// The last part of the name that follows the path: `open`, in `store.rs::Store::open`.
    pub symbol: Option<String>,
    pub spelling: Spelling,
    /// Whether it means exactly its path, and no longer one that only ends in that.
    pub is_exact: bool,
}

impl Citation {
    pub(super) fn new(Mention { span, outer }: Mention, path: String, spelling: Spelling) -> Self {
        let is_exact = matches!(spelling, Spelling::Link | Spelling::LinkFromRoot);
        Self { whole: span.clone(), span, outer, path, line: None, symbol: None, spelling, is_exact }
    }

    pub fn mention(&self) -> Mention {
        Mention { span: self.span.clone(), outer: self.outer.clone() }
    }

    pub fn is_link(&self) -> bool {
        matches!(self.spelling, Spelling::Link | Spelling::LinkFromRoot)
    }

    pub fn shape(&self) -> Shape {
        Shape::of(&self.path)
    }

    /// The last part of the path.
    pub fn file_name(&self) -> &str {
        last_part(self.path.trim_end_matches('/'))
    }

    /// Whether it is only a name, with no folder above it.
    pub fn is_bare(&self) -> bool {
        !self.path.trim_end_matches('/').contains('/')
    }

    /// The sentence, row or line of `note` that holds this citation.
    pub fn sentence_in(&self, note: &Note) -> Span {
        self.mention().sentence_in(note)
    }
}
