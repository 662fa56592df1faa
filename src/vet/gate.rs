//! The gate that a destructive proposal must pass.
//!
//! It passes only if preservation and currency both endorse it, and no reducer challenges it. One of ours that is
//! stopped is dropped. One of perk's is lowered to a `revise`, and keeps the reason for the reviewer to read.

use crate::dream::{Action, Angle, Lowered, Proposal, Stance};

/// The reducers whose silence stops a proposal.
const MUST_ENDORSE: [Angle; 2] = [Angle::Preservation, Angle::Currency];

/// Why these stances do not let a destructive proposal through, if they do not.
pub fn objection(stances: &[Stance]) -> Option<String> {
    if let Some(challenge) = stances.iter().find(|stance| stance.is_challenge()) {
        return Some(format!("{} challenged it: {}", challenge.angle, challenge.reason));
    }
    for angle in MUST_ENDORSE {
        if !stances.iter().any(|stance| stance.angle == angle) {
            return Some(format!("{angle} did not endorse it"));
        }
    }
    None
}

/// Why `proposal` cannot go ahead beside `others`, if one of them deletes the note that it merges into.
pub fn doomed_target<'a>(proposal: &Proposal, others: impl Iterator<Item = &'a Proposal>) -> Option<String> {
    let deleted_by_others = others.filter(|other| other.id != proposal.id).flat_map(Proposal::deletions);
    for (doomed, successor_of_doomed) in deleted_by_others {
        let merged_into_doomed = proposal.deletions().find(|(_, successor)| *successor == Some(doomed));
        let Some((source, _)) = merged_into_doomed else { continue };
        return Some(match successor_of_doomed {
            Some(back) if back == source => format!("{source} and {doomed} would each be merged into the other"),
            Some(further) => format!("its target {doomed} is itself to be merged into {further}"),
            None => format!("its target {doomed} is itself to be pruned"),
        });
    }
    None
}

/// Makes a stopped proposal a `revise`, with the edits of its `revise` choice if it has one.
pub fn lower(mut proposal: Proposal, reason: String) -> Proposal {
    let revise = proposal.choices.iter().find(|choice| choice.action == Action::Revise);
    let edits = revise.map(|choice| choice.edits.clone()).unwrap_or_default();
    proposal.choices.clear();
    proposal.notices.clear();
    proposal.lowered = Some(Lowered { from: proposal.action, reason });
    proposal.action = Action::Revise;
    proposal.editing(edits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dream::Verdict;

    fn stances(verdicts: [Option<Verdict>; 3]) -> Vec<Stance> {
        let mut stances = Vec::new();
        for (angle, verdict) in Angle::ALL.into_iter().zip(verdicts) {
            if let Some(stance) = verdict {
                stances.push(Stance {
                    angle,
                    stance,
                    reason: "why".into(),
                    checked: Vec::new(),
                    by: None,
                    nothing_at_stake: false,
                });
            }
        }
        stances
    }

    #[test]
    fn the_first_two_must_endorse_and_none_may_challenge() {
        let yes = Some(Verdict::Endorse);
        let no = Some(Verdict::Challenge);
        assert_eq!(objection(&stances([yes, yes, yes])), None);
        assert_eq!(objection(&stances([yes, yes, None])), None);
        assert_eq!(objection(&stances([yes, None, yes])).unwrap(), "currency did not endorse it");
        assert_eq!(objection(&stances([None, yes, yes])).unwrap(), "preservation did not endorse it");
        assert_eq!(objection(&stances([yes, yes, no])).unwrap(), "architecture challenged it: why");
    }
}
