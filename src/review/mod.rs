//! Reviewing what waits in every store: previewing a proposal, deciding on it, and undoing that.
//!
//! An [`Inbox`] holds each [`LoadedStore`], and an [`Item`] for each waiting proposal. The walk and the commands both
//! work through this module, so they show the same [`Preview`] and decide in the same way. An inbox is a view of one
//! moment: whatever changes a note or the ledger takes the store's lock and reads the store again first.

pub mod changes;
#[cfg(test)]
mod crashes;
pub mod decide;
pub mod editor;
mod evidence;
pub mod facets;
pub mod gc;
mod headline;
mod inbox;
mod item;
mod load;
mod loaded_store;
mod locate;
mod locks;
pub mod moving;
pub mod notes;
pub mod own;
mod prefix;
mod preview;
pub mod report;
pub mod sequence;
pub mod startup;
pub mod tally;
pub mod transaction;
pub mod undo;

pub use facets::facets;
pub use headline::headline;
pub use inbox::{Inbox, NO_STORE};
pub use item::Item;
pub use loaded_store::LoadedStore;
pub use locate::locate;
pub use preview::{Arrival, Preview};
