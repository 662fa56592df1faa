//! A memory store as its rules see it: which notes are topics, how their headers are written, and its index.

mod extraction;
mod held;
mod hook;
mod inline;
mod left_out;
mod listing;
pub mod open_work;
mod room;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kinds::memory::dialect::Dialect;
use crate::kinds::memory::index;
use crate::note::{Note, NotePath};
use crate::rules::Pass;
use crate::store::Role;
pub use extraction::{STOPS_LOADING, Topic};
pub use held::HeldText;
pub use inline::InlineText;
pub use left_out::is_named_like_a_document;
pub use listing::{Listing, RepeatedEntry, listing_proposal, rehearse};

/// With more dated notes than this, and most of the store dated, they are kept on purpose, as its log.
const LONGEST_RUN_OF_DATED_NOTES: usize = 30;

pub struct Memory<'a> {
    /// All but the indexes.
    pub notes: Vec<&'a Note>,
    /// Those with a date in their name.
    pub dated: Vec<&'a Note>,
    /// Whether the dated notes are the store's log.
    pub keeps_log: bool,
    /// The notes that should be listed and current: all but those of a log.
    pub topics: Vec<&'a Note>,
    /// Files that are only kept here, unlisted and with no header: backups, and drafts in a subfolder.
    pub working_files: FxHashSet<&'a NotePath>,
    /// The unlisted notes that are to get no line, each with the reason.
    pub left_out: FxHashMap<&'a NotePath, &'static str>,
    pub dialect: Dialect,
    /// `MEMORY.md`, if it is there and can be read.
    pub index: Option<&'a Note>,
    pub listing: Listing<'a>,
    pub inline: InlineText<'a>,
}

impl<'a> Memory<'a> {
    pub fn of(pass: &Pass<'a>) -> Self {
        let notes = pass.notes(&[Role::Note, Role::Log]);
        let dated = pass.notes(&[Role::Log]);
        let keeps_log = dated.len() > LONGEST_RUN_OF_DATED_NOTES && dated.len() * 2 > notes.len();
        let topics = if keeps_log { pass.notes(&[Role::Note]) } else { notes.clone() };
        let dialect = Dialect::of(&notes);
        let index = index::top(pass.live);
        let listing = Listing::of(pass, index, &topics);
        let inline = index.map(|index| InlineText::of(pass, index, &dialect)).unwrap_or_default();
        let working_files = left_out::working_files(&notes, index, &listing.unlisted);
        let left_out = left_out::reasons(pass, index, &listing.unlisted, &working_files);
        Self { notes, dated, keeps_log, topics, working_files, left_out, dialect, index, listing, inline }
    }
}
