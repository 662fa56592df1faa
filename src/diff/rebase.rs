//! A three-way merge that refuses only a real overlap.
//!
//! The usual merge also refuses changes on adjacent lines, and two appends. In an index
//! that an agent adds to all day, those are the common case.

use std::ops::Range;

use similar::{DiffOp, DiffTag};

use crate::note::text;

/// Both sides changed the same text, at this line of the live file.
#[derive(Debug, PartialEq)]
pub struct Overlap {
    pub line: usize,
}

struct Hunk<'a> {
    base: Range<usize>,
    lines: &'a [&'a str],
    /// Where `lines` start in their own file.
    at: usize,
}

/// Makes the change from `base` to `changed` in `live`, which also descends from `base`.
pub fn rebase(base: &str, changed: &str, live: &str) -> Result<String, Overlap> {
    if live == base || live == changed {
        return Ok(changed.to_owned());
    }
    // A last line that gains its line end is still the same line.
    let ended = [base, changed, live].map(|text| text::append_lines(text, ""));
    let [base_lines, changed_lines, live_lines] = [0, 1, 2].map(|side| super::split(&ended[side]));
    let theirs = hunks(&base_lines, &live_lines);
    let mut all = Vec::new();
    for ours in hunks(&base_lines, &changed_lines) {
        if theirs.iter().any(|other| other.base == ours.base && other.lines == ours.lines) {
            continue;
        }
        // Lines put into the middle of a removed stretch are kept; only a line that both touch is an overlap.
        let touches =
            |other: &&Hunk| !other.base.is_empty() && !ours.base.is_empty() && text::overlap(&other.base, &ours.base);
        if let Some(other) = theirs.iter().find(touches) {
            return Err(Overlap { line: other.at + 1 });
        }
        all.push(ours);
    }
    all.extend(theirs);
    all.sort_by_key(|hunk| (hunk.base.start, !hunk.base.is_empty()));
    let mut merged = String::new();
    let mut at = 0;
    for hunk in all {
        merged.extend(base_lines[at..hunk.base.start.max(at)].iter().chain(hunk.lines).copied());
        at = at.max(hunk.base.end);
    }
    merged.extend(base_lines[at..].iter().copied());
    let deciding = if live.ends_with('\n') == base.ends_with('\n') { changed } else { live };
    if !deciding.is_empty() && !deciding.ends_with('\n') {
        let kept = merged.strip_suffix(text::line_end(&merged)).map_or(merged.len(), str::len);
        merged.truncate(kept);
    }
    Ok(merged)
}

fn hunks<'a>(base: &[&str], side: &'a [&'a str]) -> Vec<Hunk<'a>> {
    let mut hunks = Vec::new();
    for (tag, from, to) in super::ops(base, side).iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Replace && from.len() == to.len() {
            hunks.extend(from.zip(to).map(|(from, at)| Hunk { base: from..from + 1, lines: &side[at..=at], at }));
        } else if tag != DiffTag::Equal {
            hunks.push(Hunk { base: from, at: to.start, lines: &side[to] });
        }
    }
    hunks
}
