//! Frontmatter, read as its writer meant it.
//!
//! About one real header in ten is not valid YAML, so we read line by line and ask a
//! strict parser only whether other tools would see the same thing.

mod splice;

use std::sync::OnceLock;

use serde_json::Value;

use super::text::{self, Span};
pub use splice::{needs_no_quotes, with_fences_mended, with_field};

/// In these, ` #` is part of the sentence rather than the start of a comment.
const PROSE_KEYS: [&str; 5] = ["name", "description", "title", "summary", "read_when"];

#[derive(Debug, Default)]
pub struct Header {
    /// Both fences and all between them.
    pub span: Span,
    /// Between the fences.
    pub inner: Span,
    pub fields: Vec<Field>,
    pub damage: Option<Damage>,
    strict: OnceLock<Box<Result<Value, String>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Damage {
    /// Blank lines come before the first fence.
    Late,
    Unclosed,
}

#[derive(Debug)]
pub struct Field {
    /// In lower case.
    pub key: String,
    /// Under `metadata`.
    pub nested: bool,
    pub indent: usize,
    /// From after the colon to the end of the value's last line, without the line end.
    pub raw: Span,
    pub value: String,
}

impl Header {
    pub fn parse(text: &str) -> Option<Self> {
        let start = text::bom_len(text);
        let mut lines =
            text::lines(&text[start..]).map(|(at, line)| (at.start + start..at.end + start, line.trim_end()));
        let (open, _) = lines.find(|(_, line)| !line.is_empty()).filter(|(_, line)| *line == "---")?;
        let mut inside = Vec::new();
        let close = lines.find(|line| {
            let fence = matches!(line.1, "---" | "...");
            inside.extend((!fence).then(|| line.clone()));
            fence
        });
        let first = inside.iter().find(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        if first.map_or(close.is_none() || inside.len() > 1, |(_, line)| key_of(line).is_none()) {
            return None;
        }
        // Prose after a blank line means that the next fence is a rule in the body.
        let is_yaml = |line: &str| line.is_empty() || line.starts_with([' ', '\t', '-', '#']) || key_of(line).is_some();
        let has_prose = inside.iter().skip_while(|(_, line)| !line.is_empty()).any(|(_, line)| !is_yaml(line));
        let close = close.filter(|_| !has_prose);
        if close.is_none() {
            let keyed =
                inside.iter().take_while(|(_, line)| !line.is_empty() && !line.starts_with('#') && is_yaml(line));
            inside.truncate(keyed.count());
        }
        let inner = open.end..inside.last().map_or(open.end, |(at, _)| at.end);
        let damage = match close {
            None => Some(Damage::Unclosed),
            Some(_) => (open.start > start).then_some(Damage::Late),
        };
        let span = open.start..close.map_or(inner.end, |(at, _)| at.end);
        Some(Self { span, inner, fields: fields(text, &inside), damage, strict: OnceLock::new() })
    }

    /// The field at the top or under `metadata`, preferring one that has a value.
    pub fn field(&self, key: &str) -> Option<&Field> {
        let named = || self.fields.iter().filter(|field| field.key == key);
        named().find(|field| !field.value.is_empty()).or_else(|| named().next())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.field(key).map(|field| field.value.as_str()).filter(|value| !value.is_empty())
    }

    /// The header as a strict YAML parser reads it.
    pub fn strict(&self, text: &str) -> Result<&Value, &String> {
        self.strict.get_or_init(|| Box::new(strict(&text[self.inner.clone()]))).as_ref().as_ref()
    }
}

impl Field {
    /// The items of a list, flow or block. A plain value is a list of one.
    pub fn items(&self, text: &str) -> Vec<Span> {
        let raw = &text[self.raw.clone()];
        let items = raw.split(['\n', ',']).map(|item| {
            let item = item.trim().trim_start_matches("- ").split(" #").next().unwrap_or_default();
            item.trim_matches(|c: char| c.is_whitespace() || "[]\"'".contains(c))
        });
        let place = |item: &str| self.raw.start + (item.as_ptr().addr() - raw.as_ptr().addr());
        items.filter(|item| !is_nothing(item)).map(|item| place(item)..place(item) + item.len()).collect()
    }

