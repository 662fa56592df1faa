//! `gc`: dropping old undo copies and decided dreams. It names every decision that can no longer be undone as a result.

use anyhow::Result;
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::args::GcArgs;
use super::exit::Exit;
use super::output::Output;
use crate::note::text::count;
use crate::review::gc::{self, Mode, Swept};
use crate::review::{Inbox, NO_STORE};
use crate::store::Store;

const HOURS_IN_A_DAY: i64 = 24;

struct SweptStore<'a> {
    store: &'a Store,
    swept: Swept,
}

pub fn run(inbox: &Inbox, args: &GcArgs, out: Output) -> Result<Exit> {
    let cutoff = cutoff(args, inbox.clock.now())?;
    let mode = if args.dry_run { Mode::DryRun } else { Mode::Remove };
    let mut stores = Vec::new();
    for loaded in &inbox.stores {
        stores.push(SweptStore { store: &loaded.open.store, swept: gc::sweep(loaded, cutoff, mode)? });
    }
    out.print(
        || json!({"dry_run": args.dry_run, "stores": stores.iter().map(store_json).collect_vec()}),
        || as_text(&stores, args),
    );
    Ok(Exit::Done)
}

/// Nothing is kept for the decisions that were made up to this time.
fn cutoff(args: &GcArgs, now: Timestamp) -> Result<Timestamp> {
    if args.all {
        return Ok(Timestamp::MAX);
    }
    let kept = SignedDuration::from_hours(HOURS_IN_A_DAY * i64::from(args.keep_days));
    Ok(now.checked_sub(kept)?)
}

fn store_json(SweptStore { store, swept }: &SweptStore) -> Value {
    json!({
        "store": store.root.to_string_lossy(),
        "copies": swept.copies,
        "copies_with_secrets": swept.with_secrets,
        "dreams": swept.dreams,
        "cannot_undo": swept.now_final.iter().map(|entry| &entry.proposal_id).collect_vec(),
    })
}

fn as_text(stores: &[SweptStore], args: &GcArgs) -> Vec<String> {
    if stores.is_empty() {
        return vec![NO_STORE.into()];
    }
    let dropped = if args.dry_run { "would drop" } else { "dropped" };
    let can = if args.dry_run { "could" } else { "can" };
    let mut lines = Vec::new();
    for SweptStore { store, swept } in stores {
        lines.push(format!("{}: {dropped} {}", store.title(), what_goes(swept)));
        for entry in &swept.now_final {
            let action = entry.action.unwrap_or_default();
            lines.push(format!("  {can} no longer be undone: {} ({action} {})", entry.proposal_id, entry.label));
        }
    }
    lines
}

/// "3 undo copies (1 with a secret) and 2 decided dreams"
fn what_goes(swept: &Swept) -> String {
    let mut copies = count(swept.copies, "undo copy");
    if swept.with_secrets > 0 {
        copies += &format!(" ({} with a secret)", swept.with_secrets);
    }
    format!("{copies} and {}", count(swept.dreams, "decided dream"))
}
