//! What each type of page must have, read from the ways in which people write that down.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use itertools::Itertools;
use regex::Regex;
use serde_json::Value;

use super::layout::{SCHEMAS, type_folder};
use crate::note::outline::list_marker;
use crate::note::text::{self, Span, pattern};
use crate::note::{Note, NotePath, plain};
use crate::store::Snapshot;

static DEFAULTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/schemas");

#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub name: String,
    pub folder: String,
    pub keys: Vec<String>,
    pub sections: Vec<String>,
}

pub struct Schemas {
    pub all: Vec<Schema>,
    pub unreadable: Vec<NotePath>,
}

impl Schemas {
    /// The wiki's own, and a default for each type that it has no file for.
    pub fn of(live: &Snapshot) -> Self {
        let is_schema = |path: &NotePath| {
            path.folder() == SCHEMAS && !["index", "readme"].contains(&path.stem().to_lowercase().as_str())
        };
        let own = live.notes().map(AsRef::as_ref).filter(|note| is_schema(&note.path)).collect_vec();
        let defaults = DEFAULTS
            .files()
            .filter_map(|file| Some(Note::new(NotePath::new(file.path().to_str()?)?, file.contents_utf8()?)))
            .collect_vec();
        let mut schemas = Self { all: Vec::new(), unreadable: Vec::new() };
        for note in own.into_iter().chain(&defaults).unique_by(|note| singular(note.path.stem())) {
            match Schema::parse(note, live) {
                Some(schema) => schemas.all.push(schema),
                None => schemas.unreadable.push(note.path.clone()),
            }
        }
        schemas
    }

    pub fn named(&self, name: &str) -> Option<&Schema> {
        self.all.iter().find(|schema| schema.name == singular(name))
    }

    /// How a page falls short of its folder's schema.
    pub fn lint(&self, page: &Note) -> Option<String> {
        let schema = self.all.iter().find(|schema| schema.folder == type_folder(&page.path))?;
        let mut lacks = schema.lacks(page);
        // A session's sections fill up as it goes.
        lacks.retain(|lack| schema.name != "session" || !lack.starts_with("text"));
        (!lacks.is_empty()).then(|| format!("as a {} it lacks {}", schema.name, lacks.join(", ")))
    }
}

fn singular(name: &str) -> String {
    name.to_lowercase().trim_end_matches(".schema").trim_end_matches('s').to_owned()
}

#[derive(Clone, Copy)]
enum Part {
    Keys,
    Sections,
}

/// Which requirements a key, heading or label introduces.
fn part_named(label: &str) -> Option<Part> {
    let label = label.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| label.contains(word));
    if has(&["optional", "example"]) {
        None
    } else if has(&["section", "heading"]) {
        Some(Part::Sections)
    } else {
        (has(&["frontmatter", "front matter", "front-matter", "field", "keys"]) || label == "required")
            .then_some(Part::Keys)
    }
}

impl Schema {
    fn parse(note: &Note, live: &Snapshot) -> Option<Self> {
        let name = singular(note.path.stem());
        let is_bare = name == "architecture" || live.exists(&NotePath::new(&name)?);
        let mut schema =
            Self { folder: if is_bare { name.clone() } else { format!("{name}s") }, name, ..Self::default() };
        if let Some(Ok(header)) = note.header().map(|header| header.strict(&note.text)) {
            schema.read_yaml(header, None);
        }
        schema.read_lists(note);
        schema.read_template(note);
        (!schema.keys.is_empty() || !schema.sections.is_empty()).then_some(schema)
    }

    fn read_yaml(&mut self, value: &Value, part: Option<Part>) {
        match (value, part) {
            (Value::Object(keys), _) => {
                for (key, value) in keys {
                    let is_optional = key.contains("optional") || value["required"] == false || *value == "optional";
                    match (
                        part_named(key).map(|named| if key == "required" { part.unwrap_or(named) } else { named }),
                        part,
                    ) {
                        _ if is_optional => {}
                        (None, Some(part)) => {
                            self.require(part, if key == "name" { value.as_str().unwrap_or(key) } else { key })
                        }
                        (named, _) => self.read_yaml(value, named),
                    }
                }
            }
            (Value::Array(items), _) => items.iter().for_each(|item| self.read_yaml(item, part)),
            (Value::String(list), Some(part)) => list.split(',').for_each(|item| self.require(part, item)),
            _ => {}
        }
    }

