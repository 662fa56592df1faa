//! Telling in one reading of a note which of many sought statements it may hold.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use itertools::{Either, Itertools};

/// Fewer pieces are quicker to search for one by one.
const FEWEST_PIECES: usize = 12;

pub struct Sieve {
    /// `None` lets all pass.
    searcher: Option<AhoCorasick>,
    count: usize,
}

impl Sieve {
    /// Each statement is given by a piece of text that a note which holds it must have.
    pub fn of(pieces: &[&str]) -> Self {
        let build = || AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(pieces).ok();
        Self { searcher: if pieces.len() < FEWEST_PIECES { None } else { build() }, count: pieces.len() }
    }

    /// The places of the statements that `text` may hold, in order.
    pub fn passing(&self, text: &str) -> impl Iterator<Item = usize> {
        let Some(searcher) = &self.searcher else { return Either::Left(0..self.count) };
        let mut is_there = vec![false; self.count];
        searcher.find_overlapping_iter(text).for_each(|found| is_there[found.pattern().as_usize()] = true);
        Either::Right(is_there.into_iter().positions(|is_there| is_there))
    }
}
