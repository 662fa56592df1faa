//! Dreams that an agent left in `proposed/`.
//!
//! The folder is an overlay. Its files say what is written; the manifest only says which
//! files belong together, and which pages may be removed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Map, Value};

use crate::dream::{Action, Base, Confidence, Dream, Edit, Evidence, Origin, Proposal};
use crate::kinds::wiki::layout::{PROPOSED, is_index};
use crate::note::{Hash, NotePath, is_markdown};
use crate::notebook::dreams::MANIFEST;
use crate::store::{Problem, Snapshot, json_from, name_of};
use crate::workspace::OpenStore;

/// Only a page under one of these keys is ever removed. `superseded_by`, say, names one that must stay.
const SOURCE_KEYS: [&str; 17] = [
    "source",
    "sources",
    "src",
    "from",
    "original",
    "originals",
    "input",
    "inputs",
    "files",
    "pages",
    "paths",
    "merged_from",
    "source_path",
    "source_file",
    "source_files",
    "from_path",
    "raw",
];
/// These mean the source when pruning, and may mean the result otherwise.
const SUBJECT_KEYS: [&str; 6] = ["path", "file", "page", "target", "targets", "merged"];

#[derive(Default)]
struct Operation {
    action: Action,
    written: BTreeSet<NotePath>,
    /// Each with its successor.
    removed: BTreeMap<NotePath, Option<NotePath>>,
    reasons: Vec<String>,
}

struct Reader<'a> {
    open: &'a OpenStore,
    live: &'a Snapshot,
    id: String,
    overlay: Snapshot,
    hashes: BTreeMap<NotePath, Hash>,
    written_at: Timestamp,
}

pub fn read_all(open: &OpenStore, folders: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
    let read = |folder: &PathBuf| {
        let manifest = format!("{PROPOSED}/{}/{MANIFEST}", name_of(folder));
        let mut faults = Vec::new();
        let dream = read(open, folder, &mut faults).unwrap_or_else(|cause| {
            faults.push(format!("not read, and left as it is: {cause:#}"));
            None
        });
        problems.extend(faults.into_iter().map(|fault| Problem::new(&manifest, fault)));
        dream
    };
    folders.iter().filter_map(read).collect()
}

fn read(open: &OpenStore, folder: &Path, faults: &mut Vec<String>) -> Result<Option<Dream>> {
    let manifest: Map<String, Value> = json_from(&folder.join(MANIFEST))?;
    let (id, text) = (name_of(folder), |key: &str| manifest.get(key).and_then(Value::as_str));
    let is_begun = open.ledger.entries.iter().any(|entry| entry.dream == id);
    if !is_begun
        && text("review_status")
            .is_some_and(|status| ["accepted", "rejected", "applied", "discarded"].contains(&status))
    {
        return Ok(None);
    }
    let overlay = Snapshot::read(folder, |_| true, &[], &Snapshot::default())?;
    faults.extend(overlay.problems().iter().map(|problem| format!("{} was {}", problem.path, problem.message)));
    let newest = overlay.notes().filter_map(|note| overlay.modified(&note.path)).max();
    let written_at =
        newest.or_else(|| folder.join(MANIFEST).metadata().ok()?.modified().ok()?.try_into().ok()).unwrap_or_default();
    let mut reader = Reader { open, live: open.live()?, id, overlay, hashes: BTreeMap::new(), written_at };
    let hashes = manifest.get("base_file_hashes").and_then(Value::as_object).into_iter().flatten();
    reader.hashes =
        hashes.filter_map(|(path, hash)| Some((reader.page(path).ok()?, Hash::parse(hash.as_str()?)?))).collect();

    let listed = manifest.get("operations").filter(|listed| !listed.is_null());
    let listed = listed.map(|listed| listed.as_array().context("its `operations` is not a list")).transpose()?;
    let mut operations: Vec<Operation> = Vec::new();
    for (at, written) in listed.into_iter().flatten().enumerate() {
        match reader.operation(written) {
            Ok(new) => {
                let (sharing, apart) = operations
                    .into_iter()
                    .partition::<Vec<_>, _>(|old| old.paths().any(|path| new.paths().contains(path)));
                operations = apart;
                operations.extend(
                    sharing
                        .into_iter()
                        .chain([new])
                        .reduce(Operation::and)
                        .filter(|joined| joined.paths().next().is_some()),
                );
            }
            Err(cause) => faults.push(format!("operation {} is left out: {cause:#}", at + 1)),
        }
    }
    let mut proposals = operations.iter().map(|operation| reader.proposal(operation)).collect_vec();
    for page in reader.overlay.notes().filter(|page| {
        reader.is_changed(&page.path) && operations.iter().all(|operation| !operation.written.contains(&page.path))
    }) {
        if !open.may_write(&page.path, Action::Revise) {
            faults.push(format!("{} is not a page, so its change is left out", page.path));
            continue;
        }
        let reason = format!("Undeclared: the dream holds a changed {}, and no operation explains it.", page.path);
        let operation = Operation {
            action: Action::Revise,
            written: [page.path.clone()].into(),
            reasons: vec![reason],
            ..Operation::default()
        };
        proposals.push(
            Proposal { confidence: Confidence::Low, ..reader.proposal(&operation) }
                .labelled(format!("{} (undeclared)", page.path.topic())),
        );
    }
    let remarks = manifest
        .get("lint_warnings")
        .into_iter()
        .flat_map(|warnings| warnings.as_array().map_or(vec![warnings], |list| list.iter().collect()));
    Ok(Some(Dream {
        created_at: text("created_at").and_then(|time| time.parse().ok()).unwrap_or(written_at),
        provider: text("provider").unwrap_or_default().to_owned(),
        summary: text("summary").unwrap_or_default().to_owned(),
        remarks: remarks.map(|warning| warning.as_str().map_or(warning.to_string(), str::to_owned)).collect(),
        id: reader.id,
        folder: folder.to_owned(),
        proposals,
        ..Dream::default()
    }))
}

