//! Generated projects: notes of about 2 KB with prose, lists, code names, planted faults and a git history.
//!
//! The same shape and size always give the same files, so that timings can be compared from one release to the next.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;

use crate::git::git;
use crate::words::{word, words};

const SOURCE_FILES: usize = 400;
const FILES_PER_COMMIT: usize = 8;
const SENTENCES: usize = 24;
const SENTENCES_PER_PARAGRAPH: usize = 4;
/// One sentence in this many names a function.
const CODE_NAME_EVERY: usize = 6;
/// One index of 100,000 lines would be too large to be read, which would make that dream look cheap.
const LINES_PER_INDEX: usize = 10_000;
const EMPTY_REGION: &str =
    "<!-- BEGIN perk docs-sync (generated — do not edit between these markers) -->\n<!-- END perk docs-sync -->\n";
/// One note in this many has each planted fault.
pub const FAULT_EVERY: usize = 100;
/// Set in the seed of a note's title, so that the title's words are not those of any body.
const TITLE_SEED: u64 = 1 << 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Memory,
    Learned,
    /// Memory whose notes differ in a sentence or a few.
    NearIdentical,
    /// Memory that a script has filled, as the largest real store is. Its notes are short, end in the same line, and
    /// are not in the index. Half of them retell another in part, and one header in nine is not valid YAML.
    Imported,
}

impl Shape {
    pub fn name(self) -> &'static str {
        match self {
            Self::Memory => "memory",
            Self::Learned => "learned",
            Self::NearIdentical => "near-identical",
            Self::Imported => "imported",
        }
    }

    pub fn folder(self) -> &'static str {
        match self {
            Self::Memory | Self::NearIdentical | Self::Imported => ".claude/memory",
            Self::Learned => "docs/learned",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    /// It retells the note before it. Only the first sentence of each paragraph is its own.
    Retelling,
    CitesMovedFile,
    CitesDeletedFile,
    /// Strict YAML refuses a value of its header.
    UnquotedColon,
}

fn fault_of(number: usize) -> Option<Fault> {
    match number % FAULT_EVERY {
        1 => Some(Fault::Retelling),
        2 => Some(Fault::CitesMovedFile),
        3 => Some(Fault::CitesDeletedFile),
        4 => Some(Fault::UnquotedColon),
        _ => None,
    }
}

pub fn write(project: &Path, shape: Shape, notes: usize) -> Result<()> {
    let store = project.join(shape.folder());
    fs::create_dir_all(&store)?;
    if shape == Shape::Imported {
        return crate::imported::write(&store, notes);
    }
    write_code_with_history(project)?;
    let mut index_lines = Vec::new();
    for number in 0..notes {
        index_lines.push(write_note(&store, shape, number)?);
    }
    if shape == Shape::Learned {
        fs::create_dir(project.join(".pi"))?;
        fs::write(project.join(".pi/APPEND_SYSTEM.md"), EMPTY_REGION)?;
        fs::write(store.join("index.md"), EMPTY_REGION)?;
        Ok(())
    } else {
        write_memory_indexes(&store, &index_lines)
    }
}

/// The last commit renames one file and deletes another.
fn write_code_with_history(project: &Path) -> Result<()> {
    let code = project.join("shared");
    fs::create_dir_all(&code)?;
    git(project, &["init", "--quiet"])?;
    for name in ["moved", "deleted"] {
        fs::write(code.join(format!("{name}.py")), format!("def {name}(): pass\n"))?;
    }
    for number in 0..SOURCE_FILES {
        fs::write(code.join(format!("m{number}.py")), format!("def run_{number}(): pass\n"))?;
        if (number + 1).is_multiple_of(FILES_PER_COMMIT) {
            git(project, &["add", "."])?;
            git(project, &["commit", "--quiet", "--message", "Add modules"])?;
        }
    }
    git(project, &["mv", "shared/moved.py", "shared/arrived.py"])?;
    git(project, &["rm", "--quiet", "shared/deleted.py"])?;
    git(project, &["commit", "--quiet", "--message", "Tidy"])?;
    Ok(())
}

