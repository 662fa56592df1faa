//! All that a note says, cut into statements for the loss check.
//!
//! Facts serve to find what is alike, so they pass over small words, symbols and most of the header. Statements pass
//! over nothing but markup: every other character of a note is in one. They are cut only for notes that change.

mod header;
mod model;
mod wording;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::entry::{Entry, entry_at};
use super::link::{Link, Style};
use super::outline::list_marker;
use super::prose::sentence_spans;
use super::text::{self, Span};
use super::{Note, is_markdown};
use crate::words::remarks::{CHECKPOINT_SUMMARY, OUR_REMARK};
pub use model::{IN_OUR_SUMMARY, Part, Scope, Statement};
use wording::Links;
pub use wording::of_prose as wording_of;

/// A sentence of a checkpoint that was folded from more lines than this is not put together again.
const MOST_FOLDED_LINES: usize = 8;

/// How the lines of a note that start with a link are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// As a label and a hook. Where the links lead is the index's layout, and no fact.
    Index,
    Prose,
}

/// The statements of `note`, in the order written.
pub fn statements(note: &Note, reading: Reading) -> Vec<Statement> {
    with_those_of_body(header::statements(note), note, reading)
}

/// The statements below the header.
pub fn body_statements(note: &Note) -> Vec<Statement> {
    with_those_of_body(Vec::new(), note, Reading::Prose)
}

fn with_those_of_body(of_header: Vec<Statement>, note: &Note, reading: Reading) -> Vec<Statement> {
    let mut cutter = Cutter { note, reading, statements: of_header, heading: None, scope: None };
    let mut paragraph: Option<Span> = None;
    for (in_body, line) in text::lines(note.body()) {
        let whole = note.body_start() + in_body.start..note.body_start() + in_body.end;
        let end = whole.start + line.trim_end().len();
        let span = end.min(whole.start + list_marker(line).unwrap_or(text::indent_len(line)))..end;
        let kind = line_kind(note, &whole, line);
        if let (Line::Continuing, Some(open)) = (&kind, &mut paragraph) {
            open.end = end;
            continue;
        }
        cutter.push_sentences(paragraph.take());
        match kind {
            Line::Markup => {}
            Line::Code => cutter.push(Statement::new(whole.start..end, Part::Code, wording::of_code(line))),
            Line::Heading => cutter.push_heading(whole.start..end),
            Line::Pointer(entry) => cutter.push_pointer(span, &entry),
            Line::Alone if reading == Reading::Index && only_says_where_a_note_is(line) => {}
            Line::Alone => cutter.push_text(span),
            Line::Opening | Line::Continuing => paragraph = Some(span),
        }
    }
    cutter.push_sentences(paragraph);
    cutter.statements
}

enum Line<'a> {
    /// A blank line, a rule or a code fence.
    Markup,
    Code,
    Heading,
    Pointer(Entry<'a>),
    /// A row of a table, or a link definition.
    Alone,
    /// It starts a paragraph, whatever is above it.
    Opening,
    Continuing,
}

fn line_kind<'a>(note: &'a Note, whole: &Span, line: &str) -> Line<'a> {
    let trimmed = line.trim();
    if let Some(block) = note.outline().code_block_at(whole.start) {
        let is_edge = block.span.start == whole.start || block.span.end == whole.end;
        let is_fence = is_edge && (trimmed.starts_with("```") || trimmed.starts_with("~~~")) && !trimmed.contains(' ');
        return if is_fence || trimmed.is_empty() { Line::Markup } else { Line::Code };
    }
    if is_only_markup(trimmed) {
        Line::Markup
    } else if note.outline().heading_at(whole.start).is_some() {
        Line::Heading
    } else if is_definition(trimmed) {
        Line::Alone
    } else if let Some(entry) = entry_at(note, whole.clone()).filter(|entry| is_set_off(note, entry)) {
        Line::Pointer(entry)
    } else if trimmed.starts_with('|') {
        Line::Alone
    } else if list_marker(line).is_some() || trimmed.starts_with("**") || trimmed.starts_with("<!--") {
        Line::Opening
    } else {
        Line::Continuing
    }
}

