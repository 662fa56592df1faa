//! The amend dialog: a rationale to type over, the actions to choose from, and edited text.
//!
//! The rationale counts as amended only if something else was typed in its place.

use super::field::TextField;
use crate::dream::{Action, Amendment, Choice, Proposal};
use crate::review::Item;
use crate::tui::command::cycled;

pub struct Amend {
    pub item: Item,
    pub rationale: TextField,
    /// The proposal's own action, then its choices.
    pub options: Vec<Choice>,
    /// An index into `options`.
    pub chosen: usize,
    /// The amendment so far, apart from its rationale.
    pub draft: Amendment,
    /// The proposal's own rationale as a field shows it, which is masked and on one line.
    proposed_rationale: String,
}

impl Amend {
    pub fn new(item: &Item, saved: Amendment) -> Self {
        let proposal = item.proposal();
        let mut options = vec![own_action(proposal)];
        options.extend(join_agreeing_sides(item.choices(&saved)));
        let saved_action = saved.chosen(proposal);
        let chosen = options.iter().position(|option| option.action == saved_action && option.keep == saved.keep);
        let proposed_rationale = TextField::new(&proposal.rationale).text();
        Self {
            item: item.clone(),
            rationale: TextField::new(saved.rationale.as_ref().unwrap_or(&proposed_rationale)),
            options,
            chosen: chosen.unwrap_or(0),
            draft: saved,
            proposed_rationale,
        }
    }

    pub fn amendment(&self) -> Amendment {
        Amendment { rationale: self.amended_rationale(), ..self.draft.clone() }
    }

    fn amended_rationale(&self) -> Option<String> {
        let typed = self.rationale.text();
        if typed.trim().is_empty() || typed.trim() == self.proposed_rationale {
            return None;
        }
        Some(typed)
    }

    pub fn cycle_option(&mut self, steps: isize) {
        self.chosen = cycled(self.chosen, steps, self.options.len());
        let option = &self.options[self.chosen];
        self.draft.choose(self.item.proposal(), option.action, option.keep.clone());
    }
}

fn own_action(proposal: &Proposal) -> Choice {
    let label = match proposal.action {
        Action::Resolve if proposal.has_sides() => "not chosen yet; Tab for a side",
        Action::Resolve => "not chosen yet; Tab for a fix",
        _ => "as proposed",
    };
    Choice::new(proposal.action, label, Vec::new())
}

/// Notes that agree with each other are one side of a conflict, so neighbours with the same edits become one option.
fn join_agreeing_sides(choices: Vec<Choice>) -> Vec<Choice> {
    let mut options: Vec<Choice> = Vec::new();
    for choice in choices {
        if let Some(previous) = options.last_mut()
            && let Some(path) = &choice.keep
            && previous.keep.is_some()
            && previous.edits == choice.edits
        {
            previous.label = format!("{}, as is {path}", previous.label);
        } else {
            options.push(choice);
        }
    }
    options
}
