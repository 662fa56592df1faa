//! Three independent checks of a proposal, each from one angle.
//!
//! A reducer reads the notes, the project and the plan. It never reads the proposal's confidence, or what another
//! reducer has said. Each always takes a stance, and gives its reason.

mod agreement;
mod architecture;
mod case;
mod currency;
mod index_upkeep;
mod judgement;
mod preservation;

use itertools::Itertools;

use crate::dream::{Angle, Stance};
pub use case::Case;

/// How many files a stance lists as checked, so that the list stays short enough to read.
const MOST_LISTED: usize = 4;

/// The stance of each reducer, in the order of [`Angle::ALL`].
pub fn stances(case: &Case) -> Vec<Stance> {
    let notes = first_notes_of(case);
    let mut cited_files = Vec::new();
    let preservation = preservation::judge(case);
    let currency = currency::judge(case, &mut cited_files);
    let architecture = architecture::judge(case);

    cited_files.truncate(MOST_LISTED);
    let checked_for_currency = if cited_files.is_empty() { notes.clone() } else { cited_files };
    vec![
        preservation.into_stance(Angle::Preservation, notes.clone()),
        currency.into_stance(Angle::Currency, checked_for_currency),
        architecture.into_stance(Angle::Architecture, notes),
    ]
}

/// The first few of the notes that the proposal changes or is about.
fn first_notes_of(case: &Case) -> Vec<String> {
    let changed = case.plan.changes.iter().map(|change| change.path());
    changed.chain(&case.proposal.targets).unique().take(MOST_LISTED).map(ToString::to_string).collect()
}
