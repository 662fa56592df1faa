//! The lines of an index: pointers to notes, and everything else.

use super::Note;
use super::link::{Link, Style};
use super::outline::list_marker;
use super::text::{self, Span};

/// A line that says more than this before its first link is a fact that happens to hold a link.
const LONGEST_LEAD: usize = 60;

/// A line whose job is to point at notes.
#[derive(Debug)]
pub struct Entry<'a> {
    /// The whole line, with its line end.
    pub span: Span,
    pub links: Vec<&'a Link>,
    /// Indented lines follow that belong to it.
    pub continued: bool,
}

impl Entry<'_> {
    /// What the line says after its first link, without the separator.
    pub fn hook<'a>(&self, note: &'a Note) -> &'a str {
        let rest = &note.text[self.links[0].whole.end.min(self.span.end)..self.span.end];
        // Marks that touch the link close it. Later ones open the hook.
        let rest = rest.trim_start_matches(['*', '`', ':']);
        rest.trim_start_matches(|c: char| c.is_whitespace() || "—–-:·|".contains(c)).trim_end()
    }
}

pub fn entries(note: &Note) -> Vec<Entry<'_>> {
    text::lines(&note.text).filter_map(|(span, _)| entry_at(note, span)).collect()
}

/// The entry on the line that `span` covers, if it is one.
pub fn entry_at(note: &Note, span: Span) -> Option<Entry<'_>> {
    let links = note.links_in(&span);
    let first = links.iter().find(|link| link.style != Style::Key && link.whole.end <= span.end)?;
    let line = note.at(&span).trim_start_matches(text::BOM);
    let start = span.end - line.len();
    let marker = list_marker(line).or(line.starts_with('|').then_some(1));
    let lead = note.text.get(start + marker.unwrap_or(0)..first.whole.start)?.trim_matches([' ', '*', '`', '_']);
    let is_sure = |link: &Link| link.style != Style::Mention;
    let points = match first.style {
        Style::Mention => marker.is_some() && lead.is_empty(),
        Style::Wiki => lead.is_empty() || (marker.is_some() && lead.chars().count() <= LONGEST_LEAD),
        _ => super::is_markdown(note.at(&first.target)) && lead.chars().count() <= marker.map_or(8, |_| LONGEST_LEAD),
    };
    if !points || note.outline().in_comment(first.whole.start) || note.outline().heading_at(start).is_some() {
        return None;
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let next = note.text[span.end..].lines().next().filter(|next| !next.trim().is_empty());
    let continued = next.is_some_and(|next| indent(next) > indent(line));
    let links = links.iter().filter(|link| link.whole == first.whole || is_sure(link)).collect();
    Some(Entry { span: start..span.end, links, continued })
}
