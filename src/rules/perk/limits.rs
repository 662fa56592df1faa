//! perk's limits. They are its numbers, so that our findings agree with its check.

/// In characters.
pub const LONGEST_CUE: usize = 200;
/// In characters.
pub const LONGEST_ROLLUP: usize = 160;
/// In bytes.
pub const LARGEST_DOC: usize = 12_288;
/// In bytes.
pub const LARGEST_ROUTING_BLOCK: usize = 5_120;
/// In lines. A shorter block of code is an illustration.
pub const SHORTEST_COPIED_CODE: usize = 10;
/// In lines.
pub const LONGEST_DISTILLATION: usize = 30;
/// The line by which a distillation must have ended.
pub const LAST_LINE_OF_DISTILLATION: usize = 80;
