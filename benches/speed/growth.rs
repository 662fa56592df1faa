//! What ten times the work costs, for the shapes in which a cost could grow with the square.

use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;

use crate::project::{BINARY, Cost, Project, flush_disks};
use crate::stores::git;
use crate::words::words;

const ROUNDS: usize = 3;
const MEMORY: &str = ".claude/memory";
const ALL: &[&[&str]] = &[&["dream", "--limit", "0"], &["accept", "--all", "--yes"]];
const DREAM: &[&[&str]] = &[&["dream"]];

struct Case {
    name: &'static str,
    /// The smaller of the two sizes.
    size: usize,
    write: fn(&Project, usize) -> Result<()>,
    /// The commands that come first, and are not timed.
    untimed: &'static [&'static [&'static str]],
    timed: &'static [&'static [&'static str]],
}

const fn dream_over(name: &'static str, size: usize, write: fn(&Project, usize) -> Result<()>) -> Case {
    Case { name, size, write, untimed: &[], timed: DREAM }
}

const CASES: [Case; 13] = [
    dream_over("TODO sections in one note", 1000, |project, size| {
        one_note(project, size, |n| format!("## TODO (2026-01-01)\n- Water row {n}.\n"))
    }),
    dream_over("Dead links in one note", 2000, |project, size| {
        one_note(project, size, |n| format!("See [x](gone{n}.md) for row {n}.\n"))
    }),
    dream_over("Links in one note", 8000, |project, size| {
        one_note(project, size, |n| format!("See [[n0]] for row {n}.\n"))
    }),
    dream_over("Secrets in one note", 1000, |project, size| one_note(project, size, with_a_secret)),
    dream_over("Dead names in one note", 500, dead_names),
    dream_over("Wiki pages", 500, wiki),
    Case { name: "Merges, dreamt and accepted", size: 100, write: twins, untimed: &[], timed: ALL },
    Case { name: "Merges undone", size: 100, write: twins, untimed: ALL, timed: &[&["undo"]] },
    Case { name: "Changes reverted", size: 200, write: changed, untimed: &[], timed: &[&["revert", "--all"]] },
    Case {
        name: "New notes reverted, with their index lines",
        size: 30,
        write: added,
        untimed: &[],
        timed: &[&["revert", "--all"]],
    },
    Case {
        name: "Redactions cleared by `gc`",
        size: 300,
        write: |project, size| memory(&project.root.join(MEMORY), (0..size).map(with_a_secret)),
        untimed: ALL,
        timed: &[&["gc"]],
    },
    Case { name: "Stores in `status`", size: 200, write: stores, untimed: &[], timed: &[&["--everywhere", "status"]] },
    Case {
        name: "Stores dreamt and accepted",
        size: 30,
        write: stores,
        untimed: &[],
        timed: &[&["--everywhere", "dream"], &["--everywhere", "accept", "--all", "--yes"]],
    },
];

pub fn measure() -> Result<()> {
    println!("| Work | From | Processor time | Times | Peak memory | Times |");
    println!("|---|---|---|---|---|---|");
    for case in &CASES {
        let (small, large) = median_costs(case)?;
        println!(
            "| {} | {} | {:.2} s to {:.2} s | {:.0} | {} MB to {} MB | {:.0} |",
            case.name,
            case.size,
            small.seconds,
            large.seconds,
            large.seconds / small.seconds,
            small.megabytes,
            large.megabytes,
            large.megabytes as f64 / small.megabytes as f64,
        );
    }
    Ok(())
}

/// At the smaller size and at the larger. They run in turns, so that a busy spell of the machine falls on both.
fn median_costs(case: &Case) -> Result<(Cost, Cost)> {
    let rounds = (0..ROUNDS).map(|_| Ok((cost_of(case, case.size)?, cost_of(case, 10 * case.size)?)));
    let (small, large): (Vec<_>, Vec<_>) = rounds.collect::<Result<_>>()?;
    let middle = |mut costs: Vec<Cost>| {
        costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        costs.swap_remove(ROUNDS / 2)
    };
    Ok((middle(small), middle(large)))
}

fn cost_of(case: &Case, size: usize) -> Result<Cost> {
    let project = Project::empty(MEMORY)?;
    git(&project.root, &["init", "--quiet"])?;
    (case.write)(&project, size)?;
    for args in case.untimed {
        project.run(&[&[BINARY], *args].concat())?;
    }
    flush_disks()?;
    let mut total = Cost::default();
    for args in case.timed {
        let cost = project.cost(&[&[BINARY], *args].concat())?;
        total = Cost { seconds: total.seconds + cost.seconds, megabytes: total.megabytes.max(cost.megabytes) };
    }
    Ok(total)
}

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

fn one_note(project: &Project, size: usize, line: fn(usize) -> String) -> Result<()> {
    memory(&project.store, [(0..size).map(line).collect()].into_iter())
}

fn sentence(seed: usize) -> String {
    format!("The {}.\n", words(&mut Rng::with_seed(seed as u64), 14))
}

fn with_a_secret(n: usize) -> String {
    let mut random = Rng::with_seed(n as u64);
    let token: String = (0..36).map(|_| random.alphanumeric()).collect();
    format!("Row {n} logs in with ghp_{token} today. {}", sentence(n))
}

fn twins(project: &Project, size: usize) -> Result<()> {
    memory(&project.store, (0..2 * size).map(|n| sentence(n / 2)))
}

fn changed(project: &Project, size: usize) -> Result<()> {
    memory(&project.store, (0..size).map(sentence))?;
    project.run(&[BINARY, "changes"])?;
    memory(&project.store, (0..size).map(|n| sentence(n) + "More.\n"))
}

fn added(project: &Project, size: usize) -> Result<()> {
    memory(&project.store, (0..1).map(sentence))?;
    project.run(&[BINARY, "changes"])?;
    memory(&project.store, (0..=size).map(sentence))
}

fn dead_names(project: &Project, size: usize) -> Result<()> {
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
fn wiki(project: &Project, size: usize) -> Result<()> {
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
fn stores(project: &Project, size: usize) -> Result<()> {
    for n in 0..size {
        let folder = project.root.join(format!("p{n}"));
        fs::create_dir(&folder)?;
        let slug = folder.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let store = project.home().join("projects").join(slug).join("memory");
        memory(&store, [n, n + size].into_iter().map(sentence))?;
        fs::remove_file(store.join("n1.md"))?;
    }
    Ok(())
}
