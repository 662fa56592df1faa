//! The `name`, `description` and `type` that every note needs.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::headers;
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::kinds::memory::dialect::Dialect;
use crate::note::fact::Form;
use crate::note::text::{self, clip, pattern};
use crate::note::{Note, plain};
use crate::rules::request::{Answer, Request, Task};
use crate::rules::{Harvest, Pass};

const TYPES: [&str; 4] = ["user", "feedback", "project", "reference"];
const DESCRIPTION_LENGTH: usize = 150;
const LONG_DESCRIPTION: usize = 300;

static MISSING: Rule = Rule::new("header-missing", Severity::Error, Harm::Unloaded, Group::Format).batched(
    2,
    "note",
    "lack a name, description or type, which the agent uses to decide what to recall. The values come from each note's own words.",
);
static UNKNOWN_TYPE: Rule = Rule::new("header-type", Severity::Warning, Harm::Untidy, Group::Format).batched(
    2,
    "note",
    "have a type other than user, feedback, project or reference, and one that this store seldom uses.",
);
static WORDY: Rule = Rule::new("long-description", Severity::Note, Harm::Untidy, Group::Format);

pub fn audit<'a>(pass: &Pass, note: &'a Note, dialect: &Dialect, harvest: &mut Harvest<'a>) {
    headers::audit(note, harvest);
    let missing = ["name", "description", "type"].into_iter().filter(|key| note.field(key).is_none()).collect_vec();
    if note.body().trim().is_empty() && note.header().is_none() {
        return harvest.find(MISSING.on(&note.path, "it is empty"));
    }
    if !missing.is_empty() {
        let value = |key| match key {
            "name" => dialect.name(&note.path, note.heading()),
            "description" => clip(&description(note), DESCRIPTION_LENGTH),
            _ => likely_type(note).to_owned(),
        };
        let message = if note.header().is_some() {
            format!("its frontmatter has no {}", missing.join(" or "))
        } else {
            "it has no frontmatter".into()
        };
        let rationale = format!(
            "{} has no {}, which the agent uses to decide what to recall. The values come from its own words.",
            note.path,
            missing.join(" or ")
        );
        let proposal = Proposal::new(Action::Repair, &[&note.path], &note.text, rationale)
            .editing(
                missing.iter().map(|key| Edit::set_field(note, key, &value(key), *key == "type" && dialect.nested)),
            )
            .backed(
                if missing == ["name"] { Confidence::High } else { Confidence::Med },
                [Evidence::at(note, 0, &message)],
            );
        harvest.mend(MISSING.at(note, 0, message), proposal);
    }
    let field = |key| note.header().and_then(|header| header.field(key));
    if let Some(field) = field("type").filter(|field| {
        !field.value.is_empty() && !TYPES.contains(&field.value.as_str()) && !dialect.own_types.contains(&field.value)
    }) {
        let (was, now) = (&field.value, likely_type(note));
        let message = format!("its type `{was}` is not one of {}", TYPES.join(", "));
        let proposal = Proposal::new(
            Action::Repair,
            &[&note.path],
            was,
            format!("In {}, {message}. It reads most like `{now}`.", note.path),
        )
        .editing([Edit::set_field(note, "type", now, field.nested)])
        .backed(Confidence::Med, [Evidence::at(note, field.raw.start, format!("type: {was}"))]);
        harvest.mend(UNKNOWN_TYPE.at(note, field.raw.start, message).suggesting(now), proposal);
    }
    if let Some(field) =
        field("description").filter(|field| pass.has_model && field.value.chars().count() > LONG_DESCRIPTION)
    {
        let build = move |answer: &Answer| {
            let shorter = text::one_line(answer.text.as_ref()?);
            let proposal = Proposal::new(Action::Repair, &[&note.path], &field.value, &answer.rationale);
            (shorter.len() < field.value.len())
                .then(|| proposal.editing([Edit::set_field(note, "description", &shorter, field.nested)]))
        };
        let brief = format!("The description now: {}", field.value);
        harvest.requests.push(Request {
            task: Task::Description,
            rule: &WORDY,
            notes: vec![note],
            brief,
            replaces: None,
            build: Box::new(build),
        });
    }
}

/// A note of many sections is better told by their titles than by whichever sentence comes first.
fn description(note: &Note) -> String {
    let sections = note.outline().headings.iter().filter(|heading| heading.level == 2).collect_vec();
    let has_lead = sections.first().is_some_and(|first| {
        note.facts().iter().any(|fact| fact.form == Form::Sentence && fact.span.start < first.span.start)
    });
    match note.gist() {
        Some(gist) if has_lead || sections.len() < 3 => gist,
        _ if sections.is_empty() => plain(note.title()),
        _ => plain(&format!("{}: {}", note.title(), sections.iter().map(|section| &section.title).join(", "))),
    }
}

/// By its present type, its name, or failing those its words.
fn likely_type(note: &Note) -> &'static str {
    static SIGNS: LazyLock<[(&str, Regex, Regex); 3]> = LazyLock::new(|| {
        let signs = [
            ("user", "user|profile|person", r"\b(?:the user is|user's (?:role|name|background))\b"),
            (
                "feedback",
                "feedback|preference|rule|convention|lesson|correction",
                r"\*\*how to apply|\b(?:user|owner) (?:prefers|asked|wants|corrected)\b|(?m:^(?:always|never|prefer|do not|don't)\b)",
            ),
            ("reference", "reference|ref|link|doc|guide|howto", r"https?://|(?m:^\|.*\|)"),
        ];
        signs.map(|(kind, names, words)| {
            (kind, pattern(&format!("(?i-u)^(?:{names})s?(?:$|[-_ ])")), pattern(&format!("(?i){words}")))
        })
    });
    let names = || note.field("type").into_iter().chain([note.path.stem()]);
    if names().any(|name| name.to_lowercase().starts_with("project")) {
        return "project";
    }
    let by_name = names().find_map(|name| SIGNS.iter().find(|(_, named, _)| named.is_match(name)));
    by_name
        .or_else(|| SIGNS.iter().find(|(_, _, worded)| worded.is_match(note.body())))
        .map_or("project", |(kind, ..)| kind)
}
