//! Notes that no line of the index leads to. While the index is too long, `index-overflow` makes the proposal.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::left_out::LeftOut;
use crate::analysis::reading::records;
use crate::analysis::{succession, work};
use crate::dream::{Confidence, Group, IndexEdit, MOST_FIXES_IN_A_NOTE, Proposal, Severity};
use crate::kinds::memory::{index, load, unloading};
use crate::note::date::days_between;
use crate::note::outline::list_marker;
use crate::note::{Note, NotePath};
use crate::rules::shared::memory::{Listing, Memory, is_named_like_a_document, listing_proposal, rehearse};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};
use crate::store::Role;
use crate::words::work::PLAN_OR_NEXT;

pub static RULE: Rule = Rule {
    name: "index-unlisted",
    summary: "No line of the index points to a note.",
    why: "The agent does not know that the note is there. A README needs no line, nor does a superseded note, a \
        sync tool's conflict copy, or a short note that only says where its text went.",
    fix: Some(
        "`reindex` adds a line under the heading where it belongs, with the note's description as its hook. In a full \
        index, finished work makes room, or the new lines go into a second index. No standing rule gives way. \
        A note that seems to be left out on purpose is only reported, and the finding says why: it is out of date, \
        it is found another way, or a commit took its line out. So are notes that were committed without any index.",
    ),
    example: "`frost.md` is in the store, and `MEMORY.md` never names it.",
    stores: Stores::Memory,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::batched(
        Harm::Unloaded,
        2,
        "note",
        "have no line in the index, so the agent does not know of them.",
    ),
    check,
};

/// In lines, under its title.
const LONGEST_NOTICE: usize = 4;
/// For this long, a note on one day may be worth a line.
const FRESH_FOR_DAYS: i64 = 7;
/// For this long, a note on the state of the project is likely to hold.
const CURRENT_FOR_DAYS: i64 = 14;

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { index, listing, working_files, .. }) = &context.memory else { return };
    if listing.unlisted.is_empty() {
        return;
    }
    let confidence = confidence(context.pass, *index, listing);
    // Reading the index's history is slow, and only serves to hold a fix back.
    let left_out = if confidence.is_some() { index.map(|index| LeftOut::of(context.pass, index)) } else { None };
    let momentary: Vec<_> = listing.unlisted.par_iter().copied().filter(|note| is_about_a_moment(note)).collect();
    let mut past = context.pass.last_written(&momentary);
    past.retain(|_, day| days_between(*day, context.pass.today) > FRESH_FOR_DAYS);
    let long_left_out = long_left_out(context.pass, &listing.unlisted);
    let read_by_path = context.pass.read_by_path(listing.unlisted.iter().map(|note| &note.path));
    let replaced = succession::said_to_be_replaced(context.pass.live);
    let doubt_about = |note: &&Note| {
        if working_files.contains(&note.path) {
            Some("it has no header, and is a backup or lies in a subfolder, so it may be no memory")
        } else if has_had_its_day(context.pass, note) {
            Some("it is a record of a day that is past, or of something that is over")
        } else if replaced.contains(note.path.file_name()) {
            Some("another note says that it replaces this one")
        } else if read_by_path.contains(&&note.path) {
            Some("the instructions, another index, a subagent or a skill name it by its path")
        } else if past.contains_key(&note.path) {
            Some("it tells how some work stood over a week ago")
        } else if long_left_out.contains(&note.path) {
            Some("it is about the project as it stood when it was committed, over two weeks ago")
        } else if is_named_like_a_document(note) {
            Some("its name is in capitals, as that of a file which is read by its path")
        } else {
            left_out.as_ref().and_then(|left_out| left_out.reason(note))
        }
    };
    let doubts: Vec<_> = listing.unlisted.par_iter().map(doubt_about).collect();
    let mut fixes = 0;
    for (note, doubt) in listing.unlisted.iter().zip(doubts) {
        let is_second_index = context.pass.is(note, Role::Index);
        let message = if is_second_index {
            "this second index is not linked from the first"
        } else {
            "no index line points to it"
        };
        if let Some(reason) = doubt {
            out.find(RULE.on(&note.path, format!("{message}; no fix is proposed, as {reason}")));
            continue;
        }
        out.find(RULE.on(&note.path, message));
        if let Some(confidence) = confidence.filter(|_| fixes < MOST_FIXES_IN_A_NOTE) {
            fixes += 1;
            out.propose(Proposal { confidence, ..listing_proposal(note) });
        }
    }
}

