//! One file of a document: its lines, their marks, and which of them replace each other.
//!
//! Secrets are masked before a file's lines are made, so nothing that is drawn from them can show one.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;

use super::syntax::{self, Coloured};
use crate::analysis::loss::Lost;
use crate::analysis::secret;
use crate::diff::{self, Sign};
use crate::note::text::{BOM, Span};
use crate::plan::{Change, Op};
use crate::review::facets::Tone;
use crate::review::notes::Query;

/// Two lines that start or end with this many equal bytes are taken for one line with a small change.
const SHARED_END_BYTES: usize = 6;

/// What is special about a line. A sign in the gutter says it, so that it does not depend on colour.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    None,
    /// It is removed, and holds a fact that is kept nowhere else.
    Lost,
    /// The same text is removed in one place and added in another.
    Moved,
    /// Evidence points at it, or it holds what was searched for.
    Cited,
    /// It is in the index, but past what the agent is given.
    Unloaded,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Diff,
    /// An unchanged file, with line numbers.
    Numbered,
    /// Text of our own, with no line numbers.
    Prose,
}

/// How much of a file is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// Only what is around its changed or cited lines.
    Excerpts,
}

pub struct FileLine {
    pub diff: diff::Line,
    pub mark: Mark,
    /// The index of the line that this one replaces, or is replaced by.
    pub partner: Option<usize>,
    /// Whether it is its partner with a small change. Twins stay next to each other in a unified diff too.
    pub is_twin: bool,
    pub language: Rc<str>,
    /// These are worked out when the line is first painted.
    pub colours: OnceCell<Vec<Coloured>>,
    pub emphasised: OnceCell<Vec<Span>>,
}

impl FileLine {
    fn new(diff: diff::Line, language: Rc<str>) -> Self {
        Self {
            diff,
            mark: Mark::None,
            partner: None,
            is_twin: false,
            language,
            colours: OnceCell::new(),
            emphasised: OnceCell::new(),
        }
    }
}

/// Our own words, which stand under a line of the file.
pub struct Remark {
    /// The line's number. `None` is the top of the file.
    pub line: Option<usize>,
    pub tone: Tone,
    pub text: String,
}

pub struct File {
    pub name: String,
    /// What is said after its name, such as `+2 −1` or `deleted`.
    pub summary: String,
    pub lines: Vec<FileLine>,
    pub form: Form,
    pub extent: Extent,
    pub remarks: Vec<Remark>,
    /// What to pick out in its cited lines.
    pub searched: Option<Query>,
    /// Set where the unchanged parts of long lines would push the change out of sight.
    pub folds_long_lines: bool,
}

impl File {
    /// A file that is only renamed has no changed lines to take excerpts around, so a rename is always shown whole.
    pub fn of_change(change: &Change, lost: &[Lost], extent: Extent) -> Self {
        let name = change.path().as_str();
        let [old, new] = change.texts();
        let lines = compare(name, old, new);
        let mut file = Self {
            name: name.to_owned(),
            summary: summary_of(change, &lines),
            lines,
            form: Form::Diff,
            extent: if change.op() == Op::Move { Extent::Whole } else { extent },
            remarks: Vec::new(),
            searched: None,
            folds_long_lines: false,
        };
        let lost_numbers = lost_line_numbers(change, lost);
        file.mark(Mark::Lost, |line| {
            line.sign == Sign::Removed && line.old.is_some_and(|number| lost_numbers.contains(&number))
        });
        file
    }

    pub fn numbered(name: &str, summary: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            summary: summary.to_owned(),
            lines: unchanged(name, text),
            form: Form::Numbered,
            extent: Extent::Whole,
            remarks: Vec::new(),
            searched: None,
            folds_long_lines: false,
        }
    }

    pub fn prose(name: &str, text: &str) -> Self {
        Self { form: Form::Prose, ..Self::numbered(name, "", text) }
    }

    pub fn has_cited_line(&self) -> bool {
        self.lines.iter().any(|line| line.mark == Mark::Cited)
    }

    pub fn keep_only_lines(&mut self, sorted_numbers: &[usize]) {
        self.lines.retain(|line| line.diff.new.is_some_and(|number| sorted_numbers.binary_search(&number).is_ok()));
    }

    /// A line keeps the first mark that it is given.
    pub fn mark(&mut self, mark: Mark, applies: impl Fn(&diff::Line) -> bool) {
        for line in &mut self.lines {
            if line.mark == Mark::None && applies(&line.diff) {
                line.mark = mark;
            }
        }
    }
}

