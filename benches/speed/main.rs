//! Times the release binary beside the floor, which only reads and hashes every note, and beside its peers.
//!
//! `cargo bench --bench speed [-- SIZE…]`. `memory-lint` and `perk` are timed if they are on the PATH,
//! and peak memory is taken from GNU time if it is installed. `-- history [CHECKOUT STORE]` times the reading of a
//! history instead, `-- daily` only the Changes and Notes views, `-- store FOLDER` a real memory store, and `-- growth`
//! what ten times the work costs.

mod daily;
mod dream;
#[path = "../common/git.rs"]
mod git;
mod growth;
mod history;
mod imported;
mod project;
mod stores;
mod terminal;
mod walk;
mod words;

use anyhow::Result;
use itertools::Itertools;

use project::{BINARY, Project, median};
use stores::Shape;

/// In notes.
const DEFAULT_SIZES: [usize; 4] = [100, 1_000, 10_000, 100_000];
/// In commits.
const LONG_HISTORY: usize = 50_000;
/// A run of a few milliseconds is noisy, so it is repeated more often than a dream.
const QUICK_ROUNDS: usize = 21;

fn main() -> Result<()> {
    // Cargo passes `--bench` to every benchmark.
    let args = std::env::args().skip(1).filter(|arg| arg != "--bench").collect_vec();
    match &args.iter().map(String::as_str).collect_vec()[..] {
        ["history"] => return history::measure_generated(LONG_HISTORY),
        ["history", checkout, store] => return history::measure_checkout(checkout.as_ref(), store),
        ["daily"] => return daily::measure(),
        ["growth"] => return growth::measure(),
        ["store", folder] => {
            dream::print_head();
            return dream::print_row_for_folder(folder.as_ref());
        }
        _ => {}
    }
    let mut sizes = args.iter().filter_map(|arg| arg.parse().ok()).collect_vec();
    if sizes.is_empty() {
        sizes = DEFAULT_SIZES.to_vec();
    }
    dream::print_head();
    for notes in sizes {
        dream::print_row(Shape::Memory, notes)?;
    }
    dream::print_row(Shape::Imported, 5_000)?;
    dream::print_row(Shape::Learned, 10_000)?;
    dream::print_row(Shape::NearIdentical, 5_000)?;
    measure_quick_commands(200)?;
    walk::measure(10)?;
    walk::measure(10_000)?;
    daily::measure()
}

/// The commands that run whenever a session starts.
fn measure_quick_commands(notes: usize) -> Result<()> {
    let project = Project::new(Shape::Memory, notes)?;
    project.run(&[BINARY, "dream"])?;
    project.run(&[BINARY, "changes"])?;
    for args in [&["status"][..], &["hook", "session-start"]] {
        let words = [&[BINARY], args].concat();
        let seconds = (0..QUICK_ROUNDS).map(|_| project.time(&words)).try_collect()?;
        println!("{} on {notes} notes: {:.1} ms", args.join(" "), 1000.0 * median(seconds));
    }
    Ok(())
}
