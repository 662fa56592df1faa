//! The user's own Claude Code, headless, with no tools and no hooks.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;

use super::{Model, Progress, Question, REQUEST_TIMEOUT, Settings, Usage};
use crate::note::text::clip;

/// Even with no tools, Claude Code attaches any local file that a prompt mentions as `@path`, and notes are in the
/// prompt. Either variable stops that. Both are set, in case a version knows only one.
const NO_ATTACHED_FILES: [(&str, &str); 2] =
    [("CLAUDE_CODE_DISABLE_FILE_MENTIONS", "1"), ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")];

pub struct Claude {
    program: PathBuf,
    model: Option<String>,
}

impl Claude {
    /// A relative folder on the PATH is skipped: it would let a project supply the program.
    pub fn find(settings: &Settings) -> Result<Self> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let mut programs = std::env::split_paths(&path)
            .filter(|folder| folder.is_absolute())
            .map(|folder| folder.join(format!("claude{}", std::env::consts::EXE_SUFFIX)));
        let program = programs.find(|program| program.is_file()).context(
            "cannot use claude: there is no `claude` on the PATH; install Claude Code, or choose another provider",
        )?;
        Ok(Self { program, model: settings.model.clone() })
    }

    /// It runs in an empty folder, so that no project's settings apply.
    fn run(&self, question: &Question, progress: &Progress) -> Result<[String; 2]> {
        let folder = tempfile::tempdir()?;
        let [mut input, output, errors] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
        input.write_all(question.user.as_bytes())?;
        input.rewind()?;
        let mut command = Command::new(&self.program);
        command.args(["-p", "--output-format", "json", "--json-schema", &question.schema.to_string(), "--tools", ""]);
        command.args([
            "--safe-mode",
            "--strict-mcp-config",
            "--no-session-persistence",
            "--system-prompt",
            &question.system,
        ]);
        command.args(self.model.iter().flat_map(|model| ["--model", model]));
        command.envs(NO_ATTACHED_FILES);
        let spawned =
            command.current_dir(&folder).stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn();
        let (mut child, started) =
            (spawned.with_context(|| format!("cannot run {}", self.program.display()))?, Instant::now());
        while child.try_wait()?.is_none() {
            let waited = match started.elapsed() < REQUEST_TIMEOUT {
                true => progress.pause(Duration::from_millis(10)),
                false => Err(anyhow!("claude did not answer in ten minutes")),
            };
            waited.inspect_err(|_| drop(child.kill().and_then(|()| child.wait())))?;
        }
        let read = |mut file: File| {
            let mut bytes = Vec::new();
            file.rewind()
                .and_then(|()| file.read_to_end(&mut bytes))
                .map(|_| String::from_utf8_lossy(&bytes).into_owned())
        };
        Ok([read(output)?, read(errors)?])
    }
}

impl Model for Claude {
    fn ask(&self, question: &Question, progress: &Progress) -> Result<(Value, Usage)> {
        let [output, errors] = self.run(question, progress)?;
        let printed: Value = serde_json::from_str(&output)
            .with_context(|| format!("claude printed no result: {}", clip(&format!("{errors} {output}"), 300)))?;
        // With `verbose` set it prints every event.
        let result = printed
            .as_array()
            .and_then(|events| events.iter().rfind(|event| event["type"] == "result"))
            .unwrap_or(&printed);
        let said = || clip(result["result"].as_str().map_or(result["errors"].to_string(), str::to_owned).as_str(), 300);
        // An API error keeps the subtype `success`, and an answer in prose keeps exit status 0.
        if result["is_error"] == true || result["subtype"] != "success" {
            bail!(
                "claude failed ({}): {}",
                result["subtype"].as_str().filter(|subtype| *subtype != "success").unwrap_or("error"),
                said()
            );
        }
        ensure!(result["structured_output"].is_object(), "claude gave no structured output: {}", said());
        Ok((
            result["structured_output"].clone(),
            Usage::of_call(&result["usage"]["input_tokens"], &result["usage"]["output_tokens"]),
        ))
    }
}
