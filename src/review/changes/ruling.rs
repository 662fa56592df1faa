//! Keeping and reverting changes, as one transaction.
//!
//! A revert is planned like any proposal, so links and indexes follow it. Its entry in the ledger also says what counts
//! as seen from then on, and an entry that keeps a change says nothing else.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::seeing::Seeing;
use crate::analysis::secret::REDACTED;
use crate::diff;
use crate::dream::{Action, Base, Edit, FORMAT, Member, Origin, Refused, refuse};
use crate::inbox::changes::{self, Unseen, is_line_of};
use crate::inbox::lock::lock_and_reopen;
use crate::note::{Note, NotePath, short_id};
use crate::notebook::ledger::{Decision, Entry, GitMoment};
use crate::plan::{self, Change, History, Intent, Op, hunks};
use crate::review::LoadedStore;
use crate::review::locks::Locks;
use crate::review::sequence;
use crate::review::transaction::{Decided, Share, Transaction};
use crate::store::Snapshot;
use crate::workspace::OpenStore;

const SECRET_IS_GONE: &str =
    "held a secret that has gone from the note. No copy is kept of one, so it reads [REDACTED]";

#[derive(Clone, PartialEq)]
pub enum Verdict {
    Keep,
    Revert,
    /// The note is to have this text, which takes back some hunks of the change.
    RevertPart(String),
    /// The note is to have this text, which the reviewer wrote.
    Edit(String),
}

impl Verdict {
    /// Reverts the hunks with these `keys`, and keeps the others.
    pub fn without_hunks(unseen: &Unseen, keys: &BTreeSet<String>) -> Self {
        let [seen, _] = unseen.change.texts();
        match hunks::text_without(&unseen.change, keys) {
            None => Self::Keep,
            Some(text) if text == seen && unseen.change.op() == Op::Modify => Self::Revert,
            Some(text) => Self::RevertPart(text),
        }
    }
}

#[derive(Clone)]
pub struct Ruling {
    pub loaded: Arc<LoadedStore>,
    /// As the reviewer was shown it. If the note has changed again, the ruling is refused.
    pub unseen: Unseen,
    pub verdict: Verdict,
}

/// "added", "edited"
pub fn verb(op: Op) -> &'static str {
    match op {
        Op::Create => "added",
        Op::Modify => "edited",
        Op::Move => "moved",
        Op::Delete => "deleted",
    }
}

pub fn rule(rulings: &[Ruling]) -> Result<Transaction> {
    let transaction_id = sequence::next_id();
    let mut transaction = Transaction::default();
    let mut locks = Locks::default();
    let by_store = rulings.iter().into_group_map_by(|ruling| &ruling.loaded.open.store.root);
    for (_, mut own) in by_store.into_iter().sorted_by_key(|(root, _)| *root) {
        let (lock, open) = lock_and_reopen(&own[0].loaded.open, &mut Vec::new())?;
        locks.add(&open, lock);
        own.sort_by_key(|ruling| turn_of(&ruling.unseen));
        let decided = decide_in_turn(&open, &own, &transaction_id)?;
        transaction.shares.push(Share { loaded: Arc::new(LoadedStore::without_dreams(open)), decided });
    }
    transaction.commit(&locks)
}

/// A note gets its text back before those that it links to move or go, so that no link is rewritten for nothing.
const ORDER_OF_RULINGS: [Op; 4] = [Op::Delete, Op::Modify, Op::Move, Op::Create];

/// Changes of one sort go in the order of the index, which leaves the least of it to compare at each step.
fn turn_of(unseen: &Unseen) -> impl Ord + use<> {
    let stage = ORDER_OF_RULINGS.iter().position(|op| *op == unseen.change.op());
    (stage, unseen.index_lines.first().map(|lines| lines.place))
}

fn decide_in_turn(open: &OpenStore, rulings: &[&Ruling], transaction_id: &str) -> Result<Vec<Decided>> {
    let mut store = StoreSoFar::new(open, transaction_id)?;
    rulings.iter().map(|ruling| store.carry_out(ruling)).collect()
}

/// One store as the rulings so far would leave it.
struct StoreSoFar<'a> {
    open: &'a OpenStore,
    transaction_id: &'a str,
    seeing: Seeing<'a>,
    moment: Option<GitMoment>,
    notes: Snapshot,
    history: History,
}

impl<'a> StoreSoFar<'a> {
    fn new(open: &'a OpenStore, transaction_id: &'a str) -> Result<Self> {
        Ok(Self {
            open,
            transaction_id,
            seeing: Seeing::new(open)?,
            moment: changes::moment_of(open),
            notes: open.live()?.clone(),
            history: History::of(&open.ledger),
        })
    }

