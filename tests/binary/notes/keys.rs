use insta::assert_snapshot;

use super::*;
use crate::support::terminal::{ENTER, ESC, Walk};

const PROPOSED: &str = "Nothing is written yet";

fn in_notes(world: &World) -> Walk {
    let mut walk = Walk::open(world, 80, 24, &[]);
    walk.press("5", "shown in the text");
    walk
}

#[test]
fn a_search_narrows_as_it_is_typed_and_an_edit_comes_back_to_it() {
    let mut world = orchard();
    world.program("vi", r#"sed -i "s/dusk/dawn $1/" "$2""#);
    world.set("VISUAL", "vi");
    let mut walk = in_notes(&world);
    walk.press("/runs at d", " 1 of 2 ").press("usk\r", "that hold “runs at dusk”");
    assert_snapshot!("search", walk.see("2 times").see("days old").screen());
    walk.press("je", PROPOSED).see("dawn +8");
    lacks!(world.get("stray.md"), "dawn");
    walk.press("a", "revise stray").see(" 1 of 1 ").see("▶ pump");
    has!(world.get("stray.md"), "dawn");
    walk.press("u", "Undid").see(" of 2 ");
}

#[test]
fn links_and_backlinks_are_followed_and_retraced() {
    let world = orchard();
    let mut walk = in_notes(&world);
    walk.go_down_to("pump").press("l", "1 link, 1 backlink").press(ENTER, "chatters").see("Backspace back");
    walk.press("lj", "● ← pump.md").press("k\r", "# Memory").press("\x7f", "chatters").press("\x7f", "The pump runs");
}

#[test]
fn a_finding_stands_under_its_line_and_is_fixed_from_there() {
    let world = orchard();
    let mut walk = in_notes(&world);
    walk.press(ENTER, PROPOSED).press("a", "Accepted extract").see("╭ Notes");
    has!(world.get("ladders.md"), "14 rungs");
    walk.press("!", "▶ relay").see("2 findings");
    assert_snapshot!("findings", walk.see("days old").see("no transcript").screen());
    walk.press("\rj", "Fix which finding?").press(ENTER, "No rule can fix this one");
    walk.press("j\r", PROPOSED).press("a", "Accepted");
    has!(world.get("MEMORY.md"), "(stray.md)");
}

#[test]
fn a_fix_that_waits_already_is_not_proposed_twice() {
    let world = orchard();
    let waiting = world.dream().len();
    let mut walk = in_notes(&world);
    walk.go_down_to("stray").press(ENTER, "waiting already").press(ESC, "▶ stray");
    assert_eq!(world.waiting().len(), waiting);
}

#[test]
fn rename_pin_merge_archive_and_delete() {
    let world = orchard();
    let start = world.notes();
    let mut walk = in_notes(&world);
    walk.go_down_to("relay")
        .press("n\x15valve\r", "there already")
        .press("\x15switch\r", PROPOSED)
        .press("a", "Accepted");
    has!(world.get("pump.md"), "(switch.md)");
    walk.press("g", "▶ MEMORY").press("P", "Pin or unpin which").press("j\r", PROPOSED).press("a", "Accepted");
    has!(world.get("MEMORY.md"), "(switch.md) — about relay 📌");
    walk.press("m", "Mark two notes").go_down_to("pump").press("tt", "2 notes marked");
    walk.press("m", "Which note takes in").press(ENTER, PROPOSED).press("a", "Accepted merge");
    has!(world.get("pump.md"), "DUSK", "Water runs");
    walk.press("G", "▶ valve").press("x", PROPOSED).see("sticks in frost").press("r", "Rejected prune");
    walk.press("a", PROPOSED).press("a", "Accepted archive");
    assert!(!world.has(&format!("{MEMORY}/valve.md")));
    walk.press("uuuuu", "Undid rename");
    assert!(world.notes() == start);
}

#[test]
fn a_check_that_fails_says_why_on_the_card_of_a_note() {
    let world = orchard();
    world.write(&format!("{NOTEBOOK}/baseline.json.lz4"), "damaged");
    let mut walk = Walk::open(&world, 120, 30, &[]);
    walk.press("5", "it could not be checked").press(ENTER, "This note could not be checked");
}
