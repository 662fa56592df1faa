//! Made-up text for notes. The same arguments always give the same text.

use sha2::{Digest, Sha256};

const CONSONANTS: &[u8] = b"bdfgklmnprtvz";
const VOWELS: &[u8] = b"aou";

/// A lesson that is long enough for two notes to share.
pub const HANG: &str = "Scheduler tests hang on CI because the worker waits for the next watering slot. Call `freeze_time` before starting the worker.";
/// The same lesson in other words, with one more fact.
pub const FROZEN: &str = "On CI the scheduler tests hang, with the worker waiting for a watering slot. Freeze the clock with `freeze_time` first. It needs 2 processes to show.";

/// A memory note with a sound header.
pub fn note(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}\nmetadata:\n  type: project\n---\n\n{}\n", body.trim())
}

/// A made-up token, put together so that no scanner takes this file for a leak.
pub fn token() -> String {
    ["gh", "p_", "Qm7Tz2Lk9Xw4Rb8Nc3Vd6Hs1Jf5Gp0YaUe2W"].concat()
}

/// Sentences, one a line, that share no telling word with those of another seed.
pub fn prose(seed: u64, sentences: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut prose = String::new();
    for _ in 0..sentences {
        let [subject, verb, object, adjective, place] = std::array::from_fn(|_| nonsense_word(&mut random));
        prose += &format!("The {subject} {verb} a {object} near the {adjective} {place}.\n");
    }
    prose
}

/// Three syllables, such as "bakulo".
fn nonsense_word(random: &mut fastrand::Rng) -> String {
    let mut word = String::new();
    for _ in 0..3 {
        word.push(char::from(CONSONANTS[random.usize(..CONSONANTS.len())]));
        word.push(char::from(VOWELS[random.usize(..VOWELS.len())]));
    }
    word
}

/// In hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
