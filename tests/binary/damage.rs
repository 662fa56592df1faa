//! Damage to a store or to its notebook is reported, and the rest still works.

use std::fs;

use serde_json::{Value, json};

use crate::support::terminal::Walk;
use crate::support::*;

const LEDGER: &str = ".claude/.dreamwalk/memory/ledger.md";

/// A dream with two proposals, and the path of its manifest.
fn with_two_proposals() -> (World, String) {
    let world = World::with_notes(&[("gone", "x"), ("kiln", "The kiln cools overnight.")]);
    world.remove(&format!("{MEMORY}/gone.md"));
    world.put("glaze.md", note("glaze", "Glaze dries for a day."));
    let waiting = world.dream();
    assert_eq!(waiting.len(), 2);
    let manifest = manifest_of(&waiting[0]);
    (world, manifest)
}

fn problems(world: &World) -> Value {
    world.json(&["list"])["problems"].clone()
}

#[test]
fn a_deleted_store_is_restored() {
    let subagents = ".claude/agent-memory/tester";
    for (folder, flags) in [(MEMORY, &[][..]), (MEMORY, &["--store", MEMORY]), (subagents, &[]), ("docs/learned", &[])]
    {
        let world = World::new();
        world.write(&format!("{folder}/tone.md"), note("tone", &prose(1, 4)));
        world.write(&format!("{folder}/MEMORY.md"), "- [Tone](tone.md) — how to answer\n");
        let run = |args: &[&str]| world.ok(&[flags, args].concat());
        run(&["dream"]);
        fs::remove_dir_all(world.path(folder)).unwrap();
        has!(world.run(&[flags, &["status"]].concat()).err, "this store is gone");
        run(&["dream"]);
        assert!(!world.has(folder));
        run(&["accept", "--all", "--yes"]);
        assert_eq!(world.read(&format!("{folder}/tone.md")), note("tone", &prose(1, 4)));
    }
}

#[test]
fn a_store_that_was_deleted_on_purpose_is_forgotten() {
    let world = World::with_notes(&[("tone", &prose(1, 4))]);
    world.dream();
    fs::remove_dir_all(world.path(MEMORY)).unwrap();
    world.dream();
    world.ok(&["reject", "--all"]);
    world.ok(&["dream"]);
    assert_eq!(world.json(&["status"])["stores"], json!([]));
}

#[test]
fn a_bad_row_of_a_manifest_hides_no_other() {
    for row in [json!({"id": "a1", "action": "transmute", "targets": ["kiln.md"]}), json!({"what": 1}), json!(7)] {
        let (world, manifest) = with_two_proposals();
        let mut dream: Value = serde_json::from_str(&world.read(&manifest)).unwrap();
        dream["proposals"][0] = row;
        world.write(&manifest, dream.to_string());
        has!(problems(&world), "proposal 1 is left out");
        assert_eq!(world.waiting().len(), 1);
        assert_eq!((world.dream().len(), problems(&world)), (2, json!([])));
    }
}

#[test]
fn a_cut_manifest_is_not_taken_for_an_empty_list() {
    let (world, manifest) = with_two_proposals();
    world.write(&manifest, &world.read(&manifest)[..300]);
    has!(problems(&world), "its proposals are missing");
    let mut walk = Walk::open(&world, 100, 30, &[]);
    lacks!(walk.see("Not all could be loaded").screen(), "Nothing is waiting");
    walk.press("p", "EOF while parsing");
    assert_eq!(world.dream().len(), 2);
}

