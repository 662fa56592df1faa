//! What the last whole pass over a store saw, so that the walk can tell whether another would find anything new.

use anyhow::Result;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::note::short_id;
use crate::workspace::OpenStore;

const FILE: &str = "last-pass.json";

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Seen {
    /// A hash of the path, length and time of every note.
    notes: String,
    head: Option<String>,
    /// Dates pass and work grows old while nothing is written.
    day: Date,
}

impl Seen {
    pub fn of(open: &OpenStore) -> Result<Self> {
        let live = open.live()?;
        let stamps = live.notes().map(|note| {
            let time = live.modified(&note.path).map_or(0, |time| time.as_nanosecond());
            format!("{} {} {time}", note.path, note.text.len())
        });
        Ok(Self { notes: short_id(stamps), head: open.project.head(), day: open.clock.today() })
    }

    /// Call this with the lock held.
    pub fn record(&self, open: &OpenStore) -> Result<()> {
        if read(open).as_ref() == Some(self) { Ok(()) } else { open.notebook.write(FILE, self) }
    }
}

/// A record that cannot be read only costs one more pass.
fn read(open: &OpenStore) -> Option<Seen> {
    open.notebook.read(FILE).ok().flatten()
}

pub fn is_out_of_date(open: &OpenStore) -> bool {
    Seen::of(open).is_ok_and(|now| read(open) != Some(now))
}

pub fn day_of_last(open: &OpenStore) -> Option<Date> {
    read(open).map(|seen| seen.day)
}
