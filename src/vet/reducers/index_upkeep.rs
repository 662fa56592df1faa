//! The part of the architecture reducer that guards a memory index: would the agent still be given what it needs?
//!
//! It compares the index before and after the plan, and takes nothing from the proposal's own account.

use super::case::Case;
use super::judgement::Judgement;
use crate::dream::{Action, Edit, IndexEdit};
use crate::kinds::memory::layout::{is_aside, is_readme};
use crate::kinds::memory::{index, retirement, unloading};
use crate::note::Note;
use crate::note::text::{self, Span, clip, count};
use crate::plan::Op;
use crate::store::Load;

/// How many characters of a line a reason quotes.
const LONGEST_QUOTE: usize = 70;

/// The index that loads, without the plan and with it.
struct Comparison<'a> {
    case: &'a Case<'a>,
    before: &'a Note,
    after: &'a Note,
    load_before: Load,
    load_after: Load,
}

pub fn judge(case: &Case) -> Judgement {
    let Some(comparison) = Comparison::of(case) else {
        return Judgement::NothingAtStake("it changes no index that loads".to_owned());
    };
    let displaced = unloading::displaced(comparison.before, case.live, &case.plan.after);
    let objection = comparison
        .evicts_a_rule(&displaced)
        .or_else(|| comparison.outgrows_the_limit())
        .or_else(|| comparison.shreds(&displaced))
        .or_else(|| comparison.lists_what_is_no_memory());
    match objection {
        Some(reason) => Judgement::Challenge(reason),
        None if displaced.is_empty() => {
            Judgement::NothingAtStake("no line of the index moves to where it does not load".to_owned())
        }
        None => Judgement::Endorse("no line that stops loading is marked as a rule, a warning or open work".to_owned()),
    }
}

impl<'a> Comparison<'a> {
    /// `None` if there is no such index, or the plan leaves it as it is.
    fn of(case: &'a Case<'a>) -> Option<Self> {
        let (before, load_before) = case.open.kind.load(case.live)?;
        let (after, load_after) = case.open.kind.load(&case.plan.after)?;
        if before.text == after.text { None } else { Some(Self { case, before, after, load_before, load_after }) }
    }

    fn evicts_a_rule(&self, displaced: &[Span]) -> Option<String> {
        let mut lines = displaced.to_vec();
        // These actions claim to change only where text is kept. A pointer may well go with its note.
        if matches!(self.case.proposal.action, Action::Merge | Action::Extract | Action::Reindex) {
            let gone = unloading::no_longer_given(self.before, &self.case.plan.after);
            lines.extend(gone.into_iter().filter(|line| self.is_plain_bullet_or_prose(line)));
        }
        let (line, reason) = unloading::first_that_must_stay(self.before, self.case.live, &lines)?;
        Some(format!("{reason} would stop loading: “{}”", clip(self.before.at(&line), LONGEST_QUOTE)))
    }

    /// Whether `line` has no link, and is not the wrapped hook of a line that has.
    fn is_plain_bullet_or_prose(&self, line: &Span) -> bool {
        self.before.links_in(line).is_empty() && text::indent_len(self.before.at(line)) == 0
    }

    /// A corrected path may lengthen a full index. New lines, or a proposal that is to shorten it, may not.
    fn outgrows_the_limit(&self) -> Option<String> {
        let Self { load_before, load_after, .. } = self;
        load_after.cut_at?;
        if load_before.cut_at.is_none() {
            return Some(format!("the index would use {load_after}, and no longer load whole"));
        }
        let is_to_fit =
            self.case.proposal.edits().any(|edit| matches!(edit, Edit::Index { change: IndexEdit::Fit { .. } }));
        let is_about_the_index = matches!(self.case.proposal.action, Action::Reindex | Action::Extract);
        let gains_lines = is_about_the_index && load_after.lines > load_before.lines;
        let grows = load_after.fullness() > load_before.fullness() && (is_to_fit || gains_lines);
        grows.then(|| format!("the index is over its limit already, and would grow to {load_after}"))
    }

    fn shreds(&self, displaced: &[Span]) -> Option<String> {
        let new_notes = self.case.plan.changes.iter().filter(|change| change.op() == Op::Create).count();
        if displaced.is_empty() || new_notes == 0 || self.load_before.is_short_of_room() || self.case.proposal.strict {
            return None;
        }
        // Lines that make room for many new ones do not leave a small index.
        if self.load_after.is_short_of_room() {
            return None;
        }
        let lines = count(displaced.len(), "line");
        Some(format!("the index uses only {}, so {lines} would stop loading for no gain", self.load_before))
    }

    fn lists_what_is_no_memory(&self) -> Option<String> {
        let [_, changed] = text::differing_lines(&self.before.text, &self.after.text);
        let store_after = &self.case.plan.after;
        let names = store_after.names();
        for link in self.after.links_in(&changed) {
            let Some(note) = names.follow(self.after, link).and_then(|path| names.get(&path)) else { continue };
            let is_retired = || retirement::of(self.case.live).is_some();
            let is_new = || !self.before.text.contains(self.after.at(&link.target));
            if is_aside(note) && is_new() {
                let what = if is_readme(note) { "is written for people" } else { "only says that it was replaced" };
                return Some(format!("it would list {}, which {what}", note.path));
            }
            if self.load_after.lines > self.load_before.lines && self.before.links().is_empty() && is_retired() {
                return Some(format!(
                    "it would list notes in a store that {} calls retired",
                    index::top_path(store_after)
                ));
            }
        }
        None
    }
}
