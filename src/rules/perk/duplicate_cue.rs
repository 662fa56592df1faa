//! Docs with the same cue, but for letter case and spacing. Each of them gets a finding.

use itertools::Itertools;

use crate::dream::{Group, Severity};
use crate::note::text::one_line;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "duplicate-cue",
    summary: "Two docs have the same cue, their `read_when`.",
    why: "An agent cannot tell which of them to read.",
    fix: None,
    example: "Two docs both have `read_when: Working on valves`.",
    stores: Stores::Perk,
    severity: Severity::Warning,
    group: Group::Duplicates,
    ranking: Ranking::single(Harm::Duplicate),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(corpus) = &context.perk else { return };
    let cues = corpus.docs.iter().filter_map(|doc| Some((one_line(doc.cue?).to_lowercase(), &doc.note.path)));
    for (cue, paths) in cues.into_group_map().into_iter().filter(|(_, paths)| paths.len() > 1).sorted() {
        for path in &paths {
            let other = if *path == paths[0] { paths[1] } else { paths[0] };
            out.find(RULE.on(path, format!("{other} has the same cue")).about(&cue));
        }
    }
}
