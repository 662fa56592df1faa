//! Checking a model's reply against the notes and the repository.
//!
//! A quotation counts only if it stands in a note, a tracked file or a commit. Nothing else is read to look for it.

use itertools::Itertools;
use serde::Deserialize;

use crate::analysis::{loss, quotation};
use crate::dream::{Action, Confidence, Evidence, Proposal, Verdict};
use crate::note::text::{clip, one_line};
use crate::note::{Note, NotePath};
use crate::plan::{self, History};
use crate::rules::Pass;
use crate::rules::request::{Answer, Request, Ruling};
use crate::workspace::OpenStore;

/// A card has no room for more.
const MOST_EVIDENCE: usize = 8;
/// In characters, for the same reason.
const LONGEST_RATIONALE: usize = 400;
/// A text with more faults than this has to be written anew, and a longer list would not help with that.
const MOST_FAULTS: usize = 40;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    pub ruling: Ruling,
    confidence: Confidence,
    rationale: String,
    evidence: Vec<Quotation>,
    text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Quotation {
    source: String,
    quote: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StanceReply {
    pub reason: String,
    stance: Position,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Position {
    Endorse,
    Challenge,
    Unsure,
}

impl StanceReply {
    /// `None` is silence, which endorses nothing.
    pub fn verdict(&self) -> Option<Verdict> {
        match self.stance {
            Position::Endorse => Some(Verdict::Endorse),
            Position::Challenge => Some(Verdict::Challenge),
            Position::Unsure => None,
        }
    }
}

impl Reply {
    /// The answer, or which of its quotations does not exist.
    pub fn checked(self, pass: &Pass, request: &Request) -> Result<Answer, String> {
        let changes_nothing = matches!(self.ruling, Ruling::Distinct | Ruling::Declined);
        let evidence = if changes_nothing || self.evidence.is_empty() {
            vec![Evidence::on(&request.notes[0].path, "the note that the model read")]
        } else {
            self.evidence.iter().take(MOST_EVIDENCE).map(|quotation| quotation.checked(pass)).try_collect()?
        };
        Ok(Answer {
            ruling: self.ruling,
            confidence: self.confidence,
            rationale: clip(&self.rationale, LONGEST_RATIONALE),
            text: if self.text.trim().is_empty() { None } else { Some(self.text) },
            evidence,
        })
    }
}

impl Quotation {
    fn checked(&self, pass: &Pass) -> Result<Evidence, String> {
        let source = self.source();
        if let Some(note) = note_called(pass, source) {
            Ok(Evidence { line: self.line_in(&note.text)?, ..Evidence::on(&note.path, self.shown()) })
        } else if let Some(code) = tracked_file(pass, source) {
            Ok(Evidence::in_file(source, self.line_in(&code)?, self.shown()))
        } else if let Some(commit) = pass.project.commit_with_id(source) {
            self.line_in(&pass.project.show(&commit, None).unwrap_or_default())?;
            Ok(Evidence::said(self.shown()).by_commit(&commit))
        } else {
            Err(format!("the model cited {}, which is no note, file or commit", clip(source, 80)))
        }
    }

    fn source(&self) -> &str {
        self.source.trim().trim_start_matches("note ").trim_start_matches("commit ")
    }

    fn shown(&self) -> String {
        format!("“{}”", clip(&one_line(&self.quote), 240))
    }

    /// Fails unless `text`, as the model saw it, holds the quotation. Gives its line if that can be told.
    fn line_in(&self, text: &str) -> Result<Option<usize>, String> {
        match quotation::line_of(&self.quote, text) {
            None if !self.quote.trim().is_empty() => {
                Err(format!("the model quoted {}, which is not in {}", self.shown(), self.source()))
            }
            line => Ok(line),
        }
    }
}

/// By its path in the store, or in the project.
fn note_called<'a>(pass: &Pass<'a>, source: &str) -> Option<&'a Note> {
    let path = NotePath::new(source)?;
    let mut notes = pass.live.notes().map(AsRef::as_ref);
    notes.find(|note: &&Note| note.path == path || pass.place_of(&note.path).as_ref() == Some(&path))
}

fn tracked_file(pass: &Pass, source: &str) -> Option<String> {
    let path = NotePath::new(source).filter(|path| pass.project.tracks(path.as_str()))?;
    pass.project.read(path.as_str())
}

/// The facts that a model's text loses, and the names and numbers that it has from nowhere.
pub fn faults(open: &OpenStore, pass: &Pass, request: &Request, proposal: &Proposal, answer: &Answer) -> Vec<String> {
    let Some(written) = &answer.text else { return Vec::new() };
    let written = Note::new(request.notes[0].path.clone(), written);
    let plan = plan::plan(open, pass.live, &History::default(), &proposal.into());
    let mut lost = plan.map(|plan| plan.loss(open, &proposal.targets).beyond_rewording()).unwrap_or_default();
    if proposal.action == Action::Promote {
        // A spec takes nothing out of the store, but must still hold the whole idea.
        lost.extend(loss::check(&loss::OldNote::all(&request.notes), &[&written], &[]).beyond_rewording());
    }
    let lost = lost.into_iter().map(|lost| format!("lost: {}", lost.text)).unique();
    let invented = invented_words(request, &written).into_iter().map(|word| format!("invented: {word}"));
    lost.chain(invented).take(MOST_FAULTS).collect()
}

/// The numbers, addresses and names from code in `written` that the model was not given.
fn invented_words<'a>(request: &Request, written: &'a Note) -> Vec<&'a str> {
    let given =
        request.notes.iter().map(|note| note.text.as_str()).chain([request.brief.as_str()]).join("\n").to_lowercase();
    let words = written.text.split(|c: char| c.is_whitespace() || "()[]|,;\"".contains(c));
    let exact_words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())).filter(|word| is_exact(word));
    let code_spans = written.outline().code_spans.iter().map(|code| written.at(code).trim_matches('`'));
    exact_words.chain(code_spans).filter(|word| !given.contains(&word.to_lowercase())).unique().collect()
}

/// Whether no rewording could have made this word: a number, an address, a path or a name from code.
fn is_exact(word: &str) -> bool {
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    let is_path_or_name = word.contains('_') || (word.contains('/') && word.contains('.'));
    word.len() > 1 && (has_digit || word.contains("://") || is_path_or_name)
}
