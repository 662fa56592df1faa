//! What the proposals of one dream have laid claim to.
//!
//! No two of them edit the same text, and none touches a note that another needs whole. So any subset of a dream
//! applies, in any order.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::secret;
use crate::dream::{Edit, Member};
use crate::note::NotePath;
use crate::note::text::{Span, overlap};
use crate::store::Snapshot;

pub struct Claims<'a> {
    live: &'a Snapshot,
    /// The notes that are made, moved, deleted, or relied on as a whole.
    whole: FxHashSet<NotePath>,
    /// Those, and the notes that are touched in any other way.
    touched: FxHashSet<NotePath>,
    passages: FxHashMap<NotePath, Vec<Span>>,
}

impl<'a> Claims<'a> {
    pub fn new(live: &'a Snapshot) -> Self {
        Self { live, whole: FxHashSet::default(), touched: FxHashSet::default(), passages: FxHashMap::default() }
    }

    pub fn allow(&self, member: &Member) -> bool {
        !member.paths().any(|path| self.whole.contains(path))
            && !whole_notes(member).any(|path| self.touched.contains(path))
            && !member.edits.iter().any(|edit| self.has_passage_of(edit))
    }

    pub fn add(&mut self, members: &[Member]) {
        for member in members {
            self.whole.extend(whole_notes(member).cloned());
            self.touched.extend(member.paths().chain(whole_notes(member)).cloned());
            for (path, spans) in member.edits.iter().filter_map(|edit| passages(edit, self.live)) {
                self.passages.entry(path.clone()).or_default().extend(spans);
            }
        }
    }

    fn has_passage_of(&self, edit: &Edit) -> bool {
        let Some((path, spans)) = passages(edit, self.live) else { return false };
        let mut taken = self.passages.get(path).into_iter().flatten();
        taken.any(|taken| spans.iter().any(|span| overlap(taken, span)))
    }
}

fn whole_notes(member: &Member) -> impl Iterator<Item = &NotePath> {
    member.edits.iter().flat_map(|edit| match edit {
        Edit::Move { path, to } => vec![path, to],
        Edit::Create { path, .. }
        | Edit::Delete { path, .. }
        | Edit::Rewrite { path, .. }
        | Edit::Expect { path, .. } => vec![path],
        _ => Vec::new(),
    })
}

/// The parts of a note that `edit` changes, if it changes only parts.
fn passages<'e>(edit: &'e Edit, live: &Snapshot) -> Option<(&'e NotePath, Vec<Span>)> {
    match edit {
        Edit::Replace { path, old, which, of, .. } => {
            Some((path, Edit::anchors(&live.get(path)?.text, old, which, *of)?))
        }
        Edit::Redact { path, .. } => {
            let secrets = secret::find(&live.get(path)?.text);
            Some((path, secrets.into_iter().map(|secret| secret.span).collect()))
        }
        _ => None,
    }
}
