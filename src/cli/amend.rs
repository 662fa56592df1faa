//! `amend`: accepting a proposal with the reviewer's changes, or only saving them.
//!
//! The flags add to the amendment that is already saved. Text from the editor is saved before anything is decided, so
//! that a refusal cannot cost the reviewer their work.

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::args::AmendArgs;
use super::exit::Exit;
use super::output::Output;
use super::{diffs, receipt};
use crate::dream::{Action, Amendment, Member, Proposal, Refused, refuse};
use crate::review::decide::{self, Order, Terms};
use crate::review::{Inbox, Item, editor};

const MOST_PARTS_NAMED: usize = 12;

pub fn run(inbox: &Inbox, args: &AmendArgs, out: Output) -> Result<Exit> {
    let item = inbox.item(&args.id)?;
    let mut amendment = item.waiting.amendment.clone();
    apply_flags(args, item.proposal(), &mut amendment)?;
    if !args.hunk.is_empty() {
        let [_, others] = diffs::picked_and_other_hunks(&item.hunks(&amendment)?, &args.hunk)?;
        amendment.hunks_left_out = others;
    }
    if args.edit {
        edit_texts(item, &mut amendment)?;
    }
    if args.pending {
        decide::save(item, &amendment)?;
        print_saved(&item.proposal().id, &amendment, out);
    } else {
        let order = Order::accept_with(item, amendment);
        let terms = Terms { is_confirmed: args.yes, ..Terms::default() };
        receipt::print(&decide::decide(&[order], terms)?, out);
    }
    Ok(Exit::Done)
}

/// Makes every change that needs no editor.
fn apply_flags(args: &AmendArgs, proposal: &Proposal, amendment: &mut Amendment) -> Result<()> {
    if let Some(rationale) = &args.rationale {
        amendment.rationale = Some(rationale.clone());
    }
    if let Some(note) = &args.note {
        amendment.note = Some(note.clone());
    }
    if let Some(side) = &args.keep {
        keep_side(side, proposal, amendment)?;
    } else if let Some(action) = args.action {
        amendment.choose(proposal, action, None);
    }
    if args.drop_edit {
        amendment.retouches.clear();
    }
    for name in &args.without {
        leave_out(name, proposal, amendment)?;
    }
    Ok(())
}

/// Settles a conflict. `side` is the path of the note that is right, or "both".
fn keep_side(side: &str, proposal: &Proposal, amendment: &mut Amendment) -> Result<()> {
    if side == "both" {
        amendment.choose(proposal, Action::Keep, None);
        return Ok(());
    }
    let Some(path) = proposal.targets.iter().find(|path| path.is_written_as(side)) else {
        refuse!("{side} is not one of its notes, which are {}", proposal.targets.iter().join(" and "));
    };
    amendment.choose(proposal, proposal.action, Some(path.clone()));
    Ok(())
}

/// Leaves out the members of a batch that have `name` as their label, or as the path of one of their notes.
fn leave_out(name: &str, proposal: &Proposal, amendment: &mut Amendment) -> Result<()> {
    let members = proposal.members.iter().filter(|member| is_named(member, name)).collect_vec();
    if members.is_empty() {
        let parts = proposal.members.iter().map(|member| &member.label).unique().take(MOST_PARTS_NAMED).join(", ");
        refuse!("no part of {} is about {name}; its parts include {parts}", proposal.id);
    }
    amendment.left_out.extend(members.iter().map(|member| member.key.clone()));
    Ok(())
}

fn is_named(member: &Member, name: &str) -> bool {
    member.label == name || member.targets.iter().any(|path| path.is_written_as(name))
}

/// Opens the editor on each note of a batch or a conflict, and on the first note of any other proposal.
fn edit_texts(item: &Item, amendment: &mut Amendment) -> Result<()> {
    let proposal = item.proposal();
    let id = &proposal.id;
    let plan = item.plan(amendment).map_err(|why| Refused(format!("cannot amend {id}: {why}")))?;
    let mut notes = item.editable(&plan, amendment);
    if notes.is_empty() {
        refuse!("{id} only deletes, so it has no text to edit; add `--action keep` to edit the note instead");
    }
    let is_batch_or_conflict = proposal.members.len() > 1 || proposal.action == Action::Resolve;
    if !is_batch_or_conflict {
        notes.truncate(1);
    }
    for note in notes {
        let edited = editor::edit(&note, item.line_to_edit(&note))?;
        amendment.retouch(&note.path, &note.text, edited.clone());
        decide::save(item, amendment).map_err(|cause| editor::rescue(&note.path, &edited, cause))?;
    }
    Ok(())
}

fn print_saved(id: &str, amendment: &Amendment, out: Output) {
    let message = if amendment.amends() || amendment.note.is_some() {
        format!("Saved your changes to {id}. `dreamwalk accept {id}` applies them.")
    } else {
        format!("{id} waits as it was proposed, with no change of yours.")
    };
    out.print(|| json!({"saved": id}), || vec![message]);
}
