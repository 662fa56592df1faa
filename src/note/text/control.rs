//! Characters that a terminal would obey instead of showing. Anyone may have written a note, so these are replaced
//! before its text is printed.

use std::borrow::Cow;

/// Unicode has a picture of each ASCII control character, in their order from here on.
const FIRST_CONTROL_PICTURE: u32 = 0x2400;

/// Whether `text` has only spaces and visible ASCII.
pub fn is_plain_ascii(text: &str) -> bool {
    // A loop with no early exit is compiled to check many bytes at once.
    text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'))
}

/// A stand-in for a character that a terminal would obey instead of showing. `None` for any other character.
pub fn stand_in(c: char) -> Option<char> {
    match c {
        '\0'..='\x1f' => char::from_u32(FIRST_CONTROL_PICTURE + c as u32),
        '\x7f' => Some('␡'),
        // These are the C1 controls, Unicode's line separators, and the marks that change the direction of text.
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some('�'),
        _ => None,
    }
}

/// Text that is safe to print: only tabs and line ends stay control characters.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| printable_char(c) == c) {
        return text.into();
    }
    text.replace("\r\n", "\n").chars().map(printable_char).collect()
}

fn printable_char(c: char) -> char {
    match c {
        '\n' | '\t' => c,
        _ => stand_in(c).unwrap_or(c),
    }
}
