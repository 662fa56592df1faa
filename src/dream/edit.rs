//! The small typed changes that a proposal is made of.
//!
//! An edit is anchored by text or by a hash, never by an offset. So it can be planned against the store as it is later,
//! and can tell when what it relied on has changed.

use serde::{Deserialize, Serialize};

use crate::note::header::Placement;
use crate::note::text::Span;
use crate::note::{Hash, Note, NotePath};

/// Each edit searches its whole note for its anchor. So a dream mends this many places of one sort in a note, and only
/// reports the rest.
pub const MOST_FIXES_IN_A_NOTE: usize = 1000;

/// What a note held when it was judged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Base {
    Known(Hash),
    /// Another tool's dream did not say, so the reviewer has to confirm.
    Unknown,
    /// Another tool's dream did not say, and the note is newer than the dream.
    Overtaken,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "edit", rename_all = "kebab-case")]
pub enum Edit {
    Create {
        path: NotePath,
        text: String,
    },
    /// Deletes a note. The links to it go to its successor.
    Delete {
        path: NotePath,
        base: Base,
        successor: Option<NotePath>,
    },
    /// Moves a note. If `to` is taken, the note gets a numbered form of it.
    Move {
        path: NotePath,
        to: NotePath,
    },
    /// Replaces the occurrences of `old` that `which` lists, counted from 0. There must be `of` occurrences in all.
    Replace {
        path: NotePath,
        old: String,
        new: String,
        which: Vec<usize>,
        of: usize,
        /// Whether it corrects a link, a path, a name or a date, so that the old spelling is no lost fact.
        corrects: bool,
    },
    /// Adds a paragraph at the end.
    Append {
        path: NotePath,
        text: String,
    },
    /// Sets a key in the header.
    SetField {
        path: NotePath,
        key: String,
        /// The value that the key had when the note was judged.
        was: Option<String>,
        value: String,
        /// Whether a new key goes under `metadata`.
        nested: bool,
    },
    /// Repairs the `---` lines around the header.
    MendFences {
        path: NotePath,
    },
    /// Takes secrets out. It names them by fingerprint, so that no dream holds a value.
    Redact {
        path: NotePath,
        fingerprints: Vec<String>,
    },
    /// Changes nothing, and outdates the proposal if the note has changed.
    Expect {
        path: NotePath,
        base: Base,
    },
    /// Replaces the whole text.
    Rewrite {
        path: NotePath,
        base: Base,
        text: String,
    },
    /// Changes the index. The store's kind works out the lines, from the index as it is when planning.
    Index {
        change: IndexEdit,
    },
    /// Stands for a proposal of another tool that we cannot carry out.
    Impossible {
        reason: String,
    },
}

/// What is to become true of a store's index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IndexEdit {
    /// Gives a note a line.
    List(NotePath),
    /// Gives a note a line with this hook.
    ListAs { path: NotePath, hook: String },
    /// Drops the pointers to a note that is gone, or sends them to its successor.
    Unlist { target: NotePath, successor: Option<NotePath> },
    /// Drops the later copies of this line.
    Dedupe(String),
    /// Makes the index load whole, counting on the passages in `leaving` to be extracted.
    Fit { leaving: Vec<Hash> },
    /// Renders the generated indexes again.
    Refresh,
}

impl From<IndexEdit> for Edit {
    fn from(change: IndexEdit) -> Self {
        Self::Index { change }
    }
}

/// Why a piece of text is replaced.
#[derive(PartialEq)]
enum Purpose {
    /// The note is to say something else, so what the old text said may be lost.
    ChangeText,
    /// Something such as a link, a name or a date is put right, so the old text is no lost fact.
    Correct,
}

impl Edit {
    pub fn delete(note: &Note, successor: Option<&NotePath>) -> Self {
        Self::Delete { path: note.path.clone(), base: Base::Known(note.hash()), successor: successor.cloned() }
    }

    pub fn expect(note: &Note) -> Self {
        Self::Expect { path: note.path.clone(), base: Base::Known(note.hash()) }
    }

    pub fn set_field(note: &Note, key: &str, value: &str, placement: Placement) -> Self {
        let nested = placement == Placement::UnderMetadata;
        let was = note.field(key).map(str::to_owned);
        Self::SetField { path: note.path.clone(), key: key.into(), was, value: value.into(), nested }
    }

