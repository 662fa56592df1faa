//! Reading a schema file, in the ways in which people write one.
//!
//! There is no fixed format. Requirements may stand in the file's own header, in lists and tables under a label, or in
//! an example page within a code fence. Whatever is marked as optional is left out.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;

use crate::note::Note;
use crate::note::outline::{CodeBlock, list_marker};
use crate::note::text::{self, pattern};
use crate::words::schemas::{
    INTRODUCES_KEYS, INTRODUCES_NO_REQUIREMENT, INTRODUCES_SECTIONS, NO_CELL, OPTIONAL, REQUIRED,
};

/// With this many bytes before its first colon, a line is a sentence and has no label.
const TOO_LONG_FOR_A_LABEL: usize = 40;

/// The name that an item starts with, without its markup and without the explanation that may follow.
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^[\s`*#"]*([^`*|:(—–"]*?)\s*(?:$|[`*|:(—–"]| - | -- )"#));

/// The header keys and the section titles that a schema file requires, each once and in the file's order.
#[derive(Default)]
pub struct Requirements {
    pub keys: Vec<String>,
    pub sections: Vec<String>,
}

/// The part of a page that a requirement is about.
#[derive(Clone, Copy)]
enum Part {
    Keys,
    Sections,
}

/// Which requirements a key, a heading or a label introduces.
fn part_named(label: &str) -> Option<Part> {
    let label = label.to_lowercase();
    if contains_any(&label, INTRODUCES_NO_REQUIREMENT) {
        None
    } else if contains_any(&label, INTRODUCES_SECTIONS) {
        Some(Part::Sections)
    } else if contains_any(&label, INTRODUCES_KEYS) || label == REQUIRED {
        Some(Part::Keys)
    } else {
        None
    }
}

fn contains_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

fn says_optional(text: &str) -> bool {
    text.to_lowercase().contains(OPTIONAL)
}

impl Requirements {
    pub fn read(file: &Note) -> Self {
        let mut requirements = Self::default();
        if let Some(header) = file.header()
            && let Ok(yaml) = header.strict(&file.text)
        {
            requirements.read_yaml(yaml, None);
        }
        requirements.read_lists(file);
        for block in &file.outline().code_blocks {
            requirements.read_example(&example_page(file, block));
        }
        requirements
    }

    /// `part` is what the keys above `value` have introduced.
    fn read_yaml(&mut self, value: &Value, part: Option<Part>) {
        match value {
            Value::Object(entries) => {
                for (key, value) in entries {
                    self.read_yaml_entry(key, value, part);
                }
            }
            Value::Array(items) => {
                for item in items {
                    self.read_yaml(item, part);
                }
            }
            Value::String(names) => {
                if let Some(part) = part {
                    self.require_each(part, names);
                }
            }
            _ => {}
        }
    }

    fn read_yaml_entry(&mut self, key: &str, value: &Value, part: Option<Part>) {
        let is_optional = key.contains(OPTIONAL) || *value == OPTIONAL || value[REQUIRED] == false;
        if is_optional {
            return;
        }
        // A `required` under `sections` lists sections, though on its own it would list keys.
        let introduced = if key == REQUIRED && part.is_some() { part } else { part_named(key) };
        if introduced.is_none()
            && let Some(part) = part
        {
            // A requirement is written either as `title: string` or as `name: title`.
            let name = if key == "name" { value.as_str().unwrap_or(key) } else { key };
            self.require(part, name);
        } else {
            self.read_yaml(value, introduced);
        }
    }

