//! The hashes by which a proposal that was handed in is known again.
//!
//! They are taken from what it does to the notes. So neither another author, nor another reason, nor another way of
//! writing the same edit makes a rejected proposal new.

use crate::diff::{self, Sign};
use crate::note::short_id;
use crate::plan::{Change, Plan};

pub struct Keys {
    /// Of the lines that it removes and adds.
    pub effect: String,
    /// Of the lines that it removes. Where it only adds, of what it adds.
    pub lines: String,
}

pub fn of(plan: &Plan) -> Keys {
    let mut effect = vec!["effect".to_owned()];
    let mut lines = vec!["lines".to_owned()];
    for change in plan.changes.iter().filter(|change| !change.derived) {
        let old_path = change.old_path().to_string();
        let (removed, added) = (lines_of(change, Sign::Removed), lines_of(change, Sign::Added));
        lines.extend([old_path.clone(), if removed.is_empty() { added.clone() } else { removed.clone() }]);
        effect.extend([old_path, change.path().to_string(), removed, added]);
    }
    Keys { effect: short_id(effect), lines: short_id(lines) }
}

fn lines_of(change: &Change, sign: Sign) -> String {
    let [before, after] = change.texts();
    diff::lines(before, after).into_iter().filter(|line| line.sign == sign).map(|line| line.text + "\n").collect()
}