fn is_only_markup(trimmed: &str) -> bool {
    let is_rule = ['-', '=', '*', '_', '>', '#'].iter().any(|mark| trimmed.chars().all(|c| c == *mark || c == ' '));
    is_rule || (trimmed.contains("--") && trimmed.contains('|') && trimmed.chars().all(|c| "|-: ".contains(c)))
}

fn is_definition(trimmed: &str) -> bool {
    trimmed.strip_prefix('[').and_then(|rest| rest.split_once(']')).is_some_and(|(_, rest)| rest.starts_with(':'))
}

/// Whether `line` is a definition such as `[pump]: pump.md`, with no title.
fn only_says_where_a_note_is(line: &str) -> bool {
    let target = line.split_once("]:").map_or("", |(_, target)| target.trim());
    is_definition(line.trim()) && is_markdown(target) && !target.contains([' ', ':'])
}

/// Whether a mark or the line's end follows the link. Otherwise the link is just the first word of a sentence.
fn is_set_off(note: &Note, entry: &Entry) -> bool {
    let after_link = note.text.get(entry.links[0].whole.end..entry.span.end).unwrap_or_default();
    !after_link.trim_start().starts_with(char::is_alphanumeric)
}

struct Cutter<'a> {
    note: &'a Note,
    reading: Reading,
    statements: Vec<Statement>,
    /// The scope of the last heading.
    heading: Option<Scope>,
    scope: Option<Scope>,
}

