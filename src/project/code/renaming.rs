//! Whether a commit renamed a definition.
//!
//! What now stands where a name was used proves nothing, since a call is often replaced by one to something else. So
//! the definition itself must be the same under the new name, and so must most of the lines that follow it.

use itertools::Itertools;

use super::definition::defined_in;
use super::words::{holds, whole_words};

/// How many lines after a definition are compared.
const LINES_COMPARED: usize = 6;

/// The name that `old` has in `after`. Both texts are the code of one file, line by line.
pub fn new_name<'a>(old: &str, before: &[&str], after: &[&'a str]) -> Option<&'a str> {
    let (at, _) = definitions(before).find(|(_, name)| *name == old)?;
    if definitions(after).any(|(_, name)| name == old) {
        return None;
    }
    let is_same = |(place, new): &(usize, &str)| {
        renamed(before[at], old, new) == after[*place]
            && has_same_body(&before[at + 1..], &after[place + 1..], old, new)
            && !before.iter().any(|line| holds(line, new))
    };
    definitions(after).filter(is_same).map(|(_, name)| name).unique().exactly_one().ok()
}

fn definitions<'a>(lines: &[&'a str]) -> impl Iterator<Item = (usize, &'a str)> {
    lines.iter().enumerate().filter_map(|(place, line)| Some((place, defined_in(line)?.0)))
}

/// The first line must match, since after a short body the rest belongs to the neighbours.
fn has_same_body(before: &[&str], after: &[&str], old: &str, new: &str) -> bool {
    let [before, after] = [before, after].map(|lines| {
        lines.iter().copied().filter(|line| line.contains(char::is_alphanumeric)).take(LINES_COMPARED).collect_vec()
    });
    let before = before.iter().map(|line| renamed(line, old, new)).collect_vec();
    let kept = before.iter().filter(|line| after.contains(&line.as_str())).count();
    before.first().map(String::as_str) == after.first().copied() && kept * 2 >= before.len()
}

fn renamed(line: &str, old: &str, new: &str) -> String {
    let mut renamed = line.to_owned();
    for start in whole_words(line, old).collect_vec().into_iter().rev() {
        renamed.replace_range(start..start + old.len(), new);
    }
    renamed
}
