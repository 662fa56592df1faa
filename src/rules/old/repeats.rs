//! One sentence said twice: in a note, in two notes, or in a note and the project's instructions.

use std::hash::BuildHasher;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::analysis::conflict::Passage;
use crate::analysis::loss::Homes;
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::note::fact::{Fact, Form};
use crate::note::outline::list_marker;
use crate::note::text::{self, Span, clip, count};
use crate::note::{Note, date};
use crate::rules::{Harvest, Pass};
use crate::store::Role;

/// Shorter sentences repeat by chance.
const TELLING: usize = 5;
/// What this many notes say alike is a form that they were written from.
const FORM_FROM: usize = 4;

static WITHIN: Rule = Rule::new("repeated-line", Severity::Warning, Harm::Duplicate, Group::Duplicates).batched(
    3,
    "note",
    "say the same line twice in one section. The first stays.",
);
static ACROSS: Rule = Rule::new("repeated-fact", Severity::Note, Harm::Duplicate, Group::Duplicates);
static INSTRUCTED: Rule = Rule::new("repeats-instructions", Severity::Note, Harm::Duplicate, Group::Duplicates);

/// The sentences that have the same plain words as another, ordered so that those lie together.
pub struct Table<'a>(Vec<(u64, Passage<'a>)>);

fn skeleton(fact: &Fact) -> u64 {
    FxBuildHasher.hash_one(fact.words())
}

fn is_same(a: &Fact, b: &Fact) -> bool {
    a.is_said_by(b, 1.0) && b.is_said_by(a, 1.0)
}

impl<'a> Table<'a> {
    pub fn of(pass: &Pass<'a>) -> Self {
        let rows = |note: &'a Note| {
            note.facts()
                .iter()
                .filter(|fact| {
                    fact.form == Form::Sentence
                        && fact.words().len() >= 2
                        && !note.outline().in_comment(fact.span.start)
                })
                .map(move |fact| (skeleton(fact), Passage { note, fact }))
        };
        let mut rows: Vec<_> = pass.notes(&[Role::Note, Role::Index]).into_par_iter().flat_map_iter(rows).collect();
        let mut skeletons: Vec<_> = rows.iter().map(|(skeleton, _)| *skeleton).collect();
        skeletons.par_sort_unstable();
        let pairs = skeletons.iter().tuple_windows();
        let repeated: FxHashSet<_> = pairs.filter(|(a, b)| a == b).map(|(skeleton, _)| skeleton).collect();
        rows.retain(|(skeleton, _)| repeated.contains(skeleton));
        rows.shrink_to_fit();
        rows.par_sort_by_key(|(skeleton, _)| *skeleton);
        Self(rows)
    }

    /// Sentences with the same plain words, in the order of the store.
    pub fn alike(&self) -> impl Iterator<Item = Vec<Passage<'a>>> {
        self.0
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|rows| rows.len() > 1)
            .map(|rows| rows.iter().map(|(_, passage)| *passage).collect())
    }

    fn like(&self, fact: &Fact) -> impl Iterator<Item = &Passage<'a>> {
        let skeleton = skeleton(fact);
        self.0[self.0.partition_point(|row| row.0 < skeleton)..]
            .iter()
            .take(32)
            .take_while(move |row| row.0 == skeleton)
            .map(|(_, passage)| passage)
    }

    /// Whether this sentence is found with three or more different fillings.
    pub fn is_form(&self, fact: &Fact) -> bool {
        self.like(fact).map(|other| (other.fact.values(), other.fact.numbers())).unique().count() >= 3
    }

    pub fn is_boilerplate(&self, fact: &Fact) -> bool {
        self.like(fact).map(|other| &other.note.path).dedup().count() >= FORM_FROM
    }
}

/// The line that a sentence fills alone, apart from a list marker.
pub fn own_line(Passage { note, fact }: Passage) -> Option<Span> {
    let line = text::whole_lines(&note.text, fact.span.clone());
    let written = note.at(&line);
    let is_continued = note.text[line.end..].starts_with([' ', '\t']);
    (written[list_marker(written).unwrap_or(0)..].trim() == note.at(&fact.span).trim() && !is_continued).then_some(line)
}

pub fn audit(pass: &Pass, table: &Table, harvest: &mut Harvest) {
    let (mut within, mut across) = (Vec::new(), Vec::new());
    for alike in table.alike().filter(|alike| alike[0].fact.size() >= TELLING) {
        let is_form = table.is_boilerplate(alike[0].fact);
        for (at, later) in alike.iter().enumerate().skip(1) {
            let Some(first) = alike[..at].iter().rev().take(8).find(|first| is_same(first.fact, later.fact)) else {
                continue;
            };
            if first.note.path == later.note.path {
                within.push((*first, *later));
            } else if !is_form && [first, later].iter().all(|passage| pass.role(&passage.note.path) == Some(Role::Note))
            {
                across.push((*first, *later));
            }
        }
    }
    let duplicates: FxHashSet<_> = harvest
        .findings
        .iter()
        .filter_map(|finding| Some([finding.path.as_str(), finding.subject.as_ref()?]))
        .collect();
    let is_duplicate = |a: &Passage, b: &Passage| duplicates.contains(&[a.note.path.as_str(), b.note.path.as_str()]);
    across.retain(|(first, later)| !is_duplicate(first, later) && !is_duplicate(later, first));
    let order =
        |(first, later): &(Passage, Passage)| (later.note.path.clone(), first.note.path.clone(), later.fact.span.start);
    for (_, repeats) in &within.into_iter().sorted_by_key(order).chunk_by(|(_, later)| &later.note.path) {
        in_one_note(pass, &repeats.collect_vec(), harvest);
    }
    for (_, repeats) in
        &across.into_iter().sorted_by_key(order).chunk_by(|(first, later)| (&first.note.path, &later.note.path))
    {
        let repeats = repeats.collect_vec();
        let (first, later) = repeats[0];
        let message = format!(
            "{} also in {}:{}, such as “{}”",
            count(repeats.len(), "sentence"),
            first.note.path,
            first.note.line_of(first.fact.span.start),
            clip(later.text(), 80)
        );
        harvest.find(ACROSS.at(later.note, later.fact.span.start, message).about(&first.note.path));
    }
    in_instructions(pass, harvest);
}

