//! Precision and recall of dreamwalk against a label file.
//!
//! `cargo bench --bench quality -- STORE LABELS`. The store is only read. The file's first column says which kind
//! of label it holds. For labels on whole repositories, STORE is a folder of their clones.

mod checkout;
mod citations;
mod duplicates;
mod faults;
#[path = "../common/git.rs"]
mod git;
mod labels;
mod run;

use std::path::Path;

use anyhow::{Result, bail};
use itertools::Itertools;

use labels::Labels;

fn main() -> Result<()> {
    // Cargo passes `--bench` to every benchmark.
    let args = std::env::args().skip(1).filter(|arg| arg != "--bench").collect_vec();
    let [store, label_file] = &args[..] else {
        println!("usage: cargo bench --bench quality -- STORE LABELS");
        return Ok(());
    };
    let labels = Labels::read(label_file)?;
    match labels.first_column.as_str() {
        "a" => duplicates::measure(Path::new(store), &labels.rows),
        "note" => citations::measure(Path::new(store), &labels.rows),
        "repo" => faults::measure(Path::new(store), &labels.rows),
        _ => bail!("{label_file} has the columns of no label file"),
    }
}
