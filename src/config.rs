//! The user's own settings. No file in a project is ever read for these.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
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
    provider: ProviderName,
    model: Option<String>,
    base_url: Option<String>,
    max_calls: Option<usize>,
    max_tokens: Option<usize>,
}

impl Config {
    pub fn read() -> Result<Self> {
        let folder = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        let file = folder
            .or_else(|| Some(env::home_dir()?.join(".config")))
            .map(|folder| folder.join("dreamwalk/config.toml"));
        let Some(file) = file.and_then(|file| file.canonicalize().ok()) else { return Ok(Self::default()) };
        let cannot = || format!("cannot read the settings in {}", file.display());
        // The parser's full message quotes the line, which could be a key pasted there by mistake.
        let parsed = toml::from_str(read_text(&file).with_context(cannot)?.trim_start_matches(BOM));
        parsed.map_err(|error| anyhow::anyhow!("{}", error.message())).with_context(cannot)
    }

    /// The file's model and URL belong to the file's provider, so that a key never goes to another's server.
    pub fn settings(&self, provider: Option<ProviderName>) -> Settings {
        let (provider, default) = (provider.unwrap_or(self.provider), Settings::default());
        let own = |value: &Option<String>| value.clone().filter(|_| provider == self.provider);
        Settings {
            provider,
            model: own(&self.model),
            base_url: own(&self.base_url),
            max_calls: self.max_calls.unwrap_or(default.max_calls),
            max_tokens: self.max_tokens.unwrap_or(default.max_tokens),
            ..default
        }
    }
}
