//! Which commands would do something now. The footer offers only those.

use crate::review::LoadedStore;
use crate::review::notes::Loading;
use crate::store::KindName;
use crate::tui::app::App;
use crate::tui::command::{Command, Mode};
use crate::tui::dialog::Dialog;
use crate::tui::listing::{NoteLine, Row};

impl App {
    pub fn offers(&self, command: Command) -> bool {
        match &self.dialog {
            _ if self.help.is_some() => true,
            Some(dialog) => self.offers_in_dialog(dialog, command),
            None => self.offers_in_view(command),
        }
    }

    fn offers_in_dialog(&self, dialog: &Dialog, command: Command) -> bool {
        match (command, dialog) {
            (Command::Cycle(_), Dialog::Amend(amend)) => amend.options.len() > 1,
            (Command::Cycle(_), _) => dialog.form().is_some_and(|form| form.options.len() > 1),
            (Command::File(_), _) => self.shown.document.files.len() > 1,
            _ => true,
        }
    }

    fn offers_in_view(&self, command: Command) -> bool {
        let row = self.listing.selected_row();
        match (command, row) {
            (Command::Help | Command::Quit, _) => true,
            (Command::Dream, _) => !self.inbox.stores.is_empty() && !matches!(self.view, Mode::Changes | Mode::Notes),
            (Command::Filter, _) => row.is_some() || !self.filter.is_empty(),
            (Command::Undo, Some(Row::Entry(line))) => line.stands() && line.entry().is_ours(),
            (Command::Undo, _) => self.inbox.stores.iter().any(|loaded| has_a_decision_to_undo(loaded)),
            (Command::Accept, Some(Row::Waiting(item))) => !self.is_known_outdated(item),
            (Command::Hunks, _) => self.shown.hunks > 1,
            (Command::Edit, Some(Row::Change(line))) => line.unseen.change.after.is_some(),
            (_, Some(Row::Note(line))) => self.offers_on_note(command, line),
            (_, row) => row.is_some(),
        }
    }

    fn offers_on_note(&self, command: Command, line: &NoteLine) -> bool {
        let loading = line.loaded.reach().loading(&line.note.path);
        let is_index = line.loaded.reach().is_the_index(&line.note.path);
        match command {
            Command::Findings => self.findings_of(line).is_some_and(|findings| !findings.is_empty()),
            Command::Links => !self.shown.links.is_empty() || !self.shown.backlinks.is_empty(),
            Command::Back => !self.browsing.trail.is_empty(),
            Command::Merge => self.browsing.marked.len() > 1,
            Command::Archive | Command::Delete => !is_index || !self.browsing.marked.is_empty(),
            Command::Mark | Command::Rename => !is_index,
            Command::Move => !is_index && line.loaded.open.store.kind != KindName::Instructions,
            Command::Pin => is_index || matches!(loading, Loading::Listed | Loading::ListedOutOfSight),
            _ => true,
        }
    }
}

fn has_a_decision_to_undo(loaded: &LoadedStore) -> bool {
    loaded.open.ledger.standing().rev().any(|(_, entry)| entry.is_ours())
}
