//! Lines for the five sections of a session page. All come from git and from the pages written since it began.

use itertools::Itertools;
use jiff::civil::Date;

use crate::kinds::wiki::index;
use crate::kinds::wiki::layout::SESSIONS;
use crate::note::fact::Form;
use crate::note::{Note, link, plain};
use crate::rules::Pass;
use crate::store::Role;
use crate::words::session::{NEXT_STEP_HEADINGS, NEXT_STEP_MARKS, QUESTION_HEADINGS};

pub struct Section {
    pub title: &'static str,
    pub suggestions: Vec<Suggestion>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Suggestion {
    pub line: String,
    /// A section that holds this text has the suggestion already.
    pub known_by: String,
}

pub fn for_page(pass: &Pass, session: &Note) -> [Section; 5] {
    let began = session.log_date().or(index::date_of(session)).unwrap_or(pass.today);
    let touched = touched_since(pass, began);
    let mut new_pages = pass.notes(&[Role::Note, Role::Log]);
    new_pages.retain(|page| !page.path.is_in(SESSIONS) && is_new(pass, page, began, &touched));
    [
        Section { title: "Files touched", suggestions: files(pass, &touched) },
        Section { title: "Decisions made", suggestions: pages_in("decisions", &new_pages, session) },
        Section { title: "Gotchas surfaced", suggestions: pages_in("gotchas", &new_pages, session) },
        Section { title: "Open questions", suggestions: sentences(is_question, &new_pages, session) },
        Section { title: "Next steps", suggestions: sentences(is_next_step, &new_pages, session) },
    ]
}

/// The project's files that are uncommitted, or were committed from that day on.
fn touched_since(pass: &Pass, day: Date) -> Vec<String> {
    let commits = pass.project.log(&["--no-renames", &format!("--since={day}T00:00:00Z")]);
    let committed = commits.into_iter().flat_map(|(_, touches)| touches).map(|touch| touch.path);
    pass.project.uncommitted().into_iter().chain(committed).unique().collect()
}

fn is_new(pass: &Pass, page: &Note, began: Date, touched: &[String]) -> bool {
    match index::date_of(page) {
        Some(date) => date >= began,
        None => pass.place_of(&page.path).is_some_and(|place| touched.iter().any(|file| file == place.as_str())),
    }
}

/// The wiki's own files are left out, and so are its tool's and any name that a code span cannot hold.
fn files(pass: &Pass, touched: &[String]) -> Vec<Suggestion> {
    let wiki = pass.project.relative(&pass.store.root).map_or("aiwiki/".into(), |wiki| format!("{wiki}/"));
    let work = touched
        .iter()
        .filter(|file| !file.starts_with(&wiki) && !file.starts_with(".forge/") && !file.contains(['`', '\n']));
    work.map(|file| Suggestion { line: format!("`{file}`"), known_by: file.clone() }).collect()
}

fn pages_in(folder: &str, pages: &[&Note], session: &Note) -> Vec<Suggestion> {
    let inside = pages.iter().filter(|page| page.path.is_in(folder));
    inside.map(|page| Suggestion { line: link_to(page, session), known_by: page.path.file_name().to_owned() }).collect()
}

/// `is_wanted` is given a sentence's heading in lower case, and the sentence.
fn sentences(is_wanted: fn(&str, &str) -> bool, pages: &[&Note], session: &Note) -> Vec<Suggestion> {
    let mut suggestions = Vec::new();
    for page in pages {
        for fact in page.facts().iter().filter(|fact| fact.form == Form::Sentence) {
            let heading = page.outline().above(fact.span.start).next().map_or("", |heading| &heading.title);
            let sentence = plain(page.at(&fact.span));
            if is_wanted(&heading.to_lowercase(), &sentence) {
                let line = format!("{sentence} ({})", link_to(page, session));
                suggestions.push(Suggestion { line, known_by: sentence });
            }
        }
    }
    suggestions
}

fn is_question(heading: &str, sentence: &str) -> bool {
    starts_with_any(heading, &QUESTION_HEADINGS) || sentence.ends_with('?')
}

fn is_next_step(heading: &str, sentence: &str) -> bool {
    starts_with_any(heading, &NEXT_STEP_HEADINGS) || starts_with_any(sentence, &NEXT_STEP_MARKS)
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

fn link_to(page: &Note, session: &Note) -> String {
    link::markdown(page.title(), &session.path.route_to(&page.path))
}
