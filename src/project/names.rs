//! Where the code holds a name today.
//!
//! Each file is read once for all the names. Work that is not committed yet counts too.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::CODE;
use super::code::{code_lines, holds, is_code, names_in};
use super::grep::read_unless_binary;
use super::manifest::{self, Manifest};
use super::repository::{Presence, Project};
use super::vocabulary::{FileNames, Holding, NameKey, Vocabulary};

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
        let Some(root) = self.root.as_ref().filter(|_| !names.is_empty()) else { return present };
        let files = self.files();
        let vocabulary = self.vocabulary(root);
        let sought = names.iter().map(|name| (NameKey::of(name), *name)).collect();
        let holdings_of = |file: &String| {
            let unkept = || is_code(file).then(|| Arc::new(FileNames::read(root, file)));
            let in_code = vocabulary.by_file.get(file).cloned().or_else(unkept);
            holdings_in(file, in_code.as_ref().map_or(&[], |names| &names.holdings), &sought)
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
                    presence.declared_at.get_or_insert_with(|| (file.clone(), line as usize));
                }
            }
        }
        present
    }

    /// The stores of one project start from each other's reading, and the first from its notebook.
    fn vocabulary(&self, root: &Path) -> &Vocabulary {
        static LATEST: Mutex<Option<(PathBuf, Arc<Vocabulary>)>> = Mutex::new(None);
        let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(vocabulary) = self.vocabulary.get() {
            return vocabulary;
        }
        let files = self.files().iter().filter(|file| is_code(file)).collect_vec();
        let shared = latest().clone().filter(|(known, _)| known == root);
        let earlier =
            shared.map(|(_, earlier)| earlier).or_else(|| Some(Vocabulary::kept_in(self.cache(CODE)?).into()));
        let vocabulary = Arc::new(Vocabulary::read(root, &files, &earlier.unwrap_or_default()));
        *latest() = Some((root.to_owned(), vocabulary.clone()));
        self.vocabulary.get_or_init(|| vocabulary)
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
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
    }

    /// In path order. `None` stands for one that cannot be parsed.
    pub fn manifests(&self) -> Vec<Option<Manifest>> {
        let paths = self.files().iter().filter(|path| manifest::is_manifest(path));
        paths.filter_map(|path| Some(Manifest::parse(path, &self.read(path)?))).collect_vec()
    }
}

/// How the file at `path` holds each of `sought`, by its path or `in_code`.
fn holdings_in<'n>(
    path: &str,
    in_code: &[(NameKey, Holding)],
    sought: &FxHashMap<NameKey, &'n str>,
) -> FxHashMap<&'n str, Holding> {
    let mut holdings = FxHashMap::default();
    let mut hold = |key: NameKey, holding: Holding| {
        if let Some(name) = sought.get(&key) {
            holding.note_in(&mut holdings, *name);
        }
    };
    let (folder, file_name) = path.rsplit_once('/').unwrap_or(("", path));
    let by_file_name = if is_code(path) { Holding::FileName } else { Holding::Used };
    names_in(folder, |name| hold(NameKey::of(name), Holding::Used));
    names_in(file_name, |name| hold(NameKey::of(name), by_file_name));
    for (key, holding) in in_code {
        hold(*key, *holding);
    }
    holdings
}
