//! Other tools' protocols.
//!
//! Most kinds of store are shared with one other tool, which has its own locks, dreams and records. A [`Protocol`] says
//! what we do for that tool, so that the layers above need not know which tool it is. Another tool's proposals are
//! only read here: they are reviewed like ours before any note changes.

mod claude_code;
mod ctx;
mod perk;
mod protocol;
pub mod transcripts;
mod wiki;

use crate::store::KindName;
use crate::workspace::OpenStore;
pub use protocol::{Counts, Outcome, Protocol, Record};

/// The protocol of the tool that shares this store with us.
pub fn protocol(open: &OpenStore) -> &'static dyn Protocol {
    match open.store.kind {
        KindName::Memory => &claude_code::ClaudeCode,
        KindName::Wiki => &wiki::WikiDreamer,
        KindName::Ideas => &ctx::Ctx,
        KindName::Learned => &perk::Perk,
        KindName::Instructions => &protocol::NoOtherTool,
    }
}
