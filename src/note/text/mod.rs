//! Small functions on text that every layer shares.
//!
//! Offsets and spans count bytes, and always lie between two characters.

mod control;
mod edit;
mod gaps;
mod phrase;
mod span;

pub use crate::words::pattern;
pub use control::{is_plain_ascii, printable, stand_in};
pub use edit::{append_lines, append_paragraph, line_end, splice, with_line_ends_of};
pub use gaps::with_gaps_closed;
pub use phrase::{capitalised, clip, count, fold, is_lead_in, one_line, plain, size, slug, table_cell};
pub use span::{
    BOM, Span, bom_len, differing_lines, indent_len, line_number, lines, overlap, span_of_slice, whole_lines,
};
