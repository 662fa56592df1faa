//! Accepting only some hunks of a proposal.

use serde_json::json;

use crate::support::terminal::{ENTER, Walk};
use crate::support::*;

/// One rewrite of a note, with two hunks.
fn with_a_rewrite() -> World {
    let world = World::with_notes(&[("pump", &format!("It runs at dusk.\n{}Its fuse is blue.", prose(1, 3)))]);
    let rewritten = world.get("pump.md").replace("dusk", "dawn").replace("blue", "green");
    let proposal = json!({
        "action": "revise", "rationale": "Both have changed.", "confidence": "high",
        "evidence": [{"path": "pump.md", "quote": "It runs at dusk.", "text": "It does not."}],
        "edits": [{"op": "rewrite", "path": "pump.md", "text": rewritten}],
    });
    world.write("../batch.json", json!({"author": "script", "summary": "", "proposals": [proposal]}).to_string());
    world.ok(&["propose", "../batch.json"]);
    world
}

#[test]
fn from_the_command_line() {
    let world = with_a_rewrite();
    let id = world.id("revise");
    world.fails(1, &["amend", &id, "--hunk", "3"]);
    has!(world.ok(&["amend", &id, "--hunk", "2"]), "partly accepted");
    has!(world.get("pump.md"), "dusk", "green");
    has!(world.ok(&["log"]), "partly accepted");
}

#[test]
fn by_keys_with_all_and_none() {
    let world = with_a_rewrite();
    let mut walk = Walk::open(&world, 100, 30, &[]);
    lacks!(walk.see("h hunks").press("h", "2 of 2 ticked").screen(), "- Its fuse is blue");
    walk.press("n", "0 of 2 ticked").press(ENTER, "Nothing is ticked").press("a", "2 of 2 ticked");
    lacks!(walk.press("j \r", "in part").screen(), "green");
    walk.press("a", "Partly accepted revise").see("1 partly accepted").press("2", "╭ partly accepted");
    has!(world.get("pump.md"), "dawn", "blue");
}
