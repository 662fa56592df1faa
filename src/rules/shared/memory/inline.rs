//! Text that lives in a memory store's index instead of a note.
//!
//! Each block of it is one of four things: a rule, a warning or open work, which only works while it loads; text that a
//! note already holds; a caption or overview; or facts. Facts cost nothing while the index has room, so they move only
//! once it is short of room or the pass is strict, and then a whole topic at a time.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::extraction::{Extraction, Topic};
use super::held::{self, HeldText};
use super::room;
use crate::analysis::citation::symbols_in;
use crate::kinds::memory::dialect::Dialect;
use crate::kinds::memory::items::{Item, items};
use crate::kinds::memory::need::{self, Needs};
use crate::note::outline::{Heading, list_marker};
use crate::note::text::{self, Span};
use crate::note::{Note, NotePath, is_markdown};
use crate::rules::Pass;
use crate::store::Role;
use crate::words::index::OVERVIEW_HEADING;

/// In bytes. An overview or an explanation this short costs little to keep loaded.
const SHORT_TEXT: usize = 300;
/// In terms. A smaller block states nothing.
const SMALLEST_STATEMENT: usize = 3;
/// In characters. Longer text with a link in it says more than where to look.
const LONGEST_SIGNPOST: usize = 200;
/// In characters. Longer text under the title says more than what the index is.
const LONGEST_PREAMBLE: usize = 400;

#[derive(Default)]
pub struct InlineText<'a> {
    pub standing_rules: Vec<Item>,
    pub held: Vec<HeldText<'a>>,
    /// The topics that are to move, the least needed first.
    pub extractions: Vec<Extraction<'a>>,
    /// The topics that are only reported.
    pub staying: Vec<Topic<'a>>,
}

impl<'a> InlineText<'a> {
    pub fn of(pass: &Pass<'a>, index: &'a Note, dialect: &Dialect) -> Self {
        let all = items(index);
        if all.is_empty() {
            return Self::default();
        }
        let needs = Needs::of(pass.live, index);
        let (standing_rules, mut others) = part_standing(index, &needs, all);
        let is_strict = pass.options.strict;
        others.retain(|item| !is_divider(index.at(&item.span)) && (is_strict || !is_closing_remark(index, item)));
        if !is_strict && others.iter().all(|item| is_caption(index, item)) {
            return Self { standing_rules, ..Self::default() };
        }
        let (held, others) = held::part(pass, index, others);

        let mut topics = topics(index, others);
        topics.sort_by_key(|topic| Reverse(topic.bytes()));
        let only_introduces = |topic: &Topic| topic.items.iter().all(|item| is_caption(index, item));
        let (moving, staying) = if is_strict {
            topics.into_iter().partition(|topic| !only_introduces(topic) || topic.items.len() > 1)
        } else {
            topics.retain(|topic| !only_introduces(topic) && !is_overview(topic));
            let (digests, topics): (Vec<_>, _) =
                topics.into_iter().partition(|topic| sums_up_a_note(pass, index, topic));
            let (moving, mut staying) = room::part(pass, index, &needs, &standing_rules, topics);
            staying.extend(digests);
            (moving, staying)
        };
        let mut taken = pass.live.clone();
        let extractions = moving.into_iter().map(|topic| Extraction::new(index, topic, dialect, &mut taken)).collect();
        Self { standing_rules, held, extractions, staying }
    }
}

/// The blocks that must stay, with those that they announce or that explain them, and the rest.
fn part_standing(index: &Note, needs: &Needs, items: Vec<Item>) -> (Vec<Item>, Vec<Item>) {
    let mut standing: Vec<Item> = Vec::new();
    let mut others = Vec::new();
    let mut is_announced = false;
    // Steps only make sense together.
    let is_step = |item: &Item| {
        list_marker(index.at(&item.span)).is_some() && index.at(&item.span).starts_with(|c: char| c.is_ascii_digit())
    };
    let sections_with_standing_steps: FxHashSet<_> =
        items.iter().filter(|item| is_step(item) && must_stay(index, needs, item)).map(|item| item.section).collect();
    for item in items {
        let written = index.at(&item.span);
        let is_standing_step = is_step(&item) && sections_with_standing_steps.contains(&item.section);
        let follows_on =
            standing.last().is_some_and(|last| index.text[last.span.end..item.span.start].trim().is_empty());
        is_announced &= follows_on && (list_marker(written).is_some() || written.starts_with(['`', '|']));
        if is_announced || is_standing_step || must_stay(index, needs, &item) {
            is_announced |= text::is_lead_in(written);
            standing.push(item);
        } else {
            others.push(item);
        }
    }
    let names_in =
        |item: &Item| symbols_in(index, &item.span).into_iter().map(move |name| (item.section, name)).collect_vec();
    let names_in_rules: FxHashSet<_> = standing.iter().flat_map(names_in).collect();
    // A short block on the same code as a rule beside it explains that rule, which would not be understood alone.
    others.retain(|item| {
        item.span.len() > SHORT_TEXT || !names_in(item).iter().any(|name| names_in_rules.contains(name))
    });
    (standing, others)
}

