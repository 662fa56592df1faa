//! What waits for a decision in one store, whoever proposed it.
//!
//! `shelved` reads every dream: ours, those that were `handed_in`, and other tools'. `mirror` adds the files that
//! someone edited inside ours, and `strays` points out the dreams that lie in the wrong place. `waiting` picks the
//! proposals that are still undecided, and `orphans` adds the reviewer's edits whose proposal has gone. All of those
//! only read. Whoever writes in a store starts with `lock`. `changes` is apart from the proposals: it
//! holds what others have already written.

mod amendments;
pub mod changes;
pub mod handed_in;
pub mod lock;
mod mirror;
pub mod orphans;
mod shelved;
mod strays;
pub mod waiting;
