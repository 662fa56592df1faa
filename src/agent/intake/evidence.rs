//! Checking the evidence that was handed in.
//!
//! Only notes, the project's own files and its commits are read. A file that git ignores is not the project's own: it
//! may hold credentials, and a refusal would tell whether a guess at its text was right.

use super::places;
use crate::agent::batch::{OfferedEvidence, all_or_faults};
use crate::analysis::quotation;
use crate::dream::{Evidence, Refused, refuse};
use crate::note::NotePath;
use crate::note::text::{self, clip, one_line};
use crate::project::{Project, code};
use crate::store::Snapshot;
use crate::workspace::OpenStore;

/// In characters, as far as each is kept. A card has no room for more.
const LONGEST_TEXT: usize = 300;
const LONGEST_QUOTE_SHOWN: usize = 160;
const LONGEST_NAME: usize = 200;
/// In bytes.
const LONGEST_QUOTE: usize = 4000;

pub struct Verifier<'a> {
    pub open: &'a OpenStore,
    pub live: &'a Snapshot,
    /// Any of them may be quoted.
    pub stores: &'a [OpenStore],
}

impl Verifier<'_> {
    pub fn all(&self, offered: &[OfferedEvidence]) -> Result<Vec<Evidence>, Refused> {
        self.open.project.look_for(offered.iter().filter_map(|piece| piece.absent.as_deref()).map(bare_name));
        all_or_faults("evidence", offered.iter().map(|piece| self.one(piece)))
    }

    fn one(&self, offered: &OfferedEvidence) -> Result<Evidence, Refused> {
        let OfferedEvidence { file, path, quote, commit, absent, text } = offered;
        let (file, quote) = (file.as_deref(), quote.as_deref());
        if quote.is_some_and(|quote| quote.trim().is_empty() || quote.len() > LONGEST_QUOTE) {
            refuse!("`quote` must be a passage of 1 to {LONGEST_QUOTE} bytes");
        }
        let proof = match (absent, commit, path, file, quote) {
            (Some(name), None, None, file, None) => self.absence(name, file)?,
            (None, Some(commit), None, file, quote) => self.commit(commit, file, quote)?,
            (None, None, Some(path), None, Some(quote)) => self.in_note(path, quote)?,
            (None, None, None, Some(file), Some(quote)) => self.in_file(file, quote)?,
            _ => refuse!(
                "it must be one of {{file, quote, text}}, {{path, quote, text}}, {{commit, text}} and \
                 {{absent, file?, text}}"
            ),
        };
        // What was checked comes first, and then what its author makes of it.
        let text = match clip(text.as_deref().unwrap_or_default(), LONGEST_TEXT) {
            remark if remark.is_empty() => proof.text,
            remark => format!("{} — {remark}", proof.text),
        };
        Ok(Evidence { text, verified: Some(true), ..proof })
    }

    fn in_note(&self, written: &str, quote: &str) -> Result<Evidence, Refused> {
        if let Some(note) = places::note_path(self.open, written).and_then(|path| self.live.get(&path)) {
            return Ok(Evidence { path: Some(note.path.clone()), ..quoted(quote, &note.text, note.path.as_str())? });
        }
        for other in self.stores {
            let Some(path) = places::existing_note(other, written) else { continue };
            let Some(note) = other.live().ok().and_then(|live| live.get(&path)) else { continue };
            let found = quoted(quote, &note.text, path.as_str())?;
            return Ok(match self.open.project.relative(&path.on_disk(&other.store.root)) {
                Some(file) => Evidence { file: Some(file), ..found },
                None => Evidence { text: format!("{path} in {}: {}", other.store.name, found.text), ..found },
            });
        }
        if self.read(written).is_err() {
            refuse!("there is no note {}", clip(written, LONGEST_NAME));
        }
        self.in_file(written, quote)
    }

    fn in_file(&self, written: &str, quote: &str) -> Result<Evidence, Refused> {
        let (file, text) = match self.read(written) {
            Ok(found) => found,
            Err(_) if places::existing_note(self.open, written).is_some() => return self.in_note(written, quote),
            Err(why) => return Err(why),
        };
        let found = quoted(quote, &text, file.as_str())?;
        Ok(Evidence { file: Some(file), ..found })
    }

    fn read(&self, written: &str) -> Result<(NotePath, String), Refused> {
        let project = &self.open.project;
        let file = places::project_path(self.open, written).filter(|file| is_projects_own(project, file));
        match file.and_then(|file| Some((project.read(file.as_str())?, file))) {
            Some((text, file)) => Ok((file, text)),
            None => refuse!(
                "{} is not a text file of the project; give a path from its root, to a file that git does not ignore",
                clip(written, LONGEST_NAME)
            ),
        }
    }

    fn commit(&self, written: &str, file: Option<&str>, quote: Option<&str>) -> Result<Evidence, Refused> {
        let project = &self.open.project;
        let Some(id) = project.commit_with_id(written.trim()) else {
            refuse!("the project has no commit {}; give 7 or more digits of its id", clip(written, LONGEST_NAME));
        };
        let Some((commit, touches)) = project.touching(std::slice::from_ref(&id)).pop() else {
            refuse!("git cannot read the commit {written}");
        };
        let file = file.and_then(|file| places::project_path(self.open, file));
        let file = file.filter(|file| touches.iter().any(|touch| touch.path == file.as_str()));
        let mut text = format!("“{}”", clip(&commit.subject, LONGEST_QUOTE_SHOWN));
        if let Some(quote) = quote {
            let shown = project.show(&id, file.as_ref().map(NotePath::as_str)).unwrap_or_default();
            text = quoted(quote, &shown, &format!("the commit {}", commit.short()))?.text;
        }
        Ok(Evidence { file, ..Evidence::said(text).by_commit(&id) })
    }

    fn absence(&self, written: &str, file: Option<&str>) -> Result<Evidence, Refused> {
        let name = bare_name(written);
        if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains('\n') {
            refuse!("`absent` must be one name, of 1 to {LONGEST_NAME} characters");
        }
        let absent = Some(name.to_owned());
        let Some(file) = file else {
            self.ensure_in_no_code(name)?;
            return Ok(Evidence { absent, ..Evidence::said(format!("no code holds `{name}`")) });
        };
        let (file, text) = self.read(file)?;
        if let Some(line) = line_holding(&file, &text, name) {
            refuse!("`{name}` is not absent: it is in {file}:{line}");
        }
        Ok(Evidence { absent, ..Evidence::in_file(file.as_str(), None, format!("does not hold `{name}`")) })
    }

    fn ensure_in_no_code(&self, name: &str) -> Result<(), Refused> {
        let project = &self.open.project;
        if !project.has_git() {
            refuse!("without git, an absence can only be checked in one file; name that with `file`");
        }
        if let Some((file, line)) = project.first_line_holding(name) {
            refuse!("`{name}` is not absent: it is in {file}:{line}; if only one file lost it, name that with `file`");
        }
        let as_path = NotePath::new(name).filter(|path| !path.is_outside());
        let files = as_path.iter().flat_map(|path| [project.live(path.as_str()), project.live_folders(path.as_str())]);
        let named_file = project.presence(name).map(|presence| presence.first_file.clone());
        match files.flatten().chain(named_file).next() {
            Some(file) => refuse!("`{name}` is not absent: the project has {file}"),
            None => Ok(()),
        }
    }
}

