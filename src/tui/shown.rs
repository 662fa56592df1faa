//! What the right-hand side shows for each kind of row.
//!
//! It is worked out when the selection or the store changes, and kept, so drawing a frame plans and compares nothing.

use std::sync::Arc;
use std::time::Instant;

use itertools::Itertools;

use super::document::{Document, Extent, File, Mark, Remark};
use super::listing::RowKey;
use crate::analysis::loss::Loss;
use crate::dream::Finding;
use crate::inbox::changes::Unseen;
use crate::interop::transcripts::Session;
use crate::kinds::memory::load::loaded_lines;
use crate::note::text::count;
use crate::note::{Note, NotePath};
use crate::notebook::ledger::Entry;
use crate::plan::{Change, hunks};
use crate::review::facets::tone_of;
use crate::review::notes::Query;
use crate::review::{Arrival, Inbox, Item, LoadedStore, Preview, startup, undo};
use crate::store::Load;

#[derive(Default)]
pub struct Shown {
    /// The row that it is for.
    pub key: Option<RowKey>,
    /// Only a waiting proposal has one.
    pub preview: Option<Preview>,
    /// Only a change has one.
    pub change: Option<(Arc<Unseen>, Loss)>,
    /// How many hunks the proposal or the change has.
    pub hunks: usize,
    /// The notes that a note links to.
    pub links: Vec<NotePath>,
    /// The notes that link to a note, or that reverting a change would relink.
    pub backlinks: Vec<NotePath>,
    /// The session that made the change, if a transcript tells.
    pub session: Option<Session>,
    /// Where the editor is to open, if not at the line in view.
    pub line_to_edit: Option<usize>,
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

    /// What a decision would be about, be it a proposal or someone else's change.
    pub fn diff(&self) -> Option<Vec<Change>> {
        match &self.change {
            Some((unseen, _)) => Some(unseen.changes()),
            None => self.changes().cloned(),
        }
    }
}

/// The diffs that accepting would make, then any edit that no longer applies, then the notes that stay as they are.
pub fn files_of_proposal(item: &Item, preview: &Preview) -> Vec<File> {
    let extent = if item.loaded.open.kind.profile().notes_can_go_stale { Extent::Excerpts } else { Extent::Whole };
    let planned = preview.plan.iter().flat_map(|plan| &plan.changes);
    let (_, dropped) = preview.corrected_and_dropped(item.proposal());
    let dropped = dropped.into_iter().cloned().collect_vec();
    let mut files = Vec::new();
    if let Some(Arrival { store, plan }) = &preview.arrival {
        let arriving = plan.changes.iter().map(|change| File::of_change(change, &[], extent));
        files.extend(
            arriving.map(|file| File { summary: format!("in {}, {}", store.open.store.name, file.summary), ..file }),
        );
    }
    for change in planned.chain(&preview.stranded) {
        files.push(File::of_change(change, &dropped, extent));
    }
    for note in item.unshown(preview) {
        files.push(unchanged_note(&note, preview, extent));
    }
    files
}

/// Those that it would apply, and those that the reviewer has unticked.
pub fn hunks_of_proposal(item: &Item, preview: &Preview) -> usize {
    let ticked = preview.plan.iter().map(|plan| hunks::of_plan(&plan.changes, item.proposal().edits()).len());
    ticked.sum::<usize>() + item.waiting.amendment.hunks_left_out.len()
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

pub fn files_of_change(unseen: &Unseen, loss: &Loss) -> Vec<File> {
    unseen.changes().iter().map(|change| File::of_change(change, &loss.lost, Extent::Excerpts)).collect()
}

/// The whole note, with each finding under its line and the matches of a search marked.
pub fn file_of_note(note: &Note, findings: &[&Finding], query: Option<Query>) -> File {
    let mut file = File::numbered(note.path.as_str(), "", &note.text);
    let remark =
        |finding: &&Finding| Remark { line: finding.line, tone: tone_of(finding), text: finding.claim().to_owned() };
    file.remarks = findings.iter().map(remark).collect();
    if let Some(query) = &query {
        let matches = query.lines_in(note).into_iter().map(|(number, _)| number).collect_vec();
        file.mark(Mark::Cited, |line| line.new.is_some_and(|number| matches.binary_search(&number).is_ok()));
        file.summary = count(matches.len(), "matching line");
    }
    file.searched = query;
    file
}

/// The diffs that a decision made, or those that it kept.
pub fn files_of_entry(loaded: &LoadedStore, entry: &Entry) -> Vec<File> {
    let is_kept = entry.is_on_a_change() && entry.files.is_empty();
    match if is_kept { undo::kept_by(loaded, entry) } else { undo::changes_of(loaded, entry) } {
        Some(changes) => changes.iter().map(|change| File::of_change(change, &[], Extent::Excerpts)).collect(),
        None => vec![File::prose("diff", "The copies that this diff needs were dropped by `dreamwalk gc`.")],
    }
}

/// What agents load of the store, its rules and what a check found, as far as it has them.
pub fn files_of_store(inbox: &Inbox, loaded: &LoadedStore, findings: &[String]) -> Vec<File> {
    let mut files = Vec::from_iter(
        startup::report(inbox, loaded).map(|report| File::prose("what each agent loads at the start", &report)),
    );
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
