//! Where the label and the target lie within a link whose extent is known.
//!
//! The markdown parser tells what a link means, but not which bytes spell it, and only those may be replaced.

use crate::note::text::Span;

/// The marks around a link's title.
const TITLE_MARKS: [(char, char); 3] = [('"', '"'), ('\'', '\''), ('(', ')')];

pub struct Parts {
    pub label: Span,
    pub target: Span,
}

/// The parts of `[label](target "title")`. `None` if it leads to no local file.
pub fn of_inline(text: &str, whole: &Span, label_end: usize) -> Option<Parts> {
    let target = destination(text, label_end + "](".len()..whole.end - ")".len())?;
    Some(Parts { label: label(text, whole, label_end)?, target: local_path(text, target)? })
}

/// The parts of `[label]: target "title"`, whatever it leads to.
pub fn of_definition(text: &str, whole: &Span) -> Option<Parts> {
    let label_end = whole.start + text[whole.clone()].find("]:")?;
    let target = destination(text, label_end + "]:".len()..whole.end)?;
    Some(Parts { label: label(text, whole, label_end)?, target })
}

/// The parts of `[[target#section|label]]`. In a table the bar is written `\|`.
pub fn of_wiki(text: &str, whole: &Span) -> Option<Parts> {
    let inside = text[whole.clone()].strip_prefix("[[")?.strip_suffix("]]")?;
    if inside.contains(['[', ']', '\n']) {
        return None;
    }
    let end = whole.end - "]]".len();
    let target = name_in(text, end - inside.len()..end);
    let label = match inside.split_once('|') {
        Some((_, label)) => end - label.len()..end,
        None => target.clone(),
    };
    if target.is_empty() { None } else { Some(Parts { label, target }) }
}

/// `name#section|label` without all that follows the name.
pub fn name_in(text: &str, written: Span) -> Span {
    let name = text[written.clone()].split(['#', '|']).next().unwrap_or_default();
    written.start..written.start + name.trim_end_matches(['\\', ' ']).len()
}

/// What stands between the first bracket of `whole` and `label_end`.
pub fn label(text: &str, whole: &Span, label_end: usize) -> Option<Span> {
    let bracket = text.get(whole.start..label_end)?.find('[')?;
    Some(whole.start + bracket + "[".len()..label_end)
}

/// `written` without its title, its angle brackets and the white space around it.
fn destination(text: &str, written: Span) -> Option<Span> {
    let from_start = text.get(written.clone())?.trim_start();
    let start = written.end - from_start.len();
    if let Some(bracketed) = from_start.strip_prefix('<') {
        let start = start + "<".len();
        return Some(start..start + bracketed.find('>')?);
    }
    Some(start..start + without_title(from_start.trim_end()).len())
}

fn without_title(written: &str) -> &str {
    for (opening, closing) in TITLE_MARKS {
        if !written.ends_with(closing) {
            continue;
        }
        for (at, _) in written.match_indices(opening) {
            if written[..at].ends_with(char::is_whitespace) {
                return written[..at].trim_end();
            }
        }
    }
    written
}

/// `target` without its fragment or query. `None` for a URL, an absolute path, or a place in the same file.
pub fn local_path(text: &str, target: Span) -> Option<Span> {
    let path = text[target.clone()].split(['#', '?']).next().unwrap_or_default();
    let has_scheme = path.split('/').next().is_some_and(|first_part| first_part.contains(':'));
    if path.is_empty() || has_scheme || path.starts_with(['/', '~']) || path.contains('"') {
        return None;
    }
    Some(target.start..target.start + path.len())
}
