//! Passages that cannot both be true. The reviewer chooses; nothing is merged.

mod detect;

use itertools::Itertools;

use super::repeats::{Table, own_line};
use crate::analysis::conflict::{Clash, Difference, Passage};
use crate::analysis::loss::Homes;
use crate::analysis::succession::successor_of;
use crate::dream::{Action, Choice, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::note::entry::entry_at;
use crate::note::text::{self, Span, clip};
use crate::note::{Note, short_id};
use crate::rules::request::{Answer, Request, Ruling, Task};
use crate::rules::{Harvest, Pass};
use crate::store::Role;
use detect::{corrected, same_words, still_taught};

const MOST_CONFLICTS: usize = 300;

static CONFLICT: Rule = Rule::new("conflict", Severity::Warning, Harm::Wrong, Group::Stale);

/// One side's passage against those of one or more other notes.
struct Dispute<'a> {
    claim: Passage<'a>,
    others: Vec<Passage<'a>>,
    why: String,
    confidence: Confidence,
    /// What the other notes get if the claim wins.
    remedy: Remedy,
    /// What the project's code says to it.
    code: Option<Evidence>,
}

enum Remedy {
    /// The winner's sentence takes the place of the loser's.
    Swap,
    Remove,
    Mark(String),
}

pub fn audit<'a>(pass: &'a Pass<'a>, table: &Table<'a>, mut clashes: Vec<Clash<'a>>, harvest: &mut Harvest<'a>) {
    clashes.extend(table.alike().filter_map(|alike| same_words(&alike)));
    let close = clashes.into_iter().map(|Clash { a, b, difference }| Dispute {
        why: format!("{} and {} say the same thing but for {difference}.", a.note.path, b.note.path),
        confidence: if difference == Difference::Word { Confidence::Low } else { Confidence::Med },
        claim: a,
        others: vec![b],
        remedy: Remedy::Swap,
        code: None,
    });
    let is_settled = |note: &Note| {
        ["status", "superseded_by"].iter().any(|key| note.field(key).is_some())
            && successor_of(pass.live, &note.path).is_some()
    };
    let disputes = close
        .chain(still_taught(pass))
        .chain(corrected(pass))
        .unique_by(|dispute| dispute.sides().map(|side| &side.note.path).sorted().collect_vec());
    let disputes = disputes
        .take(MOST_CONFLICTS)
        .filter(|dispute| !dispute.sides().any(|side| is_settled(side.note)))
        .collect_vec();
    let dates = pass.written(&disputes.iter().flat_map(Dispute::sides).map(|side| side.note).collect_vec());
    for dispute in disputes {
        let quote = |side: &Passage| {
            let date = dates.get(&side.note.path).map(|date| format!(" ({date})")).unwrap_or_default();
            Evidence::at(side.note, side.fact.span.start, format!("“{}”{date}", clip(side.text(), 240)))
        };
        let evidence = dispute.sides().map(quote).chain(dispute.code.clone());
        let proposal = dispute.proposal(pass).backed(dispute.confidence, evidence);
        if pass.has_model {
            let (offline, notes) = (proposal.clone(), dispute.sides().map(|side| side.note).collect());
            let brief = dispute.sides().map(|side| format!("{}: {}", side.note.path, side.text())).join("\n");
            let build = move |answer: &Answer| {
                (answer.ruling == Ruling::Conflict)
                    .then(|| Proposal { rationale: answer.rationale.clone(), ..offline.clone() })
            };
            harvest.requests.push(Request {
                task: Task::Conflict,
                rule: &CONFLICT,
                notes,
                brief,
                replaces: Some(proposal.id.clone()),
                build: Box::new(build),
            });
        }
        harvest.mend(
            CONFLICT
                .at(dispute.claim.note, dispute.claim.fact.span.start, &dispute.why)
                .about(&dispute.others[0].note.path),
            proposal,
        );
    }
}

