//! One test for each fixture in `fixtures/`, through the real binary with only that rule on.
//!
//! `RULE.txt` shows a rule firing, and a near miss that it leaves alone. `RULE.CASE.txt` shows a further case. The
//! format is described atop `tests/support/scenario.rs`. What the rule finds and proposes is kept beside the fixture,
//! in a `.snap` file of the same name.
//!
//! ```sh
//! cargo test --test rules secret                       # the fixtures with `secret` in their names
//! INSTA_UPDATE=always cargo test --test rules secret   # writes their snapshots, which are then to be read
//! ```
#![allow(clippy::unwrap_used)]

#[cfg(unix)]
mod fixture;
#[cfg(unix)]
mod report;
#[cfg(unix)]
#[allow(dead_code, unused_imports, unused_macros, reason = "the other test crate uses the rest")]
#[path = "../support/mod.rs"]
mod support;

fn main() {
    #[cfg(unix)]
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), fixture::trials()).exit();
}
