//! Changing a header without touching any other byte.
//!
//! The other fields keep their order, quotes and comments, and new lines take the line ends of the note.

use super::fences::{Damage, Header, Syntax};
use super::field::Placement;
use super::{toml, yaml};
use crate::note::text;

/// The indent of a key under `metadata` when there is no other to copy.
const NESTED_INDENT: usize = 2;

/// `text` with both fences where a parser looks for them.
pub fn with_fences_mended(text: &str) -> String {
    let Some(header) = Header::parse(text) else {
        return text.to_owned();
    };
    let bom = &text[..text::bom_len(text)];
    let body = &text[header.span.end..];
    // Blank lines between the BOM and the first fence are left out.
    let mut head = format!("{bom}{}", &text[header.span]);
    if header.damage == Some(Damage::Unclosed) {
        head = text::append_lines(&head, &format!("{}\n", header.syntax.fence()));
    }
    head + body
}

/// `text` with `key` set, and no other byte changed. `placement` is for a key that it does not have yet.
pub fn with_field(text: &str, key: &str, value: &str, placement: Placement) -> String {
    let header = Header::parse(text);
    if let Some(header) = header.as_ref().filter(|header| header.syntax == Syntax::Toml) {
        return with_toml_field(text, header, key, value);
    }
    let value = yaml::scalar(value);
    if let Some(field) = header.as_ref().and_then(|header| header.field(key)) {
        return text::splice(text, vec![(field.raw.clone(), format!(" {value}"))]);
    }
    let pair = format!("{key}: {value}");
    match placement {
        Placement::UnderMetadata => with_pair_under_metadata(text, header.as_ref(), &pair),
        Placement::Top => with_last_lines(text, header.as_ref(), &pair),
    }
}

/// A new key goes after the last field, since at the end of the header it could fall into a table.
fn with_toml_field(text: &str, header: &Header, key: &str, value: &str) -> String {
    let value = toml::string(value);
    if let Some(field) = header.field(key) {
        return text::splice(text, vec![(field.raw.clone(), format!(" {value}"))]);
    }
    match header.fields.last() {
        Some(last) => with_insertion(text, last.raw.end, &format!("\n{key} = {value}")),
        None => with_insertion(text, header.inner.start, &format!("{key} = {value}\n")),
    }
}

fn with_pair_under_metadata(text: &str, header: Option<&Header>, pair: &str) -> String {
    if let Some(header) = header
        && let Some(metadata) = header.field("metadata")
    {
        if !metadata.raw.is_empty() {
            // No line can be put under a `metadata` that has a value of its own.
            return with_last_lines(text, Some(header), pair);
        }
        let indent = match header.fields.iter().find(|field| field.nested) {
            Some(sibling) => sibling.indent,
            None => NESTED_INDENT,
        };
        return with_insertion(text, metadata.raw.end, &format!("\n{}{pair}", " ".repeat(indent)));
    }
    with_last_lines(text, header, &format!("metadata:\n{}{pair}", " ".repeat(NESTED_INDENT)))
}

/// `text` with `lines` at the end of its header, or in a new header if it has none.
fn with_last_lines(text: &str, header: Option<&Header>, lines: &str) -> String {
    let Some(header) = header else {
        return with_insertion(text, text::bom_len(text), &format!("---\n{lines}\n---\n\n"));
    };
    let gap = if text[..header.inner.end].ends_with('\n') { "" } else { "\n" };
    with_insertion(text, header.inner.end, &format!("{gap}{lines}\n"))
}

fn with_insertion(text: &str, offset: usize, new: &str) -> String {
    text::splice(text, vec![(offset..offset, text::with_line_ends_of(text, new))])
}
