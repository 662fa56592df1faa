//! Taking in a batch of proposals: each is checked alone, and those that hold become one dream for each store.
//!
//! A refusal says what to mend, and costs no other proposal its place.

mod admission;
mod appraisal;
mod edits;
mod evidence;
mod keys;
mod places;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::batch::{Batch, Offer};
use super::checked;
use crate::analysis::secret;
use crate::dream::{Dream, Proposal, Refused};
use crate::inbox::handed_in;
use crate::note::NotePath;
use crate::note::text::clip;
use crate::pipeline;
use crate::workspace::OpenStore;
use admission::Admission;
use appraisal::{Appraised, Staleness};
pub use places::note_path;

/// In characters.
const LONGEST_SUMMARY: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Only check.
    DryRun,
    Shelve,
    /// As `Shelve`, but its author has looked at one fault, and so has checked no note.
    OneFix,
}

/// What became of a batch. Each `index` is a place in it, counted from 0.
#[derive(Default)]
pub struct Receipt {
    pub taken: Vec<Taken>,
    pub refused: Vec<Refusal>,
    /// What the reviewer will be told against the proposals that were taken.
    pub warnings: Vec<Refusal>,
    /// The paths under `checked` that mean no one note.
    pub unknown: Vec<String>,
    /// The new dreams.
    pub dreams: Vec<Dream>,
}

pub struct Taken {
    pub index: usize,
    pub id: String,
    /// The first path that it edits, as it was written.
    pub path: String,
}

#[derive(Serialize)]
pub struct Refusal {
    pub index: usize,
    pub reason: String,
}

/// The part of a batch that is for one store.
#[derive(Default)]
struct Share {
    offers: Vec<(usize, Offer)>,
    checked: Vec<NotePath>,
}

pub fn hand_in(stores: &[&OpenStore], batch: &Batch, mode: Mode) -> Result<Receipt> {
    let stores: Vec<OpenStore> = stores.iter().map(|open| open.reopen()).try_collect()?;
    let mut receipt = Receipt::default();
    for (open, share) in stores.iter().zip(share_out(&stores, batch, &mut receipt)) {
        if share.offers.is_empty() && share.checked.is_empty() {
            continue;
        }
        let mut admission = Admission::new(open, &stores)?;
        for (index, offer) in &share.offers {
            match admission.admit(*index, offer, &batch.author) {
                Ok(id) => receipt.taken.push(Taken { index: *index, id, path: offer.edits[0].path().to_owned() }),
                Err(Refused(reason)) => receipt.refused.push(Refusal { index: *index, reason }),
            }
        }
        finish(&admission, batch, share.checked, mode, &mut receipt)?;
    }
    receipt.taken.sort_by_key(|taken| taken.index);
    receipt.refused.sort_by_key(|refusal| refusal.index);
    Ok(receipt)
}

/// One share for each of `stores`. What is for none of them goes on the receipt.
fn share_out(stores: &[OpenStore], batch: &Batch, receipt: &mut Receipt) -> Vec<Share> {
    let mut shares = stores.iter().map(|_| Share::default()).collect_vec();
    for (index, json) in batch.proposals.iter().enumerate() {
        match Offer::parse(json).and_then(|offer| Ok((places::store_of(stores, &offer)?, offer))) {
            Ok((place, offer)) => shares[place].offers.push((index, offer)),
            Err(Refused(reason)) => receipt.refused.push(Refusal { index, reason }),
        }
    }
    for written in batch.checked.iter().unique() {
        let homes =
            stores.iter().enumerate().filter_map(|(place, open)| Some((place, places::existing_note(open, written)?)));
        match homes.exactly_one() {
            Ok((place, path)) => shares[place].checked.push(path),
            Err(_) => receipt.unknown.push(written.clone()),
        }
    }
    shares
}

/// Appraises what was admitted to one store, and writes it down.
fn finish(
    admission: &Admission,
    batch: &Batch,
    checked: Vec<NotePath>,
    mode: Mode,
    receipt: &mut Receipt,
) -> Result<()> {
    let Admission { open, live, .. } = *admission;
    let new = admission.admitted.iter().filter_map(|admitted| Some((admitted.index?, admitted))).collect_vec();
    if new.is_empty() && checked.is_empty() {
        return Ok(());
    }
    let after = pipeline::with_all_accepted(open, live, &new.iter().map(|(_, new)| new.proposal.clone()).collect_vec());
    let staleness = Staleness::of(open, &after)?;
    let mut proposals = Vec::new();
    for (index, admitted) in new {
        let Appraised { proposal, warnings } = appraisal::appraise(open, live, admitted, &staleness)?;
        receipt.warnings.extend(warnings.into_iter().map(|reason| Refusal { index, reason }));
        proposals.push(proposal);
    }
    if mode == Mode::DryRun {
        return Ok(());
    }
    let outcome = checked::Outcome { states: [live, &after], findings: [&staleness.before, &staleness.after] };
    let read_whole = if mode == Mode::OneFix { &[][..] } else { &proposals };
    let looks = checked::looks(open, &outcome, &checked, read_whole);
    let _lock = open.notebook.lock()?;
    if !proposals.is_empty() {
        receipt.dreams.push(shelve(open, batch, proposals)?);
    }
    checked::record(open, looks)
}

/// Call this with the lock held.
fn shelve(open: &OpenStore, batch: &Batch, proposals: Vec<Proposal>) -> Result<Dream> {
    let summary = match clip(&secret::mask(&batch.summary), LONGEST_SUMMARY) {
        summary if summary.is_empty() => pipeline::summary(&proposals),
        summary => summary,
    };
    handed_in::write(open, &secret::mask(&batch.author), summary, proposals)
}
