use crate::support::*;

fn entries(count: usize, hook: &str) -> World {
    let world = World::new();
    (0..count).for_each(|n| world.put(&format!("n{n}.md"), note(&format!("n{n}"), &prose(n as u64, 1))));
    world.put("MEMORY.md", (0..count).map(|n| format!("- [N{n:03}](n{n}.md) — {hook}\n")).collect::<String>());
    world
}

#[test]
fn a_healthy_store_gives_no_proposal_and_no_dream() {
    let world = entries(60, "fine");
    has!(world.ok(&["dream"]), "Running memory consolidation (dream).", "Nothing to propose");
    assert!(!world.has(&format!("{NOTEBOOK}/dreams")));
    world.ok(&["check"]);
}

#[test]
fn repair_fills_a_header_from_the_note_in_the_stores_dialect() {
    let world = World::with_notes(&[("a", "Plums ripen late."), ("b", "Pears keep well."), ("c", "x")]);
    world.put("c.md", "# Valves\n\nThe valves latch when they are pulsed.\n");
    world.put("b.md", note("b", "Pears keep well.").replace("name: b", "name: \"\""));
    world.put("MEMORY.md", "- [a](a.md)\n- [b](b.md)\n- [c](c.md)\n");
    world.settle();
    assert_eq!(
        world.get("c.md"),
        "---\nname: c\ndescription: The valves latch when they are pulsed.\nmetadata:\n  type: project\n---\n\n# Valves\n\nThe valves latch when they are pulsed.\n"
    );
    assert_eq!(world.get("b.md"), note("b", "Pears keep well."));
}

#[test]
fn quoting_keeps_every_other_byte() {
    let world = World::with_notes(&[("a", "x")]);
    let written = "\u{feff}---\r\nname: a\r\ndescription: Fix: see PR #762\r\ntype: user\r\ncustom: [1,  2]\r\n---\r\nPlums ripen late.";
    world.put("a.md", written);
    world.dream();
    world.accept("repair");
    assert_eq!(world.get("a.md"), written.replace("Fix: see PR #762", "\"Fix: see PR #762\""));
}

#[test]
fn an_extra_type_is_dialect_only_when_it_is_widely_used() {
    let world = entries(6, "fine");
    (0..4).for_each(|n| world.put(&format!("n{n}.md"), world.get(&format!("n{n}.md")).replace("project", "decision")));
    world.put("n5.md", world.get("n5.md").replace("project", "preference"));
    assert_eq!(world.dream()[0]["targets"], serde_json::json!(["n5.md"]));
    world.accept("repair");
    has!(world.get("n5.md"), "  type: feedback\n");
}

#[test]
fn facts_move_out_word_for_word_and_rules_stay() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    let facts = "- The pump draws 4 amps\n  when it starts cold\n\n| Row | Valve |\n|---|---|\n| pears | V2 |\n";
    world.append_to_index(&format!("\n## Hardware\n- Never open two valves at once.\n{facts}"));
    world.strict_dream();
    let shown = world.shown("extract");
    has!(shown["notices"], "stops loading");
    assert_eq!(shown["lost"], serde_json::json!([]));
    world.accept("extract");
    has!(world.get("hardware.md"), facts);
    has!(world.get("MEMORY.md"), "## Hardware\n- Never open two valves at once.\n- [Hardware](hardware.md) — ");
    assert!(world.dream().is_empty());
}

#[test]
fn one_unlisted_note_and_one_dead_pointer_change_two_lines() {
    let world = World::with_notes(&[("a", "Plums ripen late."), ("b", "Pears keep well.")]);
    world.put("MEMORY.md", "# Mine\n\n## Fruit\n- [A](a.md) -- my own hook\n- [Gone](gone.md) -- lost\n\n```\n- [Example](example.md)\n```\n");
    world
        .dream()
        .iter()
        .filter(|proposal| proposal["action"] == "reindex")
        .for_each(|proposal| drop(world.ok(&["accept", text(&proposal["id"])])));
    assert_eq!(
        world.get("MEMORY.md"),
        "# Mine\n\n## Fruit\n- [A](a.md) -- my own hook\n- [b](b.md) -- About b\n\n```\n- [Example](example.md)\n```\n"
    );
}

