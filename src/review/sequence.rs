//! The ids of transactions, which sort in the order in which they were made, across all stores.
//!
//! An id is the real time, whatever `DREAMWALK_NOW` says. If the clock has been set back, it counts on from the highest
//! id that this process has seen.

use std::sync::atomic::{AtomicI64, Ordering};

use jiff::Timestamp;

use crate::notebook::ledger::Ledger;

static HIGHEST: AtomicI64 = AtomicI64::new(0);

pub fn take_account_of(ledger: &Ledger) {
    let ids = ledger.entries.iter().filter_map(|entry| i64::from_str_radix(&entry.transaction, 16).ok());
    HIGHEST.fetch_max(ids.max().unwrap_or_default(), Ordering::Relaxed);
}

pub fn next_id() -> String {
    HIGHEST.fetch_max(Timestamp::now().as_nanosecond().try_into().unwrap_or_default(), Ordering::Relaxed);
    format!("{:016x}", HIGHEST.fetch_add(1, Ordering::Relaxed).saturating_add(1))
}
