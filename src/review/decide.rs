//! Accepting, rejecting and amending: lock, plan again, refuse or write.

use anyhow::Result;
use itertools::Itertools;

use super::transaction::{self, Decided, Share, Transaction};
use super::{Item, LoadedStore};
use crate::analysis::secret;
use crate::dream::{Action, Amendment, FORMAT, Refused, Stance, refuse};
use crate::inbox::lock::lock_and_reopen;
use crate::inbox::waiting::amendment_name;
use crate::note::text::count;
use crate::notebook::ledger::{Decision, Entry, Never};
use crate::plan::{Change, Op};
use crate::store::Role;

const EDIT_UNUSED: &str = "An edit of yours was not applied; undoing brings it back.";

#[derive(Clone)]
pub enum Response {
    /// With changes of the reviewer's, this is an amend.
    Accept(Amendment),
    Reject {
        note: Option<String>,
        never: Option<Never>,
    },
}

#[derive(Clone)]
pub struct Order {
    pub item: Item,
    pub response: Response,
    /// The changes that the reviewer saw. Any others are refused.
    pub shown: Option<Vec<Change>>,
}

#[derive(Clone, Copy, Default)]
pub struct Terms {
    pub is_confirmed: bool,
    pub skip_outdated: bool,
    pub skip_choices: bool,
}

impl Order {
    pub fn accept(item: &Item) -> Self {
        Self { item: item.clone(), response: Response::Accept(item.waiting.amendment.clone()), shown: None }
    }

    pub fn reject(item: &Item, note: Option<String>, never: Option<Never>) -> Self {
        Self { item: item.clone(), response: Response::Reject { note, never }, shown: None }
    }
}

pub fn decide(orders: &[Order], terms: Terms) -> Result<Transaction> {
    let (mut locks, mut fresh) = (Vec::new(), Vec::new());
    // Always in the same order, so that two processes cannot each hold what the other waits for.
    for loaded in orders
        .iter()
        .map(|order| &order.item.loaded)
        .unique_by(|loaded| &loaded.open.store.root)
        .sorted_by_key(|loaded| &loaded.open.store.root)
    {
        let (lock, open) = lock_and_reopen(&loaded.open, &mut Vec::new())?;
        locks.push(lock);
        fresh.extend(LoadedStore::load(open, &mut Vec::new())?.1);
    }
    let again = |order: &Order| {
        let (id, root) = (&order.item.proposal().id, &order.item.loaded.open.store.root);
        match fresh.iter().find(|item| item.proposal().id == *id && item.loaded.open.store.root == *root) {
            Some(item) => Ok(Order { item: item.clone(), ..order.clone() }),
            None => Err(Refused(format!("{id} is no longer waiting; `dreamwalk log` shows what was decided"))),
        }
    };
    let transaction = prepare(&orders.iter().map(again).try_collect::<_, Vec<_>, _>()?, terms)?;
    if !transaction.cautions.is_empty() && !terms.is_confirmed {
        refuse!(
            "nothing was changed, because {}; look with `dreamwalk show`, then confirm with --yes",
            transaction.cautions.join(", and ")
        );
    }
    transaction.commit()
}

