//! Text that left the store since the last pass, by nobody's decision.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use itertools::Itertools;

use crate::analysis::loss::{self, Lost};
use crate::analysis::secret;
use crate::diff;
use crate::dream::{Action, Base, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::note::text::{self, clip, count};
use crate::note::{Note, NotePath};
use crate::notebook::baseline::{Baseline, Packed};
use crate::rules::{Harvest, Pass};
use crate::store::Role;
use crate::workspace::OpenStore;

/// In bytes. Less than this is an edit.
const SMALLEST_LOSS: usize = 80;

static LOST: Rule = Rule::new("lost-text", Severity::Error, Harm::Loss, Group::Stale).batched(
    4,
    "note",
    "have vanished or lost much of their text since the last pass, by no decision or commit. Rejecting accepts the loss.",
);

/// The baseline, and the notes in it whose loss is still unexplained.
pub struct Watch {
    baseline: Baseline,
    unexplained: BTreeSet<NotePath>,
    has_changed: bool,
}

/// The baseline holds no secret, so a restored note has none.
fn kept_text(text: &str) -> Cow<'_, str> {
    secret::redact(text, |_| true)
}

fn watched<'a>(pass: &Pass<'a>) -> Vec<&'a Note> {
    pass.notes(&[Role::Note, Role::Log, Role::Index])
}

pub fn audit<'a>(pass: &Pass) -> Result<(Harvest<'a>, Watch)> {
    let (open, live) = (pass.open, pass.live);
    let baseline = Baseline::read(&open.notebook)?.advanced(&open.ledger, &open.notebook);
    let differs = |note: &Note| {
        baseline.notes.get(&note.path).is_none_or(|known| *known != note.text && *known != kept_text(&note.text))
    };
    let changed = watched(pass).into_iter().filter(|note| differs(note)).collect_vec();
    let gone = baseline.notes.keys().filter(|path| live.get(path).is_none());
    let (unread, gone): (Vec<_>, Vec<_>) =
        gone.partition(|path| live.exists(path) || (path.is_plain_note() && live.is_unseen(path)));
    let has_changed = !changed.is_empty() || !gone.is_empty() || !baseline.is_at(&open.ledger);

    let suspects = gone
        .into_iter()
        .chain(changed.iter().map(|note| &note.path))
        .filter_map(|path| Some(Note::new(path.clone(), kept_text(baseline.notes.get(path)?))));
    let suspects = uncommitted(open, suspects.filter(|old| open.role(old).is_analysed()).collect());
    let mut harvest = Harvest::default();
    let mut unexplained: BTreeSet<_> = unread.into_iter().cloned().collect();
    if !suspects.is_empty() {
        let homes = changed.iter().map(|note| Note::new(note.path.clone(), kept_text(&note.text))).collect_vec();
        let before = suspects.iter().map(|old| (old, open.role(old) == Role::Index)).collect_vec();
        let others = live.notes().map(AsRef::as_ref).chain(open.instructions()).collect_vec();
        let mut lost = loss::check(&before, &homes.iter().collect_vec(), &others)
            .lost
            .into_iter()
            .into_group_map_by(|lost| lost.path.clone());
        let declined = open.ledger.declined();
        for old in &suspects {
            let Some(proposal) = restoration(pass, old, &lost.remove(&old.path).unwrap_or_default()) else { continue };
            if !declined.closed.contains(proposal.id.as_str()) && !declined.forbid(LOST.name, &proposal.targets) {
                unexplained.insert(old.path.clone());
                harvest.mend(LOST.on(&old.path, &proposal.rationale), proposal);
            }
        }
    }
    Ok((harvest, Watch { baseline, unexplained, has_changed }))
}

