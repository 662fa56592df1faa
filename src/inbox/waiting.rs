//! The proposals of one store that wait for a decision, ours and other tools'.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use crate::dream::{Action, Amendment, Base, Confidence, Dream, Edit, Evidence, Origin, Proposal, first_id};
use crate::interop;
use crate::note::{NotePath, short_id};
use crate::notebook::dreams::{self, Shelf};
use crate::notebook::folders_in;
use crate::store::{Problem, Snapshot, Store};
use crate::workspace::{self, OpenStore};

const AMENDMENTS: &str = "amendments";
const ORPHAN: &str = "your-edit-";
/// Stands for `..` in a dream's mirror of the store.
const UP: &str = "_up/";

#[derive(Clone)]
pub struct Waiting {
    pub dream: Arc<Dream>,
    pub at: usize,
    /// Saved and left pending.
    pub amendment: Amendment,
}

impl Waiting {
    pub fn proposal(&self) -> &Proposal {
        &self.dream.proposals[self.at]
    }

    pub fn is_hand_edit(&self) -> bool {
        self.proposal().origin == Origin::HandEdit
    }

    pub fn since(&self) -> jiff::Timestamp {
        self.proposal().since.unwrap_or(self.dream.created_at)
    }
}

pub fn amendment_name(id: &str) -> String {
    let stem = id.strip_prefix(ORPHAN).filter(|stem| stem.bytes().all(|byte| byte.is_ascii_hexdigit()));
    format!("{AMENDMENTS}/{}.json", stem.map_or_else(|| short_id([first_id(id)]), str::to_owned))
}

/// An id whose amendment is the one called `name`.
pub fn orphan_id(name: &str) -> String {
    format!("{ORPHAN}{}", Path::new(name).file_stem().unwrap_or_default().to_string_lossy())
}

pub fn amendment_names(open: &OpenStore) -> Vec<String> {
    open.notebook.names_in(AMENDMENTS).iter().map(|name| format!("{AMENDMENTS}/{name}")).collect()
}

/// Where a dream keeps its version of a note.
pub fn mirrored(shelf: &Shelf, path: &NotePath) -> String {
    format!("{}{}", shelf.mirror, path.as_str().replace("../", UP))
}

/// What a store's shelf holds. Reading it needs no ledger, so the two can be read at once.
pub struct Shelved {
    shelf: Shelf,
    ours: Vec<Dream>,
    others: Vec<PathBuf>,
    mirrors: HashMap<PathBuf, Snapshot>,
    problems: Vec<Problem>,
}

impl Shelved {
    pub fn read(store: &Store) -> Result<Self> {
        let (shelf, mut problems) = (workspace::shelf_of(store)?, Vec::new());
        let ((ours, others), mirrors) = rayon::join(|| shelf.read(&mut problems), || mirrors(&shelf));
        Ok(Self { shelf, ours, others, mirrors, problems })
    }
}

/// Every dream, newest first.
pub fn dreams(open: &OpenStore, shelved: Shelved, problems: &mut Vec<Problem>) -> Vec<Arc<Dream>> {
    let Shelved { shelf, ours: mut all, others, mirrors, problems: met } = shelved;
    problems.extend(met);
    for dream in &mut all {
        let Some(mirror) = mirrors.get(&dream.folder) else { continue };
        let edits = hand_edits(open, &shelf.mirror_in(&dream.folder), mirror, dream, problems);
        dream.proposals.extend(edits);
    }
    all.extend(interop::protocol(open).foreign(open, &others, problems));
    // Where names are bare times they are the order, whatever a clock said.
    all.sort_by_key(|dream| {
        Reverse((
            (!shelf.shared).then_some((dream.is_ours(), dreams::time_of(&dream.id).unwrap_or(dream.created_at))),
            dream.id.clone(),
        ))
    });
    all.into_iter().map(Arc::new).collect()
}

