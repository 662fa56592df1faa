//! A link: where its parts lie in a note, and the path or name that it spells.

use percent_encoding::percent_decode_str;

use crate::note::path::{NotePath, is_markdown};
use crate::note::text::{self, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// `[label](path)`
    Inline,
    /// `[id]: path`
    Definition,
    /// `[label][id]`, `[id][]` or `[id]`. Its target lies in its definition, which is a link too.
    Reference,
    /// `<a href="path">label</a>`
    Html,
    /// `[[name]]`
    Wiki,
    /// A value of a key such as `relates_to`.
    Key,
    /// Serena's `mem:topic/name`, which is a path from the top of the store without its ending.
    Serena,
    /// A bare `file.md`, which may as well be about some other file.
    Mention,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub style: Style,
    pub whole: Span,
    /// The words that remain if the link is taken out.
    pub label: Span,
    /// The path or name, without a fragment.
    pub target: Span,
    /// `None` if the target spells no relative path.
    pub to: Option<Target>,
}

impl Link {
    /// The path that the link spells, unless it goes by a name.
    pub fn path(&self) -> Option<&NotePath> {
        match &self.to {
            Some(Target::Path(path)) => Some(path),
            Some(Target::Name(_)) | None => None,
        }
    }

    /// Whether the link itself spells a path in markdown's own syntax, so that its writer certainly meant a file there.
    pub fn is_markdown(&self) -> bool {
        matches!(self.style, Style::Inline | Style::Definition | Style::Html)
    }
}

/// What a link says, before anyone has looked at the store.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Path(NotePath),
    /// A note's `name` or file stem, folded.
    Name(String),
}

impl Target {
    /// What `written` means in a link of this style, in the note at `holder`.
    pub fn parse(written: &str, style: Style, holder: &NotePath) -> Option<Self> {
        if style == Style::Serena {
            return NotePath::new(&format!("{written}.md")).map(Self::Path);
        }
        let may_be_a_name = matches!(style, Style::Wiki | Style::Key);
        if may_be_a_name && !written.contains('/') {
            let name = written.strip_suffix(".md").unwrap_or(written);
            return Some(Self::Name(text::fold(name)));
        }
        let mut path = percent_decode_str(written).decode_utf8_lossy();
        if path.contains('\\') {
            path = without_backslashes(&path).into();
        }
        if may_be_a_name && !is_markdown(&path) {
            path += ".md";
        }
        let starts_at_top_of_store = style == Style::Wiki && !path.starts_with('.');
        let resolved = if starts_at_top_of_store { NotePath::new(&path) } else { holder.resolve(&path) };
        resolved.map(Self::Path)
    }

    /// The folded name or stem. For every link to a note, this is one of `Note::names`.
    pub fn name(&self) -> String {
        match self {
            Self::Name(name) => name.clone(),
            Self::Path(path) => text::fold(path.stem()),
        }
    }
}

/// A backslash escapes one of a few marks, and is otherwise Windows' way to part folders.
fn without_backslashes(path: &str) -> String {
    path.replace("\\_", "_").replace("\\(", "(").replace("\\)", ")").replace('\\', "/")
}
