//! Closing the gaps that a change leaves in a text. Blank lines that the owner wrote stay.

use rustc_hash::FxHashSet;

use super::edit::splice;
use super::span::{Span, differing_lines, lines};

/// `after` without the blank lines that the change from `before` has brought together. `None` if there are none.
pub fn with_gaps_closed(before: &str, after: &str) -> Option<String> {
    if !may_have_new_gaps(before, after) {
        return None;
    }
    let spare = spare_blank_lines(before, after);
    if spare.is_empty() {
        return None;
    }
    Some(splice(after, spare.into_iter().map(|line| (line, String::new())).collect()))
}

/// Most changes take a line from the middle of a list, and a large index need not be read through for those.
fn may_have_new_gaps(before: &str, after: &str) -> bool {
    if after.len() >= before.len() {
        return false;
    }
    let [_, changed] = differing_lines(before, after);
    let line_above = after[..changed.start].lines().next_back();
    line_above.into_iter().chain(after[changed].lines()).any(|line| line.trim().is_empty())
}

/// Blank lines in a row, with the lines around them. Those are empty at either end of the text.
struct Gap<'a> {
    between: [&'a str; 2],
    lines: Vec<Span>,
}

fn gaps(text: &str) -> Vec<Gap<'_>> {
    let mut gaps = Vec::new();
    let mut above = "";
    let mut blank = Vec::new();
    for (span, line) in lines(text) {
        if line.trim().is_empty() {
            blank.push(span);
            continue;
        }
        if !blank.is_empty() {
            gaps.push(Gap { between: [above, line.trim_end()], lines: std::mem::take(&mut blank) });
        }
        above = line.trim_end();
    }
    gaps.push(Gap { between: [above, ""], lines: blank });
    gaps
}

/// Of each gap that is new, all lines but one, or all of them at the start or end of the text.
fn spare_blank_lines(before: &str, after: &str) -> Vec<Span> {
    let old_gaps = gaps(before);
    let kept_above: FxHashSet<_> = old_gaps.iter().map(|gap| (gap.between[0], gap.lines.len())).collect();
    let old_places: FxHashSet<_> = old_gaps.iter().map(|gap| gap.between).collect();
    let mut spare = Vec::new();
    for gap in gaps(after).into_iter().filter(|gap| !old_places.contains(&gap.between)) {
        if gap.between.contains(&"") {
            spare.extend(gap.lines);
        } else if !kept_above.contains(&(gap.between[0], gap.lines.len())) {
            spare.extend(gap.lines.into_iter().skip(1));
        }
    }
    spare
}
