use serde_json::Value;

use crate::support::*;

const DRAIN: &str = "- Drain the lowest row of pipes last in autumn.\n";
const OIL: &str = "- Oil the shears before every pruning day.\n";

/// Two notes that each repeat a line, and one that the index lacks, which is no cosmetic fault.
fn untidy_by_one_rule() -> World {
    let world = World::with_notes(&[
        ("pipes", &format!("{DRAIN}- Plums ripen late.\n{DRAIN}")),
        ("shears", &format!("{OIL}- The ladder is in the barn.\n{OIL}")),
    ]);
    world.put("wasps.md", note("wasps", "Wasps nest under the roof of the shed."));
    world
}

fn untidy_by_two_rules() -> World {
    let world = untidy_by_one_rule();
    world.add_note("units", "Give every weight in kilograms.");
    world.put("units.md", world.get("units.md").replace("type: project", "type: preference"));
    world
}

fn rules(proposals: &[Value]) -> Vec<&str> {
    proposals.iter().map(|proposal| text(&proposal["rule"])).collect()
}

#[test]
fn cosmetic_fixes_of_two_rules_share_the_last_proposal_and_are_accepted_together() {
    let world = untidy_by_two_rules();
    let dream = world.dream();
    assert_eq!(rules(&dream), ["index-unlisted", "tidy"]);
    has!(dream[1]["rationale"], "3 small changes");
    world.ok(&["accept", text(&dream[1]["id"])]);
    assert_eq!([world.get("pipes.md").matches(DRAIN).count(), world.get("shears.md").matches(OIL).count()], [1, 1]);
    has!(world.get("units.md"), "type: feedback");
    assert_eq!(rules(&world.dream()), ["index-unlisted"]);
}

#[test]
fn cosmetic_fixes_of_one_rule_keep_its_name() {
    let dream = untidy_by_one_rule().dream();
    assert_eq!(rules(&dream), ["index-unlisted", "repeated-line"]);
    assert_eq!(dream[1]["targets"], serde_json::json!(["pipes.md", "shears.md"]));
}

#[test]
fn never_this_rule_keeps_cosmetic_fixes_away_even_new_ones() {
    let world = untidy_by_two_rules();
    let before = world.notes();
    world.ok(&["reject", text(&world.dream()[1]["id"]), "--never", "rule"]);
    assert_eq!(world.notes(), before);
    assert_eq!(rules(&world.dream()), ["index-unlisted"]);

    let line = "- Close the north gate against the deer.\n";
    world.add_note("gate", &format!("{line}- Its hinge squeaks.\n{line}"));
    assert_eq!(world.findings("repeated-line").len(), 3);
    assert_eq!(rules(&world.dream()), ["index-unlisted"]);
}

#[test]
fn a_subagents_cosmetic_fixes_wait_to_be_asked_for() {
    let world = World::new();
    world.write(".claude/agent-memory/tester/MEMORY.md", "- [Pipes](pipes.md) — when to drain them\n");
    world.write(".claude/agent-memory/tester/pipes.md", DRAIN);
    assert!(world.dream().is_empty());
    assert_eq!(world.findings("header-missing").len(), 1);
    world.ok(&["dream", "--strict"]);
    assert_eq!(rules(&world.waiting()), ["header-missing"]);
}

#[test]
fn a_store_that_is_kept_without_headers_gets_them_only_when_asked() {
    let world = World::new();
    let names = ["pipes", "pumps", "tanks", "taps", "wells"];
    for name in names {
        world.put(&format!("{name}.md"), format!("Look after the {name}.\n"));
    }
    world.put("MEMORY.md", names.map(|name| format!("- [{name}]({name}.md) — how to keep the {name}\n")).concat());
    assert!(world.dream().is_empty());
    assert_eq!(world.findings("header-missing").len(), names.len());
    world.ok(&["dream", "--strict"]);
    assert_eq!(rules(&world.waiting()), ["header-missing"]);
}
