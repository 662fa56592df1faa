//! The proposal to take a whole note out of the agent's sight, and keep it in the archive.

use crate::dream::{Action, Choice, Confidence, Edit, Evidence, Proposal};
use crate::note::Note;
use crate::rules::{Context, Exposure, Output, Ranking};

/// `reason` reads on from the note's path.
pub fn propose(
    context: &Context,
    note: &Note,
    reason: &str,
    evidence: impl IntoIterator<Item = Evidence>,
    out: &mut Output,
) {
    let rationale = format!("{} {reason}. Accepting moves it to the archive, where no agent reads it.", note.path);
    let mut proposal = Proposal::new(Action::Archive, &[&note.path], &note.text, rationale)
        .editing([Edit::delete(note, None)])
        .backed(Confidence::Med, evidence);
    let marks = marks_in(context, note);
    if !marks.is_empty() {
        proposal = proposal.with_choice(Choice::new(Action::Revise, "keep it, and mark each stale claim", marks));
    }
    out.propose_ranked(Ranking::by_note(Exposure::Description), proposal);
}

fn marks_in(context: &Context, note: &Note) -> Vec<Edit> {
    let own = context.drift.fixes.iter().filter(|fix| fix.proposal.targets.first() == Some(&note.path));
    let choices = own.flat_map(|fix| &fix.proposal.members).flat_map(|member| &member.choices);
    choices.filter(|choice| choice.action == Action::Revise).flat_map(|choice| choice.edits.clone()).collect()
}
