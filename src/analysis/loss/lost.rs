//! How a lost statement is told to the reviewer: how much it matters, and what stands in its place.
//!
//! Nothing here decides whether a statement is lost. Word lists only put the gravest first.

use itertools::Itertools;
use serde::Serialize;
use unicode_segmentation::UnicodeSegmentation;

use crate::analysis::secret::{self, Secret};
use crate::note::statement::{Part, Statement};
use crate::note::text::{self, Span};
use crate::note::{Note, NotePath};
use crate::words::index::{RULE, RULE_HEADING};
use crate::words::lessons::{LESSON, ORDER};
use crate::words::pinned::PINNED;
use crate::words::work::{OPEN_HEADING, OPEN_LABEL, UNDER_WAY};

/// A new statement is taken for a corrected old one if they share this much at their starts and ends together.
const SHARE_LEFT_BY_A_CORRECTION: f32 = 0.5;

/// Why a statement matters, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Weight {
    #[strum(to_string = "rule")]
    Rule,
    #[strum(to_string = "open item")]
    OpenItem,
    #[strum(to_string = "lesson")]
    Lesson,
    #[strum(to_string = "fact")]
    Fact,
    /// A heading, a title or a description.
    #[strum(to_string = "label")]
    Label,
}

/// A fact that has no home after a change.
#[derive(Clone, Debug, Serialize)]
pub struct Lost {
    pub path: NotePath,
    /// Where it started before the change.
    pub line: usize,
    #[serde(skip)]
    pub last_line: usize,
    /// The fact on one line, with its secrets masked.
    pub text: String,
    pub part: Part,
    #[serde(rename = "kind")]
    pub weight: Weight,
    /// Set if a statement that is nearly the same has taken its place.
    #[serde(flatten)]
    pub correction: Option<Correction>,
    /// Whether something seems to say it in other words. That is a guess.
    #[serde(skip)]
    pub seems_reworded: bool,
    /// For a hook or a pointer's label, the note that it is about.
    #[serde(skip)]
    pub pointer: Option<NotePath>,
}

/// The words in which a statement and its replacement differ. One of the two may be empty.
#[derive(Clone, Debug, Serialize)]
pub struct Correction {
    pub was: String,
    pub now: String,
}

impl Correction {
    /// Whether a phrase only moves to or from the front, where a comma sets it off: "hang on CI", "On CI, hang".
    fn only_moves_a_phrase(&self) -> bool {
        let is_fronted = |fronted: &str, plain: &str| {
            let Some((phrase, rest)) = fronted.split_once(", ") else { return false };
            format!("{rest} {phrase}").to_lowercase() == plain.to_lowercase()
        };
        is_fronted(&self.now, &self.was) || is_fronted(&self.was, &self.now)
    }
}

impl Lost {
    /// Text that is on no line of the note, so that its range of lines is empty and the diff marks none.
    pub fn unplaced(path: NotePath, text: String) -> Self {
        let (part, weight) = (Part::Text, Weight::Fact);
        Self { path, line: 1, last_line: 0, text, part, weight, correction: None, seems_reworded: false, pointer: None }
    }

    /// Whether it seems to be put in quite other words. A sentence that differs in just one place may be its opposite.
    pub fn is_paraphrased(&self) -> bool {
        let differs_in_one_place = self.correction.as_ref().is_some_and(|change| !change.only_moves_a_phrase());
        self.seems_reworded && !(self.is_body() && differs_in_one_place)
    }

    pub fn is_body(&self) -> bool {
        matches!(self.part, Part::Text | Part::Code)
    }
}

/// Quotes the statements of one note.
pub struct Quoter<'a> {
    note: &'a Note,
    secrets: Vec<Secret>,
}

impl<'a> Quoter<'a> {
    pub fn of(note: &'a Note) -> Self {
        Self { note, secrets: secret::find(&note.text) }
    }

    pub fn quote(&self, statement: &Statement) -> String {
        let has_secret = self.secrets.iter().any(|secret| text::overlap(&secret.span, &statement.span));
        match &statement.shown {
            Some(shown) if !has_secret => text::one_line(shown),
            _ => text::one_line(&secret::mask_part(&self.note.text, &self.secrets, &statement.span)),
        }
    }

    pub fn lost(&self, statement: &Statement) -> Lost {
        let Span { start, end } = statement.span;
        let text = self.quote(statement);
        Lost {
            line: self.note.line_of(start),
            last_line: self.note.line_of(end),
            part: statement.part,
            weight: weight_of(self.note, statement, &text),
            pointer: statement.pointer.clone(),
            ..Lost::unplaced(self.note.path.clone(), text)
        }
    }
}

fn weight_of(note: &Note, statement: &Statement, text: &str) -> Weight {
    let heading = note.outline().section_at(statement.span.start).map_or("", |heading| &heading.title);
    let gives_order = RULE.is_match(text) || ORDER.is_match(text) || PINNED.is_match(text);
    match statement.part {
        Part::Code | Part::HeaderValue | Part::Filing => Weight::Fact,
        _ if gives_order => Weight::Rule,
        Part::Heading | Part::Name | Part::Description => Weight::Label,
        _ if RULE_HEADING.is_match(heading) || note.is_from_user() => Weight::Rule,
        _ if is_open_item(text) || OPEN_HEADING.is_match(heading) => Weight::OpenItem,
        _ if LESSON.is_match(text) => Weight::Lesson,
        _ => Weight::Fact,
    }
}

fn is_open_item(text: &str) -> bool {
    text.starts_with("[ ]") || OPEN_LABEL.is_match(text) || UNDER_WAY.is_match(text)
}

/// How `old` differs from the closest of the `new` statements, if one is close enough to be a correction of it.
pub fn correction(old: &str, new: &[String]) -> Option<Correction> {
    let old_words = old.split_word_bounds().collect_vec();
    let mut corrections = Vec::new();
    for candidate in new {
        let new_words = candidate.split_word_bounds().collect_vec();
        let is_same = |(a, b): &(&&str, &&str)| a.eq_ignore_ascii_case(b);
        let start = old_words.iter().zip(&new_words).take_while(is_same).count();
        let end = old_words[start..].iter().rev().zip(new_words[start..].iter().rev()).take_while(is_same).count();
        let [was, now] = [&old_words, &new_words].map(|words| words[start..words.len() - end].concat());
        let is_close = (old.len() - was.len()) as f32 >= SHARE_LEFT_BY_A_CORRECTION * old.len() as f32;
        if is_close && was.trim() != now.trim() && now.len() <= old.len() {
            corrections.push(Correction { was: was.trim().to_owned(), now: now.trim().to_owned() });
        }
    }
    corrections.into_iter().min_by_key(|correction| correction.was.len() + correction.now.len())
}
