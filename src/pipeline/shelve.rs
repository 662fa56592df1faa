//! Writing a dream, and taking over from the ones before it.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::Digest;
use super::rank::Selection;
use crate::analysis::secret;
use crate::dream::{Action, Dream, FORMAT, Finding, Generator, Proposal};
use crate::inbox::waiting::{Waiting, mirrored};
use crate::interop::{self, Counts, Outcome};
use crate::note::text::{capitalised, count};
use crate::note::{Hash, short_id};
use crate::notebook::dreams::{self, Shelf};
use crate::notebook::ledger::Ledger;
use crate::notebook::{disk, folders_in};
use crate::plan::{self, History, Intent};
use crate::rules::{Draft, Pass};
use crate::store::{Snapshot, name_of};

/// The pending proposals that this pass could not find again. The others it makes anew, under the same ids.
pub fn carried(pass: &Pass, waiting: &[Waiting], drafts: &[Draft]) -> Result<Vec<Proposal>> {
    let (open, history, is_shared) = (pass.open, History::of(&pass.open.ledger), pass.open.shelf()?.shared);
    let has_newer_rival = |old: &Proposal| {
        let mut rivals = drafts
            .iter()
            .map(|draft| &draft.proposal)
            .filter(|new| new.origin == old.origin && new.targets.iter().any(|path| old.targets.contains(path)));
        rivals.any(|new| new.author.is_some() || old.author.is_none())
    };
    let carry = |waiting: &Waiting| {
        let old = waiting.proposal();
        let applies = || plan::plan(open, pass.live, &history, &old.into()).is_ok();
        // Made anew under the same id, it takes the amendment with it.
        let is_renewed = || old.members.iter().all(|member| drafts.iter().any(|draft| draft.proposal.id == member.key));
        let is_amended = !waiting.amendment.is_empty() && (applies() || !is_renewed());
        let is_beyond_reach = is_shared || !pass.focus.has_any(&old.targets) || (old.lasting && !has_newer_rival(old));
        let is_ours_to_carry = (waiting.dream.is_ours() || is_shared) && !waiting.is_hand_edit();
        let holds_secret = || serde_json::to_value(old).is_ok_and(|mut old| secret::mask_json(&mut old));
        let id = interop::protocol(open)
            .id_for(open, old)
            .filter(|_| is_ours_to_carry && (is_amended || (is_beyond_reach && applies())) && !holds_secret())?;
        Some(Proposal { id, ..old.clone() })
    };
    Ok(waiting.iter().filter_map(carry).collect())
}

/// Call this with the lock held.
pub fn write(
    pass: &Pass,
    mut dream: Dream,
    selection: Selection,
    after: &Snapshot,
    findings: &[Finding],
    before: &Before,
    digest: &mut Digest,
) -> Result<()> {
    let (open, shelf) = (pass.open, pass.open.shelf()?);
    let Selection { mut proposals, dropped, held_back } = selection;
    for proposal in &mut proposals {
        proposal.since = before.waiting.iter().find(|old| old.proposal().id == proposal.id).map(Waiting::since);
    }
    (digest.held_back, digest.dropped) = (held_back.len(), dropped.len());
    if let Some(first) = dropped.first().filter(|_| proposals.is_empty()) {
        // With no dream to keep it in, the reason is said here.
        digest.remarks.push(format!("{}: {}", first.targets.iter().join(" and "), first.reason));
    }
    let outcome = Outcome {
        options: pass.options,
        focus: &pass.focus,
        live: pass.live,
        findings,
        after,
        held_back: &held_back.concat(),
        counts: counts(pass, after),
    };
    let current = before.current(&shelf, &proposals);
    let mut retired = dreams::retired(&open.notebook)?;
    let still_retired = retired.len();

    if let Some(current) = current {
        digest.dream = Some(Dream { proposals, ..Dream::clone(current) });
    } else if !proposals.is_empty() {
        let mark = short_id([open.store.name.as_str()]);
        let id = shelf.next_id(
            open.clock.now(),
            &mark[..4],
            retired.keys().chain(open.ledger.entries.last().map(|entry| &entry.dream)),
        );
        dream = Dream {
            version: FORMAT,
            generator: Generator::Dreamwalk,
            folder: shelf.folder.join(&id),
            id,
            created_at: open.clock.now(),
            trigger: pass.options.trigger,
            summary: summary(&proposals),
            ledger_length: open.ledger.entries.len(),
            remarks: digest.remarks.clone(),
            proposals,
            dropped,
            held_back: held_back.len(),
            ..dream
        };
        let mut files = mirror(pass, &shelf, after, &mut dream);
        let record = interop::protocol(open).record(open, &outcome, &mut dream)?;
        files.extend(record.files);
        shelf.write(&dream, record.manifest, &files)?;
        (digest.dream, digest.is_new) = (Some(dream), true);
    }
    let older = before
        .dreams
        .iter()
        .filter(|old| old.is_ours() && current.is_none_or(|current| current.id != old.id))
        .collect_vec();
    for old in &older {
        if !retired.contains_key(&old.id)
            || before.waiting.iter().any(|waiting| waiting.dream.id == old.id && !waiting.is_hand_edit())
        {
            retired.insert(old.id.clone(), open.ledger.entries.len());
        }
    }
    if retired.len() > still_retired || before.waiting.iter().any(|waiting| retired.contains_key(&waiting.dream.id)) {
        dreams::retire(&open.notebook, &retired)?;
        // A decision may have been made while this pass ran.
        let ledger = Ledger::read(&open.notebook)?;
        let is_needed = |old: &Dream| {
            ledger.entries.iter().any(|entry| entry.dream == old.id)
                || before.waiting.iter().any(|waiting| waiting.dream.id == old.id && waiting.is_hand_edit())
        };
        older
            .iter()
            .filter(|old| !shelf.shared && old.folder.exists() && !is_needed(old))
            .try_for_each(|old| disk::remove_folder(&old.folder))?;
    }
    interop::protocol(open).after_pass(open, &outcome)?;
    pass.focus.remember(open)?;
    interop::protocol(open).settle(&open.again()?)?;
    digest.closing_line = interop::protocol(open).closing_line(digest.dream.as_ref().map(|dream| (dream, &outcome)));
    Ok(())
}

