//! What waits for a decision in one store, whoever proposed it.
//!
//! `shelved` reads every dream, ours and other tools', and `mirror` adds the files that someone edited inside ours.
//! `waiting` picks the proposals that are still undecided, and `orphans` adds the reviewer's edits whose proposal has
//! gone. All of those only read. Whoever writes in a store starts with `lock`.

mod amendments;
pub mod lock;
mod mirror;
pub mod orphans;
mod shelved;
pub mod waiting;
