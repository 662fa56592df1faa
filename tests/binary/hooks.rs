use std::io::Write;
use std::process::Stdio;

use crate::support::*;

/// Its exit status, and all that it printed on either stream.
fn hook(world: &World, event: &str, payload: &str) -> (i32, String) {
    let mut command = world.command(BINARY);
    let mut child = command
        .args(["hook", event])
        .current_dir(&world.root)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _ = child.stdin.take().unwrap().write_all(payload.as_bytes());
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn pre_compact_dreams_offline_in_silence_and_session_start_tells_only_the_user() {
    let world = World::with_notes(&[("session-2026-05-02-relay", "The relay chattered.")]);
    world.write(SETTINGS, "provider = \"claude\"\n");
    let payload = serde_json::json!({"cwd": world.project, "hook_event_name": "PreCompact"}).to_string();
    assert_eq!(hook(&world, "session-start", &payload), (0, String::new()));
    assert_eq!(hook(&world, "pre-compact", &payload), (0, String::new()));
    let said =
        "{\"systemMessage\":\"dreamwalk: 1 proposal waiting, the oldest from just now. Run `dreamwalk` to review.\"}\n";
    assert_eq!(hook(&world, "session-start", &payload), (0, said.into()));
}

#[test]
fn no_hook_ever_exits_with_2() {
    let world = World::bare();
    assert_eq!(hook(&world, "pre-compact", "not json").0, 0);
    assert_eq!(hook(&world, "pre-compact", r#"{"cwd": "/no/such/folder"}"#).0, 0);
    assert_eq!(hook(&world, "no-such-event", "").0, 1);
    has!(hook(&world, "print", "").1, "\"PreCompact\"", "dreamwalk hook session-start");
}