/// The shelf as the pass found it.
pub struct Before {
    pub dreams: Vec<Arc<Dream>>,
    pub waiting: Vec<Waiting>,
}

impl Before {
    /// The dream in which exactly these proposals already wait.
    fn current(&self, shelf: &Shelf, proposals: &[Proposal]) -> Option<&Arc<Dream>> {
        let newest = self.dreams.iter().find(|dream| dream.is_ours() || shelf.shared)?;
        let gist = |proposal: &Proposal| {
            (proposal.id.clone(), proposal.stances.len(), serde_json::to_string(&proposal.members).unwrap_or_default())
        };
        let its_own = self
            .waiting
            .iter()
            .filter(|waiting| waiting.dream.id == newest.id && !waiting.is_hand_edit())
            .map(|waiting| gist(waiting.proposal()));
        let is_seen = !shelf.shared
            || folders_in(&shelf.folder).iter().rfind(|folder| dreams::time_of(&name_of(folder)).is_some())
                == Some(&newest.folder);
        (is_seen && !proposals.is_empty() && its_own.sorted().eq(proposals.iter().map(gist).sorted())).then_some(newest)
    }
}

pub fn with_all_accepted(pass: &Pass, proposals: &[Proposal]) -> Snapshot {
    let mut history = History::of(&pass.open.ledger);
    // Merges touch no common note, so they are planned together, and a large index is read once for all.
    let runs = proposals.chunk_by(|a, b| a.action == Action::Merge && b.action == Action::Merge);
    runs.fold(pass.live.clone(), |live, run| {
        let members = run.iter().flat_map(|proposal| &proposal.members).cloned().collect();
        match plan::plan(pass.open, &live, &history, &Intent { members, ..Intent::from(&run[0]) }) {
            Ok(plan) => {
                history.add(&plan);
                plan.after
            }
            Err(_) => live,
        }
    })
}

fn counts(pass: &Pass, after: &Snapshot) -> Counts {
    let mut counts = Counts::default();
    for path in after.changed_since(pass.live) {
        match (pass.live.get(&path), after.get(&path)) {
            (_, Some(note)) if !pass.open.role(note).is_analysed() => {}
            (None, _) => counts.new += 1,
            (_, None) => counts.deleted += 1,
            _ => counts.changed += 1,
        }
    }
    counts
}

/// The files as they would be, with their hashes and those of all that might be touched put in the manifest.
fn mirror(pass: &Pass, shelf: &Shelf, after: &Snapshot, dream: &mut Dream) -> Vec<(String, String)> {
    let changed = after.changed_since(pass.live);
    let touched = changed.iter().chain(dream.proposals.iter().flat_map(|proposal| &proposal.targets));
    dream.base_file_hashes = touched.filter_map(|path| Some((path.clone(), pass.live.get(path)?.hash()))).collect();
    let texts =
        changed.iter().filter_map(|path| Some((path, secret::mask(&after.get(path)?.text).into_owned()))).collect_vec();
    dream.proposed_file_hashes = texts.iter().map(|(path, text)| ((*path).clone(), Hash::of(text))).collect();
    texts.into_iter().map(|(path, text)| (mirrored(shelf, path), text)).collect()
}

/// Reads like a commit message: "Merge ci-hangs, relink 3 citations and repair 4 headers."
fn summary(proposals: &[Proposal]) -> String {
    let by_action = proposals.iter().map(|proposal| proposal.action).unique().map(|action| {
        let labels = proposals
            .iter()
            .filter(|proposal| proposal.action == action)
            .map(|proposal| proposal.label.as_str())
            .collect_vec();
        let more = if labels.len() > 2 { format!(" and {}", count(labels.len() - 2, "other")) } else { String::new() };
        format!("{action} {}{more}", labels.iter().take(2).join(if more.is_empty() { " and " } else { ", " }))
    });
    capitalised(&by_action.collect_vec().join("; ")) + "."
}
