//! The preservation reducer: would anything worth keeping be lost?
//!
//! Only a prune may lose facts at all. Even a prune may not take what the user said, or a general lesson, unless the
//! note has been superseded or retired.

use super::case::Case;
use super::judgement::Judgement;
use crate::analysis::succession::successor_of;
use crate::dream::Action;
use crate::note::Note;
use crate::note::text::{clip, count};
use crate::vet::gate;
use crate::words::lessons::LESSON;

/// How many characters of a fact a reason quotes, so that it stays about a line long.
const LONGEST_QUOTE: usize = 120;

pub fn judge(case: &Case) -> Judgement {
    if let Some(reason) = gate::doomed_target(case.proposal, case.siblings.iter()) {
        return Judgement::Challenge(reason);
    }
    let Some(first_lost) = case.loss.lost.first() else {
        return Judgement::Endorse(describe_lossless(case.loss.displaced));
    };
    let lost_facts = count(case.loss.lost.len(), "fact");
    if case.proposal.action != Action::Prune {
        let quote = clip(&first_lost.text, LONGEST_QUOTE);
        return Judgement::Challenge(format!("{lost_facts} would have no home, such as “{quote}”"));
    }
    match case.deleted_notes().find_map(|note| reason_to_keep(case, note)) {
        Some(reason) => Judgement::Challenge(reason),
        None => Judgement::Endorse(format!("the {lost_facts} that would go describe what is gone or replaced")),
    }
}

fn describe_lossless(displaced: usize) -> String {
    if displaced == 0 {
        "no fact leaves its place".to_owned()
    } else {
        format!("{} displaced, each with a home afterwards", count(displaced, "fact"))
    }
}

/// Why a note that is to be pruned has worth beyond the code that it cites, if it has.
fn reason_to_keep(case: &Case, note: &Note) -> Option<String> {
    if successor_of(case.live, &note.path).is_some() {
        return None;
    }
    if note.is_from_user()
        && let Some(kind) = note.field("type")
    {
        return Some(format!("{} is a {kind} note: what the user said outlives the code that it cites", note.path));
    }
    let lesson = case.loss.lost.iter().find(|lost| lost.path == note.path && is_general_lesson(&lost.text))?;
    let quote = clip(&lesson.text, LONGEST_QUOTE);
    Some(format!("a lesson would go with it that does not depend on that code: “{quote}”"))
}

/// A sentence with a code span in it is taken to depend on that code.
fn is_general_lesson(sentence: &str) -> bool {
    !sentence.contains('`') && LESSON.is_match(sentence)
}
