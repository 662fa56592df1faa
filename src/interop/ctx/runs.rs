//! `dreams/<time>/proposals.json`, as ctx writes and reads it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::state::State;
use crate::dream::{
    AGAIN, Action, Base, Class, Confidence, Dream, Edit, Evidence, Generator, Origin, Proposal, first_id,
};
use crate::interop::Record;
use crate::kinds::ideas::{actions, layout};
use crate::note::NotePath;
use crate::notebook::dreams::{MANIFEST, time_of};
use crate::notebook::folders_in;
use crate::store::{Problem, Snapshot, json_from, name_of};
use crate::workspace::OpenStore;

const FILE: &str = "proposals.json";

#[derive(Serialize, Deserialize)]
struct Row {
    id: String,
    targets: Vec<String>,
    #[serde(default)]
    status: String,
    action: String,
    #[serde(default)]
    evidence: String,
    #[serde(default)]
    confidence: String,
    #[serde(default)]
    rationale: Option<String>,
}

fn runs(open: &OpenStore) -> Vec<(Timestamp, PathBuf)> {
    let timed =
        |folder: PathBuf| Some((time_of(&name_of(&folder)).filter(|_| name_of(&folder).ends_with('Z'))?, folder));
    folders_in(&open.notebook.folder).into_iter().filter_map(timed).collect()
}

/// Each row on its own, so that one bad row spoils no other.
fn rows(folder: &Path) -> Vec<Result<Row>> {
    let file = folder.join(FILE);
    if file.symlink_metadata().is_err() {
        return Vec::new();
    }
    match json_from::<Option<Vec<Value>>>(&file) {
        Err(cause) => vec![Err(cause)],
        Ok(rows) => {
            let lower = |row: Value| {
                row.as_object().map(|keys| {
                    keys.iter().map(|(key, value)| (key.to_lowercase(), value.clone())).collect::<Map<_, _>>()
                })
            };
            let read = |(at, row)| {
                Row::deserialize(json!(lower(row))).with_context(|| format!("proposal {} is left out", at + 1))
            };
            rows.unwrap_or_default().into_iter().enumerate().map(read).collect()
        }
    }
}

/// A path from the project's root, as one from the store's folder.
fn target(open: &OpenStore, written: &str) -> Option<NotePath> {
    let root = open.store.root.parent()?;
    let relative = Path::new(written).strip_prefix(root).map_or(written.into(), Path::to_string_lossy);
    let path = NotePath::new(&relative.replace('\\', "/"))?;
    NotePath::new(
        &path
            .as_str()
            .strip_prefix(&format!("{}/", open.store.folder_name()))
            .map_or(format!("../{path}"), str::to_owned),
    )
}

pub fn targets_by_id(open: &OpenStore) -> HashMap<String, Vec<NotePath>> {
    let all = runs(open).into_iter().flat_map(|(_, folder)| rows(&folder)).flatten();
    all.map(|row| (row.id, row.targets.iter().filter_map(|path| target(open, path)).collect())).collect()
}

