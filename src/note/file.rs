//! A note, with all that has been read from it so far.
//!
//! Each part is parsed at most once, when it is first asked for. No parser runs parallel work, so any thread may ask.

use std::sync::OnceLock;

use jiff::civil::Date;

use super::date;
use super::fact::{Fact, Form};
use super::hash::Hash;
use super::header::{DATE_KEYS, Field, Header};
use super::link::{self, Link};
use super::list_edit::ListEdit;
use super::outline::Outline;
use super::path::NotePath;
use super::prose::{LABEL_KEYS, Prose};
use super::source::Source;
use super::text::{self, Span, plain};
use super::word::Term;
use crate::words::grammar::BOOKKEEPING_LABELS;

/// A gist is sought among this many sentences. A later one is unlikely to be about the whole note.
const GIST_CANDIDATES: usize = 4;

/// A sentence with fewer terms says too little to stand for its note.
const FEWEST_GIST_TERMS: usize = 2;

/// In bytes. A longer note may have thousands of findings, so its lines are not counted anew for each.
const LONG_NOTE: usize = 16 << 10;

/// In bytes. A shorter note is parsed anew in about the time that it takes to carry its links over.
const LONG_LIST: usize = 2 << 10;

#[derive(Debug)]
pub struct Note {
    pub path: NotePath,
    pub text: String,
    hash: OnceLock<Hash>,
    header: OnceLock<Option<Header>>,
    outline: OnceLock<Outline>,
    links: OnceLock<Vec<Link>>,
    prose: OnceLock<Prose>,
    line_ends: OnceLock<Box<[usize]>>,
}

impl Note {
    pub fn new(path: NotePath, text: impl Into<String>) -> Self {
        Self {
            path,
            text: text.into(),
            hash: OnceLock::new(),
            header: OnceLock::new(),
            outline: OnceLock::new(),
            links: OnceLock::new(),
            prose: OnceLock::new(),
            line_ends: OnceLock::new(),
        }
    }

