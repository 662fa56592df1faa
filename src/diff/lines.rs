//! Which lines differ between two texts, for a reader.

use std::collections::HashSet;

use similar::{DiffOp, DiffTag};

use super::compare::{operations, split_lines};

/// A line with fewer bytes, such as a fence or a short heading, may well be removed here and added there by chance.
const SHORTEST_MOVED_LINE: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Same,
    Removed,
    Added,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub sign: Sign,
    /// The line's number in the old text, counted from 1.
    pub old: Option<usize>,
    /// The line's number in the new text, counted from 1.
    pub new: Option<usize>,
    /// Without its line end.
    pub text: String,
}

impl Line {
    fn same(old_index: usize, new_index: usize, text: &str) -> Self {
        Self { sign: Sign::Same, old: Some(old_index + 1), new: Some(new_index + 1), text: without_line_end(text) }
    }

    fn removed(old_index: usize, text: &str) -> Self {
        Self { sign: Sign::Removed, old: Some(old_index + 1), new: None, text: without_line_end(text) }
    }

    fn added(new_index: usize, text: &str) -> Self {
        Self { sign: Sign::Added, old: None, new: Some(new_index + 1), text: without_line_end(text) }
    }
}

fn without_line_end(line: &str) -> String {
    line.strip_suffix("\r\n").or_else(|| line.strip_suffix('\n')).unwrap_or(line).to_owned()
}

/// Every line of both texts, in reading order.
pub fn lines(old: &str, new: &str) -> Vec<Line> {
    let mut old = split_lines(old);
    let new = split_lines(new);
    // A last line that gains its line end only so that more can follow has not changed.
    if let Some(old_last) = old.last_mut()
        && let Some(ended) = with_gained_line_end(old_last, &new)
    {
        *old_last = ended;
    }
    let mut lines = Vec::new();
    for (tag, in_old, in_new) in operations(&old, &new).iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Equal {
            let indexes = in_old.zip(in_new);
            lines.extend(indexes.map(|(old_index, new_index)| Line::same(old_index, new_index, old[old_index])));
        } else {
            lines.extend(in_old.map(|index| Line::removed(index, old[index])));
            lines.extend(in_new.map(|index| Line::added(index, new[index])));
        }
    }
    lines
}

/// What [`lines`] gives for a text and itself.
pub fn unchanged_lines(text: &str) -> impl Iterator<Item = Line> {
    split_lines(text).into_iter().enumerate().map(|(index, line)| Line::same(index, index, line))
}

/// The line of `new` that is `old_last` with a line end, if `old_last` had none and is no longer the last line.
fn with_gained_line_end<'a>(old_last: &str, new: &[&'a str]) -> Option<&'a str> {
    let (new_last, earlier) = new.split_last()?;
    if old_last.ends_with('\n') || *new_last == old_last {
        return None;
    }
    earlier.iter().copied().rfind(|line| line.trim_end_matches(['\r', '\n']) == old_last)
}

/// The lines that are removed in one place and added in another, trimmed.
pub fn moved<'a>(lines: impl Iterator<Item = &'a Line> + Clone) -> HashSet<String> {
    let removed: HashSet<_> =
        trimmed_texts(lines.clone(), Sign::Removed).filter(|text| text.len() >= SHORTEST_MOVED_LINE).collect();
    trimmed_texts(lines, Sign::Added).filter(|text| removed.contains(text)).map(str::to_owned).collect()
}

fn trimmed_texts<'a>(lines: impl Iterator<Item = &'a Line>, sign: Sign) -> impl Iterator<Item = &'a str> {
    lines.filter(move |line| line.sign == sign).map(|line| line.text.trim())
}
