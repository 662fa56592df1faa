//! Writing a dream, and taking over from the ones before it.
//!
//! The new dream is on disk before any older one is retired, so a crash never leaves a proposal with no dream. A pass
//! that finds exactly what already waits writes no new one.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::digest::Digest;
use super::rank::Selection;
use crate::analysis::secret;
use crate::dream::{Action, Dream, FORMAT, Finding, Generator, Proposal};
use crate::inbox::waiting::{Waiting, mirrored};
use crate::interop::{self, Counts, Outcome};
use crate::note::text::{capitalised, count};
use crate::note::{Hash, short_id};
use crate::notebook::dreams::{self, Retired, Shelf};
use crate::notebook::ledger::Ledger;
use crate::notebook::{disk, folders_in};
use crate::plan::{self, History, Intent};
use crate::rules::Pass;
use crate::store::{Snapshot, name_of};
use crate::workspace::OpenStore;

/// How much of a hash of the store's name ends a dream's id, to tell apart the dreams of one second.
const STORE_MARK_LENGTH: usize = 4;
/// A summary names this many proposals of each action, and counts the rest.
const MOST_LABELS: usize = 2;

/// The shelf as the pass found it.
pub struct Earlier {
    /// Newest first.
    pub dreams: Vec<Arc<Dream>>,
    pub waiting: Vec<Waiting>,
}

/// What a pass has to put on the shelf.
pub struct NewDream {
    pub provider: String,
    pub job_id: Option<String>,
    pub selection: Selection,
    /// The store with every proposal accepted.
    pub after: Snapshot,
    pub findings: Vec<Finding>,
}

/// Call this with the lock held.
pub fn write(open: &OpenStore, pass: &Pass, new: NewDream, earlier: &Earlier, digest: &mut Digest) -> Result<()> {
    let NewDream { provider, job_id, selection, after, findings } = new;
    let Selection { mut proposals, dropped, held_back } = selection;
    for proposal in &mut proposals {
        proposal.since = earlier.waiting.iter().find(|old| old.proposal().id == proposal.id).map(Waiting::since);
    }
    digest.held_back = held_back.len();
    digest.dropped = dropped.len();
    if proposals.is_empty()
        && let Some(first) = dropped.first()
    {
        // With no dream to keep it in, the reason is said here.
        digest.remarks.push(format!("{}: {}", first.targets.iter().join(" and "), first.reason));
    }
    let outcome = Outcome {
        options: pass.options,
        focus: &pass.focus,
        live: pass.live,
        findings: &findings,
        after: &after,
        held_back: &held_back.concat(),
        counts: counts(open, pass.live, &after),
    };
    let shelver = Shelver { open, shelf: open.shelf()?, earlier };
    shelver.shelf.clear_staged();
    let retired = dreams::retired(&open.notebook)?;
    let same_dream = shelver.dream_with(&proposals);
    if let Some(same) = same_dream {
        digest.dream = Some(Dream { proposals, ..same.clone() });
    } else if !proposals.is_empty() {
        let remarks = digest.remarks.clone();
        let dream =
            Dream { provider, job_id, proposals, dropped, remarks, held_back: held_back.len(), ..Dream::default() };
        digest.dream = Some(shelver.add(dream, &outcome, &retired)?);
        digest.is_new = true;
    }
    shelver.retire_all_but(same_dream, retired)?;

    let protocol = interop::protocol(open);
    // A note that only some rules have seen must be taken up again.
    if pass.options.asks_for_all_rules() {
        protocol.after_pass(open, &outcome)?;
        pass.focus.remember(open)?;
    }
    protocol.settle(&open.reopen()?)?;
    digest.closing_line = protocol.closing_line(digest.dream.as_ref().map(|dream| (dream, &outcome)));
    Ok(())
}

struct Shelver<'a> {
    open: &'a OpenStore,
    shelf: Shelf,
    earlier: &'a Earlier,
}

