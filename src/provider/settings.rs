//! Which provider the user chose, and how much it may be used.
//!
//! Settings never hold an API key. Keys are read from the environment, by the provider that needs one.

use serde::Deserialize;

/// The default budgets bound what one pass over one store can cost a user who has set none.
const DEFAULT_MAX_CALLS: usize = 120;
const DEFAULT_MAX_TOKENS: usize = 600_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, strum::Display, strum::EnumIter, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ProviderName {
    /// The offline engine alone; nothing leaves the machine
    #[default]
    Builtin,
    /// Your installed Claude Code, with no tools and no hooks
    Claude,
    /// The Messages API, with ANTHROPIC_API_KEY
    Anthropic,
    /// Any compatible server, such as Ollama or llama.cpp
    Openai,
    /// Anthropic's Dreams API; needs --session
    AnthropicManaged,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub provider: ProviderName,
    pub model: Option<String>,
    pub base_url: Option<String>,
    /// The ids of the Managed Agents sessions that the Dreams API is to read.
    pub sessions: Vec<String>,
    /// Whether `claude` dreams with the project's code at hand, rather than judging what the engine asks.
    pub reads_code: bool,
    /// The most calls for one store in one pass.
    pub max_calls: usize,
    /// The most tokens for one store in one pass.
    pub max_tokens: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            provider: ProviderName::Builtin,
            model: None,
            base_url: None,
            sessions: Vec::new(),
            reads_code: false,
            max_calls: DEFAULT_MAX_CALLS,
            max_tokens: DEFAULT_MAX_TOKENS,
        }
    }
}

impl Settings {
    /// The name under which the model's proposals are shown: its own, or else the provider's.
    pub fn author(&self) -> String {
        self.model.clone().unwrap_or_else(|| self.provider.to_string())
    }
}

/// The trimmed value of an environment variable. A blank one counts as unset.
pub fn env_variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    match value.trim() {
        "" => None,
        trimmed => Some(trimmed.to_owned()),
    }
}
