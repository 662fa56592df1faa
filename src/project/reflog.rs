//! Which commits were made in this checkout, as opposed to those that a pull or a change of branch brought.
//!
//! Only the reflog can tell: the same person may be the author of both.

use super::git;
use super::repository::Project;
use crate::notebook::ledger::GitMoment;

/// An older move is from before any look that is still worth comparing with.
const REFLOG: [&str; 6] = ["log", "--walk-reflogs", "-z", "--max-count=2000", "--date=unix", "--format=%H %gd %gs"];

/// One move of `HEAD`.
struct Move {
    to: String,
    time: i64,
    is_commit: bool,
}

/// Newest first.
pub struct Reflog(Vec<Move>);

impl Project {
    /// Empty outside a repository.
    pub fn reflog(&self) -> Reflog {
        Reflog(git::fields(&self.git(&REFLOG).unwrap_or_default()).filter_map(|entry| parse(&entry)).collect())
    }
}

/// Reads "ID HEAD@{SECONDS} commit (amend): SUBJECT".
fn parse(entry: &str) -> Option<Move> {
    let (to, rest) = entry.split_once(' ')?;
    let (time, what) = rest.split_once('{')?.1.split_once('}')?;
    let what = what.trim_start();
    let is_commit = what.starts_with("commit") && !what.starts_with("commit (merge)");
    Some(Move { to: to.to_owned(), time: time.parse().ok()?, is_commit })
}

impl Reflog {
    pub fn now(&self) -> Option<GitMoment> {
        let Move { to, time, .. } = self.0.first()?;
        Some(GitMoment { head: to.clone(), time: *time, entries: self.entries_from(*time) })
    }

    /// The ids of the commits that were made here after `moment`, newest first.
    pub fn commits_since(&self, moment: &GitMoment) -> Vec<String> {
        let later = self.0.iter().take(self.entries_from(moment.time).saturating_sub(moment.entries));
        later.filter(|step| step.is_commit).map(|step| step.to.clone()).collect()
    }

    fn entries_from(&self, time: i64) -> usize {
        self.0.iter().take_while(|step| step.time >= time).count()
    }
}