/// A block stays whole if any one of its lines must.
fn must_stay(index: &Note, needs: &Needs, item: &Item) -> bool {
    let start = item.span.start;
    let mut lines = text::lines(index.at(&item.span)).map(|(line, _)| start + line.start..start + line.end);
    !is_divider(index.at(&item.span)) && lines.any(|line| needs.at(&line).must_stay())
}

/// A line such as `---`.
fn is_divider(text: &str) -> bool {
    text.trim().len() >= "---".len() && text.trim().chars().all(|c| "-*_".contains(c))
}

/// Text below a divider in the last section, which is about the index and not about that section.
fn is_closing_remark(index: &Note, item: &Item) -> bool {
    let last_heading = index.outline().headings.last().filter(|heading| Some(heading.span.start) == item.section);
    last_heading.is_some_and(|heading| {
        index.text.len() - item.span.start <= LONGEST_PREAMBLE
            && index.text[heading.span.end..item.span.start].lines().any(is_divider)
    })
}

/// A line of prose that only introduces or signposts.
fn is_caption(index: &Note, item: &Item) -> bool {
    let written = index.at(&item.span);
    let length = written.chars().count();
    let has_link = !index.links_in(&item.span).is_empty() || written.contains("](");
    let is_signpost = has_link || written.starts_with(['_', '(', '>']);
    if item.size(index) < SMALLEST_STATEMENT || (is_signpost && length <= LONGEST_SIGNPOST) {
        return true;
    }
    let is_prose = list_marker(written).is_none() && !written.starts_with(['|', '`']);
    let is_under_title = index.outline().above(item.span.start).all(|heading| heading.level == 1);
    let has_values = item.facts(index).iter().any(|fact| !fact.values().is_empty() || !fact.numbers().is_empty());
    is_prose && is_under_title && length <= LONGEST_PREAMBLE && (is_signpost || !has_values)
}

/// A few lines on what the project is, which every session needs.
fn is_overview(topic: &Topic) -> bool {
    topic.bytes() <= SHORT_TEXT && OVERVIEW_HEADING.is_match(&topic.title())
}

/// Whether the topic names a note of the store, or opens by naming a document. A new note would then split the subject.
fn sums_up_a_note(pass: &Pass, index: &Note, topic: &Topic) -> bool {
    let paths_in = |span: &Span| {
        let words = index.at(span).split(|c: char| c.is_whitespace() || "`()[]*".contains(c));
        words.filter_map(|word| index.path.resolve(word.trim_end_matches(['.', ',', ';', ':'])))
    };
    let is_note = |path: NotePath| pass.live.get(&path).is_some_and(|note| pass.is(note, Role::Note));
    let first_line = text::whole_lines(&index.text, topic.start()..topic.start());
    topic.runs.iter().flat_map(paths_in).any(is_note) || paths_in(&first_line).any(|path| is_markdown(path.as_str()))
}

/// A section with all its subsections where nothing in them stays, and else each section by itself.
fn topics(index: &Note, items: Vec<Item>) -> Vec<Topic<'_>> {
    let headings_above = |item: &Item| {
        index.outline().above(item.span.start).filter(|heading| !need::is_title(index, heading)).collect_vec()
    };
    let outermost = |item: &Item| headings_above(item).last().map(|heading| heading.span.start);
    let mut topics = Vec::new();
    for family in items.chunk_by(|a, b| outermost(a) == outermost(b)) {
        let heading = headings_above(&family[0]).last().copied();
        if let Some(whole) = heading.and_then(|heading| whole_section(index, heading, family)) {
            topics.push(Topic { heading, items: family.to_vec(), runs: vec![whole] });
            continue;
        }
        for section in family.chunk_by(|a, b| a.section == b.section) {
            topics.push(Topic::of_items(index, headings_above(&section[0]).first().copied(), section.to_vec()));
        }
    }
    topics
}

/// The text under `heading`, if it is nothing but `items` and subheadings. `items` is not empty.
fn whole_section(index: &Note, heading: &Heading, items: &[Item]) -> Option<Span> {
    let mut gap_start = heading.span.end;
    for item in items {
        if !index.text[gap_start..item.span.start].lines().all(|line| line.trim().is_empty() || line.starts_with('#')) {
            return None;
        }
        gap_start = item.span.end;
    }
    if !index.text[gap_start..heading.end].lines().all(|line| line.trim().is_empty() || is_divider(line)) {
        return None;
    }
    let first_text = heading.span.end + text::indent_len(index.at(&heading.content()));
    Some(text::whole_lines(&index.text, first_text..gap_start))
}
