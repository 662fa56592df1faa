//! The little of YAML's syntax that headers need, and the strict parser.
//!
//! A value that is written by [`scalar`] reads back as the same string, both here and in a strict parser.

use serde_json::Value;

use crate::note::text;

/// Some parsers read these as booleans or as null, in any letter case.
const KEYWORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];

/// A block scalar opens with `|` or `>` and at most two indicators, as in `|2-`.
const LONGEST_BLOCK_MARKER: usize = 3;

/// From here on, a complaint tells how to set up the parser, which is of no use to the writer of a note.
const ADVICE_TO_PROGRAMMERS: &str = ", set ";

/// `yaml` as a strict parser reads it, or the first line of that parser's complaint.
pub fn strict(yaml: &str) -> Result<Value, String> {
    serde_saphyr::from_str(yaml).map_err(|error| {
        let message = error.to_string();
        let complaint = message.lines().next().unwrap_or_default().trim_start_matches("error: ");
        complaint.split(ADVICE_TO_PROGRAMMERS).next().unwrap_or_default().to_owned()
    })
}

pub fn is_valid_but_for_equal_keys(yaml: &str) -> bool {
    let options = serde_saphyr::options! { duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins };
    serde_saphyr::from_str_with_options::<Value>(yaml, options).is_ok()
}

/// All that stands before the colon, indent and quotes included, if `line` starts with a key.
pub fn key_of(line: &str) -> Option<&str> {
    let (written_key, after_colon) = line.split_once(':')?;
    let colon_ends_key = after_colon.is_empty() || after_colon.starts_with([' ', '\t']);
    if colon_ends_key && is_name(bare_key(written_key)) { Some(written_key) } else { None }
}

/// A key without its indent and its quotes.
pub fn bare_key(written_key: &str) -> &str {
    written_key.trim().trim_matches('"')
}

fn is_name(key: &str) -> bool {
    key.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
}

/// The lines after the marker, if `raw` is a block scalar.
pub fn block_scalar_lines(raw: &str) -> Option<&str> {
    let (marker, lines) = raw.split_once('\n').unwrap_or((raw, ""));
    let is_marker = marker.starts_with(['|', '>']) && marker.trim_end().len() <= LONGEST_BLOCK_MARKER;
    if is_marker { Some(lines) } else { None }
}

pub fn without_comment(value: &str) -> &str {
    match value.split_once(" #") {
        Some((before, _comment)) => before,
        None => value,
    }
}

/// Whether `value` is one of the ways to write that there is no value.
pub fn is_nothing(value: &str) -> bool {
    matches!(value, "" | "~" | "null" | "[]")
}

/// Whether YAML reads `value` back as the same string without quotes.
pub fn needs_no_quotes(value: &str) -> bool {
    value.starts_with(char::is_alphabetic)
        && !value.ends_with([':', ' '])
        && !holds_key_or_comment(value)
        && !holds_control_character(value)
        && !KEYWORDS.iter().any(|keyword| value.eq_ignore_ascii_case(keyword))
}

fn holds_key_or_comment(value: &str) -> bool {
    // The search for single bytes is faster, and settles it for most values.
    memchr::memchr2(b':', b'#', value.as_bytes()).is_some() && (value.contains(": ") || value.contains(" #"))
}

fn holds_control_character(value: &str) -> bool {
    !text::is_plain_ascii(value) && value.contains(is_control_character)
}

fn is_control_character(c: char) -> bool {
    text::stand_in(c).is_some()
}

/// `value` as a YAML scalar that reads back as the same string, with as few quotes and escapes as will do.
pub fn scalar(value: &str) -> String {
    if needs_no_quotes(value) {
        return value.to_owned();
    }
    let would_need_escapes = value.contains(['"', '\\']);
    if would_need_escapes && !value.contains('\'') && !holds_control_character(value) {
        return format!("'{value}'");
    }
    double_quoted(value)
}

fn double_quoted(value: &str) -> String {
    let mut quoted = String::from('"');
    for c in value.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            _ if is_control_character(c) => quoted.push_str(&format!("\\u{:04x}", c as u32)),
            _ => quoted.push(c),
        }
    }
    quoted.push('"');
    quoted
}
