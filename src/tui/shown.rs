//! What the right-hand side shows for each kind of row.
//!
//! It is worked out when the selection or the store changes, and kept, so drawing a frame plans and compares nothing.

use std::time::Instant;

use itertools::Itertools;

use super::document::{Document, Extent, File, Mark};
use super::listing::RowKey;
use crate::kinds::memory::load::loaded_lines;
use crate::note::Note;
use crate::notebook::ledger::Entry;
use crate::plan::Change;
use crate::review::{Item, LoadedStore, Preview, undo};
use crate::store::Load;

#[derive(Default)]
pub struct Shown {
    /// The row that it is for.
    pub key: Option<RowKey>,
    /// Only a waiting proposal has one.
    pub preview: Option<Preview>,
    pub document: Document,
    /// When its diff last changed under the reviewer's eyes.
    pub changed_at: Option<Instant>,
}

impl Shown {
    /// `None` unless it shows a proposal that can be applied.
    pub fn changes(&self) -> Option<&Vec<Change>> {
        let plan = self.preview.as_ref()?.plan.as_ref().ok()?;
        Some(&plan.changes)
    }
}

/// The diffs that accepting would make, then any edit that no longer applies, then the notes that stay as they are.
pub fn files_of_proposal(item: &Item, preview: &Preview) -> Vec<File> {
    let extent = if item.loaded.open.kind.profile().notes_can_go_stale { Extent::Excerpts } else { Extent::Whole };
    let planned = preview.plan.iter().flat_map(|plan| &plan.changes);
    let (_, dropped) = preview.corrected_and_dropped(item.proposal());
    let dropped = dropped.into_iter().cloned().collect_vec();
    let mut files = Vec::new();
    for change in planned.chain(&preview.stranded) {
        files.push(File::of_change(change, &dropped, extent));
    }
    for note in item.unshown(preview) {
        files.push(unchanged_note(&note, preview, extent));
    }
    files
}

fn unchanged_note(note: &Note, preview: &Preview, extent: Extent) -> File {
    let own_evidence = preview.evidence.iter().filter(|evidence| evidence.path.as_ref() == Some(&note.path));
    let cited = own_evidence.filter_map(|evidence| evidence.line).collect_vec();
    let mut file = File::numbered(note.path.as_str(), "unchanged", &note.text);
    file.mark(Mark::Cited, |line| line.new.is_some_and(|number| cited.contains(&number)));
    // With no cited line there is nothing to take excerpts around.
    if file.has_cited_line() {
        file.extent = extent;
    }
    file
}

/// The diffs that a decision made.
pub fn files_of_entry(loaded: &LoadedStore, entry: &Entry) -> Vec<File> {
    match undo::changes_of(loaded, entry) {
        Some(changes) => changes.iter().map(|change| File::of_change(change, &[], Extent::Excerpts)).collect(),
        None => vec![File::prose("diff", "The copies that this diff needs were dropped by `dreamwalk gc`.")],
    }
}

/// The store's index, its rules and what a check found, as far as it has them.
pub fn files_of_store(loaded: &LoadedStore, findings: &[String]) -> Vec<File> {
    let mut files = Vec::new();
    if let Ok(live) = loaded.open.live() {
        if let Some((index, load)) = loaded.open.kind.load(live) {
            files.push(index_as_loaded(index, load));
        }
        if let Some(rules) = loaded.open.kind.rules(live) {
            files.push(File::numbered(rules.path.as_str(), "the store's rules", &rules.text));
        }
    }
    if !findings.is_empty() {
        files.push(File::prose("findings", &findings.join("\n")));
    }
    files
}

fn index_as_loaded(index: &Note, load: Load) -> File {
    let mut file = File::numbered(index.path.as_str(), "as the agent loads it", &index.text);
    let numbers = loaded_lines(index).map(|(number, _)| number).collect_vec();
    file.keep_only_lines(&numbers);
    if let Some(first_unloaded) = load.cut_at {
        file.mark(Mark::Unloaded, |line| line.new.is_some_and(|number| number >= first_unloaded));
    }
    file
}
