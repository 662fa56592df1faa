//! The dialogs that are forms: rejecting with a note, choosing a model, asking for one fix, and renaming.
//!
//! Each is drawn as a [`Form`]. Only this file knows what the fields and options of each stand for.

use std::sync::Arc;

use clap::ValueEnum;
use itertools::Itertools;
use strum::IntoEnumIterator;

use super::field::TextField;
use crate::agent::headless::OneFix;
use crate::config::Config;
use crate::dream::Finding;
use crate::note::text::one_line;
use crate::notebook::ledger::Never;
use crate::provider::{ProviderName, Settings};
use crate::review::{Item, LoadedStore};
use crate::tui::command::cycled;
use crate::tui::listing::NoteLine;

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

/// Its options are the ways to dream.
pub struct DreamForm {
    /// One for each option.
    ways: Vec<Way>,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Provider(ProviderName),
    ReadingCode,
}

impl Way {
    fn of(settings: &Settings) -> Self {
        if settings.reads_code { Self::ReadingCode } else { Self::Provider(settings.provider) }
    }

    fn configured(self, config: &Config) -> Settings {
        match self {
            Self::Provider(provider) => config.settings(Some(provider)),
            Self::ReadingCode => config.settings_for_reading_code(),
        }
    }

    /// A provider has the words that `--help` has for it.
    fn describe(self) -> String {
        let Self::Provider(provider) = self else {
            return "claude --read-code: Your Claude Code checks the notes against the code".into();
        };
        let help = provider.to_possible_value().and_then(|value| value.get_help().map(ToString::to_string));
        format!("{provider}: {}", help.unwrap_or_default())
    }
}

impl DreamForm {
    const MODEL_FIELD: usize = 0;
    const BASE_URL_FIELD: usize = 1;
    const SESSIONS_FIELD: usize = 2;

    /// Reading the code is offered where Claude Code is installed. Until a model has been chosen, it is the default.
    pub fn new(settings: &Settings, config: &Config) -> Self {
        let mut ways = ProviderName::iter().map(Way::Provider).collect_vec();
        let mut settings = settings.clone();
        if Way::ReadingCode.configured(config).connect().is_ok() {
            ways.insert(1, Way::ReadingCode);
            if settings.provider == ProviderName::Builtin {
                settings = Way::ReadingCode.configured(config);
            }
        }
        let form = Form {
            title: "Dream with".into(),
            options: ways.iter().map(|way| way.describe()).collect(),
            chosen: ways.iter().position(|way| *way == Way::of(&settings)).unwrap_or(0),
            fields: vec![
                LabelledField::new("Model", settings.model.as_deref().unwrap_or_default()),
                LabelledField::new("Base URL", settings.base_url.as_deref().unwrap_or_default()),
                LabelledField::new("Sessions", &settings.sessions.join(" ")),
            ],
            focused: Self::MODEL_FIELD,
        };
        Self { ways, form }
    }

    /// One provider's model and address mean nothing to another, so both fields go back to what is configured.
    pub fn cycle_provider(&mut self, steps: isize, config: &Config) {
        self.form.cycle_option(steps);
        let configured = self.ways[self.form.chosen].configured(config);
        self.form.set_value(Self::MODEL_FIELD, configured.model.as_deref());
        self.form.set_value(Self::BASE_URL_FIELD, configured.base_url.as_deref());
    }

    pub fn settings(&self, config: &Config) -> Settings {
        let sessions = self.form.value(Self::SESSIONS_FIELD).unwrap_or_default();
        let configured = self.ways[self.form.chosen].configured(config);
        let typed_url = self.form.value(Self::BASE_URL_FIELD);
        // The field masks a password, so what it shows of the configured address is not that address.
        let shown_url = configured.base_url.as_deref().map(|url| TextField::new(url).text());
        Settings {
            model: self.form.value(Self::MODEL_FIELD),
            base_url: if typed_url == shown_url { configured.base_url.clone() } else { typed_url },
            sessions: sessions.split([' ', ',']).filter(|id| !id.is_empty()).map(String::from).collect(),
            ..configured
        }
    }
}

/// Its options are the faults that the reviewer can have fixed.
pub struct FixForm {
    pub loaded: Arc<LoadedStore>,
    /// One for each option.
    fixes: Vec<OneFix>,
    pub form: Form,
}

impl FixForm {
    const WORD_FIELD: usize = 0;

    pub fn of_proposal(item: &Item) -> Self {
        let proposal = item.proposal();
        let evidence =
            proposal.evidence.iter().map(|piece| piece.place().into_iter().chain([piece.text.clone()]).join(" "));
        let fault = [proposal.rationale.clone()].into_iter().chain(evidence).join("\n");
        Self::new(&item.loaded, vec![OneFix { notes: proposal.targets.clone(), fault, word: None }])
    }

    /// `findings` is not empty.
    pub fn of_findings<'a>(loaded: &Arc<LoadedStore>, findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let fix =
            |finding: &Finding| OneFix { notes: vec![finding.path.clone()], fault: finding.to_string(), word: None };
        Self::new(loaded, findings.into_iter().map(fix).collect())
    }

    /// For a note in which no rule finds fault.
    pub fn of_note(NoteLine { loaded, note }: &NoteLine) -> Self {
        let fault = format!("{}: the owner doubts that it is still true", note.path);
        Self::new(loaded, vec![OneFix { notes: vec![note.path.clone()], fault, word: None }])
    }

    fn new(loaded: &Arc<LoadedStore>, fixes: Vec<OneFix>) -> Self {
        let form = Form {
            title: "Ask Claude Code to fix".into(),
            options: fixes.iter().map(|fix| one_line(&fix.fault)).collect(),
            chosen: 0,
            fields: vec![LabelledField::new("Your word", "")],
            focused: Self::WORD_FIELD,
        };
        Self { loaded: loaded.clone(), fixes, form }
    }

    pub fn fix(&self) -> OneFix {
        OneFix { word: self.form.value(Self::WORD_FIELD), ..self.fixes[self.form.chosen].clone() }
    }
}

pub struct RenameForm {
    pub line: NoteLine,
    pub form: Form,
}

impl RenameForm {
    const NAME_FIELD: usize = 0;

    pub fn new(line: &NoteLine) -> Self {
        let form = Form {
            title: format!("Rename {}", line.note.path),
            options: Vec::new(),
            chosen: 0,
            fields: vec![LabelledField::new("New name", line.note.path.stem())],
            focused: Self::NAME_FIELD,
        };
        Self { line: line.clone(), form }
    }

    pub fn name(&self) -> Option<String> {
        self.form.value(Self::NAME_FIELD)
    }
}