    /// This note with another text. It keeps what was parsed from a long list whose items come or go.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        let new = Self::new(self.path.clone(), text);
        if self.text.len() < LONG_LIST || self.links.get().is_none() || self.body_start() != new.body_start() {
            return new;
        }
        match ListEdit::between(&self.source(), &new.text) {
            Some(edit) => {
                Self { outline: edit.outline(self.outline()).into(), links: edit.links(self.links()).into(), ..new }
            }
            None => new,
        }
    }

    /// The same text and its hash, without all that was parsed from it.
    pub fn unparsed(&self) -> Self {
        Self { hash: self.hash().into(), ..Self::new(self.path.clone(), self.text.as_str()) }
    }

    pub fn hash(&self) -> Hash {
        *self.hash.get_or_init(|| Hash::of(&self.text))
    }

    pub fn header(&self) -> Option<&Header> {
        self.header.get_or_init(|| Header::parse(&self.text)).as_ref()
    }

    /// `key` is in lower case.
    pub fn header_field(&self, key: &str) -> Option<&Field> {
        self.header()?.field(key)
    }

    /// A header value that is not empty.
    pub fn field(&self, key: &str) -> Option<&str> {
        self.header()?.get(key)
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::parse(&self.text, self.body_start()))
    }

    /// The note's links to local files, in the order written.
    pub fn links(&self) -> &[Link] {
        self.links.get_or_init(|| link::scan(&self.source()))
    }

    /// The links that start within `span`.
    pub fn links_in(&self, span: &Span) -> &[Link] {
        let links = if span.is_empty() { &[] } else { self.links() };
        let first = links.partition_point(|link| link.whole.start < span.start);
        let end = links.partition_point(|link| link.whole.start < span.end);
        &links[first..end]
    }

    /// The facts of the header's labels and of the body, in the order written.
    pub fn facts(&self) -> &[Fact] {
        &self.prose().facts
    }

    /// The terms of the body, as often as they occur.
    pub fn bag(&self) -> &[Term] {
        &self.prose().bag
    }

    fn prose(&self) -> &Prose {
        self.prose.get_or_init(|| Prose::of(&self.source()))
    }

    pub(super) fn source(&self) -> Source<'_> {
        Source {
            path: &self.path,
            text: &self.text,
            header: self.header(),
            body_start: self.body_start(),
            outline: self.outline(),
        }
    }

    /// The header's `description`, else its `summary`, else its `read_when`.
    pub fn label(&self) -> Option<&str> {
        LABEL_KEYS.iter().find_map(|key| self.field(key))
    }

    /// The offset of the first byte after the header, or after the BOM if there is no header.
    pub fn body_start(&self) -> usize {
        match self.header() {
            Some(header) => header.span.end,
            None => text::bom_len(&self.text),
        }
    }

    pub fn body(&self) -> &str {
        &self.text[self.body_start()..]
    }

    /// The text at `span`.
    pub fn at(&self, span: &Span) -> &str {
        &self.text[span.clone()]
    }

    /// The number of the line that holds `offset`, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        if self.text.len() < LONG_NOTE {
            return text::line_number(&self.text, offset);
        }
        let line_ends = self.line_ends.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        line_ends.partition_point(|end| *end < offset) + 1
    }

    /// The title of the first level-one heading, unless that is empty.
    pub fn heading(&self) -> Option<&str> {
        let first = self.outline().headings.iter().find(|heading| heading.level == 1)?;
        if first.title.is_empty() { None } else { Some(&first.title) }
    }

    pub fn title(&self) -> &str {
        self.field("title").or_else(|| self.heading()).or_else(|| self.field("name")).unwrap_or(self.path.stem())
    }

    /// What the note is about, in its own words: its description, else its first sentence that says something.
    pub fn gist(&self) -> Option<String> {
        if let Some(description) = self.field("description").or_else(|| self.field("summary")) {
            return Some(plain(description));
        }
        let telling = self.visible_sentences().take(GIST_CANDIDATES).find(|sentence| self.can_be_gist(sentence));
        let sentence = telling.or_else(|| self.visible_sentences().next())?;
        Some(plain(self.at(&sentence.span)))
    }

    /// The sentences outside HTML comments.
    fn visible_sentences(&self) -> impl Iterator<Item = &Fact> {
        self.facts().iter().filter(|fact| fact.form == Form::Sentence && !self.outline().in_comment(fact.span.start))
    }

    fn can_be_gist(&self, sentence: &Fact) -> bool {
        let written = self.at(&sentence.span).trim_start_matches('*');
        let label = written.split_once(':').map(|(label, _)| label.trim_end_matches('*'));
        let is_bookkeeping = label.is_some_and(|label| BOOKKEEPING_LABELS.contains(&label));
        // A label with a path or an id after it has many terms, and says nothing.
        let is_labelled_value = written.split_once(": ").is_some_and(|(label, value)| {
            [label, value.trim()].iter().all(|part| part.is_ascii() && !part.contains(' '))
        });
        sentence.size() >= FEWEST_GIST_TERMS && !is_bookkeeping && !is_labelled_value
    }

    /// Whether the note records what the user said, which outlives any code.
    pub fn is_from_user(&self) -> bool {
        matches!(self.field("type"), Some("user" | "feedback"))
    }

    /// The folded names by which `[[links]]` reach this note.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.field("name").into_iter().chain([self.path.stem()]).map(text::fold)
    }

    /// The date in the file's name, which makes it a log of that day.
    pub fn log_date(&self) -> Option<Date> {
        date::all_in(self.path.file_name()).next()
    }

    /// When the note says that it was last written.
    pub fn date(&self) -> Option<Date> {
        let in_header = DATE_KEYS.iter().filter_map(|key| self.field(key)).find_map(date::parse);
        in_header.or_else(|| self.log_date())
    }
}
