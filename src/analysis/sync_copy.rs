//! The copies that a sync tool leaves beside a note when two machines have changed it.
//!
//! A file is a copy only while the note that it was made from exists. A name that a person could have chosen too, such
//! as `phase 2.md`, is not enough: the text must also show that the two were once one note.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::note::text::pattern;
use crate::note::{Note, NotePath};
use crate::store::Snapshot;

/// What only a sync tool adds to a name: Syncthing; ownCloud; Synology; then Dropbox, Nextcloud, Seafile and Drive.
static TOOLS_SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)^(?:\.sync-conflict-\d{8}-\d{6}|_conflict-\d{8}-\d{6}|_[ -~]+-\d{6}-\d{4}_[a-z]*conflict",
        r"| ?[(\[](?u:.*)(?:conflicted copy|sfconflict|case conflict|sync conflict)| ?\[conflict(?: \d+)?\]$)",
    ))
});

/// What a tool may have added: anything in brackets, in any language; a number; "copy"; or the name of a machine.
static POSSIBLE_SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?: ?[(\[].+[)\]]| [0-9]{1,2}| copy(?: [0-9]+)?| - .+|-[A-Z].{3,}|\.(?i-u:conflict).*)+$")
});

/// A suffix starts with one of these.
const SEPARATORS: [char; 6] = [' ', '(', '[', '.', '-', '_'];

/// The note of which `path` is a sync tool's copy. For a copy of a copy, that is the note with the real name.
pub fn original_of(path: &NotePath, live: &Snapshot) -> Option<NotePath> {
    let stem = path.stem();
    if !may_have_suffix(stem) {
        return None;
    }
    let copy = live.get(path)?;
    let extension = &path.file_name()[stem.len()..];
    for (at, _) in stem.match_indices(SEPARATORS) {
        let (name, suffix) = stem.split_at(at);
        let Some(original) = live.get(&path.resolve(&format!("{name}{extension}"))?) else { continue };
        if TOOLS_SUFFIX.is_match(suffix) || (POSSIBLE_SUFFIX.is_match(suffix) && were_one_note(original, copy)) {
            return Some(original.path.clone());
        }
    }
    None
}

/// A quick test that nearly every name fails.
fn may_have_suffix(stem: &str) -> bool {
    stem.contains(|c: char| c.is_ascii_uppercase() || matches!(c, ' ' | '(' | '[')) || stem.contains("conflict")
}

/// They call themselves the same, or have no names and half of their lines in common.
fn were_one_note(original: &Note, copy: &Note) -> bool {
    let own_name = original.field("name").or(original.field("title")).or(original.heading());
    if own_name != copy.field("name").or(copy.field("title")).or(copy.heading()) {
        return false;
    }
    let lines = lines_of(original);
    let lines_of_copy = lines_of(copy);
    let shared = lines.intersection(&lines_of_copy).count();
    own_name.is_some() || (shared > 0 && shared * 2 >= lines.len().min(lines_of_copy.len()))
}

fn lines_of(note: &Note) -> FxHashSet<&str> {
    note.body().lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn original(name: &str, text: &str) -> Option<NotePath> {
        let mut live = Snapshot::default();
        live.put(&NotePath::known("drip-line.md"), "# Drip line\n\nFlush it in May.\n");
        live.put(&NotePath::known(name), text);
        original_of(&NotePath::known(name), &live)
    }

    #[test]
    fn a_name_that_only_a_tool_gives_is_enough() {
        for name in [
            "drip-line.sync-conflict-20260301-081500-K3JD8SL.md",
            "drip-line (Ada's conflicted copy 2026-03-01).md",
            "drip-line (conflicted copy 2026-03-01 081500).md",
            "drip-line_conflict-20260301-081500.md",
            "drip-line_shed_Mar-01-081500-2026_Conflict.md",
            "drip-line[Conflict].md",
        ] {
            assert_eq!(original(name, "Other words."), Some(NotePath::known("drip-line.md")), "{name}");
        }
    }

    #[test]
    fn any_other_name_needs_the_text_too() {
        for name in [
            "drip-line (1).md",
            "drip-line 2.md",
            "drip-line 2 (1).md",
            "drip-line copy.md",
            "drip-line - Kopie.md",
            "drip-line-DESKTOP-4F7Q2LM.md",
            "drip-line (copie en conflit de Ada 2026-03-01).md",
        ] {
            assert!(original(name, "# Drip line\n\nFlush it in June.\n").is_some(), "{name}");
            assert_eq!(original(name, "# The second line\n\nFlush it in May.\n"), None, "{name}");
        }
    }

    #[test]
    fn a_longer_name_is_no_copy_and_nor_is_one_without_an_original() {
        for name in ["drip-line-2.md", "drip-line-conflicts.md", "pump (1).md"] {
            assert_eq!(original(name, "# Drip line\n\nFlush it in May.\n"), None, "{name}");
        }
    }
}