/// `MEMORY.md` has the first lines, after a pointer to each further index.
fn write_memory_indexes(store: &Path, lines: &[String]) -> Result<()> {
    let mut parts = lines.chunks(LINES_PER_INDEX);
    let first = parts.next().unwrap_or_default();
    let mut top = String::new();
    for (part, number) in parts.zip(1..) {
        fs::write(store.join(format!("index-{number}.md")), part.concat())?;
        writeln!(top, "- [Part {number}](index-{number}.md) — more notes")?;
    }
    fs::write(store.join("MEMORY.md"), top + &first.concat())?;
    Ok(())
}

/// Gives the note's line for the index.
fn write_note(store: &Path, shape: Shape, number: usize) -> Result<String> {
    let mut random = Rng::with_seed(TITLE_SEED | number as u64);
    let title = format!("On {}", words(&mut random, 3));
    let gist = format!("About {}", words(&mut random, 9));
    let hazard = if fault_of(number) == Some(Fault::UnquotedColon) { ": see PR #7" } else { "" };
    let header = match shape {
        Shape::Learned => format!("title: {title}\nread_when: {gist}{hazard}"),
        _ => format!("name: n{number}\ndescription: {gist}{hazard}\nmetadata:\n  type: project"),
    };
    fs::write(store.join(format!("n{number}.md")), format!("---\n{header}\n---\n\n{}", body(shape, number)))?;
    Ok(format!("- [{title}](n{number}.md) — {gist}\n"))
}

fn body(shape: Shape, number: usize) -> String {
    let retells = fault_of(number) == Some(Fault::Retelling);
    // The number of the note whose sentences this one says.
    let original = match shape {
        Shape::NearIdentical => 0,
        _ if retells => number - 1,
        _ => number,
    };
    let mut of_original = Rng::with_seed(original as u64);
    let mut of_its_own = Rng::with_seed(!(number as u64));
    let mut body = String::new();
    for position in 0..SENTENCES {
        let mut sentence = Sentence::draw(&mut of_original);
        let opens_paragraph = position.is_multiple_of(SENTENCES_PER_PARAGRAPH);
        let sets_it_apart = shape == Shape::NearIdentical && position == number % SENTENCES;
        if (retells && opens_paragraph) || sets_it_apart {
            sentence.words = words(&mut of_its_own, sentence.length);
        }
        body += &sentence.written_at(position);
    }
    body + &references(number, original)
}

/// A citation of the code, and a link to another note.
fn references(number: usize, original: usize) -> String {
    let cited = match fault_of(number) {
        Some(Fault::CitesMovedFile) => "shared/moved.py".to_owned(),
        Some(Fault::CitesDeletedFile) => "shared/deleted.py".to_owned(),
        _ => format!("shared/m{0}.py::run_{0}", original % SOURCE_FILES),
    };
    let linked = (original / 2) | 4;
    format!("See `{cited}` and [more](n{linked}.md).\n")
}

/// Every part is drawn whether or not it is written, so that a note and its retelling stay in step.
struct Sentence {
    /// In words.
    length: usize,
    code_name: String,
    words: String,
    heading: String,
}

impl Sentence {
    fn draw(random: &mut Rng) -> Self {
        let length = random.usize(9..18);
        let code_name = format!("{}_{}", word(random), word(random));
        Self { length, code_name, words: words(random, length), heading: words(random, 2) }
    }

    /// The third paragraph has a bold label, and the fourth is a list under a heading.
    fn written_at(&self, position: usize) -> String {
        let paragraph = position / SENTENCES_PER_PARAGRAPH + 1;
        let is_first = position.is_multiple_of(SENTENCES_PER_PARAGRAPH);
        let is_last = (position + 1).is_multiple_of(SENTENCES_PER_PARAGRAPH);
        let mut written = match paragraph {
            3 if is_first => "**Why:** ".to_owned(),
            4 if is_first => format!("## On {}\n\n- ", self.heading),
            4 => "- ".to_owned(),
            _ => String::new(),
        };
        written += &format!("The {}", self.words);
        if position % CODE_NAME_EVERY == 2 {
            written += &format!(" `{}()`", self.code_name);
        }
        written += match paragraph {
            _ if is_last => ".\n\n",
            4 => ".\n",
            _ => ". ",
        };
        written
    }
}
