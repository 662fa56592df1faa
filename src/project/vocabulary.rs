//! The names in each file of code, kept with the file's stamp so that a later pass reads only what has changed.
//!
//! It holds hashes of names, and no code.

use std::hash::{BuildHasher, Hash};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::cache::{Cache, News};
use super::code::{Definition, code_lines, defined_in, is_test, names_in};
use super::grep::read_unless_binary;
use crate::store::Stamp;

/// No more names than this are kept, counted once in each file. The files beyond are read for each question.
const MOST_NAMES: usize = 4 << 20;

/// A name, hashed widely enough that no two are taken for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NameKey(#[serde(with = "postcard::fixint::le")] u64);

impl NameKey {
    pub fn of(name: &str) -> Self {
        Self(FxBuildHasher.hash_one(name.as_bytes()))
    }
}

/// How one file holds a name, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Holding {
    QuotedByTest,
    Used,
    FileName,
    DeclaredAt(u32),
}

impl Holding {
    /// Notes this holding of `name`, unless a stronger one is known.
    pub fn note_in<N: Eq + Hash>(self, holdings: &mut FxHashMap<N, Self>, name: N) {
        let strongest = holdings.entry(name).or_insert(self);
        *strongest = self.max(*strongest);
    }
}

/// The names in the code of one file.
#[derive(Debug, Serialize, Deserialize)]
pub struct FileNames {
    /// `None` if the file could change again and keep its stamp.
    stamp: Option<Stamp>,
    pub holdings: Box<[(NameKey, Holding)]>,
}

impl FileNames {
    /// A file that is binary, or that cannot be read, holds none.
    pub fn read(root: &Path, path: &str) -> Self {
        let stamp = Stamp::of_file(&root.join(path)).filter(Stamp::is_settled);
        let bytes = read_unless_binary(root, path).unwrap_or_default();
        Self { stamp, holdings: holdings_in(path, &String::from_utf8_lossy(&bytes)) }
    }
}

#[derive(Debug, Default)]
pub struct Vocabulary {
    pub by_file: FxHashMap<String, Arc<FileNames>>,
    news: News,
}

impl Vocabulary {
    pub fn kept_in(cache: Cache) -> Self {
        Self { by_file: cache.read(), news: News::default() }
    }

    /// Reads those of `files` that are not as `earlier` saw them.
    pub fn read(root: &Path, files: &[&String], earlier: &Self) -> Self {
        let unchanged = |path: &String| {
            let names = earlier.by_file.get(path)?;
            (names.stamp? == Stamp::of_file(&root.join(path))?).then(|| names.clone())
        };
        let kept = AtomicUsize::new(0);
        let news = News::new(earlier.news.take());
        let by_file = files.par_iter().filter_map(|path| {
            if kept.load(Ordering::Relaxed) > MOST_NAMES {
                return None;
            }
            let names = unchanged(path).unwrap_or_else(|| {
                news.add();
                Arc::new(FileNames::read(root, path))
            });
            kept.fetch_add(names.holdings.len(), Ordering::Relaxed);
            Some((path.to_string(), names))
        });
        Self { by_file: by_file.collect(), news }
    }

    pub fn keep(&self, cache: Cache) -> Result<()> {
        if !self.news.take() {
            return Ok(());
        }
        let settled = self.by_file.iter().filter(|(_, names)| names.stamp.is_some());
        cache.write(&settled.sorted_unstable_by_key(|(path, _)| *path).collect_vec())
    }
}

fn holdings_in(path: &str, text: &str) -> Box<[(NameKey, Holding)]> {
    let mut holdings = FxHashMap::default();
    let mut hold = |name: &str, holding: Holding| holding.note_in(&mut holdings, NameKey::of(name));
    let is_test = is_test(path);
    for (code, line) in code_lines(path, text).zip(1..) {
        if is_test {
            for (part, text) in code.split(['"', '\'']).enumerate() {
                let holding = if part % 2 == 1 { Holding::QuotedByTest } else { Holding::Used };
                names_in(text, |name| hold(name, holding));
            }
        } else {
            names_in(code, |name| hold(name, Holding::Used));
        }
        if let Some((name, Definition::Declaration)) = defined_in(code) {
            hold(name, Holding::DeclaredAt(line));
        }
    }
    holdings.into_iter().collect()
}
