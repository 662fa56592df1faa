//! `state.json`: which text of each idea has been triaged, and what became of it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::runs;
use crate::dream::Action;
use crate::interop::Outcome;
use crate::note::{Hash, NotePath};
use crate::notebook::dreams::time_of;
use crate::notebook::ledger::Entry;
use crate::notebook::names_in;
use crate::store::json_from;
use crate::workspace::OpenStore;

const FILE: &str = "state.json";

/// Records stay as JSON so that keys we do not know survive.
#[derive(Default)]
pub struct State {
    store: String,
    records: BTreeMap<String, Value>,
}

impl State {
    pub fn read(open: &OpenStore) -> Result<Self> {
        let file = open.notebook.file(FILE)?;
        let read = || {
            json_from::<Option<Vec<Value>>>(&file).with_context(|| {
                format!("cannot read {}; mend it, or remove it to triage every idea again", file.display())
            })
        };
        let records = if file.exists() { read()?.unwrap_or_default() } else { Vec::new() };
        let records = records.into_iter().filter_map(|record| Some((record["path"].as_str()?.to_owned(), record)));
        Ok(Self { store: open.store.folder_name(), records: records.collect() })
    }

    fn write(&self, open: &OpenStore) -> Result<()> {
        open.notebook.write_bytes(FILE, &serde_json::to_vec_pretty(&self.records.values().collect_vec())?)
    }

    fn key(&self, path: &NotePath) -> String {
        format!("{}/{path}", self.store)
    }

    pub fn hash(&self, path: &NotePath) -> Option<Hash> {
        Hash::parse(self.records.get(&self.key(path))?["hash"].as_str()?)
    }

    pub fn hashed_at(&self, path: &NotePath) -> Option<Timestamp> {
        self.records.get(&self.key(path))?["last_modified"].as_str()?.parse().ok()
    }
}

/// An idea whose proposal was held back is left out, so that the next pass takes it up.
pub fn mark_processed(open: &OpenStore, outcome: &Outcome) -> Result<()> {
    let processed = outcome
        .focus
        .only
        .iter()
        .flatten()
        .filter(|path| !outcome.held_back.contains(path))
        .filter_map(|path| outcome.live.get(path))
        .collect_vec();
    if processed.is_empty() {
        return Ok(());
    }
    let mut state = State::read(open)?;
    // Never before our own run, or an older run's proposals would seem to be about this text.
    let now =
        names_in(&open.notebook.folder).iter().filter_map(|name| time_of(name)).fold(open.clock.now(), Timestamp::max);
    for idea in processed {
        let key = state.key(&idea.path);
        let new = json!({"path": key, "hash": "", "last_modified": now, "last_surfaced": now, "merit": 0, "status": "active"});
        let record = state.records.entry(key).or_insert(new);
        for (key, value) in [
            ("hash", json!(idea.hash().hex())),
            ("last_modified", json!(now)),
            ("last_surfaced", json!(now)),
            ("status", json!("active")),
        ] {
            record[key] = value;
        }
    }
    state.write(open)
}

/// Works out each idea's `status` and `history` from the ledger.
pub fn settle(open: &OpenStore) -> Result<()> {
    // A corrupt file stops passes, which say so, but not review.
    let Ok(mut state) = State::read(open) else { return Ok(()) };
    let (before, targets) = (state.records.clone(), runs::targets_by_id(open));
    let about = |entry: &Entry| {
        if entry.is_ours() {
            entry.targets.clone()
        } else {
            targets.get(&entry.proposal_id).cloned().unwrap_or_default()
        }
    };
    let by_idea = open
        .ledger
        .entries
        .iter()
        .enumerate()
        .flat_map(|(at, entry)| about(entry).into_iter().map(move |path| (path, (at, entry))));
    for (path, entries) in by_idea.into_group_map() {
        let key = state.key(&path);
        let Some(record) = state.records.get_mut(&key) else { continue };
        let is_gone = !path.on_disk(&open.store.root).exists();
        let mut taken = entries.iter().filter(|(at, entry)| open.ledger.stands(*at) && entry.is_taken());
        let status = taken.by_ref().rev().find_map(|(_, entry)| match entry.action? {
            Action::Archive if is_gone => Some("archived"),
            Action::Merge if is_gone => Some("merged"),
            Action::Promote if entry.is_ours() => Some("promoted"),
            _ => None,
        });
        let line = |(_, entry): &(usize, &Entry)| Entry {
            proposal_id: entry.proposal_id.clone(),
            decision: entry.decision,
            action: entry.action,
            at: entry.at,
            note: entry.note.clone(),
            ..Entry::default()
        };
        record["status"] = json!(status.unwrap_or("active"));
        record["history"] = json!(entries.iter().map(line).collect_vec());
    }
    if state.records == before { Ok(()) } else { state.write(open) }
}
