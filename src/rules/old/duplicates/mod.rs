//! Notes that say the same thing.

mod merger;
mod relation;

use std::cmp::Reverse;
use std::hash::BuildHasher;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::citations;
use super::repeats::Table;
use crate::analysis::conflict::Clash;
use crate::analysis::similarity::{self, Pair};
use crate::dream::{Confidence, Finding, Group, Harm, Rule, Severity};
use crate::note::Note;
use crate::note::fact::Fact;
use crate::rules::{Harvest, Pass};
use crate::store::Role;
use merger::{hooks, merger, request};
use relation::{ALIKE, Relation, TINY_NOTE, relation};

const PAIRS_PER_NOTE: usize = 3;
const LARGEST_GROUP: usize = 5;
const LARGEST_IDENTICAL_GROUP: usize = 100;
const MOST_REQUESTS: usize = 200;

pub static DUPLICATE: Rule = Rule::new("duplicate", Severity::Note, Harm::Duplicate, Group::Duplicates);

/// Gives the conflicts that it meets on the way.
pub fn audit<'a>(pass: &'a Pass<'a>, table: &Table, harvest: &mut Harvest<'a>) -> Vec<Clash<'a>> {
    let notes = pass
        .notes(&[Role::Note, Role::Log])
        .into_iter()
        .filter(|note| note.facts().iter().any(Fact::is_body))
        .collect_vec();
    let identical = identical(pass, &notes);
    let distinct = identical.iter().map(|same| same[0]).collect_vec();
    let mut met = vec![0; distinct.len()];
    let unmarked: Vec<_> = distinct.par_iter().map(|note| citations::unmarked(note).map(Box::new)).collect();
    let own_words = distinct.iter().zip(&unmarked).map(|(note, unmarked)| unmarked.as_deref().unwrap_or(note));
    let mut pairs = similarity::pairs(&own_words.collect_vec(), ALIKE / 2.0);
    // A title outweighs the body of a tiny note, so its score says little.
    pairs.retain(|pair| {
        pair.score >= ALIKE || [pair.a, pair.b].iter().all(|at| distinct[*at].facts().len() <= TINY_NOTE)
    });
    pairs.retain(|pair| {
        (met[pair.a], met[pair.b]) = (met[pair.a] + 1, met[pair.b] + 1);
        met[pair.a].min(met[pair.b]) <= PAIRS_PER_NOTE
    });
    let judged: Vec<_> = pairs
        .into_par_iter()
        .map(|pair| (pair, relation(pass, table, distinct[pair.a], distinct[pair.b], pair.score)))
        .collect();

    let find = |a: &Note, b: &Note, score: f32, severity, what: &str| {
        let finding =
            DUPLICATE.on(&a.path, format!("{what} {} (similarity {score:.2})", b.path)).about(&b.path).rated(severity);
        Finding { score: Some((f64::from(score) * 1e4).round() / 1e4), ..finding }
    };
    for same in &identical {
        harvest.findings.extend(
            same[1..].iter().map(|copy| find(copy, same[0], 1.0, Severity::Warning, "it has the same body as")),
        );
    }
    for (pair, relation) in &judged {
        let (severity, what) = match relation {
            Relation::Contained | Relation::Paraphrase => (Severity::Warning, "it says much the same as"),
            Relation::Related => (Severity::Note, "it may overlap with"),
            Relation::Conflict(_) | Relation::Apart => continue,
        };
        harvest.find(find(distinct[pair.a], distinct[pair.b], pair.score, severity, what));
    }

    let hooks = hooks(pass);
    let mut groups = groups(&identical, &judged);
    groups.retain(|(group, _)| group.iter().any(|note| pass.focus.has(&note.path)));
    groups.truncate(if pass.options.limit == 0 {
        usize::MAX
    } else {
        pass.options.limit * 10 + pass.open.ledger.entries.len()
    });
    let merges: Vec<_> = groups.par_iter().map(|(group, score)| merger(pass, group, *score, &hooks, None)).collect();
    if pass.has_model {
        let unsure = groups.iter().zip(&merges).filter(|(_, merge)| merge.confidence < Confidence::High);
        let unsure = unsure.map(|((group, score), merge)| (group.clone(), *score, Some(merge.id.clone())));
        let related = judged.iter().filter(|(_, relation)| matches!(relation, Relation::Related));
        let related = related.map(|(pair, _)| (vec![distinct[pair.a], distinct[pair.b]], pair.score, None));
        harvest.requests.extend(
            unsure
                .chain(related)
                .take(MOST_REQUESTS)
                .map(|(group, score, replaces)| request(pass, group, score, replaces, &hooks)),
        );
    }
    merges
        .into_iter()
        .sorted_by_key(|merge| Reverse(merge.confidence))
        .for_each(|merge| harvest.propose(&DUPLICATE, merge));
    judged
        .into_iter()
        .filter_map(|(_, relation)| if let Relation::Conflict(clash) = relation { Some(clash) } else { None })
        .collect()
}

