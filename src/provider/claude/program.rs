//! Finding the user's Claude Code, and running it headless.
//!
//! It always runs without the user's or a project's hooks, plugins and servers, attaches no file, and keeps no session.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::provider::model::Question;
use crate::provider::progress::Progress;
use crate::provider::settings::Settings;

/// Even with no tools, Claude Code attaches any local file that a prompt mentions as `@path`, and notes are in the
/// prompt. Either variable stops that. Both are set, in case a version knows only one.
const NO_ATTACHED_FILES: [(&str, &str); 2] =
    [("CLAUDE_CODE_DISABLE_FILE_MENTIONS", "1"), ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")];
/// How often we look whether the program has ended. It is short, so that it adds little to each answer.
const EXIT_CHECK_INTERVAL: Duration = Duration::from_millis(10);

pub struct Program {
    file: PathBuf,
    model: Option<String>,
}

/// How one run differs from another.
pub struct Run<'a> {
    pub output_format: &'a str,
    /// Its tools, and what they may do.
    pub flags: &'a [&'a str],
    pub folder: &'a Path,
    pub time_limit: Duration,
    /// Is given each line as it is printed. An error ends the run.
    pub on_line: &'a mut dyn FnMut(&[u8]) -> Result<()>,
}

/// What one run of the program printed.
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Program {
    /// Looks for `claude` on the PATH. A relative folder is skipped: it would let a project supply the program.
    pub fn find(settings: &Settings) -> Result<Self> {
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let file_name = format!("claude{}", std::env::consts::EXE_SUFFIX);
        let found = std::env::split_paths(&search_path)
            .filter(|folder| folder.is_absolute())
            .map(|folder| folder.join(&file_name))
            .find(|program| program.is_file());
        let file = found.context(
            "cannot use claude: there is no `claude` on the PATH; install Claude Code, or choose another provider",
        )?;
        Ok(Self { file, model: settings.model.clone() })
    }

    fn command_for(&self, question: &Question, run: &Run) -> Command {
        let mut command = Command::new(&self.file);
        command.args(["-p", "--output-format", run.output_format]);
        command.args(["--json-schema", &question.schema.to_string()]);
        command.args(run.flags);
        command.args(["--safe-mode", "--strict-mcp-config", "--no-session-persistence"]);
        command.args(["--system-prompt", &question.system]);
        if let Some(model) = &self.model {
            command.args(["--model", model]);
        }
        command.envs(NO_ATTACHED_FILES);
        command
    }

    /// The program's streams are temporary files, because a full pipe would block it while we wait for it to end.
    pub fn run(&self, question: &Question, mut run: Run, progress: &Progress) -> Result<Printed> {
        let mut stdin = tempfile::tempfile()?;
        let (stdout, stderr) = (NamedTempFile::new()?, NamedTempFile::new()?);
        stdin.write_all(question.user.as_bytes())?;
        stdin.rewind()?;
        let lines = BufReader::new(stdout.reopen()?);

        let mut child = self
            .command_for(question, &run)
            .current_dir(run.folder)
            .stdin(stdin)
            .stdout(stdout.reopen()?)
            .stderr(stderr.reopen()?)
            .spawn()
            .with_context(|| format!("cannot run {}", self.file.display()))?;
        follow(&mut child, lines, &mut run, progress).inspect_err(|_| kill(&mut child))?;
        Ok(Printed { stdout: text_of(&stdout)?, stderr: text_of(&stderr)? })
    }
}

/// Passes the program's lines on until it ends. Fails if it takes too long, or if the dream is cancelled.
fn follow(child: &mut Child, mut lines: BufReader<File>, run: &mut Run, progress: &Progress) -> Result<()> {
    let started = Instant::now();
    let mut line = Vec::new();
    loop {
        let has_ended = child.try_wait()?.is_some();
        // A line that is only half written waits in `line` for its end.
        while lines.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            (run.on_line)(&line)?;
            line.clear();
        }
        if has_ended {
            return Ok(());
        }
        let minutes = run.time_limit.as_secs() / 60;
        ensure!(started.elapsed() < run.time_limit, "claude did not answer in {minutes} minutes");
        progress.pause(EXIT_CHECK_INTERVAL)?;
    }
}

/// A failure to kill is ignored, since the user needs to hear the reason for killing instead.
fn kill(child: &mut Child) {
    if child.kill().is_ok() {
        let _ = child.wait();
    }
}

fn text_of(file: &NamedTempFile) -> Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned())
}
