//! The `operations` in the manifest of an agent's dream.
//!
//! A model writes them, with no fixed keys, so we go by the keys that models tend to choose. Where in doubt a page
//! stays: one is removed only if the operation names it under a key that means "source".

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde_json::{Map, Value};

use super::overlay::Overlay;
use crate::dream::Action;
use crate::kinds::wiki::layout::is_index;
use crate::note::{NotePath, is_markdown};

const NAME_KEYS: [&str; 3] = ["op", "operation", "action"];
const REASON_KEYS: [&str; 6] = ["reason", "rationale", "note", "summary", "why", "description"];
/// The keys for the pages that an operation starts from. `superseded_by`, say, is not one: its page must stay.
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
/// The keys for the page that an operation makes.
const RESULT_KEYS: [&str; 6] = ["to", "into", "result", "output", "dest", "destination"];
/// The keys that mean the sources when pruning or when they hold a list, and that may mean the result otherwise.
const AMBIGUOUS_KEYS: [&str; 6] = ["path", "file", "page", "target", "targets", "merged"];
/// A longer string is taken for a sentence that happens to end in a file name.
const MAX_WORDS_IN_PATH: usize = 5;

/// Changes to pages that belong together, and so are decided together.
#[derive(Default)]
pub struct Operation {
    pub action: Action,
    pub written: BTreeSet<NotePath>,
    /// Each removed page, with the page that takes its place if there is one.
    pub removed: BTreeMap<NotePath, Option<NotePath>>,
    pub reasons: Vec<String>,
}

impl Operation {
    pub fn paths(&self) -> impl Iterator<Item = &NotePath> {
        self.written.iter().chain(self.removed.keys())
    }

    fn shares_a_page_with(&self, other: &Self) -> bool {
        self.paths().any(|path| other.paths().contains(path))
    }

    fn joined_with(mut self, other: Self) -> Self {
        // `Action` lists the destructive actions first, so the gravest of the two names the whole.
        self.action = self.action.min(other.action);
        self.written.extend(other.written);
        self.removed.extend(other.removed);
        self.reasons.extend(other.reasons);
        self
    }
}

/// The manifest's operations, with those that share a page joined into one. A bad one adds a line to `faults`.
pub fn read_all(overlay: &Overlay, manifest: &Map<String, Value>, faults: &mut Vec<String>) -> Result<Vec<Operation>> {
    let listed = match manifest.get("operations") {
        None | Some(Value::Null) => return Ok(Vec::new()),
        Some(Value::Array(listed)) => listed,
        Some(_) => bail!("its `operations` is not a list"),
    };
    let mut operations = Vec::new();
    for (index, written) in listed.iter().enumerate() {
        match read(overlay, written) {
            Ok(operation) => add_or_join(&mut operations, operation),
            Err(cause) => faults.push(format!("operation {} is left out: {cause:#}", index + 1)),
        }
    }
    Ok(operations)
}

/// The dream holds only the final text of each page, so operations on the same page cannot be decided apart.
fn add_or_join(operations: &mut Vec<Operation>, new: Operation) {
    let touches_no_page = new.paths().next().is_none();
    if touches_no_page {
        return;
    }
    let overlapping = operations.extract_if(.., |earlier| earlier.shares_a_page_with(&new));
    match overlapping.reduce(Operation::joined_with) {
        Some(earlier) => operations.push(earlier.joined_with(new)),
        None => operations.push(new),
    }
}

fn read(overlay: &Overlay, written: &Value) -> Result<Operation> {
    let keys = written.as_object().context("it is not an object")?;
    let name = first_text(keys, &NAME_KEYS).context("it has no `op`")?.to_lowercase();
    let action = action_called(&name);
    let pages = NamedPages::read(overlay, keys, action)?;
    let mut operation = match action {
        Action::Prune => pruning(overlay, pages)?,
        _ => writing(overlay, pages, action, &name)?,
    };
    if let Some(reason) = first_text(keys, &REASON_KEYS) {
        operation.reasons.push(reason.to_owned());
    }
    for path in operation.removed.keys() {
        let was_in_wiki = overlay.exists_or_was_read(path) || overlay.has_decision_on(path);
        ensure!(was_in_wiki, "it names {path}, which is not in the wiki");
    }
    Ok(operation)
}

