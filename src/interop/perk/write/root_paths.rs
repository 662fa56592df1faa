//! Paths as perk writes them: from the project's root, where ours start from the store's folder.

use crate::note::NotePath;
use crate::workspace::OpenStore;

pub struct RootPaths {
    /// The store's folder and a slash. It is empty for a store that lies in no project.
    prefix: String,
}

impl RootPaths {
    pub fn new(open: &OpenStore) -> Self {
        let store_folder = open.project.relative(&open.store.root);
        Self { prefix: store_folder.map(|folder| format!("{folder}/")).unwrap_or_default() }
    }

    pub fn of(&self, doc: &NotePath) -> String {
        format!("{}{doc}", self.prefix)
    }
}
