//! Assertions about what a text holds, which print the whole text when they fail.

/// Asserts that a text, or a JSON value as text, holds each part.
macro_rules! has {
    ($text:expr, $($part:expr),+) => {{
        let text = $text.to_string();
        $(assert!(text.contains(&*$part), "{:?} is not in:\n{text}", $part);)+
    }};
}

/// Asserts that a text, or a JSON value as text, holds none of the parts.
///
/// An empty text and a missing JSON key lack everything, so both fail.
macro_rules! lacks {
    ($text:expr, $($part:expr),+) => {{
        let text = $text.to_string();
        assert!(!text.is_empty() && text != "null", "there is no text to search");
        $(assert!(!text.contains(&*$part), "{:?} is in:\n{text}", $part);)+
    }};
}

pub(crate) use {has, lacks};
