//! Made-up words whose frequencies are like those of real text. The same seed always gives the same words.

use fastrand::Rng;
use itertools::Itertools;

/// How many different words there are.
const VOCABULARY: usize = 40_000;
/// The most frequent words are real ones, which dreamwalk knows to say little.
const COMMON: [&str; 16] =
    ["the", "of", "and", "to", "a", "in", "is", "that", "for", "it", "when", "with", "as", "on", "be", "by"];
const CONSONANTS: &[u8] = b"bdfgklmnprtvz";
const VOWELS: &[u8] = b"aou";
const SYLLABLES: usize = CONSONANTS.len() * VOWELS.len();

/// By Zipf's law, the word of rank r comes 1/r as often as the first.
pub fn word(random: &mut Rng) -> String {
    let rank = (VOCABULARY as f64).powf(random.f64()) as usize - 1;
    match COMMON.get(rank) {
        Some(common) => (*common).to_owned(),
        // The offset gives every word at least two syllables.
        None => spelled(rank + SYLLABLES + 1),
    }
}

pub fn words(random: &mut Rng, count: usize) -> String {
    (0..count).map(|_| word(random)).join(" ")
}

/// A number written with syllables for its digits.
fn spelled(mut number: usize) -> String {
    let mut word = String::new();
    while number > 0 {
        let syllable = number % SYLLABLES;
        word.push(char::from(CONSONANTS[syllable % CONSONANTS.len()]));
        word.push(char::from(VOWELS[syllable / CONSONANTS.len()]));
        number /= SYLLABLES;
    }
    word
}
