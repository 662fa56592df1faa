//! The currency reducer's question about a merge: do the notes agree?

use super::case::MergedPair;
use crate::analysis::conflict::{self, Difference};
use crate::analysis::loss::Homes;
use crate::note::text::clip;

/// How many characters of each side of a disagreement a reason quotes. It has to hold both.
const LONGEST_QUOTE: usize = 90;

/// A swapped word or a different subject is too unsure a sign to stop a merge.
pub fn disagreement(pair: &MergedPair) -> Option<String> {
    let clashes = conflict::between(&Homes::of([pair.loser]), &Homes::of([pair.survivor]));
    let clash = clashes.iter().find(|clash| clash.difference < Difference::Word)?;
    let in_loser = clip(clash.a.text(), LONGEST_QUOTE);
    let in_survivor = clip(clash.b.text(), LONGEST_QUOTE);
    Some(format!("they disagree in {}: “{in_loser}” against “{in_survivor}”", clash.difference))
}
