//! What an idea is, by the evidence. When unsure, it is meritorious.

use std::cmp::Reverse;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::ground::{self, Ground};
use super::triage::Idea;
use crate::dream::{Action, Class, Confidence, Evidence};
use crate::note::NotePath;
use crate::note::text::{self, clip, count, pattern};
use crate::rules::request::{Answer, Ruling};

const SAME_AS_SPEC: f32 = 0.45;
/// With this many of an idea's names in the code, its commit need not be about it alone.
const MANY_NAMES: usize = 8;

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

pub struct Call {
    pub class: Class,
    pub action: Action,
    pub confidence: Confidence,
    pub rationale: String,
    pub evidence: Vec<Evidence>,
}

pub fn classify(idea: &Idea, ground: &Ground) -> Call {
    let lead = idea.notes[0];
    let call = |class, action, confidence, rationale: &str, evidence| Call {
        class,
        action,
        confidence,
        rationale: rationale.to_owned(),
        evidence,
    };
    let commit = ground.commit.map(|commit| {
        Evidence::said(format!("names {}: “{}”, {}", idea.name, clip(&commit.subject, 120), commit.date))
            .by_commit(&commit.id)
    });
    let spec = ground.spec.map(|(spec, score)| {
        Evidence::on(&spec.path, format!("“{}” shares its main terms (similarity {score:.2})", clip(spec.title(), 80)))
    });
    let built = ground.symbols.iter().filter_map(|(symbol, file)| Some((symbol, file.as_ref()?))).collect_vec();
    let code = built.iter().min_by_key(|(symbol, _)| Reverse(symbol.len())).map(|(symbol, file)| {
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
            &format!("“{}” looks built already, so it can go to done/.", idea.name),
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
            "Still open: no spec or commit clearly covers it.",
            vec![Evidence::on(
                &lead.path,
                format!("no spec is like “{}”, and no commit that ships code names it in two words or more", idea.name),
            )],
        )
    }
}

/// A model's `implemented` or `duplicate` needs evidence from beyond the idea itself.
pub fn models_call(answer: &Answer) -> Option<Call> {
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
