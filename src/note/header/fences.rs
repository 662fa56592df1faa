//! Finding where a header starts and ends.
//!
//! `---` is also a horizontal rule, and writers forget the closing fence. So lines count as a header only if they
//! start with a key, and a header never takes in the prose that follows a blank line.

use std::sync::OnceLock;

use serde_json::Value;

use super::field::{self, Field, Line};
use super::{toml, yaml};
use crate::note::text::{self, Span};

#[derive(Debug, Default)]
pub struct Header {
    /// Both fences and all between them.
    pub span: Span,
    /// What lies between the fences.
    pub inner: Span,
    pub fields: Vec<Field>,
    pub damage: Option<Damage>,
    pub syntax: Syntax,
    /// Boxed, because few headers are ever read strictly.
    strict: OnceLock<Box<Result<Value, String>>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Syntax {
    #[default]
    Yaml,
    Toml,
}

impl Syntax {
    pub(super) fn fence(self) -> &'static str {
        match self {
            Self::Yaml => "---",
            Self::Toml => toml::FENCE,
        }
    }
}

/// Why other tools would not see the header at all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Damage {
    /// Blank lines come before the first fence.
    Late,
    /// The closing fence is missing.
    Unclosed,
}

impl Header {
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_from(text, 0)
    }

    /// The header that starts at `offset`, or after the blank lines there.
    pub(super) fn parse_from(text: &str, offset: usize) -> Option<Self> {
        let start = offset + text::bom_len(&text[offset..]);
        let mut lines = lines_from(text, start);
        let opening = lines.find(|line| !line.is_blank())?;
        let syntax = [Syntax::Yaml, Syntax::Toml].into_iter().find(|syntax| opening.text == syntax.fence())?;
        let mut block = Block::read_to_fence(lines, syntax);
        if !block.is_header() {
            return None;
        }
        if block.closing.is_none() || block.has_prose() {
            block.end_after_keys();
        }

        let inner_end = block.lines.last().unwrap_or(&opening).span.end;
        let (end, damage) = match block.closing {
            None => (inner_end, Some(Damage::Unclosed)),
            Some(closing) if opening.span.start > start => (closing.end, Some(Damage::Late)),
            Some(closing) => (closing.end, None),
        };
        Some(Self {
            span: opening.span.start..end,
            inner: opening.span.end..inner_end,
            fields: match syntax {
                Syntax::Yaml => field::read_all(text, &block.lines),
                Syntax::Toml => toml::read_all(text, &block.lines),
            },
            damage,
            syntax,
            strict: OnceLock::new(),
        })
    }

    /// The field at the top or under `metadata`, preferring one that has a value.
    pub fn field(&self, key: &str) -> Option<&Field> {
        let with_value = self.fields.iter().find(|field| field.key == key && !field.value.is_empty());
        with_value.or_else(|| self.fields.iter().find(|field| field.key == key))
    }

    /// A value that is not empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.field(key).map(|field| field.value.as_str()).filter(|value| !value.is_empty())
    }

    /// The whole lines that must go if `field` does, with a `metadata` that has no other key. `None` if the field
    /// shares its line with another.
    pub fn lines_of(&self, field: &Field, text: &str) -> Option<Span> {
        let is_in_flow_map = field.nested && field.indent == 0;
        if is_in_flow_map {
            return None;
        }
        let is_only_child = field.nested && self.fields.iter().filter(|other| other.nested).count() == 1;
        let first = if is_only_child { self.field("metadata").unwrap_or(field) } else { field };
        Some(text::whole_lines(text, first.raw.start.min(field.raw.start)..field.raw.end))
    }

    /// The header as a strict YAML parser reads it. `text` is the text that the header was parsed from.
    pub fn strict(&self, text: &str) -> Result<&Value, &String> {
        let read = self.strict.get_or_init(|| Box::new(yaml::strict(&text[self.inner.clone()])));
        Result::as_ref(read)
    }
}

fn lines_from(text: &str, start: usize) -> impl Iterator<Item = Line<'_>> {
    let lines = text::lines(&text[start..]);
    lines.map(move |(span, line)| Line { span: start + span.start..start + span.end, text: line.trim_end() })
}

/// The lines after an opening fence, which may turn out to be a header.
struct Block<'a> {
    lines: Vec<Line<'a>>,
    /// The line of the closing fence.
    closing: Option<Span>,
    syntax: Syntax,
}

impl<'a> Block<'a> {
    /// Takes lines up to the next fence, or all of them if there is none.
    fn read_to_fence(following: impl Iterator<Item = Line<'a>>, syntax: Syntax) -> Self {
        let mut lines = Vec::new();
        for line in following {
            if line.text == syntax.fence() || (syntax == Syntax::Yaml && line.text == "...") {
                return Self { lines, closing: Some(line.span), syntax };
            }
            lines.push(line);
        }
        Self { lines, closing: None, syntax }
    }

    fn is_header(&self) -> bool {
        match self.lines.iter().find(|line| line.has_content()) {
            Some(first) if self.syntax == Syntax::Toml => toml::is_key_or_table(first.text),
            Some(first) => yaml::key_of(first.text).is_some(),
            // This is an empty header, unless there is enough in it to be a heading between two rules.
            None => self.closing.is_some() && self.lines.len() <= 1,
        }
    }

    /// Whether prose follows a blank line, which means that the fence after it is a rule in the body.
    fn has_prose(&self) -> bool {
        let mut from_first_blank = self.lines.iter().skip_while(|line| !line.is_blank());
        self.syntax == Syntax::Yaml && from_first_blank.any(|line| !could_be_yaml(line))
    }

    /// Takes the header to be unclosed, and to end before the first blank line, heading or prose.
    fn end_after_keys(&mut self) {
        let could_be_header = |line: &Line| match self.syntax {
            Syntax::Yaml => could_be_yaml(line),
            Syntax::Toml => toml::is_key_or_table(line.text),
        };
        let keyed = self.lines.iter().take_while(|line| line.has_content() && could_be_header(line)).count();
        self.lines.truncate(keyed);
        self.closing = None;
    }
}

fn could_be_yaml(line: &Line) -> bool {
    line.is_blank() || line.text.starts_with([' ', '\t', '-', '#']) || yaml::key_of(line.text).is_some()
}
