//! What a command prints once its transaction is written.

use itertools::Itertools;
use serde_json::{Value, json};

use super::output::Output;
use crate::note::text::one_line;
use crate::review::tally;
use crate::review::transaction::{Decided, LeftOut, Share, Transaction};

pub fn print(transaction: &Transaction, out: Output) {
    out.print(|| as_json(transaction), || as_text(transaction));
}

fn as_json(transaction: &Transaction) -> Value {
    let entries = transaction.decided().map(|decided| &decided.entry).collect_vec();
    json!({"entries": entries, "left_out": transaction.left_out, "notices": notices(transaction)})
}

fn as_text(transaction: &Transaction) -> Vec<String> {
    let in_share = |share: &Share| {
        share.decided.iter().map(|decided| decision_line(decided, &share.loaded.open.store.name)).collect_vec()
    };
    let mut lines = transaction.shares.iter().flat_map(in_share).collect_vec();
    lines.extend(transaction.left_out.iter().map(|LeftOut { id, reason }| format!("left out {id}: {reason}")));
    lines.extend(notices(transaction));
    lines.push(closing_line(transaction).into());
    lines
}

fn notices(transaction: &Transaction) -> Vec<String> {
    transaction.decided().flat_map(|decided| &decided.notices).unique().cloned().collect()
}

fn decision_line(decided: &Decided, store: &str) -> String {
    let entry = &decided.entry;
    let action = entry.action.unwrap_or_default();
    let effect = tally::effect([&decided.changes]);
    let what =
        if entry.is_on_a_change() { entry.targets.iter().join(", ") } else { format!("{action} {}", entry.label) };
    // A move has a line for each of its two stores.
    let place = if entry.moved.is_some() { format!(" in {store}") } else { String::new() };
    one_line(&format!("{} {} ({what}){place}: {effect}", entry.verb(), entry.proposal_id))
}

fn closing_line(transaction: &Transaction) -> &'static str {
    match transaction.decided().next() {
        None => "Nothing was decided.",
        Some(first) if first.entry.undoes.is_some() => "What was undone is waiting again.",
        Some(_) => "`dreamwalk undo` takes this back.",
    }
}
