//! Decisions that are written together, and undone together.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;

use super::LoadedStore;
use crate::inbox::lock::finish_transaction;
use crate::interop;
use crate::notebook::disk;
use crate::notebook::ledger::{Entry, FileChange};
use crate::plan::Change;
use crate::workspace::OpenStore;

/// One store's share of a transaction.
pub struct Share {
    pub loaded: Arc<LoadedStore>,
    pub decided: Vec<Decided>,
}

pub struct Decided {
    pub entry: Entry,
    pub changes: Vec<Change>,
    /// What the reviewer should know afterwards.
    pub notices: Vec<String>,
}

#[derive(Default)]
pub struct Transaction {
    pub shares: Vec<Share>,
    /// Each id with why.
    pub left_out: Vec<(String, String)>,
    /// What has to be confirmed.
    pub cautions: Vec<String>,
}

/// Ids sort by real time, so that the latest can be told across stores whatever `DREAMWALK_NOW` says.
pub fn next_id() -> String {
    format!("{:016x}", SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos())
}

impl Transaction {
    pub fn decided(&self) -> impl Iterator<Item = &Decided> {
        self.shares.iter().flat_map(|share| &share.decided)
    }

    /// Store by store.
    pub fn changes(&self) -> impl Iterator<Item = impl Iterator<Item = &Change>> {
        self.shares.iter().map(|share| share.decided.iter().flat_map(|decided| &decided.changes))
    }

    /// Call this with every store's lock held.
    pub(super) fn commit(mut self) -> Result<Self> {
        self.shares.retain(|share| !share.decided.is_empty());
        for Share { loaded, .. } in
            self.shares.iter().filter(|share| share.decided.iter().any(|decided| !decided.changes.is_empty()))
        {
            interop::protocol(&loaded.open).ensure_idle(&loaded.open.store)?;
        }
        let mut done = Vec::new();
        for Share { loaded, decided } in &mut self.shares {
            let open = &loaded.open;
            commit(open, decided).map_err(|cause| {
                if done.is_empty() {
                    cause
                } else {
                    cause.context(format!(
                        "the decisions in {} stand, but not those in {}",
                        done.join(" and "),
                        open.store.name
                    ))
                }
            })?;
            done.push(open.store.name.clone());
        }
        Ok(self)
    }
}

fn commit(open: &OpenStore, decided: &mut [Decided]) -> Result<()> {
    for Decided { entry, changes, .. } in decided.iter_mut() {
        changes
            .iter()
            .flat_map(|change| change.before.iter().chain(&change.after))
            .try_for_each(|note| open.notebook.keep_copy(&note.text))?;
        let recorded = changes.iter().map(|change| record(open, change, &entry.files)).collect();
        entry.files = recorded;
    }
    open.write(|writer| writer.commit(decided.iter().map(|decided| decided.entry.clone()).collect()))?;
    // The decision stands by now. What is left undone here, the next run does.
    if let (Err(cause), Some(last)) = (finish_transaction(open), decided.last_mut()) {
        last.notices.push(format!("the next run will finish tidying up: {cause:#}"));
    }
    Ok(())
}

/// `undone` are the changes that this one takes back, which know the modes and folders from before.
fn record(open: &OpenStore, change: &Change, undone: &[FileChange]) -> FileChange {
    let (path, from, root) = (change.path().clone(), change.moved_from().cloned(), &open.store.root);
    let earlier = undone.iter().find(|earlier| *earlier.old_path() == path);
    let missing = path.on_disk(root).ancestors().skip(1).take_while(|folder| !folder.exists()).count();
    FileChange {
        before: change.before.as_ref().map(|note| note.hash()),
        after: change.after.as_ref().map(|note| note.hash()),
        derived: change.derived,
        mode: disk::mode_of(&from.as_ref().unwrap_or(&path).on_disk(root)).or(earlier.and_then(|earlier| earlier.mode)),
        folders: earlier.and_then(|earlier| earlier.folders).or((missing > 0).then_some(missing)),
        path,
        from,
    }
}
