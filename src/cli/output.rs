//! Writing to stdout and stderr.
//!
//! Notes hold secrets and control characters. Whatever may quote a note is printed through [`Output`] or [`warn`],
//! which mask the secrets and keep the control characters from reaching the terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use serde_json::{Map, Value, json};

use crate::analysis::secret;
use crate::note::text::printable;
use crate::provider::Progress;
use crate::store::Problem;

/// The `version` key that every JSON object starts with.
const JSON_VERSION: u32 = 1;

/// More problems than this would push the command's own output off the screen.
const MOST_PROBLEMS: usize = 20;

/// A command goes on after a failed write, so that it leaves no work half done. Its exit status then tells.
static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// The form in which a command prints its result.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Text,
    Json,
}

impl Output {
    /// Prints a result as a JSON object or as lines of text. Only the form that is wanted is built.
    pub fn print(self, json: impl FnOnce() -> Value, lines: impl FnOnce() -> Vec<String>) {
        match self {
            Self::Json => print_raw(&as_printed(json())),
            Self::Text => self.print_text(&lines().join("\n")),
        }
    }

    /// Prints text that is only for a person, and so has no JSON form.
    pub fn print_text(self, text: &str) {
        if self == Self::Text && !text.is_empty() {
            print_raw(&safe_text(text));
        }
    }

    /// Prints a generated file, such as the man page. In JSON it is the value of `text`.
    pub fn print_document(self, text: &str) {
        self.print(|| json!({"text": text}), || vec![text.to_owned()]);
    }
}

/// Text as it is printed.
pub fn safe_text(text: &str) -> String {
    format!("{}\n", printable(&secret::mask(text.trim_end())))
}

/// A result as it is printed under `--json`.
pub fn as_printed(result: Value) -> String {
    let mut keys = Map::new();
    keys.insert("version".into(), json!(JSON_VERSION));
    if let Value::Object(result) = result {
        keys.extend(result);
    }
    let mut object = Value::Object(keys);
    secret::mask_json(&mut object);
    format!("{object:#}\n")
}

/// Writes to stdout with nothing masked.
pub fn print_raw(text: &str) {
    let mut stdout = io::stdout().lock();
    note_failure(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()));
}

/// A closed pipe is no failure: it means that the reader has had enough.
pub fn note_failure(written: io::Result<()>) {
    if let Err(cause) = written
        && cause.kind() != io::ErrorKind::BrokenPipe
    {
        FAILURE.get_or_init(|| cause);
    }
}

/// Why something could not be printed, if that has happened.
pub fn failure() -> Option<&'static io::Error> {
    FAILURE.get()
}

/// Writes a line to stderr.
pub fn warn(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(&secret::mask(text)));
}

pub fn warn_of_problems(problems: &[Problem]) {
    for problem in problems.iter().take(MOST_PROBLEMS) {
        warn(&format!("dreamwalk: {}: {}", problem.path, problem.message));
    }
    if problems.len() > MOST_PROBLEMS {
        warn(&format!("dreamwalk: and {} more; --json has them all", problems.len() - MOST_PROBLEMS));
    }
}

/// Tells a person at a terminal how slow work is getting on.
pub fn long_steps() -> Progress {
    if io::stderr().is_terminal() { Progress::of_long_steps(warn) } else { Progress::default() }
}
