//! ctx archives only the first target of a proposal. The rest of an idea that has several files is proposed here.

use itertools::Itertools;

use super::runs::{Row, Run};
use crate::dream::{Action, Confidence, Dream, Generator, Origin, Proposal};
use crate::kinds::ideas::{actions, layout};
use crate::store::name_of;
use crate::workspace::OpenStore;

/// Ends the id of such a proposal, and of its dream.
const REST: &str = "-rest";

/// `None` if `run` left nothing behind.
pub fn dream(open: &OpenStore, run: &Run, taken_over_ids: &[String]) -> Option<Dream> {
    let proposals = run.readable_rows().filter_map(|row| proposal(open, &row));
    let proposals = proposals.filter(|proposal| !taken_over_ids.contains(&proposal.id)).collect_vec();
    (!proposals.is_empty()).then(|| Dream {
        id: name_of(&run.folder) + REST,
        generator: Generator::Ctx,
        created_at: run.started_at,
        folder: run.folder.clone(),
        proposals,
        ..Dream::default()
    })
}

fn proposal(open: &OpenStore, row: &Row) -> Option<Proposal> {
    let entry = open.ledger.decision(&row.id)?;
    if entry.is_ours() || !entry.is_applied() || entry.action != Some(Action::Archive) {
        return None;
    }
    let targets = row.target_paths(open).collect_vec();
    let (first, others) = targets.split_first()?;
    let live = open.live().ok()?;
    if live.get(first).is_some() {
        return None;
    }
    let left = others.iter().filter(|path| layout::is_idea(path)).filter_map(|path| live.get(path));
    let left = left.map(AsRef::as_ref).collect_vec();
    if left.is_empty() {
        return None;
    }
    let rationale = format!("Archiving was accepted in ctx, which moved only {first}. This moves the rest.");
    let proposal = Proposal::new(Action::Archive, &left.iter().map(|idea| &idea.path).collect_vec(), "", rationale)
        .editing(actions::edits(Action::Archive, &left, live))
        .backed(Confidence::High, left.iter().map(|idea| actions::summary(idea)));
    Some(Proposal { id: format!("{}{REST}", row.id), origin: Origin::Ctx, author: Some("ctx".into()), ..proposal })
}
