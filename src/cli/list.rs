//! `list`: the proposals that wait, under the dreams that they came from.
//!
//! Each is planned against the store as it is now, so that one which no longer applies is marked as outdated.

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::exit::Exit;
use super::output::{self, Output};
use super::proposal;
use crate::dream::Refused;
use crate::note::date::ago;
use crate::review::{Inbox, Item, NO_STORE};
use crate::store::Problem;

struct Row<'a> {
    item: &'a Item,
    outdated_because: Option<Refused>,
}

impl<'a> Row<'a> {
    fn of(item: &'a Item) -> Self {
        Self { item, outdated_because: item.plan(&item.waiting.amendment).err() }
    }
}

pub fn run(inbox: &Inbox, out: Output) -> Result<Exit> {
    // This reads every store, which must be done before the parallel work asks for them.
    let problems = inbox.all_problems();
    let rows: Vec<Row> = inbox.items.par_iter().map(Row::of).collect();
    if out == Output::Text {
        // The inbox's own problems come first, and were printed when it was opened.
        output::warn_of_problems(&problems[inbox.problems.len()..]);
    }
    out.print(|| as_json(&rows, &problems), || as_text(inbox, &rows));
    Ok(Exit::Done)
}

fn as_json(rows: &[Row], problems: &[Problem]) -> Value {
    let proposals = rows.iter().map(|row| proposal::waiting_as_json(row.item, row.outdated_because.as_ref()));
    json!({"proposals": proposals.collect_vec(), "problems": problems})
}

fn as_text(inbox: &Inbox, rows: &[Row]) -> Vec<String> {
    if inbox.stores.is_empty() {
        return vec![NO_STORE.into()];
    }
    if rows.is_empty() {
        return vec!["Nothing is waiting. `dreamwalk dream` looks for more.".into()];
    }
    let mut lines = Vec::new();
    for group in rows.chunk_by(|a, b| are_of_one_dream(a.item, b.item)) {
        lines.push(dream_heading(group[0].item, inbox.clock.now()));
        lines.extend(group.iter().map(row_line));
    }
    lines
}

fn are_of_one_dream(a: &Item, b: &Item) -> bool {
    a.loaded.open.store.root == b.loaded.open.store.root && a.waiting.dream.id == b.waiting.dream.id
}

fn dream_heading(item: &Item, now: Timestamp) -> String {
    let dream = &item.waiting.dream;
    let heading = format!("{} · dream {} · {}", item.loaded.open.store.title(), dream.id, ago(dream.created_at, now));
    if dream.is_ours() { heading } else { format!("{heading} · by {}", dream.maker()) }
}

fn row_line(row: &Row) -> String {
    let line = format!("  {}{}", proposal::as_line(&proposal::amended(row.item)), proposal::amended_mark(row.item));
    match &row.outdated_because {
        Some(why) => format!("{line} [outdated: {why}]"),
        None => line,
    }
}
