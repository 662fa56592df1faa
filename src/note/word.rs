//! Words reduced to terms that can be compared.
//!
//! Identifiers are split into words, English is stemmed, and Chinese, Japanese and Korean (CJK) are read as
//! overlapping pairs of characters. A term depends only on the word's spelling, so every thread gives the same term.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use itertools::Itertools;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::words::grammar;

/// A hash of a word's stem, or of an exact value.
pub type Term = u32;

/// What one word is to the fact that holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    /// A word such as "the", which says nothing about the subject.
    Filler,
    /// A word such as "never", which negates the next term.
    Negation,
    Content(Term),
    /// A word such as "before", which no rewording may replace.
    Decisive(Term),
    Number(Term),
}

impl Word {
    /// `None` for a word that says nothing about a text's subject.
    pub fn term(self) -> Option<Term> {
        match self {
            Self::Content(term) | Self::Decisive(term) | Self::Number(term) => Some(term),
            Self::Filler | Self::Negation => None,
        }
    }
}

/// One word as written, with nothing around it.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    written: &'a str,
    hash: u64,
}

impl<'a> Spelling<'a> {
    #[inline]
    pub fn of(written: &'a str) -> Self {
        Self { written, hash: FxBuildHasher.hash_one(written.as_bytes()) }
    }
}

/// The words that this thread has met. Stemming a word costs ten times more than looking it up.
#[derive(Default)]
pub struct Lexicon {
    by_spelling_hash: FxHashMap<u64, Word>,
}

impl Lexicon {
    /// Lends this thread's lexicon to `work`, which must not ask for it again.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            static LEXICON: RefCell<Lexicon> = RefCell::default();
        }
        LEXICON.with_borrow_mut(work)
    }

    #[inline]
    pub fn look_up(&mut self, spelling: Spelling) -> Word {
        match self.by_spelling_hash.get(&spelling.hash) {
            Some(word) => *word,
            None => self.learn(spelling),
        }
    }

    #[cold]
    fn learn(&mut self, spelling: Spelling) -> Word {
        let word = classify(&spelling.written.to_lowercase());
        self.by_spelling_hash.insert(spelling.hash, word);
        word
    }

    /// Calls `on_word` for every word of `text`, in order.
    pub fn scan(&mut self, text: &str, mut on_word: impl FnMut(Word)) {
        if grammar::CANNOT.iter().any(|cannot| text.eq_ignore_ascii_case(cannot)) {
            on_word(Word::Negation);
            return;
        }
        let mut word_start = None;
        let mut previous = ' ';
        for (at, c) in text.char_indices() {
            if let Some(start) = word_start
                && ends_word(previous, c)
            {
                on_word(self.look_up(Spelling::of(&text[start..at])));
                word_start = None;
            }
            if is_cjk(c) {
                if is_cjk(previous) {
                    on_word(classify_cjk_pair(&text[at - previous.len_utf8()..at + c.len_utf8()]));
                }
            } else if word_start.is_none() && c.is_alphanumeric() {
                word_start = Some(at);
            }
            previous = c;
        }
        if let Some(start) = word_start {
            on_word(self.look_up(Spelling::of(&text[start..])));
        }
    }
}

/// Whether a word that has reached `previous` ends before `next`.
#[inline]
fn ends_word(previous: char, next: char) -> bool {
    let is_camel_case_hump = next.is_uppercase() && previous.is_lowercase();
    is_camel_case_hump || !next.is_alphanumeric() || is_cjk(next)
}

/// Whether `c` is kana, a Chinese character or a Hangul syllable.
pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// The term for exactly this text, which is neither split nor stemmed.
pub fn term(text: &str) -> Term {
    (FxBuildHasher.hash_one(text) >> 32) as Term
}

/// The terms of `text`, as often as they occur.
pub fn bag(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    Lexicon::with(|lexicon| lexicon.scan(text, |word| terms.extend(word.term())));
    terms
}

/// The distinct terms of `text`, sorted.
pub fn terms(text: &str) -> Vec<Term> {
    bag(text).into_iter().sorted_unstable().dedup().collect()
}

/// How many terms two sorted lists share.
pub fn shared(a: &[Term], b: &[Term]) -> usize {
    if a.len() < b.len() { count_found(a, b) } else { count_found(b, a) }
}

fn count_found(shorter: &[Term], longer: &[Term]) -> usize {
    shorter.iter().filter(|term| longer.binary_search(term).is_ok()).count()
}

/// `word` must be in lower case.
fn classify(word: &str) -> Word {
    static LISTED: LazyLock<FxHashMap<&str, Word>> = LazyLock::new(listed_words);
    match LISTED.get(word) {
        Some(listed) => *listed,
        None if word.starts_with(|c: char| c.is_ascii_digit()) => Word::Number(term(word)),
        None => Word::Content(term_of_stem(word)),
    }
}

fn classify_cjk_pair(pair: &str) -> Word {
    if grammar::CJK_NEGATIONS.contains(&pair) { Word::Decisive(term(pair)) } else { Word::Content(term(pair)) }
}

fn listed_words() -> FxHashMap<&'static str, Word> {
    let fillers = grammar::FILLERS.split(' ').map(|word| (word, Word::Filler));
    let negations = grammar::NEGATIONS.split(' ').map(|word| (word, Word::Negation));
    let decisive = grammar::DECISIVE.split(' ').map(|word| (word, Word::Decisive(term_of_stem(word))));
    let numbers = grammar::NUMBERS.map(|(word, digits)| (word, Word::Number(term(digits))));
    fillers.chain(negations).chain(decisive).chain(numbers).collect()
}

fn term_of_stem(word: &str) -> Term {
    term(&Stemmer::create(Algorithm::English).stem(word))
}
