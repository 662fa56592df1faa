//! Cues that are over perk's limit. The finding's score is the length, which perk's manifest wants.

use super::limits::LONGEST_CUE;
use crate::dream::{Group, Severity};
use crate::kinds::learned::corpus::Doc;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "overlong-cue",
    summary: "A doc's cue, its `read_when`, is over 200 characters long.",
    why: "Cues are given to the agent in every session, and perk's check fails on a longer one.",
    fix: None,
    example: "A `read_when` lists nine situations in which to read the doc.",
    stores: Stores::Perk,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(corpus) = &context.perk else { return };
    for Doc { note, cue, .. } in &corpus.docs {
        let length = cue.map_or(0, |cue| cue.chars().count());
        if length > LONGEST_CUE
            && let Some(field) = note.header_field("read_when")
        {
            let message = format!("its cue has {length} characters; the limit is {LONGEST_CUE}");
            out.find(RULE.at(note, field.raw.start, message).scored(length as f64));
        }
    }
}