impl Cutter<'_> {
    fn push(&mut self, statement: Statement) {
        if !statement.wording.is_empty() {
            self.statements.push(Statement { scope: statement.scope.or(self.scope), ..statement });
        }
    }

    fn worded(&self, span: Span, part: Part) -> Statement {
        let note = self.note;
        let is_hidden = note.outline().in_comment(span.start) && !note.at(&span).starts_with("<!--");
        let mark = if is_hidden { "<!-- " } else { "" };
        let wording = format!("{mark}{}", wording::of_span(note, &span, Links::LabelAndFile));
        let mut statement = Statement::new(span.clone(), part, wording);
        if !note.links_in(&span).is_empty() {
            let labels_only = format!("{mark}{}", wording::of_span(note, &span, Links::Label));
            if self.reading == Reading::Index {
                statement.wording = labels_only;
            } else {
                statement.also_holds.push(labels_only);
            }
        }
        if note.at(&span).contains(')') && OUR_REMARK.is_match(note.at(&span)) {
            let unmarked = Note::new(note.path.clone(), OUR_REMARK.replace_all(note.at(&span), ""));
            for links in [Links::LabelAndFile, Links::Label] {
                statement.also_holds.push(wording::of_span(&unmarked, &(0..unmarked.text.len()), links));
            }
        }
        statement
    }

    fn push_text(&mut self, span: Span) {
        let mut statement = self.worded(span.clone(), Part::Text);
        if self.heading == Some(IN_OUR_SUMMARY) {
            statement.also_holds.extend(unfolded(self.note.at(&span)));
        }
        let leads_in = text::is_lead_in(self.note.at(&span));
        if leads_in {
            self.scope = self.heading;
        }
        let scope = leads_in.then(|| FxBuildHasher.hash_one((self.heading, &statement.wording)));
        self.push(statement);
        self.scope = scope.or(self.scope);
    }

    fn push_sentences(&mut self, paragraph: Option<Span>) {
        let Some(paragraph) = paragraph else { return };
        for sentence in sentence_spans(&self.note.source(), paragraph) {
            self.push_text(sentence);
        }
    }

    fn push_heading(&mut self, line: Span) {
        let written = self.note.at(&line);
        let title = written.trim_start().trim_start_matches('#').trim_start();
        let span = line.end - title.len()..line.end;
        let first = self.note.outline().headings.first();
        let is_title = first.is_some_and(|first| first.level == 1 && first.span.contains(&line.start));
        let statement = self.worded(span, if is_title { Part::Name } else { Part::Heading });
        let is_ours = title.starts_with(CHECKPOINT_SUMMARY);
        let scope = if is_ours { IN_OUR_SUMMARY } else { FxBuildHasher.hash_one(&statement.wording) };
        self.scope = None;
        self.push(Statement { shown: Some(written.to_owned()), ..statement });
        self.heading = Some(scope);
        self.scope = self.heading;
    }

    /// The words before the link, its label, and each sentence after it.
    fn push_pointer(&mut self, line: Span, entry: &Entry) {
        let note = self.note;
        let link = entry.links[0];
        let hook_start = line.end - hook_in(&note.text[link.whole.end.min(line.end)..line.end]).len();
        let hooks = sentence_spans(&note.source(), hook_start..line.end);
        let opening = self.worded(line.start..hooks.first().map_or(line.end, |first| first.end), Part::Text);
        let lead = line.start..link.whole.start.max(line.start);

        let mut pieces = Vec::new();
        if !note.at(&lead).trim_matches(['*', '_', '`', '|', ' ']).is_empty() {
            pieces.push(self.worded(lead, Part::Hook));
        }
        let label_part = if spells_target(note, link) { Part::Filing } else { Part::Name };
        pieces.push(Statement::new(link.label.clone(), label_part, wording_of(note.at(&link.label))));
        let in_opening = pieces.len() + 1;
        pieces.extend(hooks.iter().map(|hook| self.worded(hook.clone(), Part::Hook)));

        let scope = Some(FxBuildHasher.hash_one(note.at(&link.target).rsplit('/').next()));
        for (place, mut piece) in pieces.into_iter().enumerate() {
            if place < in_opening {
                piece.piece_of = Some(opening.wording.clone());
                piece.also_holds.extend(opening.wordings().map(str::to_owned));
            }
            self.push(Statement { scope, pointer: link.path().cloned(), ..piece });
        }
        if self.reading == Reading::Prose {
            // Outside an index, where the link leads is part of what the line says.
            let file = note.at(&link.target).rsplit('/').next().unwrap_or_default();
            let target = Statement::new(link.whole.clone(), Part::Text, format!("({file})"));
            self.push(Statement { piece_of: Some(opening.wording), ..target });
        }
    }
}

/// Whether the label of `link` is only the name of its file.
fn spells_target(note: &Note, link: &Link) -> bool {
    let label = note.at(&link.label).trim_matches(['`', '*']);
    let target = note.at(&link.target);
    let file = target.rsplit('/').next().unwrap_or(target);
    let stem = file.strip_suffix(".md").unwrap_or(file);
    link.style == Style::Mention || [target, file, stem].iter().any(|name| name.eq_ignore_ascii_case(label))
}

/// The hook in what follows a pointer's link. A dash that touches a word, as in `-5`, is part of the hook.
fn hook_in(after_link: &str) -> &str {
    let rest = after_link.trim_start_matches(['*', '`', ':', '：']).trim_start();
    let after_dash = rest.trim_start_matches(['—', '–', ':', '·', '|']);
    let after_hyphens = after_dash.trim_start_matches('-');
    let is_separator = after_hyphens.is_empty() || after_hyphens.starts_with(' ');
    if is_separator { after_hyphens.trim_start() } else { after_dash.trim_start() }
}

/// The wording of each run of the lines that were folded into one, with a dot between them.
fn unfolded(folded: &str) -> Vec<String> {
    let lines: Vec<_> = folded.split('·').map(str::trim).collect();
    let runs = (1..=MOST_FOLDED_LINES).flat_map(|length| lines.windows(length));
    runs.map(|run| wording_of(&run.join(" "))).collect()
}