/// Those whose present state no commit accounts for.
fn uncommitted(open: &OpenStore, suspects: Vec<Note>) -> Vec<Note> {
    let Ok(live) = open.live() else { return suspects };
    let places = suspects
        .iter()
        .map(|old| open.place_of(&old.path).map(|place| place.to_string()).unwrap_or_default())
        .collect_vec();
    if places.iter().all(String::is_empty) {
        return suspects;
    }
    let in_head = open.project.contents("HEAD", &places.iter().map(String::as_str).collect_vec());
    let is_committed = |old: &Note, place: &String, head: &Option<String>| match (live.get(&old.path), head) {
        (Some(now), Some(head)) => now.text.lines().eq(head.lines()),
        (None, None) => !place.is_empty() && open.project.fates(place).iter().any(|fate| fate.was == *place),
        _ => false,
    };
    suspects
        .into_iter()
        .zip(places.iter().zip(&in_head))
        .filter(|(old, (place, head))| !is_committed(old, place, head))
        .map(|(old, _)| old)
        .collect()
}

fn restoration(pass: &Pass, old: &Note, lost: &[Lost]) -> Option<Proposal> {
    let (path, facts) = (old.path.clone(), count(lost.len(), "fact"));
    let lost_length: usize = lost.iter().map(|lost| lost.text.len()).sum();
    let (what, edit) = match pass.live.get(&path) {
        _ if lost.is_empty() => return None,
        None => (format!("{path} has vanished"), Edit::Create { path, text: old.text.clone() }),
        Some(now)
            if lost_length >= SMALLEST_LOSS.max(old.body().len() / 3)
                && (lost.len() >= 5 || now.body().len() * 3 < old.body().len() * 2) =>
        {
            (
                format!("{path} has lost much of its text"),
                Edit::Rewrite { path, base: Base::Known(now.hash()), text: with_both(old, now) },
            )
        }
        Some(_) => return None,
    };
    let rationale = format!(
        "{what} since the last pass, by no decision or commit, and no other note holds {facts} of it. Rejecting accepts the loss."
    );
    let evidence =
        lost.iter().take(3).map(|lost| Evidence::on(&old.path, format!("gone: “{}”", clip(&lost.text, 160))));
    let proposal = Proposal::new(Action::Restore, &[&old.path], &old.text, rationale)
        .editing([edit])
        .backed(Confidence::High, evidence);
    Some(Proposal { lasting: true, ..proposal })
}

/// The old lines back in their places, and all that was written since.
fn with_both(old: &Note, now: &Note) -> String {
    let head = if now.header().is_some() { now } else { old };
    let lines: String = diff::lines(old.body(), now.body()).into_iter().map(|line| line.text + "\n").collect();
    text::append_lines(&head.text[..head.body_start()], "") + &text::with_line_ends_of(&old.text, &lines)
}

impl Watch {
    /// The next baseline, if it differs from the last.
    pub fn packed<'a>(&self, pass: &Pass<'a>) -> Result<Option<Packed>> {
        if !self.has_changed {
            return Ok(None);
        }
        let kept = |note: &'a Note| match pass.with_secrets.binary_search_by_key(&&note.path, |note| &note.path) {
            Ok(_) => kept_text(&note.text),
            Err(_) => note.text.as_str().into(),
        };
        let mut notes: BTreeMap<_, _> = watched(pass).into_iter().map(|note| (note.path.clone(), kept(note))).collect();
        notes.extend(
            self.unexplained.iter().filter_map(|path| Some((path.clone(), kept_text(self.baseline.notes.get(path)?)))),
        );
        Packed::of(&pass.open.ledger, notes).map(Some)
    }
}

/// Writes our decisions into the baseline, so that it no longer needs their copies.
pub fn fold_baseline(open: &OpenStore) -> Result<()> {
    let baseline = Baseline::read(&open.notebook)?.advanced(&open.ledger, &open.notebook);
    Packed::of(&open.ledger, baseline.notes.iter().map(|(path, text)| (path.clone(), kept_text(text))).collect())?
        .write(&open.notebook)
}
