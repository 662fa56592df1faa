//! Keeping the `review_status` of every manifest in line with the ledger, in our dreams and in the agent's.
//!
//! The value is replaced in the manifest's text, so no other byte of the file changes.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use itertools::Itertools;
use regex::Regex;

use super::foreign;
use crate::dream::Dream;
use crate::note::text::pattern;
use crate::notebook::disk;
use crate::notebook::dreams::{self, MANIFEST, Retired};
use crate::notebook::ledger::Ledger;
use crate::store::read_bytes;
use crate::workspace::OpenStore;

/// The key with its value. The group holds all that comes before the value.
static STATUS_FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"([{,]\s*"review_status"\s*:\s*")[^"]*""#));

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum ReviewStatus {
    /// At least one proposal waits.
    Pending,
    Accepted,
    Rejected,
    /// Some proposals were accepted, and the others rejected.
    Partial,
    /// A later dream took over before every proposal was decided.
    Superseded,
}

pub fn settle(open: &OpenStore) -> Result<()> {
    // Dreams that cannot be read are reported when the inbox is read, so they are only skipped here.
    let mut ignored_problems = Vec::new();
    let (ours, other_folders) = open.shelf()?.read(&mut ignored_problems);
    let retired = dreams::retired(&open.notebook)?;
    let foreign = foreign::read_all(open, &other_folders, &mut ignored_problems);
    for dream in ours.iter().chain(&foreign) {
        if let Some(status) = status_of(dream, &open.ledger, &retired) {
            write_status(&dream.folder.join(MANIFEST), status)?;
        }
    }
    Ok(())
}

/// `None` if nothing waits, and yet no decision was made in this dream.
fn status_of(dream: &Dream, ledger: &Ledger, retired: &Retired) -> Option<ReviewStatus> {
    if dream.proposals.iter().any(|proposal| dreams::is_pending(proposal, dream, ledger, retired)) {
        return Some(ReviewStatus::Pending);
    }
    if dream.proposals.iter().any(|proposal| ledger.decision_in(dream, &proposal.id).is_none()) {
        return Some(ReviewStatus::Superseded);
    }
    let decisions = ledger.standing().map(|(_, entry)| entry).filter(|entry| entry.dream == dream.id).collect_vec();
    let accepted = decisions.iter().filter(|entry| entry.is_applied()).count();
    if decisions.is_empty() {
        None
    } else if accepted == decisions.len() {
        Some(ReviewStatus::Accepted)
    } else if accepted == 0 {
        Some(ReviewStatus::Rejected)
    } else {
        Some(ReviewStatus::Partial)
    }
}

fn write_status(manifest: &Path, status: ReviewStatus) -> Result<()> {
    let old_text = String::from_utf8(read_bytes(manifest)?)?;
    let new_text = STATUS_FIELD.replace(&old_text, format!("${{1}}{status}\""));
    if new_text != old_text {
        disk::write(manifest, new_text.as_bytes(), disk::mode_of(manifest))?;
    }
    Ok(())
}
