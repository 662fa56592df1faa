//! Rules for notes that time has passed by: superseded, about work that may be done, or named for one day.

pub mod dated_log;
pub mod retired_store;
pub mod session_name;
pub mod stale_work;
pub mod superseded;
