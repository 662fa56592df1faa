//! The gate that a destructive proposal must pass.

use crate::dream::{Action, Angle, Lowered, Proposal, Stance};

/// Why these stances do not let a destructive proposal through. Silence is no endorsement.
pub fn objection(stances: &[Stance]) -> Option<String> {
    if let Some(challenge) = stances.iter().find(|stance| stance.is_challenge()) {
        return Some(format!("{} challenged it: {}", challenge.angle, challenge.reason));
    }
    let is_silent = |angle: &Angle| stances.iter().all(|stance| stance.angle != *angle);
    [Angle::Preservation, Angle::Currency]
        .iter()
        .find(|angle| is_silent(angle))
        .map(|angle| format!("{angle} did not endorse it"))
}

/// Why `proposal` cannot go ahead beside `others`: the note that it merges into must survive them.
pub fn doomed_target<'a>(proposal: &Proposal, others: impl Iterator<Item = &'a Proposal>) -> Option<String> {
    others.filter(|other| other.id != proposal.id).flat_map(Proposal::deletions).find_map(|(doomed, its_successor)| {
        let (source, _) = proposal.deletions().find(|(_, successor)| *successor == Some(doomed))?;
        Some(match its_successor {
            Some(back) if back == source => format!("{source} and {doomed} would each be merged into the other"),
            Some(further) => format!("its target {doomed} is itself to be merged into {further}"),
            None => format!("its target {doomed} is itself to be pruned"),
        })
    })
}

/// Makes a stopped proposal a `revise`, with the edits of its `revise` choice if it has one.
pub fn lower(mut proposal: Proposal, reason: String) -> Proposal {
    let fallback = proposal.choices.iter().find(|choice| choice.action == Action::Revise).cloned();
    proposal.choices.clear();
    proposal.notices.clear();
    proposal.lowered = Some(Lowered { from: proposal.action, reason });
    proposal.action = Action::Revise;
    proposal.editing(fallback.into_iter().flat_map(|choice| choice.edits))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dream::Verdict;

    fn stances(verdicts: [Option<Verdict>; 3]) -> Vec<Stance> {
        let stance = |angle, stance| Stance { angle, stance, reason: "why".into(), checked: Vec::new(), by: None };
        Angle::ALL.into_iter().zip(verdicts).filter_map(|(angle, verdict)| Some(stance(angle, verdict?))).collect()
    }

    #[test]
    fn the_first_two_must_endorse_and_none_may_challenge() {
        let (yes, no) = (Some(Verdict::Endorse), Some(Verdict::Challenge));
        assert_eq!(objection(&stances([yes, yes, yes])), None);
        assert_eq!(objection(&stances([yes, yes, None])), None);
        assert_eq!(objection(&stances([yes, None, yes])).unwrap(), "currency did not endorse it");
        assert_eq!(objection(&stances([None, yes, yes])).unwrap(), "preservation did not endorse it");
        assert_eq!(objection(&stances([yes, yes, no])).unwrap(), "architecture challenged it: why");
    }
}
