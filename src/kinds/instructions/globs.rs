//! The globs in a rule file's header, which say for which files it loads.
//!
//! Such a header is often no valid YAML, since a bare value starts with `*`. So it is read as text.

use super::layout::{Agent, rule_file};
use crate::note::Note;
use crate::note::text::{self, Span};

/// When a rule file is given to its agent.
pub enum Applies {
    Always,
    /// With a file that matches one of these.
    To(Vec<Span>),
    /// When the model or the user picks it.
    OnRequest,
}

const AROUND_A_GLOB: [char; 6] = [' ', '\t', '\r', '"', '\'', '-'];

/// `None` if `note` is no rule file.
pub fn applies(note: &Note) -> Option<Applies> {
    let agent = rule_file(&note.path)?.agent;
    // A header gives its keys in lower case.
    let key = match agent {
        Agent::Cursor => "globs",
        Agent::Copilot => "applyto",
        _ => "paths",
    };
    let field = note.header_field(key);
    let globs = field.map(|field| split(note, &field.raw)).unwrap_or_default();
    Some(match agent {
        Agent::Cursor if note.field("alwaysapply") == Some("true") => Applies::Always,
        Agent::Copilot if globs.iter().any(|glob| matches!(note.at(glob), "**" | "**/*")) => Applies::Always,
        _ if !globs.is_empty() => Applies::To(globs),
        Agent::Claude => Applies::Always,
        _ => Applies::OnRequest,
    })
}

/// The items of a list in any of its spellings. A comma within braces belongs to its glob.
fn split(note: &Note, value: &Span) -> Vec<Span> {
    let written = note.at(value).trim();
    let listed = written.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(written);
    let mut depth = 0;
    let mut ends_an_item = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth <= 0
    };
    let without_comments = listed.lines().map(|line| line.split(" #").next().unwrap_or(line));
    let mut globs = Vec::new();
    for line in without_comments.filter(|line| !line.trim_start().starts_with('#')) {
        for item in line.split(&mut ends_an_item).map(|item| item.trim_matches(AROUND_A_GLOB)) {
            if !matches!(item, "" | "null" | "~" | "|" | ">") {
                globs.push(text::span_of_slice(&note.text, item));
            }
        }
    }
    globs
}
