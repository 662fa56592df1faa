//! What decisions did to the stores, in a few words.

use itertools::Itertools;

use super::{Desk, undo};
use crate::kinds::loaded_lines;
use crate::note::text::count;
use crate::notebook::ledger::Decision;
use crate::plan::{Change, Op};

/// "2 files changed, 1 deleted, 310 bytes lighter"
pub fn effect<'a>(changes: impl IntoIterator<Item = &'a Change>) -> String {
    let changes = changes.into_iter().collect_vec();
    let files = |op| changes.iter().filter(|change| change.op() == op).unique_by(|change| change.path()).count();
    let ops = [(Op::Modify, "changed"), (Op::Create, "created"), (Op::Move, "moved"), (Op::Delete, "deleted")];
    let mut counts = ops.into_iter().map(|(op, done)| (files(op), done)).filter(|(files, _)| *files > 0);
    let Some((files, done)) = counts.next() else { return "no file changed".into() };
    let [before, after] = [0, 1].map(|side| changes.iter().map(|change| change.texts()[side].len()).sum::<usize>());
    let way = if after < before { "lighter" } else { "heavier" };
    let weight = (before != after).then(|| format!("{} {way}", count(before.abs_diff(after), "byte")));
    let others = counts.map(|(files, done)| format!("{files} {done}"));
    [format!("{} {done}", count(files, "file"))].into_iter().chain(others).chain(weight).join(", ")
}

/// What was decided in one store from the transaction `first` on, if anything.
pub fn since(desk: &Desk, first: &str) -> Option<String> {
    let standing = desk.open.ledger.standing().rev().map(|(_, entry)| entry);
    let own = standing.take_while(|entry| entry.transaction.as_str() >= first).collect_vec();
    let counts = [Decision::Accepted, Decision::Amended, Decision::Rejected].into_iter().filter_map(|decision| {
        let times = own.iter().filter(|entry| entry.decision == decision).count();
        (times > 0).then(|| format!("{times} {decision}"))
    });
    let counts = Some(counts.collect_vec().join(", ")).filter(|counts| !counts.is_empty())?;
    let changes = own.iter().filter_map(|entry| undo::changes_of(desk, entry)).flatten().collect_vec();
    let parts = [Some(counts), index_change(desk, &changes), Some(effect(&changes))];
    Some(format!("{}: {}", desk.open.store.name, parts.into_iter().flatten().join("; ")))
}

/// `changes` are newest first.
fn index_change(desk: &Desk, changes: &[Change]) -> Option<String> {
    changes.first()?;
    let (index, load) = desk.open.kind.load(desk.open.live().ok()?)?;
    let first = changes.iter().rfind(|change| *change.path() == index.path)?.before.as_ref()?;
    let lines = Some(loaded_lines(first).count()).filter(|lines| *lines != load.lines)?;
    Some(format!("index from {lines} to {}", count(load.lines, "line")))
}
