//! Any folder of markdown, and perk's `docs/learned` with its further rules.

mod bundle;
mod checks;
mod corpus;
mod record;
mod regions;
mod runs;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::{Found, Harvest, Kind, OpenStore, Outcome, Pass, Place, Record, Step, succession};
use crate::dream::{Action, Confidence, Dream};
use crate::note::text::pattern;
use crate::note::{Note, NotePath};
use crate::store::{KindName, Problem, Role, Snapshot, Store, ensure_no_symlink};
use corpus::{AMBIENT, Corpus, REGISTRY};

const FOLDER: &str = "docs/learned";

pub struct Learned;

impl Kind for Learned {
    fn name(&self) -> KindName {
        KindName::Learned
    }

    fn discover(&self, place: &Place, found: &mut Found) {
        place.folders().for_each(|folder| found.add_within(place, KindName::Learned, folder, FOLDER, "learned"));
    }

    fn recognises(&self, _: &Path) -> bool {
        true
    }

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot> {
        let ambient = NotePath::known(AMBIENT);
        let has_ambient =
            store.root.ends_with(FOLDER) && ensure_no_symlink(&store.root, &ambient.on_disk(&store.root)).is_ok();
        let companions: Vec<_> =
            [NotePath::known(REGISTRY)].into_iter().chain(has_ambient.then_some(ambient)).collect();
        Snapshot::read(&store.root, |_| true, &companions, earlier)
    }

    fn may_write(&self, store: &Store, path: &NotePath, _: Action) -> bool {
        path.is_plain_note() || (path.as_str() == AMBIENT && store.root.ends_with(FOLDER))
    }

    fn role(&self, note: &Note) -> Role {
        static GENERATED: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i-u)auto-?generated|@generated|generated (?:by|from|file)|do not edit"));
        let head = &note.body()[..note.body().floor_char_boundary(400)];
        let is_index =
            ["index", "readme", "toc", "summary"].iter().any(|name| note.path.stem().eq_ignore_ascii_case(name));
        let says_generated =
            head.lines().any(|line| (is_index || line.trim_start().starts_with("<!--")) && GENERATED.is_match(line));
        if !note.path.is_plain_note() || says_generated || (is_index && regions::region(&note.text).is_some()) {
            Role::Generated
        } else if is_index {
            Role::Index
        } else if note.log_date().is_some() {
            Role::Log
        } else {
            Role::Note
        }
    }

    fn audit<'a>(&self, pass: &'a Pass, harvest: &mut Harvest<'a>) {
        // Decision records are often kept on purpose once superseded.
        succession::prune(pass, Confidence::Low, harvest);
        if let Some(corpus) = Corpus::of(pass.live) {
            checks::audit(pass, &corpus, harvest);
        }
    }

    fn derive(&self, step: &mut Step) {
        regions::derive(step);
    }

    fn wants_every_pointer(&self, live: &Snapshot) -> bool {
        corpus::is_perk(live)
    }

    fn most_stances(&self) -> usize {
        bundle::MOST_STANCES
    }

    fn record(&self, pass: &Pass, outcome: &Outcome, dream: &mut Dream) -> Result<Record> {
        record::record(pass, outcome, dream)
    }

    fn foreign(&self, open: &OpenStore, _: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
        runs::read_all(open, problems)
    }
}