    fn carry_out(&mut self, Ruling { unseen, verdict, .. }: &Ruling) -> Result<Decided> {
        let path = unseen.path();
        let is_as_read =
            self.open.live()?.get(path).map(|note| note.hash()) == unseen.change.after.as_ref().map(|note| note.hash());
        if !self.seeing.is_still_as_shown(unseen) || !is_as_read {
            refuse!("{path} has changed again, so nothing was written; its diff has more in it now");
        }
        let (action, ruled) = match verdict {
            Verdict::Keep => (Action::Keep, "kept"),
            Verdict::Revert => (Action::Revert, "reverted"),
            Verdict::RevertPart(_) => (Action::Revert, "reverted a part of"),
            Verdict::Edit(_) => (Action::Revise, "edited"),
        };
        let edits = self.edits(unseen, verdict);
        let (mut changes, mut forwardings) = (Vec::new(), Vec::new());
        if !edits.is_empty() {
            let intent = Intent { action, members: vec![Member { edits, ..Member::default() }], ..Intent::default() };
            let plan = plan::plan(self.open, &self.notes, &self.history, &intent)
                .map_err(|why| Refused(format!("cannot {action} {path}: {why}; nothing was changed")))?;
            self.history.add(&plan);
            self.notes = plan.after.settled();
            changes = plan.changes.into_iter().map(Change::unparsed).collect();
            forwardings = plan.forwardings;
        }
        let [before, after] = unseen.change.texts();
        let entry = Entry {
            proposal_id: short_id([self.open.store.folder_name().as_str(), path.as_str(), before, after]),
            decision: if matches!(verdict, Verdict::Keep | Verdict::Revert) {
                Decision::Accepted
            } else {
                Decision::Amended
            },
            is_partial: matches!(verdict, Verdict::RevertPart(_)),
            action: Some(action),
            at: Some(self.open.clock.now()),
            version: Some(FORMAT),
            transaction: self.transaction_id.to_owned(),
            rule: Origin::Change.to_string(),
            label: path.topic().to_owned(),
            targets: vec![path.clone()],
            rationale: format!("You {ruled} {path}, which someone else had {}.", verb(unseen.change.op())),
            forwardings,
            seen: self.seeing.see(unseen, &self.notes)?,
            seen_at: self.moment.clone(),
            ..Entry::default()
        };
        let notices = changes
            .iter()
            .filter(|change| gains_a_redaction(change))
            .map(|change| format!("{} {SECRET_IS_GONE}", change.path));
        Ok(Decided { entry, notices: notices.collect(), changes })
    }

    fn edits(&self, unseen: &Unseen, verdict: &Verdict) -> Vec<Edit> {
        let change = &unseen.change;
        let path = change.path.clone();
        match verdict {
            Verdict::Keep => Vec::new(),
            Verdict::RevertPart(text) | Verdict::Edit(text) => Vec::from_iter(self.rewriting(&path, text.clone())),
            Verdict::Revert => {
                let mut edits = unseen
                    .index_lines
                    .iter()
                    .filter_map(|lines| self.taking_back_lines(change, lines.path()))
                    .collect_vec();
                let [seen, _] = change.texts();
                match (change.op(), self.notes.get(&path)) {
                    (Op::Delete, _) => edits.push(Edit::Create { path, text: seen.to_owned() }),
                    (Op::Create, Some(note)) => edits.push(Edit::delete(note, None)),
                    (Op::Create, None) => {}
                    (Op::Modify, _) => edits.extend(self.taking_back_text(unseen)),
                    (Op::Move, _) => edits.extend(moving_back(change)),
                }
                edits
            }
        }
    }

    /// An index that was shown without the lines of changed notes keeps those as earlier rulings have left them.
    fn taking_back_text(&self, unseen: &Unseen) -> Option<Edit> {
        let path = unseen.path();
        let [seen, _] = unseen.change.texts();
        let now = &self.notes.get(path)?.text;
        let text = if self.seeing.is_shared_index(path) {
            let seen = self.seeing.text_seen(path)?;
            diff::with_lines(now, &seen, |line| !self.seeing.is_of_a_note(path, line))
        } else {
            seen.to_owned()
        };
        self.rewriting(path, text)
    }

    fn taking_back_lines(&self, change: &Change, index: &NotePath) -> Option<Edit> {
        let seen = self.seeing.text_seen(index)?;
        self.rewriting(
            index,
            diff::with_lines(&self.notes.get(index)?.text, &seen, |line| is_line_of(change, index, line)),
        )
    }

    fn rewriting(&self, path: &NotePath, text: String) -> Option<Edit> {
        let note = self.notes.get(path).filter(|note| note.text != text)?;
        Some(Edit::Rewrite { path: path.clone(), base: Base::Known(note.hash()), text })
    }
}

/// The note is made anew at its old path, since moving it would rewrite its links. Those that lead to it follow.
fn moving_back(change: &Change) -> Vec<Edit> {
    let (Some(seen), Some(now)) = (change.before.as_deref(), change.after.as_deref()) else { return Vec::new() };
    let Note { path, text, .. } = seen;
    vec![Edit::Create { path: path.clone(), text: text.clone() }, Edit::delete(now, Some(path))]
}

fn gains_a_redaction(change: &Change) -> bool {
    let [before, after] = change.texts().map(|text| text.matches(REDACTED).count());
    after > before
}
