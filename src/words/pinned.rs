//! How a line of an index asks to be read before the others.

use super::{WordList, list};

/// In capitals or as an emoji, before any other word of a line: its writer wants it seen in every session.
pub static PINNED: WordList =
    list(r"^[^\pL\pN]*(?:(?:ACTIVE|PINNED|START HERE|READ FIRST|IMPORTANT|CRITICAL)\b|[📌⚠⭐])");
