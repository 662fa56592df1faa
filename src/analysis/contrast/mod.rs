//! Whether two alike notes may be opposites, told from their form and in any language.
//!
//! No list holds every word that turns a rule round. So where one note has a sentence of the other with a small change,
//! whatever the change is, the two are *variants*, and only a person can say whether they agree.

mod setting;
mod wording;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conflict::{Clash, Passage};
use crate::note::Note;
use crate::note::fact::Form;
use crate::note::outline::holding;
use crate::note::statement::{Part, Statement, body_statements};
use setting::Setting;
pub use setting::have_same_settings;
pub use wording::Wording;

/// How many pairs of sentences are compared, to bound the work on two very long notes.
const MOST_COMPARED: usize = 100_000;
/// A sentence that is rewritten more freely is sought among this many of the other note's, and no more.
const MOST_RIVALS: usize = 3;
/// Answers such as "Yes" and "No" have at most this many words, and need have none in common.
const LONGEST_ANSWER: usize = 2;

/// What stands in the way of making one note of two.
pub enum Contrast<'a> {
    /// They are the same but for these variants, or one of them is. Never empty.
    Only(Vec<Clash<'a>>),
    /// They have these variants, among other differences. Never empty.
    Among(Vec<Clash<'a>>),
    /// They have the same text, and only one has it under this heading or lead-in.
    Setting(Passage<'a>),
    /// Only one of them has this sentence, which has no subject of its own and so is about the rest, as "Never." is.
    Verdict(&'a str),
    /// They give this label of a reference link to different targets.
    LinkLabel(&'a str),
}

/// A note with its wordings, which are read once however many notes it is compared with.
pub struct Worded<'a> {
    note: &'a Note,
    /// Its file's stem, and the name in its header.
    names: [&'a str; 2],
    body: OnceLock<Vec<Sentence<'a>>>,
    /// Without its own names.
    labels: OnceLock<Vec<Sentence<'a>>>,
    verdicts: OnceLock<Vec<&'a str>>,
    settings: OnceLock<Vec<(Wording, Setting<'a>)>>,
}

impl<'a> Worded<'a> {
    pub fn of(note: &'a Note) -> Self {
        let names = [note.path.stem(), note.field("name").unwrap_or_default()];
        Self {
            note,
            names,
            body: OnceLock::new(),
            labels: OnceLock::new(),
            verdicts: OnceLock::new(),
            settings: OnceLock::new(),
        }
    }

    fn body(&self) -> &[Sentence<'a>] {
        self.body.get_or_init(|| {
            let note = self.note;
            let facts = note.facts().iter().filter(|fact| fact.is_body()).enumerate();
            facts
                .map(|(place, fact)| Sentence::new(Passage { note, fact }, place, Wording::of_fact(note, fact)))
                .collect()
        })
    }

    /// Its headings and descriptions. Two notes always have different names, so those are left out of them.
    fn labels(&self, other: &Self) -> Cow<'_, [Sentence<'a>]> {
        let usual = self.labels.get_or_init(|| self.labels_without(&self.names));
        let is_named = |name: &&str| !name.is_empty() && usual.iter().any(|label| label.passage.text().contains(name));
        if other.names.iter().any(is_named) {
            return Cow::Owned(self.labels_without(&[self.names, other.names].concat()));
        }
        Cow::Borrowed(usual)
    }

    fn labels_without(&self, names: &[&str]) -> Vec<Sentence<'a>> {
        let without_names = |fact| {
            let passage = Passage { note: self.note, fact };
            let words = passage.text().split_whitespace().filter(|word| !names.contains(word)).collect_vec();
            Sentence::new(passage, 0, Wording::of(&words.join(" ")))
        };
        self.note.facts().iter().filter(|fact| !fact.is_body()).map(without_names).collect()
    }

    fn settings(&self) -> &[(Wording, Setting<'a>)] {
        self.settings.get_or_init(|| setting::settings(self.note))
    }

    /// A statement that is no fact, since it is all negations, small words and symbols, and that `other` lacks.
    fn verdict_not_in(&self, other: &Note) -> Option<&'a str> {
        let verdicts = self.verdicts.get_or_init(|| verdicts_in(self.note));
        verdicts.iter().copied().find(|verdict| !other.body().contains(verdict))
    }
}

pub fn between<'a>(a: &'a Note, b: &'a Note) -> Option<Contrast<'a>> {
    compare(&Worded::of(a), &Worded::of(b), Depth::Whole)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Whole,
    /// Anything but [`Contrast::Only`] may be missed. The rest takes longer, and only matters to a merge.
    NearCopies,
}

pub fn compare<'a>(worded_a: &Worded<'a>, worded_b: &Worded<'a>, depth: Depth) -> Option<Contrast<'a>> {
    let (a, b) = (worded_a.note, worded_b.note);
    if let Some(label) = label_with_two_targets(a, b) {
        return Some(Contrast::LinkLabel(label));
    }
    if depth == Depth::NearCopies && !have_enough_in_common(worded_a.body(), worded_b.body()) {
        return None;
    }
    let (labels_of_a, labels_of_b) = (worded_a.labels(worded_b), worded_b.labels(worded_a));
    let all_of_a = in_order(&labels_of_a, worded_a.body());
    let all_of_b = in_order(&labels_of_b, worded_b.body());
    let of_a = Side::of(&all_of_a, &all_of_b);
    let of_b = Side::of(&all_of_b, &all_of_a);
    let mut variants = variants(&of_a.own, &of_b.own);
    if !variants.iter().any(|clash| clash.a.fact.is_body()) {
        variants.splice(..0, rewritten(&of_a, &of_b));
    }
    if variants.is_empty() {
        if depth == Depth::NearCopies || a.body() == b.body() {
            return None;
        }
        let verdict = worded_a.verdict_not_in(b).or_else(|| worded_b.verdict_not_in(a));
        let other_setting = || setting::other_setting(worded_a.settings(), worded_b.settings());
        return verdict.map(Contrast::Verdict).or_else(|| other_setting().map(Contrast::Setting));
    }
    variants.sort_by_key(|clash| !clash.a.fact.is_body());
    let in_body = variants.iter().filter(|clash| clash.a.fact.is_body()).count();
    let are_all_there_is = in_body >= of_a.own_body().len().min(of_b.own_body().len());
    if are_all_there_is && in_body <= of_a.in_common.max(1) {
        return Some(Contrast::Only(variants));
    }
    // Among notes in different words, titles that are nearly the same only show a common subject.
    variants.retain(|clash| !is_title(&clash.a));
    if variants.is_empty() { None } else { Some(Contrast::Among(variants)) }
}

/// Whether the one that has less of its own has no more of that than the two share, as [`Contrast::Only`] needs.
fn have_enough_in_common(a: &[Sentence], b: &[Sentence]) -> bool {
    let (a, b) = (a.iter().collect_vec(), b.iter().collect_vec());
    let (of_a, of_b) = (Side::of(&a, &b), Side::of(&b, &a));
    of_a.own.len().min(of_b.own.len()) <= of_a.in_common.max(1)
}

fn is_title(Passage { note, fact }: &Passage) -> bool {
    fact.form == Form::Heading && note.outline().section_at(fact.span.start).is_none()
}

/// The wordings of all that the bodies of `notes` say.
pub fn wordings<'a>(notes: impl IntoIterator<Item = &'a Note>) -> FxHashSet<Wording> {
    let facts = notes.into_iter().flat_map(|note| note.facts().iter().map(move |fact| (note, fact)));
    facts.filter(|(_, fact)| fact.is_body()).map(|(note, fact)| Wording::of_fact(note, fact)).collect()
}

#[derive(Clone)]
struct Sentence<'a> {
    passage: Passage<'a>,
    /// Its place among the facts of the body.
    place: usize,
    wording: Wording,
    /// The wording without articles.
    gist: Wording,
    key: Option<Wording>,
}

impl<'a> Sentence<'a> {
    fn new(passage: Passage<'a>, place: usize, wording: Wording) -> Self {
        Self { passage, place, gist: wording.without_articles(), wording, key: wording::key_of(passage.text()) }
    }

    fn is_body(&self) -> bool {
        self.passage.fact.is_body()
    }
}

fn in_order<'s, 'a>(labels: &'s [Sentence<'a>], body: &'s [Sentence<'a>]) -> Vec<&'s Sentence<'a>> {
    labels.iter().merge_by(body, |a, b| a.passage.fact.span.start <= b.passage.fact.span.start).collect()
}