    /// Lists and tables under a heading or a label that says what they are.
    fn read_lists(&mut self, note: &Note) {
        let mut part = None;
        let lines = text::lines(&note.text)
            .filter(|(span, _)| span.start >= note.body_start() && note.outline().code_block_at(span.start).is_none());
        let lines = lines.map(|(_, line)| line.trim_end()).collect_vec();
        for (at, line) in lines.iter().enumerate() {
            let is_table_head = line.starts_with("|-")
                || line.starts_with("| -")
                || line.starts_with("|:")
                || lines.get(at + 1).is_some_and(|next| next.starts_with('|') && next.contains("--"));
            let item = list_marker(line)
                .map(|marker| &line[marker..])
                .or(line.strip_prefix('|'))
                .filter(|_| !line.starts_with([' ', '\t']));
            let is_optional = line.to_lowercase().contains("optional") || line.to_lowercase().contains("| no ");
            match (item, line.split_once(':')) {
                (Some(item), _) if !is_table_head && !is_optional => {
                    part.into_iter().for_each(|part| self.require(part, item))
                }
                (Some(_), _) => {}
                (None, _) if line.starts_with('#') => {
                    part = part_named(line).or(part.filter(|_| line.to_lowercase().contains("required")))
                }
                (None, Some((label, rest))) if label.len() < 40 && part_named(label).is_some() => {
                    part = part_named(label);
                    part.into_iter().for_each(|part| {
                        rest.trim_start_matches('*').split(',').for_each(|item| self.require(part, item))
                    });
                }
                (None, _) => {}
            }
        }
    }

    /// A page in a code fence shows by example what the lists did not say.
    fn read_template(&mut self, note: &Note) {
        for block in &note.outline().code_blocks {
            let inner = note
                .at(&block.span)
                .lines()
                .skip(1)
                .take_while(|line| !line.starts_with("```") && !line.starts_with("~~~"))
                .join("\n");
            let is_bare_yaml = matches!(block.language.as_str(), "yaml" | "yml") && !inner.starts_with("---");
            let page = Note::new(note.path.clone(), if is_bare_yaml { format!("---\n{inner}\n---\n") } else { inner });
            let is_required = |span: &Span| !page.at(span).to_lowercase().contains("optional");
            if self.keys.is_empty() {
                let fields = page.header().into_iter().flat_map(|header| &header.fields);
                fields.filter(|field| is_required(&field.raw)).for_each(|field| self.require(Part::Keys, &field.key));
            }
            if self.sections.is_empty() {
                let headings =
                    page.outline().headings.iter().filter(|heading| heading.level == 2 && is_required(&heading.span));
                headings.for_each(|heading| self.require(Part::Sections, &heading.title));
            }
        }
    }

    fn require(&mut self, part: Part, written: &str) {
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"^[\s`*#"]*([^`*|:(—–"]*?)\s*(?:$|[`*|:(—–"]| - | -- )"#));
        let Some(name) = NAME
            .captures(written)
            .map(|found| found[1].trim_end_matches('.').to_owned())
            .filter(|name| !name.is_empty())
        else {
            return;
        };
        let (list, name) = match part {
            Part::Keys if name.contains(' ') => return,
            Part::Keys => (&mut self.keys, name.to_lowercase()),
            Part::Sections => (&mut self.sections, name),
        };
        if !list.contains(&name) {
            list.push(name);
        }
    }

    pub fn size(&self) -> usize {
        self.keys.len() + self.sections.len()
    }

    /// What `page` would need to satisfy this schema. A heading with nothing under it does not count.
    pub fn lacks(&self, page: &Note) -> Vec<String> {
        let has_key = |key: &str| {
            page.header().and_then(|header| header.field(key)).is_some_and(|field| {
                (!field.value.is_empty() && field.value != "___") || page.at(&field.raw).contains('[')
            })
        };
        let keys = self.keys.iter().filter(|key| !has_key(key)).map(|key| format!("the key `{key}`"));
        let sections = self.sections.iter().filter_map(|title| match page.outline().section(title) {
            None => Some(format!("the section “{title}”")),
            Some(section) => {
                let words = plain(page.at(&section.content())).to_lowercase();
                matches!(words.trim_matches(|c: char| !c.is_alphanumeric()), "" | "todo" | "tbd")
                    .then(|| format!("text under “{title}”"))
            }
        });
        keys.chain(sections).collect()
    }
}
