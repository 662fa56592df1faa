//! Paths relative to a store's folder.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A normalised relative path with forward slashes. Only its start can hold `..`,
/// so a prefix test on it means what it says.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct NotePath(Arc<str>);

impl NotePath {
    /// `None` for an empty or absolute path, or one that some system would read differently.
    pub fn new(written: &str) -> Option<Self> {
        let foreign = written.contains(['\\', '\0']) || (cfg!(windows) && written.contains(':'));
        if written.starts_with('/') || foreign {
            return None;
        }
        if written.split('/').all(|part| !matches!(part, "" | "." | "..")) {
            return Some(Self(written.into()));
        }
        let mut parts = Vec::new();
        for part in written.split('/') {
            match part {
                "" | "." => {}
                ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        (!parts.is_empty()).then(|| Self(parts.join("/").into()))
    }

    /// A path that is written in our source, or built from a slug.
    pub fn known(written: &str) -> Self {
        Self::new(written).expect("a path that we spell ourselves is valid")
    }

    /// The path of `file`, which lies under `root`.
    pub fn under(root: &Path, file: &Path) -> Option<Self> {
        let parts = file.strip_prefix(root).ok()?.components().map(|part| match part {
            Component::Normal(name) => name.to_str(),
            _ => None,
        });
        Self::new(&parts.collect::<Option<Vec<_>>>()?.join("/"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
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
        self.0.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    pub fn stem(&self) -> &str {
        let name = self.file_name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// The stem without a date at its start.
    pub fn topic(&self) -> &str {
        let dated = self.stem().split_at_checked(11).filter(|(date, rest)| {
            !rest.is_empty() && !date.contains(char::is_alphabetic) && super::date::parse(date).is_some()
        });
        dated.map_or(self.stem(), |(_, rest)| rest)
    }

    pub fn is_markdown(&self) -> bool {
        is_markdown(&self.0)
    }

    pub fn is_outside(&self) -> bool {
        self.0.split('/').next() == Some("..")
    }

    /// A markdown file inside the store and in no dot-folder.
    pub fn is_plain_note(&self) -> bool {
        self.is_markdown() && !self.0.split('/').any(|part| part.starts_with('.'))
    }

    pub fn is_in(&self, folder: &str) -> bool {
        self.0.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
    }

    /// Where `relative` leads when it is written in this file.
    pub fn resolve(&self, relative: &str) -> Option<Self> {
        match self.folder() {
            _ if relative.starts_with('/') => None,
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

pub fn is_markdown(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("md"))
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
