//! A set of paths that can be searched by the tail of a path, which is often all that a note gives.
//!
//! A tail matches whole parts only: `auth.rs` finds `src/auth.rs`, and not `src/oauth.rs`.

use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub struct PathSet {
    /// The paths with each file name, in the order in which they were added.
    by_file_name: FxHashMap<String, Vec<String>>,
}

impl PathSet {
    pub fn of(paths: impl IntoIterator<Item = String>) -> Self {
        let mut set = Self::default();
        for path in paths {
            set.add(path);
        }
        set
    }

    pub fn add(&mut self, path: String) {
        self.by_file_name.entry(last_part(&path).to_owned()).or_default().push(path);
    }

    pub fn contains(&self, path: &str) -> bool {
        self.with_file_name_of(path).iter().any(|known| known == path)
    }

    /// The path that is `tail`, or else those that end in it.
    pub fn ending_in(&self, tail: &str) -> Vec<&String> {
        let same_name = self.with_file_name_of(tail);
        match same_name.iter().find(|path| *path == tail) {
            Some(exact) => vec![exact],
            None => same_name.iter().filter(|path| has_tail(path, tail)).collect(),
        }
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.by_file_name.values().flatten().map(String::as_str)
    }

    pub fn with_file_name_of(&self, path: &str) -> &[String] {
        self.by_file_name.get(last_part(path)).map(Vec::as_slice).unwrap_or_default()
    }
}

/// What follows the last slash.
pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// What stands before the last slash, or "" if there is none.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn has_tail(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|head| head.ends_with('/'))
}

/// Whether `short` is `whole` with some folders, or the starts of their names, left out.
pub fn is_abridged(short: &str, whole: &str) -> bool {
    let mut parts = whole.split('/');
    short.split('/').all(|part| parts.any(|other| other.ends_with(part)))
}
