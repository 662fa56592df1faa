//! `changes`, `keep` and `revert`: what others have written since the reviewer last looked.

use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::{Value, json};

use super::args::RulingArgs;
use super::exit::{self, Exit};
use super::output::Output;
use super::{diffs, receipt};
use crate::analysis::loss::Loss;
use crate::dream::{Finding, refuse};
use crate::inbox::changes::{self, Unseen};
use crate::interop::transcripts::{Activity, Session};
use crate::note::NotePath;
use crate::note::text::count;
use crate::plan::{Change, hunks};
use crate::review::changes::{self as review, Ruling, Verdict};
use crate::review::{Inbox, LoadedStore, NO_STORE, facets, locate};
use crate::store::Problem;
use crate::workspace::OpenStore;

const FIRST_LOOK: &str =
    "This is your first look, so the notes were recorded as they are. Later changes will show here.";

struct Row<'a> {
    open: &'a OpenStore,
    unseen: Unseen,
    loss: Loss,
    findings: Vec<Finding>,
    session: Option<Session>,
}

/// A store that fails is reported, and the others are still listed.
pub fn list(inbox: &Inbox, since: Option<&str>, out: Output) -> Result<Exit> {
    let mut rows = Vec::new();
    let mut problems = inbox.problems.clone();
    let mut failures = Vec::new();
    // Listing the changes is a look, so this is asked first.
    let starts_the_record = since.is_none() && is_first_look(inbox);
    for open in inbox.stores.iter().map(|loaded| &loaded.open) {
        match rows_of(open, since).with_context(|| format!("cannot tell what changed in {}", open.store.root.display()))
        {
            Ok(own) => rows.extend(own),
            Err(cause) => {
                problems.push(Problem::new(open.store.root.display(), &cause));
                failures.push(cause);
            }
        }
    }
    if failures.len() == inbox.stores.len()
        && let Some(cause) = failures.pop()
    {
        return Err(cause);
    }
    let exit = failures.iter().map(exit::report).max();
    out.print(
        || json!({"changes": rows.iter().map(as_json).collect_vec(), "problems": problems}),
        || if starts_the_record { vec![FIRST_LOOK.into()] } else { as_text(inbox, &rows, since) },
    );
    // With --since, a store that git does not track is reported, and does not fail the run.
    if since.is_some() {
        return Ok(Exit::Done);
    }
    Ok(exit.unwrap_or(Exit::Done))
}

fn is_first_look(inbox: &Inbox) -> bool {
    !inbox.stores.is_empty() && !inbox.stores.iter().any(|loaded| changes::has_looked(&loaded.open))
}

fn rows_of<'a>(open: &'a OpenStore, since: Option<&str>) -> Result<Vec<Row<'a>>> {
    let (all, store) = match since {
        Some(range) => changes::in_range(open, range)?,
        None => {
            changes::look(open)?;
            (changes::unseen(open)?, open.live()?.clone())
        }
    };
    if all.is_empty() {
        return Ok(Vec::new());
    }
    let findings = review::findings(open, &store, &all)?;
    let activity = Activity::read(&open.store, &Activity::default());
    let row = |(unseen, findings): (Unseen, _)| Row {
        open,
        loss: review::loss(open, &store, &unseen),
        session: activity.session_of(&unseen.change),
        unseen,
        findings,
    };
    Ok(all.into_iter().zip(findings).map(row).collect())
}

fn as_json(Row { open, unseen, loss, findings, session }: &Row) -> Value {
    let mut object = json!({
        "store": open.store.root.to_string_lossy(),
        "path": unseen.path(),
        "op": unseen.change.op(),
        "from": unseen.change.moved_from(),
        "diff": unseen.changes().iter().map(diffs::unified_diff).join(""),
        "hunks": diffs::hunks_json(&hunks::in_text(&unseen.change)),
        "lost": loss.lost,
        "findings": findings,
    });
    if let Some(session) = session {
        object["session"] = json!(session);
    }
    object
}

