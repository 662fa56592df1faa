//! Telling in one reading of a note which of many sought statements it may hold.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use itertools::{Either, Itertools};

/// Fewer statements are quicker to search for one by one.
const FEWEST_STATEMENTS: usize = 12;
/// More pieces of one statement would rule out few more notes.
const MOST_PIECES: usize = 3;
/// In bytes. A shorter piece is in every note.
const SHORTEST_PIECE: usize = 3;

pub struct Sieve {
    /// `None` lets all pass.
    searcher: Option<AhoCorasick>,
    /// For each statement, the numbers of its pieces among the searcher's.
    needed: Vec<Vec<usize>>,
}

impl Sieve {
    /// Each statement is given by pieces of text that a note which holds it must have, the rarest first.
    pub fn of<'p>(statements: impl Iterator<Item = impl Iterator<Item = &'p str>>) -> Self {
        let mut pieces = Vec::new();
        let mut needed = Vec::new();
        for own in statements {
            let first = pieces.len();
            pieces.extend(own.filter(|piece| piece.len() >= SHORTEST_PIECE).take(MOST_PIECES));
            needed.push((first..pieces.len()).collect());
        }
        let build = || AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(pieces).ok();
        Self { searcher: if needed.len() < FEWEST_STATEMENTS { None } else { build() }, needed }
    }

    /// The places of the statements that `text` may hold, in order.
    pub fn passing(&self, text: &str) -> impl Iterator<Item = usize> {
        let Some(searcher) = &self.searcher else { return Either::Left(0..self.needed.len()) };
        let mut is_there = vec![false; searcher.patterns_len()];
        searcher.find_overlapping_iter(text).for_each(|found| is_there[found.pattern().as_usize()] = true);
        Either::Right(self.needed.iter().positions(move |own| own.iter().all(|piece| is_there[*piece])))
    }
}
