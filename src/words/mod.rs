//! Every list of words that we look for in notes, by subject.
//!
//! A list knows one language, or a few, so what it does not match proves nothing. Patterns for syntax, header keys and
//! file names are no word lists, and stay with the code that reads them.

pub mod absences;
pub mod citations;
pub mod columns;
pub mod conflicts;
pub mod credentials;
pub mod duplicates;
pub mod generated;
pub mod grammar;
pub mod ideas;
pub mod index;
pub mod instructions;
pub mod lessons;
pub mod note_types;
pub mod pinned;
pub mod placeholders;
pub mod remarks;
pub mod schemas;
pub mod session;
pub mod stack;
pub mod statements;
pub mod succession;
pub mod time;
pub mod work;

use std::sync::OnceLock;

use regex::Regex;

/// Words and phrases as a regular expression, which is compiled when it is first used.
pub struct WordList {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

const fn list(source: &'static str) -> WordList {
    WordList { source, compiled: OnceLock::new() }
}

impl std::ops::Deref for WordList {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.compiled.get_or_init(|| pattern(self.source))
    }
}

/// Compiles a pattern that is written in our source. `\b` is ASCII's, which keeps the fast engine on any text.
pub fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace(r"\b", r"(?-u:\b)")).expect("a pattern in the source is valid")
}
