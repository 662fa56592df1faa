//! Runs on disk: the folders `dreams/<time>/`, each with a `proposals.json` in ctx's format.
//!
//! Both tools write runs. ctx's are written by a model, so each row is read on its own, and a bad one spoils no other.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::note::NotePath;
use crate::notebook::dreams::time_of;
use crate::notebook::folders_in;
use crate::store::{json_from, name_of};
use crate::workspace::OpenStore;

pub const PROPOSALS_FILE: &str = "proposals.json";

/// One proposal, in ctx's format.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub id: String,
    /// Paths from the project's root.
    pub targets: Vec<String>,
    /// What the idea was judged to be, which we call its class.
    #[serde(default)]
    pub status: String,
    pub action: String,
    #[serde(default)]
    pub evidence: String,
    #[serde(default)]
    pub confidence: String,
    #[serde(default)]
    pub rationale: Option<String>,
}

impl Row {
    /// The targets as paths from the store's folder. One that is no valid path is left out.
    pub fn target_paths(&self, open: &OpenStore) -> impl Iterator<Item = NotePath> {
        self.targets.iter().filter_map(|written| path_from_store(open, written))
    }
}

pub struct Run {
    pub folder: PathBuf,
    /// The time in the folder's name.
    pub started_at: Timestamp,
}

impl Run {
    /// Each row, or the reason why it cannot be read. A file that cannot be read at all gives one error.
    pub fn rows(&self) -> Vec<Result<Row>> {
        let file = self.folder.join(PROPOSALS_FILE);
        if file.symlink_metadata().is_err() {
            return Vec::new();
        }
        let written_rows = match json_from::<Option<Vec<Value>>>(&file) {
            Ok(rows) => rows.unwrap_or_default(),
            Err(cause) => return vec![Err(cause)],
        };
        written_rows.into_iter().enumerate().map(|(index, written)| parse_row(index, written)).collect()
    }

    pub fn readable_rows(&self) -> impl Iterator<Item = Row> {
        self.rows().into_iter().filter_map(Result::ok)
    }

    /// When the proposals were written, which may be long after the run started.
    pub fn written_at(&self) -> Option<Timestamp> {
        self.folder.join(PROPOSALS_FILE).metadata().ok()?.modified().ok()?.try_into().ok()
    }
}

/// The runs of both tools, oldest first.
pub fn all(open: &OpenStore) -> Vec<Run> {
    let mut runs = Vec::new();
    for folder in folders_in(&open.notebook.folder) {
        let name = name_of(&folder);
        if name.ends_with('Z')
            && let Some(started_at) = time_of(&name)
        {
            runs.push(Run { folder, started_at });
        }
    }
    runs
}

/// The targets of every proposal in every run.
pub fn targets_by_id(open: &OpenStore) -> HashMap<String, Vec<NotePath>> {
    let mut targets_by_id = HashMap::new();
    for row in all(open).iter().flat_map(Run::readable_rows) {
        let targets = row.target_paths(open).collect();
        targets_by_id.insert(row.id, targets);
    }
    targets_by_id
}

/// ctx reads keys in any case, so we do too.
fn parse_row(index: usize, written: Value) -> Result<Row> {
    let with_lowercase_keys = match written {
        Value::Object(keys) => keys.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect(),
        _ => Value::Null,
    };
    Row::deserialize(with_lowercase_keys).with_context(|| format!("proposal {} is left out", index + 1))
}

/// Turns a path as ctx writes it, absolute or from the project's root, into one from the store's folder.
pub fn path_from_store(open: &OpenStore, written: &str) -> Option<NotePath> {
    let project_root = open.store.root.parent()?;
    let relative = match Path::new(written).strip_prefix(project_root) {
        Ok(relative) => relative.to_string_lossy(),
        Err(_) => written.into(),
    };
    let from_root = NotePath::new(&relative.replace('\\', "/"))?;
    let store_prefix = format!("{}/", open.store.folder_name());
    match from_root.as_str().strip_prefix(&store_prefix) {
        Some(inside_store) => NotePath::new(inside_store),
        None => NotePath::new(&format!("../{from_root}")),
    }
}

/// Turns a path from the store's folder into one from the project's root, as ctx writes it.
pub fn path_from_root(open: &OpenStore, path: &NotePath) -> String {
    let joined = format!("{}/{path}", open.store.folder_name());
    NotePath::new(&joined).map_or(joined, |path| path.to_string())
}
