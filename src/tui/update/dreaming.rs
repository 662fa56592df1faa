//! Starting a dream from the walk, and hearing how it went.
//!
//! One dream runs at a time, and it sends notes nowhere until the reviewer has agreed to that destination in this walk.

use itertools::Itertools;

use crate::note::text::count;
use crate::pipeline::{Digest, MOST_FILES};
use crate::review::facets::Tone;
use crate::tui::app::App;
use crate::tui::command::Mode;
use crate::tui::dialog::{Confirmation, Dialog, OnYes};
use crate::tui::event::PassOutcome;
use crate::tui::workers::RunningDream;

impl App {
    pub(super) fn dream(&mut self) {
        if self.running_dream.is_some() {
            self.say(Tone::Plain, "A dream is running already. Esc cancels it.");
        } else if self.inbox.stores.is_empty() {
            self.say(Tone::Caution, "There is no store here to dream over.");
        } else if let Err(cause) = self.settings.connect() {
            self.say_error(&cause);
        } else if let Some(destination) = self.settings.destination()
            && !self.allowed_destinations.contains(&destination)
        {
            self.ask_to_send_notes(&destination);
        } else {
            let stores = self.inbox.stores.clone();
            self.running_dream = Some(RunningDream::start(stores, self.settings.clone(), self.events.clone()));
        }
    }

    fn ask_to_send_notes(&mut self, destination: &str) {
        let stores = self.inbox.stores.iter().map(|loaded| &loaded.open.store.name).join(", ");
        let calls = count(self.settings.max_calls, "call");
        let lines = vec![
            format!(
                "Up to {MOST_FILES} notes from each store ({stores}), \
                 and the paths, commit subjects and specs that bear on them, go to {destination}."
            ),
            format!("Secrets that dreamwalk recognises are masked first. At most {calls} are made for each store."),
        ];
        self.dialog = Some(Dialog::Confirm(Confirmation {
            title: format!("Send notes to {}?", self.settings.provider),
            cautions: self.settings.key_warning().into_iter().collect(),
            lines,
            on_yes: OnYes::Dream,
        }));
    }

    pub(super) fn allow_destination_and_dream(&mut self) {
        self.allowed_destinations.extend(self.settings.destination());
        self.dream();
    }

    pub fn on_dream_step(&mut self, step: String) {
        if let Some(dream) = &mut self.running_dream {
            dream.step = step;
        }
    }

    pub fn on_dream_done(&mut self, outcomes: &[PassOutcome]) {
        self.running_dream = None;
        self.reload();
        if self.dialog.is_none() && self.view != Mode::Walk && !self.inbox.items.is_empty() {
            self.turn_to_view(Mode::Walk);
            self.follow_selection();
        }
        self.report_dream(outcomes);
    }

    /// Says the first failure if there was one, or else what the dream found.
    fn report_dream(&mut self, outcomes: &[PassOutcome]) {
        let mut digests = Vec::new();
        for outcome in outcomes {
            match &outcome.digest {
                Ok(digest) => digests.push(digest),
                Err(cause) => {
                    self.say(Tone::Bad, format!("{}: {cause:#}", outcome.store_name));
                    return;
                }
            }
        }
        let sum = Digest::sum(digests.into_iter());
        let headline = if sum.is_new {
            format!("The dream is done: {} waiting", count(self.inbox.items.len(), "proposal"))
        } else {
            "The dream found nothing new".into()
        };
        let mut parts = vec![headline];
        parts.extend(sum.asides());
        self.say(Tone::Good, format!("{}.", parts.join("; ")));
    }
}
