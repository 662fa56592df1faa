//! Copies of the texts that decisions replaced or wrote, for undo and for recovery.
//!
//! A copy is named for the hash of its text, and is checked against that name whenever it is read. So a damaged copy
//! counts as missing, and is never written into a store.
//!
//! A transaction may change one long index a thousand times. So a copy may hold only how its text differs from another
//! copy's. Such a file starts with a NUL, which no note holds.

use std::cell::RefCell;
use std::collections::hash_map::Entry;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::files::Notebook;
use crate::note::text::differing_lines;
use crate::note::{Hash, Note};
use crate::store::read_bytes;

const FOLDER: &str = "copies";
/// A shorter text takes up one block of the disk anyway.
const SHORTEST_TO_DIFFER: usize = 4096;
/// After this many differences in a row, a text is kept whole, so that none takes long to read.
const LONGEST_CHAIN: usize = 64;

/// The text of `base`, with the bytes from `start` to `end` replaced.
#[derive(Clone, Serialize, Deserialize)]
struct Difference {
    base: Hash,
    start: usize,
    end: usize,
    replacement: String,
}

enum Stored {
    Whole(String),
    Difference(Difference),
}

/// Reads many copies that build on each other, and remembers the files that they share. It does not notice if one is
/// removed meanwhile, so it serves one piece of work.
pub struct CopyReader<'a> {
    notebook: &'a Notebook,
    read: RefCell<FxHashMap<Hash, Stored>>,
}

impl CopyReader<'_> {
    /// The text with this hash, if a sound copy is there.
    pub fn copy(&self, hash: Hash) -> Option<String> {
        let (text, _) = self.unchecked_text_and_chain(hash)?;
        (Hash::of(&text) == hash).then_some(text)
    }

    /// How many differences lead to the copy of `note`, if a sound one is there. Comparing is quicker than hashing.
    fn chain_of(&self, note: &Note) -> Option<usize> {
        let (text, chain) = self.unchecked_text_and_chain(note.hash())?;
        (text == note.text).then_some(chain)
    }

    fn unchecked_text_and_chain(&self, hash: Hash) -> Option<(String, usize)> {
        let mut read = self.read.borrow_mut();
        let mut chain = Vec::new();
        let mut next = hash;
        let mut text = loop {
            let stored = match read.entry(next) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unread) => match self.notebook.stored(next)? {
                    // Nothing is known to build on it, so it is not worth holding on to.
                    Stored::Whole(text) if chain.is_empty() => break text,
                    stored => unread.insert(stored),
                },
            };
            match stored {
                Stored::Whole(text) => break text.clone(),
                Stored::Difference(_) if chain.len() == LONGEST_CHAIN => return None,
                Stored::Difference(difference) => {
                    chain.push(difference.clone());
                    next = difference.base;
                }
            }
        };
        for Difference { start, end, replacement, .. } in chain.iter().rev() {
            text.get(*start..*end)?;
            text.replace_range(start..end, replacement);
        }
        Some((text, chain.len()))
    }
}

/// Keeps the copies of one transaction.
pub struct Copier<'a> {
    notebook: &'a Notebook,
    reader: CopyReader<'a>,
    /// For each copy that is known to be there, how many differences lead to it at most.
    chains: FxHashMap<Hash, usize>,
}

impl Copier<'_> {
    /// Keeps both texts of a changed file.
    pub fn keep(&mut self, before: Option<&Note>, after: Option<&Note>) -> Result<()> {
        for (note, base) in [(before, None), (after, before)] {
            let Some(note) = note.filter(|note| !self.chains.contains_key(&note.hash())) else { continue };
            let base =
                base.filter(|base| note.text.len() >= SHORTEST_TO_DIFFER && self.chains[&base.hash()] < LONGEST_CHAIN);
            let chain = match (self.reader.chain_of(note), base) {
                (Some(chain), _) => chain,
                (None, Some(base)) => {
                    self.notebook.write_difference(base, note)?;
                    self.chains[&base.hash()] + 1
                }
                (None, None) => {
                    self.notebook.write_bytes(&copy_name(note.hash()), note.text.as_bytes())?;
                    0
                }
            };
            self.chains.insert(note.hash(), chain);
        }
        Ok(())
    }
}

impl Notebook {
    pub fn copier(&self) -> Copier<'_> {
        Copier { notebook: self, reader: self.copy_reader(), chains: FxHashMap::default() }
    }

    /// Writes a copy of `text`, unless a sound one is already there.
    pub fn keep_copy(&self, text: &str) -> Result<()> {
        let hash = Hash::of(text);
        if self.copy(hash).is_some() {
            return Ok(());
        }
        self.write_bytes(&copy_name(hash), text.as_bytes())
    }

    fn write_difference(&self, base: &Note, note: &Note) -> Result<()> {
        let [old, new] = differing_lines(&base.text, &note.text);
        let difference =
            Difference { base: base.hash(), start: old.start, end: old.end, replacement: note.at(&new).into() };
        self.write_bytes(&copy_name(note.hash()), format!("\0{}", serde_json::to_string(&difference)?).as_bytes())
    }

    /// The text with this hash, if a sound copy is there.
    pub fn copy(&self, hash: Hash) -> Option<String> {
        self.copy_reader().copy(hash)
    }

    pub fn copy_reader(&self) -> CopyReader<'_> {
        CopyReader { notebook: self, read: RefCell::default() }
    }

    fn stored(&self, hash: Hash) -> Option<Stored> {
        let text = String::from_utf8(read_bytes(&self.file(&copy_name(hash)).ok()?).ok()?).ok()?;
        match text.strip_prefix('\0').and_then(|json| serde_json::from_str(json).ok()) {
            Some(difference) => Some(Stored::Difference(difference)),
            None => Some(Stored::Whole(text)),
        }
    }

    /// Writes out whole each copy that stays, and is a difference from one of the files that are `leaving`.
    pub fn make_copies_independent_of(&self, leaving: &[String]) -> Result<()> {
        let leaving: FxHashSet<_> = leaving.iter().collect();
        for (name, hash) in self.copies().into_iter().filter(|(name, _)| !leaving.contains(name)) {
            if let Some(hash) = hash
                && let Some(Stored::Difference(Difference { base, .. })) = self.stored(hash)
                && leaving.contains(&copy_name(base))
                && let Some(text) = self.copy(hash)
            {
                self.write_bytes(&name, text.as_bytes())?;
            }
        }
        Ok(())
    }

    /// Every file among the copies: its name within the notebook, and the hash that it is named for.
    pub fn copies(&self) -> Vec<(String, Option<Hash>)> {
        self.names_in(FOLDER).iter().map(|name| (format!("{FOLDER}/{name}"), Hash::parse(name))).collect()
    }
}

/// The name within the notebook of the copy with this hash.
fn copy_name(hash: Hash) -> String {
    format!("{FOLDER}/{}", hash.hex())
}
