//! What counts as a home for a statement: one with the very same wording.
//!
//! Any word that is swapped, dropped or added may reverse a sentence, and no list knows those words in every language.
//! So nothing less than the whole wording will do. A short statement also depends on where it stands, so it must keep
//! its heading in its own note, and bring a neighbour to a note that has nothing to do with the change.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::note::Note;
use crate::note::statement::{IN_OUR_SUMMARY, Part, Reading, Scope, Statement, statements};

/// The wordings that one note holds.
pub struct Holdings {
    /// For each wording, how many statements hold it in each scope.
    scopes_by_wording: FxHashMap<String, FxHashMap<Option<Scope>, usize>>,
    scopes: FxHashSet<Scope>,
}

impl Holdings {
    pub fn of(note: &Note) -> Self {
        Self::of_statements(&statements(note, Reading::Prose))
    }

    pub(super) fn of_statements(statements: &[Statement]) -> Self {
        let mut scopes_by_wording = FxHashMap::<String, FxHashMap<Option<Scope>, usize>>::default();
        for statement in statements {
            for wording in statement.wordings().unique() {
                *scopes_by_wording.entry(wording.to_owned()).or_default().entry(statement.scope).or_default() += 1;
            }
        }
        Self { scopes_by_wording, scopes: statements.iter().filter_map(|statement| statement.scope).collect() }
    }

    pub fn holds(&self, statement: &Statement) -> bool {
        sought_as(statement).any(|wording| self.scopes_by_wording.contains_key(wording))
            || self.holds_in_full(statement)
    }

    pub(super) fn wordings(&self) -> impl Iterator<Item = &str> {
        self.scopes_by_wording.keys().map(String::as_str)
    }

    /// How often `statement` stands here under the same heading.
    pub(super) fn times_in_place(&self, statement: &Statement) -> usize {
        let scopes = self.scopes_by_wording.get(&statement.wording);
        scopes.and_then(|scopes| scopes.get(&statement.scope)).copied().unwrap_or(0)
    }

    pub(super) fn has_folded(&self, statement: &Statement) -> bool {
        let scopes = self.scopes_by_wording.get(&statement.wording);
        scopes.is_some_and(|scopes| scopes.contains_key(&Some(IN_OUR_SUMMARY)))
    }

    /// Whether what `statement` stood under is still here.
    pub(super) fn has_scope_of(&self, statement: &Statement) -> bool {
        statement.scope.is_some_and(|scope| self.scopes.contains(&scope))
    }

    /// A hook that was cut short says no more than the sentence that it was cut from.
    fn holds_in_full(&self, statement: &Statement) -> bool {
        let is_summary = matches!(statement.part, Part::Hook | Part::Description | Part::Name);
        let start = statement.wording.strip_suffix('…').filter(|_| is_summary && statement.stands_alone());
        start.is_some_and(|start| self.wordings().any(|wording| wording.starts_with(start)))
    }
}

/// The wordings of which any one is a home for `statement`.
pub fn sought_as(statement: &Statement) -> impl Iterator<Item = &str> {
    [&statement.wording].into_iter().chain(&statement.piece_of).map(String::as_str)
}
