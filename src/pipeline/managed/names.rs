//! A note's path on the service, and the way back.
//!
//! The service takes only NFC paths without control or format characters. A file's name may be NFD, as macOS writes
//! it, or hold a format character, as Persian words and many emoji do. Such a note must come back under its own name.

use std::collections::HashMap;
use std::sync::LazyLock;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use crate::note::NotePath;
use crate::note::text::pattern;

/// The service's limits on a path.
const MOST_SEGMENTS: usize = 20;
const MOST_BYTES: usize = 1024;

static FORBIDDEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{Cc}\p{Cf}\u2028\u2029]"));

/// `None` for a path that the service would refuse however it was spelt.
pub fn on_service(path: &NotePath) -> Option<String> {
    let name = format!("/{}", spelt_for_service(path.as_str()));
    let leaves_the_store = name.starts_with("/../");
    if leaves_the_store || name.len() > MOST_BYTES || name.matches('/').count() > MOST_SEGMENTS {
        return None;
    }
    Some(name)
}

fn spelt_for_service(path: &str) -> String {
    let composed: String = path.nfc().collect();
    let escape = |found: &Captures| utf8_percent_encode(&found[0], NON_ALPHANUMERIC).to_string();
    FORBIDDEN.replace_all(&composed, escape).into_owned()
}

/// Our own spelling of each note and folder, by the service's.
pub struct LocalNames<'a>(HashMap<String, &'a str>);

impl<'a> LocalNames<'a> {
    /// Of two paths that the service spells alike, the later one counts.
    pub fn of(paths: impl Iterator<Item = &'a NotePath>) -> Self {
        let spellings = paths.flat_map(|path| with_its_folders(path.as_str()));
        Self(spellings.map(|local| (spelt_for_service(local), local)).collect())
    }

    /// Where a memory belongs. A new one keeps its name, and goes into our spelling of its folder.
    pub fn path_of(&self, name: &str) -> Option<NotePath> {
        let name = name.trim_start_matches('/');
        for start in with_its_folders(name) {
            if let Some(local) = self.0.get(start) {
                return NotePath::new(&format!("{local}{}", &name[start.len()..]));
            }
        }
        NotePath::new(name)
    }
}

/// `a/b/c.md`, then `a/b`, then `a`.
fn with_its_folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0))
}
