//! The one algorithm behind every diff, so that what is shown and what is merged line up in the same way.

use std::time::{Duration, Instant};

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, DiffHook, NoFinishHook, Replace, patience};

use crate::note::text;

/// After this a diff is still right, but may be longer than it need be.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// The steps that lead from `old` to `new`, in order. The stretches that are equal are among them.
pub fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    // The crate's shortcuts choose the algorithm at run time. That compiles all six, a fifth of this crate's code.
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let deadline = Some(Instant::now() + TIME_LIMIT);
    // The algorithm hashes every line that it is given, and most changes are to a few lines of a long file.
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let old_end = old.len() - tail;
    let new_end = new.len() - tail;
    if head > 0 {
        let Ok(()) = steps.equal(0, 0, head);
    }
    let mut middle = NoFinishHook::new(&mut steps);
    let Ok(()) = patience::diff_deadline(&mut middle, old, head..old_end, new, head..new_end, deadline);
    if tail > 0 {
        let Ok(()) = steps.equal(old_end, new_end, tail);
    }
    let Ok(()) = steps.finish();
    steps.into_inner().into_inner().into_ops()
}

/// The lines of `text`, each with its line end.
pub fn split_lines(text: &str) -> Vec<&str> {
    text::lines(text).map(|(_, line)| line).collect()
}
