//! Notes that say the same thing.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::BuildHasher;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::conflicts;
use super::repeats::Table;
use crate::dream::{Action, Confidence, Evidence, Finding, Group, Harm, Proposal, Rule, Severity};
use crate::evidence::conflict::{self, Clash, Difference};
use crate::evidence::loss::Homes;
use crate::evidence::merge;
use crate::evidence::similarity::{self, Pair};
use crate::kinds::request::{Answer, Request, Ruling, Task};
use crate::kinds::{Harvest, Pass};
use crate::note::entry::entries;
use crate::note::fact::Fact;
use crate::note::text::{self, count};
use crate::note::{Note, NotePath, word};
use crate::store::Role;

/// From here a pair is a finding.
const ALIKE: f32 = 0.3;
/// From here a pair is merged if half the sentences of one have an echo in the other.
const ECHOED: f32 = 0.35;
/// From here it is merged on its terms alone.
const SAME_SUBJECT: f32 = 0.5;
/// In facts.
const SHORT_NOTE: usize = 20;
const TINY_NOTE: usize = 5;
const SURE: f32 = 0.55;
const PAIRS_PER_NOTE: usize = 3;
const LARGEST_GROUP: usize = 5;
const LARGEST_IDENTICAL_GROUP: usize = 100;
const MOST_REQUESTS: usize = 200;

static DUPLICATE: Rule = Rule::new("duplicate", Severity::Note, Harm::Duplicate, Group::Duplicates);

#[derive(Clone, Copy)]
enum Relation<'a> {
    /// One holds all that the other says.
    Contained,
    Paraphrase,
    Conflict(Clash<'a>),
    /// One form filled in twice, or history.
    Apart,
    Related,
}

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
    let mut pairs = similarity::pairs(&distinct, ALIKE / 2.0);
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

/// The share of `note`, by size, that `homes` says with at least `share` of the words, values and numbers aside unless it is all.
fn covered(note: &Note, homes: &Homes, share: f32) -> f32 {
    let loosely = |fact: &Fact| {
        let size = (fact.words().len() + fact.values().len()) as f32;
        homes.candidates(fact).any(|(_, other)| {
            (word::shared(fact.words(), other.words()) + word::shared(fact.values(), other.values())) as f32
                >= share * size
        })
    };
    let facts = || note.facts().iter().filter(|fact| fact.is_body());
    let said = facts().filter(|fact| if share < 1.0 { loosely(fact) } else { homes.find(fact, 1.0).is_some() });
    said.map(Fact::size).sum::<usize>() as f32 / facts().map(Fact::size).sum::<usize>() as f32
}

fn relation<'a>(pass: &Pass, table: &Table, a: &'a Note, b: &'a Note, score: f32) -> Relation<'a> {
    let (in_a, in_b) = (Homes::of([a]), Homes::of([b]));
    let may_merge = pass.open.kind.may_merge(a, b);
    let (a_in_b, b_in_a) = (covered(a, &in_b, 1.0), covered(b, &in_a, 1.0));
    if a_in_b.max(b_in_a) >= 1.0 && may_merge {
        return Relation::Contained;
    } else if [a, b].iter().any(|note| pass.role(&note.path) == Some(Role::Log)) {
        return Relation::Apart;
    }
    let clashes = conflict::between(&in_a, &in_b);
    let echo = covered(a, &in_b, 0.5).max(covered(b, &in_a, 0.5));
    // Among long notes on one topic, two sentences that differ in a name are seldom about one thing.
    let is_short = a.facts().len().min(b.facts().len()) <= SHORT_NOTE;
    // Two long texts in different words would only be stapled together.
    let is_one_note = is_short || a_in_b.max(b_in_a) >= 0.5;
    let are_twins = echo >= 0.5;
    // A swapped word is a conflict only when it is all that sets two notes apart.
    let is_only_change = |clash: &Clash| {
        a.facts()
            .iter()
            .filter(|fact| fact.is_body() && in_b.find(fact, 1.0).is_none())
            .all(|fact| fact.span == clash.a.fact.span)
    };
    let is_real = |clash: &&Clash| match clash.difference {
        Difference::Negation | Difference::Number => clash.is_word_for_word() || (are_twins && is_short),
        Difference::Value => are_twins && is_one_note,
        Difference::Word => is_only_change(clash),
        Difference::Subject => false,
    };
    let has_other_subject = clashes.iter().any(|clash| clash.difference == Difference::Subject);
    match clashes.iter().find(is_real) {
        Some(clash) if has_other_subject || table.is_form(clash.a.fact) || !pass.open.kind.states_facts() => {
            return Relation::Apart;
        }
        Some(clash) => return Relation::Conflict(*clash),
        None if has_other_subject && score >= SURE => return Relation::Apart,
        None => {}
    }
    let own = |note: &Note| {
        note.facts().iter().filter(|fact| fact.is_body() && !table.is_boilerplate(fact)).map(Fact::size).sum::<usize>()
            * 2
            >= note.facts().iter().filter(|fact| fact.is_body()).map(Fact::size).sum::<usize>()
    };
    if score < ALIKE || (!own(a) && !own(b)) {
        Relation::Apart
    } else if may_merge
        && !has_other_subject
        && is_one_note
        && (score >= SAME_SUBJECT || (score >= ECHOED && echo >= 0.5))
    {
        Relation::Paraphrase
    } else {
        Relation::Related
    }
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

type Hooks<'a> = HashMap<NotePath, Vec<&'a str>>;

fn hooks<'a>(pass: &Pass<'a>) -> Hooks<'a> {
    let names = pass.live.names();
    let lines = pass
        .notes(&[Role::Index])
        .into_iter()
        .flat_map(|index| entries(index).into_iter().map(move |entry| (index, entry)));
    lines
        .filter(|(_, entry)| entry.links.len() == 1)
        .filter_map(|(index, entry)| Some((names.follow(index, entry.links[0])?, entry.hook(index))))
        .into_group_map()
}

