//! The proposal that makes one note of several.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;

use super::relation::{SURE, covered};
use super::{DUPLICATE, LARGEST_GROUP};
use crate::analysis::loss::Homes;
use crate::analysis::merge;
use crate::dream::{Action, Confidence, Evidence, Proposal};
use crate::note::entry::entries;
use crate::note::text::{self, count};
use crate::note::{Note, NotePath};
use crate::rules::Pass;
use crate::rules::old::conflicts;
use crate::rules::request::{Answer, Request, Ruling, Task};
use crate::store::Role;

pub type Hooks<'a> = HashMap<NotePath, Vec<&'a str>>;

pub fn hooks<'a>(pass: &Pass<'a>) -> Hooks<'a> {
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
        let is_own_word = note.is_users_word();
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
pub fn merger(pass: &Pass, group: &[&Note], score: f32, hooks: &Hooks, written: Option<&str>) -> Proposal {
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

pub fn request<'a>(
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
