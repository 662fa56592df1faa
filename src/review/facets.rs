//! What is said about a proposal beside its diff, in the same words on both fronts.

use itertools::Itertools;

use super::{Item, Preview, tally};
use crate::dream::{Action, Angle, Proposal, Stance};
use crate::note::text::{count, one_line};
use crate::plan::Plan;

const MAKES_PUBLIC: &str =
    "This makes a private idea public: specs/ is tracked, and the draft holds the idea's full text.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Plain,
    Good,
    Caution,
    Bad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Topic {
    Outdated,
    Edit,
    Unticked,
    Gate,
    Evidence,
    Preserve,
    Stances,
    Advice,
    Lost,
    Loads,
    Lint,
    #[strum(to_string = "Left out")]
    LeftOut,
    Note,
    /// One that a front adds.
    #[strum(to_string = "{0}")]
    Other(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// An endorsement is a tick without its reason.
    Brief,
    Full,
}

#[derive(Clone, Debug)]
pub struct Facet {
    pub topic: Topic,
    /// Where a piece of evidence is.
    pub place: Option<String>,
    pub parts: Vec<(Tone, String)>,
}

impl Topic {
    pub fn says(self, tone: Tone, text: impl Into<String>) -> Facet {
        Facet { topic: self, place: None, parts: vec![(tone, text.into())] }
    }
}

impl Facet {
    pub fn tone(&self) -> Tone {
        self.parts.iter().map(|(tone, _)| *tone).max().unwrap_or(Tone::Plain)
    }

    pub fn line(&self) -> String {
        one_line(&self.place.iter().chain(self.parts.iter().map(|(_, text)| text)).join(" "))
    }
}

pub fn facets(item: &Item, preview: &Preview, detail: Detail) -> Vec<Facet> {
    let proposal = item.proposal();
    let mut facets = Vec::from_iter(preview.plan.as_ref().err().map(|why| Topic::Outdated.says(Tone::Bad, &why.0)));
    if !preview.stranded.is_empty() {
        facets.push(Topic::Edit.says(Tone::Caution, "Your edit is kept: it is the diff below, for you to copy from."));
    }
    if !preview.unapplied.is_empty() {
        let unapplied =
            format!("Your edit for {} is kept, but not applied with this.", preview.unapplied.join(" and "));
        facets.push(Topic::Edit.says(Tone::Caution, unapplied));
    }
    if !preview.unticked.is_empty() {
        let unticked = format!("accepting rejects {}", preview.unticked.join(", "));
        facets.push(Topic::Unticked.says(Tone::Caution, unticked));
    }
    facets.extend(
        proposal.lowered.iter().map(|lowered| {
            Topic::Gate.says(Tone::Caution, format!("lowered from {}: {}", lowered.from, lowered.reason))
        }),
    );
    facets.extend(
        preview
            .evidence
            .iter()
            .map(|evidence| Facet { place: evidence.place(), ..Topic::Evidence.says(Tone::Plain, &evidence.text) }),
    );
    facets.extend(proposal.preserve.iter().map(|wish| Topic::Preserve.says(Tone::Plain, wish)));
    for (topic, stances) in [(Topic::Stances, &proposal.stances), (Topic::Advice, &preview.advice)] {
        facets.extend(match detail {
            Detail::Full => stances.iter().map(|stance| in_full(topic, stance)).collect(),
            // They are about the action that was stopped, and the gate's line has what matters of them.
            Detail::Brief if topic == Topic::Stances && proposal.lowered.is_some() => Vec::new(),
            Detail::Brief => in_brief(topic, stances, preview),
        });
    }
    if let Ok(plan) = &preview.plan {
        facets.extend(losses(preview).into_iter().filter(|_| !plan.changes.is_empty()));
        facets.extend(effects(proposal, preview, plan));
    }
    facets
}

fn mark(stance: &Stance) -> (Tone, String) {
    let (tone, sign) = if stance.is_challenge() { (Tone::Bad, '✗') } else { (Tone::Good, '✓') };
    (tone, format!("{sign} {}", stance.angle))
}

/// Advice is always ours, so only a stance says whose it is.
fn author(topic: Topic, stance: &Stance) -> Option<String> {
    stance.by.as_ref().filter(|_| topic == Topic::Stances).map(|by| format!(" ({by})"))
}

fn in_full(topic: Topic, stance: &Stance) -> Facet {
    let (tone, mark) = mark(stance);
    topic.says(tone, format!("{mark}{}: {}", author(topic, stance).unwrap_or_default(), stance.reason))
}

fn in_brief(topic: Topic, stances: &[Stance], preview: &Preview) -> Vec<Facet> {
    let rows = stances.chunk_by(|a, b| a.by == b.by).map(|same| {
        let parts = same.iter().map(mark).chain(author(topic, &same[0]).map(|by| (Tone::Plain, by)));
        Facet { topic, place: None, parts: parts.collect() }
    });
    // Lost facts have lines of their own.
    let is_told = |stance: &Stance| {
        let is_ours = topic == Topic::Advice || stance.by.is_none();
        let is_loss = stance.angle == Angle::Preservation && preview.action != Action::Prune;
        is_ours && is_loss && !preview.loss.lost.is_empty()
    };
    // A tick beside lost facts needs its reason too.
    let allows_loss = |stance: &Stance| stance.angle == Angle::Preservation && !preview.loss.lost.is_empty();
    let reasons = stances.iter().filter_map(|stance| {
        let tone = match stance.is_challenge() {
            true => (!is_told(stance)).then_some(Tone::Bad),
            false => (allows_loss(stance) && preview.advice.is_empty()).then_some(Tone::Plain),
        };
        Some(topic.says(tone?, format!("{}: {}", stance.angle, stance.reason)))
    });
    rows.chain(reasons).collect()
}

fn losses(preview: &Preview) -> Vec<Facet> {
    let lost = &preview.loss.lost;
    if lost.is_empty() {
        let moves_text = preview.action.is_destructive() || preview.action == Action::Extract;
        let nothing = match preview.loss.displaced {
            displaced @ 2.. if moves_text => format!("nothing: all {displaced} facts that move have a home"),
            _ => "nothing".into(),
        };
        return vec![Topic::Lost.says(Tone::Good, nothing)];
    }
    let head = format!("{} would have no home, marked ! in the diff", count(lost.len(), "fact"));
    let each = lost.iter().sorted_by_key(|lost| lost.text.starts_with('#'));
    let each = each.map(|lost| format!("{} ({}:{})", lost.text, lost.path, lost.line));
    [head].into_iter().chain(each).map(|text| Topic::Lost.says(Tone::Bad, text)).collect()
}

fn effects(proposal: &Proposal, preview: &Preview, plan: &Plan) -> Vec<Facet> {
    let load = preview.load.map(|(before, after)| Topic::Loads.says(Tone::Plain, tally::load(before, after)));
    let lint = preview.lint.iter().map(|fault| Topic::Lint.says(Tone::Caution, fault));
    let left_out =
        plan.left_out.iter().map(|(label, why)| Topic::LeftOut.says(Tone::Caution, format!("{label}: {why}")));
    let unverified = plan.unverified.iter().unique();
    let publishes = plan.changes.iter().any(|change| change.before.is_none() && change.path().is_outside());
    let crowded_out = (preview.crowded_out > 0).then(|| {
        format!(
            "To make room, {} would move to a second index and stop loading at start.",
            count(preview.crowded_out, "line")
        )
    });
    let notes = unverified
        .map(|path| format!("The dream does not say which text of {path} it saw."))
        .chain(proposal.notices.iter().filter(|_| preview.action == proposal.action).cloned())
        .chain(crowded_out)
        .chain(publishes.then(|| MAKES_PUBLIC.into()));
    load.into_iter()
        .chain(lint)
        .chain(left_out)
        .chain(notes.map(|note| Topic::Note.says(Tone::Caution, note)))
        .collect()
}
