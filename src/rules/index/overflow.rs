//! An index that is too long to load whole.
//!
//! Missing and repeated lines are mended in the same proposal, since they change how many lines have to move.

use itertools::Itertools;

use crate::dream::{Action, Confidence, Edit, Evidence, Finding, Group, IndexEdit, Proposal, Severity};
use crate::kinds::memory::items::items;
use crate::kinds::memory::need::{Need, Needs};
use crate::kinds::memory::{fit, load, unloading};
use crate::note::outline::list_marker;
use crate::note::text::{Span, clip, count};
use crate::note::{Hash, Note};
use crate::rules::shared::memory::{Memory, RepeatedEntry, listing_proposal, rehearse};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "index-overflow",
    summary: "The index is over its limit, so its last lines never load.",
    why: "Claude Code gives the agent 200 lines and 25,000 characters of `MEMORY.md`, and drops the rest.",
    fix: Some(
        "`reindex` moves lines word for word into second indexes, until the first one loads whole. Finished work goes \
        first, then dated logs and project notes. Rules, warnings and open work stay, unless they alone are too many. \
        If whole sections with a rule in them, or half of a short section, would have to go, nothing is proposed: ask \
        your agent to rewrite the index. Prose moves only with `--strict` or `--rule`.",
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
/// A section with this many lines has to be cut somewhere.
const LINES_OF_A_LONG_SECTION: usize = 40;
const STAYS_REACHABLE: &str = "Every note stays reachable through a pointer.";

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

    let listings = listing
        .unlisted
        .iter()
        .filter(|note| !memory.left_out.contains_key(&note.path))
        .map(|note| listing_proposal(note));
    let mends = listings.chain(listing.repeated.iter().map(RepeatedEntry::proposal)).collect_vec();
    let leaving = to_be_extracted(context.pass, index, memory);
    // Where extracting is enough, missing lines wait for the room that it makes.
    if !fit::fits_without(index, &leaving) {
        let proposal = fitting(index, &cut, mends, leaving.clone());
        if let Some(confidence) = confidence(context.pass, index, &proposal, &leaving) {
            out.propose(Proposal { confidence, ..proposal });
        }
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
        let is_declined = pass.declined.closed.contains(extraction.proposal().id.as_str());
        if !is_declined {
            leaving.extend(extraction.topic.items.iter().map(|item| item.hash(index)));
        }
    }
    leaving
}

fn fitting(index: &Note, cut: &[CutLine], mends: Vec<Proposal>, leaving: Vec<Hash>) -> Proposal {
    // Counts would be out of date after any other decision, so they are left to the preview.
    let mut rationale = "The index is over its limit, so its last lines never reach the agent. \
        The least needed lines move word for word into second-level indexes"
        .to_owned();
    rationale += if leaving.is_empty() {
        ", until it loads whole."
    } else {
        ". It loads whole once the `extract` is accepted too."
    };
    if !mends.is_empty() {
        rationale += " It also mends the lines that are missing or repeated.";
    }
    let evidence = cut.first().map(|line| Evidence::quoting(index, &line.span));
    let mut proposal = Proposal::new(Action::Reindex, &[&index.path], &index.text, rationale)
        .labelled(format!("fit {}", index.path))
        .editing([IndexEdit::Fit { leaving }.into()])
        .backed(Confidence::Low, evidence)
        .with_notice(STAYS_REACHABLE);
    proposal.members.extend(mends.into_iter().flat_map(|mend| mend.members));
    proposal
}

/// By the most needed line that would stop loading. `None` unless the index would get shorter, and then fit.
fn confidence(pass: &Pass, index: &Note, proposal: &Proposal, leaving: &[Hash]) -> Option<Confidence> {
    let mut edits = Vec::new();
    for edit in proposal.edits() {
        if let Edit::Index { change } = edit {
            edits.push(change.clone());
        }
    }
    let after = rehearse(pass, &edits);
    let (shortened, load_after) = pass.kind.load(&after)?;
    if load_after.fullness() >= load::measure(index).fullness() || !fit::fits_without(shortened, leaving) {
        return None;
    }
    let needs = Needs::of(pass.live, index);
    let displaced = unloading::displaced(index, pass.live, &after);
    if is_torn(index, shortened, &needs) || (!pass.options.asks_for_every_fix() && is_mostly_prose(index, &displaced)) {
        return None;
    }
    let most_needed = displaced.iter().map(|line| needs.at(line)).max();
    Some(match most_needed {
        None | Some(Need::Finished | Need::Log(_)) => Confidence::High,
        Some(Need::Stays(_)) => Confidence::Low,
        Some(_) => Confidence::Med,
    })
}

/// A second index is a place for a list. Prose that is cut off at the limit needs a writer, and not another file.
fn is_mostly_prose(index: &Note, lines: &[Span]) -> bool {
    let is_prose = |line: &&Span| {
        let is_item = list_marker(index.at(line)).is_some() || !index.links_in(line).is_empty();
        !is_item && index.outline().heading_at(line.start).is_none()
    };
    lines.iter().filter(is_prose).count() * 2 > lines.len()
}

/// Whether whole sections with a rule in them, or half of a short section, would go into one note. The index
/// would then only seem to load whole.
fn is_torn(index: &Note, shortened: &Note, needs: &Needs) -> bool {
    let all = items(index);
    let (kept, moved): (Vec<_>, Vec<_>) =
        all.iter().partition(|item| shortened.text.contains(index.at(&item.span).trim_end()));
    let Some(section) = moved.first().and_then(|item| item.section) else { return false };
    let lines_kept =
        kept.iter().filter(|item| item.section == Some(section)).map(|item| index.at(&item.span).lines().count());
    match lines_kept.sum() {
        0 => moved.iter().any(|item| needs.at(&item.span).must_stay()),
        lines => lines < LINES_OF_A_LONG_SECTION,
    }
}
