//! Descriptions that retell their note. Only a model can shorten one, so without a model the rule says nothing.

use crate::dream::{Action, Edit, Group, Proposal, Severity};
use crate::note::Note;
use crate::note::header::Field;
use crate::note::text::one_line;
use crate::rules::request::{Answer, Request, Task};
use crate::rules::shared::headers::CheckedHeader;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "long-description",
    summary: "A note's description is over 300 characters long.",
    why: "The agent reads every description to choose among the notes, so each should be one line. The rule runs \
        only with a model, and has no finding.",
    fix: Some("`repair` puts the model's shorter description in its place."),
    example: "A description lists all five steps of the release that its note explains.",
    stores: Stores::Memory,
    severity: Severity::Note,
    group: Group::Format,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

/// In characters. Twice what an index line should hold.
const LONGEST_DESCRIPTION: usize = 300;

fn check<'a>(context: &'a Context<'a>, out: &mut Output<'a>) {
    if !context.pass.has_model() {
        return;
    }
    for CheckedHeader { note, header, .. } in &context.headers {
        if let Some(field) = header.field("description")
            && field.value.chars().count() > LONGEST_DESCRIPTION
        {
            out.ask(Request {
                task: Task::Description,
                notes: vec![note],
                brief: format!("The description now: {}", field.value),
                replaces: None,
                build: Box::new(move |answer| shortening(note, field, answer)),
            });
        }
    }
}

fn shortening(note: &Note, field: &Field, answer: &Answer) -> Option<Proposal> {
    let shorter = one_line(answer.text.as_ref()?);
    if shorter.len() >= field.value.len() {
        return None;
    }
    let proposal = Proposal::new(Action::Repair, &[&note.path], &field.value, &answer.rationale);
    Some(proposal.editing([Edit::set_field(note, "description", &shorter, field.placement())]))
}