/// One note, as compared with the other.
struct Side<'s, 'a> {
    /// What the other does not say in the same words.
    own: Vec<&'s Sentence<'a>>,
    /// How many facts of the body it does.
    in_common: usize,
}

impl<'s, 'a> Side<'s, 'a> {
    fn of(sentences: &[&'s Sentence<'a>], others: &[&Sentence]) -> Self {
        let said: FxHashSet<_> = others.iter().map(|other| (other.is_body(), &other.wording)).collect();
        let (common, own): (Vec<_>, Vec<_>) =
            sentences.iter().copied().partition(|sentence| said.contains(&(sentence.is_body(), &sentence.wording)));
        Self { own, in_common: common.iter().filter(|sentence| sentence.is_body()).count() }
    }

    fn own_body(&self) -> Vec<&'s Sentence<'a>> {
        self.own.iter().filter(|sentence| sentence.is_body()).copied().collect()
    }
}

/// Each sentence is in one pair at most, with the closest of the other note's.
fn variants<'a>(of_a: &[&Sentence<'a>], of_b: &[&Sentence<'a>]) -> Vec<Clash<'a>> {
    let pairs = of_a.iter().cartesian_product(of_b).take(MOST_COMPARED).filter(|(a, b)| are_variants(a, b));
    let closest_first = pairs.sorted_by_cached_key(|(a, b)| Reverse(a.gist.shared(&b.gist)));
    let one_each = closest_first.unique_by(|(a, _)| a.passage.fact.span.start);
    let one_each = one_each.unique_by(|(_, b)| b.passage.fact.span.start);
    one_each.map(|(a, b)| Clash::of_variants(a.passage, b.passage)).collect()
}

fn are_variants(a: &Sentence, b: &Sentence) -> bool {
    let are_comparable = a.passage.fact.form == b.passage.fact.form || (a.is_body() && b.is_body());
    if !are_comparable || a.gist.is_turned(&b.gist) {
        return false;
    }
    (a.key.is_some() && a.key == b.key) || a.gist.is_nearly(&b.gist)
}

/// If a note is the other's but for one sentence, that sentence was written over, however freely.
fn rewritten<'a>(a: &Side<'_, 'a>, b: &Side<'_, 'a>) -> Option<Clash<'a>> {
    let of_a = a.own_body();
    let of_b = b.own_body();
    if a.in_common == 0 || of_a.len().min(of_b.len()) != 1 || of_a.len().max(of_b.len()) > MOST_RIVALS {
        return None;
    }
    let (a, b) = of_a.iter().cartesian_product(&of_b).max_by_key(|(a, b)| a.gist.shared(&b.gist))?;
    let are_answers = a.place == b.place && a.gist.len().max(b.gist.len()) <= LONGEST_ANSWER;
    let share_half = a.gist.shared(&b.gist) * 2 >= a.gist.len().min(b.gist.len()).max(1);
    if (are_answers || share_half) && !a.gist.is_turned(&b.gist) {
        return Some(Clash::of_variants(a.passage, b.passage));
    }
    None
}

fn verdicts_in(note: &Note) -> Vec<&str> {
    let all = body_statements(note);
    let is_fact = |one: &Statement| holding(note.facts(), |fact| &fact.span, one.span.start).is_some();
    let verdicts = all.iter().filter(|one| {
        matches!(one.part, Part::Text | Part::Heading) && !is_fact(one) && !note.at(&one.span).ends_with([':', '*'])
    });
    verdicts.map(|one| note.at(&one.span)).filter(|verdict| !Wording::of(verdict).is_empty()).collect()
}

/// In one note, only the first definition of a label would count.
fn label_with_two_targets<'a>(a: &'a Note, b: &Note) -> Option<&'a str> {
    let in_b: FxHashMap<_, _> = definitions(b).map(|(label, target)| (label.to_lowercase(), target)).collect();
    let mut in_a = definitions(a);
    let (label, _) =
        in_a.find(|(label, target)| in_b.get(&label.to_lowercase()).is_some_and(|other| other != target))?;
    Some(label)
}

/// The label and the target of each line such as `[manual]: pump.md`.
fn definitions(note: &Note) -> impl Iterator<Item = (&str, &str)> {
    let body = if note.body().contains("]:") { note.body() } else { "" };
    let lines = body.lines().filter_map(|line| line.trim_start().strip_prefix('[')?.split_once("]:"));
    lines.map(|(label, target)| (label, target.trim()))
}
