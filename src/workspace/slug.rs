//! The name under which Claude Code files a project: `/home/me/app` becomes `-home-me-app`.
//!
//! The name must be Claude Code's own to the letter. So characters are counted and hashed as JavaScript does it, in
//! UTF-16 units.

use std::path::{Path, PathBuf};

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

/// The folder at or under `top` whose slug is `wanted`.
///
/// A slug cannot be reversed, so this walks down the folders whose names fit it.
pub fn folder_with_slug(wanted: &str, top: &Path) -> Option<PathBuf> {
    search(wanted, top, 0)
}

fn search(wanted: &str, folder: &Path, levels_past_the_cut: usize) -> Option<PathBuf> {
    if slug(folder) == wanted {
        return Some(folder.to_owned());
    }
    if levels_past_the_cut >= MOST_LEVELS_PAST_THE_CUT {
        return None;
    }
    let was_cut = wanted.len() > LONGEST_SLUG;
    let without_hash = wanted.get(..LONGEST_SLUG).unwrap_or(wanted);
    for name in names_in(folder) {
        let child = folder.join(name);
        let spelling = dashed(&child);
        let is_past_the_cut = spelling.len() > without_hash.len();
        let fits = if is_past_the_cut {
            was_cut && spelling.starts_with(without_hash)
        } else {
            without_hash.starts_with(&spelling)
        };
        if fits
            && child.is_dir()
            && !child.is_symlink()
            && let Some(found) = search(wanted, &child, levels_past_the_cut + usize::from(is_past_the_cut))
        {
            return Some(found);
        }
    }
    None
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
