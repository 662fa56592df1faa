//! What comes before and after writing in a store.
//!
//! Whoever holds the lock sees no half-done transaction: taking it completes or rolls back one that was cut short.

use anyhow::{Context, Result};

use crate::interop;
use crate::notebook::Lock;
use crate::notebook::journal::{self, Recovery};
use crate::project::Project;
use crate::store::Problem;
use crate::workspace::OpenStore;

/// Takes the lock, puts right a transaction that was cut short, and reads the store again.
pub fn lock_and_reopen(open: &OpenStore, problems: &mut Vec<Problem>) -> Result<(Lock, OpenStore)> {
    let lock = open.notebook.lock()?;
    if open.has_journal() {
        recover(open, problems)?;
    }
    Ok((lock, open.reopen()?))
}

/// The last step of a transaction: updates the files that other tools read, and then removes the journal. If this is
/// cut short the journal stays, so the next run does it again.
pub fn finish_transaction(open: &OpenStore) -> Result<()> {
    interop::protocol(open).settle(&open.reopen()?)?;
    open.write(|writer| writer.close())
}

/// Completes or rolls back the transaction in the journal.
fn recover(open: &OpenStore, problems: &mut Vec<Problem>) -> Result<()> {
    let journal = open.notebook.folder.join(journal::FILE);
    if Project::at(Some(&open.notebook.folder)).tracks(journal::FILE) {
        problems.push(Problem::new(journal.display(), "ignored: git tracks it, so it may not be from this machine"));
        return Ok(());
    }
    let recovery =
        open.write(|writer| writer.recover()).with_context(|| format!("cannot recover from {}", journal.display()))?;
    if let Some(Recovery::RolledBack { left }) = recovery {
        let store = open.store.root.display();
        problems.push(Problem::new(&store, "a decision was cut short, and has been rolled back"));
        problems.extend(left.iter().map(|message| Problem::new(&store, message)));
    }
    finish_transaction(open)
}
