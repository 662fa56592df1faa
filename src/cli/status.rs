//! `status`, `log` and `gc`.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::Exit;
use super::output::Output;
use crate::note::date::ago;
use crate::note::text::{clip, count, one_line};
use crate::review::{Inbox, LoadedStore, NO_STORE, gc};
use crate::store::{Home, Store};

pub fn stores(inbox: &Inbox, out: Output) -> Result<Exit> {
    let oldest = |loaded| inbox.items_of(loaded).map(|item| item.waiting.since()).min();
    let load = |loaded: &LoadedStore| {
        loaded.open.live().ok().and_then(|live| loaded.open.kind.load(live)).map(|(_, load)| load)
    };
    let json = |loaded| {
        let store = &Arc::<LoadedStore>::as_ref(loaded).open.store;
        json!({
            "store": store.root.to_string_lossy(), "name": store.name, "kind": store.kind, "project": store.project().map(|root| root.to_string_lossy()),
            "stranded": store.home == Home::Stranded, "pending": inbox.items_of(loaded).count(), "oldest": oldest(loaded), "load": load(loaded),
        })
    };
    let line = |loaded| {
        let waiting = oldest(loaded).map_or("nothing waiting".into(), |since| {
            format!("{} waiting, the oldest from {}", inbox.items_of(loaded).count(), ago(since, inbox.clock.now()))
        });
        let load = load(loaded)
            .map(|load| format!(" · index {load}{}", if load.cut_at.is_some() { ", cut short" } else { "" }));
        format!(
            "{}: {waiting}{} · {}",
            loaded.open.store.title(),
            load.unwrap_or_default(),
            loaded.open.store.root.display()
        )
    };
    out.either(
        || json!({"stores": inbox.stores.iter().map(json).collect_vec(), "problems": inbox.problems}),
        || inbox.stores.iter().map(line).chain(inbox.stores.is_empty().then(|| NO_STORE.into())).collect(),
    )
}

pub fn log(inbox: &Inbox, out: Output) -> Result<Exit> {
    let json = || {
        let entries = inbox.entries().map(|(loaded, _, entry)| {
            let mut keys = json!(entry);
            keys["store"] = json!(loaded.open.store.root.to_string_lossy());
            keys
        });
        json!({"entries": entries.collect_vec()})
    };
    let lines = inbox.entries().map(|(loaded, at, entry)| {
        let time = entry.at.map(|at| at.strftime("%F %R").to_string()).unwrap_or_default();
        let undone = if loaded.open.ledger.stands(at) || entry.undoes.is_some() { "" } else { " [since undone]" };
        let never = entry.never.map(|never| format!(" [{never}]")).unwrap_or_default();
        let why = entry.note.as_ref().or(entry.amended_rationale.as_ref()).unwrap_or(&entry.rationale);
        let parts = [
            ("", entry.action.map(|action| action.to_string()).unwrap_or_default()),
            (" ", loaded.open.store.name.clone()),
            (" · ", clip(&entry.targets.iter().join(", "), 60)),
            (": ", clip(why, 100)),
        ];
        let said = parts.iter().filter(|(_, part)| !part.is_empty()).map(|(gap, part)| format!("{gap}{part}"));
        let what = one_line(&said.collect::<String>());
        format!(
            "{time}  {:<10}  {:<8}  {what}{never}{undone}",
            one_line(&entry.proposal_id),
            entry.decision.to_string()
        )
    });
    out.either(json, || {
        Some(lines.collect_vec())
            .filter(|lines| !lines.is_empty())
            .unwrap_or(vec!["Nothing has been decided yet.".into()])
    })
}

/// `keep_days` of `None` keeps nothing.
pub fn gc(inbox: &Inbox, keep_days: Option<u16>, is_dry_run: bool, out: Output) -> Result<Exit> {
    let cutoff = keep_days.map_or(Ok(Timestamp::MAX), |days| {
        inbox.clock.now().checked_sub(SignedDuration::from_hours(24 * i64::from(days)))
    })?;
    let swept: Vec<_> = inbox
        .stores
        .iter()
        .map(|loaded| gc::sweep(loaded, cutoff, is_dry_run).map(|swept| (&loaded.open.store, swept)))
        .try_collect()?;
    let (verb, can) = if is_dry_run { ("would drop", "could") } else { ("dropped", "can") };
    let lines = swept.iter().flat_map(|(store, swept)| {
        let secrets =
            if swept.with_secrets > 0 { format!(" ({} with a secret)", swept.with_secrets) } else { String::new() };
        let head = format!(
            "{}: {verb} {}{secrets} and {}",
            store.title(),
            count(swept.copies, "undo copy"),
            count(swept.dreams, "decided dream")
        );
        [head].into_iter().chain(swept.now_final.iter().map(|entry| {
            format!(
                "  {can} no longer be undone: {} ({} {})",
                entry.proposal_id,
                entry.action.unwrap_or_default(),
                entry.label
            )
        }))
    });
    let json = |(store, swept): &(&Store, gc::Swept)| {
        let ids = swept.now_final.iter().map(|entry| &entry.proposal_id).collect_vec();
        json!({"store": store.root.to_string_lossy(), "copies": swept.copies, "copies_with_secrets": swept.with_secrets, "dreams": swept.dreams, "cannot_undo": ids})
    };
    out.either(
        || json!({"dry_run": is_dry_run, "stores": swept.iter().map(json).collect_vec()}),
        || lines.chain(swept.is_empty().then(|| NO_STORE.into())).collect(),
    )
}
