//! One markdown file: its text, and what can be read from it.
//!
//! Everything points into the text by byte span and is worked out on first use.

pub mod date;
pub mod entry;
pub mod fact;
mod hash;
pub mod header;
pub mod link;
pub mod outline;
mod path;
mod prose;
pub mod text;
pub mod word;

use std::sync::{LazyLock, OnceLock};

use jiff::civil::Date;
use regex::Regex;

use fact::{Fact, Form};
pub use hash::{Hash, short_id};
use header::Header;
use link::Link;
use outline::Outline;
pub use path::{NotePath, is_markdown};
use prose::{LABEL_KEYS, Prose};
use text::Span;
use word::Term;

#[derive(Debug)]
pub struct Note {
    pub path: NotePath,
    pub text: String,
    hash: OnceLock<Hash>,
    header: OnceLock<Option<Header>>,
    outline: OnceLock<Outline>,
    links: OnceLock<Vec<Link>>,
    prose: OnceLock<Prose>,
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
        }
    }

    pub fn hash(&self) -> Hash {
        *self.hash.get_or_init(|| Hash::of(&self.text))
    }

    pub fn header(&self) -> Option<&Header> {
        self.header.get_or_init(|| Header::parse(&self.text)).as_ref()
    }

    /// A header value that is not empty.
    pub fn field(&self, key: &str) -> Option<&str> {
        self.header()?.get(key)
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::parse(&self.text, self.body_start()))
    }

    pub fn links(&self) -> &[Link] {
        self.links.get_or_init(|| link::scan(self))
    }

    pub fn links_in(&self, span: &Span) -> &[Link] {
        let before = |offset| self.links().partition_point(|link| link.whole.start < offset);
        &self.links()[before(span.start)..before(span.end)]
    }

    fn prose(&self) -> &Prose {
        self.prose.get_or_init(|| Prose::of(self))
    }

    pub fn facts(&self) -> &[Fact] {
        &self.prose().facts
    }

    /// The terms of its body, as often as they occur.
    pub fn bag(&self) -> &[Term] {
        &self.prose().bag
    }

    /// Its description, summary or cue.
    pub fn label(&self) -> Option<&str> {
        LABEL_KEYS.iter().find_map(|key| self.field(key))
    }

    pub fn body_start(&self) -> usize {
        self.header().map_or(text::bom_len(&self.text), |header| header.span.end)
    }

    pub fn body(&self) -> &str {
        &self.text[self.body_start()..]
    }

    pub fn at(&self, span: &Span) -> &str {
        &self.text[span.clone()]
    }

    pub fn line_of(&self, offset: usize) -> usize {
        text::line_number(&self.text, offset)
    }

    /// The first level-one heading.
    pub fn heading(&self) -> Option<&str> {
        let first = self.outline().headings.iter().find(|heading| heading.level == 1);
        first.map(|heading| heading.title.as_str()).filter(|title| !title.is_empty())
    }

    pub fn title(&self) -> &str {
        self.field("title").or_else(|| self.heading()).or_else(|| self.field("name")).unwrap_or(self.path.stem())
    }

    /// What the note is about, in its own words: its description, else its first sentence.
    pub fn gist(&self) -> Option<String> {
        if let Some(description) = self.field("description").or_else(|| self.field("summary")) {
            return Some(plain(description));
        }
        let prose = || {
            self.facts()
                .iter()
                .filter(|fact| fact.form == Form::Sentence && !self.outline().in_comment(fact.span.start))
        };
        let is_label = |fact: &Fact| {
            ["Status:", "Date:"].iter().any(|label| self.at(&fact.span).trim_start_matches('*').starts_with(label))
        };
        let first = prose().take(4).find(|fact| fact.size() >= 2 && !is_label(fact)).or_else(|| prose().next())?;
        Some(plain(self.at(&first.span)))
    }

    /// Whether it records what the user said, which outlives any code.
    pub fn is_users_word(&self) -> bool {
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
        const KEYS: [&str; 8] =
            ["modified", "updated", "updated_at", "last_updated", "date", "created", "created_at", "captured_at"];
        KEYS.iter().find_map(|key| date::parse(self.field(key)?)).or_else(|| self.log_date())
    }
}

/// Markdown as one line of plain words, for a title or a hook.
pub fn plain(markdown: &str) -> String {
    static LINK: LazyLock<Regex> =
        LazyLock::new(|| text::pattern(r"!?\[([^\[\]]*)\]\([^()]*\)|\[\[([^\[\]]*)\]\]|<!--.*?-->"));
    text::one_line(&LINK.replace_all(markdown, "$1$2").replace("**", "")).trim_start_matches("> ").to_owned()
}