fn in_one_note(pass: &Pass, repeats: &[(Passage, Passage)], harvest: &mut Harvest) {
    let note = repeats[0].1.note;
    let section =
        |passage: &Passage| note.outline().above(passage.fact.span.start).next().map(|heading| heading.span.start);
    let repeats = repeats.iter().filter(|(_, later)| !pass.is_entry(note, &later.fact.span)).collect_vec();
    // A label ahead of an example, a numbered step, or a line of each dated entry is repeated on purpose.
    let is_spare = |(first, later): &&&(Passage, Passage)| {
        section(first) == section(later)
            && first.text() == later.text()
            && date::all_in(&note.text[first.fact.span.end..later.fact.span.start]).next().is_none()
            && !later.text().trim_end_matches('*').ends_with(':')
            && own_line(*later)
                .is_some_and(|line| !note.at(&line).starts_with(|c: char| c.is_ascii_digit() || c == ' '))
    };
    let spare = repeats.iter().filter(is_spare).collect_vec();
    let Some((first, later)) = spare.first().copied().or(repeats.first()) else { return };
    let finding = WITHIN.at(
        note,
        later.fact.span.start,
        format!("line {} says this already: “{}”", note.line_of(first.fact.span.start), clip(later.text(), 80)),
    );
    if spare.is_empty() {
        return harvest.find(finding.rated(Severity::Note));
    }
    let lines = spare.iter().filter_map(|(_, later)| own_line(*later)).collect_vec();
    let edits = lines
        .iter()
        .into_group_map_by(|line| note.at(line))
        .into_iter()
        .sorted_by_key(|(text, _)| *text)
        .map(|(_, lines)| Edit::remove_each(note, &lines.into_iter().cloned().collect_vec()));
    let proposal = Proposal::new(
        Action::Revise,
        &[&note.path],
        &lines.iter().map(|line| note.at(line)).join(""),
        format!("{} repeats {}. The first stays.", note.path, count(lines.len(), "line")),
    )
    .editing(edits)
    .backed(Confidence::High, [Evidence::quoting(note, &first.fact.span), Evidence::quoting(note, &later.fact.span)]);
    harvest.mend(finding, proposal);
}

/// A repeat in a note costs little, so only a whole note or a line of the index is proposed for removal.
fn in_instructions(pass: &Pass, harvest: &mut Harvest) {
    if pass.open.instructions().is_empty() {
        return;
    }
    let homes = Homes::of(pass.open.instructions());
    let repeated = |note| {
        let sentences = Note::facts(note)
            .iter()
            .filter(|fact| fact.form == Form::Sentence && fact.size() >= 4 && homes.may_hold(fact));
        (note, sentences.filter_map(|fact| Some((Passage { note, fact }, homes.find(fact, 1.0)?))).collect_vec())
    };
    let found: Vec<_> = pass
        .notes(&[Role::Note, Role::Index])
        .into_par_iter()
        .map(repeated)
        .filter(|(_, repeats)| !repeats.is_empty())
        .collect();
    for (note, repeats) in found {
        let both = |(passage, (file, home)): &(Passage, (&Note, &Fact))| {
            let line = Some(file.line_of(home.span.start));
            [
                Evidence::quoting(note, &passage.fact.span),
                Evidence::in_file(file.path.as_str(), line, format!("“{}”", clip(file.at(&home.span), 240))),
            ]
        };
        let (first, (file, home)) = &repeats[0];
        let message = format!(
            "{} also in {}:{}, such as “{}”",
            count(repeats.len(), "sentence"),
            file.path,
            file.line_of(home.span.start),
            clip(first.text(), 80)
        );
        let finding = INSTRUCTED.at(note, first.fact.span.start, message).about(&file.path);
        let is_index = pass.role(&note.path) == Some(Role::Index);
        let is_whole = note.facts().iter().filter(|fact| fact.is_body()).all(|fact| homes.find(fact, 1.0).is_some());
        let lines = repeats
            .iter()
            .filter_map(|(passage, _)| own_line(*passage))
            .filter(|line| note.links_in(line).is_empty())
            .collect_vec();
        let proposal = if is_index && !lines.is_empty() && pass.has_loaded_index {
            let rationale = format!(
                "{} repeats {} of {}, so the agent is given them twice.",
                note.path,
                count(lines.len(), "line"),
                file.path
            );
            Proposal::new(Action::Revise, &[&note.path], &lines.iter().map(|line| note.at(line)).join(""), rationale)
                .editing(lines.iter().map(|line| Edit::replace(note, line.clone(), "")))
        } else if is_whole && !is_index {
            let rationale = format!("{} only repeats {}, which the agent is given anyway.", note.path, file.path);
            Proposal::new(Action::Prune, &[&note.path], &note.text, rationale).editing([Edit::delete(note, None)])
        } else {
            harvest.find(finding);
            continue;
        };
        harvest.mend(
            finding.rated(Severity::Warning),
            proposal.backed(Confidence::Med, repeats.iter().take(3).flat_map(both)),
        );
    }
}
