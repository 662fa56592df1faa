//! A proposer that means well and slips. Each refusal must say what to mend, and cost no other proposal its place.

use super::*;

#[test]
fn each_slip_is_named_and_the_rest_are_taken() {
    let world = project();
    let citing = |piece: Value| with(proposal([replace("labels.md", "green", "red")]), "evidence", json!([piece]));
    let slips = [
        (json!("fix it"), "expected an object with `action`"),
        (json!({"action": "revise"}), "missing field `rationale`"),
        (with(good(), "action", json!("update")), "`action` must be one of: merge,"),
        (with(good(), "confidence", json!("sure")), "low, med or high"),
        (with(good(), "edits", json!([])), "belongs in `checked`"),
        (with(good(), "evidence", json!([])), "it has no evidence"),
        (proposal([json!({"op": "edit", "path": "labels.md"})]), "edits[0]: unknown variant `edit`"),
        (proposal([json!({"op": "delete", "path": "labels.md", "onto": "retries.md"})]), "unknown field `onto`"),
        (proposal([replace("labels.md", "Crate labels are printed in blue ink.", "")]), "Line 8 reads: Crate labels"),
        (proposal([replace("labels.md", "labels", "tags")]), "stands 3 times in labels.md (lines 2, 3, 8)"),
        (proposal([replace("Labels.md", "green", "red")]), "the store has labels.md"),
        (proposal([replace("gone.md", "green", "red")]), "there is no note gone.md"),
        (proposal([replace("labels.md", "green", "green")]), "nothing left for it to change"),
        (
            proposal([replace("labels.md", "green ink", "a"), replace("labels.md", "in green", "b")]),
            "edits[0] and edits[1]",
        ),
        (proposal([json!({"op": "create", "path": "labels.md", "text": "New."})]), "already exists"),
        (proposal([json!({"op": "move", "path": "labels.md", "to": "retries.md"})]), "already exists"),
        (proposal([json!({"op": "rewrite", "path": "labels.md", "text": " "})]), "use `delete`"),
        (proposal([json!({"op": "delete", "path": "labels.md", "into": "none.md"})]), "which would not be there"),
        (proposal([replace("retries.md", "tried 3", "sent 5")]), "overlaps proposal 0 of this batch in retries.md"),
        (proposal([json!({"op": "delete", "path": "retries.md"})]), "overlaps proposal 0"),
        (proposal([replace("retries.md", "at night", "3 times a night")]), "overlaps proposal 0"),
        (citing(json!({"file": "src/upload.py", "quote": "TRIES = 3"})), "src/upload.py does not hold “TRIES = 3”"),
        (citing(json!({"file": "src/upload.py", "text": "see"})), "it must be one of {file, quote, text}"),
        (citing(json!({"file": "upload.py", "quote": "TRIES"})), "give a path from its root"),
        (citing(json!({"path": "labels.md", "quote": "blue ink"})), "labels.md does not hold"),
        (citing(json!({"commit": "abcdef1234"})), "has no commit abcdef1234"),
        (citing(json!({"absent": "send_batch"})), "it is in src/upload.py:3"),
        (citing(json!({"absent": "src/upload.py"})), "the project has src/upload.py"),
        (citing(json!({"absent": "TRIES", "file": "src/upload.py"})), "it is in src/upload.py:1"),
    ];
    let proposals: Vec<_> = [good()].into_iter().chain(slips.iter().map(|(slip, _)| slip.clone())).collect();
    let receipt = hand_in(&world, &batch(&proposals), &[]);
    assert_eq!(list(&receipt["refused"]).len(), slips.len(), "{receipt:#}");
    for (place, (refusal, (_, reason))) in list(&receipt["refused"]).iter().zip(&slips).enumerate() {
        assert_eq!(refusal["index"], place + 1);
        has!(text(&refusal["reason"]), *reason);
    }
    assert_eq!(world.waiting().len(), 1);
}

#[test]
fn one_refusal_names_every_fault_of_its_proposal() {
    let edits = [replace("labels.md", "blue", "red"), replace("retries.md", "6 times", "5 times")];
    let offer = with(proposal(edits), "evidence", json!([{"commit": "HEAD"}]));
    has!(refused(&project(), offer), "edits[0]", "edits[1]", "evidence[0]");
}

#[test]
fn a_proposal_cannot_overlap_one_that_already_waits() {
    let world = project();
    let id = taken(&world, good());
    has!(refused(&world, proposal([replace("retries.md", "3 times", "five times")])), id, "already waits");
}

#[test]
fn input_that_is_no_batch_is_an_error_that_names_the_cause() {
    let world = project();
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (input, cause) in [
        (b"".to_vec(), "EOF"),
        (b"```json\n{}\n```".to_vec(), "line 1 column 1"),
        (br#"{"proposals": []}"#.to_vec(), "missing field `author`"),
        (br#"{"author": " ", "proposals": []}"#.to_vec(), "`author` must be a name"),
        (utf16, "UTF-16"),
    ] {
        world.write("../batch.json", input);
        let ran = world.run(&["propose", "../batch.json", "--json"]);
        let printed: Value = serde_json::from_str(&ran.out).unwrap();
        assert_eq!((ran.code, &printed["version"]), (2, &json!(1)));
        has!(text(&printed["error"]), cause);
    }
    has!(world.fails(2, &["propose", "none.json"]), "none.json");
}

#[test]
fn without_git_a_file_can_be_quoted_but_no_absence_is_believed() {
    let world = project();
    std::fs::remove_dir_all(world.path(".git")).unwrap();
    has!(refused(&world, with(good(), "evidence", json!([{"absent": "send_batch"}]))), "without git");
    taken(&world, good());
}
