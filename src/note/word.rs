//! Words reduced to comparable terms: identifiers split, English stemmed, CJK in pairs.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use itertools::Itertools;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A hash of a word's stem, or of an exact value.
pub type Term = u32;

const FILLER: &str = "a about also an and any are as at be because been being but by can could did do does e each even \
    ever for from g had has have he her here his how i if in into is it its just ll longer may me might must my of on or our re s \
    shall she should since so some such t than that the their them then there these they this those thus to too up us \
    ve very via was we were what when where which while who whose why will with would you your";
const NEGATIONS: &str = "not no never none cannot without nor neither avoid don doesn didn isn aren wasn weren won \
    shouldn mustn couldn wouldn hasn haven dont";
/// Swapping one of these changes the meaning as surely as changing a number does.
const DECISIVE: &str = "true false enable enabled disable disabled before after allowed forbidden required optional \
    min max minimum maximum include exclude synchronous asynchronous ascending descending first last";
/// They may follow what they negate, so they count as decisive words.
const CJK_NEGATIONS: [&str; 9] = ["ない", "なく", "せん", "禁止", "不可", "不要", "不能", "不得", "没有"];
const NUMBERS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Filler,
    Negation,
    Content(Term),
    Decisive(Term),
    Number(Term),
}

pub fn term(text: &str) -> Term {
    (FxBuildHasher.hash_one(text) >> 32) as Term
}

pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// One word as written, with nothing around it.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    written: &'a str,
    key: u64,
}

impl<'a> Spelling<'a> {
    #[inline]
    pub fn of(written: &'a str) -> Self {
        Self { written, key: FxBuildHasher.hash_one(written.as_bytes()) }
    }
}

/// The words that this thread has met, by a hash of their spelling. Stemming costs ten times more than a look-up.
#[derive(Default)]
pub struct Lexicon(FxHashMap<u64, Word>);

impl Lexicon {
    /// `work` must not ask for the lexicon again.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            static OWN: RefCell<Lexicon> = RefCell::default();
        }
        OWN.with_borrow_mut(work)
    }

    #[inline]
    pub fn word(&mut self, Spelling { written, key }: Spelling) -> Word {
        self.0.get(&key).copied().unwrap_or_else(|| self.learn(key, written))
    }

    #[cold]
    fn learn(&mut self, key: u64, written: &str) -> Word {
        *self.0.entry(key).or_insert(classify(&written.to_lowercase()))
    }

    /// Calls `each` for every word of `text`, in order.
    pub fn scan(&mut self, text: &str, mut each: impl FnMut(Word)) {
        // `can't` is the one contraction whose first half is not a negation by itself.
        if text.eq_ignore_ascii_case("can't") || text.eq_ignore_ascii_case("can’t") {
            return each(Word::Negation);
        }
        let mut start = None;
        let mut previous = ' ';
        for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
            let hump = c.is_uppercase() && previous.is_lowercase();
            if let Some(from) = start.take_if(|_| hump || !c.is_alphanumeric() || is_cjk(c)) {
                each(self.word(Spelling::of(&text[from..at])));
            }
            if is_cjk(c) {
                if is_cjk(previous) {
                    let pair = &text[at - previous.len_utf8()..at + c.len_utf8()];
                    each(if CJK_NEGATIONS.contains(&pair) {
                        Word::Decisive(term(pair))
                    } else {
                        Word::Content(term(pair))
                    });
                }
            } else if c.is_alphanumeric() {
                start.get_or_insert(at);
            }
            previous = c;
        }
    }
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
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short.iter().filter(|term| long.binary_search(term).is_ok()).count()
}

fn classify(word: &str) -> Word {
    fn stem(word: &str) -> Term {
        term(&Stemmer::create(Algorithm::English).stem(word))
    }
    static LISTED: LazyLock<FxHashMap<&str, Word>> = LazyLock::new(|| {
        let fillers = FILLER.split(' ').map(|word| (word, Word::Filler));
        let negations = NEGATIONS.split(' ').map(|word| (word, Word::Negation));
        let decisive = DECISIVE.split(' ').map(|word| (word, Word::Decisive(stem(word))));
        let numbers =
            NUMBERS.into_iter().zip(2..).map(|(word, number): (_, u8)| (word, Word::Number(term(&number.to_string()))));
        fillers.chain(negations).chain(decisive).chain(numbers).collect()
    });
    match LISTED.get(word) {
        Some(listed) => *listed,
        None if word.starts_with(|c: char| c.is_ascii_digit()) => Word::Number(term(word)),
        None => Word::Content(stem(word)),
    }
}
