//! Finding things by the start of their id. A whole id always wins, even if it is also the start of a longer one.

use itertools::Itertools;

use crate::dream::Refused;

/// A few ids are enough to show how much more must be typed.
const MOST_IDS_NAMED: usize = 5;

/// The things whose id is `prefix`, or else those whose id starts with it.
pub fn matches<'a, T>(all: &'a [T], id_of: impl Fn(&T) -> &String, prefix: &str) -> Vec<&'a T> {
    let exact = all.iter().filter(|thing| id_of(thing) == prefix).collect_vec();
    if !exact.is_empty() {
        return exact;
    }
    all.iter().filter(|thing| abbreviates(prefix, id_of(thing))).collect()
}

/// An empty prefix stands for no id, so that an unset shell variable cannot pick a proposal.
pub fn abbreviates(prefix: &str, id: &str) -> bool {
    !prefix.is_empty() && id.starts_with(prefix)
}

/// The refusal for a prefix that fits all of `ids`.
pub fn ambiguous<'a>(prefix: &str, ids: impl Iterator<Item = &'a String>) -> Refused {
    let ids = ids.take(MOST_IDS_NAMED).join(" or ");
    Refused(format!("{prefix} could be {ids}; give more of the id, or name one store with --store"))
}
