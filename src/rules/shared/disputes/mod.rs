//! Passages that cannot both be true.
//!
//! They are found in four ways: within notes that are alike, among sentences with the same plain words, where a name
//! is called gone and still taught, and where a note corrects the index. The same notes have one dispute at most.

mod corrected;
mod dispute;
mod still_taught;

use itertools::Itertools;

use super::likeness::{Likeness, Relation};
use super::sentences::{FILLINGS_OF_A_FORM, Sentences};
use crate::analysis::conflict::{self, Clash, Difference, Passage};
use crate::dream::Confidence;
use crate::note::word;
use crate::rules::Pass;
use dispute::MOST_DISPUTES;
pub use dispute::{Dispute, Remedy};

/// Sentences with this many plain words in common are about one thing.
const WORDS_OF_ONE_SUBJECT: usize = 5;
/// Fewer will do if they also share a name from code.
const WORDS_BESIDE_A_NAME: usize = 3;

pub fn all<'a>(pass: &Pass<'a>, sentences: &Sentences<'a>, likeness: &Likeness<'a>) -> Vec<Dispute<'a>> {
    let in_alike_notes = likeness.pairs.iter().filter_map(|pair| match pair.relation {
        Relation::Conflict(clash) => Some(clash),
        _ => None,
    });
    let in_unlike_notes = sentences.groups().filter_map(|group| clash_among(&group));
    in_alike_notes
        .chain(in_unlike_notes)
        .map(from_clash)
        .chain(still_taught::find(pass))
        .chain(corrected::find(pass))
        .unique_by(|dispute| dispute.sides().map(|side| &side.note.path).sorted().collect_vec())
        .take(MOST_DISPUTES)
        .filter(|dispute| !dispute.sides().any(|side| likeness.is_set_aside(side.note)))
        .collect()
}

/// The clash in a group of sentences with the same plain words, if they come in exactly two versions.
pub fn clash_among<'a>(group: &[Passage<'a>]) -> Option<Clash<'a>> {
    let versions =
        group.iter().unique_by(|passage| (passage.fact.values(), passage.fact.numbers(), passage.fact.negated()));
    let (a, b) = versions.take(FILLINGS_OF_A_FORM).collect_tuple()?;
    let share_a_name = word::shared(a.fact.values(), b.fact.values()) > 0;
    let fewest_words = if share_a_name { WORDS_BESIDE_A_NAME } else { WORDS_OF_ONE_SUBJECT };
    // A note that has both versions is telling two cases apart.
    let one_note_has_two = !group.iter().map(|passage| &passage.note.path).all_unique();
    if a.fact.words().len() < fewest_words || one_note_has_two {
        return None;
    }
    conflict::compare(*a, *b).filter(|clash| matches!(clash.difference, Difference::Negation | Difference::Number))
}

fn from_clash(Clash { a, b, difference }: Clash) -> Dispute {
    Dispute {
        why: format!("{} and {} say the same thing but for {difference}.", a.note.path, b.note.path),
        confidence: if difference >= Difference::Word { Confidence::Low } else { Confidence::Med },
        claim: a,
        others: vec![b],
        remedy: if difference == Difference::Wording { Remedy::Swap } else { Remedy::SwapClause },
        code: None,
    }
}
