//! What can be open over the walk. One at a time.

use itertools::Itertools;
use ratatui::style::Style;
use ratatui_textarea::{CursorMove, TextArea, WrapMode};
use strum::IntoEnumIterator;

use super::amend::Amend;
use super::document::{Document, File, Mark};
use super::keys::{self, Mode};
use super::wrap::said;
use crate::config::Config;
use crate::dream::Amendment;
use crate::notebook::ledger::Never;
use crate::provider::{ProviderName, Settings};
use crate::review::decide::{Order, Terms};
use crate::review::facets::Detail;
use crate::review::{Item, Preview, facets};

pub const NEVERS: [Option<Never>; 3] = [None, Some(Never::Rule), Some(Never::Note)];

const LEGEND: &str = "# Marks
●●● ●●○ ●○○  High, medium or low confidence
!            A fact that would be lost
»            A line that only moves
↪            A long line goes on
⋯            Unchanged text is folded; + unfolds it

# Stances
Three checks, called reducers, endorse (✓) or challenge (✗) each proposal.
preservation   Does every fact keep a home?
currency       Is it true of the code as it is now?
architecture   Will an agent still find and load it?";

pub enum Dialog {
    Amend(Box<Amend>),
    Reject(Box<Item>, Form),
    Dream(Form),
    Members(Box<Members>),
    Confirm(Confirmation),
    Pager(Pager),
    Filter(Box<TextArea<'static>>),
}

pub struct Members {
    pub item: Item,
    pub cursor: usize,
    pub amendment: Amendment,
}

impl Members {
    pub fn toggle(&mut self) {
        let key = &self.item.proposal().members[self.cursor].key;
        if !self.amendment.left_out.remove(key) {
            self.amendment.left_out.insert(key.clone());
        }
    }

    /// Leaves out all but the member under the cursor.
    pub fn alone(&self) -> Amendment {
        let others = self.item.proposal().members.iter().enumerate().filter(|(nth, _)| *nth != self.cursor);
        let left_out = others.map(|(_, member)| member.key.clone()).collect();
        Amendment { left_out, retouches: self.amendment.retouches.clone(), ..Amendment::default() }
    }
}

/// Text fields, and one option out of several.
pub struct Form {
    pub title: String,
    pub fields: Vec<(&'static str, TextArea<'static>)>,
    pub focus: usize,
    pub options: Vec<String>,
    pub chosen: usize,
}

pub struct Confirmation {
    pub title: String,
    pub lines: Vec<String>,
    pub cautions: Vec<String>,
    pub then: Then,
}

pub enum Then {
    Decide(Vec<Order>, Terms),
    Dream,
}

pub struct Pager {
    pub title: String,
    pub document: Document,
    /// Which piece of evidence this is.
    pub evidence: Option<usize>,
}

/// One line to type in, with the cursor at its end.
pub fn field(text: &str) -> TextArea<'static> {
    let mut field = TextArea::new(vec![said(text, Style::new()).content.into_owned()]);
    field.set_cursor_line_style(Style::new());
    field.set_wrap_mode(WrapMode::WordOrGlyph);
    field.move_cursor(CursorMove::End);
    field
}

impl Dialog {
    pub fn mode(&self) -> Mode {
        match self {
            Self::Amend(_) => Mode::Amend,
            Self::Reject(..) | Self::Dream(_) => Mode::Form,
            Self::Members(_) => Mode::Members,
            Self::Confirm(_) => Mode::Confirm,
            Self::Pager(_) => Mode::Pager,
            Self::Filter(_) => Mode::Filter,
        }
    }

    /// The proposal whose amendment it holds, with that.
    pub fn amending(&self) -> Option<(&Item, Amendment)> {
        match self {
            Self::Amend(amend) => Some((&amend.item, amend.amendment())),
            Self::Members(members) => Some((&members.item, members.amendment.clone())),
            _ => None,
        }
    }

