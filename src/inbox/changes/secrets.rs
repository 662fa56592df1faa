//! Keeping secrets out of the record of what was seen, and in the notes.

use itertools::Itertools;

use crate::analysis::secret::{self, REDACTED};
use crate::diff;
use crate::note::text;
use crate::rules::without_secrets;

pub fn hidden(text: &str) -> String {
    without_secrets(text).into_owned()
}

/// `seen`, with the secrets that `live` still has. So they are no change, and survive a revert.
pub fn put_back(seen: &str, live: &str) -> String {
    let text = in_unchanged_lines(seen, live);
    if text.contains(REDACTED) { in_edited_lines(&text, live) } else { text }
}

/// Lines that were edited have kept their secrets if they have as many as before.
fn in_edited_lines(seen: &str, live: &str) -> String {
    let secrets = secret::find(live);
    let [old_starts, new_starts] =
        [seen, live].map(|whole| text::lines(whole).map(|(line, _)| line.start).collect_vec());
    let mut replacements = Vec::new();
    for hunk in diff::hunks(seen, live) {
        let (Some(old_start), Some(new_start)) = (old_starts.get(hunk.old_line - 1), new_starts.get(hunk.line - 1))
        else {
            continue;
        };
        let holes = hunk.removed.match_indices(REDACTED).map(|(at, _)| old_start + at);
        let holes = holes.map(|start| start..start + REDACTED.len()).collect_vec();
        let added = *new_start..new_start + hunk.added.len();
        let kept = secrets.iter().filter(|secret| added.contains(&secret.span.start));
        let values = kept.map(|secret| live[secret.span.clone()].to_owned()).collect_vec();
        if holes.len() == values.len() {
            replacements.extend(holes.into_iter().zip(values));
        }
    }
    text::splice(seen, replacements)
}

fn in_unchanged_lines(seen: &str, live: &str) -> String {
    let mut text = seen.to_owned();
    let mut done = 0;
    for hunk in diff::hunks(&without_secrets(live), live) {
        let (hidden, plain) = (lines(&hunk.removed), lines(&hunk.added));
        // A key of many lines is hidden in one.
        let pairs = if hidden.len() == plain.len() {
            hidden.into_iter().zip(plain).collect()
        } else {
            vec![(hunk.removed.trim_end(), hunk.added.trim_end())]
        };
        for (hidden, plain) in pairs {
            if let Some(start) = text[done..].find(hidden).map(|distance| done + distance) {
                text.replace_range(start..start + hidden.len(), plain);
                done = start + plain.len();
            }
        }
    }
    text
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().collect()
}
