//! The stores of the cases, each written at a size that is asked for.

use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;

use crate::git::git;
use crate::project::{BINARY, Project};
use crate::words::words;

fn memory(store: &Path, bodies: impl Iterator<Item = String>) -> Result<()> {
    fs::create_dir_all(store)?;
    let mut index = String::new();
    for (n, body) in bodies.enumerate() {
        let header = format!("name: n{n}\ndescription: about n{n}\nmetadata:\n  type: project");
        fs::write(store.join(format!("n{n}.md")), format!("---\n{header}\n---\n\n{body}"))?;
        index += &format!("- [n{n}](n{n}.md) — about n{n}\n");
    }
    Ok(fs::write(store.join("MEMORY.md"), index)?)
}

pub fn one_note(project: &Project, size: usize, line: fn(usize) -> String) -> Result<()> {
    memory(&project.store, [(0..size).map(line).collect()].into_iter())
}

fn sentence(seed: usize) -> String {
    format!("The {}.\n", words(&mut Rng::with_seed(seed as u64), 14))
}

pub fn with_a_secret(n: usize) -> String {
    let mut random = Rng::with_seed(n as u64);
    let token: String = (0..36).map(|_| random.alphanumeric()).collect();
    format!("Row {n} logs in with ghp_{token} today. {}", sentence(n))
}

pub fn twins(project: &Project, size: usize) -> Result<()> {
    memory(&project.store, (0..2 * size).map(|n| sentence(n / 2)))
}

pub fn changed(project: &Project, size: usize) -> Result<()> {
    memory(&project.store, (0..size).map(sentence))?;
    project.run(&[BINARY, "changes"])?;
    memory(&project.store, (0..size).map(|n| sentence(n) + "More.\n"))
}

pub fn added(project: &Project, size: usize) -> Result<()> {
    memory(&project.store, (0..1).map(sentence))?;
    project.run(&[BINARY, "changes"])?;
    memory(&project.store, (0..=size).map(sentence))
}

pub fn deleted(project: &Project, size: usize) -> Result<()> {
    memory(&project.store, (0..=size).map(sentence))?;
    project.run(&[BINARY, "changes"])?;
    fs::remove_dir_all(&project.store)?;
    memory(&project.store, (0..1).map(sentence))
}

pub fn secrets(project: &Project, size: usize) -> Result<()> {
    memory(&project.store, (0..size).map(with_a_secret))
}

pub fn dead_names(project: &Project, size: usize) -> Result<()> {
    let code: String = (0..size).map(|n| format!("def water_row_{n}():\n    pass\n")).collect();
    one_note(project, size, |n| format!("Call `water_row_{n}` for row {n}.\n"))?;
    for code in [code.as_str(), ""] {
        fs::write(project.root.join("rows.py"), code)?;
        git(&project.root, &["add", "."])?;
        git(&project.root, &["commit", "--quiet", "--message", "Change the rows"])?;
    }
    Ok(())
}

/// One page in twenty repeats the one before it.
pub fn wiki(project: &Project, size: usize) -> Result<()> {
    let folder = project.root.join("aiwiki/gotchas");
    fs::create_dir_all(&folder)?;
    for n in 0..size {
        let [symptom, cause, fix] = [0, 1, 2].map(|part| sentence(3 * (n - usize::from(n % 20 == 1)) + part));
        let link = format!("See [more](2026-01-01-g{}.md).", n / 2);
        let page = format!("# G{n}\n\n## Symptom\n{symptom}\n## Cause\n{cause}{link}\n\n## Fix\n{fix}");
        fs::write(folder.join(format!("2026-01-01-g{n}.md")), format!("---\nschema_version: 1\n---\n{page}"))?;
    }
    Ok(())
}

/// Each is the memory of a project of its own, and has a dead pointer.
pub fn stores(project: &Project, size: usize) -> Result<()> {
    for n in 0..size {
        let folder = project.root.join(format!("p{n}"));
        fs::create_dir(&folder)?;
        let store = project.claude_folder_of(&folder).join("memory");
        memory(&store, [n, n + size].into_iter().map(sentence))?;
        fs::remove_file(store.join("n1.md"))?;
    }
    Ok(())
}