#[test]
fn a_repeated_line_goes_and_a_dead_hook_that_is_a_rule_keeps_its_words() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    let account = prose(1, 5).replace('\n', " ");
    world.append_to_index(&format!("- [a](a.md) — about a\n- [Gone](feedback_gone.md) — {account}\n"));
    world.settle();
    assert_eq!(world.get("MEMORY.md").matches("(a.md)").count(), 1);
    assert!(world.holds(MEMORY, account.trim()));
}

#[test]
fn an_index_of_221_lines_is_made_to_fit_with_every_note_reachable() {
    let world = entries(221, "hook");
    world.put("extra.md", note("extra", "Quinces need a frost."));
    has!(world.findings("index-overflow")[0]["message"], "21 lines", "n200.md", "n220.md");
    assert_eq!(actions(&world.dream()), ["reindex"]);
    world.accept("reindex");
    let (top, second) = (world.get("MEMORY.md"), world.get("index-more-notes.md"));
    assert!(top.lines().count() < 180);
    has!(top, "(index-more-notes.md)");
    (0..221).for_each(|n| has!(top.clone() + &second, format!("- [N{n:03}](n{n}.md) — hook\n")));
    has!(top + &second, "(extra.md)");
    assert!(world.dream().is_empty());
}

#[test]
fn the_limit_counts_utf16_units_and_warns_from_nine_tenths() {
    let cut = |letter: &str| entries(146, &letter.repeat(330)).findings("index-overflow")[0]["line"].as_u64().unwrap();
    assert_eq!((cut("a"), cut("語"), cut("🌱")), (72, 72, 37));
    assert!(entries(179, "x").findings("index-nearly-full").is_empty());
    assert_eq!(entries(180, "x").findings("index-nearly-full").len(), 1);
}

#[test]
fn rules_leave_only_when_nothing_else_would_make_it_fit() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    let rules: String = (0..260).map(|n| format!("- Never forget: {}", prose(n, 1))).collect();
    world.append_to_index(&format!("\n## Rules\n{rules}"));
    world.settle();
    assert!(world.findings("index-overflow").is_empty());
    assert!(rules.lines().all(|rule| world.holds(MEMORY, rule)));
}

#[test]
fn an_archive_index_gets_one_link() {
    let world = entries(30, "old");
    world.put("MEMORY-archive.md", world.get("MEMORY.md"));
    world.put("MEMORY.md", "# Memory\n");
    world.settle();
    assert_eq!(world.get("MEMORY.md").matches("](").count(), 1);
}

#[test]
fn a_session_note_gets_its_topics_name_and_every_link_follows() {
    let old = "session_2026_05_02_pump_relay";
    let world = World::with_notes(&[
        (old, "The relay chattered."),
        ("b", &format!("See [[{old}]] and [it]({old}.md#top), not `[[{old}]]`.")),
    ]);
    world.put("b.md", world.get("b.md").replace("name: b", &format!("name: b\nrelates_to: [{old}.md]")));
    world.dream();
    assert_eq!(world.shown("rename")["changes"][0]["op"], "move");
    world.accept("rename");
    has!(
        world.get("b.md"),
        "relates_to: [pump_relay.md]",
        "See [[pump_relay]] and [it](pump_relay.md#top)",
        format!("`[[{old}]]`")
    );
    has!(world.get("MEMORY.md"), "(pump_relay.md)");
}

#[test]
fn a_store_of_dated_notes_is_a_log() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    (1..=31).for_each(|day| {
        world.put(
            &format!("session-2026-01-{day:02}-work.md"),
            note(&format!("s{day}"), &format!("{}\n## TODO\n\n- water row {day}", prose(day, 2))),
        )
    });
    assert!(world.dream().is_empty());
    assert_eq!(world.findings("dated-log").len(), 1);
}

