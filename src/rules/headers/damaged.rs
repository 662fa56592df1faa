//! A header whose fences are missing or out of place. Mending it changes no key.

use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::header::Damage;
use crate::rules::shared::headers::CheckedHeader;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "header-damaged",
    summary: "A header has blank lines before it, or no closing `---`.",
    why: "No parser sees its keys, so the note seems to have no name or description.",
    fix: Some("`repair` puts the fences right."),
    example: "A note starts with an empty line, and `---` is its second.",
    stores: Stores::WithHeaders,
    severity: Severity::Error,
    group: Group::Format,
    ranking: Ranking::batched(
        Harm::Unloaded,
        2,
        "header",
        "have a `---` fence missing or out of place, so no parser sees their keys.",
    ),
    check,
};

fn check(context: &Context, out: &mut Output) {
    for CheckedHeader { note, header, .. } in &context.headers {
        let cause = match header.damage {
            Some(Damage::Late) => "blank lines come before its frontmatter",
            Some(Damage::Unclosed) => "its frontmatter has no closing `---`",
            None => continue,
        };
        let rationale = format!("In {}, {cause}, so no parser sees its keys.", note.path);
        let proposal =
            Proposal::new(Action::Repair, &[&note.path], &format!("fences {}", note.at(&header.span)), rationale)
                .editing([Edit::MendFences { path: note.path.clone() }])
                .backed(Confidence::High, [Evidence::at(note, header.span.start, cause)]);
        out.mend(RULE.at(note, header.span.start, cause), proposal);
    }
}
