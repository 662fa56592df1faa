//! What Claude Code's transcripts tell of a store's notes: who wrote one and at whose word, and how often it is read.
//!
//! The format has no specification, so whatever is not understood is skipped. Nothing read here is ever stored or sent.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jiff::Timestamp;
use memchr::memmem::Finder;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;
use walkdir::WalkDir;

use crate::analysis::secret;
use crate::diff::{self, Hunk};
use crate::note::NotePath;
use crate::note::text::clip;
use crate::plan::{Change, Op};
use crate::store::Store;
use crate::workspace::transcript_folders;

/// In bytes. A longer line holds a picture or a dump.
const LONGEST_LINE: u64 = 16 << 20;
const BUFFER: usize = 1 << 18;
/// In characters.
const LONGEST_PROMPT: usize = 400;
/// A subagent's transcript is `<session>/subagents/<agent>.jsonl`.
const DEEPEST: usize = 3;
/// How the records start that have a person's role, but not their words.
const NOT_A_PERSONS: [&str; 4] = ["<command-", "<local-command-", "<bash-", "[Request interrupted"];

/// The session in which a change was made.
#[derive(Clone, Serialize)]
pub struct Session {
    pub id: String,
    pub at: Option<Timestamp>,
    /// What the person had last said, with secrets masked.
    pub prompt: Option<String>,
}

#[derive(Clone)]
enum Deed {
    Wrote {
        path: NotePath,
        old: String,
        new: String,
    },
    /// A command that has to do with the store.
    Ran(String),
}

/// What one transcript tells.
#[derive(Clone, Default)]
struct Told {
    /// How long the file was.
    length: u64,
    reads: Vec<NotePath>,
    deeds: Vec<(Session, Deed)>,
    prompts: Vec<(Option<Timestamp>, String)>,
}

/// What all the transcripts of a store's project tell.
#[derive(Clone, Default)]
pub struct Activity {
    by_file: FxHashMap<PathBuf, Told>,
    reads: FxHashMap<NotePath, usize>,
}

impl Activity {
    /// A transcript that has not grown since `earlier` is not read again.
    pub fn read(store: &Store, earlier: &Self) -> Self {
        let walks = transcript_folders(store).into_iter().flat_map(|folder| WalkDir::new(folder).max_depth(DEEPEST));
        let files = walks
            .flatten()
            .filter(|entry| entry.file_type().is_file() && entry.path().extension().is_some_and(|end| end == "jsonl"));
        let told = files.collect_vec().into_par_iter().filter_map(|entry| {
            let length = entry.metadata().ok()?.len();
            let known = earlier.by_file.get(entry.path()).filter(|told| told.length == length).cloned();
            let told = known.or_else(|| Some(Told { length, ..read_file(entry.path(), &store.root)? }))?;
            Some((entry.into_path(), told))
        });
        let by_file: FxHashMap<_, _> = told.collect();
        let reads = by_file.values().flat_map(|told| &told.reads).cloned().counts().into_iter().collect();
        Self { by_file, reads }
    }

    /// `None` if there is no transcript to tell.
    pub fn times_read(&self, path: &NotePath) -> Option<usize> {
        if self.by_file.is_empty() { None } else { Some(self.reads.get(path).copied().unwrap_or(0)) }
    }

    /// The latest deed that accounts for `change`. Having written the note at some time is not enough.
    pub fn session_of(&self, change: &Change) -> Option<Session> {
        let [before, after] = change.texts();
        let hunks = diff::hunks(before, after);
        let accounts_for_it = |deed: &Deed| match deed {
            Deed::Ran(command) => runs_on(command, change),
            Deed::Wrote { path, .. } if *path != change.path => false,
            Deed::Wrote { old, new, .. } => {
                let is_its_hunk = |hunk: &Hunk| {
                    brings(old, new, &hunk.added, &hunk.removed) || brings(new, old, &hunk.removed, &hunk.added)
                };
                new.trim() == after.trim() || hunks.iter().any(is_its_hunk)
            }
        };
        let deeds = self.by_file.iter().flat_map(|(file, told)| told.deeds.iter().map(move |deed| (file, deed)));
        let (file, (session, _)) =
            deeds.filter(|(_, (_, deed))| accounts_for_it(deed)).max_by_key(|(_, (session, _))| session.at)?;
        let prompt = session.prompt.clone().or_else(|| self.prompt_of_parent(file, session.at));
        Some(Session { prompt, ..session.clone() })
    }

    /// A subagent hears nothing from the person, so their words are in the transcript of the session that started it.
    fn prompt_of_parent(&self, file: &Path, at: Option<Timestamp>) -> Option<String> {
        let parent = self.by_file.get(&file.parent()?.parent()?.with_extension("jsonl"))?;
        parent.prompts.iter().rfind(|(said, _)| *said <= at).map(|(_, prompt)| prompt.clone())
    }
}

