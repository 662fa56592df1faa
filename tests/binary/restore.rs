use crate::support::*;

fn watched() -> World {
    let world = World::with_notes(&[("a", &prose(1, 6)), ("b", &prose(2, 6))]);
    assert!(world.dream().is_empty());
    world
}

#[test]
fn a_vanished_note_waits_through_later_dreams_and_comes_back_whole() {
    let world = watched();
    let before = world.notes();
    world.remove(&format!("{MEMORY}/a.md"));
    world.dream();
    assert_eq!(actions(&world.dream()), ["restore"]);
    world.accept("restore");
    assert_eq!(world.notes(), before);
    assert!(world.dream().is_empty());
}

#[test]
fn a_gutted_note_gets_its_text_back_and_keeps_what_is_new() {
    let world = watched();
    world.put("a.md", note("a", "Shortened by an agent."));
    world.dream();
    world.accept("restore");
    has!(world.get("a.md"), prose(1, 6), "Shortened by an agent.");
}

#[test]
fn rejecting_accepts_the_loss() {
    let world = watched();
    world.remove(&format!("{MEMORY}/a.md"));
    world.dream();
    world.ok(&["reject", "--all"]);
    assert_eq!(actions(&world.dream()), ["reindex"]);
}

#[test]
fn a_commit_a_new_home_or_our_own_decision_explains_a_loss() {
    let world = watched();
    world.commit("Notes");
    world.remove(&format!("{MEMORY}/a.md"));
    world.commit("Drop a note");
    world.put("moved.md", world.get("b.md"));
    world.remove(&format!("{MEMORY}/b.md"));
    world.dreams_of_no("restore");
    world.put("todo.md", note("todo", &format!("Nets.\n\n## TODO\n\n{}", prose(3, 9))));
    world.put("todo.md", world.get("todo.md").replace("name: todo", "name: todo\nmodified: 2026-01-01"));
    world.dream();
    world.ok(&["amend", &world.id("revise"), "--action", "prune"]);
    world.ok(&["gc", "--all"]);
    world.dreams_of_no("restore");
}

#[test]
fn gc_keeps_what_is_recent_or_waiting() {
    let mut world = World::demo();
    world.accept("rename");
    lacks!(world.ok(&["gc"]), "no longer");
    world.set("DREAMWALK_NOW", "2026-08-01T00:00:00Z");
    let notebook = world.files(NOTEBOOK);
    has!(world.ok(&["gc", "--dry-run"]), "could no longer be undone");
    assert_eq!(world.files(NOTEBOOK), notebook);
    world.ok(&["reject", "--all", "--kind", "learned"]);
    let waiting = world.waiting();
    assert!(!waiting.is_empty());
    world.set("DREAMWALK_NOW", "2026-10-01T00:00:00Z");
    has!(world.ok(&["gc"]), "learned: dropped 0 undo copies and 1 decided dream");
    assert_eq!(world.waiting(), waiting);
}

#[test]
fn gc_keeps_a_note_that_was_just_deleted_even_if_it_held_a_secret() {
    let world = World::with_notes(&[("login", &format!("The kiln cools overnight. Log in with {}.", token()))]);
    world.ok(&["note", "delete", "login"]);
    world.ok(&["accept", "--all"]);
    world.ok(&["gc"]);
    world.ok(&["undo"]);
    has!(world.get("login.md"), "cools overnight");
}

#[test]
fn a_change_of_line_ends_makes_no_loss_of_our_own_edit_and_no_mix_after_a_restore() {
    let mut world = watched();
    world.put("a.md", world.get("a.md").replace('\n', "\r\n"));
    world.put("b.md", note("b", "Shortened by an agent.").replace('\n', "\r\n"));
    world.editor("printf 'New.\\r\\n' > \"$1\"");
    let id = world.json(&["note", "edit", "a"])["taken"][0].clone();
    world.ok(&["accept", text(&id), "--yes"]);
    world.dream();
    assert_eq!(world.shown("restore")["targets"], serde_json::json!(["b.md"]));
    world.accept("restore");
    lacks!(world.get("b.md").replace("\r\n", ""), "\n");
}

#[test]
fn a_dream_within_a_scope_offers_a_vanished_note() {
    let world = watched();
    world.remove(&format!("{MEMORY}/a.md"));
    world.ok(&["dream", "--scope", "b.md"]);
    assert!(world.waiting().is_empty());
    world.ok(&["dream", "--scope", "."]);
    assert_eq!(actions(&world.waiting()), ["restore"]);
}

#[test]
fn a_vanished_idea_comes_back_and_so_does_their_whole_folder() {
    let removals: [fn(&World); 2] =
        [|world| world.remove("ideas/rota.md"), |world| std::fs::remove_dir_all(world.path("ideas")).unwrap()];
    for remove in removals {
        let world = World::new();
        world.write("ideas/rota.md", format!("# Rota\n\n{}", prose(1, 4)));
        world.write("ideas/nets.md", format!("# Nets\n\n{}", prose(2, 4)));
        let before = world.notes();
        world.dream();
        remove(&world);
        world.dream();
        for restoration in world.dream().iter().filter(|proposal| proposal["action"] == "restore") {
            world.ok(&["accept", text(&restoration["id"])]);
        }
        assert_eq!(world.notes(), before);
    }
}
