use crate::support::*;

const HANG: &str = "Scheduler tests hang on CI because the worker waits for the next watering slot. Call `freeze_time` before starting the worker.";
const FROZEN: &str = "On CI the scheduler tests hang, with the worker waiting for a watering slot. Freeze the clock with `freeze_time` first. It needs 2 processes to show.";

#[test]
fn a_paraphrase_in_a_store_of_two_is_merged_without_loss() {
    let world = World::with_notes(&[("hang", HANG), ("frozen", FROZEN)]);
    let finding = &world.findings("duplicate")[0];
    assert!(finding["score"].as_f64().unwrap() > 0.4 && finding["subject"].is_string());
    world.dream();
    let shown = world.shown("merge");
    assert_ne!(text(&shown["confidence"]), "high");
    assert_eq!(shown["lost"], serde_json::json!([]));
    has!(shown["evidence"], "watering slot");
    world.accept("merge");
    has!(world.get("frozen.md"), FROZEN, "Call `freeze_time` before starting the worker.");
    assert!(world.dream().is_empty());
}

#[test]
fn three_notes_on_one_fact_are_one_proposal_and_links_follow() {
    let more = format!("{HANG} It began in March.");
    let world =
        World::with_notes(&[("a", HANG), ("b", &more), ("c", HANG), ("d", "Releases: see [[a]] and [that](c.md).")]);
    let merge = &world.dream()[0];
    assert_eq!(
        (&merge["targets"][0], merge["targets"].as_array().unwrap().len(), &merge["confidence"]),
        (&"b.md".into(), 3, &"high".into())
    );
    world.accept("merge");
    has!(world.get("d.md"), "see [[b]] and [that](b.md).");
    assert_eq!(world.get("MEMORY.md"), "# Memory\n\n- [b](b.md) — about b\n- [d](d.md) — about d\n");
}

#[test]
fn the_same_words_in_swapped_roles_are_not_the_same_fact() {
    let (one, other) =
        ("- Setting the API key deletes the OAuth token.", "- Setting the OAuth token deletes the API key.");
    let world = World::with_notes(&[
        ("a", &format!("{one}\n{other}")),
        ("b", &format!("{HANG}\n{one}")),
        ("c", &format!("{HANG}\n{other}")),
    ]);
    world.dreams_of_no("revise");
    world.settle();
    has!(world.get("b.md"), one, other);
}

#[test]
fn japanese_is_compared_by_character_pairs() {
    let world = World::with_notes(&[
        ("a", "ポンプは冷えた状態で起動すると電流が大きくなる。"),
        ("b", "冷えた状態でポンプを起動すると電流が大きくなるので注意。"),
        ("c", "梅の剪定は夏に行う。"),
    ]);
    assert_eq!(world.findings("duplicate").len(), 1);
}

#[test]
fn a_shared_template_or_keyword_is_no_shared_cause() {
    let form = |name: &str, port| {
        format!(
            "The {name} service is deployed with the usual pipeline. It is owned by the platform team. The {name} service listens on port {port}."
        )
    };
    let world = World::with_notes(&[
        ("pump", &form("pump", 8001)),
        ("valve", &form("valve", 8002)),
        ("probe", &form("probe", 8003)),
        ("cache-keys", "The cache key is the lockfile hash."),
        ("cache-size", "Evict the cache when the disk passes a quota."),
    ]);
    assert_eq!(actions(&world.dream()), [""; 0]);
}

#[test]
fn dated_logs_merge_only_when_one_contains_the_other() {
    let world = World::with_notes(&[
        ("2026-05-01-yield", "The pear row yielded 40 kilos of fruit."),
        ("2026-05-08-yield", "The pear row yielded 55 kilos of fruit."),
        ("2026-05-02-ci", HANG),
        ("2026-05-03-ci", FROZEN),
    ]);
    assert!(world.dream().is_empty());
    world.put("2026-05-03-ci.md", note("2026-05-03-ci", &format!("{HANG} It is mended now.")));
    assert_eq!(world.dream().iter().filter(|proposal| proposal["action"] == "merge").count(), 1);
}

#[test]
fn a_line_said_twice_and_a_repeat_of_the_instructions_are_found() {
    let line = "- Drain the lowest row of pipes last in autumn.\n";
    let world = World::with_notes(&[("a", &format!("{line}- Plums ripen late.\n{line}"))]);
    world.write("CLAUDE.md", "# Rules\n\nEvery timestamp is stored in UTC with seconds.\n");
    world.append(&format!("{MEMORY}/MEMORY.md"), "- Every timestamp is stored in UTC with seconds.\n");
    let repeat = world.dream().into_iter().find(|proposal| proposal["rule"] == "repeats-instructions").unwrap();
    assert_eq!([&repeat["evidence"][0]["path"], &repeat["evidence"][1]["file"]], ["MEMORY.md", "CLAUDE.md"]);
    world.ok(&["accept", "--all"]);
    assert_eq!(world.get("a.md").matches(line).count(), 1);
    lacks!(world.get("MEMORY.md"), "UTC");
}

#[test]
fn architecture_stops_a_merge_across_clusters() {
    let world = World::new();
    for (name, cluster) in [("a", "testing"), ("b", "build")] {
        world.write(&format!("docs/learned/{name}.md"), format!("---\ncluster: {cluster}\n---\n{HANG}\n"));
    }
    world.write("docs/learned/c.md", "See [a](x/a.md).\n");
    assert_eq!(actions(&world.dream()), ["relink"]);
    world.write("docs/learned/c.md", "See [b](x/b.md).\n");
    has!(world.ok(&["dream"]), "1 stopped by the gate");
    has!(world.ok(&["report"]), "was dropped: architecture challenged it");
}

#[test]
fn text_without_a_heading_joins_the_section_that_speaks_of_the_same() {
    let long = format!("Notes on the shed.\n\n## Tests\n\n{HANG}\n\n## Figs\n\nThey split in rain.");
    let world = World::with_notes(&[("a", &long), ("b", &format!("{HANG} Mice chew hoses."))]);
    world.dream();
    world.accept("merge");
    has!(world.get("a.md"), format!("{HANG}\n\nMice chew hoses.\n\n## Figs"));
}

#[test]
fn a_note_that_disowns_itself_or_sets_itself_apart_is_not_merged() {
    let retold = format!("{HANG} Mice chew hoses.");
    let cases = [("Figs split.", true), ("SUPERSEDED by later work.", false), ("Distinct from [[ci-hang]].", false)];
    for (opening, is_merged) in cases {
        let world = World::with_notes(&[("ci-hang", &retold), ("other", &format!("{opening} {HANG}"))]);
        assert_eq!(actions(&world.dream()).contains(&"merge"), is_merged, "{opening}");
    }
}

#[test]
fn a_tracked_file_that_names_the_deleted_note_is_pointed_out() {
    let world = World::new();
    ["a", "b"].iter().for_each(|name| world.write(&format!("docs/learned/{name}.md"), HANG));
    world.write("src/clock.rs", "// See docs/learned/b.md.\n");
    world.commit("Start");
    world.dream();
    has!(world.ok(&["show", &world.id("merge")]), "Another file names b.md, and is not updated: src/clock.rs");
}
