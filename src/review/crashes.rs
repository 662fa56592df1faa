//! Tests that fail every write, rename and sync of accept, amend, revert, undo and dream in turn.
//!
//! Whichever step fails, the next start must find the work either wholly done or not done at all.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::Inbox;
use super::changes::{self, Ruling, Verdict};
use super::decide::{self, Order, Terms};
use super::moving::Place;
use super::own::{self, Deed};
use super::undo::{self, Which};
use crate::dream::Amendment;
use crate::inbox::changes::{Unseen, look};
use crate::note::NotePath;
use crate::notebook::disk::fault;
use crate::pipeline;
use crate::provider::{Progress, Settings};
use crate::store::Clock;
use crate::workspace::{Options, Search};

type Work = fn(&Inbox) -> Result<()>;
/// The path and the text of each file in a store.
type Fixture = &'static [(&'static str, &'static str)];
/// The bytes of each file under a folder, by relative path.
type Tree = BTreeMap<String, Vec<u8>>;

const MEMORY: Fixture = &[
    ("memory/MEMORY.md", "- [a](a.md)\n- [b](b.md)\n\n## Pump\n- It draws 4 amps when cold.\n- Its fuse is blue.\n"),
    ("memory/a.md", "Figs split in heavy rain.\n"),
    ("memory/b.md", "Figs split in heavy rain.\n"),
];
const IDEAS: Fixture = &[("ideas/hats.md", "Gnome hats, lol.\n")];

/// Any real work takes more steps than this. Fewer would mean that the faults are not reaching it.
const TOO_FEW_STEPS: usize = 10;

/// What a start of dreamwalk finds, once it has recovered.
#[derive(Debug, PartialEq)]
struct State {
    store_files: Tree,
    waiting: usize,
    changed: usize,
    ledger_entries: usize,
}

struct Failure {
    steps: Range<usize>,
    kind: ErrorKind,
}

fn open(root: &Path) -> Inbox {
    let stores = ["memory", "ideas"].iter().map(|store| root.join(store)).filter(|store| store.exists()).collect();
    let search = Search { stores, project_only: true, ..Search::default() };
    Inbox::open(search.run().unwrap(), Clock::default())
}

fn dream(inbox: &Inbox) -> Result<()> {
    pipeline::dream(
        &inbox.stores[0].open,
        &Options { strict: true, ..Options::default() },
        &Settings::default(),
        &Progress::default(),
    )?;
    Ok(())
}

fn accept(inbox: &Inbox) -> Result<()> {
    let orders = inbox.items.iter().map(Order::accept).collect_vec();
    decide::decide(&orders, Terms { is_confirmed: true, ..Terms::default() })?;
    Ok(())
}

fn amend(inbox: &Inbox) -> Result<()> {
    let item = &inbox.items[0];
    let mut amendment = Amendment::default();
    let note = &item.editable(&item.plan(&amendment)?, &amendment)[0];
    amendment.retouch(&note.path, &note.text, format!("{}Mine.\n", note.text));
    decide::save(item, &amendment)?;
    let order = Order::accept_with(item, amendment);
    decide::decide(&[order], Terms::default())?;
    Ok(())
}

/// The reviewer looks, and then an agent edits one note, deletes one and adds one.
fn look_and_be_written_to(inbox: &Inbox) -> Result<()> {
    let open = &inbox.stores[0].open;
    look(open)?;
    fs::write(open.store.root.join("a.md"), "Figs never split.\n")?;
    fs::remove_file(open.store.root.join("b.md"))?;
    Ok(fs::write(open.store.root.join("c.md"), "Quinces need a frost.\n")?)
}

fn revert(inbox: &Inbox) -> Result<()> {
    let loaded = &inbox.stores[0];
    let ruling = |unseen: &Unseen| Ruling { loaded: loaded.clone(), unseen: unseen.clone(), verdict: Verdict::Revert };
    changes::rule(&loaded.unseen().unwrap().iter().map(ruling).collect_vec())?;
    Ok(())
}

fn ask_for_an_edit_and_a_rename(inbox: &Inbox) -> Result<()> {
    let open = &inbox.stores[0].open;
    let (path, shown) = (NotePath::known("a.md"), MEMORY[1].1.to_owned());
    own::propose(open, Deed::Edit { path, shown, text: "Figs never split.\n".into() })?;
    own::propose(open, Deed::Rename { path: NotePath::known("b.md"), to: "figs".into() })?;
    Ok(())
}

fn take_back(inbox: &Inbox) -> Result<()> {
    undo::undo(inbox, Which::Latest)?;
    Ok(())
}

fn read_tree(root: &Path) -> Tree {
    let mut tree = Tree::new();
    for file in WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let relative = file.path().strip_prefix(root).unwrap();
        tree.insert(relative.display().to_string(), fs::read(file.path()).unwrap());
    }
    tree
}

fn scratch_folder<Bytes: AsRef<[u8]>>(files: impl IntoIterator<Item = (impl AsRef<Path>, Bytes)>) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let file = root.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }
    root
}

fn state_at_next_start(root: &Path) -> State {
    let inbox = open(root);
    assert!(!inbox.is_partial && !inbox.stores[0].open.has_journal(), "{:?}", inbox.problems);
    State {
        store_files: read_tree(&inbox.stores[0].open.store.root),
        waiting: inbox.items.len(),
        changed: inbox.stores[0].unseen().unwrap().len(),
        ledger_entries: inbox.entries().count(),
    }
}

