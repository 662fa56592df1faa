//! The entries of an index: the lines whose job is to point at notes.
//!
//! ```text
//! - See [Pump](pump.md) — stalls below 4 °C
//!   └┬┘ └──────┬──────┘   └───────┬───────┘
//!   lead   first link            hook
//! ```
//!
//! An entry may be removed with its note, so a line that only happens to hold a link must never count as one.

use super::file::Note;
use super::link::{Link, Style};
use super::outline::list_marker;
use super::path::is_markdown;
use super::text::{self, Span};

/// An item that has more characters than this before its first link is a fact that happens to hold a link.
const LONGEST_LEAD_IN_ITEM: usize = 60;

/// Outside lists and tables a line is most likely prose, so only a word such as "See" may come before the link.
const LONGEST_LEAD_IN_PROSE: usize = 8;

/// A line whose job is to point at notes.
#[derive(Debug)]
pub struct Entry<'a> {
    /// The whole line, with its line end.
    pub span: Span,
    /// Never empty.
    pub links: Vec<&'a Link>,
    /// Whether indented lines follow that belong to the entry.
    pub continued: bool,
}

impl Entry<'_> {
    /// What the line says after its first link, without the separator.
    pub fn hook<'a>(&self, note: &'a Note) -> &'a str {
        let link_end = self.links[0].whole.end.min(self.span.end);
        let rest = &note.text[link_end..self.span.end];
        // Emphasis marks that touch the link belong to it. Any that come after a space belong to the hook.
        let rest = rest.trim_start_matches(['*', '`', ':']);
        rest.trim_start_matches(is_separator).trim_end()
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || "—–-:：·|".contains(c)
}

pub fn entries(note: &Note) -> Vec<Entry<'_>> {
    text::lines(&note.text).filter_map(|(span, _)| entry_at(note, span)).collect()
}

/// The entry on the line that `span` covers, if it is one.
pub fn entry_at(note: &Note, span: Span) -> Option<Entry<'_>> {
    let links = note.links_in(&span);
    let first = links.iter().find(|link| link.style != Style::Key && link.whole.end <= span.end)?;
    let line = note.at(&span).trim_start_matches(text::BOM);
    let span = span.end - line.len()..span.end;
    let outline = note.outline();
    if span.start < note.body_start()
        || !is_led_by(note, &span, first)
        || outline.in_comment(first.whole.start)
        || outline.heading_at(span.start).is_some()
    {
        return None;
    }
    let continued = is_continued(line, &note.text[span.end..]);
    // A bare file name further along the line may be about some other file.
    let links = links.iter().filter(|link| link.whole == first.whole || link.style != Style::Mention).collect();
    Some(Entry { span, links, continued })
}

/// Whether `link` comes early enough in `line` to be what the line is for. The less sure it is that a link of its
/// style means a note, the less may come before it.
fn is_led_by(note: &Note, line: &Span, link: &Link) -> bool {
    let marker = item_marker(note.at(line));
    let is_item = marker.is_some();
    let Some(lead) = note.text.get(line.start + marker.unwrap_or(0)..link.whole.start) else {
        return false;
    };
    let lead_length = lead.trim_matches([' ', '*', '`', '_']).chars().count();
    match link.style {
        Style::Mention | Style::Serena => is_item && lead_length == 0,
        Style::Wiki => lead_length == 0 || (is_item && lead_length <= LONGEST_LEAD_IN_ITEM),
        Style::Inline | Style::Definition | Style::Reference | Style::Html | Style::Key => {
            let longest_lead = if is_item { LONGEST_LEAD_IN_ITEM } else { LONGEST_LEAD_IN_PROSE };
            is_markdown(note.at(&link.target)) && lead_length <= longest_lead
        }
    }
}

/// The length of what opens `line`, if it is an item of a list or a row of a table.
fn item_marker(line: &str) -> Option<usize> {
    if line.starts_with('|') { Some("|".len()) } else { list_marker(line) }
}

/// Whether the first line of `following` is indented further than `line`.
fn is_continued(line: &str, following: &str) -> bool {
    let Some(next) = following.lines().next() else {
        return false;
    };
    !next.trim().is_empty() && text::indent_len(next) > text::indent_len(line)
}
