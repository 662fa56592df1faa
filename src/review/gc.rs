//! Dropping old undo copies and decided dreams. The ledger is never shortened.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;
use serde::Serialize;

use super::LoadedStore;
use crate::analysis::secret;
use crate::dream::{Action, Amendment, Dream, Origin};
use crate::inbox::lock::lock_and_reopen;
use crate::inbox::waiting::{amendment_name, amendment_names};
use crate::notebook::disk;
use crate::notebook::ledger::Entry;
use crate::pipeline::fold_baseline;
use crate::store::read_text;

const ANSWERS: &str = "answers";

#[derive(Default, Serialize)]
pub struct Swept {
    pub copies: usize,
    /// Those among the copies that held a secret which the store no longer has.
    pub with_secrets: usize,
    pub dreams: usize,
    /// The decisions that can no longer be undone.
    pub now_final: Vec<Entry>,
}

/// Drops what only decisions made up to `cutoff` need, and every copy of a redacted secret.
pub fn sweep(loaded: &LoadedStore, cutoff: Timestamp, is_dry_run: bool) -> Result<Swept> {
    if !loaded.open.notebook.folder.exists() {
        return Ok(Swept::default());
    }
    let (_lock, open) = lock_and_reopen(&loaded.open, &mut Vec::new())?;
    let (loaded, items) = LoadedStore::load(open, &mut Vec::new())?;
    let (open, notebook) = (&loaded.open, &loaded.open.notebook);
    let is_recent = |entry: &&Entry| entry.at > Some(cutoff);
    let hashes = |entry: &Entry| entry.files.iter().flat_map(|file| [file.before, file.after]).flatten().collect_vec();
    let needed: HashSet<_> = open.ledger.entries.iter().filter(is_recent).flat_map(hashes).collect();
    let redacted = open
        .ledger
        .standing()
        .filter(|(_, entry)| entry.action == Some(Action::Redact))
        .flat_map(|(_, entry)| &entry.files);
    let values = |text: &str| secret::find(text).into_iter().map(|secret| text[secret.span].to_owned()).collect_vec();
    let mut gone: HashSet<_> =
        redacted.filter_map(|file| notebook.copy(file.before?)).flat_map(|text| values(&text)).collect();
    let copies = notebook
        .copies()
        .into_iter()
        .map(|(name, hash)| {
            (name, hash, hash.and_then(|hash| notebook.copy(hash)).map(|text| values(&text)).unwrap_or_default())
        })
        .collect_vec();
    let live = open.live()?;
    gone.extend(
        copies
            .iter()
            .flat_map(|(.., values)| values)
            .filter(|value| !live.notes().any(|note| note.text.contains(*value)))
            .cloned(),
    );

    let mut swept = Swept::default();
    let (mut names, mut dropped) = (Vec::new(), HashSet::new());
    for (name, hash, values) in copies {
        let holds_secret = values.iter().any(|value| gone.contains(value));
        if holds_secret || hash.is_none_or(|hash| !needed.contains(&hash)) {
            swept.with_secrets += usize::from(holds_secret);
            names.push(name);
            dropped.extend(hash);
        }
    }
    swept.copies = names.len();
    swept.now_final = open
        .ledger
        .standing()
        .map(|(_, entry)| entry)
        .filter(|entry| entry.files.iter().any(|file| file.before.is_some_and(|hash| dropped.contains(&hash))))
        .cloned()
        .collect();

    let recent = open.ledger.entries.iter().filter(is_recent).collect_vec();
    // An undo brings an amendment back, so it stays as long as the copies do.
    let holds_secret = |name: &String| {
        read_text(&notebook.folder.join(name)).is_ok_and(|text| gone.iter().any(|value| text.contains(value)))
    };
    let undoable =
        recent.iter().map(|entry| amendment_name(&entry.proposal_id)).unique().filter(|name| !holds_secret(name));
    let amended: HashSet<_> = items.iter().map(|item| amendment_name(&item.proposal().id)).chain(undoable).collect();
    let may_go = |name: &String| disk::is_staged(name) || notebook.read::<Amendment>(name).is_ok();
    names.extend(amendment_names(open).into_iter().filter(|name| !amended.contains(name)).filter(may_go));
    let is_old = |file: &Path| {
        file.metadata()
            .and_then(|file| file.modified())
            .is_ok_and(|time| Timestamp::try_from(time).is_ok_and(|time| time <= cutoff))
    };
    names.extend(
        notebook
            .names_in(ANSWERS)
            .iter()
            .map(|name| format!("{ANSWERS}/{name}"))
            .filter(|name| is_old(&notebook.folder.join(name))),
    );
    // A run that took over ctx's proposals is what keeps them from coming back.
    let is_spent = |dream: &&Arc<Dream>| {
        let is_wanted = items.iter().any(|item| item.waiting.dream.id == dream.id)
            || recent.iter().any(|entry| entry.dream == dream.id);
        dream.is_ours() && !is_wanted && dream.proposals.iter().all(|proposal| proposal.origin != Origin::Ctx)
    };
    let dreams = loaded.dreams.iter().filter(is_spent).collect_vec();
    swept.dreams = dreams.len();
    if !is_dry_run {
        fold_baseline(open)?;
        names.iter().try_for_each(|name| notebook.remove(name))?;
        dreams.iter().try_for_each(|dream| disk::remove_folder(&dream.folder))?;
    }
    Ok(swept)
}
