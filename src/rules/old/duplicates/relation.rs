//! What two alike notes are to each other.

use std::sync::LazyLock;

use regex::Regex;

use crate::analysis::conflict::{self, Clash, Difference};
use crate::analysis::loss::Homes;
use crate::analysis::succession::disowns_itself;
use crate::note::fact::Fact;
use crate::note::text::pattern;
use crate::note::{Note, word};
use crate::rules::Pass;
use crate::rules::old::repeats::Table;
use crate::store::Role;

/// From here a pair is a finding.
pub const ALIKE: f32 = 0.3;
/// From here a pair is merged if half the sentences of one have an echo in the other.
const ECHOED: f32 = 0.35;
/// From here it is merged on its terms alone.
const SAME_SUBJECT: f32 = 0.5;
/// In facts.
const SHORT_NOTE: usize = 20;
pub const TINY_NOTE: usize = 5;
pub const SURE: f32 = 0.55;

#[derive(Clone, Copy)]
pub enum Relation<'a> {
    /// One holds all that the other says.
    Contained,
    Paraphrase,
    Conflict(Clash<'a>),
    /// One form filled in twice, or history.
    Apart,
    Related,
}

/// The share of `note`, by size, that `homes` says with at least `share` of the words, values and numbers aside unless it is all.
pub fn covered(note: &Note, homes: &Homes, share: f32) -> f32 {
    let loosely = |fact: &Fact| {
        let size = (fact.words().len() + fact.values().len()) as f32;
        homes.candidates(fact).any(|(_, other)| {
            (word::shared(fact.words(), other.words()) + word::shared(fact.values(), other.values())) as f32
                >= share * size
        })
    };
    let facts = || note.facts().iter().filter(|fact| fact.is_body());
    let said = facts().filter(|fact| if share < 1.0 { loosely(fact) } else { homes.find(fact, 1.0).is_some() });
    said.map(Fact::size).sum::<usize>() as f32 / facts().map(Fact::size).sum::<usize>() as f32
}

/// Whether `note` names `other` as being about something else.
fn sets_itself_apart(note: &Note, other: &Note) -> bool {
    static APART: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i-u)\b(?:distinct|different from|not the same as|not to be confused|unlike)\b"));
    let names_other = |said: &str| {
        let mut words = said.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_');
        words.any(|word| word == other.path.stem())
    };
    note.facts().iter().map(|fact| note.at(&fact.span)).any(|said| APART.is_match(said) && names_other(said))
}

pub fn relation<'a>(pass: &Pass, table: &Table, a: &'a Note, b: &'a Note, score: f32) -> Relation<'a> {
    let (in_a, in_b) = (Homes::of([a]), Homes::of([b]));
    let may_merge = pass.open.kind.may_merge(a, b);
    let (a_in_b, b_in_a) = (covered(a, &in_b, 1.0), covered(b, &in_a, 1.0));
    if a_in_b.max(b_in_a) >= 1.0 && may_merge {
        return Relation::Contained;
    } else if [a, b].iter().any(|note| pass.role(&note.path) == Some(Role::Log)) {
        return Relation::Apart;
    }
    let clashes = conflict::between(&in_a, &in_b);
    let echo = covered(a, &in_b, 0.5).max(covered(b, &in_a, 0.5));
    // Among long notes on one topic, two sentences that differ in a name are seldom about one thing.
    let is_short = a.facts().len().min(b.facts().len()) <= SHORT_NOTE;
    // Two long texts in different words would only be stapled together.
    let is_one_note = is_short || a_in_b.max(b_in_a) >= 0.5;
    let are_twins = echo >= 0.5;
    // A swapped word is a conflict only when it is all that sets two notes apart.
    let is_only_change = |clash: &Clash| {
        a.facts()
            .iter()
            .filter(|fact| fact.is_body() && in_b.find(fact, 1.0).is_none())
            .all(|fact| fact.span == clash.a.fact.span)
    };
    let is_real = |clash: &&Clash| match clash.difference {
        Difference::Negation | Difference::Number => clash.is_word_for_word() || (are_twins && is_short),
        Difference::Value => are_twins && is_one_note,
        Difference::Word => is_only_change(clash),
        Difference::Subject => false,
    };
    let has_other_subject = clashes.iter().any(|clash| clash.difference == Difference::Subject);
    match clashes.iter().find(is_real) {
        Some(clash)
            if has_other_subject || table.is_form(clash.a.fact) || !pass.open.kind.profile().notes_can_go_stale =>
        {
            return Relation::Apart;
        }
        Some(clash) => return Relation::Conflict(*clash),
        None if has_other_subject && score >= SURE => return Relation::Apart,
        None => {}
    }
    let own = |note: &Note| {
        note.facts().iter().filter(|fact| fact.is_body() && !table.is_boilerplate(fact)).map(Fact::size).sum::<usize>()
            * 2
            >= note.facts().iter().filter(|fact| fact.is_body()).map(Fact::size).sum::<usize>()
    };
    if score < ALIKE || (!own(a) && !own(b)) {
        Relation::Apart
    } else if may_merge
        && !has_other_subject
        && is_one_note
        && ![(a, b), (b, a)].into_iter().any(|(note, other)| disowns_itself(note) || sets_itself_apart(note, other))
        && (score >= SAME_SUBJECT || (score >= ECHOED && echo >= 0.5))
    {
        Relation::Paraphrase
    } else {
        Relation::Related
    }
}
