//! A merge that loses nothing: one note survives, and gains what only the others said.

use std::cmp::Reverse;

use itertools::Itertools;

use super::loss::Homes;
use crate::dream::{Base, Edit, Evidence};
use crate::note::fact::{Fact, Form};
use crate::note::header::{Header, with_field};
use crate::note::link::rerouted;
use crate::note::outline::{Heading, list_marker};
use crate::note::text::{self, Span};
use crate::note::{Note, word};

/// Keys that describe one file rather than its subject, so they do not carry over.
const OWN_KEYS: [&str; 19] = [
    "name",
    "title",
    "description",
    "summary",
    "read_when",
    "type",
    "metadata",
    "node_type",
    "originsessionid",
    "id",
    "status",
    "date",
    "modified",
    "created",
    "created_at",
    "updated",
    "last_updated",
    "supersedes",
    "superseded_by",
];

#[derive(Debug)]
pub struct Merged {
    pub text: String,
    /// How many facts the survivor gains.
    pub gained: usize,
}

/// `labels` are further words about the losers, such as their hooks in an index.
pub fn draft(survivor: &Note, losers: &[&Note], labels: &[&str]) -> Merged {
    let mut merged = Note::new(survivor.path.clone(), survivor.text.clone());
    let mut gained = 0;
    for loser in losers {
        let homes = Homes::of([&merged]);
        let is_new = |fact: &&Fact| fact.is_body() && homes.find(fact, 1.0).is_none();
        let new = loser.facts().iter().filter(is_new).map(|fact| fact.span.clone()).collect_vec();
        gained += new.len();
        merged = Note::new(survivor.path.clone(), with_keys_of(loser, with_passages(&merged, loser, &new)));
    }
    let own = losers.iter().flat_map(|loser| {
        let labels = loser.facts().iter().filter(|fact| !fact.is_body());
        labels.map(move |fact| (loser.at(&fact.span).trim().trim_matches(['#', '"', '\'', '>', '|', ' ']), Some(fact)))
    });
    let mut labels = own.chain(labels.iter().map(|label| (*label, None)));
    loop {
        let homes = Homes::of([&merged]);
        let is_covered = |(label, fact): &(&str, Option<&Fact>)| {
            fact.map_or_else(|| homes.cover_hook(label), |fact| homes.cover_label(fact))
        };
        let Some((label, _)) = labels.find(|label| !is_covered(label)) else { break };
        let text = text::append_paragraph(&merged.text, &format!("{}\n", text::one_line(label)));
        merged = Note::new(survivor.path.clone(), text);
    }
    Merged { text: merged.text, gained }
}

/// The edits that make `text` the survivor's and delete the losers, if none has changed since.
pub fn edits(survivor: &Note, losers: &[&Note], text: String) -> Vec<Edit> {
    let rewrite = (text != survivor.text).then(|| Edit::Rewrite {
        path: survivor.path.clone(),
        base: Base::Known(survivor.hash()),
        text,
    });
    let deletions = losers.iter().map(|loser| Edit::delete(loser, Some(&survivor.path)));
    [Edit::expect(survivor)].into_iter().chain(rewrite).chain(deletions).collect()
}

/// The passages of two notes that match best, quoted from both.
pub fn matching_passages(a: &Note, b: &Note, most: usize) -> Vec<Evidence> {
    let best = matches(a.facts(), b).into_iter().unique_by(|(_, y)| y.span.start).take(most);
    best.flat_map(|(x, y)| [Evidence::quoting(a, &x.span), Evidence::quoting(b, &y.span)]).collect()
}

/// Each of `facts` with the closest fact of `note`, the closest pair first.
fn matches<'a>(facts: impl IntoIterator<Item = &'a Fact>, note: &'a Note) -> Vec<(&'a Fact, &'a Fact)> {
    let homes = Homes::of([note]);
    let shared = |x: &Fact, y: &Fact| word::shared(x.words(), y.words()) + 2 * word::shared(x.values(), y.values());
    let closeness = |x: &Fact, y: &Fact| shared(x, y).pow(2) * 100 / (x.size() + y.size());
    let matches = facts.into_iter().filter(|fact| fact.is_body()).take(200).filter_map(|x| {
        let (_, y) = homes.candidates(x).filter(|(_, y)| y.is_body()).max_by_key(|(_, y)| closeness(x, y))?;
        Some((x, y))
    });
    matches.sorted_by_key(|(x, y)| Reverse(closeness(x, y))).collect()
}

