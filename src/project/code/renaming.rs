//! Whether a commit renamed a definition.
//!
//! What now stands where a name was used proves nothing, since a call is often replaced by one to something else. So
//! the definition itself must be the same under the new name, and so must most of the lines that follow it.

use itertools::Itertools;

use super::parsed::Parsed;
use super::words::whole_words;

/// How many lines after a definition are compared.
const LINES_COMPARED: usize = 6;

/// The name that `old` has in `after`.
pub fn new_name<'a>(old: &str, before: &Parsed, after: &Parsed<'a>) -> Option<&'a str> {
    let (at, _) = before.definition_of(old).filter(|_| after.definition_of(old).is_none())?;
    let is_same = |(place, new): &&(usize, &str)| {
        before.definition_of(new).is_none()
            && renamed(before.lines[at], old, new) == after.lines[*place]
            && has_same_body(&before.lines[at + 1..], &after.lines[place + 1..], old, new)
            && before.line_holding(new).is_none()
    };
    after.definitions.iter().filter(is_same).map(|(_, name)| *name).unique().exactly_one().ok()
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

pub fn renamed(line: &str, old: &str, new: &str) -> String {
    let mut renamed = line.to_owned();
    for start in whole_words(line, old).collect_vec().into_iter().rev() {
        renamed.replace_range(start..start + old.len(), new);
    }
    renamed
}
