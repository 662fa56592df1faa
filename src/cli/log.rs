//! `log`: the ledgers of all stores as one, oldest entry first. A decision that was undone stays in it, and is marked.

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};

use super::exit::Exit;
use super::output::Output;
use crate::note::text::{clip, one_line};
use crate::notebook::ledger::Entry;
use crate::review::{Inbox, LoadedStore};

/// The paths and the reason are clipped to these widths, so that a line can be skimmed. The JSON has them whole.
const TARGETS_WIDTH: usize = 60;
const REASON_WIDTH: usize = 100;

pub fn run(inbox: &Inbox, out: Output) -> Result<Exit> {
    out.print(|| as_json(inbox), || as_text(inbox));
    Ok(Exit::Done)
}

fn as_json(inbox: &Inbox) -> Value {
    let mut entries = Vec::new();
    for (loaded, _, entry) in inbox.entries() {
        let mut object = json!(entry);
        object["store"] = json!(loaded.open.store.root.to_string_lossy());
        entries.push(object);
    }
    json!({"entries": entries})
}

fn as_text(inbox: &Inbox) -> Vec<String> {
    let lines = inbox.entries().map(|(loaded, position, entry)| entry_line(loaded, position, entry)).collect_vec();
    if lines.is_empty() { vec!["Nothing has been decided yet.".into()] } else { lines }
}

/// `position` is where the entry stands in its store's ledger.
fn entry_line(loaded: &LoadedStore, position: usize, entry: &Entry) -> String {
    let time = entry.at.map(|at| at.strftime("%F %R").to_string()).unwrap_or_default();
    let id = one_line(&entry.proposal_id);
    let decision = entry.verb();
    let description = describe(entry, &loaded.open.store.name);
    let never = entry.never.map(|never| format!(" [{never}]")).unwrap_or_default();
    let was_undone = entry.undoes.is_none() && !loaded.open.ledger.stands(position);
    let undone = if was_undone { " [since undone]" } else { "" };
    format!("{time}  {id:<10}  {decision:<8}  {description}{never}{undone}")
}

/// "merge memory · a.md, b.md: the reason". Another tool's entry may lack any of these parts.
fn describe(entry: &Entry, store_name: &str) -> String {
    let reason = entry.note.as_ref().or(entry.amended_rationale.as_ref()).unwrap_or(&entry.rationale);
    let mut description = entry.action.map(|action| action.to_string()).unwrap_or_default();
    append_part(&mut description, " ", store_name);
    append_part(&mut description, " · ", &clip(&entry.targets.iter().join(", "), TARGETS_WIDTH));
    append_part(&mut description, ": ", &clip(reason, REASON_WIDTH));
    one_line(&description)
}

fn append_part(text: &mut String, separator: &str, part: &str) {
    if !part.is_empty() {
        text.push_str(separator);
        text.push_str(part);
    }
}
