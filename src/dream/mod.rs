//! Dreams, proposals and findings as plain data.

mod amendment;
mod edit;
mod evidence;
mod finding;
mod origin;
mod proposal;
mod stance;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::note::{Hash, NotePath};
pub use amendment::{Amendment, ReviewerEdit};
pub use edit::{Base, Edit, Forwarding, IndexEdit, MOST_FIXES_IN_A_NOTE, occurrences};
pub use evidence::Evidence;
pub use finding::{Finding, Group, Severity};
pub use origin::Origin;
pub use proposal::{
    AGAIN, Action, Choice, Class, Confidence, Destination, Lowered, Member, Proposal, Replaced, first_id,
};
pub use stance::{Angle, Stance, Verdict};

/// The version of everything in a notebook.
pub const FORMAT: u32 = 1;

pub fn ensure_known(version: u32) -> Result<()> {
    ensure!(
        version <= FORMAT,
        "it has format version {version}, and this dreamwalk reads up to version {FORMAT}; upgrade dreamwalk"
    );
    Ok(())
}

/// One pass over one store. Ours are stored as they are, in `.dream-manifest.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Dream {
    pub version: u32,
    pub generator: Generator,
    /// Set if someone handed its proposals in. We only checked them and wrote them down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(rename = "dream_id")]
    pub id: String,
    pub created_at: Timestamp,
    pub trigger: Trigger,
    pub provider: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job_id: Option<String>,
    pub summary: String,
    /// How many entries the ledger had. Only later ones can decide these proposals.
    pub ledger_length: usize,
    pub base_file_hashes: BTreeMap<NotePath, Hash>,
    /// Of the files written beside the manifest, to notice when someone edits one.
    pub proposed_file_hashes: BTreeMap<NotePath, Hash>,
    pub proposals: Vec<Proposal>,
    pub dropped: Vec<Dropped>,
    /// How many more proposals wait for a later dream.
    pub held_back: usize,
    /// What else the reviewer may want to know.
    pub remarks: Vec<String>,
    #[serde(skip)]
    pub folder: PathBuf,
    /// What is wrong with each proposal in the manifest that could not be read.
    #[serde(skip)]
    pub unread_rows: Vec<String>,
    /// Whether a file in its mirror could not be read. That may be someone's edit, so the dream is not removed.
    #[serde(skip)]
    pub has_unread_files: bool,
}

/// The tool that wrote a dream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Generator {
    Dreamwalk,
    Ctx,
    Perk,
    /// Never stored: it holds the reviewer's edits whose proposals have gone.
    #[serde(skip)]
    #[strum(to_string = "you")]
    Reviewer,
    #[default]
    #[serde(other)]
    Agent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::Display, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Trigger {
    #[default]
    Manual,
    PhaseClose,
    PreCompact,
}

/// A proposal that never reached the reviewer, and why.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dropped {
    pub action: Action,
    pub targets: Vec<NotePath>,
    pub reason: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stances: Vec<Stance>,
}

impl Dream {
    /// Whether a pass of ours made it.
    pub fn is_ours(&self) -> bool {
        self.generator == Generator::Dreamwalk && !self.is_handed_in()
    }

    pub fn is_handed_in(&self) -> bool {
        self.author.is_some()
    }

    /// The name that it is listed under.
    pub fn maker(&self) -> String {
        self.author.clone().unwrap_or_else(|| self.generator.to_string())
    }
}

/// We could have done it, and chose not to. The command line exits with 1 on this, and with 2 on other errors.
#[derive(Clone, Debug, PartialEq)]
pub struct Refused(pub String);

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refused {}

/// Returns a [`Refused`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::dream::Refused(format!($($message)*)).into())
    };
}
pub(crate) use refuse;
