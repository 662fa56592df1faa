use super::*;

#[test]
fn each_note_is_listed_with_its_type_age_findings_reach_and_reads() {
    let notes = orchard().json(&["notes"])["notes"].clone();
    let facts = |place: usize| ["path", "type", "written", "findings", "loads", "reads"].map(|key| &notes[place][key]);
    assert_eq!(json!(facts(1)), json!(["pump.md", "project", "2026-05-01", 0, "listed", 2]));
    assert_eq!(json!(facts(3)), json!(["stray.md", "project", "2026-05-01", 1, "unlisted", 0]));
    assert_eq!(notes[0]["loads"], "always");
    assert_eq!(notes[2]["backlinks"], json!(["MEMORY.md", "pump.md"]));
}

#[test]
fn a_search_ignores_case_and_wrapping_and_shows_no_secret() {
    let world = orchard();
    world.put("valve.md", format!("It runs at dusk with {}.\r\n", token()));
    let found = world.json(&["search", "Runs at dusk"]);
    let places = list(&found["matches"]).iter().map(|found| format!("{}:{}", text(&found["path"]), found["line"]));
    assert_eq!(places.collect::<Vec<_>>(), ["pump.md:8", "stray.md:8", "valve.md:1"]);
    lacks!(found, token());
    has!(world.ok(&["search", "(.*"]), "No note holds that");
    assert!(!world.has(NOTEBOOK));
}

#[test]
fn every_deed_waits_as_a_proposal_keeps_links_alive_and_is_undone_exactly_in_any_order() {
    let deeds: [&[&str]; 6] = [
        &["edit", "stray.md"],
        &["rename", "relay.md", "switch"],
        &["merge", "pump.md", "valve.md"],
        &["archive", "old.md"],
        &["delete", "older.md"],
        &["fix", "MEMORY.md", "--rule", "index-inline"],
    ];
    for seed in 0..3 {
        let mut world = orchard();
        world.set("VISUAL", "sed -i s/dusk/dawn/");
        world.put("old.md", note("old", "Figs split in rain."));
        world.put("older.md", note("older", "Quinces need a frost."));
        let start = world.notes();
        let mut ids = deeds.map(|deed| text(&world.json(&[&["note"], deed].concat())["taken"][0]).to_owned());
        assert!(world.notes() == start);
        has!(world.ok(&["show", &ids[4]]), "Lost", "Quinces need a frost");
        fastrand::Rng::with_seed(seed).shuffle(&mut ids);
        for id in &ids {
            world.ok(&["accept", id]);
            assert_eq!(links::newly_dead(&start, &world.notes()), [""; 0], "seed {seed}");
        }
        has!(world.get("stray.md"), "dawn");
        has!(world.get("pump.md"), "(switch.md)", "sticks in frost");
        has!(world.get("ladders.md"), "14 rungs");
        assert!(!world.has(&format!("{MEMORY}/old.md")) && world.holds(NOTEBOOK, "Figs split"));
        ids.iter().for_each(|_| drop(world.ok(&["undo"])));
        assert!(world.notes() == start, "seed {seed}");
    }
}

#[test]
fn a_deed_that_cannot_be_done_says_why_and_leaves_nothing_waiting() {
    let world = orchard();
    has!(world.fails(1, &["note", "delete", "MEMORY.md"]), "must stay");
    has!(world.fails(1, &["note", "rename", "pump.md", "Valve"]), "there already");
    has!(world.fails(1, &["note", "rename", "pump.md", "../../out"]), "not a path that may be written");
    has!(world.fails(1, &["note", "archive", "nothing.md"]), "no store has");
    has!(world.fails(1, &["note", "fix", "valve.md"]), "no rule finds fault");
    assert!(world.waiting().is_empty());
}

#[test]
fn an_edit_of_a_note_that_vanishes_meanwhile_is_not_lost() {
    let mut world = orchard();
    let file = world.path(&format!("{MEMORY}/valve.md"));
    world.editor(&format!("echo 'My rare words.' >> \"$1\"; rm {}", file.display()));
    world.run(&["note", "edit", "valve.md"]);
    assert!(!file.exists());
    assert!(world.holds("../tmp", "My rare words") || world.holds(NOTEBOOK, "My rare words"));
}