/// The string under the first of `names` that has one.
fn first_text<'a>(keys: &'a Map<String, Value>, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| keys.get(*name)?.as_str())
}

/// A name that we do not know is a `revise`, which removes nothing.
fn action_called(name: &str) -> Action {
    match name {
        "merge" => Action::Merge,
        "prune" | "delete" | "remove" => Action::Prune,
        "promote" => Action::Promote,
        "rename" | "move" => Action::Rename,
        _ => Action::Revise,
    }
}

/// An operation that removes its sources, and writes nothing.
fn pruning(overlay: &Overlay, pages: NamedPages) -> Result<Operation> {
    ensure!(!pages.sources.is_empty(), "it prunes no page that can be told from its keys");
    if let Some(kept) = pages.sources.iter().find(|path| overlay.has_new_text(path)) {
        bail!("it prunes {kept}, yet the dream holds a new text for it");
    }
    let successor = pages.others.into_iter().find(|path| overlay.live.get(path).is_some());
    let removed = pages.sources.into_iter().map(|path| (path, successor.clone())).collect();
    Ok(Operation { action: Action::Prune, removed, ..Operation::default() })
}

/// An operation that writes each named page that the dream has a new text for. Unless it is a `revise`, it removes
/// the rest of its sources.
fn writing(overlay: &Overlay, pages: NamedPages, action: Action, name: &str) -> Result<Operation> {
    let named = pages.others.iter().chain(&pages.sources);
    let written = named.filter(|path| overlay.has_new_text(path)).cloned().collect_vec();
    let result = written.first().cloned();
    let is_only_a_remark = action == Action::Revise && pages.others.is_empty() && pages.sources.is_empty();
    ensure!(result.is_some() || is_only_a_remark, "the dream holds no file for the result of its {name}");

    let mut operation = Operation { action, written: written.into_iter().collect(), ..Operation::default() };
    if action != Action::Revise {
        let replaced = pages.sources.into_iter().filter(|path| !operation.written.contains(path));
        operation.removed = replaced.map(|path| (path, result.clone())).collect();
    }
    Ok(operation)
}

/// What a key says of the pages under it.
#[derive(Clone, Copy, PartialEq)]
enum KeyMeaning {
    Source,
    Result,
    /// The key is not one that we know, so its value may be no page at all.
    Unknown,
}

impl KeyMeaning {
    fn of(key: &str, value: &Value, action: Action) -> Self {
        if SOURCE_KEYS.contains(&key) {
            Self::Source
        } else if AMBIGUOUS_KEYS.contains(&key) {
            if action == Action::Prune || value.is_array() { Self::Source } else { Self::Result }
        } else if RESULT_KEYS.contains(&key) {
            Self::Result
        } else {
            Self::Unknown
        }
    }
}

/// The pages that one operation names, in the order of its keys. Indexes are left out.
#[derive(Default)]
struct NamedPages {
    sources: Vec<NotePath>,
    others: Vec<NotePath>,
}

impl NamedPages {
    /// Fails if a source or a result is no page of the wiki.
    fn read(overlay: &Overlay, keys: &Map<String, Value>, action: Action) -> Result<Self> {
        let mut pages = Self::default();
        for (key, value) in keys {
            let meaning = KeyMeaning::of(key, value, action);
            for written in paths_in(value) {
                match overlay.page_path(written) {
                    Ok(path) if is_index(&path) => {}
                    Ok(path) if meaning == KeyMeaning::Source => pages.sources.push(path),
                    Ok(path) => pages.others.push(path),
                    Err(_) if meaning == KeyMeaning::Unknown => {}
                    Err(cause) => return Err(cause),
                }
            }
        }
        Ok(pages)
    }
}

/// The paths of markdown files in a value: a string, an object with a `path` or a `file`, or a list of those.
fn paths_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) if looks_like_page_path(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(paths_in).collect(),
        Value::Object(keys) => ["path", "file"].iter().filter_map(|key| keys.get(*key)).flat_map(paths_in).collect(),
        _ => Vec::new(),
    }
}

fn looks_like_page_path(text: &str) -> bool {
    is_markdown(text) && text.split(' ').count() <= MAX_WORDS_IN_PATH
}
