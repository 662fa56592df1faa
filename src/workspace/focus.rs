//! What a pass is asked to do, and which notes it takes up.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use super::OpenStore;
use crate::dream::Trigger;
use crate::note::NotePath;
use crate::store::Snapshot;

const PROGRESS: &str = "progress.json";

#[derive(Clone, Debug)]
pub struct Options {
    /// How many new proposals a store may get. 0 is no limit.
    pub limit: usize,
    pub trigger: Trigger,
    pub scopes: Vec<String>,
    /// How many files to take up. 0 is no limit.
    pub max: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self { limit: 12, trigger: Trigger::Manual, scopes: Vec::new(), max: None }
    }
}

impl Options {
    pub fn has_in_scope(&self, store: &str, path: &NotePath) -> bool {
        let covers = |scope: &String| {
            let scope = scope.trim_start_matches("./").trim_end_matches('/');
            let inner = scope.strip_prefix(store).and_then(|rest| rest.strip_prefix('/')).unwrap_or(scope);
            matches!(scope, "" | ".")
                || scope == store
                || [scope, inner].iter().any(|scope| path.is_in(scope) || path.as_str() == *scope)
        };
        self.scopes.is_empty() || self.scopes.iter().any(covers)
    }
}

/// The notes that a pass makes proposals about. It still reads the others.
#[derive(Debug, Default)]
pub struct Focus {
    /// `None` is all of them.
    pub only: Option<BTreeSet<NotePath>>,
    /// One more, whatever the scope and the bound.
    pub also: Option<NotePath>,
    /// How many a bound left for the next pass.
    pub left: usize,
    /// Those of `only` that an earlier pass took up, and that have changed since.
    pub taken_up_before: BTreeSet<NotePath>,
    /// Set when the next pass is to go on after the last of `only`.
    takes_turns: bool,
}

impl Focus {
    pub fn on(mut paths: Vec<NotePath>, most: usize) -> Self {
        let left = if most == 0 { 0 } else { paths.len().saturating_sub(most) };
        paths.truncate(paths.len() - left);
        Self { only: Some(paths.into_iter().collect()), left, ..Self::default() }
    }

    /// The notes in scope. With `most`, that many of them, going on from where the last pass stopped.
    pub fn in_turn(open: &OpenStore, live: &Snapshot, options: &Options, most: Option<usize>) -> Result<Self> {
        if options.scopes.is_empty() && most.is_none() {
            return Ok(Self::default());
        }
        let store = open.store.folder_name();
        let in_scope =
            live.notes().filter(|note| open.role(note).is_analysed() && options.has_in_scope(&store, &note.path));
        let mut paths = in_scope.map(|note| note.path.clone()).collect_vec();
        let stopped_at: Option<NotePath> = open.notebook.read(PROGRESS)?.filter(|_| most.is_some());
        if paths.last() > stopped_at.as_ref() {
            paths.retain(|path| Some(path) > stopped_at.as_ref());
        }
        Ok(Self { takes_turns: most.is_some(), ..Self::on(paths, most.unwrap_or(0)) })
    }

    pub fn remember(&self, open: &OpenStore) -> Result<()> {
        match self.only.as_ref().and_then(BTreeSet::last) {
            _ if !self.takes_turns => Ok(()),
            Some(last) if self.left > 0 => open.notebook.write(PROGRESS, last),
            _ => open.notebook.remove(PROGRESS),
        }
    }

    pub fn has(&self, path: &NotePath) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(path)) || self.also.as_ref() == Some(path)
    }

    pub fn has_any(&self, paths: &[NotePath]) -> bool {
        self.only.is_none() || paths.iter().any(|path| self.has(path))
    }
}
