//! Running `git` in a repository that we do not trust.
//!
//! Every call starts here, with the settings that keep git from running the repository's programs, reaching the network
//! or taking a lock. A command that compares contents must also be given `--no-ext-diff` and `--no-textconv`.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::sync::RwLock;

/// The first three stop git from running a program or fetching. The others keep its output plain and whole.
const SETTINGS: [&str; 7] = [
    "core.fsmonitor=false",
    "log.showSignature=false",
    "protocol.allow=never",
    "core.quotePath=false",
    "color.ui=false",
    "i18n.logOutputEncoding=UTF-8",
    "diff.orderFile=/dev/null",
];
/// These would point git at another repository, as they do when we are started from a git hook.
const REDIRECTING_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];
/// Git's exit status when it found no match, which is no failure.
const NO_MATCH: i32 = 1;
/// How much a pipe holds, and so the most that one read can give.
const PIPE_SIZE: usize = 1 << 16;

/// Git's output, or `None` if git is missing or failed.
pub fn run(folder: &Path, args: &[&str], input: &[u8]) -> Option<Vec<u8>> {
    let output = run_unchecked(folder, args, input)?;
    match output.status.code() {
        Some(0 | NO_MATCH) => Some(output.stdout),
        _ => None,
    }
}

/// What git printed, even if it then failed. `None` if it could not be run.
pub fn run_unchecked(folder: &Path, args: &[&str], input: &[u8]) -> Option<Output> {
    let mut command = safe_command();
    command.args(args).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = start(&mut command)?;
    let mut stdin = child.stdin.take()?;
    // Git answers while it is still reading, so writing and reading on one thread could fill both pipes.
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().ok()
    })
}

/// What `read` makes of git's output while that is printed. `None` if git is missing or failed.
pub fn stream<T>(
    folder: &Path,
    args: &[&str],
    input: &[u8],
    read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>,
) -> Option<T> {
    let mut command = safe_command();
    command.args(args).current_dir(folder);
    let mut child = start(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()))?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take())?;
    let result = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        read(&mut BufReader::with_capacity(PIPE_SIZE, stdout))
    });
    if child.wait().ok()?.success() { result.ok() } else { None }
}

/// Whether git will not read the repository at `folder`, because another user owns it.
pub fn refuses(folder: &Path) -> bool {
    // The name of the setting is the one part of the message that is never translated.
    let output = run_unchecked(folder, &["rev-parse", "--git-dir"], b"");
    output.is_some_and(|output| String::from_utf8_lossy(&output.stderr).contains("safe.directory"))
}

/// Is held for reading while git is being started.
static STARTING: RwLock<()> = RwLock::new(());

fn start(command: &mut Command) -> Option<Child> {
    let _starting = STARTING.read();
    command.spawn().ok()
}

/// Runs `work` at a moment when no thread is starting git.
pub fn between_calls_to_git<T>(work: impl FnOnce() -> T) -> T {
    let _paused = STARTING.write();
    work()
}

fn safe_command() -> Command {
    let mut command = Command::new("git");
    command.args(["--no-pager", "--no-optional-locks"]);
    for setting in SETTINGS {
        command.args(["-c", setting]);
    }
    for variable in REDIRECTING_VARIABLES {
        command.env_remove(variable);
    }
    command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
    command
}

/// The parts of an output that `-z` has divided.
pub fn fields(output: &[u8]) -> impl Iterator<Item = String> {
    output
        .split(|byte| *byte == 0)
        .filter(|field| !field.is_empty())
        .map(|field| String::from_utf8_lossy(field).into_owned())
}

/// For each `revision:path` in `names`, its text if it exists. It takes one call for them all.
pub fn contents(folder: &Path, names: &[String]) -> Option<Vec<Option<String>>> {
    // Git reads one name a line, so a line end in a name would put the answers out of step.
    let input: String = names.iter().map(|name| format!("{}\n", name.replace(['\n', '\r'], "?"))).collect();
    let output = run(folder, &["cat-file", "--batch=%(objecttype) %(objectsize)"], input.as_bytes())?;
    let mut unread = output.as_slice();
    Some(names.iter().map(|_| take_object(&mut unread)).collect())
}

/// Takes one answer of `cat-file --batch` off the front of `unread`.
///
/// An answer is the line "type size", that many bytes, and a line end. For a missing object it is one line that has no
/// size, and the result is `None`.
fn take_object(unread: &mut &[u8]) -> Option<String> {
    let line_end = memchr::memchr(b'\n', unread)?;
    let first_line = String::from_utf8_lossy(&unread[..line_end]);
    *unread = &unread[line_end + 1..];

    let (_, size) = first_line.trim_end().split_once(' ')?;
    let (content, rest) = unread.split_at_checked(size.parse().ok()?)?;
    *unread = rest.get(1..)?;
    Some(String::from_utf8_lossy(content).into_owned())
}
