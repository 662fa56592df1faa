use crate::support::*;

#[test]
fn the_demo_shows_what_the_engine_can_do() {
    let world = World::demo();
    let list = world.waiting().into_iter().map(|proposal| {
        format!(
            "{} {} {}: {}\n",
            proposal["kind"],
            proposal["action"],
            proposal["confidence"],
            text(&proposal["rationale"])
        )
    });
    insta::assert_snapshot!(list.collect::<String>());
    has!(world.fails(2, &["demo", "."]), "not empty");
    assert!(world.settle() <= 3);
}

#[test]
fn check_groups_its_report_and_writes_nothing() {
    let world = World::demo();
    std::fs::remove_dir_all(world.path(".claude/.dreamwalk")).unwrap();
    let before = world.files(".");
    let ran = world.run(&["check", "--kind", "memory"]);
    let places = ["Format violations", "Stale content", "Duplicates", "Rename candidates", "Proposed actions\n  1. "]
        .map(|title| ran.out.find(title).unwrap());
    assert!(places.is_sorted() && ran.code == 1, "{ran:?}");
    assert_eq!(world.files("."), before);
}

#[test]
fn json_has_the_promised_keys() {
    let world = World::demo();
    let keys = |value: &serde_json::Value, names: &str| {
        names.split(' ').for_each(|name| assert!(!value[name].is_null(), "{name} in {value}"))
    };
    let shown = world.shown("rename");
    keys(&shown, "id dream store kind action targets confidence rationale state evidence stances changes lost");
    keys(&shown["stances"][0], "angle stance reason");
    keys(&shown["changes"][0], "path op diff");
    keys(&world.findings("citation-moved")[0], "store rule severity path line message subject suggestion");
    for args in
        [&["dream"][..], &["status"], &["report"], &["accept", text(&shown["id"])], &["undo"], &["log"], &["gc"]]
    {
        world.json(args);
    }
}

#[test]
fn errors_name_the_next_step_with_the_right_status() {
    let mut world = World::demo();
    has!(world.fails(2, &[]), "needs a terminal", "`list`");
    has!(world.fails(1, &["show", "zzz"]), "dreamwalk list");
    has!(world.fails(2, &["list", "--store", "nowhere"]), "nowhere");
    world.fails(2, &["accept"]);
    world.write(SETTINGS, "colour = 1");
    has!(world.fails(2, &["dream"]), "config.toml", "colour");
    world.set("DREAMWALK_NOW", "noon");
    has!(world.fails(2, &["list"]), "DREAMWALK_NOW");
}

#[test]
fn completions_and_the_man_page_come_from_the_binary() {
    let world = World::bare();
    has!(world.ok(&["completions", "bash"]), "--everywhere");
    has!(world.ok(&["man"]), ".TH dreamwalk", ".SS amend", ".SS skill install", r"\-\-without", "Exit status");
}

#[test]
fn output_that_cannot_be_written_is_a_failure() {
    let world = World::demo();
    for args in [&["report"][..], &["list", "--json"], &["brief"], &["--help"]] {
        let ran =
            world.command(BINARY).args(args).stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(ran.status.code(), Some(2), "{args:?}");
        has!(String::from_utf8_lossy(&ran.stderr), "cannot write its output");
    }
}

#[test]
fn a_mistake_in_the_arguments_is_json_if_json_was_asked_for() {
    let ran = World::new().run(&["--json", "list", "--colour"]);
    has!(serde_json::from_str::<serde_json::Value>(&ran.out).unwrap()["error"], "--colour");
}
