//! Which facts a change leaves with no home, worked out from the bytes alone.

use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::secret;
use crate::note::entry::entry_at;
use crate::note::fact::{Fact, Form};
use crate::note::text::{self, Span};
use crate::note::word::Term;
use crate::note::{Note, NotePath};

/// The share of a fact's words that light rewording keeps.
pub const REWORDED: f32 = 0.75;
/// A title or hook only points at facts. Below this size it is none itself.
const SMALLEST_LABEL: usize = 4;

#[derive(Clone, Debug, Serialize)]
pub struct Lost {
    pub path: NotePath,
    pub line: usize,
    #[serde(skip)]
    pub last_line: usize,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Loss {
    pub lost: Vec<Lost>,
    /// How many facts left their place, the lost among them.
    pub displaced: usize,
}

/// Notes in which a fact may live on.
pub struct Homes<'a> {
    facts: Vec<(&'a Note, &'a Fact)>,
    by_term: OnceLock<FxHashMap<Term, Vec<usize>>>,
}

impl<'a> Homes<'a> {
    pub fn of(notes: impl IntoIterator<Item = &'a Note>) -> Self {
        let facts = notes.into_iter().flat_map(|note| note.facts().iter().map(move |fact| (note, fact)));
        Self { facts: facts.collect(), by_term: OnceLock::new() }
    }

    fn by_term(&self) -> &FxHashMap<Term, Vec<usize>> {
        self.by_term.get_or_init(|| {
            let mut by_term = FxHashMap::<_, Vec<_>>::default();
            for (at, (_, fact)) in self.facts.iter().enumerate() {
                fact.terms().iter().for_each(|term| by_term.entry(*term).or_default().push(at));
            }
            by_term
        })
    }

    /// The places of the facts that share one of `fact`'s rarest terms.
    fn near(&self, fact: &Fact) -> impl Iterator<Item = usize> {
        let lists =
            fact.terms().iter().filter_map(|term| self.by_term().get(term)).k_smallest_by_key(3, |list| list.len());
        lists.flat_map(|list| list.iter().take(500)).copied()
    }

    pub fn facts(&self) -> impl Iterator<Item = (&'a Note, &'a Fact)> {
        self.facts.iter().copied()
    }

    /// A quick test that most facts fail: whether all of its words are here at all.
    pub fn may_hold(&self, fact: &Fact) -> bool {
        fact.words().iter().all(|word| self.by_term().contains_key(word))
    }

    /// The facts that could be about the same thing as `fact`.
    pub fn candidates(&self, fact: &Fact) -> impl Iterator<Item = (&'a Note, &'a Fact)> {
        self.near(fact).unique().map(|at| self.facts[at])
    }

    /// Where `fact` is said with at least `share` of its words, in one sentence or in two that follow each other.
    pub fn find(&self, fact: &Fact, share: f32) -> Option<(&'a Note, &'a Fact)> {
        let with_next = |at: usize| {
            let [(note, first), (other, second)] = self.facts.get(at..at + 2)? else { return None };
            // A contradicted half must not hide behind its neighbour's words.
            let is_split = note.path == other.path && fact.share_in(first).max(fact.share_in(second)) < 1.0;
            (is_split && fact.is_said_by(&first.joined(second), share)).then_some((*note, *first))
        };
        let whole = self.near(fact).map(|at| self.facts[at]).find(|(_, home)| fact.is_said_by(home, share));
        whole.or_else(|| self.near(fact).find_map(|at| with_next(at).or_else(|| with_next(at.checked_sub(1)?))))
    }

    /// Whether a title, description or hook says nothing that these notes do not.
    fn cover(&self, label: &[Term]) -> bool {
        label.len() < SMALLEST_LABEL
            || label.iter().filter(|term| self.by_term().contains_key(term)).count() * 2 >= label.len()
    }

    pub fn cover_hook(&self, hook: &str) -> bool {
        let hook = Note::new(NotePath::known("hook.md"), hook);
        self.cover(&hook.facts().iter().flat_map(Fact::terms).copied().collect_vec())
    }

