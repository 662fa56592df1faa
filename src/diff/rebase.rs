//! A three-way merge that refuses only a real overlap.
//!
//! The usual merge also refuses changes on adjacent lines, and two appends. In an index
//! that an agent adds to all day, those are the common case.
//!
//! "Ours" is the change that is being carried over, and "theirs" is what others have done to the live file.

use std::ops::Range;

use similar::{DiffOp, DiffTag};

use super::compare::{operations, split_lines};
use crate::note::text;

/// Both sides changed the same text, at this line of the live file.
#[derive(Debug, PartialEq)]
pub struct Overlap {
    pub line: usize,
}

/// One stretch of the base, and the lines that one side has in its place.
struct Hunk<'a> {
    /// Line indexes. Empty for an insertion.
    base: Range<usize>,
    lines: &'a [&'a str],
    /// The index at which `lines` start in their own file.
    start_in_side: usize,
}

impl Hunk<'_> {
    fn is_insertion(&self) -> bool {
        self.base.is_empty()
    }

    fn is_same_change_as(&self, other: &Self) -> bool {
        self.base == other.base && self.lines == other.lines
    }

    /// Whether both change one line of the base. Lines put into the middle of a removed stretch are simply kept.
    fn overlaps(&self, other: &Self) -> bool {
        !self.is_insertion() && !other.is_insertion() && text::overlap(&self.base, &other.base)
    }
}

/// Makes the change from `base` to `changed` in `live`, which also descends from `base`.
pub fn rebase(base: &str, changed: &str, live: &str) -> Result<String, Overlap> {
    if live == base || live == changed {
        return Ok(changed.to_owned());
    }
    // A last line that gains its line end is still the same line.
    let mut merged =
        merge_whole_lines(&with_last_line_ended(base), &with_last_line_ended(changed), &with_last_line_ended(live))?;
    if should_end_mid_line(base, changed, live)
        && let Some(unended) = merged.strip_suffix(text::line_end(&merged))
    {
        merged.truncate(unended.len());
    }
    Ok(merged)
}

fn with_last_line_ended(text: &str) -> String {
    text::append_lines(text, "")
}

/// Whether the merge should lack its last line end. `changed` decides that, unless `live` has added or removed it.
fn should_end_mid_line(base: &str, changed: &str, live: &str) -> bool {
    let deciding = if live.ends_with('\n') == base.ends_with('\n') { changed } else { live };
    !deciding.is_empty() && !deciding.ends_with('\n')
}

fn merge_whole_lines(base: &str, changed: &str, live: &str) -> Result<String, Overlap> {
    let base = split_lines(base);
    let changed = split_lines(changed);
    let live = split_lines(live);
    let combined = combine(hunks(&base, &changed), hunks(&base, &live))?;
    Ok(apply(&base, &combined))
}

fn hunks<'a>(base: &[&str], side: &'a [&'a str]) -> Vec<Hunk<'a>> {
    let mut hunks = Vec::new();
    for (tag, in_base, in_side) in operations(base, side).iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Replace && in_base.len() == in_side.len() {
            // Lines that are replaced one for one get a hunk each, since the other side may have made only some of
            // the same changes.
            for (old, new) in in_base.zip(in_side) {
                hunks.push(Hunk { base: old..old + 1, start_in_side: new, lines: &side[new..=new] });
            }
        } else if tag != DiffTag::Equal {
            hunks.push(Hunk { base: in_base, start_in_side: in_side.start, lines: &side[in_side] });
        }
    }
    hunks
}

/// The hunks of both sides, in the order of the base. A change that both made is there once.
fn combine<'a>(ours: Vec<Hunk<'a>>, theirs: Vec<Hunk<'a>>) -> Result<Vec<Hunk<'a>>, Overlap> {
    let mut combined = Vec::new();
    for our in ours {
        if theirs.iter().any(|their| their.is_same_change_as(&our)) {
            continue;
        }
        if let Some(their) = theirs.iter().find(|their| their.overlaps(&our)) {
            return Err(Overlap { line: their.start_in_side + 1 });
        }
        combined.push(our);
    }
    combined.extend(theirs);
    // At one place, insertions come first. The sort is stable, so ours come before theirs.
    combined.sort_by_key(|hunk| (hunk.base.start, !hunk.is_insertion()));
    Ok(combined)
}

fn apply(base: &[&str], hunks: &[Hunk]) -> String {
    let mut merged = String::new();
    let mut done_until = 0;
    for hunk in hunks {
        if hunk.base.start > done_until {
            merged.extend(base[done_until..hunk.base.start].iter().copied());
        }
        merged.extend(hunk.lines.iter().copied());
        done_until = done_until.max(hunk.base.end);
    }
    merged.extend(base[done_until..].iter().copied());
    merged
}
