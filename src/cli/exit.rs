//! The exit status. A refusal and a failure have different ones, so that a script can tell them apart.

use std::process::ExitCode;

use super::output;
use crate::dream::Refused;

/// How a command ended, from best to worst, so that `max` gives the worse of two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    /// The command declined to act, or `check` found an error or a warning.
    Refused = 1,
    /// The usage was bad, or the command could not run.
    Failed = 2,
}

impl Exit {
    /// A hook never ends with 2, which Claude Code reads as an order to stop.
    pub fn for_hook(self) -> Self {
        self.min(Self::Refused)
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Prints `error`, and returns the status that it calls for.
pub fn report(error: &anyhow::Error) -> Exit {
    output::warn(&format!("dreamwalk: {error:#}"));
    if error.is::<Refused>() { Exit::Refused } else { Exit::Failed }
}
