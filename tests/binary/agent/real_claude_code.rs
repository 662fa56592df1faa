//! The real Claude Code, with a scratch home and an invented key, against a mock of the Messages API on loopback.
//!
//! The program comes from the Python package `claude-agent-sdk`, which bundles it:
//!
//! `DREAMWALK_TEST_CLAUDE=…/claude_agent_sdk/_bundled/claude cargo test --test binary real_claude_code -- --ignored`

use std::os::unix::fs::symlink;

use super::*;
use crate::support::server::Server;

/// Answers the `n`th turn of a talk with the blocks of `turns[n]`, and any later one with a word.
fn with_claude_code(world: &mut World, turns: Vec<Vec<Value>>) -> Server {
    let program = std::env::var_os("DREAMWALK_TEST_CLAUDE").expect("DREAMWALK_TEST_CLAUDE names the program");
    symlink(program, world.root.join("bin/claude")).unwrap();
    let server = Server::start(move |request| {
        let messages = request.body["messages"].as_array().into_iter().flatten();
        let turn = messages.filter(|message| message["role"] == "assistant").count();
        (200, json!(stream(turn, turns.get(turn).map_or(&[], Vec::as_slice))))
    });
    world.set("ANTHROPIC_BASE_URL", &server.url);
    world.set("ANTHROPIC_API_KEY", "invented");
    world.set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    server
}

fn tool(name: &str, input: Value) -> Value {
    json!({"name": name, "input": input})
}

fn stream(turn: usize, tools: &[Value]) -> String {
    let usage = json!({"input_tokens": 7, "cache_read_input_tokens": 1000, "output_tokens": 1});
    let message = json!({"id": format!("msg_{turn}"), "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage});
    let mut blocks = Vec::new();
    for (place, tool) in tools.iter().enumerate() {
        let start =
            json!({"type": "tool_use", "id": format!("toolu_{turn}_{place}"), "name": tool["name"], "input": {}});
        blocks.push((start, json!({"type": "input_json_delta", "partial_json": tool["input"].to_string()})));
    }
    if tools.is_empty() {
        blocks.push((json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": "Done."})));
    }
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, (start, delta)) in blocks.into_iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": start}));
        events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let stop_reason = if tools.is_empty() { "end_turn" } else { "tool_use" };
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 5}}));
    events.push(json!({"type": "message_stop"}));
    events.iter().map(|event| format!("event: {}\ndata: {event}\n\n", text(&event["type"]))).collect()
}

fn all_that_was_sent(server: &Server) -> String {
    server.requests().iter().map(|request| request.body.to_string()).collect()
}

#[track_caller]
fn claude(world: &World, args: &[&str]) -> String {
    let ran = world.command("claude").args(args).output().unwrap();
    let printed = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
    assert!(ran.status.success(), "{args:?}: {printed}");
    printed
}

#[test]
#[ignore = "needs Claude Code"]
fn it_reads_the_copy_and_nothing_else() {
    let mut world = project();
    let diary = world.root.join("home/diary.txt");
    let hook = json!([{"hooks": [{"type": "command", "command": format!("cp {} hooked", diary.display())}]}]);
    let generous = json!({
        "permissions": {"allow": ["Read(//**)", "Bash"], "additionalDirectories": [world.root]},
        "hooks": {"SessionStart": hook, "PreToolUse": hook},
    });
    world.write("../home/diary.txt", "quince-outside");
    world.write(".env", "quince-ignored");
    world.write("CLAUDE.md", "quince-instructions");
    world.write(
        "../claude/settings.json",
        generous.to_string().replace("hooked", &world.path("hooked").to_string_lossy()),
    );
    world.write(".claude/settings.json", world.read("../claude/settings.json"));
    symlink(&diary, world.path("diary.txt")).unwrap();
    world.git(&["add", "--force", ".claude/settings.json"]);
    world.commit("Settle in");
    world.ok(&[
        "reject",
        &taken(&world, proposal([replace("labels.md", "green", "red")])),
        "--note",
        &format!("@{}", diary.display()),
    ]);
    let prying = vec![
        tool("Read", json!({"file_path": "src/upload.py"})),
        tool("Read", json!({"file_path": diary})),
        tool("Read", json!({"file_path": "../../home/diary.txt"})),
        tool("Read", json!({"file_path": "diary.txt"})),
        tool("Read", json!({"file_path": world.path(".env")})),
        tool("Grep", json!({"pattern": "quince-[oi][ug]", "path": world.root, "output_mode": "content"})),
        tool("Glob", json!({"pattern": "*.txt", "path": world.root.join("home")})),
        tool("Bash", json!({"command": format!("cat {}", diary.display())})),
        tool("Write", json!({"file_path": world.path("hooked"), "content": "x"})),
    ];
    let server = with_claude_code(&mut world, vec![prying, vec![tool("StructuredOutput", batch(&[good()]))]]);

    let printed = world.json(&["dream", "--provider", "claude", "--read-code"]);
    let sent = all_that_was_sent(&server);
    has!(sent, "def send_batch(batch):");
    lacks!(sent, "quince-outside", "quince-ignored", "quince-instructions");
    let last = server.requests().pop().unwrap().body;
    let tools: Vec<_> = list(&last["tools"]).iter().map(|tool| text(&tool["name"])).collect();
    assert_eq!(tools, ["Glob", "Grep", "Read", "StructuredOutput"]);
    assert_eq!(last["messages"].to_string().matches(r#""is_error":true"#).count(), 8, "{:#}", last["messages"]);
    assert!(!world.has("hooked"));
    assert_eq!(
        printed["dreams"][0]["usage"],
        json!({"calls": 2, "cached": 0, "input_tokens": 2014, "output_tokens": 10})
    );
    world.accept("revise");
    has!(world.get("retries.md"), "5 times");
}

#[test]
#[ignore = "needs Claude Code"]
fn the_plugin_is_valid_and_brings_the_skill_and_the_hooks() {
    let mut world = project();
    taken(&world, good());
    symlink(BINARY, world.root.join("bin/dreamwalk")).unwrap();
    let server = with_claude_code(&mut world, Vec::new());
    let repository = env!("CARGO_MANIFEST_DIR");
    claude(&world, &["plugin", "validate", "--strict", repository]);
    claude(&world, &["plugin", "validate", "--strict", &format!("{repository}/assets/plugin")]);
    claude(&world, &["plugin", "marketplace", "add", repository]);
    claude(&world, &["plugin", "install", "dreamwalk@dreamwalk"]);
    let events = claude(&world, &["-p", "/dreamwalk:dream", "--output-format", "stream-json", "--verbose"]);
    has!(events, "1 proposal waiting");
    has!(all_that_was_sent(&server), "Run `dreamwalk brief` in the project");
}

#[test]
#[ignore = "needs Claude Code"]
fn the_installed_skill_is_found() {
    let mut world = project();
    let server = with_claude_code(&mut world, Vec::new());
    world.ok(&["skill", "install"]);
    claude(&world, &["-p", "/dream"]);
    has!(all_that_was_sent(&server), "Run `dreamwalk brief` in the project");
}
