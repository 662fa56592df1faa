//! The `rules` command and the `--rule` flag. What each rule does is tested by its fixture, in `tests/rules/`.

use itertools::Itertools;
use serde_json::Value;

use crate::support::*;

/// Three rules have something to propose here.
fn faulty() -> World {
    let world = World::with_notes(&[
        ("session-2026-05-02-relay", "The relay chattered."),
        ("deploy", &format!("Deploy with {} for now.", token())),
        ("bare", ""),
    ]);
    world.put("bare.md", "Quinces need a frost.\n");
    world
}

/// The rules behind some findings or proposals, in alphabetical order.
fn rules_of(reported: &[Value]) -> Vec<&str> {
    reported.iter().map(|one| text(&one["rule"])).sorted().dedup().collect()
}

#[test]
fn the_list_names_every_rule_once_with_its_severity_and_summary() {
    let world = World::bare();
    let printed = world.ok(&["rules"]);
    let listed = world.json(&["rules"]);
    for rule in list(&listed["rules"]) {
        let name = text(&rule["name"]);
        let severity = text(&rule["severity"]);
        let summary = text(&rule["summary"]);
        assert!(["error", "warning", "note"].contains(&severity) && !summary.is_empty(), "{rule}");
        let line = printed.lines().find(|line| line.split_whitespace().next() == Some(name));
        has!(line.expect(name), severity, summary);
    }
    assert!(rule_names().iter().all_unique());
    has!(printed, "secret");
    lacks!(printed, "managed-dream", "hand-edit");
}

#[test]
fn one_rule_is_explained_alone() {
    let world = World::bare();
    let listed = world.json(&["rules"]);
    let secret = list(&listed["rules"]).iter().find(|rule| rule["name"] == "secret").unwrap();
    let explained = world.ok(&["rules", "secret"]);
    has!(explained, "secret", "error", text(&secret["summary"]));
    lacks!(explained, "session-name");
    assert_eq!(list(&world.json(&["rules", "secret"])["rules"]).len(), 1);
}

#[test]
fn an_unknown_rule_is_bad_usage_and_nothing_runs() {
    let world = faulty();
    let before = world.files(".claude");
    has!(world.fails(2, &["rules", "secrets"]), "secrets");
    for command in ["check", "dream"] {
        has!(world.fails(2, &[command, "--rule", "secret", "--rule", "no-such-rule"]), "no-such-rule");
    }
    assert_eq!(world.files(".claude"), before);
}

#[test]
fn check_runs_only_the_rules_that_are_named() {
    let world = faulty();
    let checked = world.json(&["check", "--rule", "secret", "--rule", "session-name"]);
    assert_eq!(rules_of(list(&checked["findings"])), ["secret", "session-name"]);
    let ran = world.run(&["check", "--rule", "session-name"]);
    assert_eq!(ran.code, 1);
    has!(ran.out, "1. rename");
    lacks!(ran.out, "bare.md", "deploy.md");
    world.ok(&["check", "--rule", "conflict"]);
}

#[test]
fn check_takes_a_trigger() {
    let world = World::new();
    world.write("aiwiki/CLAUDE.md", "Rules.\n");
    assert!(world.findings("session_file_missing").is_empty());
    let checked = world.json(&["check", "--trigger", "pre-compact"]);
    assert!(rules_of(list(&checked["findings"])).contains(&"session_file_missing"));
}

#[test]
fn a_dream_runs_only_the_rules_that_are_named_and_leaves_the_proposals_of_others_waiting() {
    let world = faulty();
    world.ok(&["dream", "--rule", "secret", "--rule", "session-name"]);
    assert_eq!(rules_of(&world.waiting()), ["secret", "session-name"]);
    let rename = world.id("rename");
    world.ok(&["dream", "--rule", "header-missing"]);
    assert_eq!(rules_of(&world.waiting()), ["header-missing", "secret", "session-name"]);
    assert_eq!(world.id("rename"), rename);

    // A rule that runs again withdraws what it no longer finds.
    world.put("bare.md", note("bare", "Quinces need a frost."));
    world.ok(&["dream", "--rule", "header-missing"]);
    assert_eq!(rules_of(&world.waiting()), ["secret", "session-name"]);
}

#[test]
fn a_dream_of_some_rules_marks_no_idea_as_triaged() {
    let world = World::new();
    world.write("ideas/hats.md", "Gnome hats, lol.\n");
    world.write("ideas/swap.md", "# Swap\n\nShare seed.\n");
    world.ok(&["dream", "--rule", "idea-sidenote"]);
    assert_eq!(rules_of(&world.waiting()), ["idea-sidenote"]);
    assert_eq!(rules_of(&world.dream()), ["idea-live", "idea-sidenote"]);
}

#[test]
fn a_dream_of_other_rules_does_not_forget_lost_text() {
    let world = World::with_notes(&[("a", &prose(1, 6)), ("b", &prose(2, 6))]);
    world.dream();
    world.remove(&format!("{MEMORY}/a.md"));
    world.ok(&["dream", "--rule", "secret"]);
    assert!(world.waiting().is_empty());
    assert_eq!(actions(&world.dream()), ["restore"]);
}

#[test]
fn the_manual_is_what_the_binary_prints() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md")).unwrap();
    assert!(
        manual == World::bare().ok(&["rules", "--markdown"]),
        "docs/rules.md is out of date. Write it again with `cargo run -- rules --markdown > docs/rules.md`."
    );
}
