//! The folder of an agent's dream, which lies over the wiki: each page in it is the new text of the page at that path.
//!
//! Every path that the dream names passes through [`Overlay::page_path`], so none leads outside the wiki's pages.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use jiff::Timestamp;
use serde_json::{Map, Value};

use crate::dream::{Action, Base};
use crate::kinds::wiki::layout::{PROPOSED, is_index};
use crate::note::{Hash, NotePath};
use crate::notebook::dreams::MANIFEST;
use crate::store::{Reach, Snapshot, name_of};
use crate::workspace::OpenStore;

pub struct Overlay<'a> {
    open: &'a OpenStore,
    /// The wiki as it is.
    pub live: &'a Snapshot,
    /// The pages in the dream's folder.
    pub pages: Snapshot,
    pub dream_id: String,
    pub written_at: Timestamp,
    /// The hashes of the pages that the dream read, as far as its manifest gives them.
    base_hashes: BTreeMap<NotePath, Hash>,
}

impl<'a> Overlay<'a> {
    /// Adds a line to `faults` for each page that cannot be read.
    pub fn read(
        open: &'a OpenStore,
        folder: &Path,
        manifest: &Map<String, Value>,
        faults: &mut Vec<String>,
    ) -> Result<Self> {
        let pages = Snapshot::read(Reach::only(folder), |_| true, &[], &Snapshot::default())?;
        for problem in pages.problems() {
            faults.push(format!("{} was {}", problem.path, problem.message));
        }
        let mut overlay = Self {
            open,
            live: open.live()?,
            dream_id: name_of(folder),
            written_at: time_written(folder, &pages).unwrap_or_default(),
            pages,
            base_hashes: BTreeMap::new(),
        };
        overlay.read_base_hashes(manifest);
        Ok(overlay)
    }

    fn read_base_hashes(&mut self, manifest: &Map<String, Value>) {
        let Some(Value::Object(hashes)) = manifest.get("base_file_hashes") else { return };
        for (written_path, written_hash) in hashes {
            if let Ok(path) = self.page_path(written_path)
                && let Some(hash) = written_hash.as_str().and_then(Hash::parse)
            {
                self.base_hashes.insert(path, hash);
            }
        }
    }

    /// The page that a path in the manifest means. The path may start from the project, the wiki or the dream.
    pub fn page_path(&self, written: &str) -> Result<NotePath> {
        let with_slashes = written.replace('\\', "/");
        let from_wiki = with_slashes
            .trim_start_matches("./")
            .trim_start_matches("aiwiki/")
            .trim_start_matches(&format!("{PROPOSED}/{}/", self.dream_id));
        match NotePath::new(from_wiki) {
            Some(path) if self.is_page(&path) => Ok(path),
            _ => bail!("{written} is not a page of the wiki"),
        }
    }

    /// Whether a dream may write at this path.
    pub fn is_page(&self, path: &NotePath) -> bool {
        self.open.may_write(path, Action::Revise)
    }

    /// Whether the dream holds a text for the page, other than the one that it read.
    pub fn has_new_text(&self, path: &NotePath) -> bool {
        self.pages.get(path).is_some_and(|page| self.base_hashes.get(path) != Some(&page.hash()))
    }

    /// Whether the dream has a new text for the page that the wiki does not have yet. Indexes are left out, because we
    /// keep those up ourselves.
    pub fn would_change(&self, path: &NotePath) -> bool {
        let proposed_hash = self.pages.get(path).map(|page| page.hash());
        let live_hash = self.live.get(path).map(|page| page.hash());
        !is_index(path) && self.has_new_text(path) && proposed_hash != live_hash
    }

    /// Whether the page is in the wiki, or was when the dream read it.
    pub fn exists_or_was_read(&self, path: &NotePath) -> bool {
        self.live.exists(path) || self.base_hashes.contains_key(path)
    }

    /// Whether a proposal of this dream about the page has been decided, which may have removed the page.
    pub fn has_decision_on(&self, path: &NotePath) -> bool {
        self.open.ledger.entries.iter().any(|entry| entry.dream == self.dream_id && entry.targets.contains(path))
    }

    /// What the page held when the dream read it.
    pub fn base_of(&self, path: &NotePath) -> Base {
        if let Some(hash) = self.base_hashes.get(path) {
            return Base::Known(*hash);
        }
        match self.live.modified(path) {
            Some(modified) if modified > self.written_at => Base::Overtaken,
            _ => Base::Unknown,
        }
    }
}

/// The time of the dream's newest page. The manifest's time is the last resort, since a review rewrites that file.
fn time_written(folder: &Path, pages: &Snapshot) -> Option<Timestamp> {
    let newest_page = pages.notes().filter_map(|page| pages.modified(&page.path)).max();
    if newest_page.is_some() {
        return newest_page;
    }
    folder.join(MANIFEST).metadata().ok()?.modified().ok()?.try_into().ok()
}
