//! Taking only a part: some members of a batch, or some hunks of a proposal or a change.

use crate::plan::hunks::{self, Hunk};
use crate::review::Item;
use crate::review::changes::Verdict;
use crate::review::facets::Tone;
use crate::tui::app::App;
use crate::tui::command::Command;
use crate::tui::dialog::{Dialog, Ticks, Whole};
use crate::tui::listing::ChangeLine;

impl App {
    pub(super) fn open_members(&mut self, item: Item) {
        if item.proposal().members.len() <= 1 {
            self.say(Tone::Plain, "This is no batch. h takes it hunk by hunk, and e then Ctrl-e edits it.");
            return;
        }
        let amendment = self.amendment(&item);
        self.open_ticks(Ticks::of_members(item, amendment));
    }

    pub(super) fn open_hunks_of_proposal(&mut self, item: Item) {
        let amendment = self.amendment(&item);
        match item.hunks(&amendment) {
            Ok(hunks) => self.open_hunks(Whole::Proposal(item, amendment), hunks),
            Err(why) => self.say(Tone::Bad, format!("Outdated: {why}. Reject it, or dream again.")),
        }
    }

    pub(super) fn open_hunks_of_change(&mut self, line: ChangeLine) {
        let hunks = hunks::in_text(&line.unseen.change);
        self.open_hunks(Whole::Change(line), hunks);
    }

    fn open_hunks(&mut self, whole: Whole, hunks: Vec<Hunk>) {
        if hunks.len() > 1 {
            self.open_ticks(Ticks::of_hunks(whole, hunks));
        } else {
            self.say(Tone::Plain, "This is all one hunk. To take a part of it, edit it with e.");
        }
    }

    fn open_ticks(&mut self, ticks: Ticks) {
        self.dialog = Some(Dialog::Ticks(Box::new(ticks)));
        self.show_selection_from_top();
    }

    pub(super) fn run_in_ticks(&mut self, command: Command) {
        let Some(Dialog::Ticks(ticks)) = &mut self.dialog else { return };
        match command {
            Command::Select(steps) => {
                ticks.cursor = ticks.cursor.saturating_add_signed(steps).min(ticks.parts.len() - 1);
                self.show_selection_from_top();
            }
            Command::Toggle => ticks.toggle_at_cursor(),
            Command::TickAll => ticks.unticked.clear(),
            Command::TickNone => ticks.untick_all(),
            Command::ToggleAt(index) => {
                ticks.cursor = index;
                ticks.toggle_at_cursor();
                self.show_selection_from_top();
            }
            Command::Apply => self.apply_ticks(),
            Command::Close => match ticks.amending().map(|(item, _)| item.clone()) {
                Some(item) => self.close_without_saving(&item),
                None => self.close_ticks(),
            },
            _ => {}
        }
    }

    fn apply_ticks(&mut self) {
        let Some(Dialog::Ticks(ticks)) = &self.dialog else { return };
        match &ticks.whole {
            Whole::Change(line) => {
                let ruling = line.ruling(Verdict::without_hunks(&line.unseen, &ticks.unticked));
                self.dialog = None;
                self.rule(&[ruling]);
            }
            _ if ticks.ticked() == 0 => {
                self.say(Tone::Caution, "Nothing is ticked. To reject it all, press Esc and then r.")
            }
            Whole::Batch(item, _) | Whole::Proposal(item, _) => {
                let item = item.clone();
                if self.amendment(&item) == item.waiting.amendment {
                    self.close_ticks();
                } else if self.save_amendment(&item) {
                    self.close_ticks();
                    self.say(Tone::Good, "Your ticks are saved. This is what is left of it, and a accepts that.");
                }
            }
        }
    }

    fn close_ticks(&mut self) {
        self.dialog = None;
        self.show_selection_from_top();
    }
}
