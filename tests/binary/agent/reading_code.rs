//! `--read-code`, against a fake `claude` that keeps what it was given.

use std::os::unix::fs::symlink;

use super::*;
use crate::support::terminal::{ENTER, ESC, Walk};

const READ_CODE: [&str; 4] = ["dream", "--provider", "claude", "--read-code"];

/// Run `n` prints `answers[n]`, after as many `reads`. It leaves its prompt, flags and folder in the home folder.
fn fake_claude(world: &World, reads: usize, answers: &[Value]) {
    let usage = json!({"input_tokens": 10, "cache_creation_input_tokens": 200, "cache_read_input_tokens": 3000});
    for (run, answer) in answers.iter().enumerate() {
        let read = json!([{"type": "tool_use", "name": "Read", "input": {"file_path": "src/upload.py"}}]);
        let events =
            (0..reads).map(|id| json!({"type": "assistant", "message": {"id": id, "usage": usage, "content": read}}));
        let result = json!({"type": "result", "subtype": "success", "structured_output": answer, "usage": usage});
        world.write(
            &format!("../home/answer{run}"),
            events.chain([result]).map(|event| format!("{event}\n")).collect::<String>(),
        );
    }
    let script = r#"run=0; while [ -e "$HOME/prompt$run" ]; do run=$((run + 1)); done
        cat > "$HOME/prompt$run"; echo "$@" > "$HOME/flags"; cp -R . "$HOME/copy$run"
        cat "$HOME/answer$run"; while [ -e "$HOME/slow" ]; do sleep 0.05; done"#;
    world.program("claude", script);
}

#[test]
fn the_model_reads_a_masked_copy_of_what_is_tracked_and_its_answer_waits() {
    let world = project();
    world.write("src/keys.py", format!("KEY = '{}'\n", token()));
    world.write(".mcp.json", "{}");
    world.write(".claude/settings.json", "{}");
    world.write("../home/diary.txt", "pears");
    symlink(world.path("../home/diary.txt"), world.path("diary.txt")).unwrap();
    world.git(&["add", "--force", ".claude/settings.json"]);
    world.commit("More");
    world.write(".env", "PEARS=1");
    world.write("draft.py", "pass");
    world.add_note("mirror", &format!("The mirror is read with {}.", token()));
    fake_claude(&world, 2, &[batch(&[good()])]);

    let printed = world.json(&READ_CODE);
    assert_eq!(actions(list(&printed["dreams"][0]["proposals"])), ["redact", "revise"]);
    assert_eq!(
        printed["dreams"][0]["usage"],
        json!({"calls": 2, "cached": 0, "input_tokens": 3210, "output_tokens": 0})
    );
    assert_eq!(world.shown("revise")["author"], "claude");
    let copied: Vec<_> = world.files("../home/copy0").into_keys().filter(|file| !file.ends_with(".md")).collect();
    assert_eq!(copied, [".gitignore", "src/keys.py", "src/upload.py"]);
    has!(world.read("../home/copy0/.claude/memory/mirror.md"), "••••");
    assert!(!world.holds("../home", &token()));
    has!(world.read("../home/flags"), "--tools Read,Grep,Glob --restricted", "--safe-mode", "Keep lessons");
    lacks!(world.read("../home/prompt0"), world.root.to_str().unwrap());
    assert!(world.files("../tmp").is_empty());
}

#[test]
fn notes_outside_the_project_are_copied_in_and_named_by_either_path() {
    let world = project();
    world.write("../home/memory/retries.md", note("retries", RETRIES));
    let answer = batch(&[proposal([replace("_notes/retries.md", "3 times", "5 times")])]);
    fake_claude(&world, 1, &[answer]);
    let store = ["--store", "../home/memory", "--project", "."];
    world.ok(&[&READ_CODE[..], &store].concat());
    has!(world.read("../home/copy0/_notes/retries.md"), "3 times");
    has!(world.ok(&[&["list"][..], &store].concat()), "by claude");
}

