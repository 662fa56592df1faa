//! `status`: for each store, how many proposals wait, since when, and how much of its index an agent is given.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::exit::Exit;
use super::output::{self, Output};
use crate::note::date::ago;
use crate::note::text::count;
use crate::review::{Inbox, LoadedStore, NO_STORE};
use crate::store::{Home, Load, Store};
use crate::workspace::OpenStore;

struct StoreStatus<'a> {
    store: &'a Store,
    pending: usize,
    /// Since when the oldest proposal has waited.
    oldest: Option<Timestamp>,
    load: Option<Load>,
    /// How many notes others have changed since the reviewer last looked.
    changes: usize,
    last_written: Option<Timestamp>,
}

pub fn run(inbox: &Inbox, out: Output) -> Result<Exit> {
    let stores = inbox.stores.iter().map(|loaded| status_of(inbox, loaded)).collect_vec();
    let unread_records = inbox.stores.iter().filter_map(|loaded| loaded.problem_with_changes()).collect_vec();
    if out == Output::Text {
        output::warn_of_problems(&unread_records);
    }
    let problems = inbox.problems.iter().chain(&unread_records).collect_vec();
    out.print(
        || json!({"stores": stores.iter().map(store_json).collect_vec(), "problems": problems}),
        || as_text(&stores, inbox.clock.now()),
    );
    Ok(Exit::Done)
}

fn status_of<'a>(inbox: &Inbox, loaded: &'a Arc<LoadedStore>) -> StoreStatus<'a> {
    StoreStatus {
        store: &loaded.open.store,
        pending: inbox.items_of(loaded).count(),
        oldest: inbox.items_of(loaded).map(|item| item.waiting.since()).min(),
        load: index_load(&loaded.open),
        changes: loaded.unseen().map_or(0, <[_]>::len),
        last_written: loaded.last_written(),
    }
}

fn index_load(open: &OpenStore) -> Option<Load> {
    let live = open.live().ok()?;
    let (_index, load) = open.kind.load(live)?;
    Some(load)
}

fn store_json(status: &StoreStatus) -> Value {
    let store = status.store;
    json!({
        "store": store.root.to_string_lossy(),
        "name": store.name,
        "kind": store.kind,
        "project": store.project().map(|root| root.to_string_lossy()),
        "stranded": store.home == Home::Stranded,
        "pending": status.pending,
        "changes": status.changes,
        "last_written": status.last_written,
        "oldest": status.oldest,
        "load": status.load,
    })
}

fn as_text(stores: &[StoreStatus], now: Timestamp) -> Vec<String> {
    if stores.is_empty() {
        return vec![NO_STORE.into()];
    }
    stores.iter().map(|status| store_line(status, now)).collect()
}

fn store_line(status: &StoreStatus, now: Timestamp) -> String {
    let waiting = match status.oldest {
        Some(since) => format!("{} waiting, the oldest from {}", status.pending, ago(since, now)),
        None => "nothing waiting".into(),
    };
    let load = match status.load {
        Some(load) if load.cut_at.is_some() => format!(" · index {load}, cut short"),
        Some(load) => format!(" · index {load}"),
        None => String::new(),
    };
    let changes =
        if status.changes > 0 { format!(" · {} changed", count(status.changes, "note")) } else { String::new() };
    let age = status.last_written.map(|time| format!(" · last written {}", ago(time, now))).unwrap_or_default();
    format!("{}: {waiting}{changes}{load}{age} · {}", status.store.title(), status.store.root.display())
}