impl Operation {
    fn paths(&self) -> impl Iterator<Item = &NotePath> {
        self.written.iter().chain(self.removed.keys())
    }

    fn and(mut self, other: Self) -> Self {
        self.action = self.action.min(other.action);
        self.written.extend(other.written);
        self.removed.extend(other.removed);
        self.reasons.extend(other.reasons);
        self
    }
}

fn paths_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(path) => {
            Vec::from_iter((is_markdown(path) && path.split(' ').count() < 6).then_some(path.as_str()))
        }
        Value::Array(items) => items.iter().flat_map(paths_in).collect(),
        Value::Object(keys) => ["path", "file"].iter().filter_map(|key| keys.get(*key)).flat_map(paths_in).collect(),
        _ => Vec::new(),
    }
}

impl Reader<'_> {
    fn page(&self, written: &str) -> Result<NotePath> {
        let path = written.replace('\\', "/");
        let path = path
            .trim_start_matches("./")
            .trim_start_matches("aiwiki/")
            .trim_start_matches(&format!("{PROPOSED}/{}/", self.id));
        NotePath::new(path)
            .filter(|path| self.open.may_write(path, Action::Revise))
            .with_context(|| format!("{written} is not a page of the wiki"))
    }

    /// Whether the overlay's copy differs both from what the dream saw and from what is there now.
    fn is_changed(&self, path: &NotePath) -> bool {
        let hash = self.overlay.get(path).map(|page| page.hash());
        !is_index(path)
            && hash.is_some()
            && hash != self.hashes.get(path).copied()
            && hash != self.live.get(path).map(|page| page.hash())
    }

    fn operation(&self, written: &Value) -> Result<Operation> {
        let keys = written.as_object().context("it is not an object")?;
        let text = |names: &[&str]| names.iter().find_map(|name| keys.get(*name)?.as_str());
        let name = text(&["op", "operation", "action"]).context("it has no `op`")?.to_lowercase();
        let action = match name.as_str() {
            "delete" | "remove" => Action::Prune,
            "move" => Action::Rename,
            name => name
                .parse()
                .ok()
                .filter(|action| matches!(action, Action::Merge | Action::Prune | Action::Promote | Action::Rename))
                .unwrap_or(Action::Revise),
        };
        let mut operation = Operation {
            action,
            reasons: Vec::from_iter(
                text(&["reason", "rationale", "note", "summary", "why", "description"]).map(String::from),
            ),
            ..Operation::default()
        };
        let (mut sources, mut named) = (Vec::new(), Vec::new());
        for (key, value) in keys {
            let is_subject = SUBJECT_KEYS.contains(&key.as_str());
            let is_source =
                SOURCE_KEYS.contains(&key.as_str()) || (is_subject && (action == Action::Prune || value.is_array()));
            for path in paths_in(value) {
                match self.page(path) {
                    Ok(path) if is_index(&path) => {}
                    Ok(path) if is_source => sources.push(path),
                    Ok(path) => named.push(path),
                    Err(cause)
                        if is_source
                            || is_subject
                            || ["to", "into", "result", "output", "dest", "destination"].contains(&key.as_str()) =>
                    {
                        return Err(cause);
                    }
                    Err(_) => {}
                }
            }
        }
        let is_proposed =
            |path: &&NotePath| self.overlay.get(path).is_some_and(|page| Some(&page.hash()) != self.hashes.get(*path));
        if action == Action::Prune {
            ensure!(!sources.is_empty(), "it prunes no page that can be told from its keys");
            if let Some(kept) = sources.iter().find(is_proposed) {
                bail!("it prunes {kept}, yet the dream holds a new text for it");
            }
            let successor = named.into_iter().find(|path| self.live.get(path).is_some());
            operation.removed.extend(sources.into_iter().map(|path| (path, successor.clone())));
        } else {
            operation.written.extend(named.iter().chain(&sources).filter(is_proposed).cloned());
            let result = named.iter().chain(&sources).find(is_proposed).cloned();
            ensure!(
                result.is_some() || (action == Action::Revise && named.is_empty() && sources.is_empty()),
                "the dream holds no file for the result of its {name}"
            );
            let gone = sources
                .into_iter()
                .filter(|path| action != Action::Revise && !operation.written.contains(path))
                .collect_vec();
            operation.removed.extend(gone.into_iter().map(|path| (path, result.clone())));
        }
        let was_there = |path: &NotePath| {
            self.live.exists(path)
                || self.hashes.contains_key(path)
                || self.open.ledger.entries.iter().any(|entry| entry.dream == self.id && entry.targets.contains(path))
        };
        match operation.removed.keys().find(|path| !was_there(path)) {
            Some(missing) => bail!("it names {missing}, which is not in the wiki"),
            None => Ok(operation),
        }
    }

    fn base(&self, path: &NotePath) -> Base {
        match self.hashes.get(path) {
            Some(hash) => Base::Known(*hash),
            None if self.live.modified(path).is_some_and(|modified| modified > self.written_at) => Base::Overtaken,
            None => Base::Unknown,
        }
    }

    fn proposal(&self, operation: &Operation) -> Proposal {
        let pages = operation
            .written
            .iter()
            .filter(|path| !operation.removed.contains_key(*path))
            .filter_map(|path| self.overlay.get(path))
            .collect_vec();
        let writes = pages.iter().map(|page| {
            let (path, text) = (page.path.clone(), page.text.clone());
            if self.hashes.contains_key(&path) || self.live.exists(&path) {
                Edit::Rewrite { base: self.base(&path), path, text }
            } else {
                Edit::Create { path, text }
            }
        });
        // A page that one operation writes and the next merges away is never made.
        let last = |path: &NotePath| {
            std::iter::successors(Some(path.clone()), |path| operation.removed.get(path)?.clone())
                .take(20)
                .find(|path| !operation.removed.contains_key(path))
        };
        let real = operation.removed.keys().filter(|path| self.live.exists(path) || !operation.written.contains(*path));
        let deletions =
            real.map(|path| Edit::Delete { path: path.clone(), base: self.base(path), successor: last(path) });
        let targets = operation.paths().unique().collect_vec();
        let about = [self.id.as_str()].into_iter().chain(pages.iter().map(|page| page.text.as_str())).join("\n");
        let reason = Some(operation.reasons.join(" ")).filter(|reason| !reason.is_empty());
        let evidence = targets.iter().map(|path| {
            Evidence::on(
                path,
                if operation.removed.contains_key(*path) {
                    "named by the manifest, and removed"
                } else {
                    "written by the dream"
                },
            )
        });
        let proposal = Proposal::new(
            operation.action,
            &targets,
            &about,
            reason.unwrap_or_else(|| format!("The dream gives no reason for this {}.", operation.action)),
        );
        Proposal { origin: Origin::WikiAgent, author: Some("an agent".into()), ..proposal }
            .editing(writes.chain(deletions))
            .backed(Confidence::Med, evidence)
    }
}
