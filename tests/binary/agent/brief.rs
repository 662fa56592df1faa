use super::*;

fn paths(brief: &Value) -> Vec<&str> {
    list(&brief["stores"][0]["notes"]).iter().map(|note| text(&note["path"])).collect()
}

fn lead<'a>(brief: &'a Value, path: &str) -> &'a Value {
    list(&brief["stores"][0]["notes"]).iter().find(|note| note["path"] == path).unwrap()
}

fn check(world: &World, paths: &[&str]) {
    assert_eq!(hand_in(world, &with(batch(&[]), "checked", json!(paths)), &[])["unknown_notes"], json!([]));
}

#[test]
fn it_leads_with_what_is_proved_and_ends_with_how_to_propose() {
    let world = project();
    let dated =
        |name: &str, body: &str| note(name, body).replace("type: project", "type: project\n  modified: 2026-04-20");
    world.put("retries.md", dated("retries", RETRIES));
    world.add_note("queue", "");
    world.put("queue.md", dated("queue", "At night `drain_queue` empties the queue."));
    world.add_note("mirror", &format!("The mirror is read with {}.", token()));
    world.add_note("tags", "Crate labels are printed in green ink.");
    world.ok(&["reject", &taken(&world, proposal([replace("MEMORY.md", "about tags", "x")])), "--note", "It is fine."]);
    taken(&world, proposal([replace("MEMORY.md", "about retries", "five tries")]));
    world.backdate_files();
    let before = world.files(".");

    let printed = world.ok(&["brief"]).replace(world.project.to_str().unwrap(), "PROJECT");
    let (leads, format) = printed.split_once("# How to propose").unwrap();
    insta::assert_snapshot!(leads);
    has!(format, "dreamwalk propose --dry-run");

    let brief = world.json(&["brief"]);
    let store = &brief["stores"][0];
    assert_eq!((&store["kind"], &store["project"]), (&json!("memory"), &json!(world.project)));
    assert_eq!(store["rejected"][0]["note"], "It is fine.");
    has!(lead(&brief, "queue.md")["findings"][0], "dead-name", "def drain_queue():");
    assert_eq!(lead(&brief, "retries.md")["commits"][0]["subject"], "Try harder");
    has!(brief["schema"], "rationale");
    lacks!(brief, token());
    assert_eq!(world.files("."), before);
}

#[test]
fn a_committed_note_is_only_behind_the_commits_after_its_own() {
    let world = project();
    world.write(".gitignore", "");
    world.commit("Take notes");
    assert_eq!(lead(&world.json(&["brief"]), "retries.md")["commits"], json!([]));
    world.append("src/upload.py", "WAIT = 2\n");
    world.commit("Wait between tries");
    assert_eq!(list(&lead(&world.json(&["brief"]), "retries.md")["commits"]).len(), 1);
}

#[test]
fn a_checked_note_drops_to_the_end_until_it_or_its_code_changes() {
    let world = project();
    let is_checked = || !lead(&world.json(&["brief"]), "retries.md")["checked"].is_null();
    check(&world, &["retries.md"]);
    world.write("src/other.py", "pass\n");
    world.commit("Something else");
    assert!(is_checked());
    assert_eq!(paths(&world.json(&["brief"])).last(), Some(&"retries.md"));

    world.append("src/upload.py", "WAIT = 2\n");
    assert!(!is_checked());
    check(&world, &["retries.md"]);
    world.append(".claude/memory/retries.md", "One more thing.\n");
    assert!(!is_checked());

    world.ok(&["accept", &taken(&world, good())]);
    assert!(is_checked(), "a note that the agent has mended is checked too");
}

#[test]
fn a_proposal_that_leaves_a_stale_claim_does_not_hide_it() {
    let world = project();
    world.add_note("queue", "At night `drain_queue` empties the queue, slowly.");
    taken(&world, proposal([replace("queue.md", "slowly", "fast")]));
    assert_eq!(paths(&world.json(&["brief"]))[0], "queue.md");
    check(&world, &["queue.md"]);
    assert_eq!(paths(&world.json(&["brief"])).last(), Some(&"queue.md"));
}

#[test]
fn it_keeps_to_its_size_and_goes_on_where_the_last_one_stopped() {
    let world = project();
    for number in 0..300 {
        world.add_note(&format!("a-note-on-the-topic-of-{number}"), &prose(number, 1));
    }
    let printed = world.ok(&["brief", "--max-bytes", "10000"]);
    assert!(printed.len() <= 10_000, "{}", printed.len());
    has!(printed, "more notes did not fit", "# How to propose");
    let args = ["brief", "--json", "--max-bytes", "15000"];
    assert!(world.ok(&args).len() <= 15_000);

    let first = world.json(&["brief", "--max-bytes", "15000"]);
    check(&world, &paths(&first));
    let second = world.json(&["brief", "--max-bytes", "15000"]);
    assert!(!paths(&second).is_empty() && paths(&second).iter().all(|path| !paths(&first).contains(path)));
    for scope in ["labels.md", "labels"] {
        assert_eq!(paths(&world.json(&["brief", "--scope", scope])), ["labels.md"]);
    }
}
