//! The fixes for stale claims, gathered so that each note takes one row, and those that agents read most come first.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::dream::{Action, Edit, Origin, Proposal};
use crate::note::text::{clip, count};
use crate::rules::{Draft, Exposure, Ranking};
use crate::workspace::Options;

/// A rationale names this many claims, and counts the rest.
const MOST_NAMED: usize = 3;
const LONGEST_NAME: usize = 40;
/// With more fixes than this, even in passing, a note is about code that has gone.
const MOST_ASIDES: usize = 2;

/// The ranking of all that is gathered here, which waits in one queue whatever its rule.
pub const ONE_QUEUE: Ranking = Ranking::by_note(Exposure::Body);

/// Joins the drafts that are ranked by note. A proposal to archive a note comes just before that to mend it.
pub fn gather(drafts: &mut Vec<Draft>, options: &Options) {
    let is_ranked_by_note = |draft: &Draft| draft.ranking.exposure.is_some();
    let Some(place) = drafts.iter().position(is_ranked_by_note) else { return };
    let own = drafts.extract_if(.., |draft| is_ranked_by_note(draft));
    let mut by_note = own.into_group_map_by(|draft| draft.proposal.targets.first().cloned());
    if !options.asks_for_every_fix() {
        by_note.retain(|_, drafts| is_worth_a_row(drafts));
    }
    let in_order = by_note.into_iter().sorted_by_cached_key(|(path, drafts)| {
        let exposure = drafts.iter().map(|draft| draft.ranking.exposure).min();
        let sure = drafts.iter().filter(|draft| !needs_choice(&draft.proposal)).count();
        (exposure, Reverse(sure), Reverse(drafts.len()), path.clone())
    });
    let mut proposals = Vec::new();
    for (_, drafts) in in_order {
        let (archivals, fixes): (Vec<_>, Vec<_>) =
            drafts.into_iter().map(|draft| draft.proposal).partition(|proposal| proposal.action == Action::Archive);
        proposals.extend(archivals.into_iter().take(1).chain(joined(fixes)));
    }
    drafts.splice(place..place, proposals.into_iter().map(|proposal| Draft { ranking: ONE_QUEUE, proposal }));
}

fn is_worth_a_row(of_a_note: &[Draft]) -> bool {
    let exposures = || of_a_note.iter().filter_map(|draft| draft.ranking.exposure);
    let asides = exposures().filter(|exposure| *exposure == Exposure::InPassing).count();
    asides > MOST_ASIDES || exposures().any(|exposure| exposure < Exposure::InPassing)
}

fn needs_choice(fix: &Proposal) -> bool {
    fix.action == Action::Resolve
}

fn joined(mut fixes: Vec<Proposal>) -> Option<Proposal> {
    // A removal may take away text that anchors another edit, so removals go last.
    fixes.sort_by_key(|fix| (fix.edits().any(Edit::removes_lines), needs_choice(fix)));
    let first = fixes.first()?;
    let open = fixes.iter().filter(|fix| needs_choice(fix)).count();
    let action = match fixes.iter().map(|fix| fix.action).all_equal_value() {
        Ok(action) => action,
        // `revise` is the choice that marks the claims.
        Err(_) if open > 0 => Action::Repair,
        Err(_) => Action::Revise,
    };
    let what_is_wrong = if fixes.len() == 1 { first.rationale.clone() } else { summary(&fixes) };
    let rationale = match (fixes.len() - open, open) {
        (_, 0) => what_is_wrong,
        (0, _) => format!("{what_is_wrong} What the note should say instead is yours to choose."),
        (sure, _) => format!("{what_is_wrong} Accepting mends {sure}; amend to settle the rest too."),
    };
    Some(Proposal {
        origin: fixes.iter().map(|fix| &fix.origin).all_equal_value().map_or(Origin::Drift, Origin::clone),
        action,
        rationale,
        targets: fixes.iter().flat_map(|fix| &fix.targets).unique().cloned().collect(),
        confidence: fixes.iter().map(|fix| fix.confidence).min()?,
        evidence: fixes
            .iter()
            .flat_map(|fix| &fix.evidence)
            .unique_by(|piece| (&piece.text, piece.line))
            .cloned()
            .collect(),
        members: fixes.iter().flat_map(|fix| &fix.members).cloned().collect(),
        choices: fixes.iter().flat_map(|fix| &fix.choices).unique_by(|choice| choice.action).cloned().collect(),
        ..first.clone()
    })
}

fn summary(fixes: &[Proposal]) -> String {
    let labels = fixes.iter().flat_map(|fix| &fix.members).map(|member| clip(&member.label, LONGEST_NAME));
    let mut named = labels.unique().collect_vec();
    let others = named.split_off(named.len().min(MOST_NAMED));
    named.extend((!others.is_empty()).then(|| count(others.len(), "other")));
    let note = fixes.iter().flat_map(|fix| &fix.targets).next().map(ToString::to_string).unwrap_or_default();
    format!("{note} has {} that no longer hold: {}.", count(fixes.len(), "claim"), named.join(", "))
}
