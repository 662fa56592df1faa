//! Claude Code's memory: `MEMORY.md`, which loads at the start of a session, and the notes that it points to.

mod extract;
mod fit;
mod frontmatter;
mod index;
mod load;
mod locate;
mod reindex;
mod rename;
mod stale;

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use regex::Regex;

use super::{Found, Harvest, Kind, Pass, Place, Step};
use crate::dream::{Action, refuse};
use crate::note::entry::entries;
use crate::note::text::pattern;
use crate::note::{Note, NotePath};
use crate::store::{KindName, Load, Role, Snapshot, Store, read_text};
pub use load::loaded_lines;
pub use locate::{all_projects, home_of};

const INDEX: &str = "MEMORY.md";
/// Claude Code keeps these for itself.
const RESERVED: [&str; 4] = ["proposals", "logs", "sessions", "team"];
/// With more dated notes than this, and most of the store dated, they are its log.
const LOG_FROM: usize = 30;
const AUTO_DREAM_LOCK_LIFE: Duration = Duration::from_secs(3600);

pub struct Memory;

impl Kind for Memory {
    fn name(&self) -> KindName {
        KindName::Memory
    }

    fn discover(&self, place: &Place, found: &mut Found) {
        locate::discover(place, found);
    }

    fn recognises(&self, root: &Path) -> bool {
        let in_agents = root
            .parent()
            .and_then(Path::file_name)
            .is_some_and(|name| name.to_string_lossy().starts_with("agent-memory"));
        root.join(INDEX).exists() || root.ends_with("memory") || in_agents
    }

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot> {
        Snapshot::read(&store.root, |path| !RESERVED.contains(&path.as_str()), &[], earlier)
    }

    fn may_write(&self, _: &Store, path: &NotePath, _: Action) -> bool {
        path.is_plain_note() && !RESERVED.iter().any(|folder| path.is_in(folder))
    }

    fn role(&self, note: &Note) -> Role {
        if is_index(note) {
            Role::Index
        } else if note.log_date().is_some() {
            Role::Log
        } else {
            Role::Note
        }
    }

    fn audit<'a>(&self, pass: &'a Pass, harvest: &mut Harvest<'a>) {
        let logs = pass.notes(&[Role::Log]);
        let notes = pass.notes(&[Role::Note, Role::Log]);
        let keeps_log = logs.len() > LOG_FROM && logs.len() * 2 > notes.len();
        let topical = if keeps_log { pass.notes(&[Role::Note]) } else { notes.clone() };
        let dialect = frontmatter::Dialect::of(&notes);

        let leaving = extract::audit(pass, &dialect, harvest);
        let is_crowded = reindex::audit(pass, &topical, leaving, harvest);
        harvest.add_each(&notes, |note, harvest| frontmatter::audit(pass, note, &dialect, harvest));
        stale::audit(pass, &topical, is_crowded, harvest);
        rename::audit(pass, &logs, keeps_log, harvest);
    }

    fn derive(&self, step: &mut Step) {
        index::derive(step);
    }

    fn load<'a>(&self, live: &'a Snapshot) -> Option<(&'a Note, Load)> {
        index::top(live).map(|top| (top, load::measure(top)))
    }

    fn ensure_idle(&self, store: &Store) -> Result<()> {
        let lock = store.root.join(".consolidate-lock");
        let is_fresh = lock
            .metadata()
            .and_then(|found| found.modified())
            .is_ok_and(|at| at.elapsed().unwrap_or_default() < AUTO_DREAM_LOCK_LIFE);
        if let Some(pid) =
            read_text(&lock).ok().and_then(|pid| pid.trim().parse().ok()).filter(|pid| is_fresh && is_running(*pid))
        {
            refuse!(
                "Claude Code's Auto Dream (process {pid}) holds {}; try again when it has finished",
                lock.display()
            );
        }
        Ok(())
    }
}

fn is_index(note: &Note) -> bool {
    if note.path.file_name().eq_ignore_ascii_case(INDEX) || note.field("role") == Some("index") {
        return true;
    }
    static NAMED: LazyLock<Regex> = LazyLock::new(|| pattern("(?i-u)^memory|index|archive"));
    let is_named = NAMED.is_match(note.path.stem());
    let least = if is_named { 1 } else { 5 };
    if note.links().len() < least {
        return false;
    }
    let (pointers, lines) = (
        entries(note).len(),
        note.body().lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')).count(),
    );
    pointers >= least && pointers * 10 >= lines * if is_named { 4 } else { 8 }
}

#[cfg(unix)]
fn is_running(pid: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    Pid::from_raw(pid.max(0)).is_some_and(|pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

/// With no way to ask, a fresh lock counts as held.
#[cfg(not(unix))]
fn is_running(_: i32) -> bool {
    true
}
