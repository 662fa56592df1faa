//! A dream as Markdown, to read whole or to paste into a pull request.
//!
//! Every report has the same sections, even empty ones. Making one writes nothing.

use itertools::Itertools;

use super::decide::{self, Order, Terms};
use super::{Inbox, Item, LoadedStore, tally};
use crate::dream::{Dream, Proposal};
use crate::note::text::{count, one_line, table_cell};

const TABLE_HEAD: &str = "| Action | Notes | Confidence | State | Why |\n|---|---|---|---|---|";

/// A batch can have hundreds of targets and pieces of evidence. The report names this many, and counts the rest.
const MOST_TARGETS: usize = 4;
const MOST_EVIDENCE: usize = 8;

/// How the dispositions are laid out. A table needs a renderer, and a list reads well without one.
#[derive(Clone, Copy)]
pub enum Rows {
    Table,
    List,
}

/// What is proposed for some notes, and what has become of that.
struct Disposition<'a> {
    action: String,
    notes: String,
    confidence: String,
    state: String,
    why: &'a str,
}

impl Disposition<'_> {
    fn table_row(&self) -> String {
        let cells = [self.action.as_str(), &self.notes, &self.confidence, &self.state, self.why];
        format!("| {} |", cells.map(table_cell).join(" | "))
    }

    fn list_item(&self) -> String {
        let Self { action, notes, confidence, state, why } = self;
        format!("**{action}** {notes} ({confidence}, {state}): {why}")
    }
}

pub fn markdown(inbox: &Inbox, loaded: &LoadedStore, dream: &Dream, rows: Rows) -> String {
    let in_store = inbox.items.iter().filter(|item| item.loaded.open.store.root == loaded.open.store.root);
    let waiting = in_store.filter(|item| item.waiting.dream.id == dream.id).collect_vec();
    let parts = [
        heading(loaded, dream),
        section("Dispositions", &dispositions(loaded, dream, &waiting, rows)),
        section("Evidence", &dream.proposals.iter().map(evidence).join("\n\n")),
        section("Fallbacks", &bullets(&fallbacks(dream))),
        section("Remarks", &bullets(&dream.remarks)),
        section("Predicted effect", &bullets(&predicted_effect(&waiting))),
    ];
    parts.join("\n\n") + "\n"
}

fn heading(loaded: &LoadedStore, dream: &Dream) -> String {
    let store = &loaded.open.store;
    let author =
        if dream.provider.is_empty() { dream.maker() } else { format!("{} ({})", dream.maker(), dream.provider) };
    let heading = format!(
        "# Dream report — {}\n\n{} store `{}`, {}, by {author}. {}",
        dream.id,
        store.kind,
        store.name,
        dream.created_at.strftime("%F %R UTC"),
        one_line(&dream.summary)
    );
    heading.trim_end().to_owned()
}

fn dispositions(loaded: &LoadedStore, dream: &Dream, waiting: &[&Item], rows: Rows) -> String {
    let dispositions = dream.proposals.iter().map(|proposal| Disposition {
        action: proposal.action.to_string(),
        notes: target_list(proposal),
        confidence: proposal.confidence.to_string(),
        state: state(proposal, loaded, dream, waiting),
        why: &proposal.rationale,
    });
    match rows {
        Rows::Table => {
            let mut lines = vec![TABLE_HEAD.to_owned()];
            lines.extend(dispositions.map(|disposition| disposition.table_row()));
            lines.join("\n")
        }
        Rows::List => bullets(&dispositions.map(|disposition| disposition.list_item()).collect_vec()),
    }
}

fn target_list(proposal: &Proposal) -> String {
    let mut names = proposal.targets.iter().take(MOST_TARGETS).map(|path| format!("`{path}`")).collect_vec();
    if proposal.targets.len() > MOST_TARGETS {
        names.push(format!("{} more", proposal.targets.len() - MOST_TARGETS));
    }
    names.join(", ")
}

/// A proposal that neither waits in this dream nor was decided has been taken over by a later dream.
fn state(proposal: &Proposal, loaded: &LoadedStore, dream: &Dream, waiting: &[&Item]) -> String {
    if waiting.iter().any(|item| item.proposal().id == proposal.id) {
        return "pending".into();
    }
    match loaded.open.ledger.decision_in(dream, &proposal.id) {
        Some(entry) => entry.verb(),
        None => "taken over".into(),
    }
}

/// One proposal's part of the Evidence section.
fn evidence(proposal: &Proposal) -> String {
    let mut lines = Vec::new();
    for evidence in proposal.evidence.iter().take(MOST_EVIDENCE) {
        match evidence.place() {
            Some(place) => lines.push(format!("`{place}` {}", evidence.text)),
            None => lines.push(evidence.text.clone()),
        }
    }
    if proposal.evidence.len() > MOST_EVIDENCE {
        lines.push(format!("and {} more", proposal.evidence.len() - MOST_EVIDENCE));
    }
    for request in &proposal.preserve {
        lines.push(format!("To preserve: {request}"));
    }
    for stance in &proposal.stances {
        lines.push(format!("**{}** {}s: {}", stance.angle, stance.stance, stance.reason));
    }
    format!("### {} {}\n\n{}", proposal.action, one_line(&proposal.label), bullets(&lines))
}

/// The proposals that the gate lowered to a safer action, and those that it dropped.
fn fallbacks(dream: &Dream) -> Vec<String> {
    let mut lines = Vec::new();
    for Proposal { lowered, label, action, .. } in &dream.proposals {
        if let Some(lowered) = lowered {
            lines.push(format!("{} of {label} was lowered to {action}: {}", lowered.from, lowered.reason));
        }
    }
    for dropped in &dream.dropped {
        let targets = dropped.targets.iter().join(", ");
        lines.push(format!("{} of {targets} was dropped: {}", dropped.action, dropped.reason));
    }
    lines
}

/// What accepting all that waits would do, or why that cannot be worked out.
fn predicted_effect(waiting: &[&Item]) -> Vec<String> {
    let orders = waiting.iter().map(|item| Order::accept(item)).collect_vec();
    let terms = Terms { is_confirmed: true, skip_outdated: true, skip_choices: true };
    let transaction = match decide::prepare(&orders, terms) {
        Ok(transaction) => transaction,
        Err(cause) => return vec![format!("{cause:#}")],
    };
    let proposals = count(transaction.decisions().count(), "pending proposal");
    let effect = tally::effect(transaction.changes());
    let mut lines = vec![format!("Accepting the {proposals} that can be applied now: {effect}.")];
    lines.extend(transaction.cautions);
    lines
}

fn section(title: &str, body: &str) -> String {
    format!("## {title}\n\n{body}")
}

fn bullets(lines: &[String]) -> String {
    if lines.is_empty() {
        return "None.".into();
    }
    lines.iter().map(|line| format!("- {}", one_line(line))).join("\n")
}
