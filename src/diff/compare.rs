//! The one algorithm behind every diff, so that what is shown and what is merged line up in the same way.

use std::time::{Duration, Instant};

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, patience};

/// After this a diff is still right, but may be longer than it need be.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// The steps that lead from `old` to `new`, in order. The stretches that are equal are among them.
pub fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    // The crate's shortcuts choose the algorithm at run time. That compiles all six, a fifth of this crate's code.
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let deadline = Some(Instant::now() + TIME_LIMIT);
    let Ok(()) = patience::diff_deadline(&mut steps, old, 0..old.len(), new, 0..new.len(), deadline);
    steps.into_inner().into_inner().into_ops()
}

/// The lines of `text`, each with its line end.
pub fn split_lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}
