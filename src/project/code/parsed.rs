//! The code of one file, read once for all the names that are asked about.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::comments::code_lines;
use super::definition::{Definition, defined_in};
use super::words::{holds, names_in};

pub struct Parsed<'a> {
    /// Without comments and indents.
    pub lines: Vec<&'a str>,
    /// Each name that is defined, with the place of its line, in order.
    pub definitions: Vec<(usize, &'a str)>,
    first_definitions: FxHashMap<&'a str, (usize, Definition)>,
    words: OnceLock<FxHashSet<&'a str>>,
}

impl<'a> Parsed<'a> {
    pub fn of(path: &str, text: &'a str) -> Self {
        let lines: Vec<_> = code_lines(path, text).collect();
        let (mut definitions, mut first_definitions) = (Vec::new(), FxHashMap::default());
        for (place, line) in lines.iter().enumerate() {
            if let Some((name, definition)) = defined_in(line) {
                definitions.push((place, name));
                first_definitions.entry(name).or_insert((place, definition));
            }
        }
        Self { lines, definitions, first_definitions, words: OnceLock::new() }
    }

    /// The place of the first line that defines `name`.
    pub fn definition_of(&self, name: &str) -> Option<(usize, Definition)> {
        self.first_definitions.get(name).copied()
    }

    pub fn line_holding(&self, name: &str) -> Option<&'a str> {
        let words = self.words.get_or_init(|| {
            let mut words = FxHashSet::default();
            self.lines.iter().for_each(|line| names_in(line, |word| _ = words.insert(word)));
            words
        });
        let mut may_hold = true;
        names_in(name, |part| may_hold &= part.contains('-') || words.contains(part));
        if !may_hold {
            return None;
        }
        self.lines.iter().copied().find(|line| holds(line, name))
    }
}
