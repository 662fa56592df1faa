//! Each kind of work: its store, its commands, and how to tell that it was done.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::stores;
use crate::project::Project;

type Commands = &'static [&'static [&'static str]];

const DREAM: Commands = &[&["dream"]];
const ACCEPT_ALL: Commands = &[&["dream", "--limit", "0"], &["accept", "--all", "--yes"]];
const REVERT_ALL: Commands = &[&["revert", "--all"]];

pub struct Case {
    pub name: &'static str,
    /// The smaller of the two sizes.
    pub size: usize,
    pub write: fn(&Project, usize) -> Result<()>,
    /// The commands that come first, and are not timed.
    pub untimed: Commands,
    pub timed: Commands,
    /// How many pieces of the work the project shows afterwards. A time counts only if that is the size.
    pub done: fn(&Project) -> Result<usize>,
}

pub const CASES: [Case; 17] = [
    Case {
        name: "TODO sections in one note",
        size: 1000,
        write: |project, size| stores::one_note(project, size, |n| format!("## TODO (2026-01-01)\n- Water row {n}.\n")),
        untimed: &[],
        timed: DREAM,
        done: |project| findings(project, "stale-work"),
    },
    Case {
        name: "Dead pointers in one index",
        size: 2000,
        write: |project, size| stores::one_note(project, size, |n| format!("See [x](gone{n}.md) for row {n}.\n")),
        untimed: &[],
        timed: DREAM,
        done: |project| findings(project, "index-dead-pointer"),
    },
    Case {
        name: "Dead links in one note",
        size: 2000,
        write: |project, size| stores::one_note(project, size, |n| format!("Water row {n} as in [x](gone{n}.md).\n")),
        untimed: &[],
        timed: DREAM,
        done: |project| findings(project, "broken-link"),
    },
    Case {
        name: "Links in one note",
        size: 8000,
        write: |project, size| stores::one_note(project, size, |n| format!("See [[n0]] for row {n}.\n")),
        untimed: &[],
        timed: DREAM,
        done: |project| Ok(project.listed(&["search", "[[n0]]"], "matches")?.len()),
    },
    Case {
        name: "Secrets in one note",
        size: 1000,
        write: |project, size| stores::one_note(project, size, stores::with_a_secret),
        untimed: &[],
        timed: DREAM,
        done: |project| findings(project, "secret"),
    },
    Case {
        name: "Dead names in one note",
        size: 500,
        write: stores::dead_names,
        untimed: &[],
        timed: DREAM,
        done: |project| findings(project, "dead-name"),
    },
    Case {
        name: "Wiki pages",
        size: 500,
        write: stores::wiki,
        untimed: &[],
        timed: DREAM,
        done: |project| Ok(project.listed(&["notes"], "notes")?.len()),
    },
    Case {
        name: "Merges, dreamt and accepted",
        size: 100,
        write: stores::twins,
        untimed: &[],
        timed: ACCEPT_ALL,
        done: |project| decisions(project, "accepted", "merge"),
    },
    Case {
        name: "Merges undone",
        size: 100,
        write: stores::twins,
        untimed: ACCEPT_ALL,
        timed: &[&["undo"]],
        done: |project| decisions(project, "undone", "merge"),
    },
    Case {
        name: "Edits reverted",
        size: 200,
        write: stores::changed,
        untimed: &[],
        timed: REVERT_ALL,
        done: |project| decisions(project, "accepted", "revert"),
    },
    Case {
        name: "New notes and their index lines, shown by `changes`",
        size: 100,
        write: stores::added,
        untimed: &[],
        timed: &[&["changes"]],
        done: |project| Ok(project.listed(&["changes"], "changes")?.len()),
    },
    Case {
        name: "New notes and their index lines, kept",
        size: 100,
        write: stores::added,
        untimed: &[],
        timed: &[&["keep", "--all"]],
        done: |project| decisions(project, "accepted", "keep"),
    },
    Case {
        name: "New notes and their index lines, reverted",
        size: 100,
        write: stores::added,
        untimed: &[],
        timed: REVERT_ALL,
        done: |project| decisions(project, "accepted", "revert"),
    },
    Case {
        name: "Deleted notes and their index lines, put back",
        size: 100,
        write: stores::deleted,
        untimed: &[],
        timed: REVERT_ALL,
        done: |project| decisions(project, "accepted", "revert"),
    },
    Case {
        name: "Redactions cleared by `gc`",
        size: 300,
        write: stores::secrets,
        untimed: ACCEPT_ALL,
        timed: &[&["gc"]],
        done: cleared_redactions,
    },
    Case {
        name: "Stores in `status`",
        size: 200,
        write: stores::stores,
        untimed: &[],
        timed: &[&["--everywhere", "status"]],
        done: |project| Ok(project.listed(&["--everywhere", "status"], "stores")?.len()),
    },
    Case {
        name: "Stores dreamt and accepted",
        size: 30,
        write: stores::stores,
        untimed: &[],
        timed: &[&["--everywhere", "dream"], &["--everywhere", "accept", "--all", "--yes"]],
        done: |project| Ok(project.listed(&["--everywhere", "log"], "entries")?.len()),
    },
];

fn findings(project: &Project, rule: &str) -> Result<usize> {
    Ok(project.listed(&["check", "--rule", rule], "findings")?.len())
}

fn decisions(project: &Project, decision: &str, action: &str) -> Result<usize> {
    let entries = project.listed(&["log"], "entries")?;
    Ok(entries.iter().filter(|entry| entry["decision"] == decision && entry["action"] == action).count())
}

/// The notes that are redacted, less the secrets that the notebook still has.
fn cleared_redactions(project: &Project) -> Result<usize> {
    let redacted = files_that_hold("[REDACTED]", &project.store)?;
    Ok(redacted.saturating_sub(files_that_hold("ghp_", &project.notebooks().join("memory/copies"))?))
}

fn files_that_hold(text: &str, folder: &Path) -> Result<usize> {
    let mut files = 0;
    for file in fs::read_dir(folder)? {
        files += usize::from(fs::read_to_string(file?.path())?.contains(text));
    }
    Ok(files)
}
