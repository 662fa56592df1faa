//! Dropping what the notebook no longer needs: old undo copies, amendments, answers of models, and decided dreams.
//!
//! What a waiting proposal or a recent decision needs is kept, with one exception: a copy that holds a secret which has
//! left the store goes at once. If the secret only left because its note was deleted, the note's copy stays.
//! The ledger is never shortened.

use std::collections::HashSet;
use std::path::Path;

use aho_corasick::AhoCorasick;
use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;

use super::load::{self, StoreWithItems};
use super::{Item, LoadedStore};
use crate::analysis::secret;
use crate::dream::{Action, Amendment, Dream, Generator, Origin, refuse};
use crate::inbox::changes;
use crate::inbox::waiting::{amendment_name, amendment_names};
use crate::note::Hash;
use crate::notebook::ledger::Entry;
use crate::notebook::{ANSWERS, Notebook, disk};
use crate::pipeline::fold_baseline;
use crate::store::read_text;
use crate::workspace::OpenStore;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Only count what would go.
    DryRun,
    Remove,
}

/// What a sweep dropped, or would drop.
#[derive(Default)]
pub struct Swept {
    pub copies: usize,
    /// Those among the copies that held a secret which the store no longer has.
    pub with_secrets: usize,
    pub dreams: usize,
    /// The decisions that can no longer be undone.
    pub now_final: Vec<Entry>,
}

/// A file among the notebook's undo copies.
struct UndoCopy {
    name: String,
    /// `None` if the file is not named for a hash, so that no entry can need it.
    hash: Option<Hash>,
    secrets: Vec<String>,
}

impl UndoCopy {
    fn holds_any(&self, secrets: &HashSet<String>) -> bool {
        self.secrets.iter().any(|secret| secrets.contains(secret))
    }

    fn is_among(&self, hashes: &HashSet<Hash>) -> bool {
        self.hash.is_some_and(|hash| hashes.contains(&hash))
    }
}

/// Drops what only decisions made up to `cutoff` need, and every copy of a secret that has left the store.
pub fn sweep(loaded: &LoadedStore, cutoff: Timestamp, mode: Mode) -> Result<Swept> {
    if !loaded.open.notebook.folder.exists() {
        return Ok(Swept::default());
    }
    let (_lock, StoreWithItems { loaded, items }) = load::for_writing(&loaded.open)?;
    let open = &loaded.open;
    if let Some(problem) = open.ledger.problems(&open.notebook).next() {
        refuse!("nothing was cleared in {}, since its ledger's {}", open.store.name, problem.message);
    }
    let recent = open.ledger.entries.iter().filter(|entry| entry.at > Some(cutoff)).collect_vec();

    let mut copies = read_copies(&open.notebook);
    let redacted = redacted_secrets(open);
    let removed_secrets = &redacted | &vanished_secrets(open, &copies)?;
    let mut needed = hashes_needed_by(&recent);
    // A rewrite that was handed in follows later edits from the text that it replaces.
    let handed_in = items.iter().filter(|item| item.waiting.is_handed_in());
    needed.extend(handed_in.flat_map(|item| item.waiting.dream.base_file_hashes.values()));
    let deletions = recent.iter().filter(|entry| entry.is_applied()).flat_map(|entry| &entry.files);
    let deleted = deletions.filter(|file| file.after.is_none()).filter_map(|file| file.before).collect();
    copies.retain(|copy| {
        let unwanted_secrets = if copy.is_among(&deleted) { &redacted } else { &removed_secrets };
        copy.holds_any(unwanted_secrets) || !copy.is_among(&needed)
    });
    let dreams = loaded.dreams.iter().filter(|dream| is_spent(dream, &items, &recent)).collect_vec();
    let swept = Swept {
        copies: copies.len(),
        with_secrets: copies.iter().filter(|copy| copy.holds_any(&removed_secrets)).count(),
        dreams: dreams.len(),
        now_final: decisions_that_need(open, &copies),
    };

    if mode == Mode::Remove {
        let mut files = copies.into_iter().map(|copy| copy.name).collect_vec();
        files.extend(spent_amendments(open, &items, &recent, &removed_secrets));
        files.extend(old_answers(&open.notebook, cutoff));
        remove(open, &files, dreams.iter().map(|dream| dream.folder.as_path()))?;
    }
    Ok(swept)
}

/// `files` are names in the notebook.
fn remove<'a>(open: &OpenStore, files: &[String], dream_folders: impl Iterator<Item = &'a Path>) -> Result<()> {
    // The baseline and the record of what was seen are brought up to date from the copies, so that comes before they go.
    fold_baseline(open)?;
    changes::fold_record(open)?;
    disk::clear_staged(&open.notebook.folder);
    open.notebook.make_copies_independent_of(files)?;
    for name in files {
        open.notebook.remove(name)?;
    }
    for folder in dream_folders {
        disk::remove_folder(folder)?;
    }
    Ok(())
}

fn read_copies(notebook: &Notebook) -> Vec<UndoCopy> {
    let mut copies = Vec::new();
    for (name, hash) in notebook.copies() {
        let secrets = hash.map(|hash| secrets_in_copy(notebook, hash)).unwrap_or_default();
        copies.push(UndoCopy { name, hash, secrets });
    }
    copies
}

