//! Notes that say the same thing. Every alike pair is a finding, and only the close ones are proposed for a merge.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::merger::{Hooks, Merger};
use crate::dream::{Action, Choice, Confidence, Edit, Finding, Group, Proposal, Severity};
use crate::note::{Note, NotePath};
use crate::rules::request::{Request, Ruling, Task};
use crate::rules::shared::likeness::{AlikePair, Likeness, MergeGroup, Relation, may_merge};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "duplicate",
    summary: "Two or more notes say much the same.",
    why: "The agent reads both, or updates one and leaves the other to go stale. Notes are never merged if one has a \
        sentence of the other with a small change, since that may turn it round. Nor are dated logs, two long notes in \
        different words, a superseded note, a README, or notes that subagents or skills each read by path. A pair that is close enough to merge is a warning.",
    fix: Some(
        "`merge` keeps the better note, adds the sentences and header values that it lacks, and sends every link to it. \
        Where that would add more than four sentences, it takes a model, `--strict` or `--rule`.",
    ),
    example: "`ci-hangs.md` and `frozen-clock.md` both explain why the tests hang.",
    stores: Stores::All,
    severity: Severity::Note,
    group: Group::Duplicates,
    ranking: Ranking::single(Harm::Duplicate),
    check,
};

/// Drafting a merge is slow, and some are stopped or declined. This many are drafted for each place in the dream.
const DRAFTS_PER_PLACE: usize = 4;
/// More than any budget of calls would reach.
const MOST_REQUESTS: usize = 200;

fn check<'a>(context: &'a Context<'a>, out: &mut Output<'a>) {
    let pass = context.pass;
    report(&context.likeness, out);

    let mut groups = context.likeness.groups.clone();
    groups.retain(|group| group.notes.iter().any(|note| pass.focus.has(&note.path)));
    if pass.options.limit > 0 {
        // Each past decision may have declined one of the best groups.
        groups.truncate(pass.options.limit * DRAFTS_PER_PLACE + pass.ledger_length);
    }
    leave_out_those_read_by_path(pass, &mut groups);
    let hooks = Hooks::of(pass);
    let named = named_by_project(pass, &groups);
    let mut merges: Vec<_> =
        groups.par_iter().map(|group| Merger::of(pass, group, &hooks, &named).merge(None)).collect();
    if pass.has_model() {
        let unsure = groups.into_iter().zip(&merges).filter(|(_, merge)| merge.proposal.confidence < Confidence::High);
        let unsure = unsure.map(|(group, merge)| (group, Some(merge.proposal.id.clone())));
        let related = context.likeness.pairs.iter().filter(|pair| matches!(pair.relation, Relation::Related));
        let related = related.map(|pair| (MergeGroup { notes: vec![pair.a, pair.b], score: pair.score }, None));
        for (group, replaces) in unsure.chain(related).take(MOST_REQUESTS) {
            let merger = Merger::of(pass, &group, &hooks, &named);
            out.ask(request(pass, group, merger, replaces));
        }
    } else if !pass.options.asks_for_every_fix() {
        merges.retain(|merge| !merge.is_a_paste);
    }
    let mut merges = merges.into_iter().map(|merge| merge.proposal).collect_vec();
    merges.sort_by_key(|merge| Reverse(merge.confidence));
    for merge in merges {
        out.propose(merge);
    }
}

/// Each such note is some agent's own copy, so a merge may have one at most, which survives.
fn leave_out_those_read_by_path(pass: &Pass, groups: &mut Vec<MergeGroup>) {
    let needed = pass.read_by_path(groups.iter().flat_map(|group| &group.notes).map(|note| &note.path));
    let needed: FxHashSet<_> = needed.into_iter().cloned().collect();
    groups.retain(|group| group.notes.iter().filter(|note| needed.contains(&note.path)).count() <= 1);
}

/// The notes of `groups` that a file beyond the store names. It has no reason to name one that git does not know.
fn named_by_project<'a>(pass: &Pass, groups: &[MergeGroup<'a>]) -> Vec<&'a NotePath> {
    let paths = groups.iter().flat_map(|group| &group.notes).map(|note| &note.path);
    let tracked: Vec<_> = paths.filter(|path| pass.is_tracked(path)).collect();
    let namers = pass.named_by(&tracked);
    tracked.into_iter().zip(namers).filter(|(_, namer)| namer.is_some()).map(|(path, _)| path).collect()
}

fn report(likeness: &Likeness, out: &mut Output) {
    for (copy, original) in likeness.copies() {
        out.find(finding(copy, "it has the same body as", original, 1.0).rated(Severity::Warning));
    }
    for AlikePair { a, b, score, relation, .. } in &likeness.pairs {
        if relation.is_mergeable() {
            out.find(finding(a, "it says much the same as", b, *score).rated(Severity::Warning));
        } else if relation.is_overlap() {
            out.find(finding(a, "it may overlap with", b, *score));
        }
    }
}

fn finding(note: &Note, relation: &str, other: &Note, score: f32) -> Finding {
    let to_four_places = (f64::from(score) * 1e4).round() / 1e4;
    let message = format!("{relation} {} (similarity {score:.2})", other.path);
    RULE.on(&note.path, message).about(&other.path).scored(to_four_places)
}

fn request<'a>(pass: &'a Pass, group: MergeGroup<'a>, merger: Merger<'a>, replaces: Option<String>) -> Request<'a> {
    let first = group.notes[0];
    let second = group.notes[1];
    Request {
        task: Task::Pair,
        notes: merger.notes.clone(),
        brief: String::new(),
        replaces,
        build: Box::new(move |answer| match answer.ruling {
            Ruling::Duplicate if may_merge(pass, first, second) => {
                Some(Proposal { rationale: answer.rationale.clone(), ..merger.merge(answer.text.as_deref()).proposal })
            }
            Ruling::Conflict => Some(choice_between(first, second, &answer.rationale)),
            _ => None,
        }),
    }
}

/// For two whole notes that a model found to disagree.
fn choice_between(a: &Note, b: &Note, rationale: &str) -> Proposal {
    Proposal::new(Action::Resolve, &[&a.path, &b.path], &format!("{}{}", a.text, b.text), rationale)
        .editing([Edit::expect(a), Edit::expect(b)])
        .with_choice(win_for(a, b))
        .with_choice(win_for(b, a))
}

fn win_for(winner: &Note, loser: &Note) -> Choice {
    let label = format!("{} is right; delete {}", winner.path, loser.path);
    let edits = vec![Edit::expect(winner), Edit::delete(loser, Some(&winner.path))];
    Choice { keep: Some(winner.path.clone()), ..Choice::new(Action::Resolve, label, edits) }
}
