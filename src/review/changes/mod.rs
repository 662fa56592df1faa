//! Reviewing what others have changed: what each change loses and brings, and keeping or reverting it.

mod ruling;
mod seeing;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::notes;
use crate::analysis::loss::Loss;
use crate::dream::Finding;
use crate::inbox::changes::Unseen;
use crate::note::NotePath;
use crate::pipeline;
use crate::plan::{Op, Plan};
use crate::project::code;
use crate::provider::Progress;
use crate::rules;
use crate::store::{Role, Snapshot};
use crate::workspace::OpenStore;
pub use ruling::{Ruling, Verdict, rule, verb};

/// The facts that have had no home since the change, in `store` as it left that.
pub fn loss(open: &OpenStore, store: &Snapshot, unseen: &Unseen) -> Loss {
    Plan::carried_out(unseen.changes(), store).loss(open, &[])
}

/// The notes, other than indexes, whose links would follow if the note went away or moved back.
pub fn relinked_by_revert(open: &OpenStore, unseen: &Unseen) -> Vec<NotePath> {
    let (Ok(live), Some(note), Op::Create | Op::Move) = (open.live(), &unseen.change.after, unseen.change.op()) else {
        return Vec::new();
    };
    let mut linking = notes::backlinks(live, note);
    linking.retain(|path| live.get(path).is_some_and(|other| open.role(other) != Role::Index));
    linking
}

/// The findings that each of `all` brings, the gravest first. This runs every rule on two states of the store.
pub fn findings(open: &OpenStore, store: &Snapshot, all: &[Unseen]) -> Result<Vec<Vec<Finding>>> {
    if all.is_empty() {
        return Ok(Vec::new());
    }
    let mut before = store.clone();
    for unseen in all {
        unseen.take_back_in(&mut before);
    }
    let known: FxHashSet<_> = findings_in(open, &before)?.iter().map(|finding| identity(finding, &before)).collect();
    let mut new = findings_in(open, store)?;
    // Lost text is what the change itself shows.
    new.retain(|finding| !known.contains(&identity(finding, store)) && finding.rule != rules::LOST_TEXT.name);
    new.sort_by_key(|finding| finding.severity);
    Ok(all.iter().map(|unseen| new.iter().filter(|finding| is_about(finding, unseen)).cloned().collect()).collect())
}

fn findings_in(open: &OpenStore, store: &Snapshot) -> Result<Vec<Finding>> {
    let supposed = open.supposing(store.clone())?;
    pipeline::findings(&supposed, &Progress::default())
}

/// A finding with no subject is known by the words of its line, which stay the same when the line moves.
fn identity(finding: &Finding, store: &Snapshot) -> String {
    let place = store.get(&finding.path).zip(finding.line).filter(|_| finding.subject.is_none());
    let line = place.and_then(|(note, line)| note.text.lines().nth(line.saturating_sub(1)));
    format!("{} {}", finding.identity(), line.unwrap_or_default())
}

/// It may stand in another note, as a contradiction or a link to a deleted note does.
fn is_about(finding: &Finding, unseen: &Unseen) -> bool {
    let names_it = |name: &str| code::holds(&finding.message, name) || finding.subject.as_deref() == Some(name);
    let change = &unseen.change;
    finding.path == change.path
        || [change.old_path(), change.path()].iter().any(|path| names_it(path.file_name()))
        || (change.op() != Op::Modify && finding.subject.as_deref() == Some(change.old_path().stem()))
}
