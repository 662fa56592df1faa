//! Keys while a dialog is open.

use anyhow::Result;

use super::Effect;
use crate::note::Note;
use crate::review::facets::Tone;
use crate::review::{Item, decide};
use crate::tui::amend::Amend;
use crate::tui::app::App;
use crate::tui::dialog::{Dialog, NEVERS, Then, field};
use crate::tui::keys::Command;
use crate::tui::listing::key_of;

fn cycled(at: usize, by: isize, among: usize) -> usize {
    (at as isize + by).rem_euclid(among.max(1) as isize) as usize
}

impl App {
    pub(super) fn open_amend(&mut self, item: &Item) {
        if !matches!(self.dialog, Some(Dialog::Amend(_))) {
            self.dialog = Some(Dialog::Amend(Box::new(Amend::new(item, self.amendment(item)))));
        }
    }

    pub(super) fn in_dialog(&mut self, command: Command) -> Option<Effect> {
        let item = self.item().cloned();
        let amended = self.dialog.as_ref()?.amending().map(|(own, _)| key_of(own));
        match (self.dialog.as_mut()?, command) {
            _ if amended.is_some() && amended != item.as_ref().map(key_of) => {
                self.dialog = None;
                self.show();
                self.say(Tone::Caution, "That proposal is no longer waiting.");
            }
            (Dialog::Amend(_), Command::Editor) => return self.text_to_edit(&item?),
            (Dialog::Amend(amend), Command::Cycle(by)) => {
                amend.choose(cycled(amend.chosen, by, amend.options.len()));
                self.show();
            }
            (Dialog::Amend(amend), Command::DropEdit) if !amend.draft.retouches.is_empty() => {
                amend.draft.retouches.clear();
                self.show_afresh();
                self.say(Tone::Caution, "This is the diff without your edit. Esc keeps the edit after all.");
            }
            (Dialog::Amend(amend), Command::Apply) => {
                let amendment = amend.amendment();
                self.accept(&item?, amendment);
            }
            (Dialog::Amend(_), Command::Save) => {
                let is_saved = self.save(&item?);
                self.dialog.take_if(|_| is_saved);
            }
            (Dialog::Reject(item, form), Command::Apply) => {
                let (item, note, never) = (item.clone(), form.text(0), NEVERS[form.chosen]);
                self.reject(&item, note, never);
            }
            (Dialog::Dream(form), Command::Apply) => {
                (self.settings, self.dialog) = (form.settings(&self.config), None);
                self.dream();
            }
            (Dialog::Dream(form), Command::Cycle(by)) => {
                form.chosen = cycled(form.chosen, by, form.options.len());
                let own = self.config.settings(Some(form.provider()));
                form.fields
                    .iter_mut()
                    .zip([own.model, own.base_url])
                    .for_each(|((_, shown), value)| *shown = field(&value.unwrap_or_default()));
            }
            (Dialog::Reject(_, form), Command::Cycle(by) | Command::Select(by)) => {
                form.chosen = cycled(form.chosen, by, form.options.len())
            }
            (Dialog::Dream(form), Command::Select(by)) => form.focus = cycled(form.focus, by, form.fields.len()),
            (Dialog::Members(members), Command::Select(by)) => {
                members.cursor = members.cursor.saturating_add_signed(by).min(item?.proposal().members.len() - 1);
                self.show_afresh();
            }
            (Dialog::Members(members), Command::Toggle) => members.toggle(),
            (Dialog::Members(members), Command::ToggleAt(nth)) => {
                members.cursor = nth;
                members.toggle();
                self.show_afresh();
            }
            (Dialog::Members(members), Command::Apply) => {
                let is_unchanged = members.amendment == members.item.waiting.amendment;
                if is_unchanged || self.save(&item?) {
                    self.dialog = None;
                    self.show_afresh();
                }
            }
            (Dialog::Confirm(_), Command::Apply) => match self.dialog.take()? {
                Dialog::Confirm(confirmed) => match confirmed.then {
                    Then::Decide(orders, terms) => self.decide(&orders, terms),
                    Then::Dream => self.consent_and_dream(),
                },
                other => self.dialog = Some(other),
            },
            (Dialog::Pager(pager), Command::Cycle(by)) => {
                self.dialog = Some(Dialog::evidence(&item?, pager.evidence? as isize + by)?)
            }
            (Dialog::Filter(_), Command::Close) => {
                (self.dialog, self.filter) = (None, String::new());
                self.relist();
            }
            (Dialog::Amend(_) | Dialog::Members(_), Command::Close) => self.abandon(&item?),
            (_, Command::Close | Command::Apply) => self.dialog = None,
            _ => {}
        }
        None
    }

    /// Closes a dialog without saving, and says what that leaves.
    fn abandon(&mut self, item: &Item) {
        let (typed, saved) = (self.amendment(item), &item.waiting.amendment);
        self.dialog = None;
        self.show_afresh();
        match (typed == *saved, saved.is_empty()) {
            (true, true) => {}
            (true, false) => self.say(Tone::Plain, "Closed. Your changes are saved, and it keeps waiting."),
            (false, true) => self.say(Tone::Caution, "Closed without saving; the proposal is as it was."),
            (false, false) => self.say(Tone::Caution, "Closed without saving; what was saved before stays."),
        }
    }

    /// The file in view. If the reviewer has not turned to it, the first that can be edited will do.
    fn text_to_edit(&mut self, item: &Item) -> Option<Effect> {
        let editable = self
            .shown
            .preview
            .as_ref()?
            .plan
            .as_ref()
            .map(|plan| item.editable(plan, &self.amendment(item)))
            .unwrap_or_default();
        let in_view = self.shown.document.files.get(self.shown.document.file_in_view()).map(|file| file.name.as_str());
        let first = editable.first().filter(|_| self.shown.document.file_in_view() == 0);
        let own = editable.iter().find(|note| Some(note.path.as_str()) == in_view).or(first);
        let why_not = match (own, editable.first()) {
            (Some(note), _) => return Some(Effect::Edit(note.clone(), item.line_to_edit(note))),
            (_, Some(note)) => format!("This file only goes, or follows the change. Ctrl-n turns to {}.", note.path),
            _ => "There is no text to edit: this is outdated, or only deletes.".into(),
        };
        self.say(Tone::Caution, why_not);
        None
    }

    /// Text from the editor is saved at once, so that nothing that happens next can lose it.
    pub fn edited(&mut self, shown: &Note, result: Result<String>) {
        match (result, &mut self.dialog) {
            (Ok(text), _) if text == shown.text => self.say(Tone::Plain, "The text is unchanged."),
            (Ok(text), Some(Dialog::Amend(amend))) => {
                amend.draft.retouch(&shown.path, &shown.text, text);
                let item = amend.item.clone();
                match (self.save(&item), self.shown.changes()) {
                    (true, Some(_)) => self.say(Tone::Good, "This is the diff with your edit. Enter applies it."),
                    (true, None) => self.say(Tone::Caution, "Your edit is saved, but the store changed meanwhile."),
                    (false, _) => {}
                }
            }
            (Ok(_), _) => {}
            (Err(cause), _) => self.say(Tone::Bad, format!("{cause:#}")),
        }
    }

    fn save(&mut self, item: &Item) -> bool {
        let saved = decide::save(item, &self.amendment(item));
        self.reload();
        self.shown.changed_at = None;
        match &saved {
            Ok(()) => self.say(Tone::Good, "Your changes are saved, and it keeps waiting."),
            Err(cause) => self.say(Tone::Bad, format!("{cause:#}")),
        }
        saved.is_ok()
    }
}
