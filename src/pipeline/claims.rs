//! What the proposals of one dream have laid claim to, so that any subset applies in any order.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::secret;
use crate::dream::{Edit, Member};
use crate::note::NotePath;
use crate::note::text::{Span, overlap};
use crate::store::Snapshot;

#[derive(Default)]
pub struct Claims {
    /// Made, moved, deleted, or relied on as a whole.
    whole: FxHashSet<NotePath>,
    targeted: FxHashSet<NotePath>,
    anchors: FxHashMap<NotePath, Vec<Span>>,
}

fn wholes(member: &Member) -> impl Iterator<Item = &NotePath> {
    member.edits.iter().flat_map(|edit| match edit {
        Edit::Move { path, to } => vec![path, to],
        Edit::Create { path, .. }
        | Edit::Delete { path, .. }
        | Edit::Rewrite { path, .. }
        | Edit::Expect { path, .. } => vec![path],
        _ => Vec::new(),
    })
}

fn anchors<'a>(member: &'a Member, live: &'a Snapshot) -> impl Iterator<Item = (&'a NotePath, Span)> {
    let spans = |edit: &'a Edit| match edit {
        Edit::Replace { path, old, which, of, .. } => {
            Some((path, Edit::anchors(&live.get(path)?.text, old, which, *of)?))
        }
        Edit::Redact { path, .. } => {
            Some((path, secret::find(&live.get(path)?.text).into_iter().map(|secret| secret.span).collect()))
        }
        _ => None,
    };
    member.edits.iter().filter_map(spans).flat_map(|(path, spans)| spans.into_iter().map(move |span| (path, span)))
}

impl Claims {
    pub fn allow(&self, member: &Member, live: &Snapshot) -> bool {
        let is_taken = |(path, span): (&NotePath, Span)| {
            self.anchors.get(path).is_some_and(|taken| taken.iter().any(|other| overlap(other, &span)))
        };
        !member.paths().any(|path| self.whole.contains(path))
            && !wholes(member).any(|path| self.targeted.contains(path))
            && !anchors(member, live).any(is_taken)
    }

    pub fn add(&mut self, member: &Member, live: &Snapshot) {
        self.whole.extend(wholes(member).cloned());
        self.targeted.extend(member.paths().chain(wholes(member)).cloned());
        anchors(member, live).for_each(|(path, span)| self.anchors.entry(path.clone()).or_default().push(span));
    }
}
