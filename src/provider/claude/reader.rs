//! Claude Code with tools that read one folder, within a budget.
//!
//! The budget is watched from outside, in the events that the program prints, so the model cannot talk its way past it.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::program::{Program, Run};
use super::result;
use crate::note::text::{clip, count};
use crate::provider::model::{Question, Usage};
use crate::provider::progress::Progress;
use crate::provider::settings::Settings;

/// `--restricted` ignores every settings file, and keeps the tools within the working folder. With `dontAsk`, whatever
/// would need the user's leave is denied.
const FLAGS: [&str; 6] = ["--tools", "Read,Grep,Glob", "--restricted", "--permission-mode", "dontAsk", "--verbose"];
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
/// In characters: how much of a path or a pattern the progress shows.
const LONGEST_STEP: usize = 60;

pub struct CodeReader {
    program: Program,
    max_calls: usize,
    max_tokens: usize,
    /// What all its runs have cost.
    pub usage: Usage,
    /// Each call reads the whole talk again, from a cache and at a small part of the price. Only the rest is counted.
    new_tokens: usize,
}

impl CodeReader {
    pub fn new(settings: &Settings) -> Result<Self> {
        let Settings { max_calls, max_tokens, .. } = *settings;
        Ok(Self { program: Program::find(settings)?, max_calls, max_tokens, usage: Usage::default(), new_tokens: 0 })
    }

    pub fn ask(&mut self, question: &Question, folder: &Path, progress: &Progress) -> Result<Value> {
        let calls_left = self.max_calls.saturating_sub(self.usage.calls);
        ensure!(calls_left > 0 && self.new_tokens < self.max_tokens, "the budget is spent");
        let budget = format!("Answer within {calls_left} turns, or all is lost. Use several tools in each turn.");
        let question = Question {
            system: question.system.clone(),
            user: format!("{}\n\n{budget}", question.user),
            schema: question.schema.clone(),
        };
        let mut meter = Meter { reader: self, folder, progress, calls: 0, new_tokens: 0, last_message: Value::Null };
        let run = Run {
            output_format: "stream-json",
            flags: &FLAGS,
            folder,
            time_limit: TIME_LIMIT,
            on_line: &mut |line| meter.hear(line),
        };
        let printed = self.program.run(&question, run, progress);
        let Meter { calls, new_tokens, .. } = meter;
        self.usage.calls += calls.max(1);
        self.new_tokens += new_tokens;
        let (answer, usage) = result::answer_in(&printed?)?;
        self.usage.add(Usage { calls: 0, ..usage });
        Ok(answer)
    }
}

/// Counts what one run spends, and says what it is doing.
struct Meter<'a> {
    reader: &'a CodeReader,
    folder: &'a Path,
    progress: &'a Progress,
    calls: usize,
    new_tokens: usize,
    /// The id of the reply that was counted last. Each block of a reply is an event of its own.
    last_message: Value,
}

impl Meter<'_> {
    fn hear(&mut self, line: &[u8]) -> Result<()> {
        let event: Value = serde_json::from_slice(line).unwrap_or_default();
        if event["type"] != "assistant" {
            return Ok(());
        }
        let message = &event["message"];
        if message["id"] != self.last_message {
            self.last_message = message["id"].clone();
            self.calls += 1;
            let mut usage = message["usage"].clone();
            usage.as_object_mut().map(|counts| counts.remove("cache_read_input_tokens"));
            self.new_tokens += Usage::of_anthropic_call(&usage).tokens();
        }
        let uses = message["content"].as_array().into_iter().flatten().filter(|block| block["type"] == "tool_use");
        for step in uses.filter_map(|block| self.describe(block)) {
            // An answer is let through even if it comes with the last of the budget. Only more reading is not.
            self.ensure_within_budget()?;
            self.progress.step(&format!("{step} ({})", count(self.reader.usage.calls + self.calls, "call")))?;
        }
        Ok(())
    }

    /// `None` for the tool with which it answers.
    fn describe(&self, block: &Value) -> Option<String> {
        if let Some(pattern) = block["input"]["pattern"].as_str() {
            return Some(format!("claude looks for {}", clip(pattern, LONGEST_STEP)));
        }
        let file = Path::new(block["input"]["file_path"].as_str()?);
        Some(format!(
            "claude reads {}",
            clip(&file.strip_prefix(self.folder).unwrap_or(file).to_string_lossy(), LONGEST_STEP)
        ))
    }

    fn ensure_within_budget(&self) -> Result<()> {
        let CodeReader { max_calls, max_tokens, usage, new_tokens, .. } = *self.reader;
        let stopped = "claude was stopped before it answered";
        ensure!(
            usage.calls + self.calls < max_calls,
            "{stopped}, at the limit of {}; raise --max-calls, or narrow it with --scope",
            count(max_calls, "call")
        );
        ensure!(
            new_tokens + self.new_tokens < max_tokens,
            "{stopped}, at the limit of {max_tokens} tokens; raise --max-tokens, or narrow it with --scope"
        );
        Ok(())
    }
}
