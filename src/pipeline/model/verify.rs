//! Checking a model's reply against the notes and the repository.

use itertools::Itertools;
use serde::{Deserialize, Deserializer};

use crate::analysis::{loss, secret};
use crate::dream::{self, Confidence, Evidence, Proposal};
use crate::note::text::{self, clip, one_line};
use crate::note::{Note, NotePath};
use crate::plan::{self, History};
use crate::rules::Pass;
use crate::rules::request::{Answer, Request, Ruling};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    pub ruling: Ruling,
    confidence: Confidence,
    rationale: String,
    evidence: Vec<Cited>,
    text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cited {
    source: String,
    quote: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Verdict {
    pub reason: String,
    /// `None` is silence.
    #[serde(deserialize_with = "unless_unsure")]
    pub stance: Option<dream::Verdict>,
}

fn unless_unsure<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<dream::Verdict>, D::Error> {
    let word = serde_json::Value::deserialize(deserializer)?;
    (word != "unsure").then(|| dream::Verdict::deserialize(word).map_err(serde::de::Error::custom)).transpose()
}

impl Reply {
    /// The answer, or which of its citations does not exist.
    pub fn checked(self, pass: &Pass, request: &Request) -> Result<Answer, String> {
        let is_claim = !matches!(self.ruling, Ruling::Distinct | Ruling::Declined);
        let mut evidence: Vec<_> =
            self.evidence.iter().filter(|_| is_claim).take(8).map(|cited| cited.checked(pass)).try_collect()?;
        if evidence.is_empty() {
            evidence.push(Evidence::on(&request.notes[0].path, "the note that the model read"));
        }
        let text = Some(self.text).filter(|text| !text.trim().is_empty());
        Ok(Answer {
            ruling: self.ruling,
            confidence: self.confidence,
            rationale: clip(&self.rationale, 400),
            text,
            evidence,
        })
    }
}

impl Cited {
    fn checked(&self, pass: &Pass) -> Result<Evidence, String> {
        let (source, project) =
            (self.source.trim().trim_start_matches("note ").trim_start_matches("commit "), &pass.open.project);
        let quote = one_line(&self.quote);
        let shown = format!("“{}”", clip(&quote, 240));
        let line_in = |text: &str| {
            let (masked, start) = (secret::mask(text), quote.split(' ').take(3).join(" "));
            let line = masked.find(&start).map(|at| text::line_number(&masked, at));
            if one_line(&masked).contains(&quote) {
                Ok(line)
            } else {
                Err(format!("the model quoted {shown}, which is not in {source}"))
            }
        };
        let path = NotePath::new(source);
        let placed = path.as_ref().and_then(|path| {
            pass.live.notes().find(|note| note.path == *path || pass.open.place_of(&note.path).as_ref() == Some(path))
        });
        if let Some(note) = placed {
            Ok(Evidence { line: line_in(&note.text)?, ..Evidence::on(&note.path, &shown) })
        } else if let Some(code) =
            path.filter(|path| project.tracks(path.as_str())).and_then(|path| project.read(path.as_str()))
        {
            Ok(Evidence::in_file(source, line_in(&code)?, &shown))
        } else if let Some(commit) = Some(source)
            .filter(|id| id.len() >= 7 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .and_then(|id| project.commit_id(id))
        {
            line_in(&project.show(&commit).unwrap_or_default())?;
            Ok(Evidence::said(&shown).by_commit(&commit))
        } else {
            Err(format!("the model cited {}, which is no note, file or commit", clip(source, 80)))
        }
    }
}

/// The facts that a model's text loses, and the names and numbers that it has from nowhere.
pub fn faults(pass: &Pass, request: &Request, proposal: &Proposal, written: &str) -> Vec<String> {
    let plan = plan::plan(pass.open, pass.live, &History::default(), &proposal.into());
    let mut lost = plan.map(|plan| plan.loss(pass.open, &proposal.targets).lost).unwrap_or_default();
    let text = Note::new(request.notes[0].path.clone(), written);
    if proposal.action == dream::Action::Promote {
        // A spec takes nothing out of the store, but must still hold the whole idea.
        lost.extend(loss::check(&request.notes.iter().map(|note| (*note, false)).collect_vec(), &[&text], &[]).lost);
    }
    let sources =
        request.notes.iter().map(|note| note.text.as_str()).chain([request.brief.as_str()]).join("\n").to_lowercase();
    let words = written
        .split(|c: char| c.is_whitespace() || "()[]|,;\"".contains(c))
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let exact = words.filter(|word| {
        word.len() > 1
            && (word.contains(|c: char| c.is_ascii_digit())
                || word.contains("://")
                || (word.contains(['/', '_']) && word.contains(['.', '_'])))
    });
    let invented = exact
        .chain(text.outline().code_spans.iter().map(|code| text.at(code).trim_matches('`')))
        .filter(|word| !sources.contains(&word.to_lowercase()))
        .unique();
    lost.into_iter()
        .map(|lost| format!("lost: {}", lost.text))
        .unique()
        .chain(invented.map(|word| format!("invented: {word}")))
        .take(40)
        .collect()
}
