//! Headers that stand one on top of another, and the one header that they should be.
//!
//! A tool that overlooks a note's header puts its own above it, often with values that it made up. Joining them keeps
//! the lowest as it is written, adds the keys that it lacks, and drops no value but one that says nothing of its own.

use itertools::Itertools;

use super::fences::{Header, Syntax};
use super::field::Field;
use super::splice::with_field;
use super::yaml;
use crate::note::text::{self, Span, slug};

/// Lines between two rules in a body may look like keys too. A header has one of these, or a key of the first header.
const COMMON_KEYS: [&str; 5] = ["name", "title", "description", "type", "metadata"];

/// What note-taking tools put as the `type` of any file.
const TYPE_OF_ANY_FILE: &str = "note";

/// Every header at the top of a note that has several, the uppermost first.
pub struct Stack<'a> {
    text: &'a str,
    headers: Vec<Header>,
}

pub struct Joined {
    /// Both fences and all between them.
    pub header: String,
    /// The made-up values that gave way, each as `key: value`.
    pub dropped: Vec<String>,
}

/// Why only a person can join the headers.
pub enum Obstacle {
    /// This key has two values that both say something.
    Disagreement(String),
    /// They are written in a way that could not be carried over exactly.
    Spelling,
}

impl<'a> Stack<'a> {
    /// `None` unless another header follows `first`, which is that of `text`.
    pub fn under(first: &Header, text: &'a str) -> Option<Self> {
        let mut headers = Vec::new();
        let mut end = first.span.end;
        while let Some(next) = Header::parse_from(text, end).filter(|next| belongs_under(first, next, text)) {
            end = next.span.end;
            headers.push(next);
        }
        if headers.is_empty() {
            return None;
        }
        headers.insert(0, Header::parse(text)?);
        Some(Self { text, headers })
    }

    pub fn count(&self) -> usize {
        self.headers.len()
    }

    /// Where the second header starts.
    pub fn second_start(&self) -> usize {
        self.headers[1].span.start
    }

    /// From the first fence to the last.
    pub fn span(&self) -> Span {
        self.headers[0].span.start..self.headers[self.count() - 1].span.end
    }

    /// One header with the values of all. `stem` is that of the note's file name.
    pub fn join(&self, stem: &str) -> Result<Joined, Obstacle> {
        let (lowest, above) = self.headers.split_last().ok_or(Obstacle::Spelling)?;
        if lowest.syntax == Syntax::Toml || !above.iter().all(|header| self.can_be_carried_over(header)) {
            return Err(Obstacle::Spelling);
        }
        // A header at the very end of a file may have no line end.
        let header = text::append_lines(&self.text[lowest.span.clone()], "");
        let mut joined = Joined { header, dropped: Vec::new() };
        for field in above.iter().rev().flat_map(|header| &header.fields) {
            let only_holds_others = field.key == "metadata" && field.raw.is_empty();
            if !only_holds_others {
                joined.take_in(field, self.text, stem)?;
            }
        }
        Ok(joined)
    }

    /// Whether the header holds nothing but fields that can be moved one by one.
    fn can_be_carried_over(&self, header: &Header) -> bool {
        let has_comment = self.text[header.inner.clone()].lines().any(|line| line.trim_start().starts_with('#'));
        let is_movable = |field: &Field| {
            let has_several_lines = self.text[field.raw.clone()].contains('\n');
            !field.nested || (field.indent > 0 && !has_several_lines)
        };
        header.syntax == Syntax::Yaml && !has_comment && header.fields.iter().all(is_movable)
    }
}

fn belongs_under(first: &Header, next: &Header, text: &str) -> bool {
    let is_known = |field: &Field| {
        let is_in_lower_case = written_key(field, text) == field.key;
        is_in_lower_case && (COMMON_KEYS.contains(&field.key.as_str()) || first.field(&field.key).is_some())
    };
    next.inner.end < next.span.end && next.fields.iter().any(is_known)
}

/// The key of `field` in its own letter case.
fn written_key<'a>(field: &Field, text: &'a str) -> &'a str {
    let before = text[..field.raw.start].trim_end_matches([':', '=', ' ']);
    yaml::bare_key(before.rsplit(['\n', ' ']).next().unwrap_or_default())
}

impl Joined {
    /// Takes in `field`, which is of a header in `text`.
    fn take_in(&mut self, field: &Field, text: &str, stem: &str) -> Result<(), Obstacle> {
        let header = Header::parse(&self.header).ok_or(Obstacle::Spelling)?;
        let raw = &text[field.raw.clone()];
        let Some(present) = header.field(&field.key) else {
            self.header = with_field(&self.header, written_key(field, text), "", field.placement());
            return self.set(&field.key, raw);
        };
        if field.value.is_empty() || field.value == present.value {
            Ok(())
        } else if present.value.is_empty() {
            self.set(&field.key, raw)
        } else if is_made_up(field, stem) {
            self.dropped.push(format!("{}: {}", field.key, field.value));
            Ok(())
        } else if is_made_up(present, stem) {
            self.dropped.push(format!("{}: {}", present.key, present.value));
            self.set(&field.key, raw)
        } else if let Some(lower) = words_listed(present, &self.header)
            && let Some(upper) = words_listed(field, text)
        {
            let list = format!(" [{}]", lower.iter().chain(&upper).unique().join(", "));
            self.set(&field.key, &list)
        } else {
            Err(Obstacle::Disagreement(field.key.clone()))
        }
    }

    /// Puts `raw` after the colon of `key`.
    fn set(&mut self, key: &str, raw: &str) -> Result<(), Obstacle> {
        let header = Header::parse(&self.header).ok_or(Obstacle::Spelling)?;
        let field = header.field(key).ok_or(Obstacle::Spelling)?;
        if field.nested && (field.indent == 0 || raw.contains('\n')) {
            return Err(Obstacle::Spelling);
        }
        self.header = text::splice(&self.header, vec![(field.raw.clone(), raw.to_owned())]);
        Ok(())
    }
}

/// Whether the value of `field` is one that a tool could make up without reading the note.
fn is_made_up(field: &Field, stem: &str) -> bool {
    match field.key.as_str() {
        "type" => field.value == TYPE_OF_ANY_FILE,
        "name" | "title" | "description" => {
            let has_only_marks = !field.value.contains(char::is_alphanumeric);
            has_only_marks || (slug(&field.value) == slug(stem) && field.value.len() <= stem.len())
        }
        _ => false,
    }
}

/// The items of `field`, if it is a list of values that need no quotes.
fn words_listed(field: &Field, text: &str) -> Option<Vec<String>> {
    let raw = text[field.raw.clone()].trim_start();
    if !raw.starts_with(['[', '-']) || raw.contains(['"', '\'', '#', '{']) || raw.contains("[[") {
        return None;
    }
    let items = field.items(text).into_iter().map(|item| text[item].to_owned()).collect_vec();
    if items.iter().all(|item| yaml::needs_no_quotes(item)) { Some(items) } else { None }
}
