//! `accept`, `reject`, `amend` and `undo`.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::Exit;
use super::args::{AmendArgs, Picked};
use super::output::Output;
use crate::dream::{Action, Amendment, Refused, refuse};
use crate::note::NotePath;
use crate::note::text::one_line;
use crate::notebook::ledger::Never;
use crate::review::decide::{self, Order, Response, Terms};
use crate::review::transaction::Transaction;
use crate::review::undo::{self, Which};
use crate::review::{Inbox, Item, editor, tally};

fn picked<'a>(inbox: &'a Inbox, picked: &Picked) -> Result<Vec<&'a Item>> {
    if let Some(id) = &picked.dream {
        let (_, dream) = inbox.dream(id)?;
        let items = inbox.items.iter().filter(|item| Arc::ptr_eq(&item.waiting.dream, dream)).collect_vec();
        if items.is_empty() {
            refuse!("nothing is waiting in the dream {}", dream.id);
        }
        return Ok(items);
    }
    let named: Vec<_> = picked.ids.iter().map(|id| inbox.item(id)).try_collect()?;
    Ok(if picked.all {
        inbox.items.iter().collect()
    } else {
        named.into_iter().unique_by(|item| std::ptr::from_ref(*item)).collect()
    })
}

pub fn accept(inbox: &Inbox, which: &Picked, out: Output) -> Result<Exit> {
    let order = |item: &Item| {
        let saved = item.waiting.amendment.clone();
        Order {
            response: Response::Accept(Amendment { note: which.note.clone().or(saved.note.clone()), ..saved }),
            ..Order::accept(item)
        }
    };
    let terms = Terms { is_confirmed: which.yes, skip_outdated: which.all, skip_choices: which.ids.is_empty() };
    print(&decide::decide(&picked(inbox, which)?.into_iter().map(order).collect_vec(), terms)?, out)
}

pub fn reject(inbox: &Inbox, which: &Picked, never: Option<Never>, out: Output) -> Result<Exit> {
    let orders =
        picked(inbox, which)?.into_iter().map(|item| Order::reject(item, which.note.clone(), never)).collect_vec();
    print(&decide::decide(&orders, Terms::default())?, out)
}

pub fn amend(inbox: &Inbox, args: &AmendArgs, out: Output) -> Result<Exit> {
    let item = inbox.item(&args.id)?;
    let (proposal, mut amendment) = (item.proposal(), item.waiting.amendment.clone());
    amendment.rationale = args.rationale.clone().or(amendment.rationale);
    amendment.note = args.note.clone().or(amendment.note);
    match args.keep.as_deref() {
        Some("both") => amendment.choose(proposal, Action::Keep, None),
        Some(written) => {
            let is_meant = |path: &&NotePath| path.as_str() == written.trim_start_matches("./");
            let Some(path) = proposal.targets.iter().find(is_meant) else {
                refuse!("{written} is not one of its notes, which are {}", proposal.targets.iter().join(" and "))
            };
            amendment.choose(proposal, proposal.action, Some(path.clone()));
        }
        None => args.action.into_iter().for_each(|action| amendment.choose(proposal, action, None)),
    }
    if args.drop_edit {
        amendment.retouches.clear();
    }
    for written in &args.without {
        let members = proposal
            .members
            .iter()
            .filter(|member| member.label == *written || member.targets.iter().any(|path| path.as_str() == written))
            .collect_vec();
        if members.is_empty() {
            refuse!("no part of {} is about {written}; `dreamwalk show {0}` lists them", proposal.id);
        }
        amendment.left_out.extend(members.into_iter().map(|member| member.key.clone()));
    }
    if args.edit {
        let plan = item.plan(&amendment).map_err(|why| Refused(format!("cannot amend {}: {why}", proposal.id)))?;
        let editable = item.editable(&plan, &amendment);
        if editable.is_empty() {
            refuse!(
                "{} only deletes, so it has no text to edit; add `--action keep` to edit the note instead",
                proposal.id
            );
        }
        let is_several = proposal.members.len() > 1 || proposal.action == Action::Resolve;
        for note in editable.into_iter().take(if is_several { usize::MAX } else { 1 }) {
            amendment.retouch(&note.path, &note.text, editor::edit(&note, item.line_to_edit(&note))?);
        }
        // Saved first, so that a refusal cannot cost the reviewer their text.
        decide::save(item, &amendment)?;
    }
    if args.pending {
        decide::save(item, &amendment)?;
        return out.either(
            || json!({"saved": proposal.id}),
            || vec![format!("Saved your changes to {0}. `dreamwalk accept {0}` applies them.", proposal.id)],
        );
    }
    print(
        &decide::decide(
            &[Order { response: Response::Accept(amendment), ..Order::accept(item) }],
            Terms { is_confirmed: args.yes, ..Terms::default() },
        )?,
        out,
    )
}

pub fn undo(inbox: &Inbox, id: Option<&str>, out: Output) -> Result<Exit> {
    print(&undo::undo(inbox, id.map_or(Which::Latest, Which::Proposal))?, out)
}

fn print(transaction: &Transaction, out: Output) -> Result<Exit> {
    let notices = || transaction.decided().flat_map(|decided| &decided.notices).unique().cloned();
    let json = || {
        let left_out = transaction.left_out.iter().map(|(id, why)| json!({"id": id, "reason": why}));
        json!({"entries": transaction.decided().map(|decided| &decided.entry).collect_vec(), "left_out": left_out.collect_vec(), "notices": notices().collect_vec()})
    };
    let text = || {
        let done = transaction.decided().map(|decided| {
            let entry = &decided.entry;
            one_line(&format!(
                "{} {} ({} {}): {}",
                entry.decision,
                entry.proposal_id,
                entry.action.unwrap_or_default(),
                entry.label,
                tally::effect([&decided.changes])
            ))
        });
        let next = match transaction.decided().next() {
            None => "Nothing was decided.",
            Some(first) if first.entry.undoes.is_some() => "What was undone is waiting again.",
            Some(_) => "`dreamwalk undo` takes this back.",
        };
        done.chain(transaction.left_out.iter().map(|(id, why)| format!("left out {id}: {why}")))
            .chain(notices())
            .chain([next.into()])
            .collect()
    };
    out.either(json, text)
}
