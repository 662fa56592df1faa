//! The text that frames a mention: its sentence, its labels and its headings.
//!
//! Only the layout counts here, so it holds in any language. Code is left out of every text, since a word in a name or
//! a path says nothing of the mention.

use std::sync::LazyLock;

use regex::Regex;

use super::file_names;
use super::mention::Mention;
use crate::note::Note;
use crate::note::outline::list_marker;
use crate::note::text::{self, Span};

/// How many lines above a mention its labels are sought in. It bounds the work on a very long list.
const MOST_LINES_ABOVE: usize = 100;
/// What stands before a colon is a clause, and no label, if it has more bytes than this.
const LONGEST_LABEL: usize = 60;
/// A word that is more characters than this from a mention is probably about something else.
const REACH: usize = 70;
/// How many characters after a mention can still be said of it, as in "is generated".
const PREDICATE_REACH: usize = 24;
const CLAUSE_ENDS: [char; 4] = [';', '—', '|', '；'];

pub struct Surroundings {
    /// The mention's sentence, up to it.
    pub before: String,
    /// The rest of its sentence.
    pub after: String,
    /// The label that opens its line, as in `**Scope:** …`, if there is one.
    pub own_label: String,
    /// The lines that introduce its list or table, innermost first.
    pub introductions: Vec<String>,
    /// Innermost first.
    pub headings: Vec<String>,
    /// Its paragraph or item, up to its sentence.
    pub lead: String,
    /// Its paragraph or item up to the end of its sentence, code and all.
    pub as_written: Span,
    pub is_in_block_quote: bool,
}

impl Surroundings {
    pub fn of(note: &Note, mention: &Mention) -> Self {
        let sentence = mention.sentence_in(note);
        let start = sentence.start;
        let line = text::whole_lines(&note.text, start..start);
        let own_line = text::whole_lines(&note.text, mention.outer.clone());
        let paragraph = paragraph_start(note, &line).min(start);
        let headings = note.outline().above(mention.span.start);
        Self {
            before: prose(note, &(start..mention.outer.start)),
            after: prose(note, &(mention.outer.end..sentence.end)),
            own_label: label_of(&prose(note, &(line.start..mention.outer.start))).to_owned(),
            introductions: introductions(note, &line).iter().map(|span| prose(note, span)).collect(),
            headings: headings.map(|heading| prose(note, &heading.span)).collect(),
            lead: prose(note, &(paragraph..start)),
            as_written: paragraph..sentence.end,
            is_in_block_quote: is_block_quote(note, &own_line),
        }
    }

    pub fn sentence(&self) -> [&str; 2] {
        [&self.before, &self.after]
    }

    /// The end of the clause that leads up to the mention.
    pub fn just_before(&self) -> &str {
        let clause = self.before.rsplit(CLAUSE_ENDS).next().unwrap_or_default();
        let far = clause.char_indices().rev().nth(REACH);
        far.map_or(clause, |(offset, _)| clause[offset..].trim_start_matches(char::is_alphanumeric))
    }

    pub fn just_after(&self) -> &str {
        self.after_within(REACH)
    }

    /// The few words after the mention that say what it is.
    pub fn predicate(&self) -> &str {
        self.after_within(PREDICATE_REACH)
    }

    fn after_within(&self, reach: usize) -> &str {
        self.after.char_indices().nth(reach).map_or(&self.after, |(offset, _)| &self.after[..offset])
    }

    /// The labels, and then the headings.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        [&self.own_label].into_iter().chain(&self.introductions).chain(&self.headings).map(String::as_str)
    }
}

/// The text at `span` on one line, with `_` in the place of each code span and path.
pub fn prose(note: &Note, span: &Span) -> String {
    let code_spans = &note.outline().code_spans;
    let first = code_spans.partition_point(|code| code.start < span.start);
    let inside = code_spans[first..].iter().take_while(|code| code.end <= span.end);
    let without_code = blanked(note.at(span), inside.map(|code| code.start - span.start..code.end - span.start));
    let names = file_names::find(&without_code, 0);
    let is_path = |name: &Span| without_code[name.clone()].contains('/') && !without_code[..name.start].ends_with(':');
    static WRAP: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"[ \t]*\r?\n[ \t]*"));
    WRAP.replace_all(&blanked(&without_code, names.into_iter().filter(is_path)), " ").into_owned()
}