/// ctx's runs, without the proposals that a later run of ours has taken over.
pub fn read_all(open: &OpenStore, others: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
    let (runs, state) = (runs(open), State::read(open).unwrap_or_default());
    let (mut dreams, mut taken_over) = (Vec::new(), Vec::new());
    for (at, (created_at, folder)) in runs.iter().enumerate().rev() {
        if !others.contains(folder) || folder.join(MANIFEST).exists() {
            taken_over.extend(rows(folder).into_iter().flatten().map(|row| first_id(&row.id).to_owned()));
            continue;
        }
        let written_at =
            folder.join(FILE).metadata().and_then(|file| file.modified()).ok().and_then(|time| time.try_into().ok());
        let base = |live: &Snapshot, path: &NotePath| match state.hash(path) {
            // A later pass took that hash, which it only does for an idea that has changed.
            Some(_) if runs.get(at + 1).is_some_and(|(next, _)| state.hashed_at(path) >= Some(*next)) => {
                Some(Base::Overtaken)
            }
            Some(hash) => Some(Base::Known(hash)),
            None if live.modified(path) > written_at => Some(Base::Overtaken),
            None => live.get(path).map(|idea| Base::Known(idea.hash())),
        };
        let read = |row: Result<Row>| {
            let row = row?;
            if taken_over.contains(&row.id) { Ok(None) } else { proposal(open, row, base) }
        };
        let (proposals, faults): (Vec<_>, Vec<anyhow::Error>) = rows(folder).into_iter().map(read).partition_result();
        problems.extend(
            faults.into_iter().map(|fault| Problem::new(format!("../dreams/{}/{FILE}", name_of(folder)), fault)),
        );
        let proposals = proposals.into_iter().flatten().unique_by(|proposal| proposal.id.clone()).collect();
        dreams.push(Dream {
            id: name_of(folder),
            generator: Generator::Ctx,
            created_at: *created_at,
            folder: folder.clone(),
            proposals,
            ..Dream::default()
        });
    }
    dreams
}

/// `None` for one that is decided and done with.
fn proposal(
    open: &OpenStore,
    row: Row,
    base: impl Fn(&Snapshot, &NotePath) -> Option<Base>,
) -> Result<Option<Proposal>> {
    let decided = open.ledger.decision(&row.id, 0);
    let Some(action) = decided.map_or_else(|| Some(row.action.parse().ok()), |_| promised(open, &row.id).map(Some))
    else {
        return Ok(None);
    };
    let action = action
        .filter(|action| actions::ALL.contains(action))
        .with_context(|| format!("{} is left out: `{}` is not an action", row.id, row.action))?;
    anyhow::ensure!(!row.id.is_empty() && !row.targets.is_empty(), "a proposal with no id or no targets is left out");
    let live = open.live()?;
    let words = row
        .evidence
        .split(|c: char| c.is_whitespace() || "`'\"(),;:".contains(c))
        .map(|word| word.trim_end_matches('.'));
    let cited = words.filter_map(|word| target(open, word)).find(|path| live.get(path).is_some());
    let neighbour =
        cited.clone().filter(|path| action == Action::Merge && row.targets.len() == 1 && layout::is_idea(path));
    let targets = row.targets.iter().filter_map(|path| target(open, path)).chain(neighbour).unique().collect_vec();
    let ideas = targets
        .iter()
        .filter_map(|path| live.get(path).map(AsRef::as_ref).filter(|_| layout::is_idea(path)))
        .collect_vec();

    let stray = row.targets.iter().find(|path| target(open, path).is_none_or(|path| !layout::is_idea(&path)));
    let edits = match stray {
        Some(stray) => {
            vec![Edit::Impossible { reason: format!("{stray} is not an idea in {}/", open.store.folder_name()) }]
        }
        None => {
            let guards = targets
                .iter()
                .map(|path| Edit::Expect { path: path.clone(), base: base(live, path).unwrap_or(Base::Overtaken) });
            guards.chain(actions::edits(action, &ideas, live)).collect()
        }
    };
    let summaries = ideas.iter().map(|idea| actions::summary(idea));
    let mut proposal = Proposal::new(
        action,
        &targets.iter().collect_vec(),
        &ideas.iter().map(|idea| &idea.text).join(""),
        row.rationale.unwrap_or_default(),
    )
    .editing(edits)
    .backed(
        row.confidence.parse().unwrap_or(Confidence::Low),
        [Evidence { path: cited, ..Evidence::said(row.evidence) }].into_iter().chain(summaries),
    );
    proposal.notices.extend(
        decided.map(|_| {
            "This was accepted in ctx, which leaves the work to an agent, and it has not been done.".to_owned()
        }),
    );
    Ok(Some(Proposal {
        id: row.id,
        origin: Origin::Ctx,
        class: row.status.parse().ok(),
        author: Some("ctx".into()),
        ..proposal
    }))
}

