use serde_json::{Value, json};

use crate::support::*;
use crate::wiki::gotcha;

const DREAM: &str = "aiwiki/proposed/d1";

/// Three pages, and a dream that holds `files` and these operations.
fn foreign(operations: Value, files: &[(&str, &str)]) -> World {
    let world = World::new();
    let causes = [
        "The broker closes idle links after 90 seconds. Do not raise that limit.",
        "Wet leaves weaken the radio signal.",
        "Mice chew the hose.",
    ];
    let mut hashes = json!({});
    for (name, cause) in ["a", "b", "c"].iter().zip(causes) {
        let page = gotcha("2026-05-01", "Readings stop", cause);
        hashes[format!("aiwiki/gotchas/{name}.md")] = json!(format!("sha256:{}", sha256(&page)));
        world.write(&format!("aiwiki/gotchas/{name}.md"), page);
    }
    files.iter().for_each(|(path, text)| world.write(&format!("{DREAM}/{path}"), text));
    world.write(
        &format!("{DREAM}/.dream-manifest.json"),
        json!({"operations": operations, "base_file_hashes": hashes, "deleted_pages": 99, "review_status": "pending"})
            .to_string(),
    );
    world
}

fn merged(cause: &str) -> World {
    foreign(
        json!([{"op": "merge", "originals": ["aiwiki/gotchas/a.md", "gotchas/b.md"], "output": "gotchas/ab.md"}]),
        &[("gotchas/ab.md", &gotcha("2026-05-01", "Readings stop", cause)), ("gotchas/INDEX.md", "| made | up |")],
    )
}

#[test]
fn the_loss_check_lists_a_dropped_fact_number_or_not_swapped_roles_and_any_rewording() {
    let cases = [
        (
            "The broker closes idle links after 90 seconds. Do **not** raise that limit.\nWet leaves weaken the radio signal.",
            None,
        ),
        ("The broker closes idle links after 90 seconds. Do not raise that limit.", Some("Wet leaves")),
        (
            "Wet leaves weaken the radio signal. The broker closes idle links after 60 seconds. Do not raise that limit.",
            Some("90 seconds"),
        ),
        (
            "Wet leaves weaken the radio signal. The broker closes idle links after 90 seconds. Do raise that limit.",
            Some("Do not raise"),
        ),
        (
            "The radio signal weakens wet leaves. The broker closes idle links after 90 seconds. Do not raise that limit.",
            Some("Wet leaves"),
        ),
        (
            "Wet leaves weaken the radio signal. After 90 seconds the broker closes idle links. Do not raise that limit.",
            Some("after 90 seconds"),
        ),
    ];
    for (cause, lost) in cases {
        let shown = merged(cause).shown("merge");
        assert_eq!(shown["lost"].as_array().unwrap().len(), usize::from(lost.is_some()), "{shown}");
        has!(shown["lost"], lost.unwrap_or("[]"));
        assert_eq!(shown["stances"][0]["stance"], if lost.is_some() { "challenge" } else { "endorse" });
    }
}

#[test]
fn the_folder_is_an_overlay_and_index_rows_are_derived() {
    let world = merged("Both.");
    let before = world.files("aiwiki");
    assert_eq!(world.waiting().len(), 1);
    world.ok(&["accept", "--dream", "d1"]);
    assert_eq!(world.files("aiwiki/gotchas").into_keys().collect::<Vec<_>>(), ["INDEX.md", "ab.md", "c.md"]);
    lacks!(world.read("aiwiki/gotchas/INDEX.md"), "made");
    has!(world.read(&format!("{DREAM}/.dream-manifest.json")), "\"accepted\"");
    world.ok(&["undo"]);
    world.ok(&["reject", "--dream", "d1"]);
    assert!(world.waiting().is_empty());
    world.ok(&["undo"]);
    assert_eq!((world.waiting().len(), world.files("aiwiki")), (1, before));
}

#[test]
fn operations_are_grouped_checked_and_completed_from_the_files() {
    let operations = json!([
        {"op": "merge", "sources": ["gotchas/a.md"], "into": "gotchas/ab.md"},
        {"op": "merge", "from": "gotchas/b.md", "to": "gotchas/ab.md"},
        {"op": "promote", "from": "raw/none.md", "to": "gotchas/none.md"},
        {"op": "prune", "path": "../README.md"},
    ]);
    let world = foreign(operations, &[("gotchas/ab.md", "Both."), ("gotchas/c.md", "Changed.")]);
    world.write("aiwiki/proposed/half/.dream-manifest.json", "{\"operations\": [");
    let list = world.json(&["list"]);
    assert_eq!(actions(list["proposals"].as_array().unwrap()), ["merge", "revise"]);
    has!(list["proposals"][1]["rationale"], "Undeclared");
    has!(list["problems"], "operation 3", "../README.md is not a page", "proposed/half");
    has!(world.shown("merge")["lint"], "the section “Symptom”");
}

#[test]
fn a_successor_is_not_pruned_and_an_edit_refuses_the_whole_dream() {
    let world = foreign(
        json!([{"op": "prune", "path": "gotchas/a.md", "superseded_by": "gotchas/b.md"}]),
        &[("gotchas/c.md", "Changed.")],
    );
    assert_eq!(world.shown("prune")["targets"], json!(["gotchas/a.md"]));
    world.append("aiwiki/gotchas/c.md", "Edited since.\n");
    let before = world.notes();
    has!(world.fails(1, &["accept", "--dream", "d1", "--yes"]), "c.md has changed");
    assert_eq!(world.notes(), before);
}

#[test]
fn a_change_with_no_base_hash_has_to_be_confirmed() {
    let world = foreign(json!([]), &[("gotchas/c.md", "Changed.")]);
    world.write(&format!("{DREAM}/.dream-manifest.json"), "{}");
    has!(world.fails(1, &["accept", "--all"]), "does not say which text");
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    std::fs::File::open(world.path("aiwiki/gotchas/c.md")).unwrap().set_modified(later).unwrap();
    has!(world.fails(1, &["accept", &world.id("revise"), "--yes"]), "outdated");
}
