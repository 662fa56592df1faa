//! `notes` and `search`: every note of every store. Both write nothing.

use anyhow::Result;
use itertools::Itertools;
use jiff::civil::Date;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::exit::Exit;
use super::output::Output;
use crate::interop::transcripts::Activity;
use crate::note::NotePath;
use crate::note::text::count;
use crate::pipeline;
use crate::provider::Progress;
use crate::review::notes::{self, Loading, Query};
use crate::review::{Inbox, LoadedStore, NO_STORE};

#[derive(Serialize)]
struct Row {
    store: String,
    path: NotePath,
    #[serde(rename = "type")]
    note_type: Option<String>,
    written: Option<Date>,
    bytes: usize,
    findings: usize,
    loads: Loading,
    /// `None` if there is no transcript to tell.
    reads: Option<usize>,
    links: Vec<NotePath>,
    backlinks: Vec<NotePath>,
}

pub fn list(inbox: &Inbox, out: Output) -> Result<Exit> {
    let by_store: Vec<Vec<Row>> = inbox.stores.iter().map(|loaded| rows_of(loaded)).try_collect()?;
    let as_text = || {
        let mut lines = Vec::from_iter(inbox.stores.is_empty().then(|| NO_STORE.to_owned()));
        for (loaded, rows) in inbox.stores.iter().zip(&by_store) {
            lines.push(format!(
                "{} ({}): {}",
                loaded.open.store.title(),
                loaded.open.store.root.display(),
                count(rows.len(), "note")
            ));
            lines.extend(rows.iter().map(line));
        }
        lines
    };
    out.print(|| json!({"notes": by_store.iter().flatten().collect_vec()}), as_text);
    Ok(Exit::Done)
}

fn rows_of(loaded: &LoadedStore) -> Result<Vec<Row>> {
    let open = &loaded.open;
    let live = open.live()?;
    let findings = pipeline::findings(open, &Progress::default())?;
    let findings = findings.iter().map(|finding| &finding.path).counts();
    let written = notes::written(open)?;
    let activity = Activity::read(&open.store, &Activity::default());
    let rows = notes::all(open).into_iter().map(|note| Row {
        store: open.store.root.to_string_lossy().into_owned(),
        path: note.path.clone(),
        note_type: note.field("type").map(str::to_owned),
        written: written.get(&note.path).copied(),
        bytes: note.text.len(),
        findings: findings.get(&note.path).copied().unwrap_or(0),
        loads: loaded.reach().loading(&note.path),
        reads: activity.times_read(&note.path),
        links: notes::links(live, note),
        backlinks: notes::backlinks(live, note),
    });
    Ok(rows.collect())
}

fn line(row: &Row) -> String {
    let mut facts = Vec::from_iter(row.note_type.clone());
    facts.extend(row.written.map(|day| day.to_string()));
    facts.push(count(row.bytes, "byte"));
    facts.extend((row.findings > 0).then(|| count(row.findings, "finding")));
    facts.extend(row.reads.map(|reads| count(reads, "read")));
    facts.extend((!matches!(row.loads, Loading::Listed | Loading::OnDemand)).then(|| row.loads.to_string()));
    format!("  {} · {}", row.path, facts.join(" · "))
}

#[derive(Serialize)]
struct Match {
    store: String,
    path: NotePath,
    line: usize,
    text: String,
    /// The file, from the folder that the user is in if it lies there.
    #[serde(skip)]
    file: String,
}

pub fn search(inbox: &Inbox, text: &str, out: Output) -> Result<Exit> {
    let query = Query::new(text)?;
    let mut matches = Vec::new();
    for open in inbox.stores.iter().map(|loaded| &loaded.open) {
        open.live()?;
        matches.par_extend(query.among(notes::all(open)).into_par_iter().flat_map_iter(|note| {
            let file = note.path.on_disk(&open.store.root);
            let file = file.strip_prefix(&inbox.start).unwrap_or(&file).display().to_string();
            query.lines_in(note).into_iter().map(move |(line, text)| Match {
                store: open.store.root.to_string_lossy().into_owned(),
                path: note.path.clone(),
                line,
                text,
                file: file.clone(),
            })
        }));
    }
    let as_text = || match matches.as_slice() {
        [] if inbox.stores.is_empty() => vec![NO_STORE.to_owned()],
        [] => vec!["No note holds that.".to_owned()],
        found => found.iter().map(|Match { file, line, text, .. }| format!("{file}:{line}: {}", text.trim())).collect(),
    };
    out.print(|| json!({"matches": matches}), as_text);
    Ok(Exit::Done)
}
