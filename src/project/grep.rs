//! Looking for names in a project's files.
//!
//! Each file is read once for all the names. `git grep` takes time for each name, and an idea may have hundreds. No
//! symlink is followed, so nothing outside the project is read.

use std::path::Path;

use aho_corasick::AhoCorasick;
use itertools::Itertools;
use rayon::prelude::*;

use super::code::{has_known_syntax, is_word_byte};
use crate::store::{ensure_no_symlink, read_bytes};

/// As in git, a NUL within this many bytes makes a file binary.
const BINARY_TEST_LENGTH: usize = 8000;

/// For each of `names`, the first of `files` that is text and holds it as a whole word.
pub fn first_holders<'a>(root: &Path, files: &[&'a str], names: &[&String]) -> Vec<Option<&'a str>> {
    let mut holders = vec![None; names.len()];
    let Ok(finder) = AhoCorasick::new(names) else { return holders };
    let names_by_file: Vec<_> = files.par_iter().map(|file| names_in_file(root, file, &finder)).collect();
    for (file, names_held) in files.iter().zip(names_by_file) {
        for name in names_held {
            if holders[name].is_none() {
                holders[name] = Some(*file);
            }
        }
    }
    holders
}

/// The places, in the finder's list, of the names that a file holds. A file that cannot be read counts as empty.
fn names_in_file(root: &Path, path: &str, finder: &AhoCorasick) -> Vec<usize> {
    let text = read_unless_binary(root, path).unwrap_or_default();
    finder
        .find_overlapping_iter(&text)
        .filter(|found| is_whole_word(&text, found.start(), found.end()))
        .map(|found| found.pattern().as_usize())
        .unique()
        .collect()
}

pub fn read_unless_binary(root: &Path, path: &str) -> Option<Vec<u8>> {
    let file = root.join(path);
    ensure_no_symlink(root, &file).ok()?;
    let bytes = read_bytes(&file).ok()?;
    let is_binary = bytes[..bytes.len().min(BINARY_TEST_LENGTH)].contains(&0);
    // Source code may have a NUL in a string.
    if is_binary && !has_known_syntax(path) { None } else { Some(bytes) }
}

fn is_whole_word(text: &[u8], start: usize, end: usize) -> bool {
    let before = text[..start].last();
    let after = text.get(end);
    !before.copied().is_some_and(is_word_byte) && !after.copied().is_some_and(is_word_byte)
}