fn telling_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric))
}

/// Whether `new` has words that `old` lacks, and that came with a hunk. An edit's text may be only a part of a line.
fn brings(old: &str, new: &str, added: &str, removed: &str) -> bool {
    telling_lines(new).any(|line| !old.contains(line) && added.contains(line) && !removed.contains(line))
}

/// Whether a shell command would have moved, deleted or added to the note.
fn runs_on(command: &str, change: &Change) -> bool {
    let words = command.split(|c: char| c.is_whitespace() || "/'\";&".contains(c)).collect_vec();
    let verbs: &[&str] = match change.op() {
        Op::Delete => &["rm", "mv"],
        Op::Move => &["mv"],
        Op::Create | Op::Modify => &[">", ">>", "tee", "-i"],
    };
    let is_shown = matches!(change.op(), Op::Delete | Op::Move) || {
        let [before, after] = change.texts();
        telling_lines(after).any(|line| !before.contains(line) && command.contains(line))
    };
    is_shown && words.contains(&change.old_path().file_name()) && verbs.iter().any(|verb| words.contains(verb))
}

fn read_file(file: &Path, store: &Path) -> Option<Told> {
    let mut reader = BufReader::with_capacity(BUFFER, File::open(file).ok()?);
    let store_name = store.file_name()?.to_string_lossy();
    // Most bytes are of no use here, and are passed over without being parsed.
    let [tool_use, markdown, person, result, log] =
        ["\"tool_use\"", ".md", "\"user\"", "\"tool_result\"", "\"api-request"].map(Finder::new);
    let mut told = Told::default();
    let mut line = Vec::new();
    while reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        let holds = |finder: &Finder| finder.find(&line).is_some();
        let may_tell = if holds(&tool_use) { holds(&markdown) } else { holds(&person) && !holds(&result) };
        if may_tell
            && !holds(&log)
            && let Ok(record) = serde_json::from_slice::<Value>(&line)
        {
            told.add(&record, store, &store_name);
        }
        line.clear();
    }
    Some(told)
}

impl Told {
    fn add(&mut self, record: &Value, store: &Path, store_name: &str) {
        let at = record["timestamp"].as_str().and_then(|time| time.parse().ok());
        if let Some(words) = persons_words(record) {
            self.prompts.push((at, clip(&secret::mask(&words), LONGEST_PROMPT)));
        }
        let blocks = record["message"]["content"].as_array().into_iter().flatten();
        for block in blocks.filter(|block| record["type"] == "assistant" && block["type"] == "tool_use") {
            let input = &block["input"];
            let path = input["file_path"].as_str().and_then(|file| note_at(store, Path::new(file)));
            let deed = match (block["name"].as_str(), path, input["command"].as_str()) {
                (Some("Read"), Some(path), _) => {
                    self.reads.push(path);
                    continue;
                }
                (Some("Write" | "Edit" | "MultiEdit"), Some(path), _) => Deed::Wrote {
                    path,
                    old: texts(input, &["old_string"]),
                    new: texts(input, &["content", "new_string"]),
                },
                (Some("Bash"), _, Some(command)) if command.contains(store_name) => Deed::Ran(command.to_owned()),
                _ => continue,
            };
            let id = record["sessionId"].as_str().unwrap_or_default().to_owned();
            let prompt = self.prompts.last().map(|(_, prompt)| prompt.clone());
            self.deeds.push((Session { id, at, prompt }, deed));
        }
    }
}

/// A store's root has its symlinks resolved, and the path that the agent used may not.
fn note_at(store: &Path, file: &Path) -> Option<NotePath> {
    let resolved = || Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
    NotePath::under(store, file).or_else(|| NotePath::under(store, &resolved()?))
}

/// The values under `keys`, in a tool's input and in each of its edits.
fn texts(input: &Value, keys: &[&str]) -> String {
    let edits = [input].into_iter().chain(input["edits"].as_array().into_iter().flatten());
    edits.flat_map(|edit| keys.iter().filter_map(|key| edit[key].as_str())).join("\n")
}

fn persons_words(record: &Value) -> Option<String> {
    let is_flagged = ["isMeta", "isCompactSummary", "isSidechain"].iter().any(|flag| record[flag] == true);
    if record["type"] != "user" || is_flagged {
        return None;
    }
    let words = match &record["message"]["content"] {
        Value::String(words) => words.clone(),
        blocks => blocks.as_array()?.iter().filter_map(|block| block["text"].as_str()).join(" "),
    };
    let is_persons = !words.trim().is_empty() && !NOT_A_PERSONS.iter().any(|start| words.starts_with(start));
    is_persons.then_some(words)
}
