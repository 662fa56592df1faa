//! Folding a session page's older checkpoints into one summary.
//!
//! Each folded checkpoint becomes one line that keeps its words. One that is unconsumed, or holds code or a table,
//! stays as it is.

use std::sync::LazyLock;

use itertools::Itertools;
use jiff::civil::Date;
use regex::Regex;

use crate::dream::Edit;
use crate::note::fact::Form;
use crate::note::outline::{Heading, list_marker};
use crate::note::text::{self, Span, pattern};
use crate::note::{Note, date, plain};
use crate::words::remarks::CHECKPOINT_SUMMARY;

/// How many of the latest checkpoints stay whole.
pub const MOST_CHECKPOINTS: usize = 10;
const CONSUMED: &str = "Status: consumed";

pub struct Folding {
    pub edits: Vec<Edit>,
    /// How many are folded.
    pub checkpoints: usize,
}

pub fn fold(page: &Note) -> Option<Folding> {
    let section = page.outline().section("Checkpoints")?;
    let all = checkpoints_in(page, &section.content());
    let spare = all.len().checked_sub(MOST_CHECKPOINTS)?;
    let older = if is_newest_first(page, &all) { &all[MOST_CHECKPOINTS..] } else { &all[..spare] };
    let folded = older.iter().filter(|checkpoint| can_fold(page, checkpoint)).cloned().collect_vec();
    if folded.is_empty() {
        return None;
    }
    let earlier = page.outline().headings.iter().find(|heading| {
        heading.level == 2 && heading.title.starts_with(CHECKPOINT_SUMMARY) && heading.end <= section.span.start
    });
    let summary = summary(page, earlier, &folded);
    let checkpoints = folded.len();
    let runs = folded.into_iter().coalesce(|a, b| if a.end == b.start { Ok(a.start..b.end) } else { Err((a, b)) });
    let mut edits = runs.map(|run| Edit::replace(page, run, "")).collect_vec();
    edits.push(match earlier {
        Some(earlier) => Edit::replace(page, earlier.span.start..earlier.end, summary),
        None => Edit::replace(page, section.span.clone(), summary + page.at(&section.span)),
    });
    Some(Folding { edits, checkpoints })
}

/// The subsections of `section`, or else its top-level bullets.
fn checkpoints_in(page: &Note, section: &Span) -> Vec<Span> {
    let headings = page.outline().headings.iter().filter(|heading| section.contains(&heading.span.start));
    let mut starts =
        headings.min_set_by_key(|heading| heading.level).iter().map(|heading| heading.span.start).collect_vec();
    if starts.is_empty() {
        let bullets = text::lines(page.at(section))
            .filter(|(_, line)| !line.starts_with([' ', '\t']) && list_marker(line).is_some());
        starts = bullets.map(|(span, _)| section.start + span.start).collect();
    }
    starts.into_iter().chain([section.end]).tuple_windows().map(|(start, end)| start..end).collect()
}

fn is_newest_first(page: &Note, checkpoints: &[Span]) -> bool {
    let first = checkpoints.first().and_then(|span| time_of(page.at(span)));
    let last = checkpoints.last().and_then(|span| time_of(page.at(span)));
    last.is_some() && first > last
}

/// The day, and the time of day if any, on a checkpoint's first line.
fn time_of(checkpoint: &str) -> Option<(Date, Option<&str>)> {
    static CLOCK: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]{2}:[0-9]{2}"));
    let first_line = checkpoint.lines().next()?;
    Some((date::all_in(first_line).next()?, CLOCK.find(first_line).map(|clock| clock.as_str())))
}

fn can_fold(page: &Note, checkpoint: &Span) -> bool {
    let mut facts = page.facts().iter().filter(|fact| checkpoint.contains(&fact.span.start));
    let has_code_or_table = facts.any(|fact| matches!(fact.form, Form::Code | Form::Row));
    !has_code_or_table && !page.at(checkpoint).to_lowercase().contains("unconsumed")
}

/// The whole summary section, with what an `earlier` one held.
fn summary(page: &Note, earlier: Option<&Heading>, folded: &[Span]) -> String {
    let mut body = match earlier {
        Some(earlier) => format!("{}\n", page.at(&earlier.content()).trim()),
        None if folded.iter().flat_map(|span| bare_lines(page.at(span))).any(is_status) => format!("{CONSUMED}\n\n"),
        None => String::new(),
    };
    for checkpoint in folded {
        body += &format!("- {}\n", bare_lines(page.at(checkpoint)).filter(|line| !is_status(line)).join(" · "));
    }
    format!("## {CHECKPOINT_SUMMARY} {}\n\n{body}\n", days_covered(page, earlier, folded))
}

fn days_covered(page: &Note, earlier: Option<&Heading>, folded: &[Span]) -> String {
    let earlier_days = earlier.iter().flat_map(|earlier| date::all_in(&earlier.title));
    let days = earlier_days.chain(folded.iter().filter_map(|span| date::all_in(page.at(span)).next()));
    match days.minmax().into_option().or(page.date().map(|day| (day, day))) {
        Some((first, last)) if first < last => format!("{first} to {last}"),
        Some((only, _)) => only.to_string(),
        None => "___".into(),
    }
}

/// The lines that say something, without the marks of lists and headings.
fn bare_lines(checkpoint: &str) -> impl Iterator<Item = &str> {
    let bare = checkpoint.lines().map(|line| line[list_marker(line).unwrap_or(0)..].trim_start_matches('#').trim());
    bare.filter(|line| !line.is_empty())
}

fn is_status(line: &str) -> bool {
    plain(line).eq_ignore_ascii_case(CONSUMED)
}
