//! Differences between two texts: to show them, and to carry them over to a third.

mod rebase;
mod words;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag, TextDiff};

pub use rebase::rebase;
pub use words::changed_words;

/// After this a diff is still right, but may be longer than it need be.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Same,
    Removed,
    Added,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub sign: Sign,
    /// 1-based numbers on each side.
    pub old: Option<usize>,
    pub new: Option<usize>,
    /// Without its line end.
    pub text: String,
}

fn ops<T: Ord + std::hash::Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(Instant::now() + PATIENCE))
}

fn split(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Every line of both texts, in reading order.
pub fn lines(old: &str, new: &str) -> Vec<Line> {
    let (mut old, new) = (split(old), split(new));
    // A last line that gains its line end only so that more can follow has not changed.
    if let Some(last) = old.last_mut().filter(|last| !last.ends_with('\n')) {
        let followed = new.iter().rev().skip(1).find(|line| line.trim_end_matches(['\r', '\n']) == *last);
        *last = followed.filter(|_| new.last() != Some(last)).unwrap_or(last);
    }
    let line = |sign, old: Option<usize>, new: Option<usize>, text: &str| Line {
        sign,
        old: old.map(|at| at + 1),
        new: new.map(|at| at + 1),
        text: text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).unwrap_or(text).to_owned(),
    };
    let mut lines = Vec::new();
    for (tag, from, to) in ops(&old, &new).iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Equal {
            lines.extend(from.zip(to).map(|(from, to)| line(Sign::Same, Some(from), Some(to), old[from])));
        } else {
            lines.extend(from.map(|at| line(Sign::Removed, Some(at), None, old[at])));
            lines.extend(to.map(|at| line(Sign::Added, None, Some(at), new[at])));
        }
    }
    lines
}

/// The lines that are removed in one place and added in another.
pub fn moved<'a>(lines: impl Iterator<Item = &'a Line> + Clone) -> HashSet<String> {
    let with = |sign| lines.clone().filter(move |line| line.sign == sign).map(|line| line.text.trim());
    let removed: HashSet<_> = with(Sign::Removed).filter(|text| text.len() >= 12).collect();
    with(Sign::Added).filter(|text| removed.contains(text)).map(str::to_owned).collect()
}

/// A patch in the unified format.
pub fn unified(old: &str, new: &str, old_name: &str, new_name: &str) -> String {
    let (old, new) = (split(old), split(new));
    let mut config = TextDiff::configure();
    let diff = config.algorithm(Algorithm::Patience).timeout(PATIENCE).newline_terminated(true).diff_slices(&old, &new);
    format!("--- {old_name}\n+++ {new_name}\n{}", diff.unified_diff())
}