    pub fn replace(note: &Note, span: Span, new: impl Into<String>) -> Self {
        Self::replace_each(note, &[span], new.into(), Purpose::ChangeText)
    }

    /// Removes the text at each of `spans`, which all hold the same text.
    pub fn remove_each(note: &Note, spans: &[Span]) -> Self {
        Self::replace_each(note, spans, String::new(), Purpose::ChangeText)
    }

    /// Replaces the text at each of `spans`, which all hold the same. The old text does not count as a lost fact.
    pub fn correct(note: &Note, spans: &[Span], new: impl Into<String>) -> Self {
        Self::replace_each(note, spans, new.into(), Purpose::Correct)
    }

    fn replace_each(note: &Note, spans: &[Span], new: String, purpose: Purpose) -> Self {
        let old = spans.first().map(|span| note.at(span)).unwrap_or_default().to_owned();
        let all = occurrences(&note.text, &old);
        let which =
            spans.iter().filter_map(|span| all.binary_search_by_key(&span.start, |found| found.start).ok()).collect();
        let corrects = purpose == Purpose::Correct;
        Self::Replace { path: note.path.clone(), old, new, which, of: all.len(), corrects }
    }

    /// The places in `text` that an [`Edit::Replace`] with these fields means. `None` if they can no longer be told.
    pub fn anchors(text: &str, old: &str, which: &[usize], of: usize) -> Option<Vec<Span>> {
        let all = occurrences(text, old);
        if all.len() != of && !which.is_empty() {
            return None;
        }
        which.iter().map(|nth| all.get(*nth).cloned()).collect()
    }

    /// For a deletion or an expectation, the edit that makes the same check of the note and changes nothing.
    pub fn guard(&self) -> Option<Self> {
        match self {
            Self::Expect { path, base } | Self::Delete { path, base, .. } => {
                Some(Self::Expect { path: path.clone(), base: *base })
            }
            _ => None,
        }
    }

    pub fn removes_lines(&self) -> bool {
        matches!(self, Self::Replace { old, new, .. } if new.is_empty() && old.ends_with('\n'))
    }

    /// The note that it changes or checks, if it names one.
    pub fn path(&self) -> Option<&NotePath> {
        match self {
            Self::Create { path, .. }
            | Self::Delete { path, .. }
            | Self::Move { path, .. }
            | Self::Replace { path, .. }
            | Self::Append { path, .. }
            | Self::SetField { path, .. }
            | Self::MendFences { path }
            | Self::Redact { path, .. }
            | Self::Expect { path, .. }
            | Self::Rewrite { path, .. } => Some(path),
            Self::Index { .. } | Self::Impossible { .. } => None,
        }
    }
}

/// Where `old` stands in `text`. Occurrences that overlap all count, so that any span of the text is among them.
pub fn occurrences(text: &str, old: &str) -> Vec<Span> {
    let Some(first_char) = old.chars().next() else { return Vec::new() };
    let mut spans = Vec::new();
    let mut from = 0;
    let finder = memchr::memmem::Finder::new(old);
    while let Some(distance) = finder.find(&text.as_bytes()[from..]) {
        let start = from + distance;
        spans.push(start..start + old.len());
        from = start + first_char.len_utf8();
    }
    spans
}

/// Where the links to a note go, now that it has been moved or deleted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forwarding {
    pub from: NotePath,
    /// The folded names by which `[[links]]` reached the note.
    pub names: Vec<String>,
    /// `None` if the note was deleted and has no successor.
    pub to: Option<NotePath>,
}

impl Forwarding {
    pub fn of(note: &Note, to: Option<NotePath>) -> Self {
        Self { from: note.path.clone(), names: note.names().collect(), to }
    }

    /// For a note that was gone before we could read its names.
    pub fn of_unseen(from: &NotePath, to: Option<NotePath>) -> Self {
        Self { from: from.clone(), names: Vec::new(), to }
    }

    /// Whether the note was gone before we could read its names.
    pub fn went_unseen(&self) -> bool {
        self.names.is_empty()
    }
}