/// A symlink could lead to a file that git ignores, so none is followed.
fn is_projects_own(project: &Project, file: &NotePath) -> bool {
    let is_known = if project.has_git() {
        project.files().binary_search_by(|known| known.as_str().cmp(file.as_str())).is_ok()
    } else {
        !file.as_str().split('/').any(|part| part == ".git" || part.starts_with(".env"))
    };
    is_known && !project.passes_a_symlink(file.as_str())
}

/// The piece of evidence that `text` holds `quote`, as yet without its file.
fn quoted(quote: &str, text: &str, source: &str) -> Result<Evidence, Refused> {
    let shown = format!("“{}”", clip(quote, LONGEST_QUOTE_SHOWN));
    let Some(line) = quotation::line_of(quote, text) else {
        refuse!("{source} does not hold {shown}; copy one passage exactly, with nothing left out");
    };
    Ok(Evidence { line: Some(line), quote: Some(one_line(quote)), ..Evidence::said(shown) })
}

fn bare_name(written: &str) -> &str {
    written.trim().trim_matches('`').trim_end_matches("()")
}

/// In code, a comment keeps no name alive.
fn line_holding(file: &NotePath, text: &str, name: &str) -> Option<usize> {
    if code::is_code(file.as_str()) {
        return code::code_lines(file.as_str(), text).position(|code| code::holds(code, name)).map(|place| place + 1);
    }
    code::whole_words(text, name).next().map(|start| text::line_number(text, start))
}
