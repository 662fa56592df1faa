//! What can be worked out from the text of notes, for any kind of store.
//!
//! An analysis only reads. It knows nothing of a store's layout, and leaves it to a rule or a reducer to decide what
//! follows from its answer.

pub mod citation;
pub mod conflict;
pub mod contrast;
pub mod generated;
mod homes;
pub mod loss;
pub mod merge;
pub mod naming;
pub mod plans;
pub mod quotation;
pub mod reading;
pub mod secret;
mod series;
pub mod similarity;
pub mod succession;
pub mod sync_copy;
pub mod tickets;
pub mod work;
