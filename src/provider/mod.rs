//! Models, and how to reach them.
//!
//! [`Settings`] name a provider, and [`Settings::connect`] turns them into something that can be asked. Nothing is
//! sent until it is asked, and with `builtin` nothing here runs at all.

mod address;
mod anthropic;
mod claude;
mod http;
pub mod managed;
mod model;
mod openai;
mod progress;
mod proxy;
mod retry;
mod served;
mod settings;
#[cfg(feature = "https")]
mod tls;
mod truncation;

use anyhow::Result;

pub use claude::CodeReader;
pub use model::{Model, Question, Usage};
pub use progress::Progress;
pub use settings::{ProviderName, Settings};

/// A provider that is ready for use.
pub enum Provider {
    /// The offline engine alone.
    Builtin,
    /// A model that answers one question at a time.
    Model(Box<dyn Model>),
    /// A service that runs a whole dream.
    Managed(managed::Service),
}

impl Settings {
    /// Checks what can be checked without sending anything.
    pub fn connect(&self) -> Result<Provider> {
        Ok(match self.provider {
            ProviderName::Builtin => Provider::Builtin,
            ProviderName::Claude => Provider::Model(Box::new(claude::Claude::find(self)?)),
            ProviderName::Anthropic => Provider::Model(Box::new(anthropic::Messages::new(self)?)),
            ProviderName::Openai => Provider::Model(Box::new(openai::Chat::new(self)?)),
            ProviderName::AnthropicManaged => Provider::Managed(managed::Service::new(self)?),
        })
    }

    /// Where note text would go. `None` for the offline engine, which sends nothing.
    pub fn destination(&self) -> Option<String> {
        let base_url = match self.provider {
            ProviderName::Builtin => return None,
            ProviderName::Claude => return Some("the service that your `claude` is signed in to".into()),
            ProviderName::Anthropic | ProviderName::AnthropicManaged => anthropic::base_url(self),
            ProviderName::Openai => openai::base_url(self),
        };
        Some(address::without_credentials(&base_url))
    }

    /// A warning, if an API key would cross the network unencrypted.
    pub fn key_warning(&self) -> Option<String> {
        let (base_url, key_variables) = match self.provider {
            ProviderName::Builtin | ProviderName::Claude => return None,
            ProviderName::Anthropic | ProviderName::AnthropicManaged => {
                (anthropic::base_url(self), &[anthropic::KEY_VARIABLE, anthropic::TOKEN_VARIABLE][..])
            }
            ProviderName::Openai => (openai::base_url(self), &[openai::KEY_VARIABLE][..]),
        };
        let variable = key_variables.iter().find(|variable| settings::env_variable(variable).is_some())?;
        let server = address::parse_base_url(&base_url).ok()?;
        if address::is_https(&server) || address::is_on_this_machine(&server) {
            return None;
        }
        let host = address::host_of(&server);
        Some(format!("{variable} goes to {host} unencrypted, so others on the network can read it; use https://"))
    }
}
