//! A proposal that was handed in, beside our own and over time.

use super::*;
use crate::support::terminal::{ESC, Walk};

/// The project, with a note that our own rules find stale.
fn queue_fix() -> Value {
    proposal([replace("queue.md", "At night `drain_queue` empties the queue, slowly. ", "")])
}

fn authors(waiting: &[Value]) -> Vec<&str> {
    waiting.iter().map(|proposal| proposal["author"].as_str().unwrap_or("dreamwalk")).collect()
}

#[test]
fn it_replaces_our_proposal_for_the_same_fault_until_it_is_rejected() {
    let world = with_dead_name();
    assert_eq!(actions(&world.dream()), ["resolve"]);
    let id = taken(&world, queue_fix());
    assert_eq!(authors(&world.waiting()), ["Scout"]);
    world.ok(&["reject", &id]);
    assert_eq!(authors(&world.waiting()), ["dreamwalk"]);
    world.ok(&["undo"]);
    world.ok(&["accept", &id]);
    assert!(world.waiting().is_empty());
}

#[test]
fn our_later_dreams_leave_its_fault_out_and_propose_the_rest() {
    let world = with_dead_name();
    world.append(".claude/memory/queue.md", &format!("Its token is {}.\n", token()));
    taken(&world, queue_fix());
    for _ in 0..2 {
        assert_eq!(actions(&world.dream()), ["redact", "revise"]);
    }
    world.ok(&["accept", "--all", "--yes"]);
    lacks!(world.get("queue.md"), "drain_queue", token());
}

#[test]
fn the_card_tells_what_is_corrected_from_what_is_dropped_and_what_is_brought_in() {
    let world = project();
    let text = note("retries", "Uploads are tried 5 times by `send_batch` in `src/upload.py`.\nSee `drain_queue`.");
    let receipt =
        hand_in(&world, &batch(&[proposal([json!({"op": "rewrite", "path": "retries.md", "text": text})])]), &[]);
    has!(receipt["warnings"], "The queue is drained at night.", "drain_queue");
    let shown = world.ok(&["show", receipt["taken"][0].as_str().unwrap()]);
    has!(shown, "Corrects  was “3”, now “5”", "Lost      1 fact would have no home", "The queue is drained at night.");
    has!(shown, "✗ currency: retries.md would gain a claim", "`drain_queue` left the code");
}

#[test]
fn a_sentence_about_what_is_gone_is_corrected_by_removing_it() {
    let world = with_dead_name();
    let shown = world.ok(&["show", &taken(&world, queue_fix())]);
    has!(shown, "Corrects  At night", "nothing but what it corrects", "brings in nothing");
}

#[test]
fn a_value_in_a_rule_is_corrected_only_if_the_evidence_shows_it() {
    for (new, stance) in [("5 times", "✓ preservation"), ("9 times", "✗ preservation")] {
        let world = project();
        world.add_note("patience", "Never give up on an upload before it has been tried 3 times.");
        has!(world.ok(&["show", &taken(&world, proposal([replace("patience.md", "3 times", new)]))]), stance);
    }
}

#[test]
fn a_rewrite_follows_a_later_edit_or_goes_outdated() {
    let world = project();
    let rewrite = json!({"op": "rewrite", "path": "retries.md", "text": note("retries", &RETRIES.replace('3', "5"))});
    let id = taken(&world, proposal([rewrite]));
    world.ok(&["gc", "--all"]);
    let unedited = world.get("retries.md");
    world.put("retries.md", unedited.replace("3 times", "4 times"));
    assert_eq!(world.waiting()[0]["state"], "outdated");
    world.put("retries.md", unedited + "\nWeekends differ.\n");
    world.ok(&["accept", &id]);
    has!(world.get("retries.md"), "5 times", "Weekends differ.");
}

#[test]
fn evidence_follows_the_code_and_says_when_it_is_gone() {
    let world = project();
    let id = taken(&world, good());
    world.write("src/upload.py", "import time\nTRIES = 5\n");
    has!(world.ok(&["show", &id]), "src/upload.py:2 ✓ verified");
    world.write("src/upload.py", "TRIES = 7\n");
    has!(world.ok(&["show", &id]), "✗ no longer there");
}

#[test]
fn a_row_is_named_for_the_note_that_goes() {
    let world = project();
    let edits = [replace("labels.md", "ink.", "ink at night."), json!({"op": "delete", "path": "retries.md"})];
    taken(&world, with(proposal(edits), "action", json!("archive")));
    Walk::open(&world, 120, 35, &[]).see("archive retries +1");
}

#[test]
fn the_walk_lists_it_as_it_arrives_and_opens_each_piece_of_evidence() {
    let world = project();
    world.dream();
    let mut walk = Walk::open(&world, 120, 35, &[]);
    let evidence = json!([
        {"file": "src/upload.py", "quote": "TRIES = 5"},
        {"commit": world.git(&["rev-parse", "HEAD"])},
        {"absent": "drain_queue"},
    ]);
    taken(&world, with(good(), "evidence", evidence));
    walk.see("memory · Scout").see("by Scout").see("✓ verified").see("Corrects");
    walk.press("o", "def send_batch").press("\t", "Author: test").press("\t", "This was true when");
    walk.press(ESC, "a accept").press("a", "The walk is done");
    has!(world.get("retries.md"), "5 times");
}
