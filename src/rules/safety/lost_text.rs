//! Text that left the store since the last pass, by nobody's decision.
//!
//! Restoring only ever adds: what was written since the loss stays.

use crate::diff;
use crate::dream::{Base, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::Note;
use crate::note::text::{self, clip, count};
use crate::rules::shared::losses::{self, LostNote};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: losses::RULE_NAME,
    summary: "A note has vanished, or lost much of its text, since the last dream.",
    why: "Agents rewrite and delete their notes without asking. A change that a commit or a decision of yours \
        accounts for is no loss, and neither is text that moved to another note.",
    fix: Some("`restore` brings the old text back, and keeps what was written since. Rejecting it accepts the loss."),
    example: "An agent rewrites a note of twenty lines as one line, and nothing else holds the other nineteen.",
    stores: Stores::All,
    severity: Severity::Error,
    group: Group::Stale,
    ranking: Ranking::batched(
        Harm::Loss,
        4,
        "note",
        "have vanished or lost much of their text since the last pass, by no decision or commit. Rejecting accepts \
        the loss.",
    ),
    check,
};

/// Enough of the lost facts to recognise the note. The diff shows the rest.
const FACTS_QUOTED: usize = 3;

fn check(context: &Context, out: &mut Output) {
    for lost in &context.losses.notes {
        let proposal = restoration(context.pass, lost);
        out.mend(RULE.on(&lost.old.path, &proposal.rationale), proposal);
    }
}

fn restoration(pass: &Pass, lost: &LostNote) -> Proposal {
    let LostNote { old, facts } = lost;
    let path = old.path.clone();
    let (fate, edit) = match pass.live.get(&path) {
        None => ("has vanished", Edit::Create { path, text: old.text.clone() }),
        Some(now) => (
            "has lost much of its text",
            Edit::Rewrite { path, base: Base::Known(now.hash()), text: with_both(old, now) },
        ),
    };
    let rationale = format!(
        "{} {fate} since the last pass, by no decision or commit, and it had {} that no other note holds. \
        Rejecting accepts the loss.",
        old.path,
        count(facts.len(), "fact")
    );
    let quotes = facts
        .iter()
        .take(FACTS_QUOTED)
        .map(|fact| Evidence::on(&old.path, format!("gone: “{}”", clip(&fact.text, 160))));
    Proposal { lasting: true, ..lost.proposal(&rationale).editing([edit]).backed(Confidence::High, quotes) }
}

/// The old lines back in their places, and all that was written since.
fn with_both(old: &Note, now: &Note) -> String {
    let with_header = if now.header().is_some() { now } else { old };
    let header = text::append_lines(&with_header.text[..with_header.body_start()], "");
    let lines: String = diff::lines(old.body(), now.body()).into_iter().map(|line| line.text + "\n").collect();
    header + &text::with_line_ends_of(if now.text.contains('\n') { &now.text } else { &old.text }, &lines)
}
