//! What each command does while a dialog is open.
//!
//! A dialog that amends a proposal acts only while that proposal is the selected one. If it was decided elsewhere, the
//! next command closes the dialog rather than act on the proposal that took its place.

use super::effect::Effect;
use crate::review::facets::Tone;
use crate::review::own::Deed;
use crate::tui::app::App;
use crate::tui::command::Command;
use crate::tui::dialog::{Dialog, OnYes};
use crate::tui::listing::{NoteLine, RowKey};

impl App {
    pub(super) fn run_in_dialog(&mut self, command: Command) -> Option<Effect> {
        if self.amended_proposal_is_gone() {
            self.dialog = None;
            self.show_selection();
            self.say(Tone::Caution, "That proposal is no longer waiting.");
            return None;
        }
        match self.dialog.as_ref()? {
            Dialog::Amend(_) => return self.run_in_amend(command),
            Dialog::Ticks(_) => self.run_in_ticks(command),
            Dialog::Picker(_) => self.run_in_picker(command),
            Dialog::Rename(_) => self.run_in_rename_form(command),
            Dialog::Reject(_) => self.run_in_reject_form(command),
            Dialog::Dream(_) => self.run_in_dream_form(command),
            Dialog::Fix(_) => self.run_in_fix_form(command),
            Dialog::Confirm(_) => self.run_in_confirmation(command),
            Dialog::Pager(_) => self.run_in_pager(command),
            Dialog::Filter(_) => self.run_in_filter(command),
        }
        None
    }

    fn amended_proposal_is_gone(&self) -> bool {
        let Some((amended, _)) = self.dialog.as_ref().and_then(Dialog::amending) else { return false };
        self.selected_item().map(RowKey::of_item) != Some(RowKey::of_item(amended))
    }

    fn run_in_reject_form(&mut self, command: Command) {
        let Some(Dialog::Reject(reject)) = &mut self.dialog else { return };
        match command {
            // The form has one field, so the keys that change fields choose an option too.
            Command::Cycle(steps) | Command::Select(steps) => reject.form.cycle_option(steps),
            Command::Apply => {
                let item = reject.item.clone();
                let note = reject.note();
                let never = reject.never();
                self.reject(&item, note, never);
            }
            Command::Close => self.dialog = None,
            _ => {}
        }
    }

    fn run_in_dream_form(&mut self, command: Command) {
        let Some(Dialog::Dream(dream)) = &mut self.dialog else { return };
        match command {
            Command::Cycle(steps) => dream.cycle_provider(steps, &self.config),
            Command::Select(steps) => dream.form.cycle_focus(steps),
            Command::Apply => {
                self.settings = dream.settings(&self.config);
                self.dialog = None;
                self.dream();
            }
            Command::Close => self.dialog = None,
            _ => {}
        }
    }

    fn run_in_fix_form(&mut self, command: Command) {
        let Some(Dialog::Fix(form)) = &mut self.dialog else { return };
        match command {
            Command::Cycle(steps) | Command::Select(steps) => form.form.cycle_option(steps),
            Command::Apply => {
                let (loaded, fix) = (form.loaded.clone(), form.fix());
                self.dialog = None;
                self.ask_for_fix(loaded, fix);
            }
            Command::Close => self.dialog = None,
            _ => {}
        }
    }

    fn run_in_rename_form(&mut self, command: Command) {
        let Some(Dialog::Rename(form)) = &self.dialog else { return };
        match (command, form.name()) {
            (Command::Apply, Some(to)) => {
                let NoteLine { loaded, note } = form.line.clone();
                self.propose(&loaded, Deed::Rename { path: note.path.clone(), to });
            }
            (Command::Close, _) => self.dialog = None,
            _ => {}
        }
    }

    fn run_in_picker(&mut self, command: Command) {
        let Some(Dialog::Picker(picker)) = &mut self.dialog else { return };
        match command {
            Command::Select(steps) => picker.move_by(steps),
            Command::Apply => {
                let (line, pick) = (picker.line.clone(), picker.pick());
                self.dialog = None;
                self.carry_out_pick(&line, pick);
            }
            Command::Close => self.dialog = None,
            _ => {}
        }
    }

    fn run_in_confirmation(&mut self, command: Command) {
        match command {
            Command::Apply => {
                let Some(Dialog::Confirm(confirmed)) = self.dialog.take() else { return };
                match confirmed.on_yes {
                    OnYes::Decide { orders, terms } => self.decide(&orders, terms),
                    OnYes::Rule(rulings) => self.rule(&rulings),
                    OnYes::Start(job) => self.allow_and_start(*job),
                }
            }
            Command::Close => self.dialog = None,
            _ => {}
        }
    }

    fn run_in_pager(&mut self, command: Command) {
        let Some(Dialog::Pager(pager)) = &self.dialog else { return };
        match command {
            Command::Cycle(steps) => {
                if let Some(other) = self.selected_item().and_then(|item| pager.other_evidence(item, steps)) {
                    self.dialog = Some(Dialog::Pager(other));
                }
            }
            Command::Close => self.dialog = None,
            _ => {}
        }
    }

    fn run_in_filter(&mut self, command: Command) {
        match command {
            Command::Select(steps) => self.listing.move_selection(steps),
            Command::Apply => self.dialog = None,
            Command::Close => {
                self.dialog = None;
                self.filter.clear();
                self.rebuild_list();
                self.show_selection();
            }
            _ => {}
        }
    }
}
