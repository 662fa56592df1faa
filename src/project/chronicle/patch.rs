//! Turning git's patches into records, one line at a time, so that no patch is ever held whole.

use std::io::{self, BufRead, Read};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::record::{FileRecord, Records};
use crate::project::code::{Comments, Definition, NameHash, defined_in, hash_of, is_code, is_distinctive, names_in};
use crate::project::manifest;

/// A longer line was written by a program.
const LONGEST_LINE: u64 = 2000;

/// The names in the removed lines of a file, or in its added ones.
#[derive(Default)]
struct Side {
    used: FxHashSet<NameHash>,
    defined: FxHashSet<NameHash>,
}

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// Before the first hunk, a line that starts with `---` or `+++` names the file.
    Head,
    Code,
    Manifest,
    Nothing,
}

struct File {
    before: Option<Box<str>>,
    after: Option<Box<str>>,
    comments: Comments,
    reading: Reading,
    removed: Side,
    added: Side,
}

impl File {
    fn new() -> Self {
        let (removed, added) = Default::default();
        let comments = Comments::of("");
        Self { before: None, after: None, comments, reading: Reading::Head, removed, added }
    }

    fn read(&mut self, line: &str) {
        if self.reading != Reading::Head {
            self.read_change(line);
        } else if let Some(path) = line.strip_prefix("--- ") {
            self.before = path_in(path);
        } else if let Some(path) = line.strip_prefix("+++ ") {
            self.after = path_in(path);
        } else if line.starts_with("@@") {
            let path = self.before.as_deref().or(self.after.as_deref()).unwrap_or_default();
            self.comments = Comments::of(path);
            self.reading = match path {
                _ if manifest::is_manifest(path) => Reading::Manifest,
                _ if is_code(path) => Reading::Code,
                _ => Reading::Nothing,
            };
        }
    }

    fn read_change(&mut self, line: &str) {
        let (side, text) = match line.split_at_checked(1) {
            _ if self.reading == Reading::Nothing => return,
            Some(("-", text)) => (&mut self.removed, text),
            Some(("+", text)) => (&mut self.added, text),
            _ => return,
        };
        let code = self.comments.code_of_lone_line(text);
        if self.reading == Reading::Manifest {
            side.defined.extend(manifest::possible_entries(code).map(hash_of));
        } else if let Some((name, Definition::Declaration)) = defined_in(code) {
            side.defined.insert(hash_of(name));
        }
        // A new file drops no name.
        if self.before.is_some() {
            names_in(code, |name| {
                if is_distinctive(name) {
                    side.used.insert(hash_of(name));
                }
            });
        }
    }

    fn finish(self) -> FileRecord {
        let only_in = |one: &FxHashSet<_>, other| one.difference(other).copied().sorted_unstable().collect();
        FileRecord {
            before: self.before,
            after: self.after,
            dropped: only_in(&self.removed.used, &self.added.used),
            undefined: only_in(&self.removed.defined, &self.added.defined),
            defined: only_in(&self.added.defined, &self.removed.defined),
        }
    }
}

/// Git ends a path that has a space with a tab.
fn path_in(written: &str) -> Option<Box<str>> {
    if written == "/dev/null" { None } else { Some(written.trim_end_matches('\t').into()) }
}

/// Reads what `git diff-tree --stdin` prints for `ids`. A commit that it says nothing of changed no code.
pub fn read(ids: &[&str], patches: &mut dyn BufRead) -> io::Result<Records> {
    let mut files_by_commit = Vec::<(String, Vec<FileRecord>)>::new();
    let mut file: Option<File> = None;
    let mut bytes = Vec::new();
    loop {
        let is_over = !next_line(patches, &mut bytes)?;
        // A line that is not UTF-8 counts as empty.
        let line = std::str::from_utf8(&bytes).unwrap_or_default();
        let starts_a_commit = line.starts_with(|c: char| c.is_ascii_hexdigit()) && ids.contains(&line);
        let starts_a_file = line.starts_with("diff --git ");
        if (is_over || starts_a_commit || starts_a_file)
            && let Some(ended) = file.take().map(File::finish).filter(|record| record.size() > 0)
            && let Some((_, files)) = files_by_commit.last_mut()
        {
            files.push(ended);
        }
        if is_over {
            break;
        } else if starts_a_commit {
            files_by_commit.push((line.to_owned(), Vec::new()));
        } else if starts_a_file {
            file = Some(File::new());
        } else if let Some(file) = &mut file {
            file.read(line);
        }
    }
    let unchanged = ids.iter().map(|id| (id.to_string(), Vec::new()));
    Ok(unchanged.chain(files_by_commit).map(|(id, files)| (id, files.into())).collect())
}

/// Puts the next line in `bytes`, without its end. One that is too long reads as empty. Says whether there was one.
fn next_line(patches: &mut dyn BufRead, bytes: &mut Vec<u8>) -> io::Result<bool> {
    bytes.clear();
    if patches.take(LONGEST_LINE).read_until(b'\n', bytes)? == 0 {
        return Ok(false);
    }
    if bytes.pop_if(|last| *last == b'\n').is_none() {
        bytes.clear();
        patches.skip_until(b'\n')?;
    }
    Ok(true)
}
