//! The two dialogs that are forms: rejecting with a note, and choosing a model to dream with.
//!
//! Both are drawn as a [`Form`]. Only this file knows what the fields and options of each stand for.

use clap::ValueEnum;
use strum::IntoEnumIterator;

use super::field::TextField;
use crate::config::Config;
use crate::notebook::ledger::Never;
use crate::provider::{ProviderName, Settings};
use crate::review::Item;
use crate::tui::command::cycled;

/// One option out of several, and text fields below them.
pub struct Form {
    pub title: String,
    pub options: Vec<String>,
    /// An index into `options`.
    pub chosen: usize,
    pub fields: Vec<LabelledField>,
    /// An index into `fields`.
    pub focused: usize,
}

pub struct LabelledField {
    pub label: &'static str,
    pub field: TextField,
}

impl LabelledField {
    fn new(label: &'static str, text: &str) -> Self {
        Self { label, field: TextField::new(text) }
    }
}

impl Form {
    pub fn focused_field(&mut self) -> Option<&mut TextField> {
        Some(&mut self.fields.get_mut(self.focused)?.field)
    }

    pub fn cycle_option(&mut self, steps: isize) {
        self.chosen = cycled(self.chosen, steps, self.options.len());
    }

    pub fn cycle_focus(&mut self, steps: isize) {
        self.focused = cycled(self.focused, steps, self.fields.len());
    }

    /// What was typed in a field, or `None` if it is blank.
    fn value(&self, field: usize) -> Option<String> {
        match self.fields[field].field.text().trim() {
            "" => None,
            text => Some(text.to_owned()),
        }
    }

    fn set_value(&mut self, field: usize, value: Option<&str>) {
        self.fields[field].field = TextField::new(value.unwrap_or_default());
    }
}

/// Its options say how much a rejection rules out for the future.
pub struct RejectForm {
    pub item: Item,
    pub form: Form,
}

impl RejectForm {
    /// What each option stands for, in order.
    const NEVERS: [Option<Never>; 3] = [None, Some(Never::Rule), Some(Never::Note)];
    const NOTE_FIELD: usize = 0;

    pub fn new(item: &Item) -> Self {
        let proposal = item.proposal();
        let form = Form {
            title: format!("Reject {} {}", proposal.action, proposal.label),
            options: vec![
                "only this, until its text changes".into(),
                format!("{} ({})", Never::Rule, proposal.origin),
                Never::Note.to_string(),
            ],
            chosen: 0,
            fields: vec![LabelledField::new("Note", "")],
            focused: Self::NOTE_FIELD,
        };
        Self { item: item.clone(), form }
    }

    pub fn note(&self) -> Option<String> {
        self.form.value(Self::NOTE_FIELD)
    }

    pub fn never(&self) -> Option<Never> {
        Self::NEVERS[self.form.chosen]
    }
}

/// Its options are the providers.
pub struct DreamForm {
    pub form: Form,
}

impl DreamForm {
    const MODEL_FIELD: usize = 0;
    const BASE_URL_FIELD: usize = 1;
    const SESSIONS_FIELD: usize = 2;

    pub fn new(settings: &Settings) -> Self {
        let form = Form {
            title: "Dream with".into(),
            options: ProviderName::iter().map(describe_provider).collect(),
            chosen: ProviderName::iter().position(|provider| provider == settings.provider).unwrap_or(0),
            fields: vec![
                LabelledField::new("Model", settings.model.as_deref().unwrap_or_default()),
                LabelledField::new("Base URL", settings.base_url.as_deref().unwrap_or_default()),
                LabelledField::new("Sessions", &settings.sessions.join(" ")),
            ],
            focused: Self::MODEL_FIELD,
        };
        Self { form }
    }

    /// One provider's model and address mean nothing to another, so both fields go back to what is configured.
    pub fn cycle_provider(&mut self, steps: isize, config: &Config) {
        self.form.cycle_option(steps);
        let configured = config.settings(Some(self.provider()));
        self.form.set_value(Self::MODEL_FIELD, configured.model.as_deref());
        self.form.set_value(Self::BASE_URL_FIELD, configured.base_url.as_deref());
    }

    pub fn settings(&self, config: &Config) -> Settings {
        let sessions = self.form.value(Self::SESSIONS_FIELD).unwrap_or_default();
        Settings {
            model: self.form.value(Self::MODEL_FIELD),
            base_url: self.form.value(Self::BASE_URL_FIELD),
            sessions: sessions.split([' ', ',']).filter(|id| !id.is_empty()).map(String::from).collect(),
            ..config.settings(Some(self.provider()))
        }
    }

    fn provider(&self) -> ProviderName {
        ProviderName::iter().nth(self.form.chosen).unwrap_or_default()
    }
}

/// The provider's name, and the words that `--help` has for it.
fn describe_provider(provider: ProviderName) -> String {
    let help = provider.to_possible_value().and_then(|value| value.get_help().map(ToString::to_string));
    format!("{provider}: {}", help.unwrap_or_default())
}
