//! The statements of a header: each item of a list, each sentence of a description, and each other value.
//!
//! A value is worded with its key, since `true` says nothing without one.

use super::model::{Part, Statement};
use super::wording::of_prose;
use crate::note::Note;
use crate::note::header::{DATE_KEYS, Field};
use crate::note::outline::holding;
use crate::note::prose::{LABEL_KEYS, sentences_of};
use crate::note::text;

/// Keys that say how one file is filed, and nothing about its subject.
const FILING_KEYS: [&str; 8] =
    ["id", "type", "node_type", "originsessionid", "cluster", "supersedes", "superseded_by", "superseded-by"];

pub fn statements(note: &Note) -> Vec<Statement> {
    let Some(header) = note.header() else { return Vec::new() };
    let mut statements = Vec::new();
    for field in &header.fields {
        // The pairs of `metadata: {…}` are fields of their own.
        let is_read_in_parts = field.key == "metadata" && field.value.starts_with('{');
        if !field.value.is_empty() && !is_read_in_parts {
            statements.extend(of_field(note, field));
        }
    }
    for (in_header, line) in text::lines(note.at(&header.inner)) {
        let span = header.inner.start + in_header.start..header.inner.start + in_header.start + line.trim_end().len();
        let is_comment = line.trim_start().starts_with('#');
        if is_comment && holding(&header.fields, |field| &field.raw, span.start).is_none() {
            statements.push(Statement::new(span, Part::HeaderValue, of_prose(line)));
        }
    }
    statements.sort_by_key(|statement| statement.span.start);
    statements
}

fn of_field(note: &Note, field: &Field) -> Vec<Statement> {
    let part = part_of(note, field);
    let keyed = |value: &str| of_prose(&format!("{}: {value}", own_key(field)));
    let mut statements = Vec::new();
    for value in values_of(note, field, part) {
        let has_key = matches!(part, Part::HeaderValue | Part::Filing);
        let wording = if has_key { keyed(&value) } else { of_prose(&value) };
        let shown = Some(format!("{}: {value}", field.key));
        statements.push(Statement { shown, ..Statement::new(field.raw.clone(), part, wording) });
    }
    if let Some(first) = statements.first_mut() {
        let items = field.items(&note.text);
        first.also_holds.extend([keyed(&field.value), keyed(note.at(&field.raw))]);
        if part == Part::HeaderValue {
            first.also_holds.extend(items.iter().map(|item| keyed(note.at(item))));
        }
    }
    statements
}

/// A merge keeps the second value of a key under `also_KEY`.
fn own_key(field: &Field) -> &str {
    field.key.trim_start_matches("also_")
}

fn part_of(note: &Note, field: &Field) -> Part {
    let key = own_key(field);
    let is_identifier = field.value.is_ascii() && !field.value.contains(' ');
    if LABEL_KEYS.contains(&key) {
        Part::Description
    } else if key == "title" || (key == "name" && !is_identifier) {
        Part::Name
    } else if key == "type" && note.is_from_user() {
        // That the user said it is a fact about the subject.
        Part::HeaderValue
    } else if key == "name" || FILING_KEYS.contains(&key) || DATE_KEYS.contains(&key) {
        Part::Filing
    } else {
        Part::HeaderValue
    }
}

fn values_of(note: &Note, field: &Field, part: Part) -> Vec<String> {
    let raw = note.at(&field.raw).trim_start_matches([' ', '\t']);
    let is_block = raw.starts_with(['\r', '\n']);
    if is_block && (part == Part::HeaderValue || raw.trim_start().starts_with("- ")) {
        let lines = raw.lines().map(|line| line.trim().trim_start_matches("- ").trim_matches(['"', '\'']));
        return lines.filter(|line| !line.is_empty()).map(str::to_owned).collect();
    }
    let is_list = raw.starts_with('[') && raw.ends_with(']') && (part == Part::HeaderValue || field.key == "read_when");
    if is_list {
        return field.items(&note.text).iter().map(|item| note.at(item).to_owned()).collect();
    }
    if part == Part::Description {
        return sentences_of(&field.value).map(str::to_owned).collect();
    }
    // What YAML takes for a comment was still written to be read.
    let has_comment = raw.contains(" #") && !raw.starts_with(['"', '\'', '|', '>']);
    vec![if has_comment { text::one_line(raw) } else { field.value.clone() }]
}
