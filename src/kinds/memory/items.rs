//! The blocks of text in an index that are no pointers.

use super::load;
use crate::note::entry::entry_at;
use crate::note::fact::Fact;
use crate::note::outline::list_marker;
use crate::note::text::Span;
use crate::note::{Hash, Note};

/// A paragraph, a bullet with all under it, a table or a code block.
pub struct Item {
    pub span: Span,
    /// Where its heading starts.
    pub section: Option<usize>,
}

impl Item {
    pub fn hash(&self, top: &Note) -> Hash {
        Hash::of(top.at(&self.span).trim_end())
    }

    pub fn facts<'a>(&self, top: &'a Note) -> &'a [Fact] {
        let before = |offset| top.facts().partition_point(|fact| fact.span.start < offset);
        &top.facts()[before(self.span.start)..before(self.span.end)]
    }
}

/// What the index holds besides headings, comments and entries.
pub fn items(top: &Note) -> Vec<Item> {
    let outline = top.outline();
    let mut blocks: Vec<(Span, bool)> = Vec::new();
    for (_, span) in load::loaded_lines(top) {
        let line = top.at(&span);
        let in_code = outline.code_block_at(span.start).is_some();
        if (line.trim().is_empty() && !in_code) || outline.heading_at(span.start).is_some() {
            continue;
        }
        let is_entry = entry_at(top, span.clone()).is_some();
        let is_indented = line.starts_with([' ', '\t']);
        let joins = |(last, was_entry): &(Span, bool)| match list_marker(line).filter(|_| !in_code) {
            Some(_) => is_indented && !was_entry && top.text[last.end..span.start].trim().is_empty(),
            None => last.end == span.start && (!was_entry || is_indented || line.starts_with('|')),
        };
        match blocks.last_mut().filter(|last| joins(last)) {
            Some((last, was_entry)) => (last.end, *was_entry) = (span.end, *was_entry || is_entry),
            None => blocks.push((span, is_entry)),
        }
    }
    let section = |span: &Span| outline.above(span.start).next().map(|heading| heading.span.start);
    blocks
        .into_iter()
        .filter(|(_, has_entry)| !has_entry)
        .map(|(span, _)| Item { section: section(&span), span })
        .collect()
}
