//! Models, and how to reach them.
//!
//! [`Settings`] name a provider, and [`Settings::connect`] turns them into something that can be asked. Nothing is
//! sent until it is asked, and with `builtin` nothing here runs at all.

mod anthropic;
mod claude;
mod http;
pub mod managed;
mod model;
mod openai;
mod progress;
mod retry;
mod settings;

use anyhow::Result;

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

    /// Where note text would go. `None` if it stays on this machine.
    pub fn destination(&self) -> Option<String> {
        let base_url = match self.provider {
            ProviderName::Builtin => return None,
            ProviderName::Claude => return Some("the service that your `claude` is signed in to".into()),
            ProviderName::Anthropic | ProviderName::AnthropicManaged => anthropic::base_url(self),
            ProviderName::Openai => openai::base_url(self),
        };
        Some(http::without_credentials(&base_url))
    }
}
