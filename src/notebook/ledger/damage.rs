//! Lines of the ledger that were meant as entries, and cannot be read as that.

use std::sync::LazyLock;

use regex::Regex;

use super::entry::Entry;
use crate::note::text::pattern;

static TRANSACTION: LazyLock<Regex> = LazyLock::new(|| pattern(r#""transaction":"([0-9a-f]{16})""#));

#[derive(Debug)]
pub struct Damage {
    pub line: usize,
    /// How many entries stand above it.
    place: usize,
    /// If that much is left of it.
    transaction: Option<String>,
}

impl Damage {
    /// `entry` is what could be read of the line. A heading or a remark is no damage.
    pub fn of(text: &str, entry: Option<&Entry>, line: usize, place: usize) -> Option<Self> {
        let is_damaged = match entry {
            // With one bad value, a line of ours still reads as another tool's.
            Some(entry) => !entry.is_ours() && TRANSACTION.is_match(text),
            None => text.trim_start().starts_with("- {") || text.contains(['\0', '\u{fffd}']) || text.contains("\":"),
        };
        let transaction = || TRANSACTION.captures(text).map(|found| found[1].to_owned());
        is_damaged.then(|| Self { line, place, transaction: transaction() })
    }

    /// Whether it names `transaction` or a later one, or stands below at least `entries_above` entries.
    pub fn may_be_from(&self, transaction: &str, entries_above: usize) -> bool {
        self.transaction.as_deref() >= Some(transaction) || self.place >= entries_above
    }
}
