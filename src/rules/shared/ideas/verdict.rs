//! What an idea is, by the evidence.
//!
//! Calling an idea built takes evidence from beyond the idea itself. When in doubt, it is kept.

use std::cmp::Reverse;

use itertools::Itertools;

use super::ground::{Ground, NearSpec};
use super::idea::Idea;
use crate::dream::{Action, Class, Confidence, Evidence};
use crate::note::text::{self, Span, clip};
use crate::note::{Note, NotePath};
use crate::rules::request::{Answer, Ruling};
use crate::words::ideas::{PUBLISHING, SHIPPED, SPEC_HEADING, STORY, THROWAWAY, UNFINISHED};

/// From this score a spec covers the idea.
const SAME_AS_SPEC: f32 = 0.45;
/// An idea is only built if this many in ten of its names are in the code. Some are always renamed on the way.
const BUILT_NAMES_IN_TEN: usize = 8;
/// With this many of an idea's names in the code, its commit need not be about it alone.
const MANY_NAMES: usize = 8;
/// A folder of notes is seldom built in one commit, so it needs this many names in the code as well.
const NAMES_FOR_A_FOLDER: usize = 3;
/// With this many kinds of evidence, the confidence is high.
const AMPLE_EVIDENCE: usize = 3;
/// In words. A shorter story is only a title for one.
const WHOLE_STORY: usize = 80;
/// In words. Up to here an idea may be a passing remark, and from here it may be worked out.
const A_FEW_SENTENCES: usize = 40;
/// With this many of a spec's sections, an idea is worked out.
const SECTIONS_OF_A_SPEC: usize = 2;

pub struct Verdict {
    pub class: Class,
    pub action: Action,
    pub confidence: Confidence,
    pub rationale: String,
    pub evidence: Vec<Evidence>,
}

impl Verdict {
    fn new(class: Class, action: Action, confidence: Confidence, rationale: &str, evidence: Vec<Evidence>) -> Self {
        Self { class, action, confidence, rationale: rationale.to_owned(), evidence }
    }

    pub fn on(idea: &Idea, ground: &Ground) -> Self {
        by_related_work(idea, ground)
            .or_else(|| as_story(idea))
            .or_else(|| as_passing_remark(idea))
            .or_else(|| as_draft_spec(idea))
            .unwrap_or_else(|| as_open(idea))
    }

    /// `None` if the model calls the idea built or a duplicate on the idea's own word alone.
    pub fn of_model(answer: &Answer) -> Option<Self> {
        let is_grounded = answer.evidence.iter().any(is_from_beyond_the_ideas);
        let (class, action) = match answer.ruling {
            Ruling::Implemented if is_grounded => (Class::Implemented, Action::Archive),
            Ruling::Duplicate if is_grounded => (Class::Duplicate, Action::Archive),
            Ruling::Sidenote => (Class::Sidenote, Action::Archive),
            Ruling::BlogCandidate => (Class::BlogCandidate, Action::MarkBlog),
            Ruling::Meritorious if answer.text.is_some() => (Class::Meritorious, Action::Promote),
            Ruling::Meritorious => (Class::Meritorious, Action::Keep),
            _ => return None,
        };
        Some(Self::new(class, action, answer.confidence, &answer.rationale, Vec::new()))
    }
}

fn is_from_beyond_the_ideas(evidence: &Evidence) -> bool {
    evidence.commit.is_some() || evidence.file.is_some() || evidence.path.as_ref().is_some_and(NotePath::is_outside)
}

/// The verdict on an idea that a commit, a spec or its own status line speaks of.
fn by_related_work(idea: &Idea, ground: &Ground) -> Option<Verdict> {
    let own_status = idea.notes.iter().find_map(|note| Some(Evidence::quoting(note, &shipped_line(note)?)));
    if ground.commit.is_none() && ground.spec.is_none() && own_status.is_none() {
        return None;
    }
    let evidence = [commit_evidence(idea, ground), ground.spec.map(spec_evidence), own_status, code_evidence(ground)];
    let evidence = evidence.into_iter().flatten().collect_vec();
    let covering_spec = ground.spec.filter(|spec| spec.score >= SAME_AS_SPEC).map(|spec| spec.note);
    if is_built_by_commit(idea, ground) || covering_spec.and_then(shipped_line).is_some() {
        let confidence = if evidence.len() >= AMPLE_EVIDENCE { Confidence::High } else { Confidence::Med };
        let rationale = format!("“{}” looks built already, so it can go to done/.", idea.name);
        return Some(Verdict::new(Class::Implemented, Action::Archive, confidence, &rationale, evidence));
    }
    if let Some(spec) = covering_spec {
        let spec = spec.path.as_str().trim_start_matches("../");
        let rationale = format!("{spec} already covers this, so it can go to done/.");
        return Some(Verdict::new(Class::Duplicate, Action::Archive, Confidence::Med, &rationale, evidence));
    }
    let rationale = "Related work exists, but it does not clearly cover this idea. Amend to archive it if it does.";
    Some(Verdict::new(Class::Meritorious, Action::Keep, Confidence::Low, rationale, evidence))
}

