//! Generated indexes that no longer match the docs. Only the text between perk's markers is ever changed.

use itertools::Itertools;

use crate::dream::{Action, Confidence, Evidence, Group, IndexEdit, Proposal, Severity};
use crate::kinds::learned::regions;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "stale-region",
    summary: "An index that perk generates no longer matches the docs, or is missing.",
    why: "Agents are sent to docs by old cues. A file without perk's markers is left alone.",
    fix: Some("`reindex` renders the text between the markers again, as `perk learn docs-sync` would."),
    example: "A doc was added, and `docs/learned/index.md` does not list it.",
    stores: Stores::Perk,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

const NO_MARKERS: &str = "it is missing or has no markers, so it is left alone; run `perk learn docs-sync` once";

fn check(context: &Context, out: &mut Output) {
    let Some(corpus) = &context.perk else { return };
    let mut stale_paths = Vec::new();
    let mut new_lines = String::new();
    for (path, lines) in regions::rendered(corpus) {
        let old_text = context.pass.live.get(&path).map(|file| &file.text);
        match old_text.and_then(|text| regions::with_region(text, &lines)) {
            None => out.find(RULE.on(&path, NO_MARKERS)),
            Some(new_text) if Some(&new_text) == old_text => {}
            Some(_) => {
                out.find(RULE.on(&path, "its generated region no longer matches the docs"));
                stale_paths.push(path);
                new_lines += &lines;
            }
        }
    }
    if stale_paths.is_empty() {
        return;
    }
    let rationale = "The generated indexes no longer match the docs, so agents are routed by old cues.";
    let proposal = Proposal::new(Action::Reindex, &stale_paths.iter().collect_vec(), &new_lines, rationale)
        .labelled("generated indexes")
        .editing([IndexEdit::Refresh.into()])
        .backed(Confidence::High, stale_paths.iter().map(|path| Evidence::on(path, "differs from a new render")));
    out.propose(proposal);
}
