use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::*;

const SAME: &str = "The pump draws 4 amps when it starts cold.";

/// A merge, a rename and a repair.
fn messy() -> World {
    let world = messy_before_a_dream();
    world.dream();
    world
}

fn messy_before_a_dream() -> World {
    let world = World::with_notes(&[
        ("pump", SAME),
        ("pump-copy", SAME),
        ("session-2026-05-02-relay", "The relay chattered."),
        ("bare", "x"),
    ]);
    world.put("bare.md", "Quinces need a frost before picking.\n");
    world
}

#[test]
fn a_dream_changes_no_note_and_keeps_its_notebook_private() {
    let world = messy_before_a_dream();
    let before = world.notes();
    let first = world.dream();
    assert_eq!(first.len(), 3);
    assert_eq!(world.dream(), first, "a second dream repeats nothing");
    assert_eq!(world.notes(), before);
    assert_eq!(world.path(NOTEBOOK).metadata().unwrap().permissions().mode() & 0o777, 0o700);
    lacks!(world.git(&["status", "--porcelain", "--untracked-files=all"]), "dreamwalk");
    assert_eq!(
        world.files(&format!("{NOTEBOOK}/dreams")).keys().filter(|name| name.ends_with(".dream-manifest.json")).count(),
        1
    );
}

#[test]
fn accept_reject_and_skip_are_independent() {
    let world = messy();
    world.accept("merge");
    world.ok(&["reject", &world.id("rename")[..5], "--note", "two\nlines"]);
    assert_eq!(actions(&world.dream()), ["repair"]);
    let entries = world.json(&["log"])["entries"].clone();
    assert_eq!(
        (&entries[0]["decision"], &entries[0]["at"], &entries[1]["note"]),
        (&json!("accepted"), &json!(NOW), &json!("two\nlines"))
    );
    has!(entries[0], "pump-copy.md", "sha256:", "already says");
    assert_eq!(world.read(&format!("{NOTEBOOK}/ledger.md")).lines().count(), 2);
}

#[test]
fn a_rejection_holds_until_the_text_changes() {
    let world = messy();
    world.ok(&["reject", "--all"]);
    assert!(world.dream().is_empty());
    world.put("bare.md", "Medlars need a frost too.\n");
    assert_eq!(actions(&world.dream()), ["repair"]);
}

#[test]
fn an_outdated_proposal_is_refused_while_the_others_apply() {
    let world = messy();
    world.append(&format!("{MEMORY}/pump-copy.md"), "An agent added this.\n");
    assert_eq!(world.shown("merge")["state"], "outdated");
    let before = world.notes();
    has!(world.fails(1, &["accept", &world.id("repair"), &world.id("merge")]), "pump-copy.md has changed");
    assert_eq!(world.notes(), before, "a refusal writes nothing");
    has!(world.ok(&["accept", "--all"]), "left out");
    assert_eq!(actions(&world.waiting()), ["merge"]);
}

