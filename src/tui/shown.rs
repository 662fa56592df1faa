//! What the right-hand side shows for each kind of row.

use std::time::Instant;

use itertools::Itertools;

use super::document::{Document, File, Mark};
use crate::kinds::memory::load::loaded_lines;
use crate::note::Note;
use crate::notebook::ledger::Entry;
use crate::plan::Change;
use crate::review::{Item, LoadedStore, Preview, undo};

#[derive(Default)]
pub struct Shown {
    /// The row that it is for.
    pub key: Option<String>,
    pub preview: Option<Preview>,
    pub document: Document,
    /// When its diff last changed under the reviewer's eyes.
    pub changed_at: Option<Instant>,
}

impl Shown {
    /// `None` unless it shows a proposal that can be applied.
    pub fn changes(&self) -> Option<&Vec<Change>> {
        Some(&self.preview.as_ref()?.plan.as_ref().ok()?.changes)
    }
}

pub fn of_proposal(item: &Item, preview: &Preview) -> Vec<File> {
    let is_whole = !item.loaded.open.kind.profile().notes_can_go_stale;
    let changes = preview.plan.iter().flat_map(|plan| &plan.changes).chain(&preview.stranded);
    let unchanged = |note: &Note| {
        let own = preview.evidence.iter().filter(|evidence| evidence.path.as_ref() == Some(&note.path));
        let cited = own.filter_map(|evidence| evidence.line).collect_vec();
        let mut file = File::whole(note.path.as_str(), "unchanged", &note.text);
        file.mark(Mark::Cited, |line| line.new.is_some_and(|number| cited.contains(&number)));
        if is_whole { file } else { file.excerpted() }
    };
    let changed = changes.map(|change| File::of_change(change, &preview.loss.lost, is_whole));
    changed.chain(item.unshown(preview).iter().map(|note| unchanged(note))).collect()
}

pub fn of_entry(loaded: &LoadedStore, entry: &Entry) -> Vec<File> {
    match undo::changes_of(loaded, entry) {
        Some(changes) => changes.iter().map(|change| File::of_change(change, &[], false)).collect(),
        None => vec![File::prose("diff", "The copies that this diff needs were dropped by `dreamwalk gc`.")],
    }
}

pub fn of_store(loaded: &LoadedStore, findings: &[String]) -> Vec<File> {
    let (kind, live) = (loaded.open.kind, loaded.open.live().ok());
    let index = live.and_then(|live| kind.load(live)).map(|(index, load)| {
        let mut file = File::whole(index.path.as_str(), "as the agent loads it", &index.text);
        let loaded = loaded_lines(index).map(|(number, _)| number).collect_vec();
        file.retain(|number| loaded.binary_search(&number).is_ok());
        file.mark(Mark::Unloaded, |line| load.cut_at.is_some_and(|cut| line.new >= Some(cut)));
        file
    });
    let rules = live.and_then(|live| kind.rules(live));
    let rules = rules.map(|rules| File::whole(rules.path.as_str(), "the store's rules", &rules.text));
    let findings = (!findings.is_empty()).then(|| File::prose("findings", &findings.join("\n")));
    [index, rules, findings].into_iter().flatten().collect()
}
