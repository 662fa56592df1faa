//! Headers in TOML, between two `+++` lines, as Hugo and Zola write them.
//!
//! Only the keys before the first table are fields. A value that is not valid TOML is taken as the text that it is.

use super::field::{Field, Line};
use crate::note::text;

pub const FENCE: &str = "+++";

/// Either of these opens and closes a string of several lines.
const LONG_QUOTES: [&str; 2] = ["\"\"\"", "'''"];

/// All that stands before the `=`, if `line` starts with a key.
fn key_of(line: &str) -> Option<&str> {
    let (written_key, _) = line.split_once('=')?;
    let key = bare_key(written_key);
    let is_name = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    if is_name { Some(written_key) } else { None }
}

fn bare_key(written_key: &str) -> &str {
    written_key.trim().trim_matches(['"', '\''])
}

fn opens_table(line: &str) -> bool {
    line.starts_with('[') && line.ends_with(']')
}

pub fn is_key_or_table(line: &str) -> bool {
    key_of(line).is_some() || opens_table(line)
}

/// The fields on `lines`, which are the lines of `text` between the fences.
pub fn read_all(text: &str, lines: &[Line]) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let mut is_in_long_string = false;
    for line in lines.iter().filter(|line| line.has_content()) {
        let line_end = line.span.start + line.text.len();
        if !is_in_long_string && opens_table(line.text) {
            break;
        }
        if !is_in_long_string && let Some(written_key) = key_of(line.text) {
            let key = bare_key(written_key).to_lowercase();
            let raw = line.span.start + written_key.len() + "=".len()..line_end;
            fields.push(Field { key, nested: false, indent: 0, raw, value: String::new() });
        } else if let Some(continued) = fields.last_mut() {
            continued.raw.end = line_end;
        }
        is_in_long_string ^= LONG_QUOTES.iter().any(|quotes| line.text.matches(quotes).count() % 2 == 1);
    }
    for field in &mut fields {
        field.value = value_of(text[field.raw.clone()].trim());
    }
    fields
}

fn value_of(raw: &str) -> String {
    let table = format!("key = {raw}").parse::<toml::Table>().unwrap_or_default();
    text::one_line(table.get("key").and_then(toml::Value::as_str).unwrap_or(raw))
}

/// `value` as a TOML string, whose escapes are JSON's.
pub fn string(value: &str) -> String {
    serde_json::Value::from(value).to_string()
}
