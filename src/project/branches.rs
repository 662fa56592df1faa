//! Which commits have not reached the project's main line.
//!
//! What such a commit did may yet be thrown away, and notes outlive the branch that is checked out.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::log::Commit;
use super::repository::Project;

/// What a main line is called, besides the branch that the remote names as its default.
pub const MAIN_LINES: [&str; 3] = ["main", "master", "trunk"];
/// Lists each branch as its name, the name that it stands for, and `*` if it is checked out.
const BRANCHES: [&str; 4] = ["for-each-ref", "--format=%(refname) %(symref) %(HEAD)", "refs/heads", "refs/remotes"];
const LOCAL: &str = "refs/heads/";
const REMOTE: &str = "refs/remotes/";

struct Branch<'a> {
    full_name: &'a str,
    /// For a remote's `HEAD`, the full name of its default branch. Otherwise empty.
    stands_for: &'a str,
    is_checked_out: bool,
}

impl Project {
    pub fn is_unmerged(&self, commit: &Commit) -> bool {
        self.unmerged.get_or_init(|| self.read_unmerged().unwrap_or_default()).contains(&commit.id)
    }

    fn read_unmerged(&self) -> Option<FxHashSet<String>> {
        let listed = String::from_utf8_lossy(&self.git(&BRANCHES)?).into_owned();
        let branches = listed.lines().filter_map(parse_branch).collect_vec();
        let main_lines = main_lines(&branches);
        if main_lines.is_empty() || main_lines.iter().any(|branch| branch.is_checked_out) {
            return None;
        }
        let mut args = vec!["rev-list", "HEAD", "--not"];
        args.extend(main_lines.iter().map(|branch| branch.full_name));
        args.push("--");
        Some(String::from_utf8_lossy(&self.git(&args)?).lines().map(str::to_owned).collect())
    }
}

fn parse_branch(line: &str) -> Option<Branch<'_>> {
    let (full_name, stands_for, mark) = line.splitn(3, ' ').collect_tuple()?;
    Some(Branch { full_name, stands_for, is_checked_out: mark == "*" })
}

/// Where no name tells which is the main line, any other local branch may be.
fn main_lines<'a>(branches: &'a [Branch<'a>]) -> Vec<&'a Branch<'a>> {
    let defaults = branches.iter().filter_map(|branch| short_name(branch.stands_for));
    let names = defaults.chain(MAIN_LINES).collect_vec();
    let is_named = |branch: &&Branch| short_name(branch.full_name).is_some_and(|name| names.contains(&name));
    let named = branches.iter().filter(is_named).collect_vec();
    if !named.is_empty() {
        return named;
    }
    branches.iter().filter(|branch| branch.full_name.starts_with(LOCAL) && !branch.is_checked_out).collect()
}

/// `main`, for `refs/heads/main` and for `refs/remotes/origin/main`.
fn short_name(full_name: &str) -> Option<&str> {
    full_name.strip_prefix(LOCAL).or_else(|| Some(full_name.strip_prefix(REMOTE)?.split_once('/')?.1))
}
