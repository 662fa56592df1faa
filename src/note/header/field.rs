//! The keys and values of a header.
//!
//! Only keys at the top and keys directly under `metadata` are fields. Anything deeper is part of the value above it.
//! No value is refused: what is not valid YAML is taken as the text that it is.

use serde_json::Value;

use super::yaml;
use crate::note::text::{self, Span};

/// In the values of these keys, ` #` is part of the sentence rather than the start of a comment.
const PROSE_KEYS: [&str; 5] = ["name", "description", "title", "summary", "read_when"];

/// Where a key stands in a header.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    Top,
    UnderMetadata,
}

#[derive(Debug)]
pub struct Field {
    /// In lower case.
    pub key: String,
    /// Whether the field is under `metadata`.
    pub nested: bool,
    pub indent: usize,
    /// From after the colon to the end of the value's last line, without the line end.
    pub raw: Span,
    /// The value without its quotes. Empty for a null or an empty list.
    pub value: String,
}

impl Field {
    pub fn placement(&self) -> Placement {
        if self.nested { Placement::UnderMetadata } else { Placement::Top }
    }

    /// The items of a list, flow or block. A plain value is a list of one.
    pub fn items(&self, text: &str) -> Vec<Span> {
        let mut items = Vec::new();
        for written in text[self.raw.clone()].split(['\n', ',']) {
            let item = yaml::without_comment(written.trim().trim_start_matches("- "));
            let item = item.trim_matches(|c: char| c.is_whitespace() || "[]\"'".contains(c));
            if !yaml::is_nothing(item) {
                items.push(text::span_of_slice(text, item));
            }
        }
        items
    }

    /// Whether strict YAML would refuse this field or read other text than its writer meant.
    pub fn is_misread(&self, text: &str) -> bool {
        let raw = text[self.raw.clone()].trim_start_matches([' ', '\t']);
        let is_block = raw.starts_with(['\r', '\n']) || yaml::block_scalar_lines(raw).is_some();
        let is_bare_line = raw.starts_with(char::is_alphanumeric) && !raw.contains(['#', '\n']);
        let is_simple = is_bare_line && (!raw.contains(':') || yaml::needs_no_quotes(raw));
        let is_prose = PROSE_KEYS.contains(&self.key.as_str());
        if self.value.is_empty() || is_block || is_simple || (!is_prose && self.is_list_of_words(text)) {
            return false;
        }
        // This is the common fault, and the strict parser is slow to tell it.
        if is_bare_line && raw.contains(": ") {
            return true;
        }
        match yaml::strict(&format!("key: {raw}")) {
            Ok(read) => is_prose && !self.is_same_prose(&read["key"]),
            // A broken list or map is not mended by making it a string.
            Err(_) => is_prose || !raw.starts_with(['[', '{']),
        }
    }

    /// Whether it is a list such as `[pumps, cold-start]`, which every parser reads alike.
    pub fn is_list_of_words(&self, text: &str) -> bool {
        let is_word = |item: &str| {
            item.starts_with(char::is_alphanumeric) && item.chars().all(|c| c.is_alphanumeric() || "-_./ ".contains(c))
        };
        let items = text[self.raw.clone()].trim_matches(' ').strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        items.is_some_and(|items| items.split(',').map(|item| item.trim_matches(' ')).all(is_word))
    }

    /// Whether its value runs on over a line such as ` description: …`, which was meant as a key and got indented.
    pub fn swallows_a_key(&self, text: &str) -> bool {
        let is_key =
            |word: &str| word.strip_suffix(':').is_some_and(|key| ["name", "description", "type"].contains(&key));
        let mut lines = text[self.raw.clone()].trim_start_matches(' ').lines();
        let opens_as_text = lines.next().is_some_and(|first| first.starts_with(char::is_alphanumeric));
        opens_as_text && lines.any(|line| line.split_whitespace().next().is_some_and(is_key))
    }

    /// Whether a field that is misread would lose words, even to a parser that forgives what strict YAML refuses.
    pub fn is_cut_short(&self, text: &str) -> bool {
        let raw = &text[self.raw.clone()];
        raw.contains(" #") || matches!(yaml::strict(raw), Ok(Value::String(_) | Value::Null))
    }

