//! What is known of the history up to one commit. It is read by whichever store of a project first needs it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::log::Commit;
use super::removals::Removals;

/// A project as of one commit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revision {
    pub root: Option<PathBuf>,
    pub head: Option<String>,
}

#[derive(Debug)]
pub struct Past {
    pub revision: Revision,
    /// Newest first.
    pub commits: OnceLock<Vec<Commit>>,
    pub removals: OnceLock<Removals>,
}

impl Past {
    /// The one that this whole process uses for `revision`.
    pub fn shared(revision: Revision) -> Arc<Self> {
        static ALL: Mutex<BTreeMap<Revision, Arc<Past>>> = Mutex::new(BTreeMap::new());
        let unread = |revision: &Revision| {
            Arc::new(Self { revision: revision.clone(), commits: OnceLock::new(), removals: OnceLock::new() })
        };
        ALL.lock().unwrap_or_else(PoisonError::into_inner).entry(revision).or_insert_with_key(unread).clone()
    }
}
