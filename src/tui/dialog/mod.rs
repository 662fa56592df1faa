//! What can be open over the walk.
//!
//! At most one dialog is open at a time. A dialog only holds what was typed and chosen: `update` acts on it, and `draw`
//! shows it.

mod amend;
mod field;
mod form;
mod members;
mod pager;

use super::command::Mode;
use super::workers::Job;
use crate::dream::Amendment;
use crate::review::Item;
use crate::review::decide::{Order, Terms};
pub use amend::Amend;
pub use field::TextField;
pub use form::{DreamForm, FixForm, Form, RejectForm};
pub use members::Members;
pub use pager::Pager;

pub enum Dialog {
    Amend(Box<Amend>),
    Reject(Box<RejectForm>),
    Dream(DreamForm),
    Fix(Box<FixForm>),
    Members(Box<Members>),
    Confirm(Confirmation),
    Pager(Pager),
    Filter(Box<TextField>),
}

/// A question that is answered with yes or no.
pub struct Confirmation {
    pub title: String,
    /// These are shown first, as warnings.
    pub cautions: Vec<String>,
    pub lines: Vec<String>,
    pub on_yes: OnYes,
}

pub enum OnYes {
    Decide {
        orders: Vec<Order>,
        terms: Terms,
    },
    /// Allow what this job sends, and start it.
    Start(Box<Job>),
}

impl Dialog {
    pub fn mode(&self) -> Mode {
        match self {
            Self::Amend(_) => Mode::Amend,
            Self::Reject(_) | Self::Dream(_) | Self::Fix(_) => Mode::Form,
            Self::Members(_) => Mode::Members,
            Self::Confirm(_) => Mode::Confirm,
            Self::Pager(_) => Mode::Pager,
            Self::Filter(_) => Mode::Filter,
        }
    }

    /// The proposal that this dialog amends, and the amendment so far.
    pub fn amending(&self) -> Option<(&Item, Amendment)> {
        match self {
            Self::Amend(amend) => Some((&amend.item, amend.amendment())),
            Self::Members(members) => Some((&members.item, members.amendment.clone())),
            _ => None,
        }
    }

    /// Where typing goes.
    pub fn focused_field(&mut self) -> Option<&mut TextField> {
        match self {
            Self::Amend(amend) => Some(&mut amend.rationale),
            Self::Reject(reject) => reject.form.focused_field(),
            Self::Dream(dream) => dream.form.focused_field(),
            Self::Fix(fix) => fix.form.focused_field(),
            Self::Filter(field) => Some(field),
            _ => None,
        }
    }
}
