//! A sentence as the row of its words, and how two such rows differ.
//!
//! No word is dropped or stemmed, so nothing here depends on what a word means. Only markup, punctuation and letter
//! case make no difference, and in code those count too.

use std::sync::LazyLock;

use crate::note::fact::{Fact, Form};
use crate::note::word::{self, Term};
use crate::note::{Note, text};
use crate::words::duplicates::ARTICLES;
use crate::words::grammar::FILLERS;

/// Any other mark may carry meaning, as `<`, `!=`, `~~` and `✗` do.
const PUNCTUATION: &str = "*_#\"'“”„‘’«».,;:()[]|/\\—–·。、，：；「」（）！";
/// Two sentences with fewer words in common are alike by chance.
const FEWEST_KEPT: usize = 2;
/// A change of this many words in one place is small even in a short sentence.
const SMALL_CHANGE: usize = 3;
/// Changes in several places, or with a move, are small up to this many words. More is how people reword.
const SMALL_SCATTERED_CHANGE: usize = 2;
/// What follows a key is a value up to this many words. More is an explanation.
const LONGEST_VALUE: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wording(Vec<Term>);

impl Wording {
    pub fn of(prose: &str) -> Self {
        let mut words = Vec::new();
        for (place, part) in prose.split('`').enumerate() {
            let is_code = place % 2 == 1;
            if is_code { push_code(part, &mut words) } else { push_prose(part, &mut words) }
        }
        Self(words)
    }

    pub fn of_fact(note: &Note, fact: &Fact) -> Self {
        if fact.form != Form::Code {
            return Self::of(note.at(&fact.span));
        }
        let mut words = Vec::new();
        push_code(note.at(&fact.span), &mut words);
        Self(words)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn without_articles(&self) -> Self {
        static TERMS: LazyLock<[Term; 3]> = LazyLock::new(|| ARTICLES.map(word::term));
        Self(self.0.iter().filter(|word| !TERMS.contains(word)).copied().collect())
    }

    /// How many words the two have in common, in any order.
    pub fn shared(&self, other: &Self) -> usize {
        let mut unused = other.0.clone();
        for word in &self.0 {
            if let Some(place) = unused.iter().position(|candidate| candidate == word) {
                unused.swap_remove(place);
            }
        }
        other.len() - unused.len()
    }

    /// Whether the two differ only in which end of the sentence a clause stands at.
    pub fn is_turned(&self, other: &Self) -> bool {
        let is_turned_at = |place| other.0.iter().eq(self.0[place..].iter().chain(&self.0[..place]));
        self.len() == other.len() && (0..self.len()).any(is_turned_at)
    }

    /// Whether one is the other with words added or changed in one place, or with a word or two changed or swapped.
    pub fn is_nearly(&self, other: &Self) -> bool {
        let shorter = self.len().min(other.len());
        let longer = self.len().max(other.len());
        let kept = self.same_at_both_ends(other);
        let is_changed_in_one_place = kept * 3 >= shorter * 2 || (kept * 2 >= shorter && longer - kept <= SMALL_CHANGE);
        if kept >= FEWEST_KEPT && is_changed_in_one_place {
            return true;
        }
        if longer - shorter > SMALL_SCATTERED_CHANGE {
            return false;
        }
        let shared = self.shared(other);
        shared >= FEWEST_KEPT
            && (longer - shared) + (shorter - shared) <= SMALL_SCATTERED_CHANGE
            && !self.is_rejoined(other)
    }

    /// Whether they trade one small word for another, as it takes to join two clauses in the other order.
    fn is_rejoined(&self, other: &Self) -> bool {
        let only_in = |a: &Self, b: &Self| a.0.iter().find(|word| !b.0.contains(word)).copied();
        let is_small = |term| FILLERS.split(' ').any(|filler| word::term(filler) == term);
        only_in(self, other).is_some_and(is_small) && only_in(other, self).is_some_and(is_small)
    }

    fn same_at_both_ends(&self, other: &Self) -> usize {
        let at_start = self.0.iter().zip(&other.0).take_while(|(a, b)| a == b).count();
        let from_end = self.0[at_start..].iter().rev().zip(other.0[at_start..].iter().rev());
        at_start + from_end.take_while(|(a, b)| a == b).count()
    }
}

/// The key of `Linter: ruff`, of `retries = 3` or of a row with two cells, if a short value follows it.
pub fn key_of(written: &str) -> Option<Wording> {
    let written = written.trim_start_matches('|');
    // Most sentences have none, and `contains` tells that the fastest.
    let mut marks = [": ", ":*", "：", "=", "|"].into_iter().filter(|mark| written.contains(mark));
    let (key, value) = marks.find_map(|mark| written.split_once(mark))?;
    let has_value = (1..=LONGEST_VALUE).contains(&value.trim_matches(['*', '|', ' ']).split_whitespace().count());
    let is_prose_without_spaces = value.chars().filter(|c| is_unspaced(*c)).count() > 2 * LONGEST_VALUE;
    (has_value && !is_prose_without_spaces).then(|| Wording::of(key)).filter(|key| !key.is_empty())
}

fn push_code(code: &str, words: &mut Vec<Term>) {
    words.extend(code.split_whitespace().map(word::term));
}

fn push_prose(prose: &str, words: &mut Vec<Term>) {
    for line in text::fold(prose).lines() {
        let line = line.trim_start_matches("> ");
        let mut start = 0;
        for (at, c) in line.char_indices().chain([(line.len(), ' ')]) {
            if c.is_ascii_alphanumeric() || (!c.is_ascii() && c.is_alphanumeric() && !is_unspaced(c)) {
                continue;
            }
            let ends_word = start < at;
            if ends_word {
                words.push(word::term(&line[start..at]));
            }
            start = at + c.len_utf8();
            let counts = match c {
                ' ' => false,
                '-' => !ends_word && line[start..].starts_with(|next: char| next.is_ascii_digit()),
                '!' => line[start..].starts_with(|next: char| next.is_alphanumeric() || next == '='),
                _ => !c.is_whitespace() && !PUNCTUATION.contains(c),
            };
            if counts {
                words.push(word::term(&line[at..start]));
            }
        }
    }
}

/// In these scripts nothing shows where a word ends, so each character counts as one.
fn is_unspaced(c: char) -> bool {
    let is_thai_lao_burmese_or_khmer = matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}');
    word::is_cjk(c) || is_thai_lao_burmese_or_khmer
}
