//! Changing a header without touching any other byte.

use super::{Damage, Header};
use crate::note::text::{self};

/// Whether YAML reads `value` back as the same string without quotes.
pub fn needs_no_quotes(value: &str) -> bool {
    const KEYWORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    value.starts_with(char::is_alphabetic)
        && !value.ends_with([':', ' '])
        && (memchr::memchr2(b':', b'#', value.as_bytes()).is_none() || !(value.contains(": ") || value.contains(" #")))
        && (text::is_plain_ascii(value) || !value.contains(|c| text::stand_in(c).is_some()))
        && !KEYWORDS.iter().any(|keyword| value.eq_ignore_ascii_case(keyword))
}

/// `value` as a YAML scalar that reads back as the same string.
fn scalar(value: &str) -> String {
    if needs_no_quotes(value) {
        return value.to_owned();
    } else if value.contains(['"', '\\']) && !value.contains(|c| c == '\'' || text::stand_in(c).is_some()) {
        return format!("'{value}'");
    }
    let escaped = value.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if text::stand_in(c).is_some() => format!("\\u{:04x}", c as u32),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// `text` with both fences where a parser looks for them.
pub fn with_fences_mended(text: &str) -> String {
    let Some(header) = Header::parse(text) else { return text.to_owned() };
    let (start, end) = (text::bom_len(text), header.span.end);
    let mut head = format!("{}{}", &text[..start], &text[header.span.start..end]);
    if header.damage == Some(Damage::Unclosed) {
        head = text::append_lines(&head, "---\n");
    }
    head + &text[end..]
}

/// `text` with `key` set, and no other byte changed. `nested` places a new key under `metadata`.
pub fn with_field(text: &str, key: &str, value: &str, nested: bool) -> String {
    let value = scalar(value);
    let insert = |at: usize, new: String| text::splice(text, vec![(at..at, text::with_line_ends_of(text, &new))]);
    let entry = |nested| if nested { format!("metadata:\n  {key}: {value}\n") } else { format!("{key}: {value}\n") };
    let Some(header) = Header::parse(text) else {
        return insert(text::bom_len(text), format!("---\n{}---\n\n", entry(nested)));
    };
    if let Some(field) = header.field(key) {
        return text::splice(text, vec![(field.raw.clone(), format!(" {value}"))]);
    }
    match header.field("metadata") {
        Some(parent) if nested && parent.raw.is_empty() => {
            let indent = header.fields.iter().find(|field| field.nested).map_or(2, |child| child.indent);
            insert(parent.raw.end, format!("\n{}{key}: {value}", " ".repeat(indent)))
        }
        parent => {
            let gap = if text[..header.inner.end].ends_with('\n') { "" } else { "\n" };
            insert(header.inner.end, format!("{gap}{}", entry(nested && parent.is_none())))
        }
    }
}