#[test]
fn refusals_get_one_round_to_be_mended() {
    let world = project();
    let slip = proposal([replace("labels.md", "blue", "red")]);
    let mended = proposal([replace("labels.md", "green", "red")]);
    fake_claude(&world, 1, &[batch(&[good(), slip.clone(), slip.clone()]), batch(&[mended, slip])]);
    has!(world.ok(&READ_CODE), "2 proposals", "1 of the model's refused");
    has!(world.read("../home/prompt1"), "`old` is not in labels.md");
    lacks!(world.read("../home/prompt1"), "5 times");
    assert!(!world.has("../home/prompt2"));
}

#[test]
fn what_was_sound_is_kept_if_the_second_round_fails() {
    let world = project();
    fake_claude(&world, 1, &[batch(&[good(), proposal([replace("labels.md", "blue", "red")])])]);
    has!(world.ok(&READ_CODE), "1 proposal", "its refusals were not mended");
}

#[test]
fn a_store_that_has_been_checked_costs_nothing() {
    let world = project();
    fake_claude(&world, 1, &[with(batch(&[]), "checked", json!(["MEMORY.md", "retries.md", "labels.md"]))]);
    world.ok(&READ_CODE);
    has!(world.ok(&READ_CODE), "the model was not asked");
    assert!(!world.has("../home/prompt1"));
}

#[test]
fn a_budget_stops_the_program() {
    for (flag, limit, message) in [("--max-calls", "3", "limit of 3 calls"), ("--max-tokens", "500", "500 tokens")] {
        let world = project();
        fake_claude(&world, 5, &[batch(&[good()])]);
        world.write("../home/slow", "");
        has!(world.fails(2, &[&READ_CODE[..], &[flag, limit]].concat()), message, flag);
        assert!(world.waiting().is_empty() && world.files("../tmp").is_empty());
    }
    has!(project().fails(2, &["dream", "--read-code"]), "needs --provider claude");
}

#[test]
fn the_walk_asks_before_code_is_sent_shows_progress_and_can_cancel() {
    let world = project();
    fake_claude(&world, 1, &[batch(&[good()]), batch(&[good()])]);
    world.write("../home/slow", "");
    let mut walk = Walk::open(&world, 120, 35, &[]);
    walk.press("D", "● claude --read-code").press(ENTER, "Send code and notes to claude?").press("n", "d dream");
    assert!(!world.has("../home/prompt0"));
    walk.press("d", "Send code and notes").press("y", "claude reads src/upload.py").press(ESC, "was cancelled");
    assert!(world.waiting().is_empty() && world.files("../tmp").is_empty());
    world.remove("../home/slow");
    walk.press("d", "by claude").press("a", "The walk is done");
    has!(world.get("retries.md"), "5 times");
}

#[test]
fn one_key_asks_for_the_fix_of_a_choice_and_for_nothing_else() {
    let world = with_dead_name();
    world.dream();
    fake_claude(&world, 1, &[batch(&[good(), proposal([replace("queue.md", "`drain_queue`", "`send_batch`")])])]);
    let mut walk = Walk::open(&world, 120, 35, &[]);
    walk.see("f to ask Claude").press("f", "Ask Claude Code to fix").press("It was renamed.", "It was renamed.");
    walk.press(ENTER, "Send code and notes").press("y", "The fix is waiting");
    has!(world.read("../home/prompt0"), "`drain_queue` left the code", "The owner says: It was renamed.");
    let waiting = world.waiting();
    assert_eq!((waiting.len(), &waiting[0]["targets"]), (1, &json!(["queue.md"])));
    lacks!(world.ok(&["brief"]), "## Checked");
}

#[test]
fn one_key_asks_for_the_fix_of_a_finding() {
    let world = project();
    world.add_note("queue", "At night `drain_queue` empties the queue, slowly.");
    world.put("loose.md", note("loose", "Pallets hold forty crates."));
    fake_claude(&world, 1, &[batch(&[])]);
    let mut walk = Walk::open(&world, 120, 35, &[]);
    walk.press("3", "f fixes a finding")
        .see("no index line points to it")
        .press("f", "● loose.md")
        .press("\t", "● queue.md");
    walk.press(ENTER, "Send code and notes").press("y", "No fix was handed in");
    has!(world.read("../home/prompt0"), "Fault: queue.md:8");
}
