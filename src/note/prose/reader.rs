//! Reading the words of one fact after another.
//!
//! This is the innermost loop of a pass, so its buffers are reused and plain words take a fast way. All other text is
//! read in chunks: what stands between two gaps, such as `src/pump.rs` or `re-run`. Both ways give the same terms.

use crate::note::fact::{Draft, Fact, Form};
use crate::note::path::is_markdown;
use crate::note::text::Span;
use crate::note::word::{self, Lexicon, Spelling, Term, Word};

/// A guess, so that the bag seldom has to grow.
const BYTES_PER_TERM: usize = 8;

/// A shorter chunk with a mark in it, such as `e.g`, is no name from code.
const SHORTEST_NAME: usize = 4;

/// One slash may stand between two words, as in "and/or". This many make a path.
const FEWEST_SLASHES_IN_PATH: usize = 2;

/// How closely a word must be kept for its fact to stay the same.
#[derive(Clone, Copy, PartialEq)]
enum Wording {
    /// A word of prose, which may be reworded.
    Free,
    /// A word of code, or a name, which must survive exactly.
    Exact,
}

#[derive(Default)]
pub struct Reader<'a> {
    /// The whole note.
    text: &'a str,
    draft: Draft,
    /// The body's terms so far, as often as they occur.
    bag: Vec<Term>,
    /// Whether a negation has been read, and the term that it negates has not.
    is_negating: bool,
    /// Plain words in a row, before they are looked up.
    plain_spellings: Vec<Spelling<'a>>,
    /// The same words, after they are looked up.
    plain_words: Vec<Word>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, bag: Vec::with_capacity(text.len() / BYTES_PER_TERM), ..Self::default() }
    }

    pub fn into_bag(self) -> Vec<Term> {
        self.bag
    }

    pub fn read_fact(&mut self, lexicon: &mut Lexicon, span: Span, form: Form) -> Fact {
        let bag_length_before = self.bag.len();
        let mut rest = &self.text[span.clone()];
        let mut is_in_backticks = false;
        while !rest.is_empty() {
            let wording = if is_in_backticks || form == Form::Code { Wording::Exact } else { Wording::Free };
            rest = self.read_plain_words(lexicon, rest, wording);

            let (chunk, from_gap) = rest.split_at(rest.find(is_gap).unwrap_or(rest.len()));
            self.read_chunk(lexicon, chunk, wording);

            let mut characters = from_gap.chars();
            if characters.next() == Some('`') {
                is_in_backticks = !is_in_backticks;
            }
            rest = characters.as_str();
        }
        if form == Form::Label {
            // The bag is of the body alone.
            self.bag.truncate(bag_length_before);
        }
        self.is_negating = false;
        self.draft.finish(span, form)
    }

    /// Reads the plain words with which `text` starts, and returns the text after them.
    #[inline]
    fn read_plain_words(&mut self, lexicon: &mut Lexicon, mut text: &'a str, wording: Wording) -> &'a str {
        while let Some((word, after)) = split_plain_word(text) {
            self.plain_spellings.push(Spelling::of(word));
            text = after;
        }
        // The look-ups have a loop of their own, so that the processor can wait for several cache misses at once.
        self.plain_words.extend(self.plain_spellings.drain(..).map(|spelling| lexicon.look_up(spelling)));
        for at in 0..self.plain_words.len() {
            self.add_to_bag_and_fact(self.plain_words[at], wording);
        }
        self.plain_words.clear();
        text
    }

    fn read_chunk(&mut self, lexicon: &mut Lexicon, chunk: &str, wording: Wording) {
        let chunk = chunk.trim_matches(|c: char| !c.is_alphanumeric());
        if chunk.is_empty() {
            return;
        }
        if let Some(whole) = as_one_term(chunk, wording) {
            // The fact must keep the name exactly, while similarity gains from the words within it.
            self.add_to_fact(whole, Wording::Exact);
            lexicon.scan(chunk, |part| self.add_to_bag(part));
        } else {
            lexicon.scan(chunk, |word| self.add_to_bag_and_fact(word, wording));
        }
    }

    #[inline]
    fn add_to_bag_and_fact(&mut self, word: Word, wording: Wording) {
        self.add_to_bag(word);
        self.add_to_fact(word, wording);
    }

    #[inline]
    fn add_to_bag(&mut self, word: Word) {
        if let Some(term) = word.term() {
            self.bag.push(term);
        }
    }

    #[inline]
    fn add_to_fact(&mut self, word: Word, wording: Wording) {
        let (list, term) = match word {
            Word::Filler => {
                self.draft.fillers += 1;
                return;
            }
            Word::Negation => {
                self.is_negating = true;
                return;
            }
            Word::Number(term) => (&mut self.draft.numbers, term),
            Word::Content(term) if wording == Wording::Free => (&mut self.draft.words, term),
            Word::Content(term) | Word::Decisive(term) => (&mut self.draft.values, term),
        };
        list.push(term);
        self.draft.order.push(term);
        if self.is_negating {
            self.draft.negated.push(term);
            self.is_negating = false;
        }
    }
}

/// Whether `c` ends a chunk.
fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, '`' | '(' | ')' | '[' | ']' | '|' | '"' | '—' | '、' | '（' | '）')
}

/// The plain word that starts `text`, and the text after it. A plain word is one ASCII letter, any more in lower case,
/// and then a space, a comma and a space, or the end of the fact. Most words are plain.
#[inline]
fn split_plain_word(text: &str) -> Option<(&str, &str)> {
    let (first, tail) = text.as_bytes().split_first()?;
    if !first.is_ascii_alphabetic() {
        return None;
    }
    let word_length = 1 + tail.iter().position(|byte| !byte.is_ascii_lowercase()).unwrap_or(tail.len());
    let gap_length = match &text.as_bytes()[word_length..] {
        [] => 0,
        [b' ' | b'\n', ..] | [b'.'] => 1,
        [b',', b' ', ..] => 2,
        _ => return None,
    };
    Some((&text[..word_length], &text[word_length + gap_length..]))
}

/// A version, a date, a path or a name from code is one term, not several words. `None` for any other chunk.
fn as_one_term(chunk: &str, wording: Wording) -> Option<Word> {
    if chunk.bytes().all(|byte| byte.is_ascii_alphabetic()) || !chunk.is_ascii() {
        return None;
    }
    let is_note = is_markdown(chunk);
    if is_number_in_parts(chunk) && !is_note {
        return Some(Word::Number(word::term(&chunk.replace(',', ""))));
    }
    if wording == Wording::Free && !looks_like_code(chunk) {
        return None;
    }
    // A link to a note is the same fact from whichever folder it is written.
    let name = if is_note { chunk.rsplit('/').next().unwrap_or(chunk) } else { chunk };
    Some(Word::Content(word::term(name)))
}

/// Whether `chunk` is like `1.2.3`, `2026-01-31`, `09:30` or `10,000`.
fn is_number_in_parts(chunk: &str) -> bool {
    starts_with_digit(chunk) && chunk.split(['.', '-', ':', ',']).nth(1).is_some_and(starts_with_digit)
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether `chunk` is a name from code or a path, though no backticks say so.
fn looks_like_code(chunk: &str) -> bool {
    let is_name = chunk.len() >= SHORTEST_NAME && chunk.contains(['_', '.', '=', ':']);
    is_name || chunk.matches('/').count() >= FEWEST_SLASHES_IN_PATH
}
