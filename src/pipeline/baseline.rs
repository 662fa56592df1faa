//! Keeping the baseline: the store's text as the last pass saw it, with our own decisions carried out on it.
//!
//! No secret is ever written to it.

use anyhow::Result;

use crate::notebook::baseline::{Baseline, Packed};
use crate::rules::{Context, without_secrets};
use crate::workspace::OpenStore;

pub fn read(open: &OpenStore) -> Result<Baseline> {
    Ok(Baseline::read(&open.notebook)?.advanced(&open.ledger, &open.notebook))
}

/// The baseline for the next pass, unless it is the same as the last.
pub fn next(open: &OpenStore, context: &Context) -> Result<Option<Packed>> {
    let losses = &context.losses;
    if !losses.has_news && losses.baseline.is_current(&open.ledger) {
        return Ok(None);
    }
    Packed::of(&open.ledger, losses.next_texts(context.pass)).map(Some)
}

/// Writes our decisions into the baseline, so that it no longer needs their undo copies.
pub fn fold_baseline(open: &OpenStore) -> Result<()> {
    let baseline = read(open)?;
    let texts = baseline.notes.iter().map(|(path, text)| (path.clone(), without_secrets(text)));
    Packed::of(&open.ledger, texts.collect())?.write(&open.notebook)
}
