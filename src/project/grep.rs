//! Looking for names in a project's files. `git grep` takes time for each name, and an idea may have hundreds.

use std::path::Path;

use aho_corasick::AhoCorasick;
use itertools::Itertools;
use rayon::prelude::*;

use crate::store::{ensure_no_symlink, read_bytes};

/// As in git, a NUL within this many bytes makes a file binary.
const SNIFFED: usize = 8000;

/// For each of `names`, the first of `files` that is text and holds it as a whole word.
pub fn first_holders<'a>(root: &Path, files: &[&'a str], names: &[&String]) -> Vec<Option<&'a str>> {
    let mut holders = vec![None; names.len()];
    let Ok(finder) = AhoCorasick::new(names) else { return holders };
    let held_by = |file: &&str| {
        let file = root.join(file);
        let bytes = ensure_no_symlink(root, &file).and_then(|()| read_bytes(&file)).unwrap_or_default();
        let text = if bytes[..bytes.len().min(SNIFFED)].contains(&0) { &[][..] } else { &bytes };
        let in_word = |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
        let found = finder.find_overlapping_iter(text);
        let whole = found.filter(|found| !in_word(text[..found.start()].last()) && !in_word(text.get(found.end())));
        whole.map(|found| found.pattern().as_usize()).unique().collect_vec()
    };
    for (file, held) in files.iter().zip(files.par_iter().map(held_by).collect::<Vec<_>>()) {
        held.into_iter().for_each(|name| _ = holders[name].get_or_insert(*file));
    }
    holders
}
