//! `undo`: taking back the latest transaction, or the decision on one proposal.

use anyhow::Result;

use super::exit::Exit;
use super::output::Output;
use super::receipt;
use crate::review::Inbox;
use crate::review::undo::{self, Which};

pub fn run(inbox: &Inbox, proposal_id: Option<&str>, out: Output) -> Result<Exit> {
    let which = match proposal_id {
        Some(id) => Which::Proposal(id),
        None => Which::Latest,
    };
    receipt::print(&undo::undo(inbox, which)?, out);
    Ok(Exit::Done)
}
