//! Refining the active session page: old checkpoints folded, and its five sections filled.

use std::sync::LazyLock;

use itertools::Itertools;
use jiff::civil::Date;
use regex::Regex;

use crate::dream::{Action, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::kinds::wiki::index;
use crate::kinds::wiki::layout::{SESSIONS, active_session};
use crate::note::fact::Form;
use crate::note::outline::list_marker;
use crate::note::text::{self, Span, count};
use crate::note::{Note, NotePath, date, link, plain};
use crate::rules::{Harvest, Pass};
use crate::store::Role;

const MOST_CHECKPOINTS: usize = 10;
const MOST_SUGGESTIONS: usize = 30;
const SUGGESTED: &str = "<!-- dream-suggested -->";
const SUMMARY: &str = "Checkpoint summary";
const CONSUMED: &str = "Status: consumed";

static REFINE: Rule = Rule::new("session-refine", Severity::Note, Harm::Unloaded, Group::Stale);
pub static MISSING: Rule = Rule::new("session_file_missing", Severity::Note, Harm::Untidy, Group::Format);

pub fn refine(pass: &Pass, harvest: &mut Harvest) {
    let Some(page) = active_session(pass.live, pass.today) else {
        harvest.remarks.push("session_file_missing: there is no active session page, and none was made".into());
        return harvest.find(MISSING.on(&NotePath::known(SESSIONS), "there is no active session page"));
    };
    let (mut edits, mut evidence, mut done) = (Vec::new(), Vec::new(), Vec::new());
    if let Some((folds, folded)) = fold(page) {
        edits.extend(folds);
        evidence.push(Evidence::on(
            &page.path,
            format!("more than {MOST_CHECKPOINTS} checkpoints; unconsumed ones stay as they are"),
        ));
        done.push(format!("folds {} into one summary", count(folded, "older checkpoint")));
    }
    let mut suggested = 0;
    for (title, lines) in suggestions(pass, page) {
        let section = page.outline().section(title);
        let present = section.map_or("", |section| page.at(&section.content()));
        let new = lines
            .into_iter()
            .filter(|(key, _)| !present.contains(key))
            .unique()
            .take(MOST_SUGGESTIONS.saturating_sub(present.matches(SUGGESTED).count()));
        let new: String = new.map(|(_, line)| format!("- {line} {SUGGESTED}\n")).collect();
        if new.is_empty() {
            continue;
        }
        suggested += new.lines().count();
        evidence.push(Evidence::on(
            &page.path,
            format!("{title}: {} from git and the wiki's new pages", count(new.lines().count(), "line")),
        ));
        edits.push(match section {
            Some(section) => {
                let whole =
                    text::whole_lines(&page.text, section.span.start..page.text[..section.end].trim_end().len());
                let add = if present.trim().is_empty() { text::append_paragraph } else { text::append_lines };
                Edit::replace(page, whole.clone(), add(page.at(&whole), &new))
            }
            None => Edit::Append { path: page.path.clone(), text: format!("## {title}\n\n{new}") },
        });
    }
    done.extend((suggested > 0).then(|| format!("suggests {} for its index sections", count(suggested, "line"))));
    if !done.is_empty() {
        let rationale = format!("Refining the active session page {}. It stays active.", done.join(" and "));
        let about = serde_json::to_string(&edits).unwrap_or_default();
        let proposal = Proposal::new(Action::Revise, &[&page.path], &about, rationale)
            .editing(edits)
            .backed(Confidence::Med, evidence);
        harvest.propose(&REFINE, Proposal { lasting: true, ..proposal });
    }
}

/// Subsections of Checkpoints, or else its top-level bullets.
fn checkpoints(page: &Note, within: &Span) -> Vec<Span> {
    let headings = page.outline().headings.iter().filter(|heading| within.contains(&heading.span.start)).collect_vec();
    let level = headings.iter().map(|heading| heading.level).min();
    let mut starts =
        headings.iter().filter(|heading| Some(heading.level) == level).map(|heading| heading.span.start).collect_vec();
    if starts.is_empty() {
        let bullets = text::lines(page.at(within))
            .filter(|(_, line)| !line.starts_with([' ', '\t']) && list_marker(line).is_some());
        starts = bullets.map(|(span, _)| within.start + span.start).collect();
    }
    starts.into_iter().chain([within.end]).tuple_windows().map(|(start, end)| start..end).collect()
}

/// The day, and the time of day if any, on a checkpoint's first line.
fn time_of(checkpoint: &str) -> Option<(Date, Option<&str>)> {
    static CLOCK: LazyLock<Regex> = LazyLock::new(|| text::pattern("[0-9]{2}:[0-9]{2}"));
    let first = checkpoint.lines().next()?;
    Some((date::all_in(first).next()?, CLOCK.find(first).map(|clock| clock.as_str())))
}

/// Each folded checkpoint becomes one line that keeps its words.
fn fold(page: &Note) -> Option<(Vec<Edit>, usize)> {
    let section = page.outline().section("Checkpoints")?;
    let all = checkpoints(page, &section.content());
    let spare = all.len().checked_sub(MOST_CHECKPOINTS)?;
    let is_newest_first = all.first().zip(all.last()).is_some_and(|(first, last)| {
        let (first, last) = (time_of(page.at(first)), time_of(page.at(last)));
        last.is_some() && first > last
    });
    let older = if is_newest_first { &all[MOST_CHECKPOINTS..] } else { &all[..spare] };
    // Code and tables would not survive on one line.
    let is_prose = |span: &Span| {
        !page.facts().iter().any(|fact| matches!(fact.form, Form::Code | Form::Row) && span.contains(&fact.span.start))
    };
    let is_consumed = |span: &Span| !page.at(span).to_lowercase().contains("unconsumed");
    let folded = older.iter().filter(|span| is_consumed(span) && is_prose(span)).collect_vec();
    let lines = |span: &Span| {
        page.at(span)
            .lines()
            .map(|line| line[list_marker(line).unwrap_or(0)..].trim_start_matches('#').trim())
            .filter(|line| !line.is_empty())
            .collect_vec()
    };
    let is_status = |line: &&str| plain(line).eq_ignore_ascii_case(CONSUMED);
    let mut body: String = folded
        .iter()
        .map(|span| format!("- {}\n", lines(span).into_iter().filter(|line| !is_status(line)).join(" · ")))
        .collect();
    if body.is_empty() {
        return None;
    }
    let earlier =
        page.outline().headings.iter().find(|heading| {
            heading.level == 2 && heading.title.starts_with(SUMMARY) && heading.end <= section.span.start
        });
    match earlier {
        Some(earlier) => body.insert_str(0, &format!("{}\n", page.at(&earlier.content()).trim())),
        None if folded.iter().any(|span| lines(span).iter().any(is_status)) => {
            body.insert_str(0, &format!("{CONSUMED}\n\n"))
        }
        None => {}
    }
    let dates = earlier
        .iter()
        .flat_map(|earlier| date::all_in(&earlier.title))
        .chain(folded.iter().filter_map(|span| date::all_in(page.at(span)).next()));
    let range = match dates.minmax().into_option().or(page.date().map(|date| (date, date))) {
        Some((first, last)) if first < last => format!("{first} to {last}"),
        Some((only, _)) => only.to_string(),
        None => "___".into(),
    };
    let summary = format!("## {SUMMARY} {range}\n\n{body}\n");
    let write = match earlier {
        Some(earlier) => Edit::replace(page, earlier.span.start..earlier.end, summary),
        None => Edit::replace(page, section.span.clone(), summary + page.at(&section.span)),
    };
    let runs = folded
        .iter()
        .map(|span| (*span).clone())
        .coalesce(|a, b| if a.end == b.start { Ok(a.start..b.end) } else { Err((a, b)) });
    Some((runs.map(|run| Edit::replace(page, run, "")).chain([write]).collect(), folded.len()))
}

/// For each section, lines to suggest, each with the text that shows it is there already.
fn suggestions(pass: &Pass, page: &Note) -> [(&'static str, Vec<(String, String)>); 5] {
    let project = &pass.open.project;
    let began = page.log_date().or(index::date_of(page)).unwrap_or(pass.today);
    let committed = project
        .log(&["--no-renames", &format!("--since={began}T00:00:00Z")])
        .into_iter()
        .flat_map(|(_, touches)| touches);
    let touched = project.uncommitted().into_iter().chain(committed.map(|touch| touch.path)).unique().collect_vec();
    let wiki = project.relative(&pass.open.store.root).map_or("aiwiki".into(), |wiki| wiki.to_string());
    let files = touched.iter().filter(|file| {
        !file.starts_with(&format!("{wiki}/")) && !file.starts_with(".forge/") && !file.contains(['`', '\n'])
    });

    let is_touched = |note: &Note| {
        pass.open.place_of(&note.path).is_some_and(|place| touched.iter().any(|file| file == place.as_str()))
    };
    let is_new = |note: &&Note| {
        !note.path.is_in(SESSIONS) && index::date_of(note).map_or_else(|| is_touched(note), |date| date >= began)
    };
    let new = pass.notes(&[Role::Note, Role::Log]).into_iter().filter(is_new).collect_vec();
    let cite = |note: &Note| link::markdown(note.title(), &page.path.route_to(&note.path));
    let pages_in = |folder| {
        new.iter()
            .filter(|note| note.path.is_in(folder))
            .map(|note| (note.path.file_name().to_owned(), cite(note)))
            .collect()
    };
    let sentences = |wanted: &dyn Fn(&str, &str) -> bool| {
        let found = new.iter().flat_map(|note| {
            let prose = note.facts().iter().filter(|fact| fact.form == Form::Sentence);
            prose.filter_map(move |fact| {
                let heading = note
                    .outline()
                    .above(fact.span.start)
                    .next()
                    .map(|heading| heading.title.to_lowercase())
                    .unwrap_or_default();
                let said = plain(note.at(&fact.span));
                wanted(&heading, &said).then(|| (said.clone(), format!("{said} ({})", cite(note))))
            })
        });
        found.collect()
    };
    [
        ("Files touched", files.map(|file| (file.clone(), format!("`{file}`"))).collect()),
        ("Decisions made", pages_in("decisions")),
        ("Gotchas surfaced", pages_in("gotchas")),
        ("Open questions", sentences(&|heading, said| heading.starts_with("open question") || said.ends_with('?'))),
        (
            "Next steps",
            sentences(&|heading, said| {
                heading.starts_with("next step")
                    || heading.starts_with("follow")
                    || said.starts_with("[ ]")
                    || said.starts_with("TODO")
            }),
        ),
    ]
}
