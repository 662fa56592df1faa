//! How likely an agent is to read a stale claim and act on it.

use itertools::Itertools;

use super::claim::{Claim, Fault};
use crate::analysis::reading::records;
use crate::note::date;
use crate::rules::{Exposure, Pass};
use crate::store::is_subagent_memory;
use crate::words::lessons::ORDER;

/// In bytes. A longer sentence does more than to list a ticket as open.
const LONGEST_OPEN_ITEM: usize = 100;
/// A sentence that has this many words before a name is about something else.
const WORDS_BEFORE_AN_ASIDE: usize = 10;
/// A note that names this many days has been added to as the work went on.
const DAYS_IN_A_LOG: usize = 2;

/// For a claim that has a sure fix.
pub fn of_fix(pass: &Pass, claim: &Claim) -> Exposure {
    let note = claim.note;
    // A subagent's feedback is mostly its own account of how a job went.
    let is_laid_down = note.is_from_user() && !(is_subagent_memory(&pass.store.root) && pass.is_long_account(note));
    if pass.loaded_index.is_some_and(|index| index.path == note.path) {
        Exposure::AlwaysLoaded
    } else if claim.may_be_an_option && pass.is_long_account(note) {
        Exposure::Background
    } else if is_laid_down || claim.fault == Fault::DeadCommand || ORDER.is_match(note.at(&claim.sentence())) {
        Exposure::Order
    } else if claim.mention.span.start < note.body_start() {
        Exposure::Description
    } else if pass.is_long_account(note) && is_in_report(claim) {
        Exposure::Background
    } else {
        Exposure::Body
    }
}

/// For a claim that the reviewer has to settle. That takes more of their time, so an aside is not worth it.
pub fn of_question(pass: &Pass, claim: &Claim) -> Exposure {
    match of_fix(pass, claim) {
        Exposure::Body if pass.is_long_account(claim.note) && is_named_in_passing(claim) => Exposure::InPassing,
        exposure => exposure,
    }
}

fn is_in_report(Claim { fault, note, .. }: &Claim) -> bool {
    match fault {
        Fault::DeadName | Fault::DeletedPath | Fault::MovedPath | Fault::UnknownPath => records::may_report_work(note),
        // What one entry of a log calls open, a later one closes.
        Fault::LandedWork => date::all_in(note.body()).unique().count() >= DAYS_IN_A_LOG,
        _ => false,
    }
}

fn is_named_in_passing(claim: &Claim) -> bool {
    match claim.fault {
        Fault::DeadName | Fault::DeletedPath | Fault::MovedPath => is_left_plain(claim) || comes_late(claim),
        Fault::LandedWork => claim.sentence().len() > LONGEST_OPEN_ITEM,
        Fault::RelativeDate => true,
        _ => false,
    }
}

/// Agents set a name or a path in code when they point to it, and leave it plain when they tell of their work.
fn is_left_plain(Claim { note, mention, .. }: &Claim) -> bool {
    mention.outer == mention.span && !mention.is_in_code_block(note)
}

fn comes_late(claim: &Claim) -> bool {
    let lead = &claim.note.text[claim.sentence().start..claim.mention.outer.start];
    lead.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count() >= WORDS_BEFORE_AN_ASIDE
}
