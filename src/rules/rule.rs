//! What a rule is: its entry in the manual, how much it weighs, and one function.
//!
//! The function is given a read-only [`Context`] and an [`Output`] of its own. So it cannot change a store or see what
//! another rule found, and it gives the same result alone as beside the others.

use super::context::Context;
use super::output::Output;
use super::ranking::Ranking;
use crate::dream::{Finding, Group, Severity};
use crate::note::{Note, NotePath};
use crate::store::KindName;

pub struct Rule {
    /// Programs and ledgers refer to a rule by this, so it never changes.
    pub name: &'static str,
    /// What it finds, in one sentence.
    pub summary: &'static str,
    /// Why that matters, and what the rule leaves alone.
    pub why: &'static str,
    /// What a dream proposes. `None` if the rule only reports.
    pub fix: Option<&'static str>,
    pub example: &'static str,
    pub stores: Stores,
    /// That of its findings, unless it rates one otherwise.
    pub severity: Severity,
    pub group: Group,
    pub ranking: Ranking,
    pub check: for<'a> fn(&'a Context<'a>, &mut Output<'a>),
}

/// The stores that a rule runs on.
#[derive(Clone, Copy, strum::Display)]
pub enum Stores {
    #[strum(to_string = "every store")]
    All,
    /// Those whose notes can go out of date.
    #[strum(to_string = "every store but ideas")]
    WithFacts,
    /// Those whose headers another tool reads.
    #[strum(to_string = "memory, wikis and perk's docs")]
    WithHeaders,
    #[strum(to_string = "memory")]
    Memory,
    #[strum(to_string = "wikis")]
    Wiki,
    #[strum(to_string = "ideas")]
    Ideas,
    #[strum(to_string = "perk's docs")]
    Perk,
    #[strum(to_string = "instruction files")]
    Instructions,
}

impl Rule {
    pub fn applies_in(&self, context: &Context) -> bool {
        let kind = context.pass.store.kind;
        match self.stores {
            Stores::All => true,
            Stores::WithFacts => context.pass.notes_can_go_stale(),
            Stores::WithHeaders => !context.headers.is_empty(),
            Stores::Memory => kind == KindName::Memory,
            Stores::Wiki => kind == KindName::Wiki,
            Stores::Ideas => kind == KindName::Ideas,
            Stores::Instructions => kind == KindName::Instructions,
            Stores::Perk => context.perk.is_some(),
        }
    }

    /// A finding about a whole file.
    pub fn on(&self, path: &NotePath, message: impl Into<String>) -> Finding {
        Finding {
            rule: self.name,
            group: self.group,
            severity: self.severity,
            path: path.clone(),
            line: None,
            message: message.into(),
            subject: None,
            suggestion: None,
            score: None,
            proof: Vec::new(),
        }
    }

    /// A finding about the line of `note` that holds the byte at `offset`.
    pub fn at(&self, note: &Note, offset: usize, message: impl Into<String>) -> Finding {
        Finding { line: Some(note.line_of(offset)), ..self.on(&note.path, message) }
    }
}
