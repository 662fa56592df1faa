//! Putting questions to a model, within a budget and through a cache.
//!
//! A reply is cached under a hash of its question, with secrets masked, so an unchanged store costs nothing twice.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::analysis::secret;
use crate::note::{Hash, NotePath};
use crate::notebook::{ANSWERS, Notebook};
use crate::provider::{Model, Progress, Question, Settings, Usage};

/// How many files a pass sends to a model, unless the user says otherwise.
pub const MOST_FILES: usize = 50;

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// To judge these notes. That may use half of the budget, so that the rest is there for the stances.
    Judge(&'a [NotePath]),
    Stance,
}

pub struct Asker<'a> {
    notebook: &'a Notebook,
    model: &'a dyn Model,
    settings: &'a Settings,
    progress: &'a Progress,
    /// 0 is no limit.
    most_files: usize,
    sent: BTreeSet<NotePath>,
    pub usage: Usage,
}

impl<'a> Asker<'a> {
    pub fn new(
        notebook: &'a Notebook,
        model: &'a dyn Model,
        settings: &'a Settings,
        progress: &'a Progress,
        most_files: usize,
    ) -> Self {
        Self { notebook, model, settings, progress, most_files, sent: BTreeSet::new(), usage: Usage::default() }
    }

    pub fn has_sent(&self, path: &NotePath) -> bool {
        self.sent.contains(path)
    }

    /// `None` if the reply is not cached and the budget is spent.
    pub fn ask<T: DeserializeOwned>(&mut self, question: &Question, purpose: Purpose) -> Result<Option<T>> {
        let author = self.settings.author();
        let cache_name = format!(
            "{ANSWERS}/{}.json",
            Hash::of([author.as_str(), &question.system, &question.user].join("\0")).hex()
        );
        if let Ok(Some(json)) = self.notebook.read::<Value>(&cache_name)
            && let Ok(reply) = serde_json::from_value(json)
        {
            self.usage.cached += 1;
            return Ok(Some(reply));
        }
        if !self.can_afford(purpose) {
            return Ok(None);
        }
        self.progress.step(&format!("asking {author} ({})", self.usage))?;
        if let Purpose::Judge(files) = purpose {
            self.sent.extend(files.iter().cloned());
        }
        let (mut json, usage) = self.model.ask(question, self.progress)?;
        self.usage.add(usage);
        secret::mask_json(&mut json);
        let reply = serde_json::from_value(json.clone()).context("its reply does not fit the schema")?;
        let _lock = self.notebook.lock()?;
        self.notebook.write(&cache_name, &json)?;
        Ok(Some(reply))
    }

    fn can_afford(&self, purpose: Purpose) -> bool {
        let Settings { max_calls, max_tokens, .. } = *self.settings;
        match purpose {
            Purpose::Stance => self.usage.calls < max_calls && self.usage.tokens() < max_tokens,
            Purpose::Judge(files) => {
                let has_room =
                    self.most_files == 0 || self.sent.iter().chain(files).unique().count() <= self.most_files;
                has_room && self.usage.calls * 2 < max_calls && self.usage.tokens() * 2 < max_tokens
            }
        }
    }
}
