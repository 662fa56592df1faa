//! Text that has left the store since the last pass, by no decision and no commit.
//!
//! The baseline is the store's text as the last pass saw it. A note's old text stays in it for as long as its loss is
//! unexplained, whichever rules a pass runs, so that it can still be restored later.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;

use crate::analysis::loss::{self, Lost};
use crate::analysis::secret;
use crate::dream::{Action, Proposal};
use crate::note::fact::Fact;
use crate::note::statement::Part;
use crate::note::{Note, NotePath};
use crate::notebook::baseline::Baseline;
use crate::rules::Pass;
use crate::store::{KindName, Role};

/// The rule that offers to restore. Once the reviewer has turned it off, every loss counts as accepted.
pub const RULE_NAME: &str = "lost-text";
/// In bytes. Less than this is an edit.
const SMALLEST_LOSS: usize = 80;
/// A note that has not shrunk was rewritten. That is only a loss if this many facts went.
const FACTS_LOST_IN_A_REWRITE: usize = 5;

#[derive(Default)]
pub struct Losses {
    pub notes: Vec<LostNote>,
    /// Whether any note differs from the baseline.
    pub has_news: bool,
    /// The notes in the baseline that could not be read this time, so that nothing is known of them.
    unread: Vec<NotePath>,
    pub baseline: Baseline,
}

/// A note that has vanished, or lost much of its text.
pub struct LostNote {
    pub old: Note,
    /// The facts that no note holds any more. Never empty.
    pub facts: Vec<Lost>,
}

/// The baseline holds no secret, so a restored note has none.
pub fn without_secrets(text: &str) -> Cow<'_, str> {
    secret::redact(text, |_| true)
}

impl Losses {
    pub fn since(baseline: Baseline, pass: &Pass) -> Self {
        let changed = watched(pass).into_iter().filter(|note| differs_from(&baseline, note)).collect_vec();
        let absent = baseline.notes.keys().filter(|path| pass.live.get(path).is_none());
        let (unread, gone): (Vec<_>, Vec<_>) = absent.cloned().partition(|path| is_unread(pass, path));
        let old_versions = gone
            .iter()
            .chain(changed.iter().map(|note| &note.path))
            .filter_map(|path| Some(Note::new(path.clone(), without_secrets(baseline.notes.get(path)?))))
            .filter(|old| watched_roles(pass).contains(&pass.kind.role(old)));
        let mut notes = with_lost_facts(pass, uncommitted(pass, old_versions.collect()), &changed);
        notes.retain(|lost| lost.is_large(pass) && !lost.is_accepted(pass));
        Self { notes, has_news: !changed.is_empty() || !gone.is_empty(), unread, baseline }
    }

    /// The text of each note for the next baseline.
    pub fn next_texts<'a>(&'a self, pass: &Pass<'a>) -> BTreeMap<NotePath, Cow<'a, str>> {
        let mut texts = BTreeMap::new();
        for note in watched(pass) {
            let has_secret = pass.with_secrets.binary_search_by_key(&&note.path, |note| &note.path).is_ok();
            let text = if has_secret { without_secrets(&note.text) } else { Cow::from(&note.text) };
            texts.insert(note.path.clone(), text);
        }
        for path in self.unread.iter().chain(self.notes.iter().map(|lost| &lost.old.path)) {
            if let Some(old) = self.baseline.notes.get(path) {
                texts.insert(path.clone(), without_secrets(old));
            }
        }
        texts
    }
}

impl LostNote {
    /// The proposal to restore it, as yet with no edits. A rejection is remembered by its id.
    pub fn proposal(&self, rationale: &str) -> Proposal {
        Proposal::new(Action::Restore, &[&self.old.path], &self.old.text, rationale)
    }