/// One step finds the disk full. Or nothing can be written from that step on, as after a crash.
fn failures_at(step: usize) -> [Failure; 2] {
    [
        Failure { steps: step..step + 1, kind: ErrorKind::StorageFull },
        Failure { steps: step..usize::MAX, kind: ErrorKind::ReadOnlyFilesystem },
    ]
}

/// Runs `setup` on the fixture, and then `work` on a fresh copy of that for each way in which it can fail.
fn fail_every_step(fixture: Fixture, setup: &[Work], work: Work) {
    let prepared = scratch_folder(fixture.iter().copied());
    for earlier_work in setup {
        earlier_work(&open(prepared.path())).unwrap();
    }
    let start = read_tree(prepared.path());
    let before = state_at_next_start(prepared.path());

    // A run in which no step fails counts the steps, and shows what the finished work looks like.
    let inbox = open(prepared.path());
    let (_, step_count) = fault::inject(0..0, ErrorKind::Other, || work(&inbox).unwrap());
    let after = state_at_next_start(prepared.path());
    assert!(step_count > TOO_FEW_STEPS && before != after);

    for Failure { steps, kind } in (0..step_count).flat_map(failures_at) {
        let root = scratch_folder(&start);
        let inbox = open(root.path());
        let (result, _) = fault::inject(steps.clone(), kind, || work(&inbox));
        let found = state_at_next_start(root.path());
        assert!(found == after || (found == before && result.is_err()), "steps {steps:?}: {result:?} left {found:?}");
        if found == before {
            work(&open(root.path())).unwrap();
            let retried = state_at_next_start(root.path());
            assert_eq!(retried.waiting, after.waiting, "steps {steps:?}: it could not be done again");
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
fn of_a_revert_and_of_its_undo() {
    fail_every_step(MEMORY, &[look_and_be_written_to], revert);
    fail_every_step(MEMORY, &[look_and_be_written_to, revert], take_back);
}

#[test]
fn of_the_reviewers_own_changes() {
    fail_every_step(MEMORY, &[ask_for_an_edit_and_a_rename], accept);
}

#[test]
fn of_a_move_and_of_its_undo_the_text_is_always_somewhere() {
    const LESSON: &str = "Figs split in heavy rain.";
    let open_both = |root: &Path| {
        let stores = vec![root.join("memory"), root.join("CLAUDE.md")];
        Inbox::open(Search { stores, project_only: true, ..Search::default() }.run().unwrap(), Clock::default())
    };
    let copies = |root: &Path| {
        assert!(!open_both(root).is_partial);
        ["memory/a.md", "CLAUDE.md"]
            .map(|file| fs::read_to_string(root.join(file)).unwrap_or_default().matches(LESSON).count())
    };
    for (work, finished) in [(accept as Work, [0, 1]), (take_back, [1, 0])] {
        for step in 0.. {
            let root = scratch_folder([MEMORY[0], MEMORY[1], ("CLAUDE.md", "Be brief.\n")]);
            let inbox = open_both(root.path());
            let place = Place { store: inbox.stores[1].open.store.clone(), file: NotePath::new("CLAUDE.md") };
            own::propose(&inbox.stores[0].open, Deed::Move(NotePath::known("a.md"), Box::new(place))).unwrap();
            if finished == [1, 0] {
                accept(&open_both(root.path())).unwrap();
            }
            let inbox = open_both(root.path());
            let (_, steps_tried) = fault::inject(step..usize::MAX, ErrorKind::Other, || work(&inbox));
            let after_crash = copies(root.path());
            assert_ne!(after_crash, [0, 0], "step {step}");
            if after_crash != finished {
                work(&open_both(root.path())).unwrap();
                assert_eq!(copies(root.path()), finished, "step {step}");
            }
            if steps_tried <= step {
                assert!(step > TOO_FEW_STEPS);
                break;
            }
        }
    }
}

#[test]
fn of_dream() {
    fail_every_step(MEMORY, &[], dream);
    fail_every_step(IDEAS, &[], dream);
}

#[test]
fn recovery_keeps_what_was_written_in_between() {
    let prepared = scratch_folder(MEMORY.iter().copied());
    dream(&open(prepared.path())).unwrap();
    let start = read_tree(prepared.path());
    for step in 0.. {
        let root = scratch_folder(&start);
        let inbox = open(root.path());
        let (_, steps_tried) = fault::inject(step..usize::MAX, ErrorKind::Other, || accept(&inbox));

        // Between the crash and the next start, an agent adds a line to the index.
        let index_file = root.path().join("memory/MEMORY.md");
        fs::write(&index_file, fs::read_to_string(&index_file).unwrap() + "- [new](new.md)\n").unwrap();

        let state = state_at_next_start(root.path());
        let is_accepted = state.ledger_entries > 0;
        let index = String::from_utf8_lossy(&state.store_files["MEMORY.md"]);
        assert!(index.ends_with("- [new](new.md)\n"), "step {step}: {index}");
        assert_eq!(index.contains("(pump.md)"), is_accepted, "step {step}: {index}");
        assert_eq!(state.store_files.contains_key("b.md"), !is_accepted, "step {step}");
        let no_step_failed = steps_tried <= step;
        if no_step_failed {
            break;
        }
    }
}
