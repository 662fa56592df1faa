//! What is said about a proposal beside its diff, in the same words on both fronts.

use itertools::Itertools;

use super::{Item, Preview};
use crate::dream::{Evidence, Stance};
use crate::note::text::{count, one_line};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Good,
    Caution,
    Bad,
}

#[derive(Clone, Debug)]
pub struct Facet {
    pub label: &'static str,
    /// Where a piece of evidence is.
    pub place: Option<String>,
    pub text: String,
    pub tone: Tone,
}

impl Facet {
    pub fn line(&self) -> String {
        one_line(&self.place.iter().chain([&self.text]).join(" "))
    }
}

const MAKES_PUBLIC: &str =
    "This makes a private idea public: specs/ is tracked, and the draft holds the idea's full text.";
pub const EVIDENCE: &str = "Evidence";
pub const LOST: &str = "Lost";

/// In brief, an endorsement is a tick without its reason.
pub fn facets(item: &Item, preview: &Preview, in_full: bool) -> Vec<Facet> {
    let proposal = item.proposal();
    let mut facets = Vec::new();
    let mut places = proposal.evidence.iter().map(Evidence::place);
    let mut add = |label, tone, text: String| {
        let place = if label == EVIDENCE { places.next().flatten() } else { None };
        facets.push(Facet { label, place, text, tone });
    };
    preview.plan.as_ref().err().into_iter().for_each(|why| add("Outdated", Tone::Bad, why.to_string()));
    proposal
        .lowered
        .iter()
        .for_each(|lowered| add("Gate", Tone::Caution, format!("lowered from {}: {}", lowered.from, lowered.reason)));
    for evidence in &proposal.evidence {
        add(EVIDENCE, Tone::Plain, evidence.text.clone());
    }
    proposal.preserve.iter().for_each(|wish| add("Preserve", Tone::Plain, wish.clone()));
    for (label, stances) in [("Stances", &proposal.stances), ("Advice", &preview.advice)] {
        let mark = |stance: &Stance| format!("{} {}", if stance.is_challenge() { "✗" } else { "✓" }, stance.angle);
        let tone = |is_challenged| if is_challenged { Tone::Bad } else { Tone::Good };
        let by = |stance: &Stance| {
            stance.by.as_ref().filter(|_| label == "Stances").map(|by| format!(" ({by})")).unwrap_or_default()
        };
        if in_full {
            stances.iter().for_each(|stance| {
                add(label, tone(stance.is_challenge()), format!("{}{}: {}", mark(stance), by(stance), stance.reason))
            });
            continue;
        }
        for (by, stances) in &stances.iter().chunk_by(|stance| by(stance)) {
            let stances = stances.collect_vec();
            add(
                label,
                tone(stances.iter().any(|stance| stance.is_challenge())),
                stances.iter().map(|stance| mark(stance)).join("  ") + &by,
            );
        }
        // A lowered proposal's line has the challenge already, and lost facts have their own.
        let is_told = |stance: &Stance| {
            proposal.lowered.as_ref().is_some_and(|lowered| lowered.reason.contains(&stance.reason))
                || stance.reason.contains("would have no home")
        };
        stances
            .iter()
            .filter(|stance| stance.is_challenge() && !is_told(stance))
            .for_each(|stance| add(label, Tone::Bad, format!("{}: {}", stance.angle, stance.reason)));
    }
    let Ok(plan) = &preview.plan else { return facets };
    match (&preview.loss.lost[..], preview.loss.displaced) {
        _ if plan.changes.is_empty() => {}
        ([], 0) => add(LOST, Tone::Good, "nothing".into()),
        ([], 1) => add(LOST, Tone::Good, "nothing: the one fact that moves has a home".into()),
        ([], displaced) => add(LOST, Tone::Good, format!("nothing: all {displaced} facts that move have a home")),
        (lost, _) => {
            add(LOST, Tone::Bad, format!("{} would have no home, marked ! in the diff", count(lost.len(), "fact")));
            lost.iter()
                .sorted_by_key(|lost| lost.text.starts_with('#'))
                .for_each(|lost| add(LOST, Tone::Bad, format!("{} ({}:{})", lost.text, lost.path, lost.line)));
        }
    }
    preview.load_change().into_iter().for_each(|change| add("Loads", Tone::Plain, change));
    preview.lint.iter().for_each(|fault| add("Lint", Tone::Caution, fault.clone()));
    plan.left_out.iter().for_each(|(label, why)| add("Left out", Tone::Caution, format!("{label}: {why}")));
    plan.unverified
        .iter()
        .unique()
        .for_each(|path| add("Note", Tone::Caution, format!("The dream does not say which text of {path} it saw.")));
    let publishes = plan.changes.iter().any(|change| change.before.is_none() && change.path().is_outside());
    let notices = proposal.notices.iter().filter(|_| preview.action == proposal.action).map(String::as_str);
    notices.chain(publishes.then_some(MAKES_PUBLIC)).for_each(|notice| add("Note", Tone::Caution, notice.to_owned()));
    facets
}
