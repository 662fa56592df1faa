use crate::support::*;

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
    has!(world.get("a.md"), one, other);
    lacks!(world.get("b.md"), other);
    lacks!(world.get("c.md"), one);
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
    world.append_to_index("- Every timestamp is stored in UTC with seconds.\n");
    let tidy = world.dream().into_iter().find(|proposal| proposal["rule"] == "tidy").unwrap();
    let repeat = list(&tidy["evidence"]).windows(2).find(|pair| text(&pair[0]["text"]).contains("UTC")).unwrap();
    assert_eq!([&repeat[0]["path"], &repeat[1]["file"]], ["MEMORY.md", "CLAUDE.md"]);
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
fn a_note_that_disowns_itself_or_sets_itself_apart_is_not_merged() {
    let retold = format!("{HANG} Mice chew hoses.");
    let cases = [("Figs split.", true), ("SUPERSEDED by later work.", false), ("Distinct from [[ci-hang]].", false)];
    for (opening, is_merged) in cases {
        let world = World::with_notes(&[("ci-hang", &retold), ("other", &format!("{opening} {HANG}"))]);
        assert_eq!(actions(&world.dream()).contains(&"merge"), is_merged, "{opening}");
    }
}

#[test]
fn a_note_that_a_tracked_file_names_survives_or_else_the_file_is_pointed_out() {
    let world = World::new();
    ["a", "b"].iter().for_each(|name| world.write(&format!("docs/learned/{name}.md"), HANG));
    world.write("src/clock.rs", "// See docs/learned/b.md.\n");
    world.commit("Start");
    world.dream();
    let shown = world.ok(&["show", &world.id("merge")]);
    has!(shown, "b.md already says all that is in a.md");
    lacks!(shown, "Another file");

    world.write("src/timer.rs", "// See docs/learned/a.md.\n");
    world.commit("Add a timer");
    world.dream();
    has!(world.ok(&["show", &world.id("merge")]), "Another file names b.md, and is not updated: src/clock.rs");
}

#[test]
fn a_small_change_in_one_sentence_is_a_choice_whatever_the_words() {
    let pairs = [
        ("Prune in May.", "It is a mistake to prune in May."),
        ("The gate stays locked.", "The gate stays unlocked."),
        ("Prefer drip lines over sprinklers.", "Prefer sprinklers over drip lines."),
        ("You must flush first.", "You may flush first."),
        ("Keep pressure < limit.", "Keep pressure > limit."),
        ("Run `valve -o`.", "Run `valve -O`."),
        ("Mulch: straw.", "Mulch: bark."),
        ("Water at noon.", "~~Water at noon.~~"),
        ("On arrose le soir.", "On n'arrose jamais le soir."),
        ("夜间可以浇水。", "夜间别浇水。"),
    ];
    for (one, other) in pairs {
        let world = World::with_notes(&[("a", &format!("{one}\n\n{HANG}")), ("b", &format!("{other}\n\n{HANG}"))]);
        assert_eq!(actions(&world.dream()), ["resolve"], "{one}");
    }
}

#[test]
fn the_same_text_is_not_merged_if_what_stands_around_it_differs() {
    let list = "- Spray the plums in full bloom\n- Burn cuttings beside the shed";
    let pairs = [
        ("## Toegestaan\n", "## Verboden\n"),
        ("", "Nooit:\n"),
        ("", "## Don't\n"),
        ("Yes.\n\n", "No.\n\n"),
        ("[m]: https://example.test/a\n\n", "[m]: https://example.test/b\n\n"),
    ];
    for (one, other) in pairs {
        let world = World::with_notes(&[("a", &format!("{one}{list}")), ("b", &format!("{other}{list}"))]);
        assert!(world.dream().is_empty(), "{other}");
    }
    let world = World::with_notes(&[("a", list), ("b", list)]);
    world.put("a.md", world.get("a.md").replace("About a", "Dit mag in april"));
    world.put("b.md", world.get("b.md").replace("About b", "Dit mag niet in april"));
    assert_eq!(actions(&world.dream()), ["resolve"]);
}

#[test]
fn a_readme_or_a_marker_is_never_merged_into_a_note() {
    for (name, opening) in [("README", ""), ("old", "Ersetzt durch [[a]]. ")] {
        let world = World::with_notes(&[("a", HANG), (name, &format!("{opening}{HANG}"))]);
        assert!(!actions(&world.dream()).contains(&"merge"), "{name}");
    }
}

#[test]
fn the_real_name_survives_whichever_side_of_a_sync_conflict_wins() {
    let world = World::with_notes(&[("pump", "Prime the pump before dawn. Its belt squeals.")]);
    world.put("pump 2.md", note("pump", "Prime the pump after dawn. Spares are in the loft."));
    world.dream();
    world.ok(&["amend", &world.id("resolve"), "--keep", "pump 2.md"]);
    has!(world.get("pump.md"), "Prime the pump after dawn. Its belt squeals.", "Spares are in the loft.");
    assert!(world.dream().is_empty());
}

#[test]
fn the_opposite_of_an_instruction_is_no_repeat_of_it() {
    let world = World::with_notes(&[("a", "Water young pear trees at noon.")]);
    world.write("CLAUDE.md", "Seldom water young pear trees at noon.\n");
    assert!(world.dream().is_empty());
}

#[test]
fn a_merge_that_would_paste_a_dozen_sentences_under_a_note_is_only_reported() {
    let with_sentences = |sentences: usize| {
        let original = prose(7, sentences);
        let retold = original.replace("The ", "Each ").replace(" near the ", " quietly beside that old ");
        World::with_notes(&[("starter", &original), ("leaven", &retold)])
    };
    assert_eq!(actions(&with_sentences(6).strict_dream()), ["merge"]);

    let long = with_sentences(14);
    long.dreams_of_no("merge");
    assert_eq!(long.findings("duplicate").len(), 1);
}

#[test]
fn copies_that_subagents_each_read_by_path_are_neither_merged_nor_listed() {
    let world = World::with_notes(&[("pump", "The pump draws 4 amps.")]);
    for agent in ["tester", "reviewer"] {
        world.put(&format!("{agent}.md"), note(agent, &prose(1, 4)));
        world.write(&format!(".claude/agents/{agent}.md"), format!("Read `.claude/memory/{agent}.md` first.\n"));
    }
    assert_eq!(actions(&world.dream()), ["merge"]);
    world.commit("Give each agent its notes");
    assert!(world.dream().is_empty());
}

#[test]
fn a_list_of_notes_is_no_duplicate_of_one_that_it_lists() {
    let row = |name: &str| format!("| scheduler tests hang worker watering slot {name} | [{name}]({name}.md) |\n");
    let list = format!("| Keywords | File |\n|---|---|\n{}", ["hang", "pump", "rain"].map(row).concat());
    let world = World::with_notes(&[("hang", HANG), ("pump", "It leaks."), ("rain", "It is rare."), ("topics", &list)]);
    assert_eq!(world.findings("duplicate").len(), 0);
    world.put("topics.md", note("topics", &list.replace("](", " ").replace(".md)", "")));
    assert_eq!(world.findings("duplicate").len(), 1);
}
