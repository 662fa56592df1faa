//! What a release stored opens in every later one. `tests/fixtures/format-1.json` is never made again.

use std::collections::BTreeMap;

use crate::support::*;

/// The demo after some decisions, with every file as text or as bytes.
fn format_1() -> World {
    let world = World::bare();
    let files: BTreeMap<String, serde_json::Value> =
        serde_json::from_str(include_str!("../fixtures/format-1.json")).unwrap();
    for (path, content) in files {
        world.write(
            &path,
            content
                .as_str()
                .map_or_else(|| serde_json::from_value(content.clone()).unwrap(), |text| text.as_bytes().to_vec()),
        );
    }
    world
}

#[test]
fn a_notebook_of_format_1_opens_lists_and_undoes() {
    let world = format_1();
    let list = world.json(&["list"]);
    assert_eq!(list["problems"], serde_json::json!([]));
    assert_eq!(world.waiting().iter().filter(|proposal| proposal["state"] == "pending").count(), 14);
    has!(list, "Saved for later");
    (0..6).for_each(|_| drop(world.ok(&["undo"])));
    world.fails(1, &["undo"]);
    assert!(
        ["ideas/frost-alerts.md", "aiwiki/raw/2026-03-08-retry-storm.md", ".claude/memory/ci-hangs.md"]
            .iter()
            .all(|path| world.has(path))
    );
    world.ok(&["accept", "--all", "--yes"]);
    world.remove(".claude/memory/polling.md");
    world.dream();
    world.id("restore");
}

#[test]
fn an_edit_that_format_1_set_aside_is_still_shown() {
    let world = format_1();
    let saved = r#"{"version": 1, "content": {"action": "keep", "set_aside": [{"action": null, "keep": null,
        "retouches": [{"path": "polling.md", "shown": "Theirs.\n", "text": "Mine.\n"}]}]}}"#;
    world.write(&format!("{NOTEBOOK}/amendments/0123456789.json"), saved);
    has!(world.ok(&["show", "your-edit-0123456789"]), "+Mine.");
}

#[test]
fn a_newer_format_is_refused_by_name_and_left_untouched() {
    let world = World::demo();
    let manifest = manifest_of(&world.waiting()[0]);
    let newer = world.read(&manifest).replace("\"version\": 1", "\"version\": 7").replace("\"edit\"", "\"renamed\"");
    world.write(&manifest, &newer);
    let amendment = format!("{NOTEBOOK}/amendments/0123456789.json");
    world.write(&amendment, r#"{"version": 7}"#);
    has!(world.json(&["list"])["problems"], "format version 7");
    world.ok(&["dream"]);
    world.ok(&["gc", "--all"]);
    assert_eq!(world.read(&manifest), newer);
    assert!(world.has(&amendment));
    world.write(&format!("{NOTEBOOK}/ledger.md"), "- {\"proposal_id\":\"p\",\"version\":7,\"files\":3}\n");
    let before = world.files(NOTEBOOK);
    has!(world.fails(2, &["dream"]), "format version 7");
    assert_eq!(world.files(NOTEBOOK), before);
}