fn secrets_in_copy(notebook: &Notebook, hash: Hash) -> Vec<String> {
    let Some(text) = notebook.copy(hash) else { return Vec::new() };
    secret::find(&text).into_iter().map(|secret| text[secret.span].to_owned()).collect()
}

/// The secrets in the files that were redacted.
fn redacted_secrets(open: &OpenStore) -> HashSet<String> {
    let mut removed = HashSet::new();
    let redactions = open.ledger.standing().filter(|(_, entry)| entry.action == Some(Action::Redact));
    for (_, redaction) in redactions {
        for hash in redaction.files.iter().filter_map(|file| file.before) {
            removed.extend(secrets_in_copy(&open.notebook, hash));
        }
    }
    removed
}

/// The secrets that a copy holds, and no note does any more.
fn vanished_secrets(open: &OpenStore, copies: &[UndoCopy]) -> Result<HashSet<String>> {
    let in_copies = copies.iter().flat_map(|copy| &copy.secrets).unique().collect_vec();
    let finder = AhoCorasick::new(&in_copies)?;
    let in_notes = open.live()?.notes().flat_map(|note| finder.find_overlapping_iter(&note.text));
    let still_there: HashSet<_> = in_notes.map(|found| in_copies[found.pattern().as_usize()]).collect();
    Ok(in_copies.iter().filter(|secret| !still_there.contains(*secret)).map(|secret| (*secret).clone()).collect())
}

fn hashes_needed_by(entries: &[&Entry]) -> HashSet<Hash> {
    let files = entries.iter().flat_map(|entry| &entry.files);
    let seen = entries.iter().flat_map(|entry| &entry.seen).flat_map(|seen| [seen.before, seen.after]);
    files.flat_map(|file| [file.before, file.after]).chain(seen).flatten().collect()
}

/// The standing decisions whose undo would restore a text from one of `copies`.
fn decisions_that_need(open: &OpenStore, copies: &[UndoCopy]) -> Vec<Entry> {
    let hashes: HashSet<Hash> = copies.iter().filter_map(|copy| copy.hash).collect();
    let mut decisions = Vec::new();
    for (_, entry) in open.ledger.standing() {
        let earlier = entry.files.iter().map(|file| file.before).chain(entry.seen.iter().map(|seen| seen.before));
        if earlier.flatten().any(|hash| hashes.contains(&hash)) {
            decisions.push(entry.clone());
        }
    }
    decisions
}

/// The saved amendments that neither a waiting proposal nor an undo can use.
fn spent_amendments(open: &OpenStore, waiting: &[Item], recent: &[&Entry], secrets: &HashSet<String>) -> Vec<String> {
    let notebook = &open.notebook;
    let mut needed: HashSet<String> = waiting.iter().map(|item| amendment_name(&item.proposal().id)).collect();
    // An undo brings an amendment back, so it stays as long as the decision's copies do.
    for name in recent.iter().map(|entry| amendment_name(&entry.proposal_id)).unique() {
        if !file_holds_any(&notebook.folder.join(&name), secrets) {
            needed.insert(name);
        }
    }
    let unneeded = amendment_names(open).into_iter().filter(|name| !needed.contains(name));
    unneeded.filter(|name| is_safe_to_remove(notebook, name)).collect()
}

fn file_holds_any(file: &Path, secrets: &HashSet<String>) -> bool {
    read_text(file).is_ok_and(|text| secrets.iter().any(|secret| text.contains(secret)))
}

/// An amendment that cannot be read may still hold the reviewer's text, so it stays.
fn is_safe_to_remove(notebook: &Notebook, amendment: &str) -> bool {
    notebook.read::<Amendment>(amendment).is_ok()
}

fn old_answers(notebook: &Notebook, cutoff: Timestamp) -> Vec<String> {
    let names = notebook.names_in(ANSWERS).into_iter().map(|name| format!("{ANSWERS}/{name}"));
    names.filter(|name| last_written(&notebook.folder.join(name)).is_some_and(|time| time <= cutoff)).collect()
}

fn last_written(file: &Path) -> Option<Timestamp> {
    let modified = file.metadata().ok()?.modified().ok()?;
    Timestamp::try_from(modified).ok()
}

/// Whether this is a dream that we wrote down, and that nothing has a use for any more.
fn is_spent(dream: &Dream, waiting: &[Item], recent: &[&Entry]) -> bool {
    // Our fix comes back if the proposal that replaced it is rejected.
    let replaces_its_fix = |item: &Item| item.proposal().replaces.iter().any(|replaced| replaced.dream == dream.id);
    let has_waiting_proposal = waiting.iter().any(|item| item.waiting.dream.id == dream.id || replaces_its_fix(item));
    let has_recent_decision = recent.iter().any(|entry| entry.dream == dream.id);
    // A dream that took over ctx's proposals is what keeps them from coming back.
    let took_over_from_ctx = dream.proposals.iter().any(|proposal| proposal.origin == Origin::Ctx);
    dream.generator == Generator::Dreamwalk
        && !dream.has_unread_files
        && !has_waiting_proposal
        && !has_recent_decision
        && !took_over_from_ctx
}
