//! Changing a proposal before deciding on it: the amend dialog and the editor.
//!
//! Text from the editor is saved at once, so that nothing that happens next can lose it. Every other change is kept
//! only if the reviewer saves or applies it.

use std::sync::Arc;

use anyhow::Result;

use super::effect::{Editing, Effect};
use crate::note::Note;
use crate::review::facets::Tone;
use crate::review::{Item, decide};
use crate::tui::app::App;
use crate::tui::command::Command;
use crate::tui::dialog::Dialog;

impl App {
    pub(super) fn run_in_amend(&mut self, command: Command) -> Option<Effect> {
        let item = self.selected_item()?.clone();
        let Some(Dialog::Amend(amend)) = &mut self.dialog else { return None };
        match command {
            Command::Editor => return self.open_editor(&item),
            Command::Cycle(steps) => {
                amend.cycle_option(steps);
                self.show_selection();
            }
            Command::DropEdit if !amend.draft.retouches.is_empty() => {
                amend.draft.retouches.clear();
                self.show_selection_from_top();
                self.say(Tone::Caution, "This is the diff without your edit. Esc keeps the edit after all.");
            }
            Command::Apply => {
                let amendment = amend.amendment();
                self.accept(&item, amendment);
            }
            Command::Save => {
                let is_saved = self.save_amendment(&item);
                if is_saved {
                    self.dialog = None;
                }
            }
            Command::Close => self.close_without_saving(&item),
            _ => {}
        }
        None
    }

    /// Closes the dialog, and says what that leaves of the reviewer's changes.
    pub(super) fn close_without_saving(&mut self, item: &Item) {
        let saved = &item.waiting.amendment;
        let has_unsaved_changes = self.amendment(item) != *saved;
        let has_saved_changes = !saved.is_empty();
        self.dialog = None;
        self.show_selection_from_top();
        if has_unsaved_changes && has_saved_changes {
            self.say(Tone::Caution, "Closed without saving; what was saved before stays.");
        } else if has_unsaved_changes {
            self.say(Tone::Caution, "Closed without saving; the proposal is as it was.");
        } else if has_saved_changes {
            self.say(Tone::Plain, "Closed. Your changes are saved, and it keeps waiting.");
        }
    }

    /// Asks the loop to open the file in view, or says why that file cannot be edited.
    fn open_editor(&mut self, item: &Item) -> Option<Effect> {
        let editable = match &self.shown.preview.as_ref()?.plan {
            Ok(plan) => item.editable(plan, &self.amendment(item)),
            Err(_) => Vec::new(),
        };
        if let Some(note) = self.note_to_edit(&editable) {
            return Some(Effect::OpenEditor {
                note: note.clone(),
                line: item.line_to_edit(note),
                editing: Editing::Proposal,
            });
        }
        let why_not = match editable.first() {
            Some(note) => format!("This file only goes, or follows the change. Ctrl-n turns to {}.", note.path),
            None => "There is no text to edit: this is outdated, or only deletes.".into(),
        };
        self.say(Tone::Caution, why_not);
        None
    }

    /// The file in view. If the reviewer has not turned from the first file, any that can be edited will do.
    fn note_to_edit<'a>(&self, editable: &'a [Arc<Note>]) -> Option<&'a Arc<Note>> {
        let document = &self.shown.document;
        let in_view = document.file_in_view();
        if let Some(file) = document.files.get(in_view)
            && let Some(note) = editable.iter().find(|note| note.path.as_str() == file.name)
        {
            return Some(note);
        }
        if in_view == 0 { editable.first() } else { None }
    }

    /// `opened` is what the editor was given, and `edited` is the text that it left.
    pub fn on_editor_closed(&mut self, editing: Editing, opened: &Note, edited: Result<String>) {
        match (edited, editing) {
            (Ok(text), _) if text == opened.text => self.say(Tone::Plain, "The text is unchanged."),
            (Ok(text), Editing::Proposal) => self.save_edit(opened, text),
            (Ok(text), Editing::Change(line)) => self.edit_change(&line, opened, text),
            (Ok(text), Editing::Note(loaded)) => self.propose_edit(&loaded, opened, text),
            (Err(cause), _) => self.say_error(&cause),
        }
        self.follow_selection();
    }

    fn save_edit(&mut self, opened: &Note, text: String) {
        let Some(Dialog::Amend(amend)) = &mut self.dialog else { return };
        amend.draft.retouch(&opened.path, &opened.text, text);
        let item = amend.item.clone();
        if !self.save_amendment(&item) {
            return;
        }
        if self.shown.changes().is_some() {
            self.say(Tone::Good, "This is the diff with your edit. Enter applies it.");
        } else {
            self.say(Tone::Caution, "Your edit is saved, but the store changed meanwhile.");
        }
    }

    /// Returns whether the amendment was saved. The status line says so too, or says why not.
    pub(super) fn save_amendment(&mut self, item: &Item) -> bool {
        let saved = decide::save(item, &self.amendment(item));
        self.reload_after_own_write();
        match &saved {
            Ok(()) => self.say(Tone::Good, "Your changes are saved, and it keeps waiting."),
            Err(cause) => self.say_error(cause),
        }
        saved.is_ok()
    }
}
