//! Where a proposal's evidence points.
//!
//! A note may have been edited since the dream. The line numbers given out here are those of the note as it is now.

use itertools::Itertools;

use super::Item;
use crate::analysis::{quotation, secret};
use crate::diff::{self, Line};
use crate::dream::Evidence;
use crate::note::{Note, NotePath, text};

/// The whole text that a piece of evidence is from, with its secrets masked.
pub struct Source {
    pub name: String,
    pub text: String,
    pub line: Option<usize>,
}

impl Source {
    fn new(name: String, text: &str, line: Option<usize>) -> Self {
        Self { name, text: secret::mask(text).into_owned(), line }
    }
}

impl Item {
    /// The proposal's evidence, with each line number followed through what has been written since the dream.
    pub fn evidence(&self) -> Vec<Evidence> {
        let mut evidence = self.proposal().evidence.clone();
        let cited_lines = evidence.iter_mut().filter_map(|piece| piece.path.as_ref().zip(piece.line.as_mut()));
        for (path, line_numbers) in cited_lines.into_group_map() {
            let Some(diff) = self.diff_since_dream(path) else { continue };
            for number in line_numbers {
                *number = follow_line(&diff, *number);
            }
        }
        for piece in &mut evidence {
            self.verify_again(piece);
        }
        evidence
    }

    /// The code may have changed since a quote was handed in. A commit cannot.
    fn verify_again(&self, piece: &mut Evidence) {
        let Some(quote) = piece.quote.as_deref().filter(|_| piece.commit.is_none()) else { return };
        let text = match (&piece.path, &piece.file) {
            (Some(path), _) => self.live_note(path).map(|note| note.text.clone()),
            (None, Some(file)) => self.loaded.open.project.read(file.as_str()),
            (None, None) => return,
        };
        let line = text.and_then(|text| quotation::line_of(quote, &text));
        piece.verified = Some(line.is_some());
        piece.line = line.or(piece.line);
    }

    /// `None` if the note is unchanged, or if its text of then or of now is not to be had.
    fn diff_since_dream(&self, path: &NotePath) -> Option<Vec<Line>> {
        let hash_at_dream = *self.waiting.dream.base_file_hashes.get(path)?;
        let note = self.live_note(path)?;
        if note.hash() == hash_at_dream {
            return None;
        }
        let text_at_dream = self.loaded.open.text_with(path, hash_at_dream)?;
        Some(diff::lines(&text_at_dream, &note.text))
    }

    /// The commit, note or project file that `evidence` is from.
    pub fn source(&self, evidence: &Evidence) -> Option<Source> {
        let project = &self.loaded.open.project;
        if let Some(commit) = &evidence.commit {
            let shown = project.show(commit, evidence.file.as_ref().map(NotePath::as_str))?;
            return Some(Source::new("commit.diff".into(), &shown, quoted_removal(&shown, evidence)));
        }
        if let Some(path) = &evidence.path {
            return Some(Source::new(path.to_string(), &self.live_note(path)?.text, evidence.line));
        }
        let file = evidence.file.as_ref()?;
        Some(Source::new(file.to_string(), &project.read(file.as_str())?, evidence.line))
    }

    /// Where an editor should open `note`: at the first line that would change, else at the first that is cited.
    pub fn line_to_edit(&self, note: &Note) -> usize {
        self.first_changed_line(note).or_else(|| self.first_cited_line(&note.path)).unwrap_or(1)
    }

    fn first_changed_line(&self, proposed: &Note) -> Option<usize> {
        let live = self.live_note(&proposed.path)?;
        if live.text == proposed.text {
            return None;
        }
        let [in_proposed, _in_live] = text::differing_lines(&proposed.text, &live.text);
        Some(proposed.line_of(in_proposed.start))
    }

    fn first_cited_line(&self, path: &NotePath) -> Option<usize> {
        self.evidence().iter().find(|piece| piece.path.as_ref() == Some(path))?.line
    }
}

/// The number of the removed line of `patch` that `evidence` ends by quoting.
fn quoted_removal(patch: &str, evidence: &Evidence) -> Option<usize> {
    let (_, quote) = evidence.text.trim_end_matches(['”', '…']).rsplit_once('“')?;
    let is_quoted = |line: &str| line.strip_prefix('-').is_some_and(|code| text::one_line(code).starts_with(quote));
    patch.lines().position(is_quoted).map(|place| place + 1)
}

/// The new number of an old line. A line that was removed gives way to the next one that is there now.
fn follow_line(diff: &[Line], old_number: usize) -> usize {
    let mut from_there = diff.iter().skip_while(|line| line.old != Some(old_number));
    from_there.find_map(|line| line.new).unwrap_or(old_number)
}
