//! Which notes the loss check compares for a plan.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Plan, forward};
use crate::analysis::loss::{self, Loss};
use crate::note::{Note, NotePath, text};
use crate::store::Role;
use crate::workspace::OpenStore;

const LARGE_INDEX: usize = 64 << 10;
/// Unchanged targets that are read closely for homes, as the changed notes are.
const MOST_WITNESSES: usize = 200;

struct Sides {
    old: Option<Arc<Note>>,
    new: Option<Arc<Note>>,
    is_index: bool,
}

impl Plan {
    /// The facts that would have no home in the store or in the project's instructions.
    pub fn loss(&self, open: &OpenStore, targets: &[NotePath]) -> Loss {
        let mut changed = self.sides(open);
        let is_large = |sides: &Sides| sides.is_index && sides.old.iter().any(|old| old.text.len() > LARGE_INDEX);
        let moved = if changed.iter().any(is_large) { blank_kept_lines(&mut changed) } else { 0 };
        let successors = self.forwardings.iter().filter_map(|forwarding| forwarding.to.as_ref());
        let witnesses = successors.chain(targets).filter_map(|path| self.after.get(path)).take(MOST_WITNESSES);
        let near = changed.iter().flat_map(|sides| &sides.new).chain(witnesses).map(AsRef::as_ref);
        let near = near.unique_by(|note| &note.path).filter(|note| open.role(note) != Role::Generated);
        let before = changed.iter().filter_map(|sides| Some((sides.old.as_deref()?, sides.is_index)));
        let others = self.after.notes().map(AsRef::as_ref).chain(open.instructions());
        let loss = loss::check(&before.collect_vec(), &near.collect_vec(), &others.collect_vec());
        Loss { displaced: loss.displaced + moved, ..loss }
    }

    /// Each old text has its links forwarded already, since a new spelling loses nothing.
    fn sides(&self, open: &OpenStore) -> Vec<Sides> {
        let names = self.after.names();
        let relinked = |old: &Arc<Note>| {
            forward::in_note(old, &names, &self.forwardings, false)
                .map_or(old.clone(), |text| Arc::new(Note::new(old.path.clone(), text)))
        };
        let sides = self.changes.iter().filter_map(|change| {
            let old = change.before.as_ref().and_then(|old| self.corrected.get(&old.path));
            let role = open.role(old.or(change.after.as_ref())?);
            (!change.derived || role.is_analysed()).then(|| Sides {
                old: old.map(relinked),
                new: change.after.clone(),
                is_index: role == Role::Index,
            })
        });
        sides.collect()
    }
}

/// Blanks the lines that the indexes have both before and after, so that they need not be read and the rest keep
/// their numbers. Says how many of them move to another index.
fn blank_kept_lines(changed: &mut [Sides]) -> usize {
    let mut indexes = changed.iter_mut().filter(|sides| sides.is_index).collect_vec();
    let notes = indexes.iter().map(|sides| [sides.old.clone(), sides.new.clone()]).collect_vec();
    let stretches = notes.iter().map(|both| {
        let texts = both.each_ref().map(|note| note.as_ref().map_or("", |note| &note.text));
        let spans = text::differing_lines(texts[0], texts[1]);
        [0, 1].map(|side| (&texts[side][..spans[side].start], &texts[side][spans[side].clone()]))
    });
    let stretches = stretches.collect_vec();
    let lines = |side: usize| stretches.iter().flat_map(move |both| both[side].1.lines());
    let [had, has] = [0, 1].map(|side| lines(side).collect::<FxHashSet<_>>());
    let mut moved = 0;
    for (sides, [old, new]) in indexes.iter_mut().zip(&stretches) {
        let stayed: FxHashSet<_> = new.1.lines().collect();
        moved += old.1.lines().filter(|line| has.contains(line) && !stayed.contains(line)).count();
        for (note, (head, stretch), kept) in [(&mut sides.old, old, &has), (&mut sides.new, new, &had)] {
            let rest = stretch.lines().map(|line| if kept.contains(line) { "" } else { line }).join("\n");
            let text = "\n".repeat(text::line_number(head, head.len()) - 1) + &rest;
            *note = note.as_ref().map(|note| Arc::new(Note::new(note.path.clone(), text)));
        }
    }
    moved
}