    /// Whether a strict parser, which read this field as `read`, found the words that its writer meant.
    fn is_same_prose(&self, read: &Value) -> bool {
        match read {
            Value::String(read) => text::one_line(read) == text::one_line(&self.value),
            Value::Array(_) => self.key == "read_when",
            _ => false,
        }
    }
}

/// One line of a header.
pub struct Line<'a> {
    /// With the line end.
    pub span: Span,
    /// Without the white space at its end.
    pub text: &'a str,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether the line is neither blank nor a comment at the margin.
    pub fn has_content(&self) -> bool {
        !self.is_blank() && !self.text.starts_with('#')
    }
}

/// The fields on `lines`, which are the lines of `text` between the fences.
pub fn read_all(text: &str, lines: &[Line]) -> Vec<Field> {
    let mut fields = locate_fields(lines);
    for field in &mut fields {
        field.value = value_of(&field.key, &text[field.raw.clone()]);
    }
    if let Some(metadata) = fields.iter().find(|field| field.key == "metadata" && field.value.starts_with('{')) {
        let nested = flow_fields(text, &metadata.raw);
        fields.extend(nested);
    }
    fields
}

/// The fields with their values left empty, since any later line may continue one.
fn locate_fields(lines: &[Line]) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let mut is_under_metadata = false;
    for line in lines.iter().filter(|line| line.has_content()) {
        let indent = text::indent_len(line.text);
        let line_end = line.span.start + line.text.len();
        let continues_nested_value = fields.last().is_some_and(|last| last.nested && indent > last.indent);
        let may_start_field = indent == 0 || (is_under_metadata && !continues_nested_value);
        let is_comment = line.text.trim_start().starts_with("# ");

        if may_start_field && let Some(written_key) = yaml::key_of(line.text) {
            let key = yaml::bare_key(written_key).to_lowercase();
            let raw = line.span.start + written_key.len() + ":".len()..line_end;
            if indent == 0 {
                is_under_metadata = key == "metadata" && raw.is_empty();
            }
            fields.push(Field { key, nested: indent > 0, indent, raw, value: String::new() });
        } else if !is_comment && let Some(continued) = fields.last_mut() {
            continued.raw.end = line_end;
        }
    }
    fields
}

/// The plain pairs of `metadata: {type: user}`, whose value lies at `map`.
fn flow_fields(text: &str, map: &Span) -> Vec<Field> {
    let mut fields = Vec::new();
    for pair in text[map.clone()].split(['{', ',', '}']) {
        let Some(written_key) = yaml::key_of(pair) else {
            continue;
        };
        let key = yaml::bare_key(written_key).to_lowercase();
        let pair = text::span_of_slice(text, pair.trim_end());
        let raw = pair.start + written_key.len() + ":".len()..pair.end;
        let value = value_of(&key, &text[raw.clone()]);
        fields.push(Field { key, nested: true, indent: 0, raw, value });
    }
    fields
}

fn value_of(key: &str, raw: &str) -> String {
    let raw = raw.trim();
    if let Some(lines) = yaml::block_scalar_lines(raw) {
        return text::one_line(lines);
    }
    if let Some(quote @ ('"' | '\'')) = raw.chars().next() {
        return unquoted(raw, quote);
    }
    let value = if PROSE_KEYS.contains(&key) { raw } else { yaml::without_comment(raw) };
    if yaml::is_nothing(value) { String::new() } else { text::one_line(value) }
}

/// The value of `raw`, which starts with `quote` but may not be valid YAML.
fn unquoted(raw: &str, quote: char) -> String {
    let between_quotes = raw[quote.len_utf8()..].strip_suffix(quote);
    // The strict parser is slow, and is needed only for escapes.
    if let Some(value) = between_quotes
        && !value.contains([quote, '\\'])
    {
        return text::one_line(value);
    }
    match yaml::strict(&text::one_line(raw)) {
        Ok(Value::String(value)) => value,
        _ => text::one_line(between_quotes.unwrap_or(raw)),
    }
}