    /// Whether the note has vanished, or a third of it has.
    fn is_large(&self, pass: &Pass) -> bool {
        let Some(now) = pass.live.get(&self.old.path) else { return !self.lacks_only_labels() };
        let old_length = self.old.body().len();
        let lost_length: usize = self.facts.iter().map(|lost| lost.text.len()).sum();
        let has_shrunk_by_a_third = now.body().len() * 3 < old_length * 2;
        lost_length >= SMALLEST_LOSS.max(old_length / 3)
            && (has_shrunk_by_a_third || self.facts.len() >= FACTS_LOST_IN_A_REWRITE)
    }

    /// Whether other notes hold all that it said, though under another title or description.
    fn lacks_only_labels(&self) -> bool {
        let has_body = self.old.facts().iter().any(Fact::is_body);
        has_body && self.facts.iter().all(|lost| !lost.is_body() && lost.part != Part::Hook)
    }

    fn is_accepted(&self, pass: &Pass) -> bool {
        let proposal = self.proposal("");
        pass.declined.closed.contains(proposal.id.as_str()) || pass.declined.forbids(RULE_NAME, &proposal.targets)
    }
}

fn watched<'a>(pass: &Pass<'a>) -> Vec<&'a Note> {
    pass.notes(watched_roles(pass))
}

fn watched_roles(pass: &Pass) -> &'static [Role] {
    match pass.store.kind {
        // A README or a marker is left alone otherwise, but has no more of a backup than any other note.
        KindName::Memory => &[Role::Note, Role::Log, Role::Index, Role::Aside],
        _ => &[Role::Note, Role::Log, Role::Index],
    }
}

fn differs_from(baseline: &Baseline, note: &Note) -> bool {
    baseline.notes.get(&note.path).is_none_or(|known| *known != note.text && *known != without_secrets(&note.text))
}

fn is_unread(pass: &Pass, path: &NotePath) -> bool {
    pass.live.exists(path) || (path.is_plain_note() && pass.live.is_unseen(path))
}

/// Those of `old_versions` whose present state no commit accounts for.
fn uncommitted(pass: &Pass, old_versions: Vec<Note>) -> Vec<Note> {
    let places = old_versions.iter().map(|old| pass.place_of(&old.path)).collect_vec();
    let mut in_head =
        pass.project.contents("HEAD", &places.iter().flatten().map(NotePath::as_str).collect_vec()).into_iter();
    let mut unexplained = Vec::new();
    for (old, place) in old_versions.into_iter().zip(places) {
        let is_committed = place.is_some_and(|place| match (pass.live.get(&old.path), in_head.next().flatten()) {
            (Some(now), Some(committed)) => now.text.lines().eq(committed.lines()),
            (None, None) => pass.project.fates(place.as_str()).iter().any(|fate| fate.was == place.as_str()),
            _ => false,
        });
        if !is_committed {
            unexplained.push(old);
        }
    }
    unexplained
}

/// Those of `old_versions` that have a fact which no note holds now. It most likely went to one that `changed`.
fn with_lost_facts(pass: &Pass, old_versions: Vec<Note>, changed: &[&Note]) -> Vec<LostNote> {
    if old_versions.is_empty() {
        return Vec::new();
    }
    let before = old_versions.iter().map(|old| loss::OldNote { note: old, role: pass.kind.role(old) }).collect_vec();
    let after = changed.iter().map(|note| Note::new(note.path.clone(), without_secrets(&note.text))).collect_vec();
    let others = pass.live.notes().map(AsRef::as_ref).chain(pass.instructions).collect_vec();
    // Agents reword their notes and change their headers all the time, and that is no cause to restore one.
    let lost = loss::check(&before, &after.iter().collect_vec(), &others).lost;
    let said = lost.into_iter().filter(|lost| !lost.seems_reworded && lost.part != Part::HeaderValue);
    let mut by_note = said.into_group_map_by(|lost| lost.path.clone());
    old_versions.into_iter().filter_map(|old| Some(LostNote { facts: by_note.remove(&old.path)?, old })).collect()
}
