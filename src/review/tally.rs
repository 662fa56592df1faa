//! What decisions did to the stores, in a few words.

use itertools::Itertools;

use super::{LoadedStore, undo};
use crate::note::text::count;
use crate::notebook::ledger::Decision;
use crate::plan::{Change, Op};
use crate::store::Load;

/// "2 files changed, 1 deleted", from each store's changes.
pub fn files<'a, Changes: IntoIterator<Item = &'a Change>>(stores: impl IntoIterator<Item = Changes>) -> String {
    let distinct = |changes: Changes| changes.into_iter().map(|change| (change.op(), change.path())).unique();
    let ops_done = stores.into_iter().flat_map(distinct).counts_by(|(op, _)| op);
    let files = |op| ops_done.get(&op).copied().unwrap_or(0);
    let ops = [(Op::Modify, "changed"), (Op::Create, "created"), (Op::Move, "moved"), (Op::Delete, "deleted")];
    let mut counts = ops.into_iter().map(|(op, done)| (files(op), done)).filter(|(files, _)| *files > 0);
    let first =
        counts.next().map_or("no file changed".into(), |(files, done)| format!("{} {done}", count(files, "file")));
    [first].into_iter().chain(counts.map(|(files, done)| format!("{files} {done}"))).join(", ")
}

/// "2 files changed, 1 deleted, 310 bytes lighter"
pub fn effect<'a>(stores: impl IntoIterator<Item = impl IntoIterator<Item = &'a Change>>) -> String {
    let stores = stores.into_iter().map(Vec::from_iter).collect_vec();
    let size = |side: usize| stores.iter().flatten().map(|change| change.texts()[side].len()).sum::<usize>();
    let (before, after) = (size(0), size(1));
    let way = if after < before { "lighter" } else { "heavier" };
    let weight = (before != after).then(|| format!("{} {way}", count(before.abs_diff(after), "byte")));
    [files(stores)].into_iter().chain(weight).join(", ")
}

/// How what the agent loads changes.
pub fn load(before: Load, after: Load) -> String {
    let sizes = [(before.lines, after.lines, "line"), (before.units, after.units, "character")];
    let mut changed = sizes
        .iter()
        .filter(|(was, now, _)| was != now)
        .map(|(was, now, unit)| format!("{was} → {}", count(*now, unit)));
    let fits = match (before.cut_at, after.cut_at) {
        (Some(_), None) => "; it now loads whole",
        (_, Some(_)) => "; it is cut short",
        (None, None) => "",
    };
    format!("index {}{fits}", changed.join(", "))
}

/// What was decided in one store from the transaction `first` on, if anything.
pub fn since(loaded: &LoadedStore, first: &str) -> Option<String> {
    let standing = loaded.open.ledger.standing().rev().map(|(_, entry)| entry);
    let own = standing.take_while(|entry| entry.transaction.as_str() >= first).collect_vec();
    let counts = [Decision::Accepted, Decision::Amended, Decision::Rejected].into_iter().filter_map(|decision| {
        let times = own.iter().filter(|entry| entry.decision == decision).count();
        (times > 0).then(|| format!("{times} {decision}"))
    });
    let counts = Some(counts.collect_vec().join(", ")).filter(|counts| !counts.is_empty())?;
    let changes = own.iter().filter_map(|entry| undo::changes_of(loaded, entry)).flatten().collect_vec();
    let parts = [Some(counts), Some(effect([&changes])), index_change(loaded, &changes)];
    Some(format!("{}: {}", loaded.open.store.name, parts.into_iter().flatten().join("; ")))
}

/// `changes` are newest first.
fn index_change(loaded: &LoadedStore, changes: &[Change]) -> Option<String> {
    changes.first()?;
    let mut live = loaded.open.live().ok()?.clone();
    let (path, now) = loaded.open.kind.load(&live).map(|(index, load)| (index.path.clone(), load))?;
    live.set(&path, changes.iter().rfind(|change| *change.path() == path)?.before.clone());
    let (_, was) = loaded.open.kind.load(&live)?;
    (was != now).then(|| load(was, now))
}
