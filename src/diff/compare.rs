//! The one algorithm behind every diff, so that what is shown and what is merged line up in the same way.

use std::hash::Hash;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp};

pub const ALGORITHM: Algorithm = Algorithm::Patience;

/// After this a diff is still right, but may be longer than it need be.
pub const TIME_LIMIT: Duration = Duration::from_secs(2);

/// The steps that lead from `old` to `new`, in order. The stretches that are equal are among them.
pub fn operations<T: Ord + Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(ALGORITHM, old, new, Some(Instant::now() + TIME_LIMIT))
}

/// The lines of `text`, each with its line end.
pub fn split_lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}
