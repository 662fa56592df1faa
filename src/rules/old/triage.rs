//! A proposal for each new or changed idea.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::classify::{Call, classify, models_call};
use super::ground::{self, Ground};
use crate::dream::{Action, Class, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::kinds::ideas::actions::{self, BLOG_MARKER, summary};
use crate::kinds::ideas::layout::{is_part, name_of};
use crate::note::Note;
use crate::note::text::{self};
use crate::rules::request::{Answer, Request, Task};
use crate::rules::{Harvest, Pass};
use crate::store::Role;

static FINISHED: Rule = Rule::new("idea-done", Severity::Note, Harm::Wrong, Group::Stale);
static RIPE: Rule = Rule::new("idea-ripe", Severity::Note, Harm::Untidy, Group::Renames);
static ASIDE: Rule = Rule::new("idea-sidenote", Severity::Note, Harm::Untidy, Group::Stale);
static LIVE: Rule = Rule::new("idea-live", Severity::Note, Harm::Untidy, Group::Stale).batched(
    4,
    "idea",
    "are still open: nothing in the code, specs or history clearly covers them.",
);

/// One note, or a folder of notes about one thing.
pub struct Idea<'a> {
    pub name: String,
    pub notes: Vec<&'a Note>,
}

fn ideas<'a>(pass: &Pass<'a>) -> Vec<Idea<'a>> {
    let notes = pass.notes(&[Role::Note]);
    let folders =
        notes.iter().filter(|note| is_part(&note.path)).map(|note| note.path.folder()).collect::<BTreeSet<_>>();
    let mut grouped = BTreeMap::<&str, Vec<&Note>>::new();
    for note in notes.iter().filter(|note| !note.body().trim().is_empty()) {
        grouped
            .entry(if folders.contains(note.path.folder()) { note.path.folder() } else { note.path.as_str() })
            .or_default()
            .push(note);
    }
    let due = grouped
        .into_values()
        .filter(|notes| notes.iter().any(|note| pass.focus.has(&note.path) && !note.text.contains(BLOG_MARKER)));
    let idea = |mut notes: Vec<&'a Note>| {
        notes.sort_by_key(|note| {
            ["readme", "design"]
                .iter()
                .position(|lead| note.path.stem().eq_ignore_ascii_case(lead))
                .unwrap_or(2 + usize::from(!is_part(&note.path)))
        });
        Idea { name: name_of(&notes[0].path).to_owned(), notes }
    };
    due.map(idea).collect()
}

pub fn audit<'a>(pass: &'a Pass, harvest: &mut Harvest<'a>) {
    let ideas = ideas(pass);
    if ideas.is_empty() {
        return;
    }
    let grounds = ground::of_all(pass, &ideas);
    let called = ideas.into_iter().zip(grounds).map(|(idea, ground)| (classify(&idea, &ground), idea, ground));
    for (call, idea, ground) in called.sorted_by_key(|(call, ..)| Reverse(call.confidence)) {
        let why_now = if pass.focus.taken_up_before.contains(&idea.notes[0].path) {
            "why now: it has changed since it was last triaged"
        } else {
            "why now: it is new since the last pass"
        };
        let rule = rule_for(&call);
        if call.action != Action::Keep {
            harvest.find(rule.on(&idea.notes[0].path, &call.rationale));
        }
        let offline = proposal(pass, &idea, call, why_now, None);
        let (notes, brief, replaces) = (idea.notes.clone(), brief(&ground), Some(offline.id.clone()));
        harvest.propose(rule, offline);
        let build =
            move |answer: &Answer| Some(proposal(pass, &idea, models_call(answer)?, why_now, answer.text.as_deref()));
        harvest.requests.push(Request {
            task: Task::Idea,
            rule: &RIPE,
            notes,
            brief,
            replaces,
            build: Box::new(build),
        });
    }
}

fn rule_for(call: &Call) -> &'static Rule {
    match (call.class, call.action) {
        (_, Action::Keep) => &LIVE,
        (Class::Implemented | Class::Duplicate, _) => &FINISHED,
        (Class::Sidenote, _) => &ASIDE,
        _ => &RIPE,
    }
}

fn proposal(pass: &Pass, idea: &Idea, call: Call, why_now: &str, spec: Option<&str>) -> Proposal {
    let mut edits = actions::edits(call.action, &idea.notes, pass.live);
    if let (Some(Edit::Create { text, .. }), Some(spec)) = (edits.first_mut(), spec) {
        *text = text::append_lines(spec, "");
    }
    let about = idea.notes.iter().map(|note| &note.text).join("");
    let proposal =
        Proposal::new(call.action, &idea.notes.iter().map(|note| &note.path).collect_vec(), &about, call.rationale)
            .labelled(&idea.name)
            .editing(idea.notes.iter().map(|note| Edit::expect(note)).chain(edits))
            .backed(
                call.confidence,
                call.evidence.into_iter().chain([summary(idea.notes[0]), Evidence::said(why_now)]),
            );
    Proposal { class: Some(call.class), ..proposal }
}

fn brief(ground: &Ground) -> String {
    let commit =
        ground.commit.map(|commit| format!("Commit {} of {}: {}", commit.short(), commit.date, commit.subject));
    let spec = ground
        .spec
        .map(|(spec, _)| format!("Nearest spec, {}:\n{}", spec.path, spec.text.chars().take(4000).collect::<String>()));
    let symbols = ground.symbols.iter().map(|(symbol, file)| {
        format!("`{symbol}` is {}", file.as_ref().map_or("not in the code".into(), |file| format!("in {file}")))
    });
    commit.into_iter().chain(symbols).chain(spec).join("\n")
}
