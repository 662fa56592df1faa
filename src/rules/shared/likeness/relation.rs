//! What two alike notes are to each other.
//!
//! A score only says that two notes share words. Whether they may be merged is decided here, sentence by sentence, and
//! a pair that disagrees is never called a paraphrase.

use std::cell::LazyCell;

use crate::analysis::conflict::{self, Clash, Difference};
use crate::analysis::contrast::{self, Contrast, Depth, Worded};
use crate::analysis::loss::Homes;
use crate::analysis::reading::records;
use crate::analysis::succession::disowns_itself;
use crate::note::fact::Fact;
use crate::note::{Note, word};
use crate::rules::Pass;
use crate::rules::shared::sentences::Sentences;
use crate::store::{KindName, Role};
use crate::words::duplicates::SETS_APART;
use crate::words::work::PLAN_OR_NEXT;

/// From this score a pair is a finding.
pub const ALIKE: f32 = 0.3;
/// From this score a pair is merged if most of one note has an echo in the other.
const ALIKE_IF_ECHOED: f32 = 0.35;
/// From this score a pair is merged on its terms alone.
const SAME_SUBJECT: f32 = 0.5;
/// From this score a merge has medium confidence rather than low.
pub const SURE: f32 = 0.55;
/// A sentence has an echo where another has this share of its words and names.
const ECHO: f32 = 0.5;
/// The share of a note that counts as most of it.
const MOST: f32 = 0.5;
/// In facts. Up to this length a note is about one thing.
const SHORT_NOTE: usize = 20;
/// A merge adds what it cannot match word for word. More facts than this would read as a second note under the first.
const MOST_FACTS_ADDED: usize = 12;
/// In facts. The title of so short a note outweighs its body, so a low score does not show that it differs.
pub const TINY_NOTE: usize = 5;
/// In facts. A note that was left in place of its text says where that went, and little else.
const LONGEST_MARKER: usize = 3;
/// A note is a list of others if it has this many links, and they make up most of its text.
const FEWEST_POINTERS: usize = 3;
/// A sentence or a row only points to a note if the link is one part of it in this many.
const POINTER_PARTS: usize = 5;

#[derive(Clone, Copy)]
pub enum Relation<'a> {
    /// One holds all that the other says.
    Contained,
    /// They say much the same in different words.
    Paraphrase,
    Conflict(Clash<'a>),
    /// They overlap, but too little to merge unread.
    Related,
    /// They only look alike: one form filled in twice, or records of different days.
    Apart,
}

impl Relation<'_> {
    pub fn is_mergeable(&self) -> bool {
        matches!(self, Self::Contained | Self::Paraphrase)
    }

    /// Whether the two have text in common that might be said once.
    pub fn is_overlap(&self) -> bool {
        matches!(self, Self::Contained | Self::Paraphrase | Self::Related)
    }
}

pub struct AlikePair<'a> {
    pub a: &'a Note,
    pub b: &'a Note,
    /// Where the two are in the list of distinct bodies, the lower first.
    pub places: (usize, usize),
    pub score: f32,
    pub relation: Relation<'a>,
}

/// How far two notes say the same.
struct Overlap<'o> {
    /// Whether either note is short.
    is_short: bool,
    /// Whether most of one note has an echo in the other. Few pairs need to know.
    are_twins: &'o dyn Fn() -> bool,
    /// Whether a merge would read as one note. Two long texts in different words would only be stapled together.
    make_one_note: bool,
}

/// A note with what is read from it for comparing, which serves all of its pairs.
pub struct Compared<'a> {
    note: &'a Note,
    homes: Homes<'a>,
    worded: Worded<'a>,
    is_log: bool,
    is_mostly_boilerplate: bool,
    /// A list of notes shares its words with each of them, and with every other note that lists them.
    is_mostly_pointers: bool,
}

impl<'a> Compared<'a> {
    pub fn of(pass: &Pass, sentences: &Sentences, note: &'a Note) -> Self {
        Self {
            note,
            homes: Homes::of([note]),
            worded: Worded::of(note),
            is_log: pass.is(note, Role::Log),
            is_mostly_boilerplate: is_mostly_boilerplate(note, sentences),
            is_mostly_pointers: is_mostly_pointers(note),
        }
    }

    pub fn contrasts_with(&self, other: &Self) -> bool {
        contrast::compare(&self.worded, &other.worded, Depth::Whole).is_some()
    }
}

