//! The walk as it is opened each morning: its own dream, where a diff opens, and what it offers.

use crate::support::terminal::{ENTER, ESC, Walk};
use crate::support::*;

fn with_dead_pointers() -> World {
    let world = World::with_notes(&[("a", "Plums ripen late. See [pears](pears.md).")]);
    world.append_to_index("- [b](b.md)\n- [c](c.md)\n- [d](d.md)\n");
    world
}

fn footer(walk: &Walk) -> String {
    walk.screen().lines().last().unwrap().to_owned()
}

#[test]
fn it_dreams_offline_as_it_opens_and_ends_by_saying_what_is_still_wrong() {
    let world = with_dead_pointers();
    world.write(SETTINGS, "provider = \"claude\"\n");
    world.program("claude", "echo > ../asked");
    let mut walk = Walk::open_as_set(&world, 80, 24, &[]);
    walk.see("▶ clear 3 dead pointers").press("a", "Still wrong: 1 warning").see("pears.md").see("Press !");
    walk.press("!", "└").see("▶ a ");
    assert!(!world.has("../asked"));
}

#[test]
fn it_dreams_again_only_once_something_has_changed() {
    let world = with_dead_pointers();
    world.put("bare.md", "Quinces need a frost.\n");
    world.ok(&["dream", "--limit", "1"]);
    Walk::open_as_set(&world, 80, 24, &[]).press("r", "held back").send("q").ended();
    assert!(world.waiting().is_empty());
    world.add_note("figs", "Figs split in rain.");
    Walk::open_as_set(&world, 80, 24, &[]).see("The dream is done").see("bare");
}

#[test]
fn the_footer_offers_only_what_works_and_help_opens_over_any_dialog() {
    let world = with_dead_pointers();
    let mut walk = Walk::open(&world, 100, 30, &["--everywhere"]);
    assert_eq!(footer(walk.see("dreamwalk everywhere")), " d dream  ? help  q quit");
    lacks!(footer(walk.press("d", "a accept")), "undo");
    walk.press("m?", "Keys · Members and hunks").press("q", "3 of 3 ticked").press(ESC, "q quit");
    walk.press("nWhy?\x1bOP", "Keys · Forms").press("x\x1bOP", "F1 help").press(ENTER, "u undo");
    has!(world.ok(&["log"]), ": Why?\n");
}

#[test]
fn a_diff_opens_on_its_changed_words_at_every_size_and_the_next_is_one_key_away() {
    let long = |seed| prose(seed, 120).replace('\n', " ");
    let line = |seed, name| format!("{} Here [it](gone/{name}.md) is. {}", long(seed), long(seed + 1));
    let body = [long(1), long(2), line(3, "b"), long(5), line(6, "c"), long(8)].join("\n");
    let world = World::with_notes(&[("a", &body), ("b", "Plums ripen."), ("c", "Figs split.")]);
    world.ok(&["dream", "--rule", "broken-link"]);
    for (columns, rows) in [(60, 16), (80, 24), (120, 35), (200, 50)] {
        let mut walk = Walk::open(&world, columns, rows, &[]);
        walk.see("[it](b.md)");
        // With nothing folded, each line is many pages long.
        walk.press("+\x1b[H", "for more");
        let mut stops = 0;
        while !walk.screen().contains("[it](c.md)") {
            stops += 1;
            assert!(stops <= 4, "{}", walk.screen());
            walk.press("]?", "Keys").press("q", "q quit").see("[it](");
        }
    }
}