#[test]
fn a_damaged_ledger_line_stops_an_undo_that_could_be_partial() {
    let damages: [fn(&str) -> String; 3] = [
        |ledger| ledger[..ledger.len() - 20].to_owned(),
        |ledger| format!("{}\n{}", &ledger[..30], ledger.lines().last().unwrap()),
        |ledger| ledger.replacen("\"files\":[", "\"files\":[7,", 1),
    ];
    for damaged in damages {
        let (world, _) = with_two_proposals();
        let before = world.notes();
        world.ok(&["accept", "--all", "--yes"]);
        let (accepted, ledger) = (world.notes(), world.read(LEDGER));
        world.write(LEDGER, damaged(&ledger));
        has!(problems(&world), "ledger.md", "is damaged");
        has!(world.fails(1, &["undo"]), "may be a part of the latest decision");
        assert!(world.notes() == accepted);
        world.write(LEDGER, format!("# Decisions\n\n- a remark of mine\n{ledger}"));
        assert_eq!(problems(&world), json!([]));
        world.ok(&["undo"]);
        assert!(world.notes() == before);
    }
}

#[test]
fn a_decision_after_a_damaged_line_can_be_undone() {
    let (world, _) = with_two_proposals();
    world.ok(&["reject", text(&world.waiting()[0]["id"])]);
    let ledger = world.read(LEDGER);
    world.write(LEDGER, &ledger[..30]);
    world.ok(&["reject", text(&world.waiting()[1]["id"])]);
    has!(world.ok(&["undo"]), "undone");
}

#[test]
fn undo_takes_the_last_decision_first_after_the_clock_is_set_back() {
    let (world, _) = with_two_proposals();
    world.write("docs/learned/a.md", format!("Log in with {}.\n", token()));
    world.dream();
    world.accept("redact");
    let other_ledger = "docs/.dreamwalk/learned/ledger.md";
    let transaction = text(&world.json(&["log"])["entries"][0]["transaction"]).to_owned();
    world.write(other_ledger, world.read(other_ledger).replace(&transaction, "7000000000000000"));
    let later = text(&world.waiting()[0]["id"]).to_owned();
    world.ok(&["accept", &later]);
    has!(world.ok(&["undo"]), &later);
    has!(world.ok(&["undo"]), "redact");
}

#[test]
fn what_a_killed_writer_left_is_cleared_by_the_next() {
    let (world, _) = with_two_proposals();
    let left = [format!("{NOTEBOOK}/copies/.dreamwalk-01.tmp"), format!("{NOTEBOOK}/.dreamwalk-02.tmp")];
    left.iter().for_each(|file| world.write(file, "half"));
    world.write(&format!("{NOTEBOOK}/dreamwalk.lock"), "\0");
    world.ok(&["reject", "--all"]);
    assert!(!left.iter().any(|file| world.has(file)));
}

#[test]
fn gc_clears_nothing_while_the_ledger_is_damaged() {
    let (world, _) = with_two_proposals();
    world.ok(&["accept", "--all", "--yes"]);
    let ledger = world.read(LEDGER);
    world.write(LEDGER, &ledger[..ledger.len() - 20]);
    has!(world.fails(1, &["gc"]), "nothing was cleared");
    world.write(LEDGER, ledger);
    world.ok(&["undo"]);
}

#[test]
fn decisions_count_after_a_line_of_the_ledger_is_deleted() {
    let (world, _) = with_two_proposals();
    world.ok(&["reject", "--all"]);
    world.put("slip.md", note("slip", "Slip is thin clay."));
    assert_eq!(world.dream().len(), 1);
    world.write(LEDGER, "");
    let id = text(&world.waiting()[0]["id"]).to_owned();
    world.ok(&["reject", &id]);
    lacks!(world.ok(&["list"]), &id);
}

#[test]
fn a_dream_with_an_edit_that_cannot_be_read_is_kept() {
    let (world, manifest) = with_two_proposals();
    let edited = manifest.replace(".dream-manifest.json", "proposed/MEMORY.md");
    assert!(world.has(&edited));
    world.write(&edited, b"caf\xe9");
    world.put("slip.md", note("slip", "Slip is thin clay."));
    world.dream();
    world.ok(&["gc", "--all"]);
    assert!(world.has(&edited));
}