fn blanked(text: &str, spans: impl Iterator<Item = Span>) -> String {
    let mut kept = String::new();
    let mut from = 0;
    for span in spans {
        kept += &text[from..span.start];
        kept.push('_');
        from = span.end;
    }
    kept + &text[from..]
}

/// The bold words, or the few words before a colon, with which `line` starts.
fn label_of(line: &str) -> &str {
    let content = line[list_marker(line).unwrap_or(0)..].trim_start();
    let bold_end = content.strip_prefix("**").and_then(|rest| rest.find("**")).map(|end| end + "**".len());
    let colon = content.find([':', '：']).filter(|colon| *colon <= LONGEST_LABEL);
    &content[..bold_end.max(colon).unwrap_or(0)]
}

/// The lines above `line` within its section, the nearest first.
fn lines_above<'a>(note: &'a Note, line: &Span) -> impl Iterator<Item = (Span, &'a str)> {
    let heading_end = note.outline().above(line.start).next().map(|heading| heading.span.end);
    let top = heading_end.unwrap_or(note.body_start()).min(line.start);
    let mut end = line.start;
    note.text[top..end].split_inclusive('\n').rev().take(MOST_LINES_ABOVE).map(move |written| {
        end -= written.len();
        (end..end + written.len(), written)
    })
}

fn paragraph_start(note: &Note, line: &Span) -> usize {
    let mut start = line.start;
    let mut current = note.at(line);
    for (span, above) in lines_above(note, line) {
        if list_marker(current).is_some() || is_row(current) || above.trim().is_empty() {
            break;
        }
        (start, current) = (span.start, above);
    }
    start
}

/// The items that `line` is nested in, the head of its table, and the line that leads up to its list or paragraph.
fn introductions(note: &Note, line: &Span) -> Vec<Span> {
    let mut found = Vec::new();
    let mut indent = text::indent_len(note.at(line));
    let mut below = note.at(line);
    for (span, above) in lines_above(note, line).filter(|(_, above)| !above.trim().is_empty()) {
        if is_row(above) {
            if is_row(below) && below.trim().chars().all(|c| "|-: ".contains(c)) {
                found.push(span);
            }
        } else if list_marker(above).is_some() {
            if text::indent_len(above) < indent {
                indent = text::indent_len(above);
                found.push(span);
            }
        } else if text::indent_len(above) == 0 {
            if introduces(above) {
                found.push(span);
            }
            break;
        }
        below = above;
    }
    found
}

/// A block that opens with a bold label or with `[!NOTE]` is the writer's own aside, and no quotation.
fn is_block_quote<'a>(note: &'a Note, line: &Span) -> bool {
    let upwards = [note.at(line)].into_iter().chain(lines_above(note, line).map(|(_, above)| above));
    let first = upwards.map_while(|line: &'a str| line.trim_start().strip_prefix('>')).last();
    first.is_some_and(|first| !first.trim_start().starts_with("**") && !first.trim_start().starts_with("[!"))
}

/// The head of the column in which `mention` stands, if it stands in a table.
pub fn column_title<'a>(note: &'a Note, mention: &Mention) -> Option<&'a str> {
    let line = text::whole_lines(&note.text, mention.outer.clone());
    let column = note.text[line.start..mention.outer.start].matches('|').count();
    let (_, head) = lines_above(note, &line).take_while(|(_, above)| is_row(above)).last()?;
    head.split('|').nth(column).filter(|_| is_row(note.at(&line)))
}

fn is_row(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

fn introduces(line: &str) -> bool {
    let line = line.trim();
    line.ends_with([':', '：', '*', '_']) || (line.len() <= LONGEST_LABEL && !line.ends_with(['.', '。']))
}
