//! Read-only calls to `git`, made so that nothing a repository configures is run.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use jiff::Timestamp;
use jiff::civil::Date;

use crate::note::date::day_of;

/// Starts each commit in a log, ahead of its id, time and subject.
const FORMAT: &str = "--format=%x01%H %ct %s";
const LOG: [&str; 8] =
    ["--literal-pathspecs", "log", "-z", "--name-status", "--relative", "--no-ext-diff", "--no-textconv", FORMAT];
/// How many commits with missing contents are stepped over.
const MOST_RESTARTS: usize = 8;

pub type Log = Vec<(Commit, Vec<Touch>)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub id: String,
    pub date: Date,
    pub subject: String,
}

impl Commit {
    pub fn short(&self) -> &str {
        self.id.get(..8).unwrap_or(&self.id)
    }
}

/// One file in one commit, as `--name-status` gives it.
#[derive(Debug)]
pub struct Touch {
    pub is_deletion: bool,
    pub path: String,
    pub renamed_to: Option<String>,
}

/// Git's output, or `None` if git is missing or failed. Status 1 means "no match" and is no failure.
pub fn run(folder: &Path, args: &[&str], input: &[u8]) -> Option<Vec<u8>> {
    attempt(folder, args, input)
        .filter(|output| matches!(output.status.code(), Some(0 | 1)))
        .map(|output| output.stdout)
}

fn attempt(folder: &Path, args: &[&str], input: &[u8]) -> Option<Output> {
    let mut command = Command::new("git");
    command.args(["--no-pager", "--no-optional-locks"]);
    for setting in [
        "core.fsmonitor=false",
        "log.showSignature=false",
        "protocol.allow=never",
        "core.quotePath=false",
        "color.ui=false",
    ] {
        command.args(["-c", setting]);
    }
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(variable);
    }
    command.args(args).current_dir(folder).env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let mut stdin = child.stdin.take()?;
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().ok()
    })
}

/// Output that `-z` has divided.
pub fn fields(output: &[u8]) -> impl Iterator<Item = String> {
    output
        .split(|byte| *byte == 0)
        .filter(|field| !field.is_empty())
        .map(|field| String::from_utf8_lossy(field).into_owned())
}

/// Commits with the files that they touch, newest first.
pub fn log(folder: &Path, args: &[&str]) -> Option<Log> {
    parse_log(&run(folder, &[&LOG, args].concat(), b"")?)
}

/// The deletions and renames in the history, newest first.
pub fn removals(folder: &Path) -> Log {
    log(folder, &["-M", "--diff-filter=DR"]).unwrap_or_else(|| removals_in_partial_clone(folder))
}

/// Telling a deletion from a rename with changes takes contents, and git gives up at the first that it lacks.
/// A deletion that stays in doubt is left out.
fn removals_in_partial_clone(folder: &Path) -> Log {
    let mut commits = log(folder, &["-M100%", "--diff-filter=ADR"]).unwrap_or_default();
    let mut doubtful = Vec::new();
    for (commit, touches) in &mut commits {
        let ending = |touch: &Touch| Path::new(&touch.path).extension().map(ToOwned::to_owned);
        let is_addition = |touch: &Touch| !touch.is_deletion && touch.renamed_to.is_none();
        let added: HashSet<_> =
            touches.extract_if(.., |touch| is_addition(touch)).map(|touch| ending(&touch)).collect();
        if touches.extract_if(.., |touch| touch.is_deletion && added.contains(&ending(touch))).count() > 0 {
            doubtful.push(commit.id.clone());
        }
    }
    let (mut rest, mut settled) = (doubtful.as_slice(), HashMap::new());
    for _ in 0..MOST_RESTARTS {
        let args = [&LOG[..], &["-M", "--diff-filter=DR", "--no-walk=unsorted", "--stdin"]].concat();
        let output = (!rest.is_empty()).then(|| attempt(folder, &args, rest.join("\n").as_bytes())).flatten();
        let Some(read) = output.and_then(|output| parse_log(&output.stdout)) else { break };
        rest = rest.get(read.len() + 1..).unwrap_or_default();
        settled.extend(read.into_iter().map(|(commit, touches)| (commit.id, touches)));
    }
    let better = |(commit, touches): (Commit, _)| {
        let touches = settled.remove(&commit.id).unwrap_or(touches);
        (commit, touches)
    };
    commits.into_iter().map(better).collect()
}

fn parse_log(output: &[u8]) -> Option<Log> {
    let mut commits = Log::new();
    let mut fields = fields(output);
    while let Some(field) = fields.next() {
        let field = field.trim_start_matches('\n');
        if let Some(head) = field.strip_prefix('\x01') {
            let mut parts = head.splitn(3, ' ');
            let (id, seconds) = (parts.next()?.to_owned(), parts.next()?.parse().ok()?);
            let date = day_of(Timestamp::from_second(seconds).unwrap_or_default());
            commits.push((Commit { id, date, subject: parts.next().unwrap_or_default().to_owned() }, Vec::new()));
        } else if let Some(status) = field.chars().next() {
            let path = fields.next()?;
            let renamed_to = if matches!(status, 'R' | 'C') { fields.next() } else { None };
            commits.last_mut()?.1.push(Touch { is_deletion: status == 'D', path, renamed_to });
        }
    }
    Some(commits)
}

/// The text of each `revision:path` that exists, in one call.
pub fn contents(folder: &Path, names: &[String]) -> Option<Vec<Option<String>>> {
    let input: String = names.iter().map(|name| format!("{}\n", name.replace(['\n', '\r'], "?"))).collect();
    let output = run(folder, &["cat-file", "--batch=%(objecttype) %(objectsize)"], input.as_bytes())?;
    let mut rest = output.as_slice();
    let next = |_| {
        let (head, tail) = rest.split_at_checked(memchr::memchr(b'\n', rest)? + 1)?;
        rest = tail;
        let head = String::from_utf8_lossy(head);
        let (_, size) = head.trim_end().split_once(' ')?;
        let (body, tail) = rest.split_at_checked(size.parse().ok()?)?;
        rest = tail.get(1..)?;
        Some(String::from_utf8_lossy(body).into_owned())
    };
    Some(names.iter().map(next).collect())
}