    pub fn cover_label(&self, label: &Fact) -> bool {
        label.values().iter().chain(label.numbers()).all(|term| self.by_term().contains_key(term))
            && self.cover(label.words())
    }
}

/// Compares the notes `before` a change with those `after` it. `others` did not change, and may be homes too.
pub fn check(before: &[(&Note, bool)], after: &[&Note], others: &[&Note]) -> Loss {
    let homes = Homes::of(after.iter().copied());
    let mut loss = Loss::default();
    let mut homeless = Vec::new();
    let verbatim: FxHashSet<_> = homes.facts.iter().map(|(note, fact)| note.at(&fact.span).trim()).collect();
    for (note, is_index) in before {
        let same = after.iter().find(|new| new.path == note.path);
        let stayed: FxHashSet<_> =
            same.iter().flat_map(|new| new.facts().iter().map(|fact| new.at(&fact.span))).collect();
        for fact in note.facts().iter().filter(|fact| !stayed.contains(note.at(&fact.span))) {
            loss.displaced += 1;
            if verbatim.contains(note.at(&fact.span).trim()) || homes.find(fact, REWORDED).is_some() {
                continue;
            }
            let entry = is_index.then(|| entry_at(note, text::whole_lines(&note.text, fact.span.clone()))).flatten();
            let is_covered = match (entry, fact.form) {
                (Some(entry), _) => homes.cover_hook(entry.hook(note)),
                (None, Form::Heading | Form::Label) => homes.cover_label(fact),
                _ => false,
            };
            homeless.extend((!is_covered).then_some((*note, fact)));
        }
    }
    let elsewhere = said_in(&homeless, others);
    let lost = homeless.iter().enumerate().filter(|(at, _)| !elsewhere.contains(at)).map(|(_, found)| found);
    for (_, facts) in &lost.chunk_by(|(note, _)| &note.path) {
        let facts = facts.collect_vec();
        loss.lost.extend(described(facts[0].0, facts.iter().map(|(_, fact)| &fact.span)));
    }
    loss
}

/// The places in `facts` of those that one of `notes` says. A note is parsed only if it has the fact's longest words.
fn said_in(facts: &[(&Note, &Fact)], notes: &[&Note]) -> FxHashSet<usize> {
    const MOST_SOUGHT: usize = 400;
    let probes = |(note, fact): &(&Note, &Fact)| {
        let words = note.at(&fact.span).split(|c: char| !c.is_alphanumeric()).k_largest_by_key(2, |word| word.len());
        // The first letter may change case, and the last ones may be an ending.
        words.map(|word| word.chars().skip(1).take(5).collect::<String>()).collect_vec()
    };
    let sought = facts.iter().enumerate().filter(|(_, (_, fact))| fact.size() >= 3).take(MOST_SOUGHT);
    let sought = sought.map(|(at, found)| (at, found.1, probes(found))).collect_vec();
    let search = |note: &&Note| {
        let likely = sought.iter().filter(|(_, _, probes)| probes.iter().all(|probe| note.text.contains(probe)));
        likely
            .filter(|(_, fact, _)| note.facts().iter().any(|home| fact.is_said_by(home, REWORDED)))
            .map(|(at, ..)| *at)
            .collect_vec()
    };
    if sought.is_empty() { FxHashSet::default() } else { notes.par_iter().flat_map_iter(search).collect() }
}

fn described<'a>(note: &Note, spans: impl Iterator<Item = &'a Span>) -> Vec<Lost> {
    let secrets = secret::find(&note.text);
    let (mut at, mut line) = (0, 1);
    let describe = |span: &Span| {
        line += text::line_number(&note.text[at..], span.start - at) - 1;
        at = span.start;
        let last_line = line + note.at(span).trim_end().matches('\n').count();
        Lost {
            path: note.path.clone(),
            line,
            last_line,
            text: text::one_line(&secret::mask_part(&note.text, &secrets, span)),
        }
    };
    spans.map(describe).collect()
}
