//! The dialog that lists the members of a batch, so that each can be seen alone and unticked.
//!
//! It opens only on a proposal that has several members, and its cursor is always on one of them.

use crate::dream::{Amendment, Member};
use crate::review::Item;

pub struct Members {
    pub item: Item,
    /// An index into [`Members::all`].
    pub cursor: usize,
    /// Its `left_out` holds the members that are unticked.
    pub amendment: Amendment,
}

impl Members {
    pub fn all(&self) -> &[Member] {
        &self.item.proposal().members
    }

    pub fn is_ticked(&self, member: &Member) -> bool {
        !self.amendment.left_out.contains(&member.key)
    }

    pub fn toggle_at_cursor(&mut self) {
        let key = self.all()[self.cursor].key.clone();
        let was_left_out = self.amendment.left_out.remove(&key);
        if !was_left_out {
            self.amendment.left_out.insert(key);
        }
    }

    /// An amendment that leaves out every other member, to preview this one alone.
    pub fn only_member_at_cursor(&self) -> Amendment {
        let others = self.all().iter().enumerate().filter(|(index, _)| *index != self.cursor);
        let left_out = others.map(|(_, member)| member.key.clone()).collect();
        Amendment { left_out, retouches: self.amendment.retouches.clone(), ..Amendment::default() }
    }
}
