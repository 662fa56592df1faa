//! Cutting a note into facts, and its facts into terms.
//!
//! A pass reads every word of the store here, and only once: the same reading gives a note's facts and the terms that
//! similarity counts. `pieces` finds where each fact lies, and `reader` reads its words.

mod pieces;
mod reader;

pub use pieces::{LABEL_KEYS, sentence_spans, sentences_of};

use super::fact::Fact;
use super::source::Source;
use super::word::{Lexicon, Term};
use reader::Reader;

#[derive(Debug)]
pub struct Prose {
    pub facts: Vec<Fact>,
    /// The body's terms as often as they occur, with code and paths split into words too.
    pub bag: Vec<Term>,
}

impl Prose {
    pub fn of(source: &Source) -> Self {
        Lexicon::with(|lexicon| Self::read(source, lexicon))
    }

    fn read(source: &Source, lexicon: &mut Lexicon) -> Self {
        let pieces = pieces::cut(source);
        let mut reader = Reader::new(source.text);
        let mut facts = Vec::with_capacity(pieces.len());
        for piece in pieces {
            let fact = reader.read_fact(lexicon, piece.span, piece.form);
            if fact.size() > 0 {
                facts.push(fact);
            }
        }
        Self { facts, bag: reader.into_bag() }
    }
}
