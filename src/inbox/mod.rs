//! What waits for a decision in one store.

pub mod lock;
pub mod orphans;
pub mod waiting;
