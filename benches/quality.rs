//! Precision and recall of `dreamwalk check` against a label file.
//!
//! `cargo bench --bench quality -- STORE LABELS`

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use serde_json::Value;

type Row = HashMap<String, String>;

fn main() -> Result<()> {
    let args = std::env::args().skip(1).filter(|arg| arg != "--bench").collect_vec();
    let [store, labels] = &args[..] else {
        println!("usage: cargo bench --bench quality -- STORE LABELS");
        return Ok(());
    };
    let text = std::fs::read_to_string(labels).with_context(|| format!("cannot read {labels}"))?;
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from).collect_vec());
    let columns = lines.next().unwrap_or_default();
    let rows: Vec<Row> = lines.map(|cells| columns.iter().cloned().zip(cells).collect()).collect();
    match columns.first().map(String::as_str) {
        Some("a") => duplicates(Path::new(store), &rows),
        Some("note") => citations(Path::new(store), &rows),
        _ => bail!("{labels} has the columns of neither label file"),
    }
}

fn dreamwalk(store: &Path, args: &[&str]) -> Result<Value> {
    let home = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_dreamwalk"));
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.envs(["HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"].map(|name| (name, home.path())));
    let output = command.arg("--store").arg(store).args(["--kind", "learned", "--json"]).args(args).output()?;
    serde_json::from_slice(&output.stdout).with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    value[key].as_array().into_iter().flatten()
}

/// Labels name a note from the checkout's root or from the store's, with or without its ending.
fn is_note(labelled: &str, path: &Value) -> bool {
    let (labelled, path) =
        (labelled.trim_end_matches(".md"), path.as_str().unwrap_or_default().trim_end_matches(".md"));
    labelled == path || labelled.ends_with(&format!("/{path}"))
}

fn share(name: &str, part: usize, whole: usize) {
    println!("{name}: {part} of {whole} ({:.0}%)", 100.0 * part as f64 / whole.max(1) as f64);
}

fn duplicates(store: &Path, rows: &[Row]) -> Result<()> {
    let label = |a: &Value, b: &Value| {
        let names = |row: &&Row| [(a, b), (b, a)].iter().any(|(a, b)| is_note(&row["a"], a) && is_note(&row["b"], b));
        rows.iter().find(names).map_or("unlabelled", |row| row["label"].as_str())
    };
    let checked = dreamwalk(store, &["check"])?;
    let found = list(&checked, "findings").filter(|finding| finding["rule"] == "duplicate");
    let ranked =
        found.sorted_by(|a, b| b["score"].as_f64().unwrap_or(0.0).total_cmp(&a["score"].as_f64().unwrap_or(0.0)));
    let ranks = ranked
        .positions(|finding| label(&finding["path"], &finding["subject"]) == "duplicate")
        .map(|at| at + 1)
        .collect_vec();
    let (known, in_top) = (
        rows.iter().filter(|row| row["label"] == "duplicate").count(),
        ranks.iter().filter(|rank| **rank <= 10).count(),
    );
    println!("ranks of the labelled duplicates: {ranks:?}");
    share("precision in the top 10", in_top, 10);
    share("recall in the top 10", in_top, known);

    // A dream writes a notebook, so it runs on a copy.
    let scratch = tempfile::tempdir()?;
    let copy = scratch.path().join("notes");
    for file in walkdir::WalkDir::new(store).into_iter().flatten().filter(|file| file.file_type().is_file()) {
        let to = copy.join(file.path().strip_prefix(store)?);
        std::fs::create_dir_all(to.parent().unwrap_or(&copy))?;
        std::fs::copy(file.path(), to)?;
    }
    let dreamt = dreamwalk(&copy, &["dream", "--limit", "0"])?;
    let merges = list(&dreamt["dreams"][0], "proposals").filter(|proposal| proposal["action"] == "merge");
    let pairs = merges
        .flat_map(|merge| {
            list(merge, "targets")
                .collect_vec()
                .into_iter()
                .array_combinations()
                .map(|[a, b]| (label(a, b), &merge["confidence"]))
        })
        .collect_vec();
    let right = pairs.iter().filter(|(label, _)| *label == "duplicate").count();
    share("precision of proposed merges", right, pairs.len());
    share("recall of proposed merges", right, known);
    println!(
        "false merges with high confidence: {}",
        pairs.iter().filter(|(label, confidence)| *label != "duplicate" && *confidence == "high").count()
    );
    Ok(())
}

fn citations(store: &Path, rows: &[Row]) -> Result<()> {
    let checked = dreamwalk(store, &["check"])?;
    let flags = list(&checked, "findings")
        .filter(|finding| finding["rule"] == "citation-deleted" || finding["rule"] == "citation-moved")
        .collect_vec();
    let flag = |row: &Row| {
        let cites = |finding: &Value| {
            finding["subject"].as_str().and_then(|subject| subject.split([':', '#']).next()) == Some(&row["citation"])
        };
        flags.iter().find(|finding| is_note(&row["note"], &finding["path"]) && cites(finding))
    };
    let judged = rows
        .iter()
        .filter(|row| row["label"] != "unsure")
        .map(|row| (row, row["label"] != "fine", flag(row)))
        .collect_vec();
    for (row, ..) in judged.iter().filter(|(_, is_bad, flag)| *is_bad != flag.is_some()) {
        println!("wrong on {} in {}, labelled {}", row["citation"], row["note"], row["label"]);
    }
    let right = judged.iter().filter(|(_, is_bad, flag)| *is_bad && flag.is_some()).count();
    share("precision", right, judged.iter().filter(|(.., flag)| flag.is_some()).count());
    share("recall", right, judged.iter().filter(|(_, is_bad, _)| *is_bad).count());
    let paths = judged
        .iter()
        .filter_map(|(row, _, flag)| Some((*flag)?["suggestion"].as_str()? == row["new_path"]))
        .collect_vec();
    share("new paths that are right", paths.iter().filter(|is_right| **is_right).count(), paths.len());
    Ok(())
}
