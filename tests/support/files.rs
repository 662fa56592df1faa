//! Writing and reading the files of a scratch project. Paths are relative to the project's root.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::Value;

use super::texts::note;
use super::values::text;
use super::world::{A_MONTH_AGO, World};

pub const MEMORY: &str = ".claude/memory";
pub const NOTEBOOK: &str = ".claude/.dreamwalk/memory";
pub const SETTINGS: &str = "../config/dreamwalk/config.toml";

/// The folders in which git, a notebook or a dream keeps its own files.
const BOOKKEEPING: [&str; 4] = [".git", ".dreamwalk", "dreams", "proposed"];

/// The bytes of each file, by its relative path.
pub type Tree = BTreeMap<String, Vec<u8>>;

impl World {
    /// A memory store with these notes, each a name and a body, and an index that lists them.
    pub fn with_notes(notes: &[(&str, &str)]) -> Self {
        let world = Self::new();
        world.write_notes(notes);
        world
    }

    /// Writes these notes, and a new index that lists only them.
    pub fn write_notes(&self, notes: &[(&str, &str)]) {
        self.put("MEMORY.md", "# Memory\n\n");
        for (name, body) in notes {
            self.add_note(name, body);
        }
    }

    /// Writes a memory note with a sound header, and gives it the last line of the index.
    pub fn add_note(&self, name: &str, body: &str) {
        self.put(&format!("{name}.md"), note(name, body));
        let index = format!("{MEMORY}/MEMORY.md");
        if !self.has(&index) {
            self.write(&index, "# Memory\n\n");
        }
        self.append_to_index(&format!("- [{name}]({name}.md) — about {name}\n"));
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.project.join(path)
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        let file = self.path(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).expect(path)
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    pub fn append_to_index(&self, text: &str) {
        self.append(&format!("{MEMORY}/MEMORY.md"), text);
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).expect(path);
    }

    /// Writes a file of the memory store.
    pub fn put(&self, name: &str, text: impl AsRef<[u8]>) {
        self.write(&format!("{MEMORY}/{name}"), text);
    }

    /// Reads a file of the memory store.
    #[track_caller]
    pub fn get(&self, name: &str) -> String {
        self.read(&format!("{MEMORY}/{name}"))
    }

    /// Every file under a folder, which must exist.
    pub fn files(&self, folder: &str) -> Tree {
        tree(&self.path(folder), |_| true)
    }

    /// Every file of the project that is not git's, a notebook's or a dream's.
    pub fn notes(&self) -> Tree {
        tree(&self.project, |path| !path.split('/').any(|part| BOOKKEEPING.contains(&part)))
    }

    /// Whether any file under `folder` holds `text`, compressed or not.
    pub fn holds(&self, folder: &str, text: &str) -> bool {
        self.files(folder).iter().any(|(name, bytes)| uncompressed(name, bytes).contains(text))
    }

    /// A note with no date of its own is as old as its file, which would differ from one day to the next.
    pub fn backdate_files(&self) {
        let then: jiff::Timestamp = A_MONTH_AGO.parse().unwrap();
        let then = SystemTime::UNIX_EPOCH + Duration::from_secs(then.as_second().try_into().unwrap());
        for path in self.notes().keys() {
            fs::File::open(self.path(path)).unwrap().set_modified(then).unwrap();
        }
    }
}

/// Where Claude Code keeps the transcripts and the memory of the project at `project`.
pub fn claudes_folder(project: &Path) -> String {
    format!("../claude/projects/{}", slug(project))
}

pub fn slug(project: &Path) -> String {
    project.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}

/// The manifest of the dream over the memory store in which `proposal` waits.
pub fn manifest_of(proposal: &Value) -> String {
    format!("{NOTEBOOK}/dreams/{}/.dream-manifest.json", text(&proposal["dream"]))
}

fn uncompressed(name: &str, bytes: &[u8]) -> String {
    if name.ends_with(".lz4") {
        std::io::read_to_string(lz4_flex::frame::FrameDecoder::new(bytes)).unwrap()
    } else {
        String::from_utf8_lossy(bytes).into_owned()
    }
}

/// The regular files under `root` whose relative paths are wanted.
pub fn tree(root: &Path, is_wanted: impl Fn(&str) -> bool) -> Tree {
    assert!(root.is_dir(), "{} is no folder", root.display());
    let mut files = Tree::new();
    // An entry that cannot be read is one that another process, such as git's upkeep, has just removed.
    for entry in walkdir::WalkDir::new(root).into_iter().flatten() {
        let path = entry.path().strip_prefix(root).unwrap().to_string_lossy().into_owned();
        if entry.file_type().is_file() && is_wanted(&path) {
            files.insert(path, fs::read(entry.path()).unwrap());
        }
    }
    files
}
