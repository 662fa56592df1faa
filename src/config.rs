//! The user's own settings, from `dreamwalk/config.toml` in their config folder.
//!
//! No file in a project is ever read for these, so a cloned repository cannot choose where notes and keys are sent.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;

use crate::note::text::BOM;
use crate::provider::{ProviderName, Settings};
use crate::store::read_text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ThemeName {
    /// Ask the terminal
    #[default]
    Auto,
    Dark,
    Light,
    /// The terminal's 16 colours, with no tints
    Plain,
    /// No colour
    Mono,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub theme: ThemeName,
    pub mouse: Option<bool>,
    pub dream_on_open: Option<bool>,
    provider: ProviderName,
    model: Option<String>,
    base_url: Option<String>,
    max_calls: Option<usize>,
    max_tokens: Option<usize>,
}

impl Config {
    /// Reads the user's file. With no file, every setting has its default.
    pub fn read() -> Result<Self> {
        let Some(file) = existing_file() else { return Ok(Self::default()) };
        Self::read_from(&file).with_context(|| format!("cannot read the settings in {}", file.display()))
    }

    fn read_from(file: &Path) -> Result<Self> {
        let text = read_text(file)?;
        // The parser's full message quotes the line, which could be a key pasted there by mistake.
        toml::from_str(text.trim_start_matches(BOM)).map_err(|error| anyhow!("{}", error.message()))
    }

    /// The settings for `provider`, or for the file's own provider if none is named.
    pub fn settings(&self, provider: Option<ProviderName>) -> Settings {
        let default = Settings::default();
        let mut settings = Settings {
            provider: provider.unwrap_or(self.provider),
            max_calls: self.max_calls.unwrap_or(default.max_calls),
            max_tokens: self.max_tokens.unwrap_or(default.max_tokens),
            ..default
        };
        // The file's model and URL belong to the file's provider, so that a key never goes to another's server.
        if settings.provider == self.provider {
            settings.model = self.model.clone();
            settings.base_url = self.base_url.clone();
        }
        settings
    }

    pub fn settings_for_reading_code(&self) -> Settings {
        Settings { reads_code: true, ..self.settings(Some(ProviderName::Claude)) }
    }
}

/// The settings file with its symlinks resolved, if there is one.
fn existing_file() -> Option<PathBuf> {
    config_folder()?.join("dreamwalk/config.toml").canonicalize().ok()
}

/// A relative `XDG_CONFIG_HOME` is ignored, because it would point into the project.
fn config_folder() -> Option<PathBuf> {
    match env::var_os("XDG_CONFIG_HOME").map(PathBuf::from) {
        Some(folder) if folder.is_absolute() => Some(folder),
        _ => Some(env::home_dir()?.join(".config")),
    }
}
