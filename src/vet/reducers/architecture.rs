//! The architecture reducer: would the store still be easy to find things in, and cheap to read?
//!
//! It objects to what the proposal would make worse. A note that is already long, or an index that is already cut
//! short, is no reason to challenge.

use itertools::Itertools;

use super::case::{Case, MergedPair};
use super::judgement::Judgement;
use crate::note::text::one_line;
use crate::plan::emptied_sections;
use crate::store::Role;

const BYTES_IN_KB: usize = 1024;
/// Past this many bytes, a merged note costs more to read than two would.
const LARGEST_MERGE: usize = 12 * BYTES_IN_KB;
/// A survivor that grows by no more than this costs about as much to read as before, however long it is.
const HARMLESS_GROWTH_PERCENT: usize = 10;
/// A note to which more notes link is a hub, and pruning it would leave too many with nowhere to point.
const MOST_INBOUND: usize = 3;

pub fn judge(case: &Case) -> Judgement {
    if let Some(reason) = case.merged_pairs().iter().find_map(|pair| objection_to_merge(case, pair)) {
        return Judgement::Challenge(reason);
    }
    if let Some(reason) = objection_to_pruning_a_hub(case).or_else(|| objection_to_an_empty_heading(case)) {
        return Judgement::Challenge(reason);
    }
    match super::index_upkeep::judge(case) {
        Judgement::NothingAtStake(_) if !case.merged_pairs().is_empty() => {
            let survivors = case.merged_pairs().iter().map(|pair| &pair.survivor.path).unique().join(", ");
            Judgement::Endorse(format!(
                "{survivors} stays cheap to read, and nothing moves to where it would be missed"
            ))
        }
        judgement => judgement,
    }
}

fn objection_to_merge(case: &Case, pair: &MergedPair) -> Option<String> {
    if !case.open.kind.may_merge(pair.loser, pair.survivor) {
        return Some(format!("{} and {} are not of one kind", pair.loser.path, pair.survivor.path));
    }
    objection_to_category(pair).or_else(|| objection_to_size(case, pair))
}

/// A header key that sorts notes into categories, and that the two notes of a merge give different values.
struct Crossing<'a> {
    key: &'static str,
    from: &'a str,
    to: &'a str,
}

impl<'a> Crossing<'a> {
    fn of(pair: &MergedPair<'a>, key: &'static str) -> Option<Self> {
        let from = pair.loser.field(key)?;
        let to = pair.survivor.field(key)?;
        if from == to { None } else { Some(Self { key, from, to }) }
    }
}

/// A change of type matters only if it buries what the user said. A change of cluster always does.
fn objection_to_category(pair: &MergedPair) -> Option<String> {
    let buries_users_word = pair.loser.is_from_user() && !pair.survivor.is_from_user();
    let Crossing { key, from, to } = match Crossing::of(pair, "type") {
        Some(crossing) if buries_users_word => crossing,
        _ => Crossing::of(pair, "cluster")?,
    };
    Some(format!("its {key} is `{from}`, and nobody would look for it under `{to}`"))
}

fn objection_to_size(case: &Case, pair: &MergedPair) -> Option<String> {
    let path = &pair.survivor.path;
    let size_before = pair.survivor.text.len();
    let size_after = case.plan.after.get(path)?.text.len();
    let harmless_growth = size_before * HARMLESS_GROWTH_PERCENT / 100;
    if size_after <= LARGEST_MERGE || size_after <= size_before + harmless_growth {
        return None;
    }
    Some(format!("{path} would grow to {} KB, which costs more to read than two notes", size_after / BYTES_IN_KB))
}

fn objection_to_pruning_a_hub(case: &Case) -> Option<String> {
    let leaves_no_successor = case.plan.forwardings.iter().any(|forwarding| forwarding.to.is_none());
    if !case.proposal.discards() || !leaves_no_successor {
        return None;
    }
    // The plan derives a change for each note that links to a deleted one.
    let derived_changes = case.plan.changes.iter().filter(|change| change.derived);
    let relinked = derived_changes.filter_map(|change| change.after.as_ref());
    let inbound = relinked.filter(|note| case.open.role(note) == Role::Note).count();
    if inbound <= MOST_INBOUND {
        return None;
    }
    Some(format!("{inbound} notes link to it, and would have nowhere to point"))
}

fn objection_to_an_empty_heading(case: &Case) -> Option<String> {
    for change in case.plan.changes.iter().filter(|change| !change.derived) {
        if let (Some(before), Some(after)) = (&change.before, &change.after)
            && after.text.len() < before.text.len()
            && let Some(heading) = emptied_sections(before, after).first()
        {
            return Some(format!("it would leave nothing under “{}” in {}", one_line(after.at(heading)), after.path));
        }
    }
    None
}
