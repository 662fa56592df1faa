//! What a pass is asked to do, and which notes it takes up.
//!
//! A pass always reads the whole store. Its focus only limits the notes that it makes proposals about. When a bound
//! leaves notes over, the next pass goes on from there, so that every note has its turn.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use super::open::OpenStore;
use crate::dream::Trigger;
use crate::note::NotePath;
use crate::store::Snapshot;

/// The notebook's file that names the last note which a bounded pass took up.
const PROGRESS: &str = "progress.json";
/// Few enough proposals to review in one sitting.
const DEFAULT_LIMIT: usize = 12;

#[derive(Clone, Debug)]
pub struct Options {
    /// How many new proposals a store may get. 0 is no limit.
    pub limit: usize,
    pub trigger: Trigger,
    /// The files and folders to take up, as the user wrote them. Without any, the whole store is in scope.
    pub scopes: Vec<String>,
    /// How many files to take up. 0 is no limit.
    pub max: Option<usize>,
    /// The names of the rules to run. With none, all of them run.
    pub rules: Vec<String>,
    /// Whether a memory index may hold nothing but headings and short pointers, however much room it has.
    pub strict: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            limit: DEFAULT_LIMIT,
            trigger: Trigger::Manual,
            scopes: Vec::new(),
            max: None,
            rules: Vec::new(),
            strict: false,
        }
    }
}

impl Options {
    pub fn asks_for_all_rules(&self) -> bool {
        self.rules.is_empty()
    }

    /// Whether the user wants even the fixes that an ordinary dream spares them.
    pub fn asks_for_every_fix(&self) -> bool {
        self.strict || !self.asks_for_all_rules()
    }

    pub fn asks_for_rule(&self, name: &str) -> bool {
        self.asks_for_all_rules() || self.rules.iter().any(|asked| asked == name)
    }

    /// Whether the note at `path` is in scope. `store` is the name of its store's folder.
    pub fn has_in_scope(&self, store: &str, path: &NotePath) -> bool {
        self.scopes.is_empty() || self.scopes.iter().any(|scope| scope_covers(scope, store, path))
    }
}

/// A scope may be written from the store's root (`raw`) or from the folder above it (`aiwiki/raw`).
fn scope_covers(scope: &str, store: &str, path: &NotePath) -> bool {
    let scope = scope.trim_start_matches("./").trim_end_matches('/');
    let is_whole_store = scope.is_empty() || scope == "." || scope == store;
    if is_whole_store || is_at_or_under(path, scope) || path.is_written_as(scope) {
        return true;
    }
    let from_store_root = scope.strip_prefix(store).and_then(|rest| rest.strip_prefix('/'));
    from_store_root.is_some_and(|scope| is_at_or_under(path, scope))
}

fn is_at_or_under(path: &NotePath, scope: &str) -> bool {
    path.as_str() == scope || path.is_in(scope)
}

/// The notes that a pass makes proposals about. It still reads the others.
#[derive(Debug, Default)]
pub struct Focus {
    /// `None` is all of them.
    pub only: Option<BTreeSet<NotePath>>,
    /// One more note, which is taken up whatever the scope and the bound.
    pub also: Option<NotePath>,
    /// How many notes a bound left for the next pass.
    pub left: usize,
    /// Those of `only` that an earlier pass took up, and that have changed since.
    pub taken_up_before: BTreeSet<NotePath>,
    /// Set when the next pass is to go on after the last of `only`.
    takes_turns: bool,
}

impl Focus {
    /// The first `most` of `paths`. 0 is no limit.
    pub fn on(mut paths: Vec<NotePath>, most: usize) -> Self {
        let wanted = paths.len();
        if most > 0 {
            paths.truncate(most);
        }
        let left = wanted - paths.len();
        Self { only: Some(paths.into_iter().collect()), left, ..Self::default() }
    }

    /// The notes in scope. With `most`, that many of them, going on from where the last pass stopped.
    pub fn in_turn(open: &OpenStore, live: &Snapshot, options: &Options, most: Option<usize>) -> Result<Self> {
        if options.scopes.is_empty() && most.is_none() {
            return Ok(Self::default());
        }
        let store = open.store.folder_name();
        let mut paths = live
            .notes()
            .filter(|note| open.role(note).is_analysed() && options.has_in_scope(&store, &note.path))
            .map(|note| note.path.clone())
            .collect_vec();
        let Some(most) = most else { return Ok(Self::on(paths, 0)) };
        let stopped_at: Option<NotePath> = open.notebook.read(PROGRESS)?;

        // If no note comes after the place where the last pass stopped, the round starts again.
        if let Some(stopped_at) = stopped_at
            && paths.last().is_some_and(|last| *last > stopped_at)
        {
            paths.retain(|path| *path > stopped_at);
        }
        Ok(Self { takes_turns: true, ..Self::on(paths, most) })
    }

    /// Records where the next pass is to go on.
    pub fn remember(&self, open: &OpenStore) -> Result<()> {
        if !self.takes_turns {
            return Ok(());
        }
        match self.only.as_ref().and_then(BTreeSet::last) {
            Some(last) if self.left > 0 => open.notebook.write(PROGRESS, last),
            _ => open.notebook.remove(PROGRESS),
        }
    }

    pub fn has(&self, path: &NotePath) -> bool {
        let Some(only) = &self.only else { return true };
        only.contains(path) || self.also.as_ref() == Some(path)
    }

    /// Whether one of `paths` is in focus. A focus on all notes accepts even an empty list.
    pub fn has_any(&self, paths: &[NotePath]) -> bool {
        self.only.is_none() || paths.iter().any(|path| self.has(path))
    }
}