#[test]
fn undo_goes_back_step_by_step_with_modes_and_keeps_what_others_added() {
    let world = messy();
    std::fs::set_permissions(world.path(&format!("{MEMORY}/pump-copy.md")), PermissionsExt::from_mode(0o640)).unwrap();
    let mut before = world.notes();
    world.accept("merge");
    world.accept("rename");
    let added = "- [New](new.md) — by an agent\n";
    world.append_to_index(added);
    world.ok(&["undo"]);
    world.ok(&["undo"]);
    has!(world.fails(1, &["undo"]), "nothing left");
    before.get_mut(&format!("{MEMORY}/MEMORY.md")).unwrap().extend(added.bytes());
    assert_eq!(world.notes(), before);
    assert_eq!(world.path(&format!("{MEMORY}/pump-copy.md")).metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(world.waiting().len(), 3);
}

#[test]
fn undo_names_a_real_overlap_and_works_after_a_later_dream() {
    let world = messy();
    let id = world.id("repair");
    world.accept("repair");
    world.accept("merge");
    world.dream();
    let repaired = world.get("bare.md");
    world.put("bare.md", repaired.replace("name: bare", "name: quince"));
    has!(world.fails(1, &["undo", &id]), "bare.md");
    world.put("bare.md", repaired);
    world.ok(&["undo", &id]);
    assert_eq!(world.id("repair"), id);
}

#[test]
fn amend_records_both_rationales_and_keep_changes_nothing() {
    let world = messy();
    let before = world.notes();
    world.ok(&["amend", &world.id("merge"), "--action", "keep", "--rationale", "On purpose"]);
    let entry = &world.json(&["log"])["entries"][0];
    assert_eq!([&entry["decision"], &entry["action"], &entry["amended_rationale"]], ["amended", "keep", "On purpose"]);
    has!(entry["rationale"], "already says");
    assert_eq!(world.notes(), before);
    world.dreams_of_no("merge");
    has!(world.fails(1, &["amend", &world.id("repair"), "--action", "promote"]), "--action keep");
}

#[test]
fn edited_text_can_wait_through_a_dream_and_a_failed_editor_discards() {
    let mut world = messy();
    world.program("my editor", r#"sed 's/Quinces/Medlars/' "$2" > "$2.new" && cat "$2.new" > "$2"; exit "$1""#);
    world.set("EDITOR", "'my editor' 3");
    world.fails(1, &["amend", &world.id("repair"), "--edit"]);
    world.set("EDITOR", "'my editor' 0");
    world.ok(&["amend", &world.id("repair"), "--edit", "--pending"]);
    has!(world.get("bare.md"), "Quinces");
    world.put("other.md", note("other", "Figs split in rain."));
    world.dream();
    world.accept("repair");
    has!(world.get("bare.md"), "name: bare", "\nMedlars need");
    assert_eq!(world.json(&["log"])["entries"][0]["decision"], "amended");
}

#[test]
fn several_that_delete_over_a_quarter_need_yes() {
    let world = World::with_notes(&[
        ("a", SAME),
        ("b", SAME),
        ("c", "Figs split in heavy rain."),
        ("d", "Figs split in heavy rain."),
    ]);
    world.dream();
    has!(world.fails(1, &["accept", "--all"]), "2 of the 4 notes", "--yes");
    world.ok(&["accept", "--all", "--yes"]);
    world.ok(&["undo"]);
    assert_eq!(world.waiting().len(), 2);
}

#[test]
fn a_batch_leaves_out_what_is_outdated_or_unticked() {
    let world = World::with_notes(&[("a", "x"), ("b", "x"), ("c", "x")]);
    for (name, seed) in [("a", 1), ("b", 2), ("c", 3)] {
        world.put(&format!("{name}.md"), note(name, &prose(seed, 1)).replace("About", "Note #1 about"));
    }
    world.dream();
    world.put("c.md", note("c", "Rewritten."));
    has!(world.ok(&["amend", &world.id("repair"), "--without", "b.md"]), "left out c");
    has!(world.get("a.md"), "\"Note #1 about a\"");
    lacks!(world.get("b.md"), "\"");
    assert!(world.dream().is_empty(), "the unticked member is remembered");
}

#[test]
fn never_holds_for_a_rule_or_a_note_until_it_is_undone() {
    let world = messy();
    world.ok(&["reject", &world.id("repair"), "--never", "rule"]);
    world.ok(&["reject", &world.id("merge"), "--never", "note"]);
    world.put("bare.md", "Changed.\n");
    world.put("pump.md", world.get("pump.md").replace("About", "Note: about"));
    assert_eq!(actions(&world.dream()), ["rename"]);
    has!(world.ok(&["log"]), "never this rule here", "leave this note alone");
    world.ok(&["undo"]);
    world.ok(&["undo"]);
    assert!(world.dream().len() >= 3);
}

#[test]
fn a_file_edited_inside_a_dream_is_reviewed_whole_and_merged_three_ways() {
    let world = messy();
    let file = format!("{NOTEBOOK}/dreams/{}/proposed/bare.md", text(&world.waiting()[0]["dream"]));
    world.write(&file, world.read(&file).replace("name: bare", "name: quince"));
    world.append(&format!("{MEMORY}/bare.md"), "Added since.\n");
    world.accept("revise");
    has!(world.get("bare.md"), "name: quince", "picking.\nAdded since.\n");
}

#[test]
fn the_limit_lets_no_rule_crowd_out_the_others() {
    let bodies: Vec<_> = (0..40).map(|n| (format!("n{n}"), prose(n / 2, 2))).collect();
    let world =
        World::with_notes(&bodies.iter().map(|(name, body)| (name.as_str(), body.as_str())).collect::<Vec<_>>());
    world.put("session-2026-05-30-relay.md", note("relay", "The relay chattered."));
    let digest = world.ok(&["dream"]);
    assert!(digest.lines().count() <= 15, "{digest}");
    assert_eq!(world.waiting().len(), 12);
    world.id("reindex");
}

#[test]
fn an_edit_under_keep_is_written_without_the_proposed_change() {
    let mut world = messy();
    world.program("add", r#"echo "Mine." >> "$1""#);
    world.set("EDITOR", "add");
    world.ok(&["amend", &world.id("repair"), "--action", "keep", "--edit"]);
    assert_eq!(world.get("bare.md"), "Quinces need a frost before picking.\nMine.\n");
    let entry = &world.json(&["log"])["entries"][0];
    assert_eq!([&entry["action"], &entry["proposed_action"]], ["revise", "repair"]);
}

#[test]
fn a_note_that_a_later_decision_merged_away_is_not_undone_first() {
    let facts = "- The pump draws 4 amps when it starts cold.\n- Its fuse sits behind the tank.\n";
    let world = World::with_notes(&[("figs", "Figs split in rain.")]);
    world.append_to_index(&format!("\n## Pump\n{facts}"));
    world.strict_dream();
    let extract = world.id("extract");
    world.accept("extract");
    world.put("motor.md", world.get("pump.md").replace("name: pump", "name: motor") + "- Air stalls the intake.\n");
    world.append_to_index("- [motor](motor.md)\n");
    world.dream();
    world.accept("merge");
    let before = world.notes();
    has!(world.fails(1, &["undo", &extract]), "pump.md", "undo that first");
    assert_eq!(world.notes(), before);
    world.ok(&["undo"]);
    world.ok(&["undo", &extract]);
    assert!(!world.has(&format!("{MEMORY}/pump.md")));
}

#[test]
fn more_stores_than_file_handles_are_decided_and_undone_together() {
    let world = World::new();
    let notes = (0..150).map(|number| format!(".claude/agent-memory/a{number}/login.md")).collect::<Vec<_>>();
    notes.iter().for_each(|path| world.write(path, note("login", &format!("Log in with {}.", token()))));
    world.ok(&["dream", "--rule", "secret"]);
    for (command, has_secrets) in [("accept --all --yes", false), ("undo", true)] {
        let script = format!("ulimit -n 128; \"$0\" {command}");
        let ran = world.command("sh").args(["-c", &script, BINARY]).output().unwrap();
        assert!(ran.status.success(), "{ran:?}");
        assert!(notes.iter().all(|path| world.read(path).contains(&token()) == has_secrets));
    }
}
