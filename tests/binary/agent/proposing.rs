use std::fs::File;

use super::*;

#[test]
fn a_proposal_waits_under_its_authors_name_and_is_applied_and_undone() {
    let world = project();
    let before = world.notes();
    let id = taken(&world, good());
    assert_eq!(world.notes(), before);
    has!(world.ok(&["list"]), "by Scout");
    let waiting = &world.waiting()[0];
    assert_eq!((text(&waiting["author"]), text(&waiting["rule"])), ("Scout", "handed-in"));
    assert_eq!((&waiting["evidence"][0]["verified"], &waiting["evidence"][0]["line"]), (&json!(true), &json!(1)));

    world.ok(&["accept", &id]);
    has!(world.get("retries.md"), "tried 5 times");
    world.ok(&["undo"]);
    assert_eq!((world.notes(), world.waiting().len()), (before, 1));
}

#[test]
fn a_dry_run_from_standard_input_writes_nothing() {
    let world = project();
    world.write("../batch.json", format!("\u{feff}{}", batch(&[good()])));
    let before = world.files(".");
    let input = File::open(world.path("../batch.json")).unwrap();
    let ran = world.command(BINARY).args(["propose", "-", "--dry-run"]).stdin(input).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    has!(String::from_utf8(ran.stdout).unwrap(), "1 proposal would be taken");
    assert_eq!(world.files("."), before);
}

#[test]
fn a_batch_that_is_sent_again_adds_only_what_is_new() {
    let world = project();
    let id = taken(&world, good());
    let receipt = hand_in(&world, &batch(&[good(), proposal([replace("labels.md", "green", "red")])]), &[]);
    assert_eq!((text(&receipt["taken"][0]), world.waiting().len()), (id.as_str(), 2));
}

#[test]
fn index_lines_and_links_follow_every_sort_of_edit() {
    let world = project();
    world.add_note("ink", "Labels fade in the sun; see [the labels](labels.md).");
    world.add_note("printer", "The printer jams; see [the ink](ink.md).");
    world.put("loose.md", note("loose", "Pallets hold forty crates."));
    let folded = note("labels", "Crate labels are printed in green ink.\nLabels fade in the sun.");
    let proposals = [
        proposal([
            json!({"op": "delete", "path": "ink.md", "into": "labels.md"}),
            json!({"op": "rewrite", "path": "labels.md", "text": folded}),
        ]),
        proposal([json!({"op": "move", "path": "retries.md", "to": "uploads.md"}), replace("retries.md", "3", "5")]),
        proposal([json!({"op": "create", "path": "limits.md", "text": note("limits", "Five tries at most.")})]),
        proposal([json!({"op": "list", "path": "loose.md", "hook": "how pallets are packed"})]),
    ];
    assert_eq!(hand_in(&world, &batch(&proposals), &[])["refused"], json!([]));
    assert_eq!(actions(&world.waiting()), ["merge", "revise", "revise", "revise"]);
    world.ok(&["accept", "--all", "--yes"]);
    has!(world.get("MEMORY.md"), "(uploads.md)", "(limits.md)", "(loose.md) — how pallets are packed");
    lacks!(world.get("MEMORY.md"), "ink.md", "retries.md");
    has!(world.get("printer.md"), "(labels.md)");
    has!(world.get("uploads.md"), "5 times");
}

#[test]
fn a_note_keeps_its_line_ends_and_byte_order_mark() {
    let as_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let fixed = note("retries", &RETRIES.replace("`.\nThe queue is", "`.\nThe queue was"));
    for edit in [
        replace("retries.md", "`.\nThe queue is", "`.\nThe queue was"),
        json!({"op": "rewrite", "path": "retries.md", "text": fixed.trim_end()}),
    ] {
        let world = project();
        world.put("retries.md", as_windows(&note("retries", RETRIES)));
        world.ok(&["accept", &taken(&world, proposal([edit]))]);
        assert_eq!(world.get("retries.md"), as_windows(&fixed));
    }
}

