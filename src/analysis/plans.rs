//! Whether a note is a plan that has been carried out, and whether it teaches anything beyond that.

use itertools::Itertools;

use super::reading::prose;
use super::work;
use crate::note::Note;
use crate::note::outline::list_marker;
use crate::note::text::{self, Span};
use crate::words::lessons::{LESSON, ORDER, REASON};
use crate::words::work::{PLAN_NAME, UNFINISHED};

/// A list with fewer steps is a remark in a note on something else.
const FEWEST_STEPS: usize = 2;
/// A plan may have this many sentences beside its steps, to say what it is for.
const MOST_OTHER_SENTENCES: usize = 2;

/// What shows that `note` is a finished plan: its status, or else its last step.
///
/// `has_landed` says whether git saw the work of one unticked step done.
pub fn finish_of(note: &Note, has_landed: impl Fn(&Span) -> bool) -> Option<Span> {
    let is_called_a_plan = [note.path.stem(), note.title()].iter().any(|name| PLAN_NAME.is_match(name));
    if is_called_a_plan
        && let Some(status) = work::says_it_is_done(note)
        && !work::has_open_work(note)
    {
        return Some(status);
    }
    let steps = steps_of(note);
    let is_done = |step: &Span| is_ticked(note.at(step)) || has_landed(step);
    if steps.len() < FEWEST_STEPS || !steps.iter().all(is_done) {
        return None;
    }
    let is_in_a_step = |span: &Span| steps.iter().any(|step| step.contains(&span.start));
    let others = note.facts().iter().filter(|fact| fact.is_body() && !is_in_a_step(&fact.span)).collect_vec();
    let most_others = if is_called_a_plan { MOST_OTHER_SENTENCES } else { 0 };
    let says_more = others.len() > most_others || others.iter().any(|fact| UNFINISHED.is_match(note.at(&fact.span)));
    steps.last().cloned().filter(|_| !says_more)
}

fn steps_of(note: &Note) -> Vec<Span> {
    let items = text::lines(note.body()).filter(|(_, line)| list_marker(line).is_some());
    items.map(|(line, _)| note.body_start() + line.start..note.body_start() + line.end).collect()
}

fn is_ticked(item: &str) -> bool {
    let content = &item[list_marker(item).unwrap_or(0)..];
    ["[x]", "[X]", "✅"].iter().any(|tick| content.starts_with(tick))
}

/// The first sentence or heading that gives a rule, a reason or a lesson.
pub fn lesson_in(note: &Note) -> Option<Span> {
    let teaches = |span: &Span| {
        let words = prose(note, span);
        [&LESSON, &ORDER, &REASON].iter().any(|list| list.is_match(&words))
    };
    note.facts().iter().map(|fact| fact.span.clone()).find(teaches)
}
