//! What decisions do to the stores, in a few words.
//!
//! Changes are passed store by store, because the same path in two stores is two files.

use std::collections::HashMap;

use itertools::Itertools;

use super::preview::LoadChange;
use super::{LoadedStore, undo};
use crate::note::text::count;
use crate::notebook::ledger::Entry;
use crate::plan::{Change, Op};

/// Each thing that can happen to a file, with its word, in the order in which they are told.
const OPS: [(Op, &str); 4] =
    [(Op::Modify, "changed"), (Op::Create, "created"), (Op::Move, "moved"), (Op::Delete, "deleted")];

/// "2 files changed, 1 deleted". A file that several decisions change counts once.
pub fn files<'a, Changes: IntoIterator<Item = &'a Change>>(stores: impl IntoIterator<Item = Changes>) -> String {
    let mut files_by_op: HashMap<Op, usize> = HashMap::new();
    for changes in stores {
        for change in changes.into_iter().unique_by(|change| (change.op(), change.path())) {
            *files_by_op.entry(change.op()).or_default() += 1;
        }
    }
    let mut parts = Vec::new();
    for (op, done) in OPS {
        let Some(&files) = files_by_op.get(&op) else { continue };
        // Only the first part says "files".
        let amount = if parts.is_empty() { count(files, "file") } else { files.to_string() };
        parts.push(format!("{amount} {done}"));
    }
    if parts.is_empty() { "no file changed".into() } else { parts.join(", ") }
}

/// "2 files changed, 1 deleted, 310 bytes lighter"
pub fn effect<'a>(stores: impl IntoIterator<Item = impl IntoIterator<Item = &'a Change>>) -> String {
    let stores = stores.into_iter().map(Vec::from_iter).collect_vec();
    let mut bytes_before = 0;
    let mut bytes_after = 0;
    for change in stores.iter().flatten() {
        let [before, after] = change.texts();
        bytes_before += before.len();
        bytes_after += after.len();
    }
    let files = files(stores);
    if bytes_after == bytes_before {
        return files;
    }
    let direction = if bytes_after < bytes_before { "lighter" } else { "heavier" };
    format!("{files}, {} {direction}", count(bytes_before.abs_diff(bytes_after), "byte"))
}

/// "index 212 → 198 lines; it now loads whole"
pub(super) fn load(LoadChange { before, after }: LoadChange) -> String {
    let mut sizes = Vec::new();
    if before.lines != after.lines {
        sizes.push(format!("{} → {}", before.lines, count(after.lines, "line")));
    }
    if before.units != after.units {
        sizes.push(format!("{} → {}", before.units, count(after.units, "character")));
    }
    let fit = match (before.cut_at, after.cut_at) {
        (Some(_), None) => "; it now loads whole",
        (_, Some(_)) => "; it is cut short",
        (None, None) => "",
    };
    format!("index {}{fit}", sizes.join(", "))
}

/// What was decided in one store from the transaction `first` on, if anything.
pub fn since(loaded: &LoadedStore, first: &str) -> Option<String> {
    let newest_first = loaded.open.ledger.standing().rev().map(|(_, entry)| entry);
    let entries = newest_first.take_while(|entry| entry.transaction.as_str() >= first).collect_vec();
    let decisions = decisions(&entries)?;
    let changes = entries.iter().filter_map(|entry| undo::changes_of(loaded, entry)).flatten().collect_vec();
    let mut parts = vec![decisions, effect([&changes])];
    if let Some(change) = load_change(loaded, &changes) {
        parts.push(load(change));
    }
    Some(format!("{}: {}", loaded.open.store.name, parts.join("; ")))
}

/// "2 accepted, 1 rejected; of others' changes, 3 kept"
fn decisions(entries: &[&Entry]) -> Option<String> {
    let counted = |are_on_changes: bool| {
        let of_sort = entries.iter().filter(|entry| entry.is_on_a_change() == are_on_changes);
        let verbs = of_sort.map(|entry| entry.verb()).sorted().dedup_with_count();
        Some(verbs.map(|(times, verb)| format!("{times} {verb}")).join(", ")).filter(|counts| !counts.is_empty())
    };
    let parts = counted(false).into_iter().chain(counted(true).map(|counts| format!("of others' changes, {counts}")));
    parts.reduce(|first, second| format!("{first}; {second}"))
}

/// How the index loads now, against how it did before the oldest of these changes to it.
fn load_change(loaded: &LoadedStore, newest_first: &[Change]) -> Option<LoadChange> {
    if newest_first.is_empty() {
        return None;
    }
    let now = loaded.open.live().ok()?;
    let (index, _load) = loaded.open.kind.load(now)?;
    let oldest_change = newest_first.iter().rfind(|change| *change.path() == index.path)?;
    let mut before = now.clone();
    before.set(&index.path, oldest_change.before.clone());
    LoadChange::between(&loaded.open, &before, now)
}
