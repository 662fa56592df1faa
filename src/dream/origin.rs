//! Where a proposal came from.
//!
//! An origin is stored and printed as one name, under the key `rule`. So no rule may take the name of another origin.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(from = "String", into = "String")]
#[strum(serialize_all = "kebab-case")]
pub enum Origin {
    /// One of our rules, alone or with a model's help. A later release may have stored one that we do not know.
    #[strum(default)]
    Rule(String),
    /// Several of our rules, whose cosmetic fixes share one proposal.
    Tidy,
    /// Several of our rules, whose fixes for the stale claims of one note share one proposal.
    Drift,
    /// Anthropic's Dreams service.
    ManagedDream,
    /// An agent or a script handed it in with `propose`.
    HandedIn,
    /// The reviewer asked for it.
    Own,
    /// Someone else made the change already, and the reviewer keeps or reverts it.
    Change,
    /// Someone edited a file in the folder of one of our dreams.
    HandEdit,
    /// The reviewer edited a proposal that has since gone.
    OrphanedEdit,
    /// An agent left it in a wiki's `proposed/` folder.
    #[strum(serialize = "foreign")]
    WikiAgent,
    Ctx,
    Perk,
}

impl Default for Origin {
    /// A rule that has yet to put its name to the proposal.
    fn default() -> Self {
        Self::Rule(String::new())
    }
}

impl From<String> for Origin {
    fn from(name: String) -> Self {
        Self::from(name.as_str())
    }
}

impl From<Origin> for String {
    fn from(origin: Origin) -> Self {
        origin.to_string()
    }
}
