//! The amend dialog: a rationale to type over, the actions to choose from, and edited text.

use itertools::Itertools;
use ratatui_textarea::TextArea;

use super::dialog::field;
use crate::dream::{Action, Amendment, Choice};
use crate::review::Item;

pub struct Amend {
    pub item: Item,
    pub rationale: TextArea<'static>,
    /// The proposal's own action, then its choices.
    pub options: Vec<Choice>,
    pub chosen: usize,
    /// All but the rationale.
    pub draft: Amendment,
    /// The rationale as it was put in the field.
    proposed: String,
}

impl Amend {
    pub fn new(item: &Item, saved: Amendment) -> Self {
        let proposal = item.proposal();
        let own = Choice::new(
            proposal.action,
            if proposal.action == Action::Resolve { "not chosen yet; Tab for a side" } else { "as proposed" },
            Vec::new(),
        );
        let options: Vec<_> = [own].into_iter().chain(item.choices(&saved).into_iter().coalesce(as_one_side)).collect();
        let chosen = options
            .iter()
            .position(|option| option.action == saved.chosen(proposal) && option.keep == saved.keep)
            .unwrap_or(0);
        let proposed = field(&proposal.rationale).lines().join(" ");
        Self {
            item: item.clone(),
            rationale: field(saved.rationale.as_ref().unwrap_or(&proposed)),
            options,
            chosen,
            draft: saved,
            proposed,
        }
    }

    pub fn amendment(&self) -> Amendment {
        let rationale = Some(self.rationale.lines().join(" "))
            .filter(|typed| typed.trim() != self.proposed && !typed.trim().is_empty());
        Amendment { rationale, ..self.draft.clone() }
    }

    pub fn choose(&mut self, nth: usize) {
        let Choice { action, keep, .. } = self.options[nth].clone();
        self.draft.choose(self.item.proposal(), action, keep);
        self.chosen = nth;
    }
}

/// Notes that agree with each other are one side of a conflict.
#[expect(clippy::result_large_err, reason = "`coalesce` sets the type")]
fn as_one_side(a: Choice, b: Choice) -> Result<Choice, (Choice, Choice)> {
    match &b.keep {
        Some(path) if a.keep.is_some() && a.edits == b.edits => {
            Ok(Choice { label: format!("{}, as is {path}", a.label), ..a })
        }
        _ => Err((a, b)),
    }
}
