//! A failure at every write, rename and sync of accept, amend, undo and dream.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;

use super::Inbox;
use super::decide::{self, Order, Response, Terms};
use super::undo::{self, Which};
use crate::dream::Amendment;
use crate::notebook::disk::fault;
use crate::pipeline;
use crate::provider::{Progress, Settings};
use crate::store::Clock;
use crate::workspace::{Options, Search};

type Work = fn(&Inbox) -> Result<()>;
type Files = &'static [(&'static str, &'static str)];

const MEMORY: Files = &[
    ("memory/MEMORY.md", "- [a](a.md)\n- [b](b.md)\n\n## Pump\n- It draws 4 amps when cold.\n- Its fuse is blue.\n"),
    ("memory/a.md", "Figs split in heavy rain.\n"),
    ("memory/b.md", "Figs split in heavy rain.\n"),
];
const IDEAS: Files = &[("ideas/hats.md", "Gnome hats, lol.\n")];

fn open(root: &Path) -> Inbox {
    let stores = ["memory", "ideas"].iter().map(|store| root.join(store)).filter(|store| store.exists()).collect();
    Inbox::open(Search { stores, project_only: true, ..Search::default() }.run().unwrap(), Clock::default())
}

fn dream(inbox: &Inbox) -> Result<()> {
    pipeline::dream(&inbox.stores[0].open, &Options::default(), &Settings::default(), &Progress::default()).map(drop)
}

fn accept(inbox: &Inbox) -> Result<()> {
    decide::decide(
        &inbox.items.iter().map(Order::accept).collect::<Vec<_>>(),
        Terms { is_confirmed: true, ..Terms::default() },
    )
    .map(drop)
}

fn amend(inbox: &Inbox) -> Result<()> {
    let (item, mut amendment) = (&inbox.items[0], Amendment::default());
    let note = &item.editable(&item.plan(&amendment)?, &amendment)[0];
    amendment.retouch(&note.path, &note.text, format!("{}Mine.\n", note.text));
    decide::save(item, &amendment)?;
    decide::decide(&[Order { response: Response::Accept(amendment), ..Order::accept(item) }], Terms::default())
        .map(drop)
}

fn take_back(inbox: &Inbox) -> Result<()> {
    undo::undo(inbox, Which::Latest).map(drop)
}

fn files(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files
        .map(|file| (file.path().strip_prefix(root).unwrap().display().to_string(), fs::read(file.path()).unwrap()))
        .collect()
}

fn scratch<Bytes: AsRef<[u8]>>(files: impl IntoIterator<Item = (impl AsRef<Path>, Bytes)>) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        fs::create_dir_all(root.path().join(&path).parent().unwrap()).unwrap();
        fs::write(root.path().join(path), bytes).unwrap();
    }
    root
}

/// After the next start: the store's files, how many proposals wait, and how long the ledger is.
fn state(root: &Path) -> (BTreeMap<String, Vec<u8>>, usize, usize) {
    let inbox = open(root);
    assert!(!inbox.is_partial && !inbox.stores[0].open.has_journal(), "{:?}", inbox.problems);
    (files(&inbox.stores[0].open.store.root), inbox.items.len(), inbox.entries().count())
}

fn fail_every_step(store: Files, earlier: &[Work], work: Work) {
    let prepared = scratch(store.iter().copied());
    earlier.iter().for_each(|work| work(&open(prepared.path())).unwrap());
    let (start, before) = (files(prepared.path()), state(prepared.path()));
    let inbox = open(prepared.path());
    let (_, steps) = fault::inject(0..0, ErrorKind::Other, || work(&inbox).unwrap());
    let after = state(prepared.path());
    assert!(steps > 10 && before != after);
    // One step finds the disk full; or from it on nothing can be written, as after a crash or in a read-only folder.
    for (failing, kind) in (0..steps)
        .flat_map(|step| [(step..step + 1, ErrorKind::StorageFull), (step..usize::MAX, ErrorKind::ReadOnlyFilesystem)])
    {
        let root = scratch(&start);
        let inbox = open(root.path());
        let (result, _) = fault::inject(failing.clone(), kind, || work(&inbox));
        let found = state(root.path());
        assert!(found == after || (found == before && result.is_err()), "steps {failing:?}: {result:?} left {found:?}");
        if found == before {
            work(&open(root.path())).unwrap();
            assert!(state(root.path()).1 == after.1, "steps {failing:?}: it could not be done again");
        }
    }
}

#[test]
fn of_accept() {
    fail_every_step(MEMORY, &[dream], accept);
    fail_every_step(IDEAS, &[dream], accept);
}

#[test]
fn of_amend() {
    fail_every_step(IDEAS, &[dream], amend);
}

#[test]
fn of_undo() {
    fail_every_step(MEMORY, &[dream, accept], take_back);
}

#[test]
fn of_dream() {
    fail_every_step(MEMORY, &[], dream);
    fail_every_step(IDEAS, &[], dream);
}

#[test]
fn recovery_keeps_what_was_written_in_between() {
    let prepared = scratch(MEMORY.iter().copied());
    dream(&open(prepared.path())).unwrap();
    let start = files(prepared.path());
    for step in 0.. {
        let root = scratch(&start);
        let (inbox, index) = (open(root.path()), root.path().join("memory/MEMORY.md"));
        let (_, steps) = fault::inject(step..usize::MAX, ErrorKind::Other, || accept(&inbox));
        fs::write(&index, fs::read_to_string(&index).unwrap() + "- [new](new.md)\n").unwrap();
        let (files, _, entries) = state(root.path());
        let text = String::from_utf8_lossy(&files["MEMORY.md"]);
        assert!(
            text.ends_with("- [new](new.md)\n") && text.contains("(pump.md)") == (entries > 0),
            "step {step}: {text}"
        );
        assert_eq!(files.contains_key("b.md"), entries == 0, "step {step}");
        if steps <= step {
            break;
        }
    }
}
