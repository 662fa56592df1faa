//! Paths relative to a store's folder.
//!
//! Every path is normalised when it is made, even one that is read from JSON. Only its start can hold `..`, so a
//! test of its prefix tells where it really leads.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::date;

/// The length of `2026-01-31-`, with which the name of a log may start.
const DATE_PREFIX_LENGTH: usize = 11;

const ENDINGS: [&str; 4] = ["md", "markdown", "mdx", "mdc"];

/// A normalised relative path with forward slashes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct NotePath(Arc<str>);

impl NotePath {
    /// `None` for an empty or absolute path, or one that some system would read differently.
    pub fn new(written: &str) -> Option<Self> {
        let is_unportable = written.contains(['\\', '\0']) || (cfg!(windows) && written.contains(':'));
        if written.starts_with('/') || is_unportable {
            return None;
        }
        let is_normalised = written.split('/').all(|part| !matches!(part, "" | "." | ".."));
        if is_normalised {
            return Some(Self(written.into()));
        }
        let parts = normalised_parts(written);
        if parts.is_empty() {
            return None;
        }
        Some(Self(parts.join("/").into()))
    }

    /// A path that is written in our source, or built from a slug.
    pub fn known(written: &str) -> Self {
        Self::new(written).expect("a path that we spell ourselves is valid")
    }

    /// The path of `file`, which lies under `root`.
    pub fn under(root: &Path, file: &Path) -> Option<Self> {
        let mut parts = Vec::new();
        for component in file.strip_prefix(root).ok()?.components() {
            let Component::Normal(name) = component else {
                return None;
            };
            parts.push(name.to_str()?);
        }
        Self::new(&parts.join("/"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether someone who typed `written` means this path. They may leave out `.md`.
    pub fn is_written_as(&self, written: &str) -> bool {
        matches!(self.0.strip_prefix(written.trim_start_matches("./")), Some("" | ".md"))
    }

    /// Where this is on disk. `root` must hold no symlink, so that `..` is its parent.
    pub fn on_disk(&self, root: &Path) -> PathBuf {
        let mut file = root.to_owned();
        for part in self.0.split('/') {
            if part == ".." {
                file.pop();
            } else {
                file.push(part);
            }
        }
        file
    }

    /// The folder, or "" at the top.
    pub fn folder(&self) -> &str {
        last_offset_of(b'/', &self.0).map_or("", |slash| &self.0[..slash])
    }

    pub fn file_name(&self) -> &str {
        last_offset_of(b'/', &self.0).map_or(&self.0, |slash| &self.0[slash + 1..])
    }

    /// The file's name without its extension.
    pub fn stem(&self) -> &str {
        let name = self.file_name();
        last_offset_of(b'.', name).map_or(name, |dot| &name[..dot])
    }

    /// The stem without a date at its start.
    pub fn topic(&self) -> &str {
        let stem = self.stem();
        match stem.split_at_checked(DATE_PREFIX_LENGTH) {
            Some((prefix, rest)) if !rest.is_empty() && is_numeric_date(prefix) => rest,
            _ => stem,
        }
    }

    pub fn is_markdown(&self) -> bool {
        is_markdown(&self.0)
    }

    /// Some tools read no other ending of markdown.
    pub fn ends_in_md(&self) -> bool {
        self.file_name()[self.stem().len()..].eq_ignore_ascii_case(".md")
    }

    /// Whether the path leads out of the store's folder.
    pub fn is_outside(&self) -> bool {
        self.as_str() == ".." || self.0.starts_with("../")
    }

    /// A markdown file inside the store and in no dot-folder.
    pub fn is_plain_note(&self) -> bool {
        self.is_markdown() && !self.0.split('/').any(|part| part.starts_with('.'))
    }

    /// Whether the path lies in `folder`, at any depth.
    pub fn is_in(&self, folder: &str) -> bool {
        self.0.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
    }

    /// Where `relative` leads when it is written in this file.
    pub fn resolve(&self, relative: &str) -> Option<Self> {
        if relative.starts_with('/') {
            return None;
        }
        match self.folder() {
            "" => Self::new(relative),
            folder => Self::new(&format!("{folder}/{relative}")),
        }
    }

    /// How this file would spell a link to `target`.
    pub fn route_to(&self, target: &Self) -> String {
        let from: Vec<_> = self.folder().split('/').filter(|part| !part.is_empty()).collect();
        let to: Vec<_> = target.0.split('/').collect();
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        "../".repeat(from.len() - shared) + &to[shared..].join("/")
    }

    /// This path, then `name-2.md`, `name-3.md` and so on.
    pub fn numbered(&self) -> impl Iterator<Item = Self> {
        let extension = &self.file_name()[self.stem().len()..];
        let others = (2..).filter_map(move |n| self.resolve(&format!("{}-{n}{extension}", self.stem())));
        std::iter::once(self.clone()).chain(others)
    }
}

/// The parts of `written`, without those that lead nowhere and those that a later `..` takes back.
fn normalised_parts(written: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in written.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts
}

fn is_numeric_date(text: &str) -> bool {
    !text.contains(char::is_alphabetic) && date::parse(text).is_some()
}

/// Whether `name` has one of the endings of markdown, in any letter case.
pub fn is_markdown(name: &str) -> bool {
    last_offset_of(b'.', name)
        .is_some_and(|dot| ENDINGS.iter().any(|known| name[dot + 1..].eq_ignore_ascii_case(known)))
}

/// Every rule asks for the parts of every path, and `rfind` shows in the profile of a large store.
fn last_offset_of(mark: u8, text: &str) -> Option<usize> {
    memchr::memrchr(mark, text.as_bytes())
}

impl fmt::Display for NotePath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl From<NotePath> for String {
    fn from(path: NotePath) -> Self {
        path.to_string()
    }
}

impl TryFrom<String> for NotePath {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        Self::new(&written).ok_or_else(|| format!("{written:?} is not a relative path"))
    }
}
