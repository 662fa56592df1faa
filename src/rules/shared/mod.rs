//! The analyses that more than one rule reads.
//!
//! Each is a function of the pass alone, or of another analysis. None knows which rules will read it.

pub mod citations;
pub mod damage;
pub mod disputes;
pub mod drift;
pub mod headers;
pub mod ideas;
pub mod likeness;
pub mod losses;
pub mod memory;
pub mod removal;
pub mod sentences;