    /// Reads the lists and tables that stand under a heading or a label which says what they are.
    fn read_lists(&mut self, file: &Note) {
        let lines = lines_outside_code(file);
        let mut part = None;
        for (position, line) in lines.iter().enumerate() {
            if let Some(item) = item_on(line) {
                let next_line = lines.get(position + 1).copied().unwrap_or_default();
                let is_optional = says_optional(line) || line.to_lowercase().contains(NO_CELL);
                if let Some(part) = part
                    && !is_optional
                    && !is_table_head(line, next_line)
                {
                    self.require(part, item);
                }
            } else if line.starts_with('#') {
                part = part_under_heading(line, part);
            } else if let Some((label, names)) = line.split_once(':')
                && label.len() < TOO_LONG_FOR_A_LABEL
                && let Some(labelled) = part_named(label)
            {
                part = Some(labelled);
                // The stars close a bold label, as in `**Sections:** Context, Decision`.
                self.require_each(labelled, names.trim_start_matches('*'));
            }
        }
    }

    /// An example page gives the keys, or the sections, only if nothing before it has.
    fn read_example(&mut self, page: &Note) {
        if self.keys.is_empty()
            && let Some(header) = page.header()
        {
            for field in header.fields.iter().filter(|field| !says_optional(page.at(&field.raw))) {
                self.require(Part::Keys, &field.key);
            }
        }
        if self.sections.is_empty() {
            for heading in &page.outline().headings {
                if heading.level == 2 && !says_optional(page.at(&heading.span)) {
                    self.require(Part::Sections, &heading.title);
                }
            }
        }
    }

    /// Requires each of the `names`, which are separated by commas.
    fn require_each(&mut self, part: Part, names: &str) {
        for name in names.split(',') {
            self.require(part, name);
        }
    }

    /// Requires the key or the section whose name `written` starts with.
    fn require(&mut self, part: Part, written: &str) {
        let Some(found) = NAME.captures(written) else { return };
        let name = found[1].trim_end_matches('.');
        if name.is_empty() {
            return;
        }
        match part {
            // Several words are a remark about the keys.
            Part::Keys if name.contains(' ') => {}
            Part::Keys => push_if_new(&mut self.keys, name.to_lowercase()),
            Part::Sections => push_if_new(&mut self.sections, name.to_owned()),
        }
    }
}

fn push_if_new(names: &mut Vec<String>, name: String) {
    if !names.contains(&name) {
        names.push(name);
    }
}

/// The lines of the body that are in no code block, without their line ends.
fn lines_outside_code(file: &Note) -> Vec<&str> {
    text::lines(&file.text)
        .filter(|(span, _)| span.start >= file.body_start() && file.outline().code_block_at(span.start).is_none())
        .map(|(_, line)| line.trim_end())
        .collect()
}

/// What follows the marker of a bullet, or the first pipe of a row. An indented line only explains the item above it.
fn item_on(line: &str) -> Option<&str> {
    if line.starts_with([' ', '\t']) {
        return None;
    }
    match list_marker(line) {
        Some(marker_length) => Some(&line[marker_length..]),
        None => line.strip_prefix('|'),
    }
}

/// Whether `line` is a table's line of dashes, or the names of the columns above that.
fn is_table_head(line: &str, next_line: &str) -> bool {
    let is_dashes = line.starts_with("|-") || line.starts_with("| -") || line.starts_with("|:");
    let is_above_dashes = next_line.starts_with('|') && next_line.contains("--");
    is_dashes || is_above_dashes
}

/// A heading such as "Required" goes on with the `current` part. Any other ends it, and may introduce a new one.
fn part_under_heading(heading: &str, current: Option<Part>) -> Option<Part> {
    match part_named(heading) {
        Some(part) => Some(part),
        None if heading.to_lowercase().contains(REQUIRED) => current,
        None => None,
    }
}

/// What a code fence holds, read as a page. Bare YAML is taken as that page's header.
fn example_page(file: &Note, block: &CodeBlock) -> Note {
    let after_opening_fence = file.at(&block.span).lines().skip(1);
    let inner = after_opening_fence.take_while(|line| !line.starts_with("```") && !line.starts_with("~~~")).join("\n");
    let is_bare_yaml = matches!(block.language.as_str(), "yaml" | "yml") && !inner.starts_with("---");
    let text = if is_bare_yaml { format!("---\n{inner}\n---\n") } else { inner };
    Note::new(file.path.clone(), text)
}
