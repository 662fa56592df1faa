//! What has become of a cited file.
//!
//! A status that makes a citation stale carries the commit that proves it. Without such proof it is `Unverifiable`.

use crate::project::Commit;

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// The citation may mean any of these files, which all exist.
    Live(Vec<String>),
    Moved {
        to: String,
        commit: Commit,
        /// Set if the file was split into a folder. Then `to` is only the part that git finds most alike.
        split: Option<Deletion>,
    },
    Deleted(Deletion),
    Unverifiable(Why),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Deletion {
    /// The path that the file had, from the project's root.
    pub was: String,
    pub commit: Commit,
    /// If the file was only split into a folder of the same name: that folder, with its last slash.
    pub folder: Option<String>,
}

/// Why a citation of a missing file is not called stale.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Why {
    #[strum(to_string = "git never tracked it")]
    NeverTracked,
    #[strum(to_string = "git ignores it")]
    Ignored,
    #[strum(to_string = "it reads as an example")]
    Example,
    #[strum(to_string = "the note tells it as history")]
    History,
    #[strum(to_string = "it became a folder, as the note says")]
    Split,
    #[strum(to_string = "it could mean several files")]
    Ambiguous,
    #[strum(to_string = "there is no git history to ask")]
    NoGit,
    #[strum(to_string = "it lies in a submodule")]
    Submodule,
}

impl Status {
    pub fn is_stale(&self) -> bool {
        matches!(self, Self::Moved { .. } | Self::Deleted(_))
    }

    /// The commit that proves it stale.
    pub fn commit(&self) -> Option<&Commit> {
        match self {
            Self::Moved { commit, .. } | Self::Deleted(Deletion { commit, .. }) => Some(commit),
            Self::Live(_) | Self::Unverifiable(_) => None,
        }
    }

    /// Whether the code is still there, at the cited path or elsewhere.
    pub fn is_living(&self) -> bool {
        match self {
            Self::Live(_) | Self::Moved { .. } => true,
            Self::Deleted(deletion) => deletion.folder.is_some(),
            Self::Unverifiable(why) => *why == Why::Split,
        }
    }

    /// Whether git shows that the file was split into a folder.
    pub(super) fn was_split(&self) -> bool {
        matches!(self, Self::Deleted(Deletion { folder: Some(_), .. }) | Self::Moved { split: Some(_), .. })
    }
}
