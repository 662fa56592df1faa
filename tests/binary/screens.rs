//! Each screen, reached by real key presses.

use insta::assert_snapshot;

use crate::support::World;
use crate::support::terminal::{ENTER, ESC, Walk};

#[test]
fn at_80_by_24() {
    let world = World::demo();
    let mut walk = Walk::open(&world, 80, 24, &[]);
    assert_snapshot!("redact", walk.see("Stances").screen());
    assert_snapshot!("lowered", walk.press("jjjj", " 5 of 20 ").screen());
    assert_snapshot!("evidence", walk.press("o", "Evidence 1 of 2").screen());
    assert_snapshot!("details", walk.press("q\r", "# Gate").screen());
    assert_snapshot!("amend", walk.press("qje\t", "● polling.md").screen());
    assert_snapshot!("reject", walk.press(ESC, "q quit").press("n", "Reject resolve").screen());
    assert_snapshot!("confirm", walk.press(ESC, "q quit").press("A", "Accept 11").screen());
    assert_snapshot!("report", walk.press("ni", "Dream report").screen());
    assert_snapshot!("help", walk.press("q?", "Keys").screen());
    assert_snapshot!("dream_with", walk.press("qD", "● builtin").screen());
    assert_snapshot!(
        "lost_facts",
        walk.press(ESC, "q quit").press("/both gotchas\r", "Filtered").press("\t", "file 2").screen()
    );
    assert_snapshot!("ledger", walk.press(ESC, "of 20").press("gja", "Accepted").press("2", "Decisions").screen());
    assert_snapshot!("stores", walk.press("3", "warnings").screen());
}

#[test]
fn at_40_by_10() {
    let world = World::demo();
    let mut walk = Walk::open(&world, 40, 10, &[]);
    assert_snapshot!("small", walk.press("jjj", " 4 of 20").screen());
    assert_snapshot!("small_amend", walk.press("e", "Rationale").screen());
}

#[test]
fn side_by_side_on_a_wide_screen() {
    let world = World::demo();
    assert_snapshot!(Walk::open(&world, 160, 24, &[]).press("jjj", " 4 of 20 ").screen());
}

#[test]
fn an_index_that_is_cut_and_a_walk_from_empty_to_done() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    world.put("MEMORY.md", "- [a](a.md) — plums\n".repeat(202));
    let mut walk = Walk::open(&world, 80, 24, &[]);
    assert_snapshot!("empty", walk.screen());
    assert_snapshot!("cut", walk.press("3", "findings").screen());
    walk.press("d", "The dream is done").press("a", "Accepted").press("d", "nothing new");
    assert_snapshot!("done", walk.press(ENTER, "No proposal").press("1", "The walk is done").screen());
}
