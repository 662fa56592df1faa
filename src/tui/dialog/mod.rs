//! What can be open over the walk.
//!
//! At most one dialog is open at a time. A dialog only holds what was typed and chosen: `update` acts on it, and `draw`
//! shows it.

mod amend;
mod field;
mod form;
mod pager;
mod picker;
mod ticks;

use super::command::Mode;
use super::workers::Job;
use crate::dream::Amendment;
use crate::review::Item;
use crate::review::changes::Ruling;
use crate::review::decide::{Order, Terms};
pub use amend::Amend;
pub use field::TextField;
pub use form::{DreamForm, FixForm, Form, RejectForm, RenameForm};
pub use pager::Pager;
pub use picker::{Pick, Picker};
pub use ticks::{Ticks, Whole};

pub enum Dialog {
    Amend(Box<Amend>),
    Reject(Box<RejectForm>),
    Dream(DreamForm),
    Fix(Box<FixForm>),
    Rename(Box<RenameForm>),
    Picker(Box<Picker>),
    Ticks(Box<Ticks>),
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
    Rule(Vec<Ruling>),
    /// Allow what this job sends, and start it.
    Start(Box<Job>),
}

impl Dialog {
    pub fn mode(&self) -> Mode {
        match self {
            Self::Amend(_) => Mode::Amend,
            Self::Reject(_) | Self::Dream(_) | Self::Fix(_) | Self::Rename(_) => Mode::Form,
            Self::Picker(_) => Mode::Picker,
            Self::Ticks(ticks) if matches!(ticks.whole, Whole::Change(_)) => Mode::TicksOfChange,
            Self::Ticks(_) => Mode::Ticks,
            Self::Confirm(_) => Mode::Confirm,
            Self::Pager(_) => Mode::Pager,
            Self::Filter(_) => Mode::Filter,
        }
    }

    /// The proposal that this dialog amends, and the amendment so far.
    pub fn amending(&self) -> Option<(&Item, Amendment)> {
        match self {
            Self::Amend(amend) => Some((&amend.item, amend.amendment())),
            Self::Ticks(ticks) => ticks.amending(),
            _ => None,
        }
    }

    /// What it is drawn as, if that is a form.
    pub fn form(&self) -> Option<&Form> {
        match self {
            Self::Reject(reject) => Some(&reject.form),
            Self::Dream(dream) => Some(&dream.form),
            Self::Fix(fix) => Some(&fix.form),
            Self::Rename(rename) => Some(&rename.form),
            Self::Picker(picker) => Some(&picker.form),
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
            Self::Rename(rename) => rename.form.focused_field(),
            Self::Filter(field) => Some(field),
            _ => None,
        }
    }
}
