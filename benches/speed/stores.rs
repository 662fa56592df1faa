//! Generated projects: notes of about 2 KB with prose, lists, code names, planted faults and a git history.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use itertools::Itertools;

const VOCABULARY: usize = 40_000;
const COMMON: [&str; 16] =
    ["the", "of", "and", "to", "a", "in", "is", "that", "for", "it", "when", "with", "as", "on", "be", "by"];
const SOURCE_FILES: usize = 400;
/// One index of 100,000 lines would be too large to be read, which would make that dream look cheap.
const LINES_PER_INDEX: usize = 10_000;
const EMPTY_REGION: &str =
    "<!-- BEGIN perk docs-sync (generated — do not edit between these markers) -->\n<!-- END perk docs-sync -->\n";
/// One note in this many has each planted fault.
pub const FAULT_EVERY: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Memory,
    Learned,
    /// Memory whose notes differ in a word or two.
    NearIdentical,
}

impl Shape {
    pub fn folder(self) -> &'static str {
        if self == Self::Learned { "docs/learned" } else { ".claude/memory" }
    }
}

/// Zipf's law: the word of rank r comes 1/r as often as the first.
fn word(random: &mut fastrand::Rng) -> String {
    let rank = (VOCABULARY as f64).powf(random.f64()) as usize - 1;
    let syllables = std::iter::successors(Some(rank + 40), |rest| Some(rest / 39).filter(|rest| *rest > 0));
    let spelled = syllables.flat_map(|rest| [b"bdfgklmnprtvz"[rest % 13], b"aou"[rest / 13 % 3]]).map(char::from);
    COMMON.get(rank).map_or_else(|| spelled.collect(), |common| (*common).to_owned())
}

fn words(random: &mut fastrand::Rng, count: usize) -> String {
    (0..count).map(|_| word(random)).join(" ")
}

fn body(shape: Shape, n: usize) -> String {
    // Note 1 of each hundred retells note 0, with every fourth sentence its own.
    let retells = n % FAULT_EVERY == 1;
    let seed = if shape == Shape::NearIdentical { 0 } else { n - usize::from(retells) };
    let (mut random, mut own) = (fastrand::Rng::with_seed(seed as u64), fastrand::Rng::with_seed(!(n as u64)));
    let mut body = String::new();
    for at in 0..24 {
        let (length, name) = (random.usize(9..18), format!(" `{}_{}()`", word(&mut random), word(&mut random)));
        let (shared, heading) = (words(&mut random, length), words(&mut random, 2));
        let is_own = (retells && at % 4 == 0) || (shape == Shape::NearIdentical && at == n % 24);
        let (lead, gap) = match at {
            8 => ("**Why:** ".into(), " "),
            12 => (format!("## On {heading}\n\n- "), "\n"),
            13..16 => ("- ".into(), "\n"),
            _ => (String::new(), " "),
        };
        let (said, name) =
            (if is_own { words(&mut own, length) } else { shared }, if at % 6 == 2 { &name } else { "" });
        let _ = write!(body, "{lead}The {said}{name}.{}", if at % 4 == 3 { "\n\n" } else { gap });
    }
    let cited = match n % FAULT_EVERY {
        2 => "shared/moved.py".to_owned(),
        3 => "shared/deleted.py".to_owned(),
        _ => format!("shared/m{}.py::run_{0}", seed % SOURCE_FILES),
    };
    body + &format!("See `{cited}` and [more](n{}.md).\n", (seed / 2) | 4)
}

pub fn git(project: &Path, args: &[&str]) -> Result<()> {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]).args(args);
    ensure!(
        command.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(project).output()?.status.success(),
        "git {args:?} failed"
    );
    Ok(())
}

pub fn write(project: &Path, shape: Shape, notes: usize) -> Result<()> {
    let store = project.join(shape.folder());
    fs::create_dir_all(&store)?;
    fs::create_dir_all(project.join("shared"))?;
    git(project, &["init", "--quiet"])?;
    ["moved", "deleted"]
        .iter()
        .try_for_each(|name| fs::write(project.join(format!("shared/{name}.py")), format!("def {name}(): pass\n")))?;
    for n in 0..SOURCE_FILES {
        fs::write(project.join(format!("shared/m{n}.py")), format!("def run_{n}(): pass\n"))?;
        if n % 8 == 7 {
            git(project, &["add", "."])
                .and_then(|()| git(project, &["commit", "--quiet", "--message", "Add modules"]))?;
        }
    }
    git(project, &["mv", "shared/moved.py", "shared/arrived.py"])?;
    git(project, &["rm", "--quiet", "shared/deleted.py"])?;
    git(project, &["commit", "--quiet", "--message", "Tidy"])?;

    let mut indexes = vec![String::new(); notes.div_ceil(LINES_PER_INDEX).max(1)];
    for n in 0..notes {
        let mut random = fastrand::Rng::with_seed(1 << 40 | n as u64);
        let (title, gist) = (format!("On {}", words(&mut random, 3)), format!("About {}", words(&mut random, 9)));
        let hazard = if n % FAULT_EVERY == 4 { ": see PR #7" } else { "" };
        let header = match shape {
            Shape::Learned => format!("title: {title}\nread_when: {gist}{hazard}"),
            _ => format!("name: n{n}\ndescription: {gist}{hazard}\nmetadata:\n  type: project"),
        };
        fs::write(store.join(format!("n{n}.md")), format!("---\n{header}\n---\n\n{}", body(shape, n)))?;
        writeln!(indexes[n / LINES_PER_INDEX], "- [{title}](n{n}.md) — {gist}")?;
    }
    if shape == Shape::Learned {
        fs::create_dir(project.join(".pi"))?;
        fs::write(project.join(".pi/APPEND_SYSTEM.md"), EMPTY_REGION)?;
        return Ok(fs::write(store.join("index.md"), EMPTY_REGION)?);
    }
    let mut top = String::new();
    for (n, index) in indexes.iter().enumerate().skip(1) {
        fs::write(store.join(format!("index-{n}.md")), index)?;
        writeln!(top, "- [Part {n}](index-{n}.md) — more notes")?;
    }
    Ok(fs::write(store.join("MEMORY.md"), top + &indexes[0])?)
}