/// The `project` notes that their owner has committed without a line and left so. Most are out of date by then.
fn long_left_out(pass: &Pass, unlisted: &[&Note]) -> FxHashSet<NotePath> {
    let is_state_of_work = |note: &&Note| note.field("type") == Some("project") && pass.is_tracked(&note.path);
    let notes = unlisted.iter().copied().filter(is_state_of_work).collect_vec();
    if notes.is_empty() || pass.options.asks_for_every_fix() {
        return FxHashSet::default();
    }
    let dates = pass.last_written(&notes).into_iter();
    dates.filter(|(_, day)| days_between(*day, pass.today) > CURRENT_FOR_DAYS).map(|(path, _)| path).collect()
}

/// A line for it would put yesterday's state into every session.
fn has_had_its_day(pass: &Pass, note: &Note) -> bool {
    let is_old = |day| days_between(day, pass.today) > FRESH_FOR_DAYS;
    // A name such as `summary-april-11` gives no day to count from.
    let is_past = note.log_date().map_or_else(|| !note.is_from_user() && records::is_named_for_a_time(note), is_old);
    is_past || records::is_closed(note)
}

/// A plan, a review or a report, or a note on a single job that it calls unfinished.
fn is_about_a_moment(note: &Note) -> bool {
    let is_passing = || records::is_named_as_log(note) || work::has_open_work(note);
    PLAN_OR_NEXT.is_match(note.path.stem())
        || (!note.is_from_user() && records::is_about_one_occasion(note) && is_passing())
}

/// How safe it is to list all the notes. `None` if that is not to be proposed.
fn confidence(pass: &Pass, index: Option<&Note>, listing: &Listing) -> Option<Confidence> {
    let Some(index) = index else {
        // Whoever commits notes without an index has another way to them, or keeps the index out of git.
        let is_by_design = listing.unlisted.iter().any(|note| pass.is_tracked(&note.path));
        return (!is_by_design || pass.options.asks_for_every_fix()).then_some(Confidence::High);
    };
    if listing.cut_at().is_some() || is_only_a_notice(index) {
        return None;
    }
    if !listing.is_crowded() {
        return Some(Confidence::High);
    }
    // With more lines than can load at all, the rest only lengthen a second index.
    let edits =
        listing.unlisted.iter().take(load::MOST_LINES).map(|note| IndexEdit::List(note.path.clone())).collect_vec();
    let after = rehearse(pass, &edits);
    if index::top(&after).is_some_and(load::is_cut) {
        None
    } else if unloading::displaced(index, pass.live, &after).is_empty() {
        Some(Confidence::High)
    } else {
        Some(Confidence::Med)
    }
}

/// Whether the index is a few lines of prose under a shouted title, as that of a retired store is in any language.
fn is_only_a_notice(index: &Note) -> bool {
    let lines = index.body().lines().filter(|line| !line.trim().is_empty()).collect_vec();
    let [title, prose @ ..] = lines.as_slice() else { return false };
    let is_in_capitals = title.contains(char::is_uppercase) && !title.contains(char::is_lowercase);
    let is_shouted = (is_in_capitals && !title.contains("MEMORY")) || title.contains(['⚠', '⛔', '🚫']);
    is_shouted
        && (1..=LONGEST_NOTICE).contains(&prose.len())
        && prose.iter().all(|line| list_marker(line).is_none() && !line.starts_with('#'))
}