    /// Whether strict YAML would refuse this field or read other text than its writer meant.
    pub fn is_misread(&self, text: &str) -> bool {
        let raw = text[self.raw.clone()].trim_start_matches([' ', '\t']);
        let is_block = raw.starts_with(['\r', '\n']) || block_style(raw).is_some();
        let is_simple = raw.starts_with(char::is_alphanumeric) && !raw.contains([':', '#', '\n']);
        if self.value.is_empty() || is_block || is_simple {
            return false;
        }
        match strict(&format!("key: {raw}")) {
            Ok(read) => {
                PROSE_KEYS.contains(&self.key.as_str())
                    && match &read["key"] {
                        Value::String(read) => text::one_line(read) != text::one_line(&self.value),
                        Value::Array(_) => self.key != "read_when",
                        _ => true,
                    }
            }
            // A broken list or map is not mended by making it a string.
            Err(_) => PROSE_KEYS.contains(&self.key.as_str()) || !raw.starts_with(['[', '{']),
        }
    }
}

pub fn strict(yaml: &str) -> Result<Value, String> {
    serde_saphyr::from_str(yaml).map_err(|error| {
        let message = error.to_string();
        message.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
    })
}

fn key_of(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once(':')?;
    let name = key.trim().trim_matches('"');
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    (is_name && (rest.is_empty() || rest.starts_with([' ', '\t']))).then_some(key)
}

fn fields(text: &str, lines: &[(Span, &str)]) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let mut under_metadata = false;
    for (at, line) in lines.iter().filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
        let indent = line.len() - line.trim_start().len();
        let end = at.start + line.len();
        let is_child = under_metadata && fields.last().is_some_and(|last| !last.nested || indent <= last.indent);
        match (key_of(line), fields.last_mut()) {
            (Some(written), _) if indent == 0 || is_child => {
                let key = written.trim().trim_matches('"').to_lowercase();
                let raw = at.start + written.len() + 1..end;
                if indent == 0 {
                    under_metadata = key == "metadata" && raw.is_empty();
                }
                fields.push(Field { key, nested: indent > 0, indent, raw, value: String::new() });
            }
            (_, Some(last)) if !line.trim_start().starts_with("# ") => last.raw.end = end,
            _ => {}
        }
    }
    for field in &mut fields {
        field.value = value_of(&field.key, text[field.raw.clone()].trim());
    }
    let flow = fields.iter().find(|field| field.key == "metadata" && field.value.starts_with('{'));
    let inner = flow.map(|field| flow_fields(text, &field.raw)).unwrap_or_default();
    fields.extend(inner);
    fields
}

/// The plain pairs of `metadata: {type: user}`.
fn flow_fields(text: &str, raw: &Span) -> Vec<Field> {
    let mut at = raw.start;
    let pairs = text[raw.clone()].split(['{', ',', '}']).filter_map(|pair| {
        let start = at;
        at += pair.len() + 1;
        let written = key_of(pair)?;
        let raw = start + written.len() + 1..start + pair.trim_end().len();
        let key = written.trim().trim_matches('"').to_lowercase();
        Some(Field { value: value_of(&key, text[raw.clone()].trim()), key, nested: true, indent: 0, raw })
    });
    pairs.collect()
}

fn block_style(raw: &str) -> Option<&str> {
    let (marker, rest) = raw.split_once('\n').unwrap_or((raw, ""));
    (marker.starts_with(['|', '>']) && marker.trim_end().len() <= 3).then_some(rest)
}

fn is_nothing(value: &str) -> bool {
    matches!(value, "" | "~" | "null" | "[]")
}

fn value_of(key: &str, raw: &str) -> String {
    if let Some(block) = block_style(raw) {
        return text::one_line(block);
    }
    if let Some(quote) = raw.chars().next().filter(|c| matches!(c, '"' | '\'')) {
        let inside = raw[1..].strip_suffix(quote);
        if let Some(plain) = inside.filter(|inside| !inside.contains([quote, '\\'])) {
            return text::one_line(plain);
        }
        if let Ok(Value::String(read)) = strict(&text::one_line(raw)) {
            return read;
        }
        return text::one_line(inside.unwrap_or(raw));
    }
    let plain = if PROSE_KEYS.contains(&key) { raw } else { raw.split(" #").next().unwrap_or(raw) };
    if is_nothing(plain) { String::new() } else { text::one_line(plain) }
}