/// The merge or promote that ctx recorded for an id, since ctx itself carries out neither.
fn promised(open: &OpenStore, id: &str) -> Option<Action> {
    let entry = open.ledger.decision(id, 0).filter(|entry| !entry.is_ours() && entry.is_taken())?;
    entry.action.filter(|action| matches!(action, Action::Merge | Action::Promote))
}

pub fn is_left_undone(open: &OpenStore, proposal: &Proposal) -> bool {
    let (Some(action), Some(first)) = (promised(open, &proposal.id), proposal.targets.first()) else { return false };
    let Ok(live) = open.live() else { return false };
    let is_as_judged = |edit: &Edit| match edit {
        Edit::Expect { path, base } | Edit::Delete { path, base, .. } => {
            live.get(path).is_some_and(|idea| Base::Known(idea.hash()) == *base)
        }
        edit => !matches!(edit, Edit::Impossible { .. }),
    };
    let has_spec = || {
        live.notes().any(|spec| {
            spec.path.is_outside() && (spec.path == actions::spec_path(first) || spec.text.contains(first.as_str()))
        })
    };
    action == proposal.action && proposal.edits().all(is_as_judged) && (action == Action::Merge || !has_spec())
}

/// An id that no ledger line names, since ctx hides those for good. `None` if ctx has decided this one.
pub fn unused_id(open: &OpenStore, proposal: &Proposal) -> Option<String> {
    if open.ledger.decision(&proposal.id, 0).is_some_and(|entry| !entry.is_ours()) && !is_left_undone(open, proposal) {
        return None;
    }
    let first = first_id(&proposal.id);
    [proposal.id.clone()]
        .into_iter()
        .chain((1..).map(|n| format!("{first}{AGAIN}{n}")))
        .find(|id| open.ledger.about(id).next().is_none())
}

pub fn record(open: &OpenStore, live: &Snapshot, dream: &Dream) -> Result<Record> {
    let store = open.store.folder_name();
    let rooted = |path: &NotePath| NotePath::known(&format!("{store}/{path}")).to_string();
    let cite = |evidence: &Evidence| match (&evidence.path, &evidence.file, &evidence.commit) {
        (_, _, Some(commit)) => format!("commit {}: {}", commit.get(..8).unwrap_or(commit), evidence.text),
        (Some(path), ..) => format!("{}: {}", rooted(path), evidence.text),
        (_, Some(file), _) => format!("{file}: {}", evidence.text),
        _ => evidence.text.clone(),
    };
    let rows = dream.proposals.iter().filter(|proposal| actions::ALL.contains(&proposal.action)).map(|proposal| Row {
        id: proposal.id.clone(),
        targets: proposal.targets.iter().map(rooted).collect(),
        status: proposal
            .class
            .unwrap_or(if proposal.action == Action::Merge { Class::Duplicate } else { Class::Meritorious })
            .to_string(),
        action: proposal.action.to_string(),
        evidence: match proposal.evidence.first() {
            Some(original) if proposal.origin == Origin::Ctx => original.text.clone(),
            _ => proposal.evidence.iter().take(4).map(cite).join("; "),
        },
        confidence: proposal.confidence.to_string(),
        rationale: Some(proposal.rationale.clone()),
    });
    let ideas = dream.proposals.iter().flat_map(|proposal| &proposal.targets).filter_map(|path| live.get(path));
    let summaries: Map<_, _> = ideas
        .map(|idea| (idea.path.to_string(), json!({"hash": idea.hash(), "summary": actions::summary(idea).text})))
        .collect();
    let files = vec![(FILE.to_owned(), serde_json::to_string_pretty(&rows.collect_vec())? + "\n")];
    Ok(Record { manifest: Map::from_iter([("summaries".to_owned(), summaries.into())]), files })
}
