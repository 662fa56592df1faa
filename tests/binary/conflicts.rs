use crate::support::*;

#[test]
fn a_number_a_value_or_a_negation_is_a_conflict_and_never_a_merge() {
    let pairs = [
        ("The scheduler polls the probes every 60 seconds.", "The scheduler polls the probes every 300 seconds."),
        ("Install the dashboard packages with `npm`.", "Install the dashboard packages with `pnpm`."),
        ("Water the pear row during frost.", "Do not water the pear row during frost."),
        ("The default branch for releases is main.", "The default branch for releases is trunk."),
    ];
    for (one, other) in pairs {
        let world = World::with_notes(&[("a", one), ("b", other)]);
        assert_eq!(actions(&world.dream()), ["resolve"], "{one}");
        has!(world.shown("resolve")["evidence"], one, other, " (20");
    }
}

#[test]
fn the_reviewer_keeps_either_or_both() {
    let world = World::with_notes(&[
        ("a", "The scheduler polls the probes every 60 seconds. Radios are costly."),
        ("b", "The scheduler polls the probes every 300 seconds."),
    ]);
    world.dream();
    let id = world.id("resolve");
    has!(world.fails(1, &["accept", &id]), "--keep");
    has!(world.ok(&["accept", "--all"]), "needs a choice");
    world.ok(&["amend", &id, "--keep", "b"]);
    has!(world.get("a.md"), "every 300 seconds. Radios are costly.");
    world.ok(&["undo"]);
    world.ok(&["amend", &id, "--keep", "a.md"]);
    lacks!(world.get("MEMORY.md"), "b.md");
    world.ok(&["undo"]);
    world.ok(&["amend", &id, "--keep", "both"]);
    assert!(world.dream().is_empty());
}

#[test]
fn an_index_says_a_class_is_gone_while_two_notes_teach_it() {
    let world = World::with_notes(&[
        ("a", "Register each tree in `TreeRegistry` at start."),
        ("b", "Look varieties up through `TreeRegistry`."),
    ]);
    world.append_to_index("\n## Rules\n- `TreeRegistry` was deleted; use the catalog.\n");
    assert_eq!(world.dream()[0]["targets"], serde_json::json!(["MEMORY.md", "a.md", "b.md"]));
}

#[test]
fn a_loaded_rule_that_an_unloaded_note_corrects() {
    let world =
        World::with_notes(&[("a", "Correction: `flush_pipes` must run after the pump stops, or it floods the shed.")]);
    world.append_to_index("\n## Rules\n- Always run `flush_pipes` while the pump is on.\n");
    assert_eq!(actions(&world.dream()), ["resolve"]);
}

#[test]
fn the_index_points_at_a_successor_and_the_chain_stays() {
    let world = World::with_notes(&[("old", "Probes use serial cables."), ("blank", "Figs split in rain.")]);
    world.put("old.md", world.get("old.md").replace("name: old", "name: old\nsuperseded_by: new"));
    world.put("blank.md", world.get("blank.md").replace("name: blank", "name: blank\nsuperseded_by: \"\""));
    world.put("new.md", note("new", "Readings arrive by radio."));
    world.settle();
    assert_eq!(world.get("MEMORY.md"), "# Memory\n\n- [new](new.md) — About new\n- [blank](blank.md) — about blank\n");
    has!(world.get("new.md"), "(old.md)");
    has!(world.get("old.md"), "serial");
}

#[test]
fn evidence_follows_its_line_when_the_note_grows() {
    let said = |seconds| format!("The `poll_probes` loop waits {seconds} seconds between readings of the orchard.");
    let world = World::with_notes(&[("a", &said(30)), ("b", &said(300))]);
    let line = |proposals: Vec<serde_json::Value>| proposals[0]["evidence"][0]["line"].as_u64().unwrap();
    let before = line(world.dream());
    ["a.md", "b.md"].iter().for_each(|name| world.put(name, world.get(name).replace("The `", "New.\n\nThe `")));
    assert_eq!(line(world.waiting()), before + 2);
}

