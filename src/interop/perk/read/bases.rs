//! Finding the text of each doc that perk's analysts judged.
//!
//! A bundle holds no hashes of docs, only a commit and each doc's size. A doc gets a known base only if we have a text
//! of it that matches the commit, or the size where git lacks the commit. Any other doc has changed since.

use std::collections::HashMap;

use itertools::Itertools;

use super::doc_path::doc_path;
use crate::dream::Base;
use crate::interop::perk::bundle::{Bundle, Manifest};
use crate::note::{Hash, NotePath};
use crate::store::Snapshot;
use crate::workspace::OpenStore;

pub type Bases = HashMap<NotePath, Base>;

/// What we know of the text that the analysts read.
struct JudgedText {
    at_commit: Option<String>,
    size: Option<usize>,
}

impl JudgedText {
    fn matches(&self, text: &str) -> bool {
        match &self.at_commit {
            // Lines are compared, since git may have changed the line endings.
            Some(committed) => committed.lines().eq(text.lines()),
            None => self.size == Some(text.len()),
        }
    }
}

/// The base of each doc that is to change, or that another is to be merged into.
pub fn of_judged_docs(open: &OpenStore, live: &Snapshot, manifest: &Manifest, bundle: &Bundle) -> Bases {
    let written_paths = bundle
        .rows_to_change()
        .flat_map(|row| std::iter::once(&row.path).chain(&row.merge_target))
        .map(String::as_str)
        .unique()
        .collect_vec();
    let committed_texts = open.project.contents(commit_of(manifest), &written_paths);
    let sizes: HashMap<&str, usize> = manifest.docs().map(|doc| (doc.path.as_str(), doc.bytes)).collect();

    let mut bases = Bases::new();
    for (written_path, at_commit) in written_paths.into_iter().zip(committed_texts) {
        let Some(doc) = doc_path(written_path) else { continue };
        let judged = JudgedText { at_commit, size: sizes.get(written_path).copied() };
        let base = base_of(open, live, &doc, &judged);
        bases.insert(doc, base);
    }
    bases
}

/// The commit goes to git, so anything but hexadecimal digits is replaced by a placeholder.
fn commit_of(manifest: &Manifest) -> &str {
    match &manifest.commit_sha {
        Some(sha) if sha.bytes().all(|byte| byte.is_ascii_hexdigit()) => sha,
        _ => "none",
    }
}

fn base_of(open: &OpenStore, live: &Snapshot, doc: &NotePath, judged: &JudgedText) -> Base {
    if let Some(note) = live.get(doc)
        && judged.matches(&note.text)
    {
        return Base::Known(Hash::of(&note.text));
    }
    match text_before_relinking(open, doc) {
        Some(text) if judged.matches(&text) => Base::Known(Hash::of(text)),
        _ => Base::Overtaken,
    }
}

/// Accepting one proposal may correct the links in a doc that another is about. This is the doc's text before that.
fn text_before_relinking(open: &OpenStore, doc: &NotePath) -> Option<String> {
    let mut changes = open.ledger.standing().flat_map(|(_, entry)| &entry.files);
    let first_relinking = changes.find(|change| change.path == *doc && change.derived)?;
    open.notebook.copy(first_relinking.before?)
}
