//! The name under which Claude Code files a project: `/home/me/app` becomes `-home-me-app`.
//!
//! The name must be Claude Code's own to the letter. So characters are counted and hashed as JavaScript does it, in
//! UTF-16 units.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::notebook::names_in;

/// Claude Code cuts a slug at this length, and adds a hash of the whole path.
const LONGEST_SLUG: usize = 200;
/// The hash is written with digits and lower-case letters.
const HASH_RADIX: u32 = 36;
/// Past the cut, any folder may be the project. The search goes only this many levels further, to stay quick.
const MOST_LEVELS_PAST_THE_CUT: usize = 4;

pub fn slug(path: &Path) -> String {
    let dashed = dashed(path);
    if dashed.len() <= LONGEST_SLUG {
        return dashed;
    }
    format!("{}-{}", &dashed[..LONGEST_SLUG], hash_digits(path))
}

/// The path with a dash for each unit that is no ASCII letter or digit.
fn dashed(path: &Path) -> String {
    path.to_string_lossy().encode_utf16().map(letter_or_dash).collect()
}

fn letter_or_dash(unit: u16) -> char {
    match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() => char::from(byte),
        _ => '-',
    }
}

fn hash_digits(path: &Path) -> String {
    let mut hash = 0i32;
    for unit in path.to_string_lossy().encode_utf16() {
        hash = hash.wrapping_mul(31).wrapping_add(unit.into());
    }
    let mut rest = hash.unsigned_abs();
    let mut digits = Vec::new();
    loop {
        digits.extend(char::from_digit(rest % HASH_RADIX, HASH_RADIX));
        rest /= HASH_RADIX;
        if rest == 0 {
            return digits.iter().rev().collect();
        }
    }
}

/// Finds the folders that slugs stand for. Each folder is listed once, however many slugs lead through it.
#[derive(Default)]
pub struct Finder {
    /// For each folder, what it holds, sorted by how a slug spells that.
    listings: HashMap<PathBuf, Vec<(String, PathBuf)>>,
}

impl Finder {
    /// The folder at or under `top` whose slug is `wanted`.
    ///
    /// A slug cannot be reversed, so this walks down the folders whose names fit it.
    pub fn folder_with_slug(&mut self, wanted: &str, top: &Path) -> Option<PathBuf> {
        self.search(wanted, top, 0)
    }

    fn search(&mut self, wanted: &str, folder: &Path, levels_past_the_cut: usize) -> Option<PathBuf> {
        if slug(folder) == wanted {
            return Some(folder.to_owned());
        }
        if levels_past_the_cut >= MOST_LEVELS_PAST_THE_CUT {
            return None;
        }
        self.children_that_fit(wanted, folder).into_iter().find_map(|child| {
            let is_past_the_cut = dashed(&child).len() > LONGEST_SLUG;
            let is_folder = child.is_dir() && !child.is_symlink();
            is_folder.then(|| self.search(wanted, &child, levels_past_the_cut + usize::from(is_past_the_cut)))?
        })
    }

    fn children_that_fit(&mut self, wanted: &str, folder: &Path) -> Vec<PathBuf> {
        let children = self.listings.entry(folder.to_owned()).or_insert_with(|| {
            let paths = names_in(folder).into_iter().map(|name| folder.join(name));
            paths.map(|child| (dashed(&child), child)).sorted().collect()
        });
        let from = |start: &str| children[children.partition_point(|(spelling, _)| spelling.as_str() < start)..].iter();
        let without_hash = wanted.get(..LONGEST_SLUG).unwrap_or(wanted);
        let starts = without_hash.match_indices('-').map(|(end, _)| &without_hash[..end]).chain([without_hash]);
        let goes_on = |spelling: &str, start: &str| {
            wanted.len() > LONGEST_SLUG && start == without_hash && spelling.starts_with(start)
        };
        let fitting = starts.flat_map(|start| {
            from(start).take_while(move |(spelling, _)| spelling == start || goes_on(spelling, start))
        });
        fitting.map(|(_, child)| child.clone()).sorted().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_counts_utf16_units_and_hashes_past_200() {
        assert_eq!(slug(Path::new("/a/my_app.v2")), "-a-my-app-v2");
        assert_eq!(slug(Path::new("/é/🌱")), "-----");
        let long = format!("/{}", "a".repeat(210));
        assert_eq!(slug(Path::new(&long)), format!("-{}-djaaup", "a".repeat(199)));
    }
}
