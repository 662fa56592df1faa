//! What a managed dream changed, as proposals.
//!
//! The service gives back a whole store and no reasons, so its changes are worked out by comparing that with what went
//! in. A merge whose text loses facts gets our own lossless draft instead.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::names::LocalNames;
use crate::analysis::loss::{self, Homes};
use crate::analysis::merge;
use crate::dream::{Action, Base, Confidence, Edit, Evidence, Origin, Proposal};
use crate::note::{Hash, Note, NotePath};
use crate::provider::ProviderName;
use crate::rules::{Draft, Harm, Pass, Proposer, Ranking, Results};

const PROPOSER: Proposer = Proposer { origin: Origin::ManagedDream, ranking: Ranking::single(Harm::Duplicate) };
/// The service rewrites freely, so this share of a fact's words is enough to show where it went.
const TRACE: f32 = 0.5;

/// `uploaded` has each note's hash and that of the text that was sent. `files` are the names and texts that came back.
pub fn add_drafts(
    pass: &Pass,
    uploaded: &BTreeMap<NotePath, (Hash, Hash)>,
    files: Vec<(String, String)>,
    results: &mut Results,
) {
    let local_names = LocalNames::of(pass.live.notes().map(|note| &note.path).chain(uploaded.keys()));
    let mut written = Vec::new();
    for (name, text) in files {
        match local_names.path_of(&name) {
            Some(path) if pass.kind.may_write(pass.store, &path, Action::Revise) => written.push(Note::new(path, text)),
            _ => results
                .remarks
                .push(format!("the service wrote {name}, which is no note of this store, so it is left out")),
        }
    }
    let gone = uploaded.keys().filter(|path| written.iter().all(|note| note.path != **path));
    let gone = gone.filter_map(|path| pass.live.get(path)).map(AsRef::as_ref);
    let homes = Homes::of(&written);
    let mut by_heir = gone.into_group_map_by(|old| heir_of(old, &homes));

    let comparison = Comparison { pass, uploaded };
    let mut proposals = Vec::new();
    for new in &written {
        proposals.extend(comparison.writing(new, &by_heir.remove(&Some(&new.path)).unwrap_or_default()));
    }
    proposals.extend(by_heir.remove(&None).into_iter().flatten().map(|old| comparison.pruning(old)));
    // The job was asked for, so its proposals claim their notes ahead of ours.
    results.drafts.splice(0..0, proposals.into_iter().map(signed));
}

/// The written note that has most of the facts of one that is gone.
fn heir_of<'a>(old: &Note, homes: &Homes<'a>) -> Option<&'a NotePath> {
    let votes = old.facts().iter().filter_map(|fact| homes.find(fact, TRACE)).map(|(note, _)| &note.path).counts();
    votes.into_iter().max_by_key(|(path, votes)| (*votes, *path)).map(|(path, _)| path)
}

struct Comparison<'a> {
    pass: &'a Pass<'a>,
    uploaded: &'a BTreeMap<NotePath, (Hash, Hash)>,
}

impl Comparison<'_> {
    /// `None` if the service left the note as it was, and merged none into it.
    fn writing(&self, new: &Note, merged_away: &[&Note]) -> Option<Proposal> {
        let is_changed = self.uploaded.get(&new.path).is_none_or(|(_, sent)| *sent != new.hash());
        if !is_changed && merged_away.is_empty() {
            return None;
        }
        let (action, deed) =
            if merged_away.is_empty() { (Action::Revise, "wrote") } else { (Action::Merge, "merged notes into") };
        let targets = [new].into_iter().chain(merged_away.iter().copied()).map(|note| &note.path).collect_vec();
        let rationale = format!("The managed dream {deed} {}. It gives no reasons.", new.path);
        let mut proposal = Proposal::new(action, &targets, &new.text, rationale);
        let mut edits = Vec::new();
        if let Some(lossless) = self.lossless_instead(new, merged_away) {
            edits.push(self.write(&new.path, lossless));
            proposal = proposal.with_notice("The service's own text lost facts, so this is the lossless draft.");
        } else if is_changed {
            edits.push(self.write(&new.path, new.text.clone()));
        }
        edits.extend(merged_away.iter().map(|old| self.delete(old, Some(&new.path))));
        Some(proposal.editing(edits))
    }

    /// Our own text for a merge, if the service's loses a fact.
    fn lossless_instead(&self, new: &Note, merged_away: &[&Note]) -> Option<String> {
        if merged_away.is_empty() {
            return None;
        }
        let old = self.pass.live.get(&new.path).map(AsRef::as_ref);
        let sources = old.into_iter().chain(merged_away.iter().copied()).collect_vec();
        if loss::check(&loss::OldNote::all(&sources), &[new], &[]).beyond_rewording().is_empty() {
            return None;
        }
        Some(merge::draft(sources[0], &sources[1..], &[]).text)
    }

    fn pruning(&self, old: &Note) -> Proposal {
        let rationale = format!("The managed dream left out {}. It gives no reasons.", old.path);
        Proposal::new(Action::Prune, &[&old.path], &old.text, rationale).editing([self.delete(old, None)])
    }

    fn write(&self, path: &NotePath, text: String) -> Edit {
        match self.pass.live.get(path) {
            Some(_) => Edit::Rewrite { path: path.clone(), base: self.base(path), text },
            None => Edit::Create { path: path.clone(), text },
        }
    }

    fn delete(&self, old: &Note, successor: Option<&NotePath>) -> Edit {
        Edit::Delete { path: old.path.clone(), base: self.base(&old.path), successor: successor.cloned() }
    }

    /// A note that was not uploaded is one that the service never saw.
    fn base(&self, path: &NotePath) -> Base {
        self.uploaded.get(path).map_or(Base::Overtaken, |(hash, _)| Base::Known(*hash))
    }
}

fn signed(proposal: Proposal) -> Draft {
    let differs = "differs between the store that went in and the one that came out";
    let evidence = proposal.targets.iter().map(|path| Evidence::on(path, differs)).collect_vec();
    let author = Some(ProviderName::AnthropicManaged.to_string());
    PROPOSER.draft(Proposal { author, lasting: true, ..proposal.backed(Confidence::Low, evidence) })
}