pub fn among(open: &OpenStore, dreams: &[Arc<Dream>], problems: &mut Vec<Problem>) -> Result<Vec<Waiting>> {
    let (retired, declined, amended) =
        (dreams::retired(&open.notebook)?, open.ledger.declined(), amendment_names(open));
    let mut waiting = Vec::new();
    for dream in dreams {
        for (at, proposal) in dream.proposals.iter().enumerate() {
            let is_pending = match proposal.origin == Origin::HandEdit {
                true => open.ledger.decision(&proposal.id, 0).is_none(),
                false => {
                    dreams::is_pending(proposal, dream, &open.ledger, &retired)
                        || (!retired.contains_key(&dream.id) && interop::protocol(open).is_reopened(open, proposal))
                }
            };
            let unwanted = proposal
                .members
                .iter()
                .filter(|member| declined.forbid(&proposal.origin.to_string(), &member.targets))
                .map(|member| member.key.clone())
                .collect_vec();
            if !is_pending || (!unwanted.is_empty() && unwanted.len() == proposal.members.len()) {
                continue;
            }
            let name =
                (!amended.is_empty()).then(|| amendment_name(&proposal.id)).filter(|name| amended.contains(name));
            let saved = name.and_then(|name| {
                open.notebook.read(&name).map_err(|cause| problems.push(Problem::new(&name, cause))).ok()?
            });
            let mut amendment: Amendment = saved.unwrap_or_default();
            amendment.left_out.extend(unwanted);
            waiting.push(Waiting { dream: dream.clone(), at, amendment });
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    waiting.retain(|waiting| seen.insert(waiting.proposal().id.clone()));
    Ok(waiting)
}

/// What each dream's folder holds of the store's files.
fn mirrors(shelf: &Shelf) -> HashMap<PathBuf, Snapshot> {
    let read = |dream: PathBuf| {
        let folder = Some(shelf.mirror_in(&dream)).filter(|folder| !folder.is_symlink())?;
        Some((dream, Snapshot::read(&folder, |_| true, &[], &Snapshot::default()).ok()?))
    };
    folders_in(&shelf.folder).into_iter().filter_map(read).collect()
}

/// A file that someone edited inside one of our dreams is a proposal of its own.
fn hand_edits(
    open: &OpenStore,
    folder: &Path,
    mirror: &Snapshot,
    dream: &Dream,
    problems: &mut Vec<Problem>,
) -> Vec<Proposal> {
    problems.extend(
        mirror.problems().iter().map(|problem| Problem::new(folder.join(&problem.path).display(), &problem.message)),
    );
    let edits = mirror.notes().filter_map(|file| {
        let path = NotePath::new(&file.path.as_str().replace(UP, "../"))?;
        let proposed = dream.proposed_file_hashes.get(&path).copied();
        if proposed == Some(file.hash()) {
            return None;
        }
        let live = open.live().ok()?.get(&path).map(|note| note.hash());
        let (text, known) =
            (file.text.clone(), proposed.filter(|_| proposed == live).or(dream.base_file_hashes.get(&path).copied()));
        let edit = match (known, live) {
            _ if live == Some(file.hash()) => return None,
            (None, None) => Edit::Create { path: path.clone(), text },
            (known, _) => Edit::Rewrite { path: path.clone(), base: known.map_or(Base::Unknown, Base::Known), text },
        };
        let action =
            if path.is_outside() && !open.may_write(&path, Action::Revise) { Action::Promote } else { Action::Revise };
        let rationale =
            format!("Someone edited the dream's copy of {path}. It is reviewed as a change to the whole file, with all that the dream does to it, so decide the dream's own proposals first.");
        let evidence =
            Evidence::said(format!("{} differs from what the dream wrote", folder.join(file.path.as_str()).display()));
        let proposal =
            Proposal::new(action, &[&path], &file.text, rationale).editing([edit]).backed(Confidence::Med, [evidence]);
        Some(Proposal { origin: Origin::HandEdit, author: Some("a hand edit".into()), ..proposal })
    });
    edits.collect()
}
