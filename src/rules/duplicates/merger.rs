//! The proposal that makes one note of several.
//!
//! One note survives and gains what only the others said. The confidence is high only if it gains nothing,
//! and has their text under the same headings.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;

use crate::analysis::loss::Homes;
use crate::analysis::{contrast, merge};
use crate::dream::{Action, Confidence, Evidence, Proposal};
use crate::note::entry::entries;
use crate::note::text::{self, count};
use crate::note::{Note, NotePath};
use crate::rules::Pass;
use crate::rules::shared::likeness::{MOST_BODIES, MergeGroup, SURE, share_held};
use crate::store::Role;

/// Evidence is quoted from this many of the notes that go.
const MOST_LOSERS_QUOTED: usize = 4;
/// In sentences.
const MOST_GAINED: usize = 4;

/// A link's label with more words than this may state something, and not just name its note.
const LONGEST_NAME: usize = 4;

/// For each note, what the indexes say of it.
#[derive(Default)]
pub struct Hooks<'a>(HashMap<NotePath, Vec<&'a str>>);

impl<'a> Hooks<'a> {
    pub fn of(pass: &Pass<'a>) -> Self {
        let names = pass.live.names();
        let mut hooks = Self::default();
        for index in pass.notes(&[Role::Index]) {
            for entry in entries(index) {
                if let [only] = entry.links[..]
                    && let Some(path) = names.follow(index, only)
                {
                    let words = hooks.0.entry(path).or_default();
                    words.push(entry.hook(index));
                    let label = index.at(&only.label);
                    if label.split_whitespace().count() > LONGEST_NAME {
                        words.push(label);
                    }
                }
            }
        }
        hooks
    }

    pub fn on(&self, note: &Note) -> &[&'a str] {
        self.0.get(&note.path).map_or(&[], Vec::as_slice)
    }
}

/// What makes a note the one to survive, the weightiest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    /// Only the store's own links follow a merge.
    is_named_by_project: bool,
    holds_all_the_rest: bool,
    is_from_user: bool,
    is_undated: bool,
    has_header: bool,
    is_listed: bool,
    length: usize,
    brevity_of_name: Reverse<usize>,
}

pub struct Merge {
    pub proposal: Proposal,
    /// Whether it mostly puts one note under the other. Making one text of the two takes a writer.
    pub is_a_paste: bool,
}

/// A group of notes that is to become one.
pub struct Merger<'a> {
    /// The survivor is first.
    pub notes: Vec<&'a Note>,
    /// The index's words on the notes that go, which must not be lost with their lines.
    hooks: Vec<&'a str>,
    score: f32,
}

impl<'a> Merger<'a> {
    /// `named` are the notes that files beyond the store name.
    pub fn of(pass: &Pass, group: &MergeGroup<'a>, hooks: &Hooks<'a>, named: &[&NotePath]) -> Self {
        let mut notes = group.notes.clone();
        notes.sort_by_cached_key(|note| Reverse(merit(pass, note, &group.notes, hooks, named)));
        let hooks = notes[1..].iter().flat_map(|loser| hooks.on(loser)).copied().collect();
        Self { notes, hooks, score: group.score }
    }

    /// `written` is a model's text for the survivor's body.
    pub fn merge(&self, written: Option<&str>) -> Merge {
        let survivor = self.notes[0];
        let losers = &self.notes[1..];
        let merged = merge::draft(survivor, losers, &self.hooks);
        let text = match written {
            Some(written) => with_body(&survivor.path, &merged.text, written),
            None => merged.text,
        };
        let confidence = match merged.gained {
            0 if losers.iter().all(|loser| contrast::have_same_settings(survivor, loser)) => Confidence::High,
            0 => Confidence::Med,
            _ if self.score >= SURE => Confidence::Med,
            _ => Confidence::Low,
        };
        let targets = self.notes.iter().map(|note| &note.path).collect_vec();
        let texts = self.notes.iter().map(|note| &note.text).join("\0");
        let proposal = Proposal::new(Action::Merge, &targets, &texts, rationale(survivor, losers, merged.gained))
            .editing(merge::edits(survivor, losers, text))
            .backed(confidence, evidence(survivor, losers, self.score));
        Merge { proposal, is_a_paste: merged.gained > MOST_GAINED }
    }
}

fn merit(pass: &Pass, note: &Note, group: &[&Note], hooks: &Hooks, named: &[&NotePath]) -> Merit {
    let homes = Homes::of([note]);
    // So large a group is mostly copies, and comparing each with every other would cost too much.
    let is_of_copies = group.len() > MOST_BODIES;
    Merit {
        is_named_by_project: named.contains(&&note.path),
        holds_all_the_rest: is_of_copies || group.iter().all(|other| share_held(other, &homes) >= 1.0),
        is_from_user: note.is_from_user(),
        is_undated: pass.is(note, Role::Note),
        has_header: note.header().is_some(),
        is_listed: !hooks.on(note).is_empty(),
        length: note.body().trim().len(),
        brevity_of_name: Reverse(note.path.as_str().len()),
    }
}

/// The header of `merged` over the body of `written`.
fn with_body(path: &NotePath, merged: &str, written: &str) -> String {
    let header = &merged[..Note::new(path.clone(), merged).body_start()];
    let body = text::append_lines(Note::new(path.clone(), written).body().trim(), "");
    text::append_paragraph(header, &body)
}

fn rationale(survivor: &Note, losers: &[&Note], gained: usize) -> String {
    let others = if let [only] = losers { only.path.to_string() } else { count(losers.len(), "other note") };
    if gained == 0 {
        return format!("{} already says all that is in {others}. It takes over the links.", survivor.path);
    }
    format!(
        "{} and {others} are about the same thing. The first survives, and gains {} that it lacked.",
        survivor.path,
        count(gained, "sentence")
    )
}

fn evidence(survivor: &Note, losers: &[&Note], score: f32) -> Vec<Evidence> {
    let matches_for_each = if losers.len() == 1 { 2 } else { 1 };
    let quoted = losers.iter().take(MOST_LOSERS_QUOTED);
    let passages = quoted.flat_map(|loser| merge::matching_passages(loser, survivor, matches_for_each));
    passages.chain([Evidence::said(format!("similarity {score:.2}, by the words and names that they share"))]).collect()
}