#[test]
fn every_kind_of_store_takes_proposals_and_keeps_them_through_dreams() {
    let world = World::demo();
    let edits = [
        ("decisions/0001-mqtt.md", "aiwiki/decisions/0001-mqtt.md"),
        ("ideas/what-wasps-taught-me.md", "ideas/what-wasps-taught-me.md"),
        ("seasons/draining.md", "docs/learned/seasons/draining.md"),
    ];
    let evidence = json!([{"path": "polling.md", "quote": "every 300 seconds", "text": "from another store"}]);
    let proposals = edits.map(|(path, file)| {
        let edit = json!({"op": "rewrite", "path": path, "text": world.read(file) + "\nSeen by Scout.\n"});
        with(proposal([edit]), "evidence", evidence.clone())
    });
    let receipt = hand_in(&world, &batch(&proposals), &[]);
    assert_eq!(receipt["refused"], json!([]));
    world.dream();
    world.ok(&["gc", "--all"]);
    assert_eq!(world.dream().iter().filter(|waiting| waiting["author"] == "Scout").count(), 3);
    for (id, (_, file)) in list(&receipt["taken"]).iter().zip(edits) {
        world.ok(&["accept", text(id)]);
        has!(world.read(file), "Seen by Scout.");
    }
}

#[test]
fn a_path_that_two_stores_have_needs_its_store() {
    let world = project();
    world.write("docs/learned/retries.md", RETRIES);
    has!(refused(&world, good()), "set `store`", "docs/learned");
    has!(refused(&world, with(good(), "store", json!("elsewhere"))), "no store here is called");
    let in_full = world.path(".claude/memory/retries.md");
    for (offer, kind) in [
        (with(good(), "store", json!("docs/learned")), "learned"),
        (proposal([replace(in_full.to_str().unwrap(), "3 times", "5 times")]), "memory"),
        (proposal([replace("docs/learned/retries.md", "night", "dawn")]), "learned"),
    ] {
        assert_eq!(world.json(&["show", &taken(&world, offer)])["kind"], kind);
    }
}

#[test]
fn every_sort_of_evidence_is_verified() {
    let world = project();
    let evidence = json!([
        {"file": "src/upload.py", "quote": "def send_batch(batch): post(batch)", "text": "wrapped otherwise"},
        {"path": "retries.md", "quote": "tried 3 times", "text": "the claim"},
        {"commit": world.git(&["rev-parse", "--short", "HEAD"]), "text": "the change"},
        {"absent": "drain_queue()", "text": "it went"},
        {"absent": "TRIES = 3", "file": "src/upload.py", "text": "so did this"},
    ]);
    let shown = world.ok(&["show", &taken(&world, with(good(), "evidence", evidence))]);
    assert_eq!(shown.matches("✓ verified").count(), 5, "{shown}");
    has!(shown, "src/upload.py:3", "retries.md:8", "“Try harder” — the change", "no code holds `drain_queue`");
}

#[test]
fn what_was_rejected_stays_away_however_it_is_written() {
    let world = project();
    world.ok(&["reject", &taken(&world, good())]);
    let rewritten = json!({"op": "rewrite", "path": "retries.md", "text": note("retries", &RETRIES.replace('3', "5"))});
    for again in [good(), proposal([rewritten]), proposal([replace("retries.md", "tried 3", "tried up to five")])] {
        has!(refused(&world, with(again, "rationale", json!("In other words."))), "the owner has rejected");
    }
    world.put("retries.md", note("retries", &RETRIES.replace("Uploads", "Large uploads")));
    taken(&world, good());
}

#[test]
fn a_rejection_with_a_reason_lets_a_better_fix_come() {
    let world = project();
    world.ok(&["reject", &taken(&world, good()), "--note", "Name the constant."]);
    has!(refused(&world, good()), "Name the constant.");
    let better = taken(&world, proposal([replace("retries.md", "3 times", "`TRIES` times")]));
    world.ok(&["reject", &better, "--never", "note"]);
    has!(refused(&world, proposal([replace("retries.md", "night", "dawn")])), "retries.md be left alone");
}

#[test]
fn a_dream_in_the_wrong_place_gets_a_hint() {
    for folder in [".claude/memory/proposed/monday", ".claude/dreams/monday", ".claude/.dreamwalk/memory/dreams/monday"]
    {
        let world = project();
        assert_eq!(world.json(&["list"])["problems"], json!([]));
        world.write(&format!("{folder}/.dream-manifest.json"), r#"{"summary": "Tidied up."}"#);
        has!(world.run(&["list"]).err, folder, "`dreamwalk propose`");
    }
    assert_eq!(World::demo().json(&["list"])["problems"], json!([]));
}