#[test]
fn old_open_work_is_dated_or_removed_but_never_deleted_for_age() {
    let dated = |day: &str| {
        note("a", "Plums ripen late.\n\n## Next steps\n\n- Buy nets\n\n## Next.js\n\nNot used.")
            .replace("name: a", &format!("name: a\nmodified: {day}"))
    };
    let world = World::with_notes(&[("a", "x")]);
    world.put("a.md", dated("2026-05-18"));
    assert!(world.dream().is_empty());
    world.put("a.md", dated("2026-05-17"));
    assert_eq!(actions(&world.dream()), ["revise"]);
    world.accept("revise");
    has!(world.get("a.md"), "## Next steps (as of 2026-05-17; may be done)\n\n- Buy nets");
    world.ok(&["undo"]);
    world.ok(&["amend", &world.id("revise"), "--action", "prune"]);
    has!(world.get("a.md"), "Plums ripen late.\n\n## Next.js");
}

#[test]
fn an_old_status_that_shows_its_date_is_only_reported() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    world.put("MEMORY.md", "- [Nets](a.md) — in progress since 2026-03-01\n");
    assert!(world.dream().is_empty());
    assert_eq!(world.findings("stale-work").len(), 1);
}

#[test]
fn index_text_that_a_note_holds_is_merged_away() {
    let world = World::with_notes(&[("a", "The pump draws 4 amps when it starts cold.")]);
    world.append_to_index("- The pump draws 4 amps when it starts cold.\n");
    assert_eq!(actions(&world.dream()), ["merge"]);
    world.accept("merge");
    assert_eq!(world.get("MEMORY.md"), "# Memory\n\n- [a](a.md) — about a\n");
}

#[test]
fn a_signpost_is_not_listed_and_each_dated_entry_keeps_its_lines() {
    let result = "Grep found no stray valve handles anywhere in the shed.";
    let world =
        World::with_notes(&[("audit", &format!("Checked 2026-03-01.\n{result}\n\nAgain 2026-04-01.\n{result}"))]);
    world.put("old.md", note("old", "This file has been split into audit.md and others."));
    assert!(world.dream().is_empty());
}

#[test]
fn an_index_line_that_only_names_a_merged_note_goes_with_it() {
    let world = World::with_notes(&[("pump", "Air stalls the pump intake."), ("pumps", "Air stalls the pump intake.")]);
    world.put("MEMORY.md", "- [pump](pump.md)\n- pumps.md\n");
    world.dream();
    world.accept("merge");
    assert_eq!(world.get("MEMORY.md"), "- [pump](pump.md)\n");
}

#[test]
fn a_deprecated_note_is_not_listed_and_one_short_line_is_not_extracted() {
    let world = World::with_notes(&[("figs", "Figs split in rain.")]);
    world.put("old.md", note("old", "# DEPRECATED — see figs.md\n\nLook there instead."));
    world.append_to_index("\n## Shed\n- The pump fuse sits behind the tank.\n");
    assert_eq!(actions(&world.dream()), [""; 0]);
    assert_eq!(world.findings("index-inline")[0]["severity"], "note");
}

#[test]
fn making_room_is_stated_and_spares_pinned_lines() {
    let notes: Vec<_> = (0..200).map(|n| (format!("n{n}"), prose(n, 1))).collect();
    let world = World::with_notes(&notes[..198].iter().map(|(name, body)| (&**name, &**body)).collect::<Vec<_>>());
    world.put("MEMORY.md", world.get("MEMORY.md").replace("[n0]", "[** START HERE ** n0]"));
    world.put("new.md", note("new", &notes[199].1));
    world.dream();
    has!(world.ok(&["show", &world.id("reindex")]), "lines would stop loading at start: “n1 — about n1”");
    assert_eq!(world.shown("reindex")["confidence"], "med");
    world.accept("reindex");
    has!(world.get("MEMORY.md"), "START HERE", "(new.md)");
    lacks!(world.get("MEMORY.md"), "(n1.md)");
}

#[test]
fn a_short_overview_and_what_explains_a_rule_stay_in_the_index() {
    let world = World::with_notes(&[("figs", "Figs split in rain.")]);
    let overview = "## Overview\n- Orchard waters 40 rows of trees.\n- It is written in Python.\n";
    let rule = "## Redraw\n- `was_resized()` alone draws nothing.\n- Always call `mark_dirty` after `was_resized()`.\n\
        - `mark_dirty` forces the next paint.\n";
    world.append_to_index(&format!("\n{overview}\n{rule}"));
    assert_eq!(actions(&world.dream()), [""; 0]);
}
