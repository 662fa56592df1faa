//! Starting a dream from the walk, and hearing how it went.

use anyhow::Result;
use itertools::Itertools;

use crate::note::text::count;
use crate::pipeline::Digest;
use crate::review::facets::Tone;
use crate::tui::app::App;
use crate::tui::dialog::{Confirmation, Dialog, Then};
use crate::tui::keys::Mode;
use crate::tui::workers::Dreaming;

impl App {
    pub(super) fn dream(&mut self) {
        if self.dreaming.is_some() {
            return self.say(Tone::Plain, "A dream is running already. Esc cancels it.");
        } else if self.inbox.stores.is_empty() {
            return self.say(Tone::Caution, "There is no store here to dream over.");
        } else if let Err(cause) = self.settings.connect() {
            return self.say(Tone::Bad, format!("{cause:#}"));
        }
        let Some(destination) = self.settings.destination().filter(|destination| !self.consented.contains(destination))
        else {
            self.dreaming =
                Some(Dreaming::start(self.inbox.stores.clone(), self.settings.clone(), self.events.clone()));
            return;
        };
        let stores = self.inbox.stores.iter().map(|loaded| &loaded.open.store.name).join(", ");
        let lines = vec![
            format!(
                "Up to 50 notes from each store ({stores}), and the paths, commit subjects and specs that bear on them, go to {destination}."
            ),
            format!(
                "Secrets that dreamwalk recognises are masked first. At most {} are made for each store.",
                count(self.settings.max_calls, "call")
            ),
        ];
        self.dialog = Some(Dialog::Confirm(Confirmation {
            title: format!("Send notes to {}?", self.settings.provider),
            lines,
            cautions: Vec::new(),
            then: Then::Dream,
        }));
    }

    pub(super) fn consent_and_dream(&mut self) {
        self.consented.extend(self.settings.destination());
        self.dream();
    }

    pub fn dream_stepped(&mut self, step: String) {
        self.dreaming.iter_mut().for_each(|dreaming| dreaming.step.clone_from(&step));
    }

    pub fn dreamt(&mut self, digests: &[(String, Result<Digest>)]) {
        self.dreaming = None;
        self.reload();
        if self.dialog.is_none() && self.view != Mode::Walk && !self.inbox.items.is_empty() {
            self.turn_to(Mode::Walk);
            self.follow_selection();
        }
        if let Some((store, cause)) = digests.iter().find_map(|(store, digest)| Some((store, digest.as_ref().err()?))) {
            return self.say(Tone::Bad, format!("{store}: {cause:#}"));
        }
        let sum = Digest::sum(digests.iter().filter_map(|(_, digest)| digest.as_ref().ok()));
        let head = if sum.is_new {
            format!("The dream is done: {} waiting", count(self.inbox.items.len(), "proposal"))
        } else {
            "The dream found nothing new".into()
        };
        self.say(Tone::Good, [head].into_iter().chain(sum.asides()).join("; ") + ".");
    }
}
