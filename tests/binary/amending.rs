//! What the reviewer has written is applied, or else kept and shown.

use crate::support::terminal::{ENTER, Walk};
use crate::support::*;

const MINE: &str = "A line of my own.";

fn demo() -> World {
    adding(World::demo())
}

/// With an editor that adds a line.
fn adding(mut world: World) -> World {
    world.editor(&format!(r#"echo "{MINE}" >> "$1""#));
    world
}

fn id(world: &World, kind: &str, action: &str) -> String {
    let waiting = world.waiting();
    text(&waiting.iter().find(|one| one["kind"] == kind && one["action"] == action).unwrap()["id"]).to_owned()
}

#[test]
fn an_edit_waits_with_its_action_while_another_is_chosen() {
    let world = demo();
    let promote = id(&world, "ideas", "promote");
    world.ok(&["amend", &promote, "--edit", "--pending"]);
    has!(world.ok(&["list"]), "[amended]");
    world.ok(&["amend", &promote, "--action", "keep", "--pending"]);
    has!(world.ok(&["show", &promote]), "Your edit for promote is kept");
    has!(world.ok(&["accept", &promote]), "An edit of yours was not applied");
    world.ok(&["undo"]);
    world.ok(&["amend", &promote, "--action", "promote"]);
    has!(world.read("specs/picking-rota.md"), MINE);
}

#[test]
fn the_dialog_keeps_an_edit_through_another_action_and_drops_it_when_asked() {
    let world = demo();
    let mut walk = Walk::open(&world, 120, 40, &[]);
    walk.press("/picking\re\x05", MINE).press("\t", "Your edit for promote").press("\x13", "are saved");
    walk.press("e\x1b[A", MINE).press("\x18", "without your edit").press(ENTER, "Accepted promote");
    lacks!(world.read("specs/picking-rota.md"), MINE);
}

#[test]
fn an_edit_follows_an_idea_to_its_new_id() {
    let world = demo();
    world.ok(&["amend", &id(&world, "ideas", "promote"), "--edit"]);
    world.ok(&["undo"]);
    world.dream();
    let again = id(&world, "ideas", "promote");
    has!(again, "-again");
    world.ok(&["accept", &again]);
    has!(world.read("specs/picking-rota.md"), MINE);
}

#[test]
fn an_outdated_proposal_shows_its_edit_and_does_not_hold_up_its_successor() {
    let world = demo();
    let merge = id(&world, "memory", "merge");
    world.ok(&["amend", &merge, "--edit", "--pending"]);
    world.append(&format!("{MEMORY}/ci-hangs.md"), "Three workers are enough.\n");
    world.ok(&["dream", "--limit", "0"]);
    has!(world.ok(&["show", &merge]), "Outdated", format!("+{MINE}"));
    let merges = world.waiting().into_iter().filter(|one| one["kind"] == "memory" && one["action"] == "merge");
    assert_eq!(merges.map(|one| text(&one["state"]).to_owned()).collect::<Vec<_>>(), ["pending", "outdated"]);
    has!(world.ok(&["reject", &merge]), "An edit of yours was not applied");
}

#[test]
fn an_edit_that_no_longer_fits_can_be_dropped() {
    let mut world = World::with_notes(&[("a", "x")]);
    world.put("a.md", "Figs split.\n\nPears ripen late.\n");
    world.editor(r#"sed s/late/early/ "$1" > "$1.new" && cat "$1.new" > "$1""#);
    world.dream();
    let repair = world.id("repair");
    world.ok(&["amend", &repair, "--edit", "--pending"]);
    world.put("a.md", "Figs split.\n\nPears ripen in May.\n");
    has!(world.fails(1, &["accept", &repair]), "--drop-edit");
    world.ok(&["amend", &repair, "--drop-edit"]);
    has!(world.get("a.md"), "name: a", "in May");
}

#[test]
fn nothing_is_deleted_for_want_of_a_text_to_edit() {
    let world = demo();
    let before = world.files("aiwiki");
    has!(world.fails(1, &["amend", &id(&world, "wiki", "archive"), "--edit"]), "only deletes");
    assert_eq!(world.files("aiwiki"), before);
    let mut walk = Walk::open(&world, 120, 40, &[]);
    walk.press("/merge frozen\re\x0e\x05", "Ctrl-n turns to frozen-clock.md");
}

#[test]
fn keep_leaves_even_stale_generated_indexes_alone() {
    let world = demo();
    for action in ["relink", "reindex"] {
        has!(world.ok(&["amend", &id(&world, "learned", action), "--action", "keep"]), "no file changed");
    }
}

#[test]
fn a_file_edited_inside_a_dream_warns_of_links_to_what_is_not_accepted_yet() {
    let world = demo();
    let dream = world.waiting().into_iter().find(|one| one["kind"] == "memory").unwrap();
    world.append(&format!("{NOTEBOOK}/dreams/{}/proposed/MEMORY.md", text(&dream["dream"])), MINE);
    let edit = world.waiting().into_iter().find(|one| one["rule"] == "hand-edit").unwrap();
    has!(world.ok(&["show", text(&edit["id"])]), "its new link to pump-relay.md would lead nowhere");
}

#[test]
fn an_edit_outlives_its_proposal_and_gc_until_it_is_rejected() {
    let world = demo();
    world.ok(&["amend", &id(&world, "wiki", "merge"), "--edit", "--pending"]);
    std::fs::remove_dir_all(world.path("aiwiki/proposed/2026-03-10-phase-close")).unwrap();
    world.ok(&["gc", "--all"]);
    world.dream();
    has!(world.ok(&["show", "your-edit"]), "no longer there", format!("+{MINE}"));
    Walk::open(&world, 120, 40, &[]).press("/edited\r", MINE).press("a", "Outdated:").press("r", "Rejected");
    lacks!(world.ok(&["list"]), "your-edit");
    world.ok(&["gc"]);
    world.ok(&["undo"]);
    has!(world.ok(&["show", "your-edit"]), MINE);
    world.ok(&["reject", "your-edit"]);
    assert!(world.holds(".dreamwalk", MINE));
    world.ok(&["gc", "--all"]);
    assert!(!world.holds(".dreamwalk", MINE));
}

#[test]
fn an_edit_to_an_unticked_note_is_said_to_be_left_out() {
    let world = adding(World::with_notes(&[("a", "x"), ("b", "x")]));
    world.put("a.md", "Figs split.\n");
    world.put("b.md", "Pears ripen.\n");
    world.put("MEMORY.md", "- [a](a.md)\n- [b](b.md)\n");
    world.dream();
    world.ok(&["amend", &world.id("repair"), "--edit", "--pending"]);
    has!(world.ok(&["amend", &world.id("repair"), "--without", "b.md"]), "An edit of yours was not applied");
}

#[test]
fn an_edit_of_one_note_of_a_batch_outlives_an_editor_that_fails_on_the_next() {
    let mut world = World::new();
    for name in ["a", "b", "c", "d", "e", "f"] {
        world.write(&format!("docs/learned/{name}.md"), format!("{name}: log in with {}.\n", token()));
    }
    world.ok(&["dream", "--rule", "secret"]);
    world.editor("case \"$1\" in */a.md) echo 'My words.' >> \"$1\";; *) exit 1;; esac");
    let id = world.id("redact");
    world.fails(1, &["amend", &id, "--edit"]);
    has!(world.ok(&["show", &id]), "My words.");
}