impl Shelver<'_> {
    /// The dream in which exactly these proposals already wait.
    fn dream_with(&self, proposals: &[Proposal]) -> Option<&Dream> {
        let mut on_the_shelf = self.earlier.dreams.iter().filter(|dream| !dream.is_handed_in());
        let newest = on_the_shelf.find(|dream| dream.is_ours() || self.shelf.shared)?;
        let its_own = self.waiting_in(newest).filter(|waiting| !waiting.is_hand_edit());
        let is_same = its_own.map(Waiting::proposal).map(essence).sorted().eq(proposals.iter().map(essence).sorted());
        if is_same && !proposals.is_empty() && self.is_seen_by_other_tool(newest) { Some(newest) } else { None }
    }

    /// A tool that shares the shelf reads only its last folder.
    fn is_seen_by_other_tool(&self, dream: &Dream) -> bool {
        if !self.shelf.shared {
            return true;
        }
        let last =
            folders_in(&self.shelf.folder).into_iter().rfind(|folder| dreams::time_of(&name_of(folder)).is_some());
        last.as_ref() == Some(&dream.folder)
    }

    fn waiting_in(&self, dream: &Dream) -> impl Iterator<Item = &Waiting> {
        self.earlier.waiting.iter().filter(|waiting| waiting.dream.id == dream.id)
    }

    /// Names `dream`, completes it and writes it.
    fn add(&self, dream: Dream, outcome: &Outcome, retired: &Retired) -> Result<Dream> {
        let Self { open, shelf, .. } = self;
        let store_mark = short_id([open.store.name.as_str()]);
        let used_ids = retired.keys().chain(open.ledger.entries.last().map(|entry| &entry.dream));
        let id = shelf.next_id(open.clock.now(), &store_mark[..STORE_MARK_LENGTH], used_ids);
        let mut dream = Dream {
            version: FORMAT,
            generator: Generator::Dreamwalk,
            folder: shelf.folder.join(&id),
            id,
            created_at: open.clock.now(),
            trigger: outcome.options.trigger,
            summary: summary(&dream.proposals),
            ledger_length: open.ledger.entries.len(),
            ..dream
        };
        let mut files = self.mirror(outcome, &mut dream);
        let record = interop::protocol(open).record(open, outcome, &mut dream)?;
        files.extend(record.files);
        shelf.write(&dream, record.manifest, &files)?;
        Ok(dream)
    }

    /// The files as they would be, by their names in the dream's folder. Their hashes go into `dream`, with those of
    /// every note that it might touch.
    fn mirror(&self, Outcome { live, after, .. }: &Outcome, dream: &mut Dream) -> Vec<(String, String)> {
        let changed = after.changed_since(live);
        let touched = changed.iter().chain(dream.proposals.iter().flat_map(|proposal| &proposal.targets));
        dream.base_file_hashes = touched.filter_map(|path| Some((path.clone(), live.get(path)?.hash()))).collect();
        let notes = changed.par_iter().filter_map(|path| after.get(path));
        let masked: Vec<_> = notes.map(|note| (note, secret::mask(&note.text).into_owned())).collect();
        let mut files = Vec::new();
        for (note, text) in masked {
            dream.proposed_file_hashes.insert(note.path.clone(), Hash::of(&text));
            files.push((mirrored(&self.shelf, &note.path), text));
        }
        files
    }

    /// Marks our older dreams as taken over, so that their proposals wait no longer.
    fn retire_all_but(&self, current: Option<&Dream>, mut retired: Retired) -> Result<()> {
        let ours = self.earlier.dreams.iter().map(AsRef::as_ref).filter(|dream: &&Dream| dream.is_ours());
        let older = ours.filter(|old| current.is_none_or(|current| current.id != old.id)).collect_vec();
        let retired_before = retired.len();
        for old in &older {
            // An undo makes a proposal of a retired dream wait again, until that dream is retired anew.
            let was_reopened = self.waiting_in(old).any(|waiting| !waiting.is_hand_edit());
            if was_reopened || !retired.contains_key(&old.id) {
                retired.insert(old.id.clone(), self.open.ledger.entries.len());
            }
        }
        let some_still_wait = self.earlier.waiting.iter().any(|waiting| retired.contains_key(&waiting.dream.id));
        if retired.len() == retired_before && !some_still_wait {
            return Ok(());
        }
        dreams::retire(&self.open.notebook, &retired)?;
        self.remove_unneeded(&older)
    }

    /// A retired dream is still needed to undo a decision on it, or for a file that someone edited in it.
    fn remove_unneeded(&self, retired: &[&Dream]) -> Result<()> {
        if self.shelf.shared {
            return Ok(());
        }
        // A decision may have been made while this pass ran.
        let ledger = Ledger::read(&self.open.notebook)?;
        for old in retired {
            let was_decided_on = ledger.entries.iter().any(|entry| entry.dream == old.id);
            let may_be_edited = old.has_unread_files || self.waiting_in(old).any(Waiting::is_hand_edit);
            if !was_decided_on && !may_be_edited && old.folder.exists() {
                disk::remove_folder(&old.folder)?;
            }
        }
        Ok(())
    }
}

/// What makes two proposals the same: the id, how many stances were taken, and the edits.
fn essence(proposal: &Proposal) -> (&str, usize, String) {
    (&proposal.id, proposal.stances.len(), serde_json::to_string(&proposal.members).unwrap_or_default())
}

/// The store as it would be with all of `proposals` accepted.
pub fn with_all_accepted(open: &OpenStore, live: &Snapshot, proposals: &[Proposal]) -> Snapshot {
    let mut history = History::of(&open.ledger);
    let mut store = live.clone();
    // Merges touch no common note, so they are planned together, and a large index is read once for all.
    for run in proposals.chunk_by(|a, b| a.action == Action::Merge && b.action == Action::Merge) {
        let members = run.iter().flat_map(|proposal| &proposal.members).cloned().collect();
        if let Ok(plan) = plan::plan(open, &store, &history, &Intent { members, ..Intent::from(&run[0]) }) {
            history.add(&plan);
            store = plan.after;
        }
    }
    store
}

fn counts(open: &OpenStore, live: &Snapshot, after: &Snapshot) -> Counts {
    let mut counts = Counts::default();
    for path in after.changed_since(live) {
        match (live.get(&path), after.get(&path)) {
            (_, Some(note)) if !open.role(note).is_analysed() => {}
            (None, _) => counts.new += 1,
            (_, None) => counts.deleted += 1,
            _ => counts.changed += 1,
        }
    }
    counts
}

/// Reads like a commit message: "Merge ci-hangs; relink 3 citations; repair 4 headers."
pub fn summary(proposals: &[Proposal]) -> String {
    let mut clauses = Vec::new();
    for action in proposals.iter().map(|proposal| proposal.action).unique() {
        let with_action = proposals.iter().filter(|proposal| proposal.action == action);
        let labels = with_action.map(|proposal| proposal.label.as_str()).collect_vec();
        clauses.push(if labels.len() > MOST_LABELS {
            format!("{action} {} and {}", labels[..MOST_LABELS].join(", "), count(labels.len() - MOST_LABELS, "other"))
        } else {
            format!("{action} {}", labels.join(" and "))
        });
    }
    capitalised(&clauses.join("; ")) + "."
}
