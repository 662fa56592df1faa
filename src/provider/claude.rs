//! The user's own Claude Code, run headless for one question at a time.
//!
//! It sees the question and nothing else: it gets no tools, no hooks and no attached files, and it runs in an empty
//! folder, so that no project's settings apply.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::model::{MAX_ERROR_LENGTH, Model, Question, REQUEST_TIMEOUT, Usage};
use super::progress::Progress;
use super::settings::Settings;
use crate::note::text::clip;

/// Even with no tools, Claude Code attaches any local file that a prompt mentions as `@path`, and notes are in the
/// prompt. Either variable stops that. Both are set, in case a version knows only one.
const NO_ATTACHED_FILES: [(&str, &str); 2] =
    [("CLAUDE_CODE_DISABLE_FILE_MENTIONS", "1"), ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")];
/// How often we look whether the program has ended. It is short, so that it adds little to each answer.
const EXIT_CHECK_INTERVAL: Duration = Duration::from_millis(10);

pub struct Claude {
    program: PathBuf,
    model: Option<String>,
}

/// What one run of the program printed.
struct Printed {
    stdout: String,
    stderr: String,
}

impl Claude {
    /// Looks for `claude` on the PATH. A relative folder is skipped: it would let a project supply the program.
    pub fn find(settings: &Settings) -> Result<Self> {
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let file_name = format!("claude{}", std::env::consts::EXE_SUFFIX);
        let found = std::env::split_paths(&search_path)
            .filter(|folder| folder.is_absolute())
            .map(|folder| folder.join(&file_name))
            .find(|program| program.is_file());
        let program = found.context(
            "cannot use claude: there is no `claude` on the PATH; install Claude Code, or choose another provider",
        )?;
        Ok(Self { program, model: settings.model.clone() })
    }

    fn command_for(&self, question: &Question) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["-p", "--output-format", "json"]);
        command.args(["--json-schema", &question.schema.to_string()]);
        command.args(["--tools", ""]);
        command.args(["--safe-mode", "--strict-mcp-config", "--no-session-persistence"]);
        command.args(["--system-prompt", &question.system]);
        if let Some(model) = &self.model {
            command.args(["--model", model]);
        }
        command.envs(NO_ATTACHED_FILES);
        command
    }

    /// The program's streams are temporary files, because a full pipe would block it while we wait for it to end.
    fn run(&self, question: &Question, progress: &Progress) -> Result<Printed> {
        let empty_folder = tempfile::tempdir()?;
        let mut stdin = tempfile::tempfile()?;
        let stdout = tempfile::tempfile()?;
        let stderr = tempfile::tempfile()?;
        stdin.write_all(question.user.as_bytes())?;
        stdin.rewind()?;

        let mut child = self
            .command_for(question)
            .current_dir(&empty_folder)
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()
            .with_context(|| format!("cannot run {}", self.program.display()))?;
        wait_or_kill(&mut child, progress)?;
        Ok(Printed { stdout: read_from_start(stdout)?, stderr: read_from_start(stderr)? })
    }
}

impl Model for Claude {
    fn ask(&self, question: &Question, progress: &Progress) -> Result<(Value, Usage)> {
        let Printed { stdout, stderr } = self.run(question, progress)?;
        let json: Value = serde_json::from_str(&stdout).with_context(|| {
            format!("claude printed no result: {}", clip(&format!("{stderr} {stdout}"), MAX_ERROR_LENGTH))
        })?;
        let result = result_event(&json);
        ensure_success(result)?;
        // The program succeeds even if the model answers in prose.
        let answer = &result["structured_output"];
        ensure!(answer.is_object(), "claude gave no structured output: {}", message_of(result));
        let usage = Usage::of_call(&result["usage"]["input_tokens"], &result["usage"]["output_tokens"]);
        Ok((answer.clone(), usage))
    }
}

/// Waits for the program to end. It is killed if it takes too long, or if the dream is cancelled.
fn wait_or_kill(child: &mut Child, progress: &Progress) -> Result<()> {
    let started = Instant::now();
    while child.try_wait()?.is_none() {
        if started.elapsed() >= REQUEST_TIMEOUT {
            kill(child);
            bail!("claude did not answer in ten minutes");
        }
        if let Err(cancelled) = progress.pause(EXIT_CHECK_INTERVAL) {
            kill(child);
            return Err(cancelled);
        }
    }
    Ok(())
}

/// A failure to kill is ignored, since the user needs to hear the reason for killing instead.
fn kill(child: &mut Child) {
    if child.kill().is_ok() {
        let _ = child.wait();
    }
}

fn read_from_start(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The program prints the result alone, or a list of every event if the user has set `verbose`.
fn result_event(printed: &Value) -> &Value {
    let Some(events) = printed.as_array() else { return printed };
    events.iter().rfind(|event| event["type"] == "result").unwrap_or(printed)
}

fn ensure_success(result: &Value) -> Result<()> {
    let kind_of_failure = match result["subtype"].as_str() {
        // An API error keeps the subtype `success`, and only sets `is_error`.
        Some("success") if result["is_error"] == true => "error",
        Some("success") => return Ok(()),
        Some(subtype) => subtype,
        None => "error",
    };
    bail!("claude failed ({kind_of_failure}): {}", message_of(result))
}

/// What the result says in words, or else its list of errors.
fn message_of(result: &Value) -> String {
    match result["result"].as_str() {
        Some(text) => clip(text, MAX_ERROR_LENGTH),
        None => clip(&result["errors"].to_string(), MAX_ERROR_LENGTH),
    }
}
