//! Passages that cannot both be true. The reviewer chooses a side; nothing is merged, and no side wins by default.

use itertools::Itertools;
use jiff::civil::Date;

use crate::analysis::conflict::Passage;
use crate::analysis::loss::Homes;
use crate::dream::{Action, Choice, Edit, Evidence, Group, Proposal, Severity};
use crate::note::entry::entry_at;
use crate::note::text::{self, Span, clip};
use crate::note::{Note, short_id};
use crate::rules::request::{Request, Ruling, Task};
use crate::rules::shared::disputes::{Dispute, Remedy};
use crate::rules::shared::sentences::own_line;
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "conflict",
    summary: "Two passages cannot both be true.",
    why: "They are the same but for a number, a value or a negation; or one calls a name deleted that others still \
        teach; or a note corrects a line of the index. A contradiction in different words is not found.",
    fix: Some("`resolve` shows both sides with their dates, and you choose the one that is right."),
    example: "One note says \"the probes are polled every 5 minutes\", and another says \"every 15 minutes\".",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

fn check<'a>(context: &'a Context<'a>, out: &mut Output<'a>) {
    let pass = context.pass;
    let sides = context.disputes.iter().flat_map(Dispute::sides);
    let dates = pass.last_written(&sides.map(|side| side.note).collect_vec());
    for dispute @ Dispute { claim, others, why, .. } in &context.disputes {
        let quotes = dispute.sides().map(|side| dated_quote(side, dates.get(&side.note.path)));
        let proposal = resolution(pass, dispute).backed(dispute.confidence, quotes.chain(dispute.code.clone()));
        if pass.has_model() {
            out.ask(request(dispute, proposal.clone()));
        }
        out.mend(RULE.at(claim.note, claim.fact.span.start, why).about(&others[0].note.path), proposal);
    }
}

fn dated_quote(side: &Passage, date: Option<&Date>) -> Evidence {
    let date = date.map(|date| format!(" ({date})")).unwrap_or_default();
    Evidence::at(side.note, side.fact.span.start, format!("“{}”{date}", clip(side.text(), 240)))
}

/// A model can only confirm the conflict and explain it, or call it none.
fn request<'a>(dispute: &Dispute<'a>, ours: Proposal) -> Request<'a> {
    Request {
        task: Task::Conflict,
        notes: dispute.sides().map(|side| side.note).collect(),
        brief: dispute.sides().map(|side| format!("{}: {}", side.note.path, side.text())).join("\n"),
        replaces: Some(ours.id.clone()),
        build: Box::new(move |answer| match answer.ruling {
            Ruling::Conflict => Some(Proposal { rationale: answer.rationale.clone(), ..ours.clone() }),
            _ => None,
        }),
    }
}

fn resolution(pass: &Pass, dispute: &Dispute) -> Proposal {
    let Dispute { claim, others, remedy, why, .. } = dispute;
    let targets = dispute.sides().map(|side| &side.note.path).collect_vec();
    // Replacing a passage with itself outdates the proposal if the passage changes.
    let guards = dispute.sides().map(|side| Edit::replace(side.note, side.fact.span.clone(), side.text()));
    let mut proposal =
        Proposal::new(Action::Resolve, &targets, &dispute.sides().map(Passage::text).join("\0"), why).editing(guards);
    if let Remedy::Mark(remark) = remedy {
        // The claim is the same wherever it is told, so a rejection holds after it has moved to another note.
        let teaching = others.iter().flat_map(|other| [other.note.path.as_str(), other.text()]);
        proposal = proposal.keyed(short_id(teaching.chain([remark.as_str()])));
    }
    proposal = proposal
        .with_choice(win_for(claim, others.iter().map(|other| overruling(pass, other, claim, remedy)).collect()));
    let remedy_for_claim = if matches!(remedy, Remedy::Swap) { Remedy::Swap } else { Remedy::Remove };
    for other in others {
        proposal = proposal.with_choice(win_for(other, vec![overruling(pass, claim, other, &remedy_for_claim)]));
    }
    proposal
}

fn win_for(winner: &Passage, edits: Vec<Edit>) -> Choice {
    let path = &winner.note.path;
    Choice { keep: Some(path.clone()), ..Choice::new(Action::Resolve, format!("{path} is right"), edits) }
}

/// What becomes of the losing passage.
fn overruling(pass: &Pass, loser: &Passage, winner: &Passage, remedy: &Remedy) -> Edit {
    let note = loser.note;
    match remedy {
        Remedy::Mark(remark) => Edit::replace(note, loser.fact.span.clone(), format!("{} {remark}", loser.text())),
        _ if has_nothing_else(pass, loser, winner) => Edit::delete(note, Some(&winner.note.path)),
        Remedy::Swap => Edit::replace(note, statement(pass, loser), winner.note.at(&statement(pass, winner))),
        Remedy::Remove => match own_line(*loser) {
            Some(line) if note.links_in(&line).is_empty() => Edit::replace(note, line, ""),
            _ => Edit::replace(note, with_separator(note, statement(pass, loser)), ""),
        },
    }
}

/// Whether the winner's note says all else that the loser's does, so that the loser's can go.
fn has_nothing_else(pass: &Pass, loser: &Passage, winner: &Passage) -> bool {
    let homes = Homes::of([winner.note]);
    let mut rest = loser.note.facts().iter().filter(|fact| fact.span != loser.fact.span && fact.is_body());
    pass.is(loser.note, Role::Note)
        && pass.is(winner.note, Role::Note)
        && rest.all(|fact| homes.find(fact, 1.0).is_some())
}

/// The part of a passage that makes the claim. On an index line, that is the hook without the link.
fn statement(pass: &Pass, Passage { note, fact }: &Passage) -> Span {
    match entry_at(note, text::whole_lines(&note.text, fact.span.clone())) {
        Some(entry) if !pass.is(note, Role::Note) => {
            let line_end = entry.span.start + note.at(&entry.span).trim_end().len();
            let hook_start = line_end - entry.hook(note).len();
            hook_start.clamp(fact.span.start, fact.span.end)..fact.span.end
        }
        _ => fact.span.clone(),
    }
}

/// A passage that ends its line takes along the dash or space that leads up to it.
fn with_separator(note: &Note, passage: Span) -> Span {
    let ends_line = note.text[passage.end..].lines().next().is_none_or(|rest| rest.trim().is_empty());
    let before = note.text[..passage.start].trim_end_matches([' ', '—', '–', '-', ':', '·']);
    if ends_line && before.ends_with([')', ']', '.']) { before.len()..passage.end } else { passage }
}
