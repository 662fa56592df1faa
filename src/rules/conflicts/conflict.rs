//! Passages that cannot both be true. The reviewer chooses a side; nothing is merged, and no side wins by default.

use itertools::Itertools;
use jiff::civil::Date;

use super::overruling;
use crate::analysis::conflict::Passage;
use crate::dream::{Action, Choice, Edit, Evidence, Group, Proposal, Severity};
use crate::note::text::clip;
use crate::note::{Note, short_id};
use crate::rules::request::{Request, Ruling, Task};
use crate::rules::shared::disputes::{Dispute, Remedy};
use crate::rules::shared::likeness::AlikePair;
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "conflict",
    summary: "Two passages cannot both be true.",
    why: "They are the same but for a number, a value or a negation; or two notes are the same but for a small change \
        in one sentence, in any language; or one calls a name deleted that others still teach; or a note corrects a \
        line of the index. Counts in two reports of progress are no conflict. A contradiction in different words is \
        not found.",
    fix: Some(
        "`resolve` shows both sides with their dates. You choose one, and only the clause that lost is changed. \
        If a side is in a long memory note that is no copy of the other, that takes a model, `--strict` or `--rule`.",
    ),
    example: "One note says \"the probes are polled every 5 minutes\", and another says \"every 15 minutes\".",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

/// A score of likeness.
const NEARLY_A_COPY: f32 = 0.85;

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
        out.find(RULE.at(claim.note, claim.fact.span.start, why).about(&others[0].note.path));
        if !may_be_chance(context, dispute) || pass.has_model() || pass.options.asks_for_every_fix() {
            out.propose(proposal);
        }
    }
}

/// Long notes have so many sentences that two look alike by chance. Not so if one note is nearly a copy of the other.
fn may_be_chance(context: &Context, dispute: &Dispute) -> bool {
    let is_a_side = |note: &Note| dispute.sides().any(|side| side.note.path == note.path);
    let are_copies = |pair: &AlikePair| pair.score >= NEARLY_A_COPY && is_a_side(pair.a) && is_a_side(pair.b);
    dispute.sides().any(|side| context.pass.is_long_account(side.note))
        && !context.likeness.pairs.iter().any(are_copies)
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
        .with_choice(win_for(claim, others.iter().map(|other| overruling::edit(pass, other, claim, remedy)).collect()));
    let remedy_for_claim = if matches!(remedy, Remedy::Mark(_)) { &Remedy::Remove } else { remedy };
    for other in others {
        proposal = proposal.with_choice(win_for(other, vec![overruling::edit(pass, claim, other, remedy_for_claim)]));
    }
    proposal
}

fn win_for(winner: &Passage, edits: Vec<Edit>) -> Choice {
    let path = &winner.note.path;
    Choice { keep: Some(path.clone()), ..Choice::new(Action::Resolve, format!("{path} is right"), edits) }
}
