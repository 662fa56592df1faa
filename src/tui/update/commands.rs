//! What each command does in the views.
//!
//! Scrolling works in every mode. Any other command goes to the open dialog if there is one, and never past it.

use ratatui::layout::Size;

use super::batch::Verdict;
use super::effect::Effect;
use crate::note::text::count;
use crate::review::Item;
use crate::review::facets::Tone;
use crate::tui::app::App;
use crate::tui::command::{Command, Mode};
use crate::tui::dialog::{Dialog, DreamForm, Pager, RejectForm, TextField};
use crate::tui::document::{Columns, Document, FULL_CONTEXT};
use crate::tui::filter;
use crate::tui::listing::Row;
use crate::tui::terminal::Mouse;

/// More lines than any note has. The limit keeps doubling from overflowing.
const MOST_CONTEXT: usize = 1 << 20;

/// On less, a card and a few lines of its diff do not fit.
const SMALLEST_SCREEN: Size = Size::new(40, 10);

fn applies_a_diff(command: Command, mode: Mode) -> bool {
    use Command::{Accept, AcceptDream, Apply, Keep, KeepAll, Revert, RevertAll};
    matches!(command, Accept | AcceptDream | Keep | KeepAll | Revert | RevertAll)
        || (command == Apply && matches!(mode, Mode::Amend | Mode::Confirm | Mode::TicksOfChange))
}

impl App {
    fn is_too_small(&self) -> bool {
        self.screen_size.width < SMALLEST_SCREEN.width || self.screen_size.height < SMALLEST_SCREEN.height
    }

    pub(super) fn run_command(&mut self, command: Command) -> Option<Effect> {
        let theme = self.theme;
        match command {
            Command::Scroll(lines) => self.document_in_front().scroll(lines, theme),
            Command::HalfPages(halves) => self.document_in_front().scroll_half_pages(halves, theme),
            Command::Hunk(steps) if steps > 0 => self.document_in_front().turn_to_next_stop(theme),
            Command::Hunk(_) => self.document_in_front().turn_to_previous_stop(theme),
            Command::File(steps) => self.document_in_front().turn_to_file(steps),
            Command::Suspend => return Some(Effect::Suspend),
            _ if self.is_too_small() && applies_a_diff(command, self.mode()) => {
                let Size { width, height } = SMALLEST_SCREEN;
                self.say(Tone::Caution, format!("Needs {width}×{height} to show it."));
            }
            Command::Close if self.help.is_some() => self.help = None,
            _ if self.help.is_some() => {}
            Command::Help => self.help = Some(Pager::help(self.mode())),
            _ if self.dialog.is_some() => return self.run_in_dialog(command),
            _ => return self.run_in_view(command),
        }
        None
    }

    fn document_in_front(&mut self) -> &mut Document {
        match (&mut self.help, &mut self.dialog) {
            (Some(pager), _) | (None, Some(Dialog::Pager(pager))) => &mut pager.document,
            _ => &mut self.shown.document,
        }
    }

    fn run_in_view(&mut self, command: Command) -> Option<Effect> {
        let context = self.last_layout.context;
        match command {
            Command::Select(steps) => self.listing.move_selection(steps),
            Command::MoreContext => self.chosen_context = Some((context * 2).clamp(FULL_CONTEXT, MOST_CONTEXT)),
            Command::LessContext => self.chosen_context = Some(context / 2),
            Command::SideBySide => self.toggle_columns(),
            Command::Zoom => self.is_zoomed = !self.is_zoomed,
            Command::Redraw => return Some(Effect::Redraw),
            Command::Mouse => return Some(self.toggle_mouse()),
            Command::View(view) if view == self.view => {}
            Command::View(view) => self.turn_to_view(view),
            Command::Filter => self.dialog = Some(Dialog::Filter(Box::new(TextField::new(&self.filter)))),
            Command::Problems => self.dialog = Some(Dialog::Pager(Pager::problems(&self.inbox))),
            Command::Quit => self.is_done = true,
            Command::Close => self.cancel_dream_or_show_all(),
            Command::Dream => self.dream(),
            Command::DreamWith => self.dialog = Some(Dialog::Dream(DreamForm::new(&self.settings, &self.config))),
            Command::AskForFix => self.open_fix_form(),
            Command::Undo => self.undo(),
            Command::WalkStore => self.walk_selected_store(),
            Command::OnlyFaulty => self.toggle_only_faulty(),
            _ => match self.listing.selected_row().cloned() {
                Some(Row::Change(line)) => return self.run_on_change(command, line),
                Some(Row::Note(line)) => return self.run_on_note(command, &line),
                _ if self.view == Mode::Walk => self.run_on_selected_proposal(command),
                _ => {}
            },
        }
        None
    }

