//! Text of a memory index that one note already says.
//!
//! A list is held whole or not at all. With some of its items gone, the rest would look complete.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::analysis::loss::Homes;
use crate::kinds::memory::items::Item;
use crate::note::Note;
use crate::note::entry::entry_at;
use crate::note::fact::Fact;
use crate::note::outline::list_marker;
use crate::note::text::{self, Span};
use crate::rules::Pass;
use crate::store::Role;

/// In terms. A smaller block is found in some note by chance.
const SMALLEST_HELD_TEXT: usize = 4;

/// Blocks of the index that one note already says.
pub struct HeldText<'a> {
    pub note: &'a Note,
    /// Where the note says the first of them.
    pub home: &'a Fact,
    /// Never empty.
    pub items: Vec<Item>,
}

/// The blocks that a note already holds, by the path of that note, and the rest.
pub fn part<'a>(pass: &Pass<'a>, index: &Note, items: Vec<Item>) -> (Vec<HeldText<'a>>, Vec<Item>) {
    let homes = Homes::of(pass.notes(&[Role::Note]));
    let mut held = BTreeMap::new();
    let mut rest = Vec::new();
    for list in items.chunk_by(|a, b| is_one_list(index, &a.span, &b.span)) {
        let holders: Option<Vec<_>> = list.iter().map(|item| holder_of(index, item, &homes)).collect();
        let holders = holders.filter(|holders| holders.iter().map(|(note, _)| &note.path).all_equal());
        match holders.as_deref() {
            Some(&[(note, home), ..]) if !has_other_items(pass, index, list, note) => {
                let text = held.entry(&note.path).or_insert(HeldText { note, home, items: Vec::new() });
                text.items.extend_from_slice(list);
            }
            _ => rest.extend_from_slice(list),
        }
    }
    (held.into_values().collect(), rest)
}

/// Whether the block at `second` goes on from that at `first`: as the next bullet, or as what a colon announces.
fn is_one_list(index: &Note, first: &Span, second: &Span) -> bool {
    let is_bullet = |span| list_marker(index.at(span)).is_some();
    let announces = text::is_lead_in(index.at(first));
    index.text[first.end..second.start].trim().is_empty() && (announces || (is_bullet(first) && is_bullet(second)))
}

/// Whether a bullet that stays is next to `list`. A pointer counts only under a heading, and if it leads elsewhere.
fn has_other_items(pass: &Pass, index: &Note, list: &[Item], holder: &Note) -> bool {
    let whole = list[0].span.start..list[list.len() - 1].span.end;
    let above = text::lines(&index.text[..whole.start]).map(|(line, _)| line);
    let below = text::lines(&index.text[whole.end..]).map(|(line, _)| whole.end + line.start..whole.end + line.end);
    let has_text = |line: &Span| !index.at(line).trim().is_empty();
    let neighbours = [above.filter(has_text).last(), below.into_iter().find(has_text)];
    neighbours.into_iter().flatten().any(|line| match entry_at(index, line.clone()) {
        Some(entry) => {
            index.outline().section_at(line.start).is_some()
                && !pass.live.names().leads_to(index, entry.links[0], &holder.path)
        }
        None => list_marker(index.at(&line)).is_some() || index.at(&line).starts_with([' ', '\t']),
    })
}

/// The one note that says all of a block, with the place of its first fact there.
fn holder_of<'a>(index: &Note, item: &Item, homes: &Homes<'a>) -> Option<(&'a Note, &'a Fact)> {
    if item.size(index) < SMALLEST_HELD_TEXT || !index.links_in(&item.span).is_empty() {
        return None;
    }
    let found: Vec<_> = item.facts(index).iter().map(|fact| homes.find(fact, 1.0)).collect::<Option<_>>()?;
    if !found.iter().map(|(note, _)| &note.path).all_equal() {
        return None;
    }
    found.first().copied()
}
