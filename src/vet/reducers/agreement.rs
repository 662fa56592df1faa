//! The currency reducer's question about a merge: do the notes agree?
//!
//! It is answered from the notes as they stand, whatever the merged text makes of them.

use super::case::MergedPair;
use crate::analysis::conflict::{self, Clash, Difference};
use crate::analysis::contrast::{self, Contrast};
use crate::analysis::loss::Homes;
use crate::note::Note;
use crate::note::text::clip;

/// How many characters of each side of a disagreement a reason quotes. It has to hold both.
const LONGEST_QUOTE: usize = 90;
/// Each note that goes is compared with this many of the others that go, to bound the work on many copies.
const MOST_FELLOWS: usize = 4;

pub fn disagreement(pair: &MergedPair) -> Option<String> {
    let mut others = [pair.survivor].into_iter().chain(pair.fellows.iter().copied().take(MOST_FELLOWS));
    in_detail(pair.loser, pair.survivor).or_else(|| others.find_map(|other| in_form(pair.loser, other)))
}

fn in_detail(a: &Note, b: &Note) -> Option<String> {
    let clashes = conflict::between(&Homes::of([a]), &Homes::of([b]));
    let clash = clashes.iter().find(|clash| clash.difference < Difference::Word)?;
    Some(format!("they disagree in {}: {}", clash.difference, both_sides(clash)))
}

fn in_form(a: &Note, b: &Note) -> Option<String> {
    Some(match contrast::between(a, b)? {
        Contrast::Only(variants) | Contrast::Among(variants) => {
            format!("they may disagree, since a sentence is changed: {}", both_sides(variants.first()?))
        }
        Contrast::Setting(above) => {
            let quote = clip(above.text(), LONGEST_QUOTE);
            format!("they may disagree, since only {} has their common text under “{quote}”", above.note.path)
        }
        Contrast::Verdict(verdict) => {
            format!("they may disagree, since only one says “{}”", clip(verdict, LONGEST_QUOTE))
        }
        Contrast::LinkLabel(label) => format!("they disagree on where the link [{label}] leads"),
    })
}

fn both_sides(clash: &Clash) -> String {
    format!("“{}” against “{}”", clip(clash.a.text(), LONGEST_QUOTE), clip(clash.b.text(), LONGEST_QUOTE))
}
