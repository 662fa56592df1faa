//! The commands of the Changes view: keeping, reverting and editing what others wrote.
//!
//! A ruling carries the change that was on the screen, and is refused if the note has changed again.

use itertools::Itertools;

use super::effect::{Editing, Effect};
use crate::diff;
use crate::note::Note;
use crate::note::text::count;
use crate::review::changes::{self, Ruling, Verdict};
use crate::review::facets::Tone;
use crate::tui::app::App;
use crate::tui::command::Command;
use crate::tui::dialog::{Confirmation, Dialog, OnYes, Pager};
use crate::tui::listing::ChangeLine;

impl ChangeLine {
    pub(super) fn ruling(&self, verdict: Verdict) -> Ruling {
        Ruling { loaded: self.loaded.clone(), unseen: (*self.unseen).clone(), verdict }
    }
}

impl App {
    pub(super) fn run_on_change(&mut self, command: Command, line: ChangeLine) -> Option<Effect> {
        match command {
            Command::Keep | Command::Revert if self.is_too_soon() => {}
            Command::Keep => self.rule(&[line.ruling(Verdict::Keep)]),
            Command::Revert => self.rule(&[line.ruling(Verdict::Revert)]),
            Command::KeepAll => self.ask_to_rule_on_all("Keep", &Verdict::Keep),
            Command::RevertAll => self.ask_to_rule_on_all("Revert", &Verdict::Revert),
            Command::Edit => return self.open_editor_on_change(line),
            Command::Hunks => self.open_hunks_of_change(line),
            Command::Skip => self.skip(),
            Command::Details => {
                let title = format!("{} {}", changes::verb(line.unseen.change.op()), line.unseen.path());
                self.dialog = Some(Dialog::Pager(Pager::of_facets(&title, &self.facets_of_change(&line))));
            }
            _ => {}
        }
        None
    }

    pub(super) fn rule(&mut self, rulings: &[Ruling]) {
        self.reload_and_report(&changes::rule(rulings));
    }

    fn ask_to_rule_on_all(&mut self, verb: &str, verdict: &Verdict) {
        let listed = self.listing.changes().collect_vec();
        let verbs = listed.iter().map(|line| changes::verb(line.unseen.change.op())).sorted().dedup_with_count();
        let by_verb = verbs.map(|(times, verb)| format!("{times} {verb}")).join(", ");
        let mut cautions = Vec::new();
        if *verdict == Verdict::Keep {
            let brought =
                listed.iter().map(|line| self.study_of(&line.loaded)?.brought_by(&line.unseen)?.as_ref().ok());
            let (checked, unchecked): (Vec<_>, Vec<_>) = brought.partition(Option::is_some);
            let findings =
                checked.into_iter().flatten().flatten().sorted_by_key(|finding| finding.severity).collect_vec();
            cautions.extend(
                findings
                    .first()
                    .map(|gravest| format!("they bring {}, such as {gravest}", count(findings.len(), "finding"))),
            );
            cautions.extend(
                (!unchecked.is_empty()).then(|| format!("{} not checked yet", count(unchecked.len(), "change"))),
            );
        }
        self.dialog = Some(Dialog::Confirm(Confirmation {
            title: format!("{verb} {}?", count(listed.len(), "change")),
            cautions,
            lines: vec![by_verb, "One u undoes all of it.".into()],
            on_yes: OnYes::Rule(listed.iter().map(|line| line.ruling(verdict.clone())).collect()),
        }));
    }

    fn open_editor_on_change(&mut self, changed: ChangeLine) -> Option<Effect> {
        let Some(note) = changed.unseen.change.after.clone() else {
            self.say(Tone::Plain, "The note was deleted, so there is nothing to edit. r brings it back.");
            return None;
        };
        let [before, after] = changed.unseen.change.texts();
        let line = diff::hunks(before, after).first().map_or(1, |hunk| hunk.line);
        Some(Effect::OpenEditor { note, line, editing: Editing::Change(changed) })
    }

    /// If the note changed while the editor was open, the edit becomes a proposal, which merges the two or keeps it.
    pub(super) fn edit_change(&mut self, line: &ChangeLine, opened: &Note, text: String) {
        match changes::rule(&[line.ruling(Verdict::Edit(text.clone()))]) {
            Err(_) => self.propose_edit(&line.loaded, opened, text),
            done => self.reload_and_report(&done),
        }
    }
}
