//! One pass over one store: run the rules, ask a model, vet and rank the proposals, and write the dream.
//!
//! A pass changes no note. It writes only in the notebook and on the shelf of dreams, and `check` writes nothing.

mod baseline;
mod by_note;
mod carry;
mod check;
mod claims;
mod digest;
mod dream;
pub mod last_pass;
mod managed;
mod mentions;
mod model;
mod on_request;
mod rank;
mod restraint;
mod shelve;
mod tidy;
mod yielding;

pub use baseline::fold_baseline;
pub use check::{CheckFor, Checked, check, findings, fix_for};
pub use claims::Claims;
pub use digest::Digest;
pub use dream::dream;
pub use managed::clean_up as cancel_job;
pub use model::MOST_FILES;
pub use shelve::{summary, with_all_accepted};
pub use yielding::Accepted;
