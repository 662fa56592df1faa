//! The record of the notes that an agent has read against the code.
//!
//! A look holds while the note, the files that it is about and its findings are what the agent saw. Those are compared
//! by content, so neither a rebase nor a wrong clock can make a note seem checked.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::citing;
use crate::dream::{Finding, Group, Proposal, Severity};
use crate::note::{Hash, Note, NotePath};
use crate::project::Project;
use crate::store::{Role, Snapshot};
use crate::workspace::OpenStore;

const FILE: &str = "checked.json";

pub type Looks = BTreeMap<NotePath, Look>;

#[derive(Serialize, Deserialize)]
pub struct Look {
    pub at: Timestamp,
    /// The note as the agent read it, and as its proposals would leave it.
    texts: BTreeSet<Hash>,
    /// `None` for a file that was not there.
    files: BTreeMap<String, Option<Hash>>,
    /// The stale claims that the agent has mended, or has found to be right.
    findings: BTreeSet<Hash>,
}

impl Look {
    pub fn is_of(&self, note: &Note) -> bool {
        self.texts.contains(&note.hash())
    }

    pub fn holds(&self, project: &Project, note: &Note, findings: &[&Finding]) -> bool {
        let mut stale = findings.iter().filter(|finding| finding.group == Group::Stale);
        self.is_of(note)
            && stale.all(|finding| self.findings.contains(&Hash::of(finding.identity())))
            && self.files.iter().all(|(file, hash)| hash_of(project, file) == *hash)
    }

    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }
}

fn hash_of(project: &Project, file: &str) -> Option<Hash> {
    project.read(file).map(Hash::of)
}

/// A record that cannot be read only costs a longer brief, and the next batch replaces it.
pub fn read(open: &OpenStore) -> Looks {
    open.notebook.read(FILE).ok().flatten().unwrap_or_default()
}

/// A store without a batch and with it, and the stale claims that the rules find in each.
pub struct Outcome<'a> {
    pub states: [&'a Snapshot; 2],
    pub findings: [&'a [Finding]; 2],
}

/// The looks at the `checked` notes, and at those that `proposals` are about. Mending a hook is no look at the index.
pub fn looks(open: &OpenStore, outcome: &Outcome, checked: &[NotePath], proposals: &[Proposal]) -> Looks {
    let Outcome { states, findings: [before, after] } = *outcome;
    let is_index = |path: &NotePath| states[0].get(path).is_some_and(|note| open.role(note) == Role::Index);
    let targets = proposals.iter().flat_map(|proposal| &proposal.targets).filter(|path| !is_index(path));
    let paths = checked.iter().chain(targets).unique().collect_vec();
    // A claim that a proposal leaves standing keeps its note suspect, unless the agent vouches for the note.
    let standing: BTreeSet<_> =
        after.iter().filter(|finding| !checked.contains(&finding.path)).map(Finding::identity).collect();
    let mut answered = before.iter().chain(after).collect_vec();
    answered.retain(|finding| finding.severity == Severity::Note || !standing.contains(&finding.identity()));
    let mut looks = Looks::new();
    for state in states {
        let notes = paths.iter().filter_map(|path| state.get(path)).map(AsRef::as_ref).collect_vec();
        for (note, cited) in notes.iter().zip(citing::files(open, state, &notes)) {
            let about_it = proposals.iter().filter(|proposal| proposal.targets.contains(&note.path));
            let quoted = about_it.flat_map(|proposal| &proposal.evidence).filter_map(|piece| piece.file.as_ref());
            let own_findings = answered.iter().filter(|finding| finding.path == note.path);
            let look = looks.entry(note.path.clone()).or_insert_with(|| Look {
                at: open.clock.now(),
                texts: BTreeSet::new(),
                files: BTreeMap::new(),
                findings: own_findings.map(|finding| Hash::of(finding.identity())).collect(),
            });
            look.texts.insert(note.hash());
            for file in cited.into_iter().chain(quoted.map(ToString::to_string)) {
                look.files.entry(file).or_insert_with_key(|file| hash_of(&open.project, file));
            }
        }
    }
    looks
}

/// Call this with the lock held.
pub fn record(open: &OpenStore, new: Looks) -> Result<()> {
    let live = open.live()?;
    let mut looks = read(open);
    looks.retain(|path, _| live.exists(path));
    looks.extend(new);
    open.notebook.write(FILE, &looks)
}
