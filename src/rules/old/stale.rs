//! Open work that was written down long enough ago to be done.

use std::sync::LazyLock;

use itertools::Itertools;
use rayon::prelude::*;
use regex::Regex;

use crate::dream::{Action, Choice, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::kinds::memory::index;
use crate::note::entry::entry_at;
use crate::note::text::{self, Span, pattern};
use crate::note::{Note, date, plain};
use crate::rules::{Harvest, Pass};

const STALE_AFTER_DAYS: i64 = 14;
const DATED: &str = "may be done";

static OPEN_WORK: Rule = Rule::new("stale-work", Severity::Warning, Harm::Wrong, Group::Stale);

const OPEN: &str = r"to-?dos?|to do|next(?: steps?| up| actions?| session)?|pending(?: work| tasks?| items?)?|remaining work|in[- ]progress";
static HEADING: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?i)^\W*(?:{OPEN})(?: */ *(?:{OPEN}))?\s*(?:$|[:(—–]|- )")));
static LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?i)^(?:\*\*(?:{OPEN})(?::\*\*|\*\*:)|(?:todo|next steps?|pending):)")));
static STATUS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)\b(?:in[- ]progress|wip|underway)\b"));

pub struct Work {
    /// The heading or line that gets the date.
    title: Span,
    whole: Span,
}

/// TODO, Next and Pending sections, and paragraphs with such a label.
pub fn open_work(note: &Note) -> Vec<Work> {
    let headings =
        note.outline().headings.iter().filter(|heading| heading.level > 1 && HEADING.is_match(&heading.title));
    let sections = headings.map(|heading| Work {
        title: text::whole_lines(&note.text, heading.span.start..heading.span.start),
        whole: heading.span.start..heading.end,
    });
    let sections = sections.collect_vec();
    let labelled = text::lines(note.body()).filter(|(_, line)| LABEL.is_match(line));
    let starts = labelled.map(|(line, _)| note.body_start() + line.start);
    let free = starts.filter(|at| {
        note.outline().code_block_at(*at).is_none() && !sections.iter().any(|section| section.whole.contains(at))
    });
    let paragraphs = free.map(|at| {
        let lines = note.text[at..].split_inclusive('\n').enumerate();
        let length: usize = lines
            .take_while(|(n, line)| *n == 0 || !(line.trim().is_empty() || line.starts_with(['#', '*'])))
            .map(|(_, line)| line.len())
            .sum();
        Work { title: text::whole_lines(&note.text, at..at), whole: at..at + length }
    });
    let paragraphs = paragraphs.collect_vec();
    let is_open = |work: &Work| {
        let (written, rest) = (note.at(&work.whole), note.text[work.title.end..work.whole.end].trim().to_lowercase());
        let is_empty = written.starts_with('#')
            && matches!(rest.trim_matches(|c: char| !c.is_alphanumeric()), "" | "none" | "nothing");
        let is_ticked = rest.contains("[x]") && !rest.contains("[ ]");
        !is_empty && !is_ticked && !note.at(&work.title).contains(DATED)
    };
    sections.into_iter().chain(paragraphs).filter(is_open).collect()
}

/// Index lines that call something unfinished.
fn statuses(top: &Note) -> Vec<Work> {
    let says_so = STATUS.find_iter(&top.text).filter(|found| {
        let in_link = top.links().iter().any(|link| link.target.contains(&found.start()));
        let outline = top.outline();
        !in_link
            && !outline.in_code_span(found.start())
            && outline.code_block_at(found.start()).is_none()
            && outline.heading_at(found.start()).is_none()
    });
    let lines = says_so
        .map(|found| text::whole_lines(&top.text, found.range()))
        .dedup()
        .filter(|line| !top.at(line).contains(DATED));
    lines.map(|line| Work { title: line.clone(), whole: line }).collect()
}

pub fn audit(pass: &Pass, notes: &[&Note], is_crowded: bool, harvest: &mut Harvest) {
    let mut found: Vec<_> =
        notes.par_iter().flat_map_iter(|note| open_work(note).into_iter().map(|work| (*note, work, *note))).collect();
    let names = pass.live.names();
    let top = index::top(pass.live);
    for (top, work) in
        top.iter().flat_map(|top| open_work(top).into_iter().chain(statuses(top)).map(|work| (*top, work)))
    {
        // A hook is as old as the note that it speaks of.
        let pointed =
            entry_at(top, work.title.clone()).and_then(|entry| pass.live.get(&names.follow(top, entry.links[0])?));
        found.push((top, work, pointed.map_or(top, AsRef::as_ref)));
    }
    let written = pass.written(&found.iter().map(|(.., source)| *source).collect_vec());
    for (note, work, source) in found {
        let titles = note
            .outline()
            .above(work.title.start)
            .filter(|heading| heading.level > 1)
            .map(|heading| heading.title.as_str());
        let own = [note.at(&work.title)].into_iter().chain(titles).find_map(|title| date::all_in(title).max());
        let Some(since) = own.or_else(|| written.get(&source.path).copied()) else { continue };
        let age = date::days_between(since, pass.today);
        if age <= STALE_AFTER_DAYS {
            continue;
        }
        let title = note.at(&work.title);
        let what = text::clip(plain(title).trim_start_matches(['#', '-', ' ']), 60);
        let finding = OPEN_WORK.at(note, work.title.start, format!("“{what}” is {age} days old and may be done"));
        if is_crowded && top.is_some_and(|top| top.path == note.path) {
            harvest.find(finding);
            continue;
        }
        let end = title.trim_end().trim_end_matches([' ', '|']).len();
        let as_of = if date::all_in(title).next().is_some() { String::new() } else { format!("as of {since}; ") };
        let dated = format!(
            "{} ({as_of}{DATED}){}{}",
            &title[..end],
            &title[end..],
            &note.text[work.title.end..work.whole.end]
        );
        let rationale = format!(
            "“{what}” was written {age} days ago, and an agent reads it as current. Accepting dates it; amend to remove it as done."
        );
        let mut proposal = Proposal::new(
            Action::Revise,
            &[&note.path, &source.path].into_iter().dedup().collect_vec(),
            note.at(&work.whole),
            rationale,
        )
        .editing([Edit::replace(note, work.whole.clone(), dated)])
        .backed(
            Confidence::Low,
            [Evidence::quoting(note, &work.whole), Evidence::on(&source.path, format!("last written {since}"))],
        );
        proposal.choices.push(Choice::new(
            Action::Prune,
            "remove it as done",
            vec![Edit::replace(note, work.whole, "")],
        ));
        harvest.mend(finding, proposal);
    }
}