/// Every note once, beside those with the same body.
fn identical<'a>(pass: &Pass, notes: &[&'a Note]) -> Vec<Vec<&'a Note>> {
    let keys: Vec<_> = notes
        .par_iter()
        .map(|note| {
            note.body()
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty())
                .fold(0, |key: u64, line| FxBuildHasher.hash_one((key, line)))
        })
        .collect();
    let mut groups: Vec<Vec<&Note>> = Vec::new();
    let mut by_key = FxHashMap::<u64, usize>::default();
    for (note, key) in notes.iter().zip(keys) {
        let is_telling = || note.facts().iter().filter(|fact| fact.is_body()).map(Fact::size).sum::<usize>() >= 3;
        match by_key
            .get(&key)
            .map(|at| &mut groups[*at])
            .filter(|group| pass.open.kind.may_merge(group[0], note) && is_telling())
        {
            Some(group) => group.push(note),
            None => {
                by_key.insert(key, groups.len());
                groups.push(vec![note]);
            }
        }
    }
    groups
}

/// Notes joined by mergeable pairs, each group with its weakest score. No two of a group are in conflict.
fn groups<'a>(identical: &[Vec<&'a Note>], judged: &[(Pair, Relation)]) -> Vec<(Vec<&'a Note>, f32)> {
    let apart: rustc_hash::FxHashSet<_> = judged
        .iter()
        .filter(|(_, relation)| matches!(relation, Relation::Conflict(_) | Relation::Apart))
        .map(|(pair, _)| (pair.a, pair.b))
        .collect();
    let mut group_of = (0..identical.len()).collect_vec();
    let mut groups = (0..identical.len()).map(|at| (vec![at], 1.0f32)).collect_vec();
    for (pair, _) in
        judged.iter().filter(|(_, relation)| matches!(relation, Relation::Contained | Relation::Paraphrase))
    {
        let (a, b) = (group_of[pair.a], group_of[pair.b]);
        let clash =
            groups[a].0.iter().cartesian_product(&groups[b].0).any(|(x, y)| apart.contains(&(*x.min(y), *x.max(y))));
        if a != b && !clash && groups[a].0.len() + groups[b].0.len() <= LARGEST_GROUP {
            let (members, score) = std::mem::take(&mut groups[b]);
            members.iter().for_each(|member| group_of[*member] = a);
            groups[a] = ([groups[a].0.clone(), members].concat(), groups[a].1.min(score).min(pair.score));
        }
    }
    let notes = groups.into_iter().map(|(members, score)| {
        (
            members.iter().flat_map(|at| identical[*at].iter().take(LARGEST_IDENTICAL_GROUP).copied()).collect_vec(),
            score,
        )
    });
    notes.filter(|(group, _)| group.len() > 1).sorted_by(|a, b| b.1.total_cmp(&a.1)).collect()
}
