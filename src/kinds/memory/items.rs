//! The blocks of text in an index that point to no note, and so could be extracted into notes of their own.
//!
//! A block is taken whole. If one of its lines is an entry, it is no item, so extracting never takes a pointer away.

use super::load;
use crate::note::entry::entry_at;
use crate::note::fact::Fact;
use crate::note::outline::list_marker;
use crate::note::text::Span;
use crate::note::{Hash, Note};

/// A paragraph, a bullet with all under it, a table or a code block.
#[derive(Clone)]
pub struct Item {
    pub span: Span,
    /// Where its heading starts.
    pub section: Option<usize>,
}

impl Item {
    /// Names the item by its text, which stays the same when other lines of the index come and go.
    pub fn hash(&self, top: &Note) -> Hash {
        Hash::of(top.at(&self.span).trim_end())
    }

    /// In terms.
    pub fn size(&self, top: &Note) -> usize {
        self.facts(top).iter().map(Fact::size).sum()
    }

    /// The facts of the index that start within the item.
    pub fn facts<'a>(&self, top: &'a Note) -> &'a [Fact] {
        let facts = top.facts();
        let first = facts.partition_point(|fact| fact.span.start < self.span.start);
        let end = facts.partition_point(|fact| fact.span.start < self.span.end);
        &facts[first..end]
    }
}

/// What the index holds besides headings, comments and entries.
pub fn items(top: &Note) -> Vec<Item> {
    let without_entries = blocks(top).into_iter().filter(|block| !block.has_entry);
    without_entries.map(|block| Item { section: section_start(top, block.span.start), span: block.span }).collect()
}

/// Where the nearest heading above `offset` starts.
pub fn section_start(top: &Note, offset: usize) -> Option<usize> {
    let heading = top.outline().above(offset).next()?;
    Some(heading.span.start)
}

/// Lines that belong together.
struct Block {
    span: Span,
    has_entry: bool,
    opens_with_entry: bool,
}

fn blocks(top: &Note) -> Vec<Block> {
    let outline = top.outline();
    let mut blocks: Vec<Block> = Vec::new();
    for (_, line) in load::loaded_lines(top) {
        let is_gap = top.at(&line).trim().is_empty() && outline.code_block_at(line.start).is_none();
        if is_gap || outline.heading_at(line.start).is_some() {
            continue;
        }
        let is_entry = entry_at(top, line.clone()).is_some();
        match blocks.last_mut() {
            Some(block) if block.is_continued_by(top, &line) => {
                block.span.end = line.end;
                block.has_entry |= is_entry;
            }
            _ => blocks.push(Block { span: line, has_entry: is_entry, opens_with_entry: is_entry }),
        }
    }
    blocks
}

impl Block {
    fn is_continued_by(&self, top: &Note, line: &Span) -> bool {
        let text = top.at(line);
        let is_indented = text.starts_with([' ', '\t']);
        let is_bullet = list_marker(text).is_some() && top.outline().code_block_at(line.start).is_none();
        if is_bullet {
            // A bullet under an entry is a block of its own, so that it can be extracted while the entry stays.
            // After a wrapped line, a "+" or "-" may only be where the sentence goes on.
            let is_under_entry = self.opens_with_entry && top.at(&self.span).lines().nth(1).is_none();
            return is_indented && !is_under_entry && top.text[self.span.end..line.start].trim().is_empty();
        }
        if self.span.end != line.start {
            return false;
        }
        // An entry goes on only in a wrapped line, or in the next row of its table.
        !self.has_entry || is_indented || text.starts_with('|')
    }
}
