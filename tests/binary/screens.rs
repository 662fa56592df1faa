//! Each screen, reached by real key presses.
//!
//! Every dream here runs a fixed list of rules, and no test uses the demo. So only a change to a screen, or to one of
//! those rules, changes a snapshot.

use insta::assert_snapshot;

use crate::sample;
use crate::support::World;
use crate::support::terminal::{ENTER, ESC, Walk};

/// The Stores screen without the tally of findings, for which the walk runs every rule.
fn without_tally(screen: &str) -> String {
    const LABEL: &str = "Health ";
    let (before, rest) = screen.split_once(LABEL).expect("the screen has no tally");
    let (tally, after) = rest.split_once('│').unwrap();
    let width = tally.chars().count();
    format!("{before}{LABEL}{:width$}│{after}", "  [tally]")
}

#[test]
fn at_80_by_24() {
    let world = sample::world();
    let mut walk = Walk::open(&world, 80, 24, &[]);
    assert_snapshot!("redact", walk.see("Lost").screen());
    assert_snapshot!("choice", walk.go_down_to("resolve fax").screen());
    assert_snapshot!("evidence", walk.press("o", "Evidence 1 of 2").screen());
    assert_snapshot!("details", walk.press("q\r", "# Evidence").screen());
    walk.press("q", "q quit").go_down_to("resolve baguettes");
    assert_snapshot!("amend", walk.press("e\t", "● baguettes.md").screen());
    assert_snapshot!("reject", walk.press(ESC, "q quit").press("n", "Reject resolve").screen());
    assert_snapshot!("confirm", walk.press(ESC, "q quit").press("A", "proposals in memory?").screen());
    assert_snapshot!("report", walk.press("ni", "Dream report").screen());
    assert_snapshot!("help", walk.press("q?", "Keys").screen());
    assert_snapshot!("dream_with", walk.press("qD", "● builtin").screen());
    walk.press(ESC, "q quit").press("/both gotchas\r", "Filtered");
    assert_snapshot!("lost_facts", walk.press("\t", "file 2").screen());
    walk.press(ESC, "redact").press("g", "▶ redact").go_down_to("clear dead");
    assert_snapshot!("ledger", walk.press("a", "Accepted").press("2", "Decisions").screen());
    assert_snapshot!("stores", without_tally(&walk.press("3", "findings").screen()));
}

#[test]
fn a_list_that_is_longer_than_its_pane() {
    let world = sample::world();
    assert_snapshot!("long_list", Walk::open(&world, 80, 16, &[]).see("Evidence").screen());
}

#[test]
fn at_40_by_10() {
    let world = sample::world();
    let mut walk = Walk::open(&world, 40, 10, &[]);
    assert_snapshot!("small", walk.press("jj", "In labels.md").screen());
    assert_snapshot!("small_amend", walk.press("e", "Rationale").screen());
}

#[test]
fn side_by_side_on_a_wide_screen() {
    let world = sample::world();
    assert_snapshot!(Walk::open(&world, 160, 24, &[]).see("Lost").go_down_to("update path labels").screen());
}

#[test]
fn an_index_that_is_cut_and_a_walk_from_empty_to_done() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    world.put("MEMORY.md", "- [a](a.md) — plums\n".repeat(202));
    let mut walk = Walk::open(&world, 80, 24, &[]);
    assert_snapshot!("empty", walk.see("Still wrong").screen());
    assert_snapshot!("cut", without_tally(&walk.press("3", "findings").screen()));
    world.ok(&["dream", "--rule", "index-overflow"]);
    walk.see("1 waiting").press("1", "▶ make the index").press("a", "Accepted");
    assert_snapshot!("done", walk.press(ENTER, "No proposal").see("No rule finds a fault").screen());
}

#[test]
fn the_members_of_a_batch() {
    let world = World::with_notes(&[("bare", ""), ("other", "")]);
    world.put("bare.md", "Quinces need a frost.\n");
    world.put("other.md", "Figs split in rain.\n");
    world.put("MEMORY.md", "# Memory\n\n- [bare](bare.md)\n- [other](other.md)\n");
    world.ok(&["dream", "--rule", "header-missing"]);
    assert_snapshot!("members", Walk::open(&world, 80, 24, &[]).press("m ", "1 of 2 ticked").screen());
}
