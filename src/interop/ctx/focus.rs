//! Which ideas a pass takes up.
//!
//! As in ctx, an idea is triaged once for each text that it has. A pass takes up the ideas whose hash is not the one
//! in `state.json`, and records their hashes only when it has succeeded.

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;

use super::state::State;
use crate::interop::Outcome;
use crate::note::header;
use crate::note::text::BOM;
use crate::notebook::dreams::time_of;
use crate::notebook::names_in;
use crate::store::{Role, Snapshot, Store, read_text};
use crate::workspace::{Focus, OpenStore, Options};

/// How many ideas one pass takes up if neither `--max` nor `.ctxrc` says. It is ctx's own default.
const DEFAULT_MAX_IDEAS: usize = 50;

pub fn new_and_changed_ideas(open: &OpenStore, live: &Snapshot, options: &Options) -> Result<Focus> {
    let state = State::read(open)?;
    let store_name = open.store.folder_name();
    let untriaged = live
        .notes()
        .filter(|note| open.role(note) == Role::Note && options.has_in_scope(&store_name, &note.path))
        .filter(|idea| state.triaged_hash(&idea.path) != Some(idea.hash()))
        .map(|idea| idea.path.clone())
        .collect();
    let max_ideas = options.max.or_else(|| configured_max(&open.store)).unwrap_or(DEFAULT_MAX_IDEAS);

    let mut focus = Focus::on(untriaged, max_ideas);
    let taken_up = focus.only.iter().flatten();
    focus.taken_up_before = taken_up.filter(|path| state.triaged_hash(path).is_some()).cloned().collect();
    Ok(focus)
}

/// `dream.max`, the one setting that we take from `.ctxrc`. A 0 there counts as unset.
fn configured_max(store: &Store) -> Option<usize> {
    let text = read_text(&store.root.with_file_name(".ctxrc")).ok()?;
    let settings = header::strict(text.trim_start_matches(BOM)).ok()?;
    match settings["dream"]["max"].as_u64()? {
        0 => None,
        max => usize::try_from(max).ok(),
    }
}

/// Records the ideas that a pass took up. One whose proposal was held back is left for the next pass.
pub fn mark_triaged(open: &OpenStore, outcome: &Outcome) -> Result<()> {
    let taken_up = outcome.focus.only.iter().flatten();
    let triaged = taken_up
        .filter(|path| !outcome.held_back.contains(path))
        .filter_map(|path| outcome.live.get(path))
        .collect_vec();
    if triaged.is_empty() {
        return Ok(());
    }
    let mut state = State::read(open)?;
    let triaged_at = time_of_triage(open);
    for idea in triaged {
        state.mark_triaged(idea, triaged_at);
    }
    state.write(open)
}

/// The present, but never a time before the latest run. With an earlier time, the proposals of an older run would seem
/// to be about the text that was triaged just now.
fn time_of_triage(open: &OpenStore) -> Timestamp {
    let names = names_in(&open.notebook.folder);
    names.iter().filter_map(|name| time_of(name)).fold(open.clock.now(), Timestamp::max)
}
