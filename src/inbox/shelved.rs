//! Every dream of one store, ours and other tools', decided or not.
//!
//! Reading takes two steps. [`Shelved::read`] needs no ledger, so it can run while the ledger is being read.
//! [`dreams`] then adds what does need the open store.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;

use super::mirror::{self, Mirror};
use super::{handed_in, strays};
use crate::dream::Dream;
use crate::notebook::dreams::{Shelf, time_of};
use crate::store::{Problem, Store};
use crate::workspace::{self, OpenStore};
use crate::{interop, kinds};

/// What a store's shelf holds.
pub struct Shelved {
    shelf: Shelf,
    ours: Vec<Dream>,
    handed_in: Vec<Dream>,
    /// The folders that hold no dream of ours.
    others: Vec<PathBuf>,
    /// By the folder of the dream.
    mirrors: HashMap<PathBuf, Mirror>,
    problems: Vec<Problem>,
}

impl Shelved {
    pub fn read(store: &Store) -> Result<Self> {
        let shelf = workspace::shelf_of(store)?;
        let mut problems = Vec::new();
        let (folders, mirrors) = rayon::join(|| shelf.read(&mut problems), || mirror::read_all(&shelf));
        let (ours, others) = folders;
        let (handed_in, _) = handed_in::shelf(&kinds::named(store.kind).notebook(store))?.read(&mut problems);
        Ok(Self { shelf, ours, handed_in, others, mirrors, problems })
    }
}

/// Every dream, newest first, but with those that were handed in after all others. The hand edits in a dream of ours count among its proposals.
pub fn dreams(open: &OpenStore, shelved: Shelved, problems: &mut Vec<Problem>) -> Vec<Arc<Dream>> {
    problems.extend(shelved.problems);
    let mut dreams = shelved.ours;
    for dream in &mut dreams {
        let Some(mirror) = shelved.mirrors.get(&dream.folder) else { continue };
        problems.extend(mirror.problems());
        dream.has_unread_files = mirror.problems().next().is_some();
        let hand_edits = mirror.hand_edits(open, dream);
        dream.proposals.extend(hand_edits);
    }
    handed_in::take_out_replaced(&mut dreams, &shelved.handed_in, &open.ledger);
    problems.extend(strays::hints(open, &shelved.shelf, &shelved.others));
    dreams.extend(interop::protocol(open).foreign(open, &shelved.others, problems));
    sort_newest_first(&mut dreams, &shelved.shelf);
    dreams.extend(shelved.handed_in.into_iter().rev());
    dreams.into_iter().map(Arc::new).collect()
}

fn sort_newest_first(dreams: &mut [Dream], shelf: &Shelf) {
    if shelf.shared {
        // On a shared shelf every name is a bare time, so the names give the order, whatever a clock said.
        dreams.sort_by(|a, b| b.id.cmp(&a.id));
    } else {
        // On any other shelf our dreams come before those of other tools.
        dreams.sort_by_cached_key(|dream| Reverse((dream.is_ours(), made_at(dream), dream.id.clone())));
    }
}

/// The time in a dream's name is trusted first, because we give names in order even if the clock goes back.
fn made_at(dream: &Dream) -> Timestamp {
    time_of(&dream.id).unwrap_or(dream.created_at)
}
