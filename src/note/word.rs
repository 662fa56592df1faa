//! Words reduced to comparable terms: identifiers split, English stemmed, CJK in pairs.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A hash of a word's stem, or of an exact value.
pub type Term = u64;

const FILLER: &str = "a about also an and any are as at be because been being but by can could did do does e each even \
    ever for from g had has have he her here his how i if in into is it its just ll longer may me might must my of on or our re s \
    shall she should since so some such t than that the their them then there these they this those thus to too up us \
    ve very via was we were what when where which while who whose why will with would you your";
const NEGATIONS: &str = "not no never none cannot without nor neither avoid don doesn didn isn aren wasn weren won \
    shouldn mustn couldn wouldn hasn haven dont";
/// Swapping one of these changes the meaning as surely as changing a number does.
const DECISIVE: &str = "true false enable enabled disable disabled before after allowed forbidden required optional \
    min max minimum maximum include exclude synchronous asynchronous ascending descending first last";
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
    FxBuildHasher.hash_one(text)
}

pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Calls `each` for every word of `text`, in order.
pub fn scan(text: &str, mut each: impl FnMut(Word)) {
    // `can't` is the one contraction whose first half is not a negation by itself.
    if text.eq_ignore_ascii_case("can't") || text.eq_ignore_ascii_case("can’t") {
        return each(Word::Negation);
    }
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return each(classify(text));
    }
    let mut start = None;
    let mut previous = ' ';
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        let hump = c.is_uppercase() && previous.is_lowercase();
        if let Some(from) = start.take_if(|_| hump || !c.is_alphanumeric() || is_cjk(c)) {
            each(classify(&text[from..at]));
        }
        if is_cjk(c) {
            if is_cjk(previous) {
                each(Word::Content(term(&text[at - previous.len_utf8()..at + c.len_utf8()])));
            }
        } else if c.is_alphanumeric() {
            start.get_or_insert(at);
        }
        previous = c;
    }
}

/// The distinct terms of `text`, sorted.
pub fn terms(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    scan(text, |word| {
        if let Word::Content(term) | Word::Decisive(term) | Word::Number(term) = word {
            terms.push(term);
        }
    });
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// How many terms two sorted lists share.
pub fn shared(a: &[Term], b: &[Term]) -> usize {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short.iter().filter(|term| long.binary_search(term).is_ok()).count()
}

fn classify(written: &str) -> Word {
    thread_local! {
        // Stemming costs ten times more than looking a word up.
        static SEEN: RefCell<FxHashMap<Term, Word>> = RefCell::default();
    }
    SEEN.with_borrow_mut(|seen| *seen.entry(term(written)).or_insert_with(|| classify_anew(&written.to_lowercase())))
}

#[inline(never)]
fn classify_anew(word: &str) -> Word {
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
