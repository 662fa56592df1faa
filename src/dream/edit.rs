//! The small typed changes that a proposal is made of.

use serde::{Deserialize, Serialize};

use crate::note::text::Span;
use crate::note::{Hash, Note, NotePath};

/// What a note held when it was judged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Base {
    Known(Hash),
    /// A foreign dream did not say, so the reviewer has to confirm.
    Unknown,
    /// A foreign dream did not say, and the note is newer than the dream.
    Overtaken,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "edit", rename_all = "kebab-case")]
pub enum Edit {
    Create {
        path: NotePath,
        text: String,
    },
    /// Inbound links go to the successor.
    Delete {
        path: NotePath,
        base: Base,
        successor: Option<NotePath>,
    },
    /// If `to` is taken, the note gets a numbered form of it.
    Move {
        path: NotePath,
        to: NotePath,
    },
    /// `old` must occur `of` times; the occurrences in `which` are replaced.
    Replace {
        path: NotePath,
        old: String,
        new: String,
        which: Vec<usize>,
        of: usize,
        /// It corrects a pointer, so the old spelling is no lost fact.
        corrects: bool,
    },
    /// Adds a paragraph at the end.
    Append {
        path: NotePath,
        text: String,
    },
    SetField {
        path: NotePath,
        key: String,
        was: Option<String>,
        value: String,
        nested: bool,
    },
    MendFences {
        path: NotePath,
    },
    /// Names secrets by fingerprint, so that no dream holds a value.
    Redact {
        path: NotePath,
        fingerprints: Vec<String>,
    },
    /// Changes nothing, and outdates the proposal if the note has changed.
    Expect {
        path: NotePath,
        base: Base,
    },
    Rewrite {
        path: NotePath,
        base: Base,
        text: String,
    },
    /// Carried out by the store's kind, on the index as it is when planning.
    Index {
        change: IndexEdit,
    },
    /// A foreign proposal that cannot be carried out.
    Impossible {
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IndexEdit {
    List(NotePath),
    /// Drops the pointers to a note that is gone, or sends them to its successor.
    Unlist {
        target: NotePath,
        successor: Option<NotePath>,
    },
    /// Drops the later copies of this line.
    Dedupe(String),
    /// Makes the index load whole, counting on the passages in `leaving` to be extracted.
    Fit {
        leaving: Vec<Hash>,
    },
    /// Renders the generated indexes again.
    Refresh,
}

impl From<IndexEdit> for Edit {
    fn from(change: IndexEdit) -> Self {
        Self::Index { change }
    }
}

impl Edit {
    pub fn delete(note: &Note, successor: Option<&NotePath>) -> Self {
        Self::Delete { path: note.path.clone(), base: Base::Known(note.hash()), successor: successor.cloned() }
    }

    pub fn expect(note: &Note) -> Self {
        Self::Expect { path: note.path.clone(), base: Base::Known(note.hash()) }
    }

    pub fn set_field(note: &Note, key: &str, value: &str, nested: bool) -> Self {
        let was = note.field(key).map(str::to_owned);
        Self::SetField { path: note.path.clone(), key: key.into(), was, value: value.into(), nested }
    }

    pub fn replace(note: &Note, span: Span, new: impl Into<String>) -> Self {
        Self::replace_each(note, &[span], new.into(), false)
    }

    /// Removes the text at each of `spans`, which all hold the same.
    pub fn remove_each(note: &Note, spans: &[Span]) -> Self {
        Self::replace_each(note, spans, String::new(), false)
    }

    /// Replaces a pointer at each of `spans`, which all hold the same text.
    pub fn correct(note: &Note, spans: &[Span], new: impl Into<String>) -> Self {
        Self::replace_each(note, spans, new.into(), true)
    }

    fn replace_each(note: &Note, spans: &[Span], new: String, corrects: bool) -> Self {
        let old = spans.first().map_or("", |span| note.at(span)).to_owned();
        let all = occurrences(&note.text, &old);
        let which = spans.iter().filter_map(|span| all.iter().position(|found| found == span)).collect();
        Self::Replace { path: note.path.clone(), old, new, which, of: all.len(), corrects }
    }

    /// The places in `text` that a replacement of `old` is anchored to, if they are all still there.
    pub fn anchors(text: &str, old: &str, which: &[usize], of: usize) -> Option<Vec<Span>> {
        let all = occurrences(text, old);
        which.iter().map(|at| all.get(*at).filter(|_| all.len() == of).cloned()).collect()
    }

    /// The part of it that only checks the note, if it relies on the whole of one.
    pub fn guard(&self) -> Option<Self> {
        match self {
            Self::Expect { path, base } | Self::Delete { path, base, .. } => {
                Some(Self::Expect { path: path.clone(), base: *base })
            }
            _ => None,
        }
    }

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

/// Overlapping ones too, so that any span of the text is among them.
fn occurrences(text: &str, old: &str) -> Vec<Span> {
    let step = old.chars().next().map_or(0, char::len_utf8);
    let next = |from: usize| text[from..].find(old).filter(|_| step > 0).map(|at| from + at);
    std::iter::successors(next(0), |at| next(at + step)).map(|at| at..at + old.len()).collect()
}

/// Where the links to a note go, now that it has been moved or deleted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forwarding {
    pub from: NotePath,
    /// The folded names that it had.
    pub names: Vec<String>,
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

    pub fn went_unseen(&self) -> bool {
        self.names.is_empty()
    }
}
