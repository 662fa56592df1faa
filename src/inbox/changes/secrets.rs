//! Keeping secrets out of the record of what was seen, and in the notes.

use crate::diff;
use crate::rules::without_secrets;

pub fn hidden(text: &str) -> String {
    without_secrets(text).into_owned()
}

/// `seen`, with the secrets back in each line that `live` still has. So they are no change, and survive a revert.
pub fn put_back(seen: &str, live: &str) -> String {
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
