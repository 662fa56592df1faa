//! Notes on a piece of work that is over. One that teaches something beyond that work is only reported.

use itertools::Itertools;

use super::archiving;
use crate::analysis::{plans, work};
use crate::dream::{Evidence, Group, Severity};
use crate::note::Note;
use crate::rules::shared::drift::Fault;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "finished-note",
    summary: "A note is a plan whose steps are all ticked or have all landed, or it gives its own status as done.",
    why: "It takes the agent's attention, and git keeps the record. A note with open work in it is passed over. A \
        finding that has a fix is a warning.",
    fix: Some(
        "`archive` moves a finished plan to the archive, where no agent reads it and `gc` leaves it alone. A note that \
        holds a rule, a reason or a lesson stays.",
    ),
    example: "`valve-plan.md` lists three steps, and each is ticked.",
    stores: Stores::Memory,
    severity: Severity::Note,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let mut notes = context.pass.notes(&[Role::Note]);
    notes.retain(|note| !note.is_from_user());
    out.in_parallel(&notes, |note, out| check_note(context, note, out));
}

fn check_note(context: &Context, note: &Note, out: &mut Output) {
    let claims = context.drift.claims_in(note).iter();
    let landed = claims.filter(|claim| claim.fault == Fault::LandedWork && claim.remedy().is_some()).collect_vec();
    let has_landed = |step: &_| landed.iter().any(|claim| crate::note::text::overlap(step, &claim.mention.span));
    let Some(finish) = plans::finish_of(note, has_landed) else {
        if let Some(status) = work::says_it_is_done(note).filter(|_| !work::has_open_work(note)) {
            out.find(RULE.at(note, status.start, "it gives its own status as done").about(note.at(&status).trim()));
        }
        return;
    };
    let finding = RULE.at(note, finish.start, "it is a plan that has been carried out").about(&note.path);
    if plans::lesson_in(note).is_some() {
        return out.find(finding);
    }
    out.find(finding.rated(Severity::Warning));
    let proof = landed.iter().flat_map(|claim| claim.evidence());
    archiving::propose(
        context,
        note,
        "is a plan that has been carried out",
        proof.chain([Evidence::quoting(note, &finish)]),
        out,
    );
}
