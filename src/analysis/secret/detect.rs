//! Finding the secrets in a text.
//!
//! Every note and every printed string comes through here. So the text is read once, for short cues such as `ghp_` and
//! `password`, and only the surroundings of a cue are looked at closely. No pattern is compiled before its cue is seen.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use itertools::Itertools;

use super::found::Secret;
use super::labels::{self, Meaning};
use super::looks::Look;
use super::shapes::{SHAPES, Shape};
use super::{commands, urls};
use crate::note::text::Span;

/// A shorter value may stand elsewhere in the text by chance.
const SHORTEST_REPEATED: usize = 8;
const BYTES_BEFORE_FULL_TABLE: usize = 512 << 10;

/// What a cue may be the sign of.
#[derive(Clone, Copy)]
enum Sign {
    Shape(&'static Shape),
    Url,
    Flag,
    Pair,
    Label(Meaning),
}

impl Sign {
    /// Where two readings overlap, the one with the lower number knows better where the value ends.
    fn precedence(self) -> u8 {
        match self {
            Self::Shape(_) => 0,
            Self::Url => 1,
            Self::Flag | Self::Pair => 2,
            Self::Label(_) => 3,
        }
    }

    fn secrets(self, text: &str, cue: Span) -> Vec<Secret> {
        match self {
            Self::Shape(shape) => Vec::from_iter(shape.secret_at(text, cue)),
            Self::Url => Vec::from_iter(urls::password(text, cue.end)),
            Self::Flag => Vec::from_iter(commands::after_flag(text, cue)),
            Self::Pair => Vec::from_iter(commands::in_pair(text, cue)),
            Self::Label(meaning) => labels::secrets(text, cue, meaning),
        }
    }
}

struct Cues {
    searcher: AhoCorasick,
    /// In the order of the searcher's patterns.
    signs: Vec<Sign>,
}

fn cues(kind: AhoCorasickKind) -> Cues {
    let mut cues = vec![(urls::CUE, Sign::Url)];
    for shape in &SHAPES {
        cues.extend(shape.cues.iter().map(|cue| (*cue, Sign::Shape(shape))));
    }
    cues.extend(commands::flags().map(|flag| (flag, Sign::Flag)));
    cues.extend(commands::PAIR_CUES.map(|cue| (cue, Sign::Pair)));
    cues.extend(labels::words().map(|(word, meaning)| (word, Sign::Label(meaning))));
    let (words, signs): (Vec<_>, _) = cues.into_iter().unzip();
    let searcher = AhoCorasick::builder().ascii_case_insensitive(true).kind(Some(kind)).build(words);
    Cues { searcher: searcher.expect("the cues are few and short"), signs }
}

/// A full table searches faster, but takes longer to build than a short run lasts. So it waits for much text.
fn cues_for(text: &str) -> &'static Cues {
    static QUICK_TO_BUILD: LazyLock<Cues> = LazyLock::new(|| cues(AhoCorasickKind::ContiguousNFA));
    static QUICK_TO_SEARCH: LazyLock<Cues> = LazyLock::new(|| cues(AhoCorasickKind::DFA));
    static BYTES_READ: AtomicUsize = AtomicUsize::new(0);
    if BYTES_READ.fetch_add(text.len(), Ordering::Relaxed) < BYTES_BEFORE_FULL_TABLE {
        &QUICK_TO_BUILD
    } else {
        &QUICK_TO_SEARCH
    }
}

/// The secrets in `text`, in order. No two overlap.
pub fn find(text: &str) -> Vec<Secret> {
    let mut readings = Vec::new();
    let mut end_of_last_shape = 0;
    let cues = cues_for(text);
    for cue in cues.searcher.find_overlapping_iter(text) {
        // A long key holds cues by chance.
        if cue.start() < end_of_last_shape && readings.last().is_some_and(|last| starts_before(last, cue.start())) {
            continue;
        }
        let sign = cues.signs[cue.pattern()];
        for secret in sign.secrets(text, cue.range()) {
            if matches!(sign, Sign::Shape(_)) {
                end_of_last_shape = secret.span.end;
            }
            readings.push((sign.precedence(), secret));
        }
    }
    readings.sort_by_key(|(precedence, _)| *precedence);
    let mut by_start = BTreeMap::new();
    for (_, secret) in readings {
        add_if_apart(&mut by_start, secret);
    }
    for repeat in repeats(text, &by_start) {
        add_if_apart(&mut by_start, repeat);
    }
    by_start.into_values().collect()
}

fn starts_before((_, secret): &(u8, Secret), offset: usize) -> bool {
    secret.span.start < offset
}

fn add_if_apart(by_start: &mut BTreeMap<usize, Secret>, secret: Secret) {
    let nearest = by_start.range(..secret.span.end).next_back();
    if nearest.is_none_or(|(_, nearest)| nearest.span.end <= secret.span.start) {
        by_start.insert(secret.span.start, secret);
    }
}

/// Every place where one of the values stands as a word, since a second mention seldom says again what it is.
fn repeats(text: &str, by_start: &BTreeMap<usize, Secret>) -> Vec<Secret> {
    let value_of = |secret: &Secret| &text[secret.span.clone()];
    let is_telling = |value: &str| value.len() >= SHORTEST_REPEATED && Look::of(value) >= Look::Mixed;
    let telling = by_start.values().filter(|secret| is_telling(value_of(secret)));
    let originals = telling.unique_by(|secret| value_of(secret)).collect_vec();
    if originals.is_empty() {
        return Vec::new();
    }
    let searcher = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .build(originals.iter().map(|secret| value_of(secret)));
    let Ok(searcher) = searcher else { return Vec::new() };
    let mut repeats = Vec::new();
    for found in searcher.find_iter(text) {
        let is_in_word = text[..found.start()].ends_with(|c: char| c.is_ascii_alphanumeric())
            || text[found.end()..].starts_with(|c: char| c.is_ascii_alphanumeric());
        if !is_in_word {
            repeats.push(Secret { span: found.range(), ..originals[found.pattern()].clone() });
        }
    }
    repeats
}