pub fn between<'a>(
    pass: &Pass,
    sentences: &Sentences,
    one: &Compared<'a>,
    other: &Compared<'a>,
    score: f32,
) -> Relation<'a> {
    let (a, b) = (one.note, other.note);
    let relation = by_terms(pass, sentences, one, other, score);
    let are_tiny = body_facts(a).count().max(body_facts(b).count()) <= TINY_NOTE;
    // The score of a longer note is high if it is the other's but for one sentence.
    let may_be_variants = relation.is_mergeable() || (relation.is_overlap() && (are_tiny || score >= SURE));
    let depth = if relation.is_mergeable() { Depth::Whole } else { Depth::NearCopies };
    let contrast = if may_be_variants { contrast::compare(&one.worded, &other.worded, depth) } else { None };
    match contrast {
        Some(Contrast::Only(variants)) => of_variants(pass, sentences, &variants),
        // A very short note is compared even if its score is low, but only for the sake of what is found above.
        _ if score < ALIKE && matches!(relation, Relation::Related) => Relation::Apart,
        Some(_) => Relation::Related,
        None => relation,
    }
}

/// Very short notes are compared even if their score is low, in case one has a sentence of the other with a small change.
/// This quick test rules that out for most.
pub fn are_plainly_apart(sentences: &Sentences, a: &Note, b: &Note, score: f32) -> bool {
    let is_near = |one: &Fact, other: &Fact| {
        let shared = word::shared(one.words(), other.words()) + word::shared(one.values(), other.values());
        (shared + 1) * 3 >= one.size().min(other.size())
    };
    let has_variant = |one: &Fact| body_facts(b).any(|other| is_near(one, other)) && !sentences.is_boilerplate(one);
    score < ALIKE && !body_facts(a).any(has_variant)
}

/// Two notes that are the same but for `variants` are a choice for the reviewer, unless both can hold.
fn of_variants<'a>(pass: &Pass, sentences: &Sentences, variants: &[Clash<'a>]) -> Relation<'a> {
    let clash = variants[0];
    let notes = [clash.a.note, clash.b.note];
    let is_one_form = variants.iter().any(|clash| clash.difference == Difference::Subject)
        || sentences.is_form(clash.a.fact)
        || notes.iter().all(|note| is_mostly_boilerplate(note, sentences));
    // As in "(none yet)", which holds a place for text that is still to come.
    let are_placeholders =
        [clash.a, clash.b].iter().all(|side| side.text().starts_with('(') && side.text().ends_with(')'));
    // Two notes may each point to another, and both be right.
    let are_bare_links = [clash.a, clash.b].iter().all(|side| side.is_signpost());
    if is_one_form || are_placeholders || are_bare_links || notes.iter().any(|note| pass.is(note, Role::Log)) {
        return Relation::Apart;
    }
    let stay_apart = keeps_away_from(notes[0], notes[1]) || keeps_away_from(notes[1], notes[0]);
    if stay_apart || !pass.notes_can_go_stale() { Relation::Related } else { Relation::Conflict(clash) }
}

/// Whether two notes could become one, if they said the same. A README is for people, and a marker only points on.
pub fn may_merge(pass: &Pass, a: &Note, b: &Note) -> bool {
    let is_no_memory = |note: &Note| note.path.stem().eq_ignore_ascii_case("readme") || disowns_itself(note);
    pass.kind.may_merge(a, b) && !is_no_memory(a) && !is_no_memory(b) && !points_to(a, b) && !points_to(b, a)
}

/// Whether `note` is a line or two that open by sending the reader to `other`, as a marker does in any language.
fn points_to(note: &Note, other: &Note) -> bool {
    let opening = body_facts(note).next().map(|fact| note.links_in(&fact.span)).unwrap_or_default();
    let mut targets = opening.iter().filter_map(|link| link.to.as_ref());
    body_facts(note).count() <= LONGEST_MARKER && targets.any(|to| other.names().any(|name| name == to.name()))
}