fn is_built_by_commit(idea: &Idea, ground: &Ground) -> bool {
    let names_built = ground.names.iter().filter(|name| name.holder.is_some()).count();
    let has_its_names = names_built * 10 >= ground.names.len() * BUILT_NAMES_IN_TEN;
    if ground.commit.is_none() || !has_its_names || idea.notes.iter().any(|note| UNFINISHED.is_match(&note.text)) {
        return false;
    }
    let says_so_itself = idea.notes.iter().any(|note| shipped_line(note).is_some());
    let fits_one_commit = idea.is_one_note() || names_built >= NAMES_FOR_A_FOLDER;
    says_so_itself || names_built >= MANY_NAMES || (ground.commit_is_about_it_alone && fits_one_commit)
}

/// The line on which a note calls its work finished.
fn shipped_line(note: &Note) -> Option<Span> {
    let line = SHIPPED.find(&note.text)?;
    if UNFINISHED.is_match(&note.text) { None } else { Some(line.range()) }
}

fn commit_evidence(idea: &Idea, ground: &Ground) -> Option<Evidence> {
    let commit = ground.commit?;
    let text = format!("names {}: “{}”, {}", idea.name, clip(&commit.subject, 120), commit.date);
    Some(Evidence::said(text).by_commit(&commit.id))
}

fn spec_evidence(NearSpec { note, score }: NearSpec) -> Evidence {
    Evidence::on(&note.path, format!("“{}” shares its main terms (similarity {score:.2})", clip(note.title(), 80)))
}

fn code_evidence(ground: &Ground) -> Option<Evidence> {
    let built = ground.names.iter().filter_map(|name| Some((&name.name, name.holder.as_ref()?))).collect_vec();
    let (longest, file) = built.iter().min_by_key(|(name, _)| Reverse(name.len()))?;
    let text = match (built.len(), ground.names.len()) {
        (_, 1) => format!("its one name, `{longest}`, is in the code"),
        (1, names) => format!("1 of its {names} names, `{longest}`, is in the code"),
        (found, names) => format!("{found} of its {names} names are in the code, such as `{longest}`"),
    };
    Some(Evidence::in_file(file, None, text))
}

fn as_story(idea: &Idea) -> Option<Verdict> {
    let note = idea.lead();
    let sign = STORY.find(&note.text)?;
    let is_its_point = note.title().contains(sign.as_str()) || PUBLISHING.is_match(sign.as_str());
    if !idea.is_one_note() || !is_its_point {
        return None;
    }
    let confidence = if word_count(note) >= WHOLE_STORY { Confidence::Med } else { Confidence::Low };
    let rationale = "This reads as a story to tell rather than a thing to build.";
    Some(Verdict::new(Class::BlogCandidate, Action::MarkBlog, confidence, rationale, quoted_line(note, sign.range())))
}

fn as_passing_remark(idea: &Idea) -> Option<Verdict> {
    let note = idea.lead();
    let sign = THROWAWAY.find(&note.text)?;
    if !idea.is_one_note() || word_count(note) > A_FEW_SENTENCES {
        return None;
    }
    let rationale = "A passing remark, by its own account.";
    Some(Verdict::new(Class::Sidenote, Action::Archive, Confidence::Low, rationale, quoted_line(note, sign.range())))
}

fn as_draft_spec(idea: &Idea) -> Option<Verdict> {
    let note = idea.lead();
    let headings = note.outline().headings.iter();
    let sections = headings.filter(|heading| heading.level > 1 && SPEC_HEADING.is_match(&heading.title)).collect_vec();
    if !idea.is_one_note() || sections.len() < SECTIONS_OF_A_SPEC || word_count(note) < A_FEW_SENTENCES {
        return None;
    }
    let titles = sections.iter().map(|section| &section.title).join(", ");
    let text = format!("it is worked out under {titles}; no spec or commit matches it");
    let evidence = vec![Evidence::at(note, sections[0].span.start, text)];
    let rationale = "This is worked out far enough to be a draft spec, and no spec covers it.";
    Some(Verdict::new(Class::Meritorious, Action::Promote, Confidence::Med, rationale, evidence))
}

fn as_open(idea: &Idea) -> Verdict {
    let text = format!("no spec is like “{}”, and no commit that ships code names it in two words or more", idea.name);
    let evidence = vec![Evidence::on(&idea.lead().path, text)];
    let rationale = "Still open: no spec or commit clearly covers it.";
    Verdict::new(Class::Meritorious, Action::Keep, Confidence::Low, rationale, evidence)
}

fn word_count(note: &Note) -> usize {
    note.body().split_whitespace().count()
}

fn quoted_line(note: &Note, span: Span) -> Vec<Evidence> {
    vec![Evidence::quoting(note, &text::whole_lines(&note.text, span))]
}
