//! `report`: one dream as Markdown, or every dream in which something waits.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::exit::Exit;
use super::output::Output;
use crate::dream::Dream;
use crate::note::text::count;
use crate::review::Inbox;
use crate::review::report::{self, Rows};

#[derive(Serialize)]
struct Report<'a> {
    /// The dream's id.
    dream: &'a str,
    markdown: String,
}

pub fn run(inbox: &Inbox, dream_id: Option<&str>, out: Output) -> Result<Exit> {
    let dreams = match dream_id {
        Some(id) => vec![inbox.dream(id)?],
        None => inbox.dreams().filter(|(_, dream)| has_waiting_proposal(inbox, dream)).collect_vec(),
    };
    let mut reports = Vec::new();
    for (loaded, dream) in dreams {
        reports.push(Report { dream: &dream.id, markdown: report::markdown(inbox, loaded, dream, Rows::Table) });
    }
    out.print(|| json!({"reports": reports}), || as_text(inbox, &reports));
    Ok(Exit::Done)
}

fn has_waiting_proposal(inbox: &Inbox, dream: &Arc<Dream>) -> bool {
    inbox.items.iter().any(|item| Arc::ptr_eq(&item.waiting.dream, dream))
}

fn as_text(inbox: &Inbox, reports: &[Report]) -> Vec<String> {
    if reports.is_empty() {
        let stores = count(inbox.stores.len(), "store");
        return vec![format!("Nothing is waiting in {stores}; name a dream to report on it.")];
    }
    reports.iter().map(|report| report.markdown.clone()).collect()
}
