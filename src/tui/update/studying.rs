//! Putting to threads the questions that the view needs answered, and taking their answers in.
//!
//! A question has one thread at a time, so a run of quick decisions does not pile work up.

use std::sync::Arc;

use crate::review::LoadedStore;
use crate::tui::app::App;
use crate::tui::command::Mode;
use crate::tui::listing::Row;
use crate::tui::study::{Answer, Question};
use crate::tui::workers;

impl App {
    pub fn ask_what_is_needed(&mut self) {
        if !self.is_ready {
            return;
        }
        let all = self.inbox.stores.clone();
        self.ask(Question::Changes, &all);
        match (self.view, self.listing.selected_row()) {
            (Mode::Walk, None) if self.running_dream.is_none() => self.ask(Question::Health, &all),
            (Mode::Stores, Some(Row::Store(loaded))) => {
                let selected = Arc::clone(loaded);
                self.ask(Question::Health, &[selected]);
            }
            (Mode::Changes, _) => {
                let changed = all.into_iter().filter(|loaded| loaded.unseen().is_ok_and(|all| !all.is_empty()));
                let changed = Vec::from_iter(changed);
                [Question::Brought, Question::Transcripts]
                    .into_iter()
                    .for_each(|question| self.ask(question, &changed));
            }
            (Mode::Notes, _) => {
                [Question::Health, Question::Written, Question::Transcripts]
                    .into_iter()
                    .for_each(|question| self.ask(question, &all));
            }
            _ => {}
        }
    }

    fn ask(&mut self, question: Question, stores: &[Arc<LoadedStore>]) {
        if self.answering.contains_key(&question) {
            return;
        }
        let mut unasked = Vec::new();
        for loaded in stores {
            let study = self.studies.entry(loaded.open.store.root.clone()).or_default();
            if study.asked.insert(question) {
                unasked.push((Arc::downgrade(loaded), study.activity.clone()));
            }
        }
        if !unasked.is_empty() {
            self.answering.insert(question, workers::ask(question, unasked, self.events.clone()));
        }
    }

    pub fn on_answer(&mut self, loaded: &Arc<LoadedStore>, answer: Answer) {
        // Only what the transcripts tell does not depend on the notes.
        let is_current = self.inbox.stores.iter().any(|store| Arc::ptr_eq(store, loaded));
        if !is_current && !matches!(answer, Answer::Transcripts(_)) {
            return;
        }
        let is_health = matches!(answer, Answer::Health(_));
        let alters_shown = is_health || matches!(answer, Answer::Transcripts(_));
        self.studies.entry(loaded.open.store.root.clone()).or_default().take_in(answer);
        if is_health && self.browsing.only_faulty {
            self.rebuild_list();
        }
        if alters_shown && self.selected_item().is_none() {
            self.show_selection();
        }
    }

    pub fn on_all_answered(&mut self, question: Question) {
        self.answering.remove(&question);
        // More notes have been read by now, and may lie in folders that are not watched yet.
        self.watcher.watch(&self.inbox);
    }
}
