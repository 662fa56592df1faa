//! Taking a note into the instructions, or to another store.

use crate::support::terminal::{ENTER, Walk};
use crate::support::*;

const LESSON: &str = "Always prime the pump before opening a valve.";
const STRANDED: &str = "../claude/projects/-gone-shop/memory";

fn with_a_lesson() -> World {
    let world = World::with_notes(&[
        ("pump", &format!("{LESSON}\n\n# Why\nSee [the map](../../map.md).")),
        ("valve", "See [[pump]]."),
    ]);
    world.write("map.md", "North.\n");
    world
}

fn with_a_stranded_note() -> World {
    let world = with_a_lesson();
    world.write(&format!("{STRANDED}/MEMORY.md"), "- [Kiln](pump.md) — when to unload\n");
    world.write(&format!("{STRANDED}/pump.md"), note("kiln", "The kiln cools overnight."));
    world.ok(&[
        "--everywhere",
        "move",
        world.root.join(&STRANDED[3..]).join("pump.md").to_str().unwrap(),
        "--to",
        MEMORY,
    ]);
    world
}

#[test]
fn a_lesson_becomes_a_section_with_its_links_and_one_undo_takes_back_both_sides() {
    let world = with_a_lesson();
    world.write("CLAUDE.md", "# Shop\r\n\r\nBe brief.\r\n");
    let before = world.notes();
    world.ok(&["move", "pump", "--to", "CLAUDE.md"]);
    has!(world.ok(&["show", &world.id("move")]), "makes private text public", &format!("+{LESSON}"));
    lacks!(world.shown("move")["lost"], "prime");
    world.ok(&["accept", "--all"]);
    let section = format!("## About pump\n\n{LESSON}\n\n### Why\nSee [the map](map.md).\n");
    assert_eq!(world.read("CLAUDE.md"), format!("# Shop\n\nBe brief.\n\n{section}").replace('\n', "\r\n"));
    lacks!(world.get("MEMORY.md") + &world.get("valve.md"), "(pump.md)", "[[pump]]");
    assert!(list(&world.json(&["changes"])["changes"]).is_empty());
    world.ok(&["undo"]);
    assert!(world.notes() == before);
}

#[test]
fn a_stranded_note_comes_over_with_its_hook_and_overwrites_nothing() {
    let world = with_a_stranded_note();
    world.ok(&["--everywhere", "accept", "--all"]);
    has!(world.get("pump.md"), LESSON);
    has!(world.get("pump-2.md"), "cools overnight");
    has!(world.get("MEMORY.md"), "(pump-2.md) — when to unload");
    has!(world.fails(1, &["undo"]), "is not open");
    world.ok(&["--everywhere", "undo"]);
    assert!(world.has(&format!("{STRANDED}/pump.md")) && !world.has(&format!("{MEMORY}/pump-2.md")));
}

#[test]
fn a_move_is_refused_if_its_other_store_is_closed_or_it_would_copy_a_secret() {
    let world = with_a_stranded_note();
    has!(world.ok(&["--store", STRANDED, "accept", "--all"]), "is not open");
    world.put("pump.md", note("pump", &format!("Log in with {}.", token())));
    has!(world.fails(1, &["move", "pump.md", "--to", "CLAUDE.md"]), "holds a secret");
    has!(world.fails(1, &["move", "valve.md", "--to", "map.md"]), "cannot be done");
    has!(world.fails(1, &["move", "valve.md", "--to", "../out.md"]), "neither another store");
}

#[test]
fn a_move_that_came_with_a_repository_reaches_no_other_store() {
    let world = with_a_lesson();
    world.ok(&["move", "pump", "--to", "CLAUDE.md"]);
    world.git(&["add", "--force", NOTEBOOK]);
    world.ok(&["accept", "--all"]);
    assert!(!world.has("CLAUDE.md") && world.has(&format!("{MEMORY}/pump.md")));
}

#[test]
fn by_keys_into_a_projects_first_rule_file() {
    let world = with_a_lesson();
    let mut walk = Walk::open(&world, 100, 40, &[]);
    walk.press("5j", "▶ pump").press(">j", "● .claude/rules/pump.md").press(ENTER, "private text public");
    walk.see("in instructions, new").press("a", "Accepted move pump");
    has!(world.read(".claude/rules/pump.md"), LESSON, "(../../map.md)");
    walk.press("u", "Undid move pump");
    assert!(!world.has(".claude/rules") && world.has(&format!("{MEMORY}/pump.md")));
}

#[test]
fn a_lesson_arrives_even_if_its_words_stand_within_their_opposite() {
    let world = World::with_notes(&[("fridays", "run migrations on Fridays.")]);
    world.write("CLAUDE.md", "Do not run migrations on Fridays.\n");
    world.ok(&["move", "fridays", "--to", "CLAUDE.md"]);
    world.ok(&["accept", "--all"]);
    has!(world.read("CLAUDE.md"), "\nrun migrations on Fridays.\n");
}

#[test]
fn a_move_that_took_two_tries_takes_one_undo() {
    let world = with_a_lesson();
    world.write("CLAUDE.md", "Be brief.\n");
    let before = world.notes();
    world.ok(&["move", "pump", "--to", "CLAUDE.md"]);
    let (id, copies) = (world.id("move"), format!("{NOTEBOOK}/copies"));
    world.write(&copies, "A file in the place of the folder.");
    has!(world.fails(2, &["accept", &id]), "the decisions in instructions stand");
    world.remove(&copies);
    has!(world.ok(&["accept", &id]), "(move pump) in memory");
    world.ok(&["undo"]);
    assert!(world.notes() == before);
    assert_eq!(world.read("CLAUDE.md"), "Be brief.\n");
}

#[test]
fn a_file_that_is_no_place_for_a_lesson_is_refused_as_that() {
    let world = with_a_lesson();
    world.write("CLAUDE.md", "Be brief.\n");
    has!(world.fails(1, &["move", "pump", "--to", "map.md"]), "map.md is no instruction file");
}

#[test]
fn of_two_moves_of_one_note_accepting_all_makes_one() {
    let world = with_a_lesson();
    let places = ["CLAUDE.md", ".claude/rules/pump.md"];
    for place in places {
        world.ok(&["move", "pump", "--to", place]);
    }
    let ran = world.run(&["accept", "--all", "--yes"]);
    has!(ran.out + &ran.err, "after the proposals before it, pump.md is no longer there");
    assert_eq!(places.iter().filter(|place| world.path(place).exists()).count(), 1);
    lacks!(world.get("MEMORY.md"), "pump.md");
}

#[test]
fn two_moves_to_one_file_are_undone_below_a_damaged_line_and_not_with_one_of_them_damaged() {
    let world = with_a_lesson();
    world.write("CLAUDE.md", "Be brief.\n");
    let before = world.notes();
    for note in ["pump", "valve"] {
        world.ok(&["move", note, "--to", "CLAUDE.md"]);
    }
    world.ok(&["accept", "--all", "--yes"]);
    let mut ledgers = tree(&world.project, |path| path.ends_with("ledger.md") && !path.starts_with(NOTEBOOK));
    let (ledger, bytes) = ledgers.pop_first().unwrap();
    let entries = String::from_utf8(bytes).unwrap();
    let damaged = &entries[..20];

    world.write(&ledger, format!("{damaged}\n{}\n", entries.lines().last().unwrap()));
    has!(world.fails(1, &["undo"]), "may be a part of the latest decision");
    world.write(&ledger, format!("{damaged}\n{entries}"));
    world.ok(&["undo"]);
    assert!(world.notes() == before);
}
