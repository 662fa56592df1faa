//! The time, which `DREAMWALK_NOW` can fix so that a run can be repeated exactly.

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::civil::Date;

use crate::note::date::day_of;

#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    fixed: Option<Timestamp>,
}

impl Clock {
    pub fn from_env() -> Result<Self> {
        let written = std::env::var("DREAMWALK_NOW").unwrap_or_default();
        if written.is_empty() {
            return Ok(Self { fixed: None });
        }
        let fixed = written.parse().context("cannot read DREAMWALK_NOW; write it like 2026-01-31T09:00:00Z")?;
        Ok(Self { fixed: Some(fixed) })
    }

    pub fn now(self) -> Timestamp {
        self.fixed.unwrap_or_else(Timestamp::now)
    }

    pub fn today(self) -> Date {
        day_of(self.now())
    }
}
