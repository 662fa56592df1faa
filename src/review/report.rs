//! A dream as Markdown, to read whole or to paste into a pull request.

use itertools::Itertools;

use super::decide::{self, Order, Terms};
use super::{Inbox, LoadedStore, tally};
use crate::dream::{Dream, Proposal};
use crate::note::text::{count, one_line, table_cell};

const TABLE_HEAD: &str = "| Action | Notes | Confidence | State | Why |\n|---|---|---|---|---|";
const MOST_EVIDENCE: usize = 8;

/// How the dispositions are laid out. A table needs a renderer.
#[derive(Clone, Copy)]
pub enum Rows {
    Table,
    List,
}

pub fn markdown(inbox: &Inbox, loaded: &LoadedStore, dream: &Dream, rows: Rows) -> String {
    let store = &loaded.open.store;
    let waiting = inbox
        .items
        .iter()
        .filter(|item| item.waiting.dream.id == dream.id && item.loaded.open.store.root == store.root)
        .collect_vec();
    let state = |proposal: &Proposal| match loaded.open.ledger.decision(&proposal.id, dream.ledger_length) {
        _ if waiting.iter().any(|item| item.proposal().id == proposal.id) => "pending".to_owned(),
        Some(entry) => entry.decision.to_string(),
        None => "taken over".to_owned(),
    };
    let row = |proposal: &Proposal| {
        let targets = proposal
            .targets
            .iter()
            .take(4)
            .map(|path| format!("`{path}`"))
            .chain((proposal.targets.len() > 4).then(|| format!("{} more", proposal.targets.len() - 4)));
        let (action, confidence) = (proposal.action.to_string(), proposal.confidence.to_string());
        [action, targets.collect_vec().join(", "), confidence, state(proposal), proposal.rationale.clone()]
    };
    let cells = dream.proposals.iter().map(row);
    let dispositions = match rows {
        Rows::Table => {
            let lines = cells.map(|cells| format!("| {} |", cells.iter().map(|cell| table_cell(cell)).join(" | ")));
            [TABLE_HEAD.to_owned()].into_iter().chain(lines).join("\n")
        }
        Rows::List => bullets(cells.map(|[action, notes, confidence, state, why]| {
            format!("**{action}** {notes} ({confidence}, {state}): {why}")
        })),
    };
    let lowered = dream.proposals.iter().filter_map(|proposal| {
        let lowered = proposal.lowered.as_ref()?;
        Some(format!("{} of {} was lowered to {}: {}", lowered.from, proposal.label, proposal.action, lowered.reason))
    });
    let dropped = dream.dropped.iter().map(|dropped| {
        format!("{} of {} was dropped: {}", dropped.action, dropped.targets.iter().join(", "), dropped.reason)
    });
    let orders = waiting.iter().map(|item| Order::accept(item)).collect_vec();
    let effect =
        decide::prepare(&orders, Terms { is_confirmed: true, skip_outdated: true, skip_choices: true }).map(|all| {
            let head = format!(
                "Accepting the {} that can be applied now: {}.",
                count(all.decided().count(), "pending proposal"),
                tally::effect(all.changes())
            );
            [head].into_iter().chain(all.cautions).collect_vec()
        });
    let sections = [
        ("Dispositions", dispositions),
        ("Evidence", dream.proposals.iter().map(evidence).join("\n\n")),
        ("Fallbacks", bullets(lowered.chain(dropped))),
        ("Remarks", bullets(dream.remarks.iter().cloned())),
        ("Predicted effect", bullets(effect.unwrap_or_else(|cause| vec![format!("{cause:#}")]).into_iter())),
    ];
    let by = if dream.provider.is_empty() {
        dream.generator.to_string()
    } else {
        format!("{} ({})", dream.generator, dream.provider)
    };
    let head = format!(
        "# Dream report — {}\n\n{} store `{}`, {}, by {by}. {}",
        dream.id,
        store.kind,
        store.name,
        dream.created_at.strftime("%F %R UTC"),
        one_line(&dream.summary)
    );
    [head.trim_end().to_owned()]
        .into_iter()
        .chain(sections.into_iter().map(|(title, body)| format!("## {title}\n\n{body}")))
        .join("\n\n")
        + "\n"
}

fn bullets(lines: impl Iterator<Item = String>) -> String {
    Some(lines.map(|line| format!("- {}", one_line(&line))).join("\n"))
        .filter(|list| !list.is_empty())
        .unwrap_or("None.".into())
}

fn evidence(proposal: &Proposal) -> String {
    let evidence =
        proposal.evidence.iter().take(MOST_EVIDENCE).map(|evidence| {
            evidence.place().map_or(evidence.text.clone(), |place| format!("`{place}` {}", evidence.text))
        });
    let more = proposal.evidence.len().checked_sub(MOST_EVIDENCE + 1).map(|more| format!("and {} more", more + 1));
    let preserve = proposal.preserve.iter().map(|wish| format!("To preserve: {wish}"));
    let stances =
        proposal.stances.iter().map(|stance| format!("**{}** {}s: {}", stance.angle, stance.stance, stance.reason));
    format!(
        "### {} {}\n\n{}",
        proposal.action,
        one_line(&proposal.label),
        bullets(evidence.chain(more).chain(preserve).chain(stances))
    )
}