/// Where the text of `loser` that has no heading belongs: in the section of `survivor` that comes closest to it.
fn place_for_unheaded(survivor: &Note, loser: &Note) -> Option<usize> {
    let first = survivor.outline().headings.iter().find(|heading| heading.level > 1)?;
    let unheaded = loser.facts().iter().filter(|fact| loser.outline().section_at(fact.span.start).is_none());
    let closest =
        matches(unheaded, survivor).first().and_then(|(_, fact)| survivor.outline().section_at(fact.span.start));
    Some(closest.map_or(first.span.start, |section| own_end(survivor, section)))
}

/// `survivor` with the `new` facts of `loser`, each under the heading that it had.
fn with_passages(survivor: &Note, loser: &Note, new: &[Span]) -> String {
    let mut insertions = Vec::new();
    let mut tail = Vec::new();
    let section_of = |block: &Span| loser.outline().section_at(block.start);
    let blocks = blocks(loser);
    for (_, blocks) in &blocks.iter().chunk_by(|block| section_of(block).map(|heading| heading.span.start)) {
        let blocks = blocks.collect_vec();
        let kept = blocks.iter().filter_map(|block| kept_of(loser, block, new, survivor)).join("\n");
        if kept.is_empty() {
            continue;
        }
        let heading = section_of(blocks[0]);
        let same =
            heading.map(|heading| survivor.outline().section(&heading.title).map(|same| own_end(survivor, same)));
        match (heading, same.unwrap_or_else(|| place_for_unheaded(survivor, loser))) {
            (_, Some(end)) => insertions.push((end, kept)),
            (Some(heading), None) => tail.push(format!("{}\n\n{kept}", loser.at(&heading.span).trim())),
            (None, None) => tail.push(kept),
        }
    }
    let inserted = insertions.into_iter().map(|(end, kept)| {
        let at = survivor.text[..end].trim_end().len();
        (at..at, text::with_line_ends_of(&survivor.text, &format!("\n\n{}", kept.trim_end())))
    });
    tail.iter().fold(text::splice(&survivor.text, inserted.collect()), |text, more| text::append_paragraph(&text, more))
}

/// Where a section's own text ends, ahead of its subsections.
fn own_end(note: &Note, section: &Heading) -> usize {
    let next = note.outline().headings.iter().find(|heading| heading.span.start >= section.span.end);
    next.map_or(note.text.len(), |next| next.span.start)
}

/// Paragraphs, lists, tables and code blocks, as whole lines. Headings are in none.
fn blocks(note: &Note) -> Vec<Span> {
    let mut blocks: Vec<Span> = Vec::new();
    for (at, line) in text::lines(note.body()) {
        let span = at.start + note.body_start()..at.end + note.body_start();
        let is_gap = line.trim().is_empty() && note.outline().code_block_at(span.start).is_none();
        match blocks.last_mut() {
            _ if is_gap || note.outline().heading_at(span.start).is_some() => {}
            Some(last) if last.end == span.start => last.end = span.end,
            _ => blocks.push(span),
        }
    }
    blocks
}

/// A block without the sentences that the survivor already has. Tables and code stay whole.
fn kept_of(loser: &Note, block: &Span, new: &[Span], survivor: &Note) -> Option<String> {
    new.iter().find(|span| text::overlap(span, block))?;
    let facts = loser.facts().iter().filter(|fact| text::overlap(&fact.span, block));
    let known = facts.filter(|fact| fact.form == Form::Sentence && !new.contains(&fact.span)).map(|fact| &fact.span);
    let mut kept = String::new();
    let mut at = block.start;
    for span in known {
        kept += &rerouted(loser, &(at..span.start.max(at)), &survivor.path);
        at = loser.text.len() - loser.text[span.end..].trim_start_matches(' ').len();
    }
    kept += &rerouted(loser, &(at.min(block.end)..block.end), &survivor.path);
    let has_code = loser.outline().code_blocks.iter().any(|code| text::overlap(&code.span, block));
    let is_husk = |line: &str| {
        !has_code
            && (line.trim().is_empty()
                || list_marker(&format!("{line} ")).is_some_and(|marker| marker >= line.trim_end().len()))
    };
    Some(kept.lines().filter(|line| !is_husk(line)).map(|line| format!("{}\n", line.trim_end())).collect())
}

/// `text` with the plain header values that only `loser` has.
fn with_keys_of(loser: &Note, text: String) -> String {
    let fields = loser.header().into_iter().flat_map(|header| &header.fields);
    let plain = fields.filter(|field| {
        !OWN_KEYS.contains(&field.key.as_str()) && !field.value.is_empty() && !field.value.starts_with(['[', '{', '-'])
    });
    plain.fold(text, |text, field| {
        let has_room = Header::parse(&text).is_some_and(|header| header.field(&field.key).is_none());
        if has_room { with_field(&text, &field.key, &field.value, field.nested) } else { text }
    })
}