/// The relation as far as the notes' terms tell it. They miss a word that reverses a rule.
fn by_terms<'a>(
    pass: &Pass,
    sentences: &Sentences,
    one: &Compared<'a>,
    other: &Compared<'a>,
    score: f32,
) -> Relation<'a> {
    let (Compared { note: a, homes: in_a, .. }, Compared { note: b, homes: in_b, .. }) = (one, other);
    if (is_held_whole(a, in_b) || is_held_whole(b, in_a)) && may_merge(pass, a, b) {
        return Relation::Contained;
    }
    if one.is_log || other.is_log || one.is_mostly_pointers || other.is_mostly_pointers {
        return Relation::Apart;
    }
    let facts_of_shorter = a.facts().len().min(b.facts().len());
    let is_short = facts_of_shorter <= SHORT_NOTE;
    let are_twins = LazyCell::new(|| share_echoed(a, in_b) >= MOST || share_echoed(b, in_a) >= MOST);
    let overlap = Overlap {
        is_short,
        are_twins: &|| *are_twins,
        make_one_note: facts_of_shorter <= MOST_FACTS_ADDED || share_held(a, in_b).max(share_held(b, in_a)) >= MOST,
    };
    let clashes = conflict::between(in_a, in_b);
    let has_other_subject = clashes.iter().any(|clash| clash.difference == Difference::Subject);
    if let Some(clash) = clashes.iter().find(|clash| is_disagreement(clash, &overlap, in_b)) {
        let can_both_hold = has_other_subject || sentences.is_form(clash.a.fact) || !pass.notes_can_go_stale();
        return if can_both_hold { Relation::Apart } else { Relation::Conflict(*clash) };
    }
    let is_one_form = has_other_subject && score >= SURE;
    if is_one_form || (one.is_mostly_boilerplate && other.is_mostly_boilerplate) {
        return Relation::Apart;
    }
    let is_close = score >= SAME_SUBJECT || (score >= ALIKE_IF_ECHOED && *are_twins);
    let could_be_one = !has_other_subject && overlap.make_one_note;
    // A plan, or the account of one job or review, is not another telling of anything else.
    let is_account = |note: &Note| {
        pass.store.kind == KindName::Memory
            && (records::is_about_one_occasion(note) || PLAN_OR_NEXT.is_match(note.path.stem()))
    };
    let may_be_joined = || may_merge(pass, a, b) && !is_account(a) && !is_account(b);
    if is_close && could_be_one && may_be_joined() && !keeps_away_from(a, b) && !keeps_away_from(b, a) {
        Relation::Paraphrase
    } else {
        Relation::Related
    }
}

fn is_disagreement(clash: &Clash, overlap: &Overlap, in_b: &Homes) -> bool {
    match clash.difference {
        Difference::Negation | Difference::Number => {
            clash.is_word_for_word() || (overlap.is_short && (overlap.are_twins)())
        }
        // Among long notes on one topic, two sentences that differ in a name are seldom about one thing.
        Difference::Value => overlap.make_one_note && (overlap.are_twins)(),
        // A swapped word may be a synonym, unless it is all that sets the two notes apart.
        Difference::Word => {
            let mut unsaid = body_facts(clash.a.note).filter(|fact| in_b.find(fact, 1.0).is_none());
            unsaid.all(|fact| fact.span == clash.a.fact.span)
        }
        Difference::Wording | Difference::Subject => false,
    }
}

fn body_facts(note: &Note) -> impl Iterator<Item = &Fact> {
    note.facts().iter().filter(|fact| fact.is_body())
}

/// In terms.
pub fn body_size(note: &Note) -> usize {
    body_facts(note).map(Fact::size).sum()
}

/// The share of a note's body, by size, that passes `test`.
fn share_of_body(note: &Note, test: impl Fn(&Fact) -> bool) -> f32 {
    body_facts(note).filter(|fact| test(fact)).map(Fact::size).sum::<usize>() as f32 / body_size(note) as f32
}

/// The share of `note` that `homes` say in full.
pub fn share_held(note: &Note, homes: &Homes) -> f32 {
    share_of_body(note, |fact| homes.find(fact, 1.0).is_some())
}

/// Whether [`share_held`] is all of it. Most notes fail at their first sentence.
fn is_held_whole(note: &Note, homes: &Homes) -> bool {
    body_size(note) > 0 && body_facts(note).all(|fact| fact.size() == 0 || homes.find(fact, 1.0).is_some())
}

/// The share of `note` that `homes` say in part, whatever its numbers.
fn share_echoed(note: &Note, homes: &Homes) -> f32 {
    share_of_body(note, |fact| homes.candidates(fact).any(|(_, other)| is_echoed_by(fact, other)))
}

fn is_echoed_by(fact: &Fact, other: &Fact) -> bool {
    let shared = word::shared(fact.words(), other.words()) + word::shared(fact.values(), other.values());
    shared as f32 >= ECHO * (fact.words().len() + fact.values().len()) as f32
}

fn is_mostly_boilerplate(note: &Note, sentences: &Sentences) -> bool {
    share_of_body(note, |fact| sentences.is_boilerplate(fact)) > MOST
}

fn is_mostly_pointers(note: &Note) -> bool {
    note.links().len() >= FEWEST_POINTERS && share_of_body(note, |fact| is_a_pointer(note, fact)) > MOST
}

/// Whether the fact is mostly its link to a note.
fn is_a_pointer(note: &Note, fact: &Fact) -> bool {
    let links = note.links_in(&fact.span).iter().filter(|link| link.is_markdown());
    links.map(|link| link.whole.len()).sum::<usize>() * POINTER_PARTS >= fact.span.len()
}

/// Whether `note` says that it is out of use, or names `other` as being about something else.
fn keeps_away_from(note: &Note, other: &Note) -> bool {
    let mut statements = note.facts().iter().map(|fact| note.at(&fact.span));
    disowns_itself(note) || statements.any(|said| SETS_APART.is_match(said) && names(said, other))
}

fn names(text: &str, note: &Note) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').any(|word| word == note.path.stem())
}
