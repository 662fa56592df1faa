//! `state.json`: which text of each idea has been triaged, and what became of the idea.
//!
//! The file is ctx's. Its records stay as JSON here, so that keys that we do not know survive when we write it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::note::{Hash, Note, NotePath};
use crate::notebook::ledger::Entry;
use crate::store::json_from;
use crate::workspace::OpenStore;

const FILE: &str = "state.json";

/// What became of an idea.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Active,
    Archived,
    Merged,
    Promoted,
}

#[derive(Clone, Default, PartialEq)]
pub struct State {
    /// The name of the store's folder, with which every record's path starts.
    store_name: String,
    /// By the idea's path from the project's root.
    records: BTreeMap<String, Value>,
}

impl State {
    pub fn read(open: &OpenStore) -> Result<Self> {
        let mut records = BTreeMap::new();
        for record in read_records(&open.notebook.file(FILE)?)? {
            if let Some(path) = record["path"].as_str() {
                records.insert(path.to_owned(), record);
            }
        }
        Ok(Self { store_name: open.store.folder_name(), records })
    }

    pub fn write(&self, open: &OpenStore) -> Result<()> {
        let records = self.records.values().collect_vec();
        open.notebook.write_bytes(FILE, &serde_json::to_vec_pretty(&records)?)
    }

    /// The name of a folder beside `root` that has records here, if `root` itself has none.
    pub fn other_owner(&self, root: &Path) -> Option<String> {
        let owners = self.records.keys().filter_map(|path| Some(path.split_once('/')?.0)).dedup().collect_vec();
        if owners.contains(&self.store_name.as_str()) {
            return None;
        }
        // A folder that was renamed keeps its records.
        let is_another_folder = |name: &&str| {
            let folder = root.with_file_name(name).canonicalize();
            !matches!(*name, "" | "." | "..") && folder.is_ok_and(|folder| folder != root && folder.is_dir())
        };
        owners.into_iter().find(is_another_folder).map(str::to_owned)
    }

    pub fn has(&self, idea: &NotePath) -> bool {
        self.record_of(idea).is_some()
    }

    /// The hash that the idea had when it was last triaged.
    pub fn triaged_hash(&self, idea: &NotePath) -> Option<Hash> {
        Hash::parse(self.record_of(idea)?["hash"].as_str()?)
    }

    /// When [`Self::triaged_hash`] was taken.
    pub fn triaged_at(&self, idea: &NotePath) -> Option<Timestamp> {
        self.record_of(idea)?["last_modified"].as_str()?.parse().ok()
    }

    pub fn mark_triaged(&mut self, idea: &Note, now: Timestamp) {
        let record = self.records.entry(self.key_of(&idea.path)).or_insert_with_key(|path| blank_record(path));
        record["hash"] = json!(idea.hash().hex());
        record["last_modified"] = json!(now);
        record["last_surfaced"] = json!(now);
        record["status"] = json!(Status::Active);
    }

    /// Does nothing for an idea that has no record.
    pub fn set_status_and_history(&mut self, idea: &NotePath, status: Status, history: &[Entry]) {
        if let Some(record) = self.records.get_mut(&self.key_of(idea)) {
            record["status"] = json!(status);
            record["history"] = json!(history);
        }
    }

    fn record_of(&self, idea: &NotePath) -> Option<&Value> {
        self.records.get(&self.key_of(idea))
    }

    fn key_of(&self, idea: &NotePath) -> String {
        format!("{}/{idea}", self.store_name)
    }
}

/// A file that is missing, or that holds `null`, has no records.
fn read_records(file: &Path) -> Result<Vec<Value>> {
    if !file.exists() {
        return Ok(Vec::new());
    }
    let records: Option<Vec<Value>> = json_from(file)
        .with_context(|| format!("cannot read {}; mend it, or remove it to triage every idea again", file.display()))?;
    Ok(records.unwrap_or_default())
}

/// Every key of a new record, in ctx's order.
fn blank_record(path: &str) -> Value {
    json!({"path": path, "hash": null, "last_modified": null, "last_surfaced": null, "merit": 0, "status": null})
}