/// The survivor first: one that holds all the rest if there is one, else the one that an agent finds most easily.
fn ordered<'a>(pass: &Pass, group: &[&'a Note], hooks: &Hooks) -> Vec<&'a Note> {
    let merit = |note: &&Note| {
        let homes = Homes::of([*note]);
        let holds_all = group.len() > LARGEST_GROUP || group.iter().all(|other| covered(other, &homes, 1.0) >= 1.0);
        let is_own_word = matches!(note.field("type"), Some("user" | "feedback"));
        let is_topical = pass.role(&note.path) == Some(Role::Note);
        Reverse((
            holds_all,
            is_own_word,
            is_topical,
            note.header().is_some(),
            hooks.contains_key(&note.path),
            note.body().trim().len(),
            Reverse(note.path.as_str().len()),
        ))
    };
    group.iter().copied().sorted_by_cached_key(merit).collect()
}

/// `written` is a model's text for the survivor's body.
fn merger(pass: &Pass, group: &[&Note], score: f32, hooks: &Hooks, written: Option<&str>) -> Proposal {
    let notes = ordered(pass, group, hooks);
    let (survivor, losers) = (notes[0], &notes[1..]);
    let labels = losers.iter().filter_map(|loser| hooks.get(&loser.path)).flatten().copied().collect_vec();
    let mut merged = merge::draft(survivor, losers, &labels);
    if let Some(written) = written {
        let body = Note::new(survivor.path.clone(), written);
        let head = &merged.text[..Note::new(survivor.path.clone(), merged.text.as_str()).body_start()];
        merged.text = text::append_paragraph(head, &text::append_lines(body.body().trim(), ""));
    }
    let others = if let [only] = losers { only.path.to_string() } else { count(losers.len(), "other note") };
    let (confidence, rationale) = match merged.gained {
        0 => (
            Confidence::High,
            format!("{} already says all that is in {others}. It takes over the links.", survivor.path),
        ),
        gained => {
            let rationale = format!(
                "{} and {others} are about the same thing. The first survives, and gains {} that it lacked.",
                survivor.path,
                count(gained, "sentence")
            );
            (if score >= SURE { Confidence::Med } else { Confidence::Low }, rationale)
        }
    };
    let evidence = losers
        .iter()
        .take(4)
        .flat_map(|loser| merge::matching_passages(loser, survivor, if losers.len() == 1 { 2 } else { 1 }));
    Proposal::new(
        Action::Merge,
        &notes.iter().map(|note| &note.path).collect_vec(),
        &notes.iter().map(|note| &note.text).join("\0"),
        rationale,
    )
    .editing(merge::edits(survivor, losers, merged.text))
    .backed(
        confidence,
        evidence.chain([Evidence::said(format!("similarity {score:.2}, by the words and names that they share"))]),
    )
}

fn request<'a>(
    pass: &'a Pass<'a>,
    group: Vec<&'a Note>,
    score: f32,
    replaces: Option<String>,
    hooks: &Hooks<'a>,
) -> Request<'a> {
    let notes = ordered(pass, &group, hooks);
    let hooks: Hooks = group
        .iter()
        .filter_map(|note| hooks.get_key_value(&note.path))
        .map(|(path, hooks)| (path.clone(), hooks.clone()))
        .collect();
    let build = move |answer: &Answer| match answer.ruling {
        Ruling::Duplicate if pass.open.kind.may_merge(group[0], group[1]) => {
            let merge = merger(pass, &group, score, &hooks, answer.text.as_deref());
            Some(Proposal { rationale: answer.rationale.clone(), ..merge })
        }
        Ruling::Conflict => Some(conflicts::between_notes(group[0], group[1], &answer.rationale)),
        _ => None,
    };
    Request { task: Task::Pair, rule: &DUPLICATE, notes, brief: String::new(), replaces, build: Box::new(build) }
}
