//! Proposals that are not true to the project as it is.

use super::*;

#[test]
fn a_prune_without_grounds_is_challenged() {
    let world = World::with_notes(&[("kiln", "The kiln cools overnight.")]);
    let stances = stances_on(&world, "prune", &["kiln.md"], json!([delete("kiln.md", None)]));
    has!(challenge(&stances, "currency"), "nothing shows");
}

/// A note with this body, after `src/pump.rs` has become `src/motor.rs` and `src/valve.rs` has been deleted.
fn after_drift(body: &str) -> World {
    let world = World::new();
    world.write("src/pump.rs", "fn start_pump() {}\n");
    world.write("src/valve.rs", "const OPEN: bool = true;\n");
    world.commit("Start");
    world.git(&["mv", "src/pump.rs", "src/motor.rs"]);
    world.git(&["rm", "--quiet", "src/valve.rs"]);
    world.commit("Tidy");
    world.write_notes(&[("a", body)]);
    world
}

#[test]
fn a_prune_of_a_note_that_says_more_is_challenged() {
    for (more, reason) in [
        ("It calls `start_pump`.", "lives on in src/motor.rs"),
        ("Run `make water`.", "make water"),
        ("Water costs more in July.", "Water costs more"),
        ("Never add `src/valve.rs` again.", "banned"),
    ] {
        let world = after_drift(&format!("`src/valve.rs` opens one at a time. {more}"));
        let stances = stances_on(&world, "prune", &["a.md"], json!([delete("a.md", None)]));
        has!(challenge(&stances, "currency"), reason);
    }
}

#[test]
fn a_correction_of_a_path_that_is_meant_or_to_one_that_is_not_there_is_challenged() {
    for (body, action, new, reason) in [
        ("Never add `src/pump.rs` again.", "relink", "`src/motor.rs`", "banned"),
        ("It prints \"see `src/pump.rs`\".", "revise", "`src/pump.rs` (moved)", "quotation"),
        ("We removed `src/pump.rs`.", "revise", "`src/motor.rs`", "history"),
        ("Timers are in `src/pump.rs`.", "relink", "`src/engine.rs`", "does not exist"),
    ] {
        let edits = json!([replace("a.md", "`src/pump.rs`", new)]);
        has!(challenge(&stances_on(&after_drift(body), action, &["a.md"], edits), "currency"), reason);
    }
}