    /// Where typing goes.
    pub fn field(&mut self) -> Option<&mut TextArea<'static>> {
        match self {
            Self::Amend(amend) => Some(&mut amend.rationale),
            Self::Reject(_, form) | Self::Dream(form) => form.fields.get_mut(form.focus).map(|(_, field)| field),
            Self::Filter(field) => Some(field),
            _ => None,
        }
    }

    pub fn reject(item: &Item) -> Self {
        let proposal = item.proposal();
        let options = vec![
            "only this, until its text changes".into(),
            format!("{} ({})", Never::Rule, proposal.origin),
            Never::Note.to_string(),
        ];
        let title = format!("Reject {} {}", proposal.action, proposal.label);
        Self::Reject(
            Box::new(item.clone()),
            Form { title, fields: vec![("Note", field(""))], focus: 0, options, chosen: 0 },
        )
    }

    pub fn dream(settings: &Settings) -> Self {
        let describe = |provider: ProviderName| {
            let help = clap::ValueEnum::to_possible_value(&provider)
                .and_then(|value| value.get_help().map(ToString::to_string));
            format!("{provider}: {}", help.unwrap_or_default())
        };
        let values = [
            ("Model", settings.model.clone()),
            ("Base URL", settings.base_url.clone()),
            ("Sessions", Some(settings.sessions.join(" "))),
        ];
        let fields = values.into_iter().map(|(label, value)| (label, field(&value.unwrap_or_default()))).collect();
        let chosen = ProviderName::iter().position(|provider| provider == settings.provider).unwrap_or(0);
        Self::Dream(Form {
            title: "Dream with".into(),
            fields,
            focus: 0,
            options: ProviderName::iter().map(describe).collect(),
            chosen,
        })
    }

    pub fn reading(title: &str, name: &str, text: &str) -> Self {
        Self::Pager(Pager {
            title: title.to_owned(),
            document: Document::new(vec![File::prose(name, text)]),
            evidence: None,
        })
    }

    pub fn help(view: Mode) -> Self {
        let lines = |mode| {
            keys::help(mode)
                .into_iter()
                .map(
                    |(keys, help)| {
                        if keys.len() > 11 { format!("{keys}\n{:13}{help}", "") } else { format!("{keys:13}{help}") }
                    },
                )
                .join("\n")
        };
        Self::reading(
            "Keys",
            "keys.md",
            &format!("{}\n\n# {}\n{}\n\n{LEGEND}", lines(view), Mode::Amend, lines(Mode::Amend)),
        )
    }

    pub fn details(item: &Item, preview: &Preview) -> Self {
        let (proposal, dream) = (item.proposal(), &item.waiting.dream);
        let groups = facets(item, preview, Detail::Full).into_iter().chunk_by(|facet| facet.topic);
        let groups = groups
            .into_iter()
            .map(|(topic, facets)| {
                format!("# {topic}\n{}", facets.map(|facet| format!("- {}", facet.line())).join("\n"))
            })
            .join("\n\n");
        let checked = proposal
            .stances
            .iter()
            .chain(&preview.advice)
            .map(|stance| format!("- {}: {}", stance.angle, stance.checked.join(", ")))
            .join("\n");
        let checked = if checked.is_empty() { checked } else { format!("\n\n# What each reducer checked\n{checked}") };
        let origin = format!(
            "Proposal {} of dream {}, from the rule {}. {}",
            proposal.id, dream.id, proposal.origin, dream.summary
        );
        Self::reading(
            &format!("{} {}", proposal.action, proposal.label),
            "details.md",
            &format!("{}\n\n{groups}{checked}\n\n# Origin\n{origin}", proposal.rationale),
        )
    }

    /// The `nth` piece of evidence that points somewhere, going round at the ends.
    pub fn evidence(item: &Item, nth: isize) -> Option<Self> {
        let placed = item.evidence().into_iter().filter(|evidence| evidence.place().is_some()).collect_vec();
        let at = nth.checked_rem_euclid(placed.len() as isize)? as usize;
        let file = item.source(&placed[at]).map_or_else(
            || File::prose("", &format!("{}\n\nIt cannot be opened: it is no longer there.", placed[at].text)),
            |source| {
                let mut file = File::whole(&source.name, "", &source.text);
                file.mark(Mark::Cited, |line| line.new.is_some() && line.new == source.line);
                file
            },
        );
        let next = if placed.len() > 1 { " · Tab for the next" } else { "" };
        let title = format!("Evidence {} of {} · {}{next}", at + 1, placed.len(), placed[at].place()?);
        Some(Self::Pager(Pager { title, document: Document::new(vec![file]), evidence: Some(at) }))
    }
}

impl Form {
    pub fn text(&self, at: usize) -> Option<String> {
        Some(self.fields.get(at)?.1.lines().join(" ").trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub fn provider(&self) -> ProviderName {
        ProviderName::iter().nth(self.chosen).unwrap_or_default()
    }

    pub fn settings(&self, config: &Config) -> Settings {
        let sessions =
            self.text(2).unwrap_or_default().split([' ', ',']).filter(|id| !id.is_empty()).map(String::from).collect();
        Settings { model: self.text(0), base_url: self.text(1), sessions, ..config.settings(Some(self.provider())) }
    }
}
