//! Where the code holds a name today.
//!
//! Each file is read once for all the names. Work that is not committed yet counts too.

use std::sync::{Arc, PoisonError};

use aho_corasick::AhoCorasick;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Definition, code_lines, defined_in, holds, is_code, is_test, names_in};
use super::grep::read_unless_binary;
use super::manifest::{self, Manifest};
use super::repository::{Presence, Project};

const FEW_NAMES: usize = 64;

/// How one file holds a name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holding {
    QuotedByTest,
    Used,
    FileName,
    DeclaredAt(usize),
}

impl Project {
    /// Finds all of `names` at once, so that [`Self::presence`] need not read the files for each.
    pub fn look_for<'n>(&self, names: impl IntoIterator<Item = &'n str>) {
        let known = || self.presences.lock().unwrap_or_else(PoisonError::into_inner);
        let mut new: FxHashSet<_> = names.into_iter().collect();
        let so_far = known();
        new.retain(|name| !so_far.contains_key(*name));
        // The lock is not held while searching: a thread that waits for parallel work may take up another search.
        drop(so_far);
        let mut found = self.find(&new);
        known().extend(new.into_iter().map(|name| (name.to_owned(), found.remove(name).map(Arc::new))));
    }

    /// `None` if no line of code and no path holds `name`.
    pub fn presence(&self, name: &str) -> Option<Arc<Presence>> {
        let known = || self.presences.lock().unwrap_or_else(PoisonError::into_inner).get(name).cloned();
        known().unwrap_or_else(|| {
            self.look_for([name]);
            known().flatten()
        })
    }

    fn find<'n>(&self, names: &FxHashSet<&'n str>) -> FxHashMap<&'n str, Presence> {
        let mut present = FxHashMap::<_, Presence>::default();
        if names.is_empty() {
            return present;
        }
        let files = self.files();
        // Searching for a few names is much quicker than reading every word.
        let searcher = (names.len() <= FEW_NAMES).then(|| AhoCorasick::new(names).ok()).flatten();
        let holdings_of = |file: &String| {
            let text = self.code_text(file);
            let may_hold_one = searcher.as_ref().is_none_or(|searcher| searcher.is_match(&text));
            holdings_in(file, if may_hold_one { &text } else { "" }, names)
        };
        let by_file: Vec<_> = files.par_iter().map(holdings_of).collect();
        for (file, holdings) in files.iter().zip(by_file) {
            for (name, holding) in holdings {
                let presence = present.entry(name).or_insert_with(|| Presence {
                    first_file: file.clone(),
                    is_only_quoted_by_tests: true,
                    ..Presence::default()
                });
                presence.is_only_quoted_by_tests &= holding == Holding::QuotedByTest;
                if holding > Holding::Used {
                    presence.homes.push(file.clone());
                }
                if let Holding::DeclaredAt(line) = holding {
                    presence.declared_at.get_or_insert_with(|| (file.clone(), line));
                }
            }
        }
        present
    }

    /// The number of the first line of code in the file at `path` that holds `name`.
    pub fn line_holding(&self, path: &str, name: &str) -> Option<usize> {
        let text = self.code_text(path);
        if !text.contains(name) {
            return None;
        }
        code_lines(path, &text).position(|code| holds(code, name)).map(|place| place + 1)
    }

    /// The first file, and the line in it, whose code holds `words`. Unlike a name, they may have any characters.
    pub fn first_line_holding(&self, words: &str) -> Option<(&String, usize)> {
        self.files().par_iter().find_map_first(|file| Some((file, self.line_holding(file, words)?)))
    }

    /// Empty for a file that is not code, or that cannot be read.
    fn code_text(&self, path: &str) -> String {
        let bytes = self.root.as_ref().filter(|_| is_code(path)).and_then(|root| read_unless_binary(root, path));
        String::from_utf8(bytes.unwrap_or_default())
            .unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned())
    }

    /// In path order. `None` stands for one that cannot be parsed.
    pub fn manifests(&self) -> Vec<Option<Manifest>> {
        let paths = self.files().iter().filter(|path| manifest::is_manifest(path));
        paths.filter_map(|path| Some(Manifest::parse(path, &self.read(path)?))).collect_vec()
    }
}

fn holdings_in<'n>(path: &str, text: &str, names: &FxHashSet<&'n str>) -> FxHashMap<&'n str, Holding> {
    let mut holdings = FxHashMap::default();
    let mut hold = |name: &str, holding: Holding| {
        let Some(name) = names.get(name) else { return false };
        let strongest = holdings.entry(*name).or_insert(holding);
        *strongest = holding.max(*strongest);
        true
    };
    let (folder, file_name) = path.rsplit_once('/').unwrap_or(("", path));
    names_in(folder, |name| _ = hold(name, Holding::Used));
    names_in(file_name, |name| _ = hold(name, if is_code(path) { Holding::FileName } else { Holding::Used }));
    let is_test = is_test(path);
    for (place, code) in code_lines(path, text).enumerate() {
        let mut is_wanted = false;
        if is_test {
            for (part, text) in code.split(['"', '\'']).enumerate() {
                let holding = if part % 2 == 1 { Holding::QuotedByTest } else { Holding::Used };
                names_in(text, |name| is_wanted |= hold(name, holding));
            }
        } else {
            names_in(code, |name| is_wanted |= hold(name, Holding::Used));
        }
        if is_wanted && let Some((name, Definition::Declaration)) = defined_in(code) {
            hold(name, Holding::DeclaredAt(place + 1));
        }
    }
    holdings
}
