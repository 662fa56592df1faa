//! The copies that undo needs: small for a long run of decisions, and whole after `gc`.

use crate::support::*;

#[test]
fn a_long_run_of_merges_keeps_small_copies_and_each_can_be_undone() {
    let names = (0..160).map(|number| format!("a-note-with-a-long-name-{number}")).collect::<Vec<_>>();
    let bodies = (0..160)
        .map(|number| format!("{}.", (0..12).map(|word| format!("w{}x{word} ", number / 2)).collect::<String>()));
    let bodies = bodies.collect::<Vec<_>>();
    let world = World::with_notes(
        &names.iter().zip(&bodies).map(|(name, body)| (name.as_str(), body.as_str())).collect::<Vec<_>>(),
    );
    let before = world.notes();
    world.ok(&["dream", "--limit", "0", "--rule", "duplicate"]);
    let ids = world.waiting().iter().map(|proposal| text(&proposal["id"]).to_owned()).collect::<Vec<_>>();
    assert_eq!(ids.len(), 80);
    world.ok(&["accept", "--all", "--yes"]);
    let copies: usize = world.files(&format!("{NOTEBOOK}/copies")).values().map(Vec::len).sum();
    assert!(copies < 10 * before[&format!("{MEMORY}/MEMORY.md")].len(), "{copies}");
    world.ok(&["undo", &ids[79]]);
    world.ok(&["undo"]);
    assert!(world.notes() == before);
}

#[test]
fn clearing_old_copies_leaves_a_recent_decision_undoable() {
    let mut world = World::with_notes(&[("long", &prose(1, 120))]);
    world.editor("echo \"One more line.\" >> \"$1\"");
    let edit = |world: &World| {
        world.ok(&["note", "edit", "long"]);
        world.ok(&["accept", "--all"]);
        world.get("long.md")
    };
    let after_first = edit(&world);
    world.set("DREAMWALK_NOW", "2026-08-01T12:00:00Z");
    edit(&world);
    assert!(world.files(&format!("{NOTEBOOK}/copies")).values().any(|copy| copy.starts_with(b"\0")));
    world.ok(&["gc"]);
    world.ok(&["undo"]);
    assert_eq!(world.get("long.md"), after_first);
}
