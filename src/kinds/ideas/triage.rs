//! Classing each new or changed idea. When unsure, it is meritorious.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::actions::{self, BLOG_MARKER};
use super::ground::{self, Ground};
use super::is_done;
use super::state::State;
use crate::dream::{Action, Class, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::evidence::secret;
use crate::kinds::request::{Answer, Request, Ruling, Task};
use crate::kinds::{Harvest, Pass};
use crate::note::text::{self, clip, count, pattern};
use crate::note::{Note, NotePath};
use crate::store::Role;

const SAME_AS_SPEC: f32 = 0.45;
/// With this many of an idea's names in the code, its commit need not be about it alone.
const MANY_NAMES: usize = 8;

static FINISHED: Rule = Rule::new("idea-done", Severity::Note, Harm::Wrong, Group::Stale);
static RIPE: Rule = Rule::new("idea-ripe", Severity::Note, Harm::Untidy, Group::Renames);
static ASIDE: Rule = Rule::new("idea-sidenote", Severity::Note, Harm::Untidy, Group::Stale);
static LIVE: Rule = Rule::new("idea-live", Severity::Note, Harm::Untidy, Group::Stale).batched(
    4,
    "idea",
    "are still open: nothing in the code, specs or history clearly covers them.",
);

static PART: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:readme|index|design|plan|brainstorm|use-cases)(?:$|[-_])"));
static STORY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:taught (?:me|us)|lessons? (?:from|learned)|(?:why|how|what) (?:i|we) \w+|post-?mortem|war story|blog ?post|blog about|worth a (?:post|write-?up))\b",
    )
});
static THROWAWAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:lol|haha|random thought|shower thought|never ?mind|probably not|silly|just for fun|note to self|someday|meh)\b",
    )
});
static WORKED_OUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^(?:problem|motivation|why|goals?|proposal|approach|solution|design|plan|acceptance|requirements)\b")
});

/// One note, or a folder of notes about one thing.
pub struct Idea<'a> {
    pub name: String,
    pub notes: Vec<&'a Note>,
}

struct Call {
    class: Class,
    action: Action,
    confidence: Confidence,
    rationale: String,
    evidence: Vec<Evidence>,
}

pub fn is_idea(path: &NotePath) -> bool {
    path.is_plain_note() && !is_done(path)
}

/// A file such as `seed-swap/design.md`, whose folder is the idea.
pub fn is_part(path: &NotePath) -> bool {
    !path.folder().is_empty() && PART.is_match(path.stem())
}

pub fn name_of(path: &NotePath) -> &str {
    if is_part(path) { path.folder().rsplit('/').next().unwrap_or_default() } else { path.stem() }
}

pub fn summary(idea: &Note) -> Evidence {
    Evidence::on(
        &idea.path,
        secret::mask(&format!("summary: {}", clip(&idea.gist().unwrap_or_else(|| idea.title().into()), 160))),
    )
}