fn as_text(inbox: &Inbox, rows: &[Row], since: Option<&str>) -> Vec<String> {
    let mut lines = Vec::new();
    for Row { open, unseen, loss, findings, session } in rows {
        let from = unseen.change.moved_from().map(|from| format!(" from {from}")).unwrap_or_default();
        lines.push(format!("{} {}{from} · {}", review::verb(unseen.change.op()), unseen.path(), open.store.title()));
        let mut facets = facets::of_change(session.as_ref(), loss, findings, inbox.clock.now());
        facets.extend(diffs::hunk_facets(&hunks::in_text(&unseen.change)));
        lines.extend(diffs::facet_lines(&facets));
        lines.push(format!("\n{}", unseen.changes().iter().map(diffs::unified_diff).join("")));
    }
    lines.push(match (rows.len(), since) {
        _ if inbox.stores.is_empty() => NO_STORE.into(),
        (0, None) => "No note has changed since you last looked.".into(),
        (changes, Some(range)) => format!("{} for {range}.", count(changes, "change")),
        (changes, None) => {
            format!("{}. `dreamwalk keep` and `dreamwalk revert` decide them.", count(changes, "change"))
        }
    });
    lines
}

/// `verdict` is to keep or to revert.
pub fn rule(inbox: &Inbox, args: &RulingArgs, verdict: Verdict, out: Output) -> Result<Exit> {
    let mut chosen = Vec::new();
    for loaded in &inbox.stores {
        let unseen = loaded.unseen().map_err(|why| anyhow::Error::msg(why.to_owned()))?;
        if args.all {
            chosen.extend(unseen.iter().map(|unseen| (loaded, unseen)));
        }
    }
    for written in &args.paths {
        chosen.extend(named(inbox, written)?);
    }
    let chosen = chosen.into_iter().unique_by(|(_, unseen)| std::ptr::from_ref(*unseen)).collect_vec();
    let verdict = match chosen[..] {
        _ if args.hunk.is_empty() => verdict,
        [(_, unseen)] => by_hunk(unseen, &args.hunk, &verdict)?,
        _ => refuse!("--hunk goes with one note"),
    };
    let ruling = |(loaded, unseen): (&Arc<LoadedStore>, &Unseen)| Ruling {
        loaded: loaded.clone(),
        unseen: unseen.clone(),
        verdict: verdict.clone(),
    };
    receipt::print(&review::rule(&chosen.into_iter().map(ruling).collect_vec())?, out);
    Ok(Exit::Done)
}

/// An index whose changed lines all belong to notes has no change of its own. It may be named all the same.
fn named<'a>(inbox: &'a Inbox, written: &str) -> Result<Option<(&'a Arc<LoadedStore>, &'a Unseen)>> {
    let is_at = |change: &Change, path: &NotePath| change.path() == path || change.old_path() == path;
    let has = |loaded: &LoadedStore, path: &NotePath| {
        let mut all = loaded.unseen().unwrap_or_default().iter();
        all.any(|unseen| is_at(&unseen.change, path) || unseen.index_lines.iter().any(|lines| lines.path() == path))
    };
    let Some((loaded, path)) = locate(inbox, written, has)? else {
        refuse!("no note called {written} has changed since you last looked; `dreamwalk changes` shows what has");
    };
    Ok(loaded
        .unseen()
        .unwrap_or_default()
        .iter()
        .find(|unseen| is_at(&unseen.change, &path))
        .map(|unseen| (loaded, unseen)))
}

fn by_hunk(unseen: &Unseen, numbers: &[usize], verdict: &Verdict) -> Result<Verdict> {
    let [picked, others] = diffs::picked_and_other_hunks(&hunks::in_text(&unseen.change), numbers)?;
    Ok(Verdict::without_hunks(unseen, if *verdict == Verdict::Keep { &others } else { &picked }))
}
