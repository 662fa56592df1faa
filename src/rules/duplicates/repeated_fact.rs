//! Sentences that two notes share. A pair that is alike as a whole, or in conflict, is left to the rule for that.

use rustc_hash::FxHashSet;

use crate::dream::{Group, Severity};
use crate::note::text::{clip, count};
use crate::note::{Note, NotePath};
use crate::rules::shared::sentences::Repeat;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "repeated-fact",
    summary: "Two notes on different subjects hold the same sentence.",
    why: "When the fact changes, one of them is likely to be missed. A sentence that four or more notes share comes \
        from a template, and is passed over.",
    fix: None,
    example: "Both `valves.md` and `winter.md` say \"Drain the north line before the first frost\".",
    stores: Stores::WithFacts,
    severity: Severity::Note,
    group: Group::Duplicates,
    ranking: Ranking::single(Harm::Duplicate),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let reported = pairs_of_other_rules(context);
    for repeats in context.repeats.across_notes.chunk_by(|a, b| notes_of(a) == notes_of(b)) {
        if reported.contains(&notes_of(&repeats[0])) {
            continue;
        }
        let Repeat { first, later } = repeats[0];
        let message = format!(
            "{} also in {}:{}, such as “{}”",
            count(repeats.len(), "sentence"),
            first.note.path,
            first.note.line_of(first.fact.span.start),
            clip(later.text(), 80)
        );
        out.find(RULE.at(later.note, later.fact.span.start, message).about(&first.note.path));
    }
}

fn notes_of<'a>(repeat: &Repeat<'a>) -> [&'a NotePath; 2] {
    in_order(repeat.first.note, repeat.later.note)
}

fn pairs_of_other_rules<'a>(context: &Context<'a>) -> FxHashSet<[&'a NotePath; 2]> {
    let alike = context.likeness.pairs.iter().filter(|pair| pair.relation.is_overlap()).map(|pair| (pair.a, pair.b));
    let disputed = context.disputes.iter().map(|dispute| (dispute.claim.note, dispute.others[0].note));
    context.likeness.copies().chain(alike).chain(disputed).map(|(a, b)| in_order(a, b)).collect()
}

fn in_order<'a>(a: &'a Note, b: &'a Note) -> [&'a NotePath; 2] {
    if a.path <= b.path { [&a.path, &b.path] } else { [&b.path, &a.path] }
}
