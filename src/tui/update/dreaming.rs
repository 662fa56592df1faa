//! Starting a dream from the walk, and hearing how it went.
//!
//! One dream runs at a time, and it sends neither notes nor code anywhere until the reviewer has agreed in this walk.

use std::sync::Arc;

use itertools::Itertools;

use crate::agent::headless::OneFix;
use crate::note::text::count;
use crate::pipeline::{Digest, MOST_FILES};
use crate::provider::Settings;
use crate::review::LoadedStore;
use crate::review::facets::Tone;
use crate::tui::app::{App, Sending};
use crate::tui::command::Mode;
use crate::tui::dialog::{Confirmation, Dialog, FixForm, OnYes};
use crate::tui::event::PassOutcome;
use crate::tui::listing::Row;
use crate::tui::workers::{Job, Purpose, RunningDream};

impl App {
    pub(super) fn dream(&mut self) {
        self.start(Job { stores: self.inbox.stores.clone(), settings: self.settings.clone(), purpose: Purpose::Asked });
    }

    pub(super) fn open_fix_form(&mut self) {
        let form = match self.listing.selected_row() {
            Some(Row::Waiting(item)) if item.waiting.is_handed_in() => {
                Err("This fix was handed in. To get another, press n and say what is wrong with it.")
            }
            Some(Row::Waiting(item)) => Ok(FixForm::of_proposal(item)),
            Some(Row::Store(loaded)) => match self.health_of(loaded).or_else(|| self.health_of_same_notes(loaded)) {
                Some(health) if health.has_failed() => Err("This store could not be checked. Its card says why."),
                Some(health) if health.findings.is_empty() => Err("This store has no finding to fix."),
                Some(health) => Ok(FixForm::of_findings(loaded, &health.findings)),
                None => Err("This store is still being checked."),
            },
            Some(Row::Note(line)) => match self.findings_of(line).unwrap_or_default() {
                findings if findings.is_empty() => Ok(FixForm::of_note(line)),
                findings => Ok(FixForm::of_findings(&line.loaded, findings)),
            },
            _ => Err("Nothing is selected. Press ! for the notes that have findings."),
        };
        match form {
            Ok(form) => self.dialog = Some(Dialog::Fix(Box::new(form))),
            Err(why) => self.say(Tone::Plain, why),
        }
    }

    pub(super) fn ask_for_fix(&mut self, loaded: Arc<LoadedStore>, fix: OneFix) {
        let settings =
            if self.settings.reads_code { self.settings.clone() } else { self.config.settings_for_reading_code() };
        self.start(Job { stores: vec![loaded], settings, purpose: Purpose::OneFix(Arc::new(fix)) });
    }

    fn start(&mut self, job: Job) {
        if let Some(opening) = self.running_dream.as_mut().filter(|dream| matches!(dream.purpose, Purpose::Opening)) {
            opening.cancel();
            opening.next = Some(job);
        } else if self.running_dream.is_some() {
            self.say(Tone::Plain, "A dream is running already. Esc cancels it.");
        } else if job.stores.is_empty() {
            self.say(Tone::Caution, "There is no store here to dream over.");
        } else if let Err(cause) = job.settings.connect() {
            self.say_error(&cause);
        } else if let Some(sending) = sending(&job.settings).filter(|sending| !self.allowed.contains(sending)) {
            self.dialog = Some(Dialog::Confirm(question_about(job, &sending.destination)));
        } else {
            self.running_dream = Some(RunningDream::start(job, self.events.clone()));
        }
    }

    pub(super) fn allow_and_start(&mut self, job: Job) {
        self.allowed.extend(sending(&job.settings));
        self.start(job);
    }

    pub fn on_dream_step(&mut self, step: String) {
        if let Some(dream) = &mut self.running_dream {
            dream.step = Some(step);
        }
    }

    pub fn on_dream_done(&mut self, outcomes: &[PassOutcome]) {
        let Some(RunningDream { purpose, next, .. }) = self.running_dream.take() else { return };
        if !outcomes.is_empty() {
            self.reload();
        }
        match (purpose, next, outcomes) {
            (_, Some(job), _) => self.start(job),
            (Purpose::Opening, _, _) => self.report_opening_dream(outcomes),
            (Purpose::OneFix(_), _, [PassOutcome { digest: Ok(digest), .. }]) => {
                self.turn_to_what_waits();
                self.report_fix(digest);
            }
            _ => {
                self.turn_to_what_waits();
                self.report_dream(outcomes);
            }
        }
    }

    /// In Changes and Notes the same keys do other things, so the reviewer is not taken out of those.
    fn turn_to_what_waits(&mut self) {
        if self.dialog.is_none() && matches!(self.view, Mode::Ledger | Mode::Stores) && !self.inbox.items.is_empty() {
            self.turn_to_view(Mode::Walk);
            self.follow_selection();
        }
    }

    /// Nobody asked for it, so it is only heard of if it has news.
    fn report_opening_dream(&mut self, outcomes: &[PassOutcome]) {
        let has_news = |outcome: &PassOutcome| match &outcome.digest {
            Ok(digest) => digest.is_new,
            Err(_) => true,
        };
        if outcomes.iter().any(has_news) {
            self.report_dream(outcomes);
        }
    }

    /// The selection stays where it is, or a key that is already on its way would decide a proposal unread.
    fn report_fix(&mut self, digest: &Digest) {
        let (tone, headline) = match &digest.handed_in {
            Some(dream) => (Tone::Good, format!("The fix is waiting, under “{}”", dream.maker())),
            None => (Tone::Caution, "No fix was handed in".to_owned()),
        };
        self.say(tone, format!("{}.", [headline].into_iter().chain(digest.asides()).join("; ")));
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

/// `None` for the offline engine, which sends nothing.
fn sending(settings: &Settings) -> Option<Sending> {
    Some(Sending { destination: settings.destination()?, with_code: settings.reads_code })
}

fn question_about(job: Job, destination: &str) -> Confirmation {
    let Settings { provider, max_calls, reads_code, .. } = job.settings;
    let stores = job.stores.iter().map(|loaded| &loaded.open.store.name).join(", ");
    let (title, what_goes) = if reads_code {
        let what_goes = format!(
            "Claude Code may read every file that git tracks in this project, and the notes of {stores}. The code \
             and notes that it reads go to {destination}. It works on a copy, and can change nothing."
        );
        (format!("Send code and notes to {provider}?"), what_goes)
    } else {
        let what_goes = format!(
            "Up to {MOST_FILES} notes from each store ({stores}), \
             and the paths, commit subjects and specs that bear on them, go to {destination}."
        );
        (format!("Send notes to {provider}?"), what_goes)
    };
    let calls = count(max_calls, "call");
    let limits =
        format!("Secrets that dreamwalk recognises are masked first. At most {calls} are made for each store.");
    Confirmation {
        title,
        cautions: job.settings.key_warning().into_iter().collect(),
        lines: vec![what_goes, limits],
        on_yes: OnYes::Start(Box::new(job)),
    }
}