/// Plans every order on top of the ones before it. Nothing is written.
pub fn prepare(orders: &[Order], terms: Terms) -> Result<Transaction> {
    let (mut transaction, id) = (Transaction::default(), transaction::next_id());
    let (mut lost, mut challenged) = (0, 0);
    for loaded in orders.iter().map(|order| &order.item.loaded).unique_by(|loaded| &loaded.open.store.root) {
        let (open, mut history) = (&loaded.open, loaded.history().clone());
        let mut live = open.live()?.clone();
        let mut decided = Vec::new();
        for Order { item, response, shown } in
            orders.iter().filter(|order| order.item.loaded.open.store.root == open.store.root)
        {
            let (proposal, entry) = (item.proposal(), entry_for(item, &id, response));
            let Response::Accept(amendment) = response else {
                let notices = Vec::from_iter(item.waiting.amendment.has_edits().then(|| EDIT_UNUSED.into()));
                decided.push(Decided { entry, changes: Vec::new(), notices });
                continue;
            };
            let preview = item.preview_on(&live, &history, amendment);
            let plan = match preview.plan {
                Ok(plan) if shown.as_ref().is_some_and(|shown| *shown != plan.changes) => {
                    refuse!("the store changed after this was drawn, so nothing was written; here is the new diff")
                }
                Ok(plan) if !item.needs_choice(amendment) => plan,
                Ok(_) if terms.skip_choices => {
                    transaction.left_out.push((proposal.id.clone(), "it needs a choice".into()));
                    continue;
                }
                Ok(_) => refuse!(
                    "{0} needs a choice: `dreamwalk amend {0} --keep PATH`, `--keep both` or `--edit`",
                    proposal.id
                ),
                Err(why) if terms.skip_outdated => {
                    transaction.left_out.push((proposal.id.clone(), format!("it is outdated: {why}")));
                    continue;
                }
                Err(why) if item.intent(amendment).is_err() => refuse!("cannot amend {}: {why}", proposal.id),
                Err(why) => {
                    refuse!("cannot accept {}, which is outdated: {why}; reject it, or dream again", proposal.id)
                }
            };
            lost += preview.loss.lost.len();
            challenged += usize::from(
                !plan.changes.is_empty()
                    && proposal.lowered.is_none()
                    && proposal.stances.iter().chain(&preview.advice).any(Stance::is_challenge),
            );
            transaction.cautions.extend(
                plan.unverified
                    .iter()
                    .unique()
                    .map(|path| format!("the dream does not say which text of {path} it saw")),
            );
            let is_answered = plan.changes.is_empty()
                || preview.action != proposal.action
                || !amendment.retouches.is_empty()
                || amendment.keep.is_some();
            let closes = proposal
                .members
                .iter()
                .map(|member| member.key.clone())
                .filter(|key| is_answered || amendment.left_out.contains(key))
                .collect();
            let left_out = plan.left_out.iter().map(|(label, why)| format!("left out {label}: {why}"));
            let unused = (!preview.unapplied.is_empty()).then(|| EDIT_UNUSED.into());
            let own = proposal.notices.iter().filter(|_| preview.action == Action::Redact).cloned();
            let notices = own.chain(left_out).chain(unused).collect();
            history.add(&plan);
            decided.push(Decided {
                entry: Entry { closes, forwardings: plan.forwardings, ..entry },
                changes: plan.changes,
                notices,
            });
            live = plan.after;
        }
        let deleted =
            decided.iter().flat_map(|decided| &decided.changes).filter(|change| change.op() == Op::Delete).count();
        let notes = if deleted == 0 {
            0
        } else {
            open.live()?.notes().filter(|note| matches!(open.role(note), Role::Note | Role::Log)).count()
        };
        if deleted * 4 > notes && (decided.len() > 1 || (deleted >= 5 && lost > 0)) {
            transaction
                .cautions
                .push(format!("{deleted} of the {notes} notes in {} would be deleted", open.store.name));
        }
        transaction.shares.push(Share { loaded: loaded.clone(), decided });
    }
    if transaction.decided().count() > 1 {
        transaction.cautions.extend((lost > 0).then(|| format!("{} would be lost", count(lost, "fact"))));
        transaction.cautions.extend((challenged > 0).then(|| format!("a reducer challenges {challenged} of them")));
    }
    Ok(transaction)
}

fn entry_for(item: &Item, transaction: &str, response: &Response) -> Entry {
    let (proposal, open) = (item.proposal(), &item.loaded.open);
    let masked = |text: &Option<String>| {
        text.as_deref().filter(|text| !text.trim().is_empty()).map(|text| secret::mask(text).into_owned())
    };
    let entry = Entry {
        proposal_id: proposal.id.clone(),
        decision: Decision::Accepted,
        action: Some(proposal.action),
        at: Some(open.clock.now()),
        version: Some(FORMAT),
        transaction: transaction.to_owned(),
        dream: item.waiting.dream.id.clone(),
        rule: proposal.origin.to_string(),
        label: proposal.label.clone(),
        targets: proposal.targets.clone(),
        rationale: secret::mask(&proposal.rationale).into_owned(),
        ..Entry::default()
    };
    match response {
        Response::Accept(amendment) => Entry {
            decision: if amendment.amends() { Decision::Amended } else { Decision::Accepted },
            action: Some(amendment.outcome(proposal)),
            proposed_action: entry.action.filter(|proposed| amendment.outcome(proposal) != *proposed),
            label: item.label(amendment),
            amended_rationale: masked(&amendment.rationale),
            note: masked(&amendment.note),
            ..entry
        },
        Response::Reject { note, never } => {
            // "Leave this note alone" is about the note, not the index that points to it.
            let is_index =
                |path| open.live().is_ok_and(|live| live.get(path).is_some_and(|note| open.role(note) == Role::Index));
            let notes = proposal
                .targets
                .iter()
                .filter(|path| *never != Some(Never::Note) || !is_index(path))
                .cloned()
                .collect_vec();
            let targets = if notes.is_empty() { proposal.targets.clone() } else { notes };
            let closes = proposal.members.iter().map(|member| member.key.clone()).collect();
            Entry { decision: Decision::Rejected, note: masked(note), never: *never, closes, targets, ..entry }
        }
    }
}

/// Keeps the reviewer's changes, and leaves the proposal waiting.
pub fn save(item: &Item, amendment: &Amendment) -> Result<()> {
    item.intent(amendment).map_err(|why| Refused(format!("cannot amend {}: {why}", item.proposal().id)))?;
    let notebook = &item.loaded.open.notebook;
    notebook.lock().and_then(|_lock| notebook.write(&amendment_name(&item.proposal().id), amendment))
}