#[test]
fn the_code_is_heard_on_a_name_and_a_rejection_outlasts_a_move_of_the_claim() {
    let world = World::with_notes(&[("a", "Register each tree in `TreeRegistry` at start.")]);
    let claim = "- **`TreeRegistry` DELETED** — the catalog holds all varieties\n- **Rows** — counted from the gate\n";
    world.append_to_index(&format!("\n## Trees\n{claim}"));
    has!(world.dream()[0]["evidence"], "no tracked code holds `TreeRegistry`");
    world.ok(&["reject", &world.id("resolve")]);
    world.strict_dream();
    world.accept("extract");
    assert!(world.dream().is_empty());
    assert_eq!(world.findings("conflict")[0]["path"], "trees.md");

    let world = World::with_notes(&[("a", "Register each tree in `TreeRegistry` at start."), ("b", "Figs split.")]);
    world.write("src/trees.rs", "struct TreeRegistry;\n");
    world.commit("Start");
    world.put("MEMORY.md", world.get("MEMORY.md").replace("about b", "`TreeRegistry` was deleted"));
    has!(world.dream()[0], "The code still has that name", "src/trees.rs");
    world.ok(&["amend", &world.id("resolve"), "--keep", "a.md"]);
    has!(world.get("MEMORY.md"), "- [b](b.md)\n");
}

#[test]
fn a_clause_that_is_not_in_dispute_stays() {
    let said = |rest| format!("The scheduler polls the soil probes in the north orchard every {rest}.");
    let world = World::with_notes(&[("a", &said("60 seconds, logging failures")), ("b", &said("300 seconds"))]);
    world.dream();
    world.ok(&["amend", &world.id("resolve"), "--keep", "b.md"]);
    has!(world.get("a.md"), said("300 seconds, logging failures"));
}

#[test]
fn a_rule_that_loses_leaves_no_stub_and_no_empty_heading() {
    let cases = [
        ("## Rules\n\n- Run `flush_pipes` while the pump is on.\n\n## Shed\n", "\n\n## Shed\n"),
        (
            "## Rules\n\n- Run `flush_pipes` while the pump is on; bolt the gate.\n",
            "\n\n## Rules\n\n- Bolt the gate.\n",
        ),
        (
            "## Rules\n\n- Close up at six (run `flush_pipes` with the pump on).\n",
            "\n\n## Rules\n\n- Close up at six.\n",
        ),
    ];
    for (rules, left) in cases {
        let world = World::with_notes(&[("a", "Correction: `flush_pipes` must run after the pump stops.")]);
        world.append_to_index(&format!("\n{rules}"));
        world.dream();
        world.ok(&["amend", &world.id("resolve"), "--keep", "a.md"]);
        assert_eq!(world.get("MEMORY.md"), format!("# Memory\n\n- [a](a.md) — about a{left}"));
    }
}

#[test]
fn a_remark_waits_for_the_end_of_a_wrapped_sentence() {
    let taught = "Register each tree in `TreeRegistry` and\n**then** water it.";
    let world = World::with_notes(&[("a", taught), ("b", "`TreeRegistry` was deleted.")]);
    world.dream();
    world.ok(&["amend", &world.id("resolve"), "--keep", "b.md"]);
    has!(world.get("a.md"), format!("{taught} (`TreeRegistry` no longer exists.)"));
}

#[test]
fn a_negation_in_the_index_is_a_conflict_only_in_the_same_words() {
    let world = World::with_notes(&[("labels", "A blank `loaf_weight` prints a grey dash on shelf tickets and tags.")]);
    let index = world.get("MEMORY.md");
    world
        .put("MEMORY.md", format!("{index}\n- A blank `loaf_weight` prints no grey dash on shelf tickets and tags.\n"));
    assert_eq!(world.findings("conflict").len(), 1);

    world.put("MEMORY.md", format!("{index}\n- A blank `loaf_weight` prints no grey dash on crate tickets here.\n"));
    assert_eq!(world.findings("conflict").len(), 0);
}

#[test]
fn two_empty_notes_with_a_placeholder_each_are_no_conflict() {
    let dream_with = |one: &str, other: &str| World::with_notes(&[("decisions", one), ("audits", other)]).dream();
    let [one, other] = ["Pendiente de primer registro completo", "Pendiente de primer examen completo"];
    assert_eq!(actions(&dream_with(one, other)), ["resolve"]);
    let [one, other] = ["(Pendiente de registro)", "(Pendiente de primera auditoria)"];
    assert_eq!(actions(&dream_with(one, other)), [""; 0]);
}

#[test]
fn two_notes_that_differ_in_a_link_to_a_related_one_are_no_conflict() {
    let beside = |line: &str| format!("Thick pots crack unless the kiln warms slowly through the night.\n\n- {line}");
    let conflicts = |one: &str, other: &str| {
        let [one, other] = [one, other].map(beside);
        let notes = [("pots", one.as_str()), ("jugs", &other), ("glaze", "It is blue."), ("clay", "It is red.")];
        World::with_notes(&notes).findings("conflict").len()
    };
    assert_eq!(conflicts("[more on the glaze](glaze.md)", "[more on the clay](clay.md)"), 0);
    assert_eq!(conflicts("Wipe off all the glaze first.", "Wipe off all the clay first."), 1);
}
