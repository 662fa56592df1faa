//! Taking only some of the differences between two texts.

use similar::DiffTag;

use super::compare::{operations, split_lines};
use crate::note::text::append_lines;

/// Changed lines with no unchanged line among them.
pub struct Hunk {
    /// Where it stands in the new text, counted from 1.
    pub line: usize,
    pub old_line: usize,
    pub removed: String,
    pub added: String,
}

enum Stretch {
    Same(String),
    Changed(Hunk),
}

fn stretches(old: &str, new: &str) -> Vec<Stretch> {
    let (old, new) = (split_lines(old), split_lines(new));
    let mut stretches = Vec::new();
    for (tag, in_old, in_new) in operations(&old, &new).iter().map(|step| step.as_tag_tuple()) {
        let (line, old_line) = (in_new.start + 1, in_old.start + 1);
        let (removed, added) = (old[in_old].concat(), new[in_new].concat());
        stretches.push(match tag {
            DiffTag::Equal => Stretch::Same(added),
            _ => Stretch::Changed(Hunk { line, old_line, removed, added }),
        });
    }
    stretches
}

pub fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    let changed = stretches(old, new).into_iter().filter_map(|stretch| match stretch {
        Stretch::Changed(hunk) => Some(hunk),
        Stretch::Same(_) => None,
    });
    changed.collect()
}

/// `old` with those of its [`hunks`] towards `new` that are taken. `is_taken` is given a hunk's place among them.
pub fn with_hunks(old: &str, new: &str, is_taken: impl Fn(usize) -> bool) -> String {
    let mut text = String::new();
    let mut place = 0;
    for stretch in stretches(old, new) {
        match stretch {
            Stretch::Same(lines) => push(&mut text, &lines),
            Stretch::Changed(hunk) => {
                push(&mut text, if is_taken(place) { &hunk.added } else { &hunk.removed });
                place += 1;
            }
        }
    }
    text
}

/// `old`, less the removed lines that are taken and with the added ones that are.
pub fn with_lines(old: &str, new: &str, is_taken: impl Fn(&str) -> bool) -> String {
    Comparison::of(old, new).with_lines(is_taken)
}

/// Two texts that are compared once, for a caller who takes many different sets of lines.
pub struct Comparison(Vec<Stretch>);

impl Comparison {
    pub fn of(old: &str, new: &str) -> Self {
        Self(stretches(old, new))
    }

    /// As [`with_lines`].
    pub fn with_lines(&self, is_taken: impl Fn(&str) -> bool) -> String {
        let mut text = String::new();
        for stretch in &self.0 {
            match stretch {
                Stretch::Same(lines) => push(&mut text, lines),
                Stretch::Changed(Hunk { removed, added, .. }) => {
                    let mut arriving = split_lines(added).into_iter().filter(|line| is_taken(line));
                    for line in split_lines(removed) {
                        // A line that arrives takes the place of one that goes, so that the order stays.
                        push(&mut text, if is_taken(line) { arriving.next().unwrap_or_default() } else { line });
                    }
                    arriving.for_each(|line| push(&mut text, line));
                }
            }
        }
        text
    }
}

/// What was a last line may have no line end.
fn push(text: &mut String, lines: &str) {
    if !lines.is_empty() && !text.is_empty() && !text.ends_with('\n') {
        *text = append_lines(text, "");
    }
    text.push_str(lines);
}