impl<'a> Dispute<'a> {
    fn sides(&self) -> impl Iterator<Item = &Passage<'a>> {
        [&self.claim].into_iter().chain(&self.others)
    }

    fn proposal(&self, pass: &Pass) -> Proposal {
        let targets = self.sides().map(|side| &side.note.path).collect_vec();
        // Replacing a passage with itself outdates the proposal if the passage changes.
        let guards = self.sides().map(|side| Edit::replace(side.note, side.fact.span.clone(), side.text()));
        let mut proposal =
            Proposal::new(Action::Resolve, &targets, &self.sides().map(Passage::text).join("\0"), &self.why)
                .editing(guards);
        if let Remedy::Mark(remark) = &self.remedy {
            // The claim is the same wherever it is told, so a rejection holds after it has moved to another note.
            let teaching = self.others.iter().flat_map(|other| [other.note.path.as_str(), other.text()]);
            proposal = proposal.keyed(short_id(teaching.chain([remark.as_str()])));
        }
        let against_others = self.others.iter().map(|other| overruled(pass, other, &self.claim, &self.remedy));
        let back = if matches!(self.remedy, Remedy::Swap) { &Remedy::Swap } else { &Remedy::Remove };
        let against_claim = self.others.iter().map(|other| (other, vec![overruled(pass, &self.claim, other, back)]));
        for (winner, edits) in [(&self.claim, against_others.collect())].into_iter().chain(against_claim) {
            proposal = proposal.or(Choice {
                keep: Some(winner.note.path.clone()),
                ..Choice::new(Action::Resolve, format!("{} is right", winner.note.path), edits)
            });
        }
        proposal
    }
}

/// What becomes of the losing passage. A note that then has nothing of its own goes.
fn overruled(pass: &Pass, loser: &Passage, winner: &Passage, remedy: &Remedy) -> Edit {
    let (note, homes) = (loser.note, Homes::of([winner.note]));
    let is_note = |passage: &Passage| pass.role(&passage.note.path) == Some(Role::Note);
    let mut rest = note.facts().iter().filter(|fact| fact.span != loser.fact.span && fact.is_body());
    let hook = |passage: &Passage| -> Span {
        let entry = entry_at(passage.note, text::whole_lines(&passage.note.text, passage.fact.span.clone()))
            .filter(|_| !is_note(passage));
        let start = entry.map_or(0, |entry| {
            entry.span.start + passage.note.at(&entry.span).trim_end().len() - entry.hook(passage.note).len()
        });
        start.clamp(passage.fact.span.start, passage.fact.span.end)..passage.fact.span.end
    };
    match remedy {
        Remedy::Mark(remark) => Edit::replace(note, loser.fact.span.clone(), format!("{} {remark}", loser.text())),
        _ if is_note(loser) && is_note(winner) && rest.all(|fact| homes.find(fact, 1.0).is_some()) => {
            Edit::delete(note, Some(&winner.note.path))
        }
        Remedy::Swap => Edit::replace(note, hook(loser), winner.note.at(&hook(winner))),
        Remedy::Remove => {
            let line = own_line(*loser).filter(|line| note.links_in(line).is_empty());
            Edit::replace(note, line.unwrap_or_else(|| with_separator(note, hook(loser))), "")
        }
    }
}

/// A passage that ends its line takes along the dash or space that leads up to it.
fn with_separator(note: &Note, passage: Span) -> Span {
    let ends_line = note.text[passage.end..].lines().next().is_none_or(|rest| rest.trim().is_empty());
    let before = note.text[..passage.start].trim_end_matches([' ', '—', '–', '-', ':', '·']);
    if ends_line && before.ends_with([')', ']', '.']) { before.len()..passage.end } else { passage }
}

/// A conflict that a model saw between two whole notes.
pub fn between_notes(a: &Note, b: &Note, rationale: &str) -> Proposal {
    let wins = |winner: &Note, loser: &Note| Choice {
        keep: Some(winner.path.clone()),
        ..Choice::new(
            Action::Resolve,
            format!("{} is right; delete {}", winner.path, loser.path),
            vec![Edit::expect(winner), Edit::delete(loser, Some(&winner.path))],
        )
    };
    let proposal = Proposal::new(Action::Resolve, &[&a.path, &b.path], &format!("{}{}", a.text, b.text), rationale);
    proposal.editing([Edit::expect(a), Edit::expect(b)]).or(wins(a, b)).or(wins(b, a))
}