fn ideas<'a>(pass: &Pass<'a>) -> Vec<Idea<'a>> {
    let notes = pass.notes(&[Role::Note]);
    let folders = notes
        .iter()
        .filter(|note| is_part(&note.path))
        .map(|note| note.path.folder())
        .collect::<std::collections::BTreeSet<_>>();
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
    let (ideas, state) = (ideas(pass), State::read(pass.open).unwrap_or_default());
    if ideas.is_empty() {
        return;
    }
    let grounds = ground::of_all(pass, &ideas);
    let called = ideas.into_iter().zip(grounds).map(|(idea, ground)| (classify(&idea, &ground), idea, ground));
    for (call, idea, ground) in called.sorted_by_key(|(call, ..)| std::cmp::Reverse(call.confidence)) {
        let why_now = if state.hash(&idea.notes[0].path).is_some() {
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

fn classify(idea: &Idea, ground: &Ground) -> Call {
    let lead = idea.notes[0];
    let call = |class, action, confidence, rationale: &str, evidence| Call {
        class,
        action,
        confidence,
        rationale: rationale.to_owned(),
        evidence,
    };
    let commit = ground.commit.map(|commit| {
        Evidence::said(format!("“{}”, {}", clip(&commit.subject, 120), commit.date)).by_commit(&commit.id)
    });
    let spec = ground.spec.map(|(spec, score)| {
        Evidence::on(&spec.path, format!("“{}” shares its main terms (similarity {score:.2})", clip(spec.title(), 80)))
    });
    let built = ground.symbols.iter().filter_map(|(symbol, file)| Some((symbol, file.as_ref()?))).collect_vec();
    let code = built.first().map(|(symbol, file)| {
        Evidence::in_file(
            file,
            None,
            format!(
                "{} of its {} are in the code, such as `{symbol}`",
                built.len(),
                count(ground.symbols.len(), "name")
            ),
        )
    });
    let own =
        idea.notes.iter().find_map(|note| ground::shipped(note).map(|line| Evidence::quoting(note, &line.range())));
    let all = || [&commit, &spec, &own, &code].into_iter().flatten().cloned().collect_vec();

    let is_built = built.len() * 10 >= ground.symbols.len() * 8;
    let is_open = idea.notes.iter().any(|note| ground::is_unfinished(note));
    let same_spec = ground.spec.filter(|(_, score)| *score >= SAME_AS_SPEC).map(|(spec, _)| spec);
    let by_commit = commit.is_some()
        && is_built
        && !is_open
        && (own.is_some()
            || built.len() >= MANY_NAMES
            || (ground.commit_is_exact && (idea.notes.len() == 1 || built.len() >= 3)));
    if by_commit || same_spec.is_some_and(|spec| ground::shipped(spec).is_some()) {
        let confidence = if all().len() >= 3 { Confidence::High } else { Confidence::Med };
        return call(
            Class::Implemented,
            Action::Archive,
            confidence,
            "This looks built already, so it can go to done/.",
            all(),
        );
    } else if let Some(same) = same_spec {
        return call(
            Class::Duplicate,
            Action::Archive,
            Confidence::Med,
            &format!("{} already covers this, so it can go to done/.", same.path.as_str().trim_start_matches("../")),
            all(),
        );
    } else if commit.is_some() || spec.is_some() || own.is_some() {
        return call(
            Class::Meritorious,
            Action::Keep,
            Confidence::Low,
            "Related work exists, but it does not clearly cover this idea. Amend to archive it if it does.",
            all(),
        );
    }
    let words = lead.body().split_whitespace().count();
    let quote = |found: regex::Match| vec![Evidence::quoting(lead, &text::whole_lines(&lead.text, found.range()))];
    let sections = lead
        .outline()
        .headings
        .iter()
        .filter(|heading| heading.level > 1 && WORKED_OUT.is_match(&heading.title))
        .collect_vec();
    if let Some(found) = STORY.find(&lead.text).filter(|found| {
        idea.notes.len() == 1
            && (lead.title().contains(found.as_str())
                || found.as_str().contains("post")
                || found.as_str().contains("blog"))
    }) {
        call(
            Class::BlogCandidate,
            Action::MarkBlog,
            if words >= 80 { Confidence::Med } else { Confidence::Low },
            "This reads as a story to tell rather than a thing to build.",
            quote(found),
        )
    } else if let Some(found) = THROWAWAY.find(&lead.text).filter(|_| idea.notes.len() == 1 && words <= 40) {
        call(Class::Sidenote, Action::Archive, Confidence::Low, "A passing remark, by its own account.", quote(found))
    } else if sections.len() >= 2 && words >= 40 && idea.notes.len() == 1 {
        let evidence = Evidence::at(
            lead,
            sections[0].span.start,
            format!(
                "it is worked out under {}; no spec or commit matches it",
                sections.iter().map(|section| &section.title).join(", ")
            ),
        );
        call(
            Class::Meritorious,
            Action::Promote,
            Confidence::Med,
            "This is worked out far enough to be a draft spec, and no spec covers it.",
            vec![evidence],
        )
    } else {
        call(
            Class::Meritorious,
            Action::Keep,
            Confidence::Low,
            "Still open: no spec or commit matches it.",
            vec![Evidence::on(&lead.path, format!("no spec or commit subject matches “{}”", idea.name))],
        )
    }
}

/// A model's `implemented` or `duplicate` needs evidence from beyond the idea itself.
fn models_call(answer: &Answer) -> Option<Call> {
    let is_grounded = answer.evidence.iter().any(|evidence| {
        evidence.commit.is_some() || evidence.file.is_some() || evidence.path.as_ref().is_some_and(NotePath::is_outside)
    });
    let (class, action) = match answer.ruling {
        Ruling::Implemented if is_grounded => (Class::Implemented, Action::Archive),
        Ruling::Duplicate if is_grounded => (Class::Duplicate, Action::Archive),
        Ruling::Sidenote => (Class::Sidenote, Action::Archive),
        Ruling::BlogCandidate => (Class::BlogCandidate, Action::MarkBlog),
        Ruling::Meritorious if answer.text.is_some() => (Class::Meritorious, Action::Promote),
        Ruling::Meritorious => (Class::Meritorious, Action::Keep),
        _ => return None,
    };
    Some(Call {
        class,
        action,
        confidence: answer.confidence,
        rationale: answer.rationale.clone(),
        evidence: Vec::new(),
    })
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
