//! Carrying the header of a loser over into the survivor.
//!
//! A key that the survivor lacks is added, and two lists are joined. Where both have a single value and they differ,
//! the survivor's stays, and the other goes under `also_KEY`: a tool that expects one value must not find a list.

use itertools::Itertools;
use serde_json::Value;

use crate::note::header::{DATE_KEYS, Field, Header, Placement, Syntax, needs_no_quotes, strict, with_field};
use crate::note::{Note, text};

/// Keys that tell of one file rather than of its subject, so they do not carry over. Nor do its dates.
const OWN_KEYS: [&str; 7] =
    ["name", "metadata", "node_type", "originsessionid", "id", "superseded_by", "superseded-by"];
/// Keys whose value would change what the survivor is, even if it has none of its own.
const NEVER_ADOPTED: [&str; 2] = ["status", "title"];

/// `text` with all that the header of `loser` says of its subject. A second title or description is left out.
pub fn with_keys_of(loser: &Note, mut text: String) -> String {
    let Some(header) = loser.header() else { return text };
    for field in header.fields.iter().filter(|field| !field.value.is_empty() && !is_own_key(&field.key)) {
        let theirs = values(field, &loser.text);
        let own_header = Header::parse(&text);
        let ours = own_header.as_ref().and_then(|header| header.field(&field.key));
        text = match ours.filter(|ours| !ours.value.is_empty()) {
            None if !NEVER_ADOPTED.contains(&&*field.key) => with_copy_of(field, loser, &text),
            Some(ours) if ours.value == field.value => continue,
            Some(ours) if is_list(ours, &text) || (is_list(field, &loser.text) && !is_label(&field.key)) => {
                with_items(&text, &field.key, &theirs)
            }
            _ if is_label(&field.key) => continue,
            _ => with_also(&text, &field.key, &theirs),
        };
    }
    text
}

fn is_label(key: &str) -> bool {
    matches!(key, "title" | "description" | "summary" | "read_when")
}

/// `text` with `values` in the list under `also_KEY`.
pub fn with_also(text: &str, key: &str, values: &[String]) -> String {
    let key = format!("also_{}", key.trim_start_matches("also_"));
    if Header::parse(text).is_some_and(|header| header.get(&key).is_some()) {
        return with_items(text, &key, values);
    }
    let items = values.iter().map(|value| format!("\n  - {}", quoted_if_needed(value))).join("");
    with_raw(text, &key, &items, Placement::Top)
}

/// The value is copied as it was written, so that a number, a list or a map stays one.
fn with_copy_of(field: &Field, loser: &Note, text: &str) -> String {
    let raw = loser.at(&field.raw);
    if field.is_misread(&loser.text) {
        return with_field(text, &field.key, &field.value, field.placement());
    }
    // At the top, further lines are in place however far they are indented.
    let placement = if raw.contains('\n') { Placement::Top } else { field.placement() };
    with_raw(text, &field.key, raw, placement)
}

/// `text` with those of `items` added that its list under `key` lacks, in the style of that list.
fn with_items(text: &str, key: &str, items: &[String]) -> String {
    let header = Header::parse(text);
    let Some(field) = header.as_ref().and_then(|header| header.field(key)) else { return text.to_owned() };
    let present = values(field, text);
    let new = items.iter().filter(|item| !present.contains(item)).unique().map(|item| quoted_if_needed(item));
    let new = new.collect_vec();
    if new.is_empty() {
        return text.to_owned();
    }
    let raw = &text[field.raw.clone()];
    let joined = if let Some(first) = raw.lines().find(|line| line.trim_start().starts_with("- ")) {
        let indent = &first[..text::indent_len(first)];
        format!("{raw}{}", new.iter().map(|item| format!("\n{indent}- {item}")).join(""))
    } else {
        format!(" [{}]", present.iter().map(|item| quoted_if_needed(item)).chain(new).join(", "))
    };
    with_raw(text, key, &joined, field.placement())
}

/// `text` with `raw` after the colon of `key`. That is YAML, so a TOML header stays as it is.
fn with_raw(text: &str, key: &str, raw: &str, placement: Placement) -> String {
    if Header::parse(text).is_some_and(|header| header.syntax == Syntax::Toml) {
        return text.to_owned();
    }
    let with_key = with_field(text, key, "x", placement);
    let header = Header::parse(&with_key);
    let Some(field) = header.as_ref().and_then(|header| header.field(key)) else { return text.to_owned() };
    text::splice(&with_key, vec![(field.raw.clone(), text::with_line_ends_of(&with_key, raw))])
}

fn is_list(field: &Field, text: &str) -> bool {
    let raw = &text[field.raw.clone()];
    let is_block = raw.trim_start_matches(' ').starts_with(['\r', '\n']) && raw.trim_start().starts_with("- ");
    is_block || (raw.trim_start().starts_with('[') && !is_label(&field.key))
}

/// The items of a list, or the one value of any other field.
fn values(field: &Field, text: &str) -> Vec<String> {
    if !is_list(field, text) {
        return vec![field.value.clone()];
    }
    let raw = &text[field.raw.clone()];
    match strict(&format!("key:{raw}")).as_ref().map(|read| &read["key"]) {
        // YAML would read a wiki link as a list in a list.
        Ok(Value::Array(items)) if !items.iter().any(Value::is_array) => {
            items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned)).collect()
        }
        _ => field.items(text).into_iter().map(|item| text[item].to_owned()).collect(),
    }
}

/// `item` as it can stand in a list of either style.
fn quoted_if_needed(item: &str) -> String {
    if (needs_no_quotes(item) && !item.contains([',', '[', ']', '{', '}'])) || item.parse::<u64>().is_ok() {
        item.to_owned()
    } else if item.contains(['"', '\\']) {
        format!("'{}'", item.replace('\'', "''"))
    } else {
        format!("\"{item}\"")
    }
}

fn is_own_key(key: &str) -> bool {
    OWN_KEYS.contains(&key) || DATE_KEYS.contains(&key)
}