/// The lines of the diff between two texts of the file that has this name.
fn compare(name: &str, old: &str, new: &str) -> Vec<FileLine> {
    let old = safe_to_show(old);
    let new = safe_to_show(new);
    let old_languages = syntax::language_of_each_line(name, &old);
    let new_languages = syntax::language_of_each_line(name, &new);
    let mut lines = Vec::new();
    for line in diff::lines(&old, &new) {
        let language = match line.new {
            Some(number) => &new_languages[number - 1],
            None => &old_languages[line.old.unwrap_or(1) - 1],
        };
        lines.push(FileLine::new(line, language.clone()));
    }
    pair_replaced_lines(&mut lines);
    lines
}

fn unchanged(name: &str, text: &str) -> Vec<FileLine> {
    let text = safe_to_show(text);
    let lines = diff::unchanged_lines(&text).zip(syntax::language_of_each_line(name, &text));
    lines.map(|(line, language)| FileLine::new(line, language)).collect()
}

fn safe_to_show(text: &str) -> Cow<'_, str> {
    secret::mask(text.strip_prefix(BOM).unwrap_or(text))
}

/// Where a run of removed lines is followed by a run of added ones, they become partners in order.
fn pair_replaced_lines(lines: &mut [FileLine]) {
    let mut start = 0;
    while start < lines.len() {
        let removed = run_length(&lines[start..], Sign::Removed);
        let added = run_length(&lines[start + removed..], Sign::Added);
        let pairs = (start..start + removed).zip(start + removed..start + removed + added);
        let are_twins = removed == added && pairs.clone().all(|(old, new)| share_an_end(&lines[old], &lines[new]));
        for (old, new) in pairs {
            lines[old].partner = Some(new);
            lines[new].partner = Some(old);
            lines[old].is_twin = are_twins;
            lines[new].is_twin = are_twins;
        }
        start += (removed + added).max(1);
    }
}

/// How many of the first lines have this sign.
fn run_length(lines: &[FileLine], sign: Sign) -> usize {
    lines.iter().take_while(|line| line.diff.sign == sign).count()
}

fn share_an_end(old: &FileLine, new: &FileLine) -> bool {
    let old = old.diff.text.as_bytes();
    let new = new.diff.text.as_bytes();
    if old.len() < SHARED_END_BYTES {
        return false;
    }
    new.starts_with(&old[..SHARED_END_BYTES]) || new.ends_with(&old[old.len() - SHARED_END_BYTES..])
}

fn summary_of(change: &Change, lines: &[FileLine]) -> String {
    match (change.op(), change.moved_from()) {
        (Op::Create, _) => "new".into(),
        (Op::Delete, _) => "deleted".into(),
        (_, Some(from)) => format!("renamed from {from} {}", line_counts(lines)).trim_end().into(),
        (_, None) => line_counts(lines),
    }
}

/// Such as `+2 −1`. A count of zero is left out.
fn line_counts(lines: &[FileLine]) -> String {
    let mut counts = Vec::new();
    for (sign, symbol) in [(Sign::Added, '+'), (Sign::Removed, '−')] {
        let count = lines.iter().filter(|line| line.diff.sign == sign).count();
        if count > 0 {
            counts.push(format!("{symbol}{count}"));
        }
    }
    counts.join(" ")
}

/// The lines of the changed note's old text that hold a lost fact.
fn lost_line_numbers(change: &Change, lost: &[Lost]) -> HashSet<usize> {
    let Some(before) = &change.before else { return HashSet::new() };
    lost.iter().filter(|fact| fact.path == before.path).flat_map(|fact| fact.line..=fact.last_line).collect()
}
