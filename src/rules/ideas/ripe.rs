//! Ideas that are ready to be a spec or a story.
//!
//! A model is asked about every idea from here, and its verdict takes the place of ours, whichever rule gave that.

use crate::dream::{Action, Group, Severity};
use crate::rules::request::{Request, Task};
use crate::rules::shared::ideas::{Triaged, Verdict};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "idea-ripe",
    summary: "An idea is worked out far enough to be a spec, or reads as a story to tell.",
    why: "With a model, every new or changed idea is put to it, and its verdicts carry this rule's name.",
    fix: Some("`promote` drafts a spec in `specs/`, and `mark-blog` adds a marker to the idea."),
    example: "`picking-rota.md` has the sections \"Problem\" and \"Proposal\", and no spec is like it.",
    stores: Stores::Ideas,
    severity: Severity::Note,
    group: Group::Promotions,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

fn check<'a>(context: &'a Context<'a>, out: &mut Output<'a>) {
    let pass = context.pass;
    for triaged @ Triaged { idea, verdict, .. } in &context.ideas {
        if matches!(verdict.action, Action::Promote | Action::MarkBlog) {
            out.mend(RULE.on(&idea.lead().path, &verdict.rationale), triaged.proposal(pass));
        }
        if pass.has_model() {
            out.ask(request(pass, triaged));
        }
    }
}

fn request<'a>(pass: &'a Pass, triaged: &'a Triaged) -> Request<'a> {
    Request {
        task: Task::Idea,
        notes: triaged.idea.notes.clone(),
        brief: triaged.ground.brief(),
        replaces: Some(triaged.proposal(pass).id),
        build: Box::new(|answer| Some(triaged.proposal_for(pass, &Verdict::of_model(answer)?, answer.text.as_deref()))),
    }
}
