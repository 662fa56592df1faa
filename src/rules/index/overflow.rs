//! An index that is too long to load whole.
//!
//! Missing and repeated lines are mended in the same proposal, since they change how many lines have to move.

use itertools::Itertools;

use crate::dream::{Action, Confidence, Evidence, Finding, Group, IndexEdit, Proposal, Severity};
use crate::kinds::memory::{fit, load};
use crate::note::text::{Span, clip, count};
use crate::note::{Hash, Note};
use crate::rules::shared::memory::{Memory, RepeatedEntry, listing_proposal};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "index-overflow",
    summary: "The index is over its limit, so its last lines never load.",
    why: "Claude Code gives the agent 200 lines and 25,000 characters of `MEMORY.md`, and drops the rest.",
    fix: Some(
        "`reindex` moves lines word for word into second indexes, until the first one loads whole with room to spare.",
    ),
    example: "`MEMORY.md` has 230 lines, so the agent never hears of the last 30 notes.",
    stores: Stores::Memory,
    severity: Severity::Error,
    group: Group::Format,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

/// How many of the lines that do not load the finding names.
const MOST_NAMED: usize = 30;
/// How many of them the proposal quotes.
const MOST_QUOTED: usize = 50;
const LINES_STOP_LOADING: &str =
    "The lines that move stop loading when a session starts; every note stays reachable through a pointer.";

/// A line that does not load.
struct CutLine {
    number: usize,
    span: Span,
}

fn check(context: &Context, out: &mut Output) {
    let Some(memory @ Memory { index: Some(index), listing, .. }) = &context.memory else { return };
    let Some(cut_at) = listing.cut_at() else { return };
    let mut cut = load::loaded_lines(index).map(|(number, span)| CutLine { number, span }).collect_vec();
    cut.retain(|line| line.number >= cut_at && !index.at(&line.span).trim().is_empty());
    out.find(finding(index, &cut));

    let listings = listing.unlisted.iter().map(|note| listing_proposal(note));
    let mends = listings.chain(listing.repeated.iter().map(RepeatedEntry::proposal)).collect_vec();
    let leaving = to_be_extracted(context.pass, index, memory);
    if !mends.is_empty() || !fit::fits_without(index, &leaving) {
        out.propose(fitting(index, &cut, mends, leaving));
    }
}

fn finding(index: &Note, cut: &[CutLine]) -> Finding {
    let mut names = cut.iter().take(MOST_NAMED).map(|line| name_of(index, line)).collect_vec();
    if cut.len() > MOST_NAMED {
        names.push(format!("and {} more", cut.len() - MOST_NAMED));
    }
    let lines = count(cut.len(), "line");
    let message = format!("it uses {}, so {lines} from here on never load: {}", load::measure(index), names.join(", "));
    RULE.at(index, cut.first().map_or(0, |line| line.span.start), message)
}

fn name_of(index: &Note, line: &CutLine) -> String {
    match index.links_in(&line.span).first() {
        Some(link) => index.at(&link.target).to_owned(),
        None => clip(index.at(&line.span), 40),
    }
}

/// The blocks of facts that can move into notes, and that the reviewer has not chosen to keep.
fn to_be_extracted(pass: &Pass, index: &Note, memory: &Memory) -> Vec<Hash> {
    let mut leaving = Vec::new();
    for extraction in &memory.inline.extractions {
        if extraction.proposal().is_some_and(|proposal| !pass.declined.closed.contains(proposal.id.as_str())) {
            leaving.extend(extraction.items.iter().map(|item| item.hash(index)));
        }
    }
    leaving
}

fn fitting(index: &Note, cut: &[CutLine], mends: Vec<Proposal>, leaving: Vec<Hash>) -> Proposal {
    let mut rationale = format!(
        "The index uses {}, so its last {} never reach the agent. \
        Lines move word for word into second-level indexes until it loads whole.",
        load::measure(index),
        count(cut.len(), "line")
    );
    if !mends.is_empty() {
        rationale += &format!(" It also mends {}.", count(mends.len(), "missing or repeated line"));
    }
    let evidence = cut.iter().take(MOST_QUOTED).map(|line| Evidence {
        line: Some(line.number),
        ..Evidence::on(&index.path, format!("does not load: {}", clip(index.at(&line.span), 100)))
    });
    let mut proposal = Proposal::new(Action::Reindex, &[&index.path], &index.text, rationale)
        .labelled(format!("fit {}", index.path))
        .editing([IndexEdit::Fit { leaving }.into()])
        .backed(Confidence::High, evidence)
        .with_notice(LINES_STOP_LOADING);
    proposal.members.extend(mends.into_iter().flat_map(|mend| mend.members));
    proposal
}
