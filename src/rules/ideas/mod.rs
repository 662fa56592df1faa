//! Rules for a folder of ideas. Each new or changed idea falls to exactly one of them.

pub mod done;
pub mod live;
pub mod ripe;
pub mod sidenote;
