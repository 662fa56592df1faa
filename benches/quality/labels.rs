//! Reading a label file, and scoring against it. The file is tab-separated, and its first line names the columns.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

/// Each cell, by the name of its column.
pub type Row = HashMap<String, String>;

pub struct Labels {
    pub first_column: String,
    pub rows: Vec<Row>,
}

impl Labels {
    pub fn read(file: &str) -> Result<Self> {
        let text = std::fs::read_to_string(file).with_context(|| format!("cannot read {file}"))?;
        let mut lines = text.lines().map(|line| line.split('\t').map(String::from).collect_vec());
        let columns = lines.next().unwrap_or_default();
        let rows: Vec<Row> = lines.map(|cells| columns.iter().cloned().zip(cells).collect()).collect();
        ensure!(!rows.is_empty(), "{file} has no labels");
        Ok(Self { first_column: columns[0].clone(), rows })
    }
}

/// Labels name a note from the checkout's root or from the store's, with or without its ending.
pub fn names_note(labelled: &str, path: &str) -> bool {
    let labelled = labelled.trim_end_matches(".md");
    let path = path.trim_end_matches(".md");
    labelled == path || labelled.ends_with(&format!("/{path}"))
}

pub fn print_share(name: &str, part: usize, whole: usize) {
    let percent = 100.0 * part as f64 / whole.max(1) as f64;
    println!("{name}: {part} of {whole} ({percent:.0}%)");
}
