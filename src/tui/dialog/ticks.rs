//! The dialog that lists the members of a batch or the hunks of a diff, so that each can be seen alone and unticked.
//!
//! It opens only on several of them, and its cursor is always on one.

use std::collections::BTreeSet;

use crate::dream::Amendment;
use crate::plan::Change;
use crate::plan::hunks::Hunk;
use crate::review::Item;
use crate::tui::listing::ChangeLine;

pub struct Ticks {
    pub whole: Whole,
    pub parts: Vec<Part>,
    /// An index into `parts`.
    pub cursor: usize,
    /// The keys of the parts that are unticked.
    pub unticked: BTreeSet<String>,
}

pub struct Part {
    key: String,
    pub label: String,
    /// What a hunk does alone. A member has to be planned.
    pub hunk: Option<Hunk>,
}

/// What the parts are parts of. A proposal comes with the amendment that it had when the dialog opened.
pub enum Whole {
    Batch(Item, Amendment),
    Proposal(Item, Amendment),
    Change(ChangeLine),
}

impl Ticks {
    pub fn of_members(item: Item, amendment: Amendment) -> Self {
        let members = item.proposal().members.iter();
        let parts = members.map(|member| Part { key: member.key.clone(), label: member.label.clone(), hunk: None });
        Self {
            parts: parts.collect(),
            cursor: 0,
            unticked: amendment.left_out.clone(),
            whole: Whole::Batch(item, amendment),
        }
    }

    pub fn of_hunks(whole: Whole, hunks: Vec<Hunk>) -> Self {
        let unticked = match &whole {
            Whole::Proposal(_, amendment) => amendment.hunks_left_out.clone(),
            _ => BTreeSet::new(),
        };
        let parts =
            hunks.into_iter().map(|hunk| Part { key: hunk.key.clone(), label: hunk.label.clone(), hunk: Some(hunk) });
        Self { whole, parts: parts.collect(), cursor: 0, unticked }
    }

    /// The proposal, and its amendment with these ticks.
    pub fn amending(&self) -> Option<(&Item, Amendment)> {
        let unticked = self.unticked.clone();
        match &self.whole {
            Whole::Batch(item, amendment) => Some((item, Amendment { left_out: unticked, ..amendment.clone() })),
            Whole::Proposal(item, amendment) => {
                Some((item, Amendment { hunks_left_out: unticked, ..amendment.clone() }))
            }
            Whole::Change(_) => None,
        }
    }

    pub fn is_ticked(&self, part: &Part) -> bool {
        !self.unticked.contains(&part.key)
    }

    pub fn ticked(&self) -> usize {
        self.parts.iter().filter(|part| self.is_ticked(part)).count()
    }

    pub fn toggle_at_cursor(&mut self) {
        let key = &self.parts[self.cursor].key;
        if !self.unticked.remove(key) {
            self.unticked.insert(key.clone());
        }
    }

    pub fn untick_all(&mut self) {
        self.unticked = self.parts.iter().map(|part| part.key.clone()).collect();
    }

    pub fn hunk_at_cursor(&self) -> Option<Change> {
        self.parts[self.cursor].hunk.as_ref().map(Hunk::alone)
    }

    /// For a batch, an amendment that leaves out every other member, to preview this one alone.
    pub fn only_member_at_cursor(&self) -> Option<Amendment> {
        let Whole::Batch(_, amendment) = &self.whole else { return None };
        let others = self.parts.iter().enumerate().filter(|(index, _)| *index != self.cursor);
        let left_out = others.map(|(_, part)| part.key.clone()).collect();
        Some(Amendment { left_out, retouches: amendment.retouches.clone(), ..Amendment::default() })
    }
}