    fn toggle_columns(&mut self) {
        let other = match self.last_layout.columns {
            Columns::Unified => Columns::SideBySide,
            Columns::SideBySide => Columns::Unified,
        };
        self.chosen_columns = Some(other);
    }

    fn toggle_mouse(&mut self) -> Effect {
        match self.mouse {
            Mouse::Captured => {
                self.mouse = Mouse::Released;
                self.say(Tone::Plain, "The mouse is released, so you can select text. M takes it back.");
            }
            Mouse::Released => {
                self.mouse = Mouse::Captured;
                self.say(Tone::Plain, "The mouse scrolls and selects rows.");
            }
        }
        Effect::SetMouse(self.mouse)
    }

    fn cancel_dream_or_show_all(&mut self) {
        if let Some(dream) = self.running_dream.as_mut().filter(|dream| dream.step.is_some()) {
            dream.cancel();
        } else if self.detour.is_some() {
            self.end_detour();
        } else if self.view == Mode::Notes && !self.browsing.marked.is_empty() {
            self.browsing.marked.clear();
        } else {
            self.filter.clear();
            self.browsing.only_faulty = false;
            self.is_zoomed = false;
            self.rebuild_list();
            self.show_selection();
        }
    }

    fn run_on_selected_proposal(&mut self, command: Command) {
        let Some(item) = self.selected_item().cloned() else {
            // While a dream runs, the status line is left to its progress.
            if self.running_dream.is_none() {
                self.say(Tone::Plain, "No proposal is selected. Press d to dream.");
            }
            return;
        };
        match command {
            Command::Accept => self.accept(&item, self.amendment(&item)),
            Command::Reject => self.reject(&item, None, None),
            Command::RejectWithNote => self.dialog = Some(Dialog::Reject(Box::new(RejectForm::new(&item)))),
            Command::Amend => self.open_amend_dialog(&item),
            Command::AcceptDream => self.ask_to_decide_all(&item, Verdict::Accept),
            Command::RejectDream => self.ask_to_decide_all(&item, Verdict::Reject),
            Command::Skip => self.skip(),
            Command::Members => self.open_members(item),
            Command::Hunks => self.open_hunks_of_proposal(item),
            Command::Alike => self.list_alike(&item),
            Command::Details => self.open_details(&item),
            Command::Report => self.dialog = Some(Dialog::Pager(Pager::report(&self.inbox, &item))),
            Command::Evidence => self.open_evidence(&item),
            _ => {}
        }
    }

    pub(super) fn skip(&mut self) {
        let skipped = self.listing.selected;
        self.listing.select_first_from(skipped + 1);
        if self.listing.selected > skipped {
            self.say(Tone::Plain, "Skipped; it keeps waiting.");
        } else {
            self.say(Tone::Plain, "That was the last. What you skipped keeps waiting.");
        }
    }

    fn list_alike(&mut self, item: &Item) {
        self.filter = filter::for_alike(item.proposal());
        self.rebuild_list();
        let alike = count(self.listing.items().count(), "proposal");
        self.say(Tone::Plain, format!("{alike} of this sort. A or R decides them all; Esc shows the rest."));
    }

    fn open_details(&mut self, item: &Item) {
        if let Some(preview) = &self.shown.preview {
            self.dialog = Some(Dialog::Pager(Pager::details(item, preview)));
        }
    }

    fn open_evidence(&mut self, item: &Item) {
        match Pager::first_evidence(item) {
            Some(pager) => self.dialog = Some(Dialog::Pager(pager)),
            None => self.say(Tone::Plain, "Its evidence names no file or commit to open."),
        }
    }
}
