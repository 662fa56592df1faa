//! Which note a path means, as the user typed it.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::{Inbox, LoadedStore};
use crate::dream::refuse;
use crate::note::{NotePath, is_markdown};
use crate::workspace;

/// The one store that `has` what `written` names: a file's path, or its path within a store. `.md` may be left out.
pub fn locate<'a>(
    inbox: &'a Inbox,
    written: &str,
    has: impl Fn(&LoadedStore, &NotePath) -> bool,
) -> Result<Option<(&'a Arc<LoadedStore>, NotePath)>> {
    let file = workspace::full_path(&inbox.start, written);
    let in_stores = |path_in: &dyn Fn(&LoadedStore) -> Option<NotePath>| {
        let paths = inbox.stores.iter().filter_map(|loaded| Some((loaded, path_in(loaded)?)));
        paths.filter(|(loaded, path)| has(loaded, path)).collect_vec()
    };
    let mut found = in_stores(&|loaded| NotePath::under(&loaded.open.store.root, file.as_ref()?));
    if found.is_empty() {
        found = in_stores(&|_| NotePath::new(written));
    }
    if found.is_empty() && !is_markdown(written) {
        return locate(inbox, &format!("{written}.md"), has);
    }
    if found.len() > 1 {
        let files =
            found.iter().map(|(loaded, path)| path.on_disk(&loaded.open.store.root).display().to_string()).join(" or ");
        refuse!("{written} could be {files}; give the file's path");
    }
    Ok(found.pop())
}
