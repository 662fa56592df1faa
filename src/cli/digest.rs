//! What `dream` prints about its passes.
//!
//! The JSON has every proposal. The text, with the announcement, fits in [`MOST_LINES`] however many stores there are:
//! a few stores get a heading each, and the lines that remain are shared out among their proposals.

use itertools::Itertools;
use serde_json::{Value, json};

use super::proposal;
use crate::dream::Proposal;
use crate::note::text::{clip, count};
use crate::pipeline::Digest;
use crate::store::Problem;
use crate::workspace::OpenStore;

/// The first line, which is printed before the passes begin.
pub const ANNOUNCEMENT: &str = "Running memory consolidation (dream).";

/// The text is meant to be taken in at a glance. `list` has the rest.
const MOST_LINES: usize = 15;

/// The stores after this many are summed up in one line, which leaves room for proposals.
const MOST_HEADINGS: usize = 5;

/// Each store may have a closing line of its own, and they must not crowd out the rest.
const MOST_CLOSING_LINES: usize = 2;

/// The names of the stores with nothing to propose are clipped to this width, since `--everywhere` can find many.
const QUIET_NAMES_WIDTH: usize = 200;

/// The result of the pass over one store.
pub struct StoreDigest<'a> {
    pub open: &'a OpenStore,
    pub digest: Digest,
}

impl StoreDigest<'_> {
    fn proposals(&self) -> Vec<&Proposal> {
        self.digest.dreams().flat_map(|dream| &dream.proposals).collect()
    }

    fn has_news(&self) -> bool {
        self.digest.dreams().next().is_some() || !self.digest.asides().is_empty()
    }
}

pub fn as_json(stores: &[StoreDigest], problems: &[Problem]) -> Value {
    json!({"dreams": stores.iter().map(store_json).collect_vec(), "problems": problems})
}

fn store_json(StoreDigest { open, digest }: &StoreDigest) -> Value {
    let mut proposals = Vec::new();
    for dream in digest.dreams() {
        proposals.extend(dream.proposals.iter().map(|proposal| proposal::as_json(open, dream, proposal)));
    }
    json!({
        "store": open.store.root.to_string_lossy(),
        "kind": open.store.kind,
        "dream": digest.dreams().next().map(|dream| &dream.id),
        "is_new": digest.is_new,
        "proposals": proposals,
        "held_back": digest.held_back,
        "files_left": digest.files_left,
        "dropped": digest.dropped,
        "invented_evidence": digest.invented,
        "refused": digest.refused,
        "usage": digest.usage,
        "remarks": digest.remarks,
        "result": digest.closing_line,
    })
}

/// The lines that follow the announcement.
pub fn as_text(stores: &[StoreDigest]) -> Vec<String> {
    let (with_news, quiet): (Vec<_>, Vec<_>) = stores.iter().partition(|store| store.has_news());
    let (listed, unlisted) = with_news.split_at(with_news.len().min(MOST_HEADINGS));
    let footer = footer(stores, unlisted, &quiet);
    let lines_taken = ANNOUNCEMENT.lines().count() + listed.len() + footer.len();
    let mut lines = listing(listed, MOST_LINES.saturating_sub(lines_taken));
    lines.extend(footer);
    lines
}

/// A heading for each store, with `room` proposals in all. What one store leaves of its share goes to those after it.
fn listing(stores: &[&StoreDigest], room: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut proposals_listed = 0;
    for (index, store) in stores.iter().enumerate() {
        lines.push(heading(store));
        let stores_left = stores.len() - index;
        let share = (room - proposals_listed).div_ceil(stores_left);
        for proposal in store.proposals().iter().take(share) {
            proposals_listed += 1;
            lines.push(format!("{proposals_listed:>3}. {}", proposal::as_line(proposal)));
        }
    }
    lines
}

fn heading(store: &StoreDigest) -> String {
    let mut parts = vec![count_by_action(&store.proposals())];
    parts.extend(store.digest.asides());
    format!("{}: {}", store.open.store.name, parts.join("; "))
}

/// "3 proposals (2 merge, 1 prune)"
fn count_by_action(proposals: &[&Proposal]) -> String {
    if proposals.is_empty() {
        return "no proposals".into();
    }
    let mut counts = Vec::new();
    for action in proposals.iter().map(|proposal| proposal.action).unique() {
        let times = proposals.iter().filter(|proposal| proposal.action == action).count();
        counts.push(format!("{times} {action}"));
    }
    format!("{} ({})", count(proposals.len(), "proposal"), counts.join(", "))
}

/// The lines below the listing: the stores that got no heading, what to do next, and the closing lines.
fn footer(all: &[StoreDigest], unlisted: &[&StoreDigest], quiet: &[&StoreDigest]) -> Vec<String> {
    let mut lines = Vec::new();
    if !unlisted.is_empty() {
        let proposals = unlisted.iter().map(|store| store.proposals().len()).sum();
        lines.push(format!("{} in {}.", count(proposals, "more proposal"), count(unlisted.len(), "other store")));
    }
    if !quiet.is_empty() {
        let names = quiet.iter().map(|store| &store.open.store.name).join(", ");
        lines.push(format!("Nothing to propose in {}.", clip(&names, QUIET_NAMES_WIDTH)));
    }
    if all.iter().any(|store| store.digest.dreams().next().is_some()) {
        lines.push("No note was changed. Review with `dreamwalk`, or `dreamwalk list`.".into());
    }
    lines.extend(all.iter().filter_map(|store| store.digest.closing_line.clone()).take(MOST_CLOSING_LINES));
    lines
}
