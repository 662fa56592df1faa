//! Whether a note says anything beyond what it says of deleted files.
//!
//! The proof must be positive: each clause opens with a deleted file, or with a name from code. A clause that only ends
//! with one states something of its own, and gives the file as its source. Whether a name lives on is for the project
//! to say.

use itertools::Itertools;

use super::cited::Citation;
use super::symbols::{symbol_named_by, symbols_in};
use crate::analysis::reading::prose;
use crate::note::fact::Form;
use crate::note::text::Span;
use crate::note::{Note, word};
use crate::words::citations::DENIED_BEFORE;
use crate::words::lessons::LESSON;

/// With more words before it, a file is not what its clause is about. "The cache is in `a.py`" has four.
const MOST_WORDS_BEFORE: usize = 4;
/// A part of a sentence with fewer words makes no statement of its own.
const FEWEST_WORDS_IN_CLAUSE: usize = 4;
/// A heading with more words is a statement, and not just a title.
const MOST_WORDS_IN_TITLE: usize = 7;
/// Chinese and Japanese put no space between words, which have about this many characters.
const CHARACTERS_PER_WORD: usize = 2;
const CLAUSE_ENDS: [char; 10] = [',', ';', ':', '—', '–', '(', '\n', '、', '，', '；'];

/// The first part of `note` that is not about the `deleted` files, if there is one.
pub fn beyond_the_deleted(note: &Note, deleted: &[&Citation]) -> Option<Span> {
    let is_deleted = |span: &Span| deleted.iter().any(|citation| citation.outer.contains(&span.start));
    let is_bare_citation =
        |code: &Span| deleted.iter().any(|citation| note.at(code).trim_matches('`') == note.at(&citation.whole));
    for code in &note.outline().code_spans {
        if !is_bare_citation(code) && symbols_in(note, code).is_empty() {
            return Some(code.clone());
        }
    }
    if let Some(link) = note.links().iter().find(|link| !is_deleted(&link.whole)) {
        return Some(link.whole.clone());
    }
    let beyond = note.facts().iter().find(|fact| match fact.form {
        Form::Label => false,
        Form::Heading => count_words(note.at(&fact.span)) > MOST_WORDS_IN_TITLE,
        Form::Code => true,
        Form::Sentence | Form::Row => !is_about_code(note, &fact.span, deleted),
    });
    beyond.map(|fact| fact.span.clone())
}

fn is_about_code(note: &Note, sentence: &Span, deleted: &[&Citation]) -> bool {
    let cited = deleted.iter().map(|citation| &citation.outer);
    let mentions = cited.chain(&note.outline().code_spans).filter(|span| sentence.contains(&span.start));
    let Some(first) = mentions.min_by_key(|span| span.start) else { return false };
    let before = &note.text[sentence.start..first.start];
    if count_words(before) > MOST_WORDS_BEFORE || before.contains(['(', '（']) {
        return false;
    }
    // What is denied or forbidden may hold for the code that came after, too.
    let words = prose(note, sentence);
    if DENIED_BEFORE.is_match(&words) || LESSON.is_match(&words) {
        return false;
    }
    let rest = prose(note, &(first.end..sentence.end.max(first.end)));
    let names_a_folder = before.contains('/') || rest.contains('/');
    let mut later_clauses = rest.split(CLAUSE_ENDS).skip(1);
    !names_a_folder && later_clauses.all(|clause| count_words(clause) < FEWEST_WORDS_IN_CLAUSE)
}

fn count_words(text: &str) -> usize {
    let spaced = text.split_whitespace().filter(|word| word.chars().any(|c| c.is_alphabetic() && !word::is_cjk(c)));
    spaced.count() + text.chars().filter(|c| word::is_cjk(*c)).count() / CHARACTERS_PER_WORD
}

/// Every name from code in the note's body, in backticks or not.
pub fn names_in(note: &Note) -> Vec<String> {
    let body = note.body_start()..note.text.len();
    let prose = prose(note, &body);
    let words = prose.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let unmarked = words.filter_map(|word| symbol_named_by(word.trim_matches('_'))).map(str::to_owned);
    symbols_in(note, &body).into_iter().chain(unmarked).unique().collect()
}
