//! A hook for text that leaves the index: the things that it covers, in its own words.
//!
//! A hook is drawn from the whole text. It is never one of its sentences, which would stay loaded as a fact, nor code.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::analysis::citation::symbols_in;
use crate::note::text::{self, clip, pattern};
use crate::note::{Note, date, plain};

/// More would not fit on a line of the index.
const MOST_CUES: usize = 6;
/// In characters. A longer heading or label is clipped, so that it does not crowd out the others.
const LONGEST_CUE: usize = 32;

/// The start of a bullet or row that names its subject: bold words, a few words before a colon, or the first cell.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:(?:[-*+]|[0-9]+\.) (?:\*\*([^*]{2,60})\*\*|([^:：`\[]{2,30})(?:: |：))|\|([^|]{2,40})\|)")
});

/// What `topic` covers: its subheadings, else the labels of its lines, else its names from the code.
pub fn cues(topic: &Note) -> Option<String> {
    let prose = text::lines(&topic.text).filter(|(span, _)| topic.outline().code_block_at(span.start).is_none());
    let prose = prose.map(|(_, line)| line).collect_vec();
    let headings = topic.outline().headings.iter().map(|heading| heading.title.as_str());
    let symbols = symbols_in(topic, &(0..topic.text.len()));
    let sorts = [tidied(headings), tidied(labels(&prose)), tidied(symbols.iter().map(String::as_str))];
    sorts.iter().find(|names| names.len() > 1).map(|names| names.join(", "))
}

/// Empty unless most lines have one, since a few would not stand for the rest.
fn labels<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let heads_a_table =
        |place: usize| lines.get(place + 1).is_some_and(|next| next.starts_with('|') && next.contains("---"));
    let rows = lines.iter().enumerate().filter(|(place, _)| !heads_a_table(*place));
    let found = rows.filter_map(|(_, line)| LABEL.captures(line));
    let mut labels = found.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str())).collect_vec();
    let outer_lines = lines.iter().filter(|line| !line.starts_with(char::is_whitespace)).count();
    if labels.len() * 2 < outer_lines {
        labels.clear();
    }
    labels.into_iter()
}

fn tidied<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names = names.filter(|name| name.contains(char::is_alphabetic));
    let undated = names.map(|name| match name.split_once(" (") {
        Some((subject, _)) => subject,
        None => name,
    });
    let words = undated.filter(|name| date::all_in(name).next().is_none()).map(|name| plain(name).replace('`', ""));
    words.map(|name| clip(name.trim_end_matches([':', '.']), LONGEST_CUE)).unique().take(MOST_CUES).collect()
}
