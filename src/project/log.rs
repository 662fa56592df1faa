//! Asking for `git log` and reading its answer: commits, each with the files that it touches.
//!
//! Paths are given from the folder in which git is run, and files outside that folder are left out.

use std::path::Path;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::git;
use crate::note::date::day_of;

/// The arguments whose output [`parse`] reads.
const LOG: [&str; 8] =
    ["--literal-pathspecs", "log", "-z", "--name-status", "--relative", "--no-ext-diff", "--no-textconv", FORMAT];
const FORMAT: &str = "--format=%x01%H %ct %P%x02%s";
const FROM_INPUT: [&str; 2] = ["--no-walk=unsorted", "--stdin"];
/// The `%x01` of the format, which tells a commit from the status of a file.
const COMMIT_MARK: char = '\x01';
/// The `%x02` of the format, which ends the list of parents.
const SUBJECT_MARK: char = '\x02';
/// How much of a commit's id is shown.
const SHORT_ID_LENGTH: usize = 8;

/// Commits with the files that they touch, newest first.
pub type Log = Vec<(Commit, Vec<Touch>)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub id: String,
    pub date: Date,
    pub subject: String,
    pub parents: usize,
}

impl Commit {
    pub fn is_merge(&self) -> bool {
        self.parents > 1
    }

    /// The start of its id, for showing.
    pub fn short(&self) -> &str {
        self.id.get(..SHORT_ID_LENGTH).unwrap_or(&self.id)
    }
}

/// One file in one commit, as `--name-status` gives it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Touch {
    pub is_deletion: bool,
    /// In a rename, the old path.
    pub path: String,
    pub renamed_to: Option<String>,
}

/// The log that `args` select. `None` if git is missing or failed.
pub fn read(folder: &Path, args: &[&str]) -> Option<Log> {
    parse(&git::run(folder, &[&LOG, args].concat(), b"")?)
}

/// Every commit, newest first. Without their files, this is quick.
pub fn read_commits(folder: &Path) -> Option<Vec<Commit>> {
    let log = parse(&git::run(folder, &["log", "-z", "--date-order", FORMAT], b"")?)?;
    Some(log.into_iter().map(|(commit, _)| commit).collect())
}

/// The log of just the commits with these `ids`, in their order. `None` if git is missing or failed.
pub fn read_only(folder: &Path, args: &[&str], ids: &[String]) -> Option<Log> {
    if ids.is_empty() {
        return Some(Log::new());
    }
    parse(&git::run(folder, &[&LOG, args, &FROM_INPUT].concat(), ids.join("\n").as_bytes())?)
}

/// As [`read_only`], as far as git gets before it fails.
pub fn read_until_failure(folder: &Path, args: &[&str], ids: &[String]) -> Option<Log> {
    parse(&git::run_unchecked(folder, &[&LOG, args, &FROM_INPUT].concat(), ids.join("\n").as_bytes())?.stdout)
}

/// Each commit is one field. Each of its files follows as a status and a path, with a second path for a rename or copy.
fn parse(output: &[u8]) -> Option<Log> {
    let mut log = Log::new();
    let mut fields = git::fields(output);
    while let Some(field) = fields.next() {
        let field = field.trim_start_matches('\n');
        if let Some(commit) = field.strip_prefix(COMMIT_MARK) {
            log.push((parse_commit(commit)?, Vec::new()));
        } else if let Some(status) = field.chars().next() {
            let path = fields.next()?;
            let renamed_to = if matches!(status, 'R' | 'C') { fields.next() } else { None };
            let (_, touches) = log.last_mut()?;
            touches.push(Touch { is_deletion: status == 'D', path, renamed_to });
        }
    }
    Some(log)
}

/// Reads "id seconds parents", and the subject after its mark.
fn parse_commit(field: &str) -> Option<Commit> {
    let (numbers, subject) = field.split_once(SUBJECT_MARK)?;
    let mut parts = numbers.split_whitespace();
    let id = parts.next()?.to_owned();
    let seconds = parts.next()?.parse().ok()?;
    let date = day_of(Timestamp::from_second(seconds).unwrap_or_default());
    Some(Commit { id, date, subject: subject.to_owned(), parents: parts.count() })
}
