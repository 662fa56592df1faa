//! An agent as the dreamer: its brief, what it hands in, its skill, and Claude Code run headless.

mod brief;
mod careless;
mod hostile;
mod proposing;
mod reading_code;
mod real_claude_code;
mod reviewing;
mod skill;

use serde_json::{Value, json};

use crate::support::*;

const RETRIES: &str = "Uploads are tried 3 times by `send_batch` in `src/upload.py`.\nThe queue is drained at night.";

/// A project whose note on retries has fallen behind the code.
fn project() -> World {
    let world = World::new();
    world.write(
        "src/upload.py",
        "TRIES = 3\n\ndef send_batch(batch):\n    post(batch)\n\ndef drain_queue():\n    pass\n",
    );
    world.write(".gitignore", ".env\n.claude/\n");
    world.commit("Upload batches");
    world.write("src/upload.py", "TRIES = 5\n\ndef send_batch(batch):\n    post(batch)\n");
    world.commit("Try harder");
    world.write_notes(&[("retries", RETRIES), ("labels", "Crate labels are printed in green ink.")]);
    world
}

fn replace(path: &str, old: &str, new: &str) -> Value {
    json!({"op": "replace", "path": path, "old": old, "new": new})
}

fn proposal(edits: impl IntoIterator<Item = Value>) -> Value {
    json!({
        "action": "revise",
        "confidence": "high",
        "rationale": "The code says otherwise.",
        "evidence": [{"file": "src/upload.py", "quote": "TRIES = 5", "text": "the limit today"}],
        "edits": Value::from_iter(edits),
    })
}

/// The fix for the note on retries.
fn good() -> Value {
    proposal([replace("retries.md", "3 times", "5 times")])
}

fn with(mut proposal: Value, key: &str, value: Value) -> Value {
    proposal[key] = value;
    proposal
}

fn batch(proposals: &[Value]) -> Value {
    json!({"author": "Scout", "summary": "Read the uploader.", "proposals": proposals})
}

/// The receipt, whose refusals the exit status must agree with.
#[track_caller]
fn hand_in(world: &World, batch: &Value, flags: &[&str]) -> Value {
    world.write("../batch.json", batch.to_string());
    let ran = world.run(&[&["propose", "../batch.json", "--json"], flags].concat());
    let receipt: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(ran.code, i32::from(!list(&receipt["refused"]).is_empty()), "{ran:?}");
    receipt
}

/// Hands in one proposal, and gives its id.
#[track_caller]
fn taken(world: &World, proposal: Value) -> String {
    let receipt = hand_in(world, &batch(&[proposal]), &[]);
    assert_eq!(receipt["refused"], json!([]));
    text(&receipt["taken"][0]).to_owned()
}

/// Hands in one proposal, and gives the reason for its refusal.
#[track_caller]
fn refused(world: &World, proposal: Value) -> String {
    let receipt = hand_in(world, &batch(std::slice::from_ref(&proposal)), &[]);
    assert_eq!(receipt["taken"], json!([]), "{proposal}");
    text(&receipt["refused"][0]["reason"]).to_owned()
}

fn with_dead_name() -> World {
    let world = project();
    world.add_note("queue", "At night `drain_queue` empties the queue, slowly. Ask before restarting it.");
    world
}
