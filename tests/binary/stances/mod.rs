//! Each reducer, handed a bad proposal that no rule of ours would make.

mod agreement;
mod architecture;
mod currency;
mod preservation;

use serde_json::{Value, json};

use crate::support::*;

/// What the reducers say of a proposal for the memory store with these edits, as they are stored in a dream.
fn stances_on(world: &World, action: &str, targets: &[&str], edits: Value) -> Vec<Value> {
    let member = json!({"key": "handed", "label": "handed", "targets": targets, "edits": edits});
    let proposal = json!({"id": "handed", "rule": "handed", "action": action, "targets": targets, "members": [member]});
    let dream = json!({"version": 1, "generator": "dreamwalk", "proposals": [proposal]});
    world.write(&format!("{NOTEBOOK}/dreams/20260101T000000Z-test/.dream-manifest.json"), dream.to_string());
    let shown = world.json(&["show", "handed"]);
    assert_eq!(shown["state"], "pending", "{shown}");
    shown["stances"].as_array().unwrap().clone()
}

/// The reason of the reducer whose angle has this word in it, which must have challenged.
#[track_caller]
fn challenge(stances: &[Value], angle: &str) -> String {
    let stance = stances.iter().find(|stance| text(&stance["angle"]).contains(angle)).unwrap();
    assert_eq!(stance["stance"], "challenge", "{stance}");
    text(&stance["reason"]).to_owned()
}

fn replace(path: &str, old: &str, new: &str) -> Value {
    json!({"edit": "replace", "path": path, "old": old, "new": new, "which": [0], "of": 1, "corrects": false})
}

fn delete(path: &str, successor: Option<&str>) -> Value {
    json!({"edit": "delete", "path": path, "base": "unknown", "successor": successor})
}
