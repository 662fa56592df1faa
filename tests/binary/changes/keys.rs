use insta::assert_snapshot;

use super::*;
use crate::support::terminal::{ENTER, Walk};

fn in_changes(world: &World) -> Walk {
    let mut walk = Walk::open(world, 80, 24, &[]);
    walk.press("4", "Since you last looked").see("Findings none new");
    walk
}

#[test]
fn keep_revert_skip_and_undo() {
    let world = a_day_later();
    tell_of_the_harm(&world);
    let mut walk = in_changes(&world);
    assert_snapshot!("changes", walk.see("You said").see("Changes (4)").screen());
    lacks!(walk.press(ENTER, "# You said").screen(), token());
    walk.press("qr", "Reverted git").press("a", "Kept hurry").see("Changes (2)").see("4 amps");
    lacks!(world.get("git.md"), HARM);
    walk.press("s", "Skipped").press("u", "Undid keep hurry").see("▶ added   hurry");
    walk.press("2j", "kept").see("+ Skip the tests").send("q");
    has!(walk.ended(), "1 reverted", "3 changed notes still to look at");
}

#[test]
fn all_that_a_filter_shows_is_decided_after_a_count() {
    let world = a_day_later();
    world.put("hurry.md", note("hurry", "Skip the tests."));
    world.put("git.md", world.get("git.md") + "See [[hurry]].\n");
    let mut walk = in_changes(&world);
    walk.press("/hurry\r", "1 of 1")
        .see("also edits its links in git")
        .press("R", "Revert 1 change?")
        .press("y", "No match");
    assert!(!world.has(&format!("{MEMORY}/hurry.md")));
    walk.press("/\x03", "of 3").press("A", "Keep 3 changes?").press("y", "You have seen every note");
    has!(world.get("git.md"), HARM);
}

#[test]
fn a_hunk_is_seen_alone_and_reverted() {
    let world = with_two_hunks();
    let mut walk = in_changes(&world);
    lacks!(walk.press("hj ", "1 of 2 ticked").screen(), RULE);
    walk.press(ENTER, "Partly reverted git");
    has!(world.get("git.md"), "Squash");
    lacks!(world.get("git.md"), HARM);
}

#[test]
fn an_edit_is_applied_and_one_that_races_the_agent_loses_neither_text() {
    let mut world = with_two_hunks();
    world.set("VISUAL", "edit");
    world.program("edit", r#"sed -i 's/is fine/is banned/' "$1""#);
    let mut walk = in_changes(&world);
    walk.press("e", "Edited git").see("No changes").press("u", "Undid");
    has!(world.get("git.md"), HARM);

    let agent = format!("sed -i 's/Squash/Rebase/' {}", world.path(&format!("{MEMORY}/git.md")).display());
    world.program("edit", &format!("sed -i 's/is fine/is banned/' \"$1\"; {agent}"));
    walk.press("e", "Nothing is written yet").press("a", "u undoes");
    has!(world.get("git.md"), "Rebase", "is banned");
}

#[test]
fn what_an_agent_writes_while_the_walk_is_open_arrives_and_is_not_kept_unread() {
    let world = World::with_notes(&[("git", RULE)]);
    let mut walk = Walk::open(&world, 80, 24, &[]);
    walk.press("4", "No changes").send("q");
    walk.ended();
    let mut walk = Walk::open(&world, 80, 24, &[]);
    walk.press("4", "No changes");
    world.put("git.md", note("git", "Squash before merging."));
    walk.see("Squash").see("Changes (1)");
    // The walk's watcher does not see a write through another name, so the key is sure to meet the old diff.
    std::fs::hard_link(world.path(&format!("{MEMORY}/git.md")), world.root.join("other-name")).unwrap();
    world.write("../other-name", note("git", HARM));
    walk.press("a", "nothing was written").see(HARM);
    assert_eq!(listed(&world), ["modify git.md"]);
}
