//! The proof of a claim, as evidence that the reviewer can open.

use crate::dream::Evidence;
use crate::note::text::clip;
use crate::project::{Commit, Departure};

const LONGEST_SUBJECT: usize = 80;
const LONGEST_CODE: usize = 100;

pub fn of_commit(commit: &Commit) -> Evidence {
    Evidence::said(format!("“{}”", clip(&commit.subject, LONGEST_SUBJECT))).by_commit(&commit.id)
}

/// It opens at the hunk.
pub fn of_departure(Departure { commit, file, code, .. }: &Departure) -> Evidence {
    let said = format!("“{}” removed “{}”", clip(&commit.subject, LONGEST_SUBJECT), clip(code, LONGEST_CODE));
    Evidence::in_file(file, None, said).by_commit(&commit.id)
}
