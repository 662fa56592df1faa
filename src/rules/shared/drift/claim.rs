//! One place where a note says something that has stopped being true.

use itertools::Itertools;

use crate::analysis::reading::{Doubt, Mention};
use crate::dream::{Confidence, Evidence};
use crate::note::Note;
use crate::note::text::{Span, overlap};

/// Each is reported by one rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    MovedPath,
    DeletedPath,
    UnknownPath,
    DeadName,
    DeadCommand,
    OldDependency,
    LandedWork,
    OldStatus,
    FalseAbsence,
    PassedDate,
    RelativeDate,
}

pub enum Remedy {
    /// The note is right once it has `new` at `span`.
    Correct { span: Span, new: String, confidence: Confidence },
    /// The note may be right once it has `new` at `span`, which the reviewer can choose as they can the `remark`.
    Offer { span: Span, new: String, remark: String },
    /// What it speaks of is over. A row about nothing else goes, and otherwise the reviewer is asked.
    Drop { remark: String },
    /// Only the reviewer can tell what the note should say. The `remark` is what a mark after it would say.
    Ask { remark: Option<String> },
}

pub enum Standing {
    Stale(Remedy),
    /// The proof holds, but the note may be right as it stands.
    Doubted(Doubt),
    /// It is worth a look, and no more.
    Minor,
}

pub struct Claim<'a> {
    pub fault: Fault,
    pub note: &'a Note,
    pub mention: Mention,
    /// The claim as written.
    pub subject: String,
    /// What is so instead. It reads on from the subject, as in "was removed on 2026-05-01".
    pub truth: String,
    pub suggestion: Option<String>,
    /// The text of the first piece goes on from the statement, and is empty if it has nothing to add.
    pub proof: Vec<Evidence>,
    pub standing: Standing,
    /// Whether its name was only ever given a value, as the option of a library is.
    pub may_be_an_option: bool,
}

impl<'a> Claim<'a> {
    /// A minor one, about the words that it mentions, and with no proof yet.
    pub fn new(fault: Fault, note: &'a Note, mention: Mention, truth: impl Into<String>) -> Self {
        let subject = note.at(&mention.span).to_owned();
        Self {
            fault,
            note,
            mention,
            subject,
            truth: truth.into(),
            suggestion: None,
            proof: Vec::new(),
            standing: Standing::Minor,
            may_be_an_option: false,
        }
    }

    pub fn remedy(&self) -> Option<&Remedy> {
        match &self.standing {
            Standing::Stale(remedy) => Some(remedy),
            Standing::Doubted(_) | Standing::Minor => None,
        }
    }

    /// Whether it names code that has gone, and that nothing has replaced.
    pub fn is_gone_for_good(&self) -> bool {
        matches!(self.fault, Fault::DeadName | Fault::DeletedPath) && matches!(self.remedy(), Some(Remedy::Drop { .. }))
    }

    /// Turns its correction, if it has one, into a choice. `reason` reads on from "but".
    pub fn leave_to_the_reviewer(&mut self, reason: &str) {
        if let (Some(Remedy::Correct { span, new, .. }), Some(now)) = (self.remedy(), &self.suggestion) {
            let offer = Remedy::Offer { span: span.clone(), new: new.clone(), remark: format!("now `{now}`") };
            self.standing = Standing::Stale(offer);
            self.truth += &format!(", but {reason}");
        }
    }

    /// "`sum_basket` was removed on 2026-05-01"
    pub fn statement(&self) -> String {
        let is_words = self.subject.contains(' ') || matches!(self.fault, Fault::PassedDate | Fault::RelativeDate);
        if is_words {
            format!("“{}” {}", self.subject, self.truth)
        } else {
            format!("`{}` {}", self.subject, self.truth)
        }
    }

    /// Its proof, the first piece of which says what it proves.
    pub fn evidence(&self) -> Vec<Evidence> {
        let at_claim = Evidence::at(self.note, self.mention.span.start, self.statement());
        let Some((first, rest)) = self.proof.split_first() else { return vec![at_claim] };
        let text = [at_claim.text.as_str(), &first.text].into_iter().filter(|part| !part.is_empty()).join(": ");
        let has_place = first.path.is_some() || first.file.is_some();
        let first = Evidence { text, commit: first.commit.clone(), ..if has_place { first.clone() } else { at_claim } };
        [first].into_iter().chain(rest.iter().cloned()).collect()
    }

    pub fn sentence(&self) -> Span {
        self.mention.sentence_in(self.note)
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.note.path == other.note.path && overlap(&self.mention.span, &other.mention.span)
    }
}
