//! Deciding on stale claims: one proposal a note, its members and choices, and the archive.

use crate::support::terminal::Walk;
use crate::support::*;

const PUMP: &str = "def start_pump(bed):\n    bed.soak(20)\n\ndef stop_pump(bed):\n    bed.drain(5)\n";

/// Two functions are renamed, and two classes are deleted.
fn drifted() -> World {
    let world = World::new();
    world.write(".gitignore", ".claude/\n");
    world.write("pump.py", PUMP);
    world.write("gauges.py", "class RainGauge: pass\nclass WindGauge: pass\nclass SunGauge: pass\n");
    world.commit("Start");
    world.write("pump.py", PUMP.replace("start_pump", "begin_soak").replace("stop_pump", "end_soak"));
    world.write("gauges.py", "class SunGauge: pass\n");
    world.commit("Simplify");
    world
}

const ROWS: &str = "- `RainGauge`: by the shed\n- `WindGauge`: on the roof\n- `SunGauge`: on the wall";

#[test]
fn a_note_has_one_proposal_and_any_of_its_claims_can_be_left_out() {
    let claims = ["start_pump", "stop_pump", "RainGauge", "WindGauge"];
    for left_out in claims {
        let world = drifted();
        world.write_notes(&[("a", &format!("Call `start_pump` and then `stop_pump`.\n\n{ROWS}"))]);
        assert_eq!(actions(&world.dream()), ["revise"]);
        lacks!(world.ok(&["amend", &world.id("revise"), "--without", left_out]), "left out");
        let kept: Vec<_> = claims.into_iter().filter(|claim| world.get("a.md").contains(claim)).collect();
        assert_eq!(kept, [left_out]);
        assert!(world.dream().is_empty());
    }
}

#[test]
fn hooks_with_the_same_name_are_corrected_in_any_order() {
    for order in [[0, 1], [1, 0]] {
        let world = drifted();
        world.write_notes(&[("dawn", "Figs drink early."), ("dusk", "Pears drink late.")]);
        world.put("MEMORY.md", "- [Dawn](dawn.md) — `start_pump`\n- [Dusk](dusk.md) — `start_pump`\n");
        let dream = world.dream();
        for place in order {
            world.ok(&["accept", text(&dream[place]["id"])]);
        }
        assert_eq!(world.get("MEMORY.md").matches("`begin_soak`").count(), 2);
    }
}

#[test]
fn accept_all_mends_what_is_sure_and_passes_the_rest_by() {
    let world = drifted();
    world.write_notes(&[("a", "Beds are wet. Call `start_pump` first. Then read `RainGauge` twice. Go home.")]);
    assert_eq!(actions(&world.dream()), ["repair"]);
    world.ok(&["accept", "--all"]);
    has!(world.get("a.md"), "Call `begin_soak` first. Then read `RainGauge` twice.");

    assert_eq!(actions(&world.dream()), ["resolve"]);
    has!(world.ok(&["accept", "--all"]), "needs a choice");
    let id = world.id("resolve");
    has!(
        world.fails(1, &["accept", &id]),
        "`--action prune`, `--action revise`, `--action archive`, `--action keep` or `--edit`"
    );
    world.ok(&["amend", &id, "--action", "prune"]);
    has!(world.get("a.md"), "Beds are wet. Call `begin_soak` first. Go home.\n");
}

#[test]
fn a_choice_settles_the_open_claims_along_with_the_sure_ones() {
    let world = drifted();
    world.write_notes(&[("a", "Call `start_pump` unless `RainGauge` is wet. Read `WindGauge` daily. Go home.")]);
    world.dream();
    let id = world.id("repair");
    world.ok(&["amend", &id, "--action", "revise"]);
    has!(world.get("a.md"), "Call `begin_soak` unless `RainGauge` (removed in ", "`WindGauge` (removed in ");
    assert!(world.dream().is_empty());

    world.ok(&["undo"]);
    world.ok(&["amend", &id, "--action", "prune"]);
    has!(world.get("a.md"), "Call `begin_soak` unless `RainGauge` is wet. Go home.\n");
}

#[test]
fn the_editor_opens_at_the_stale_line() {
    let mut world = drifted();
    world.write_notes(&[("a", "Beds are wet.\n\nRead `RainGauge` twice.")]);
    world.program("vim", r#"sed -i "${1#+}s/RainGauge/SunGauge/" "$2""#);
    world.set("EDITOR", "vim");
    world.dream();
    world.ok(&["amend", &world.id("resolve"), "--edit"]);
    has!(world.get("a.md"), "Read `SunGauge` twice.");
}

#[test]
fn the_walk_shows_the_hunk_and_takes_a_choice() {
    let world = drifted();
    world.write_notes(&[("a", "Beds are wet. Read `RainGauge` twice.")]);
    world.dream();
    let mut walk = Walk::open(&world, 120, 40, &[]);
    walk.press("o", "-class RainGauge: pass");
    walk.press("qa", "Choose a fix");
    walk.press("\t", "● prune: remove the sentence");
    walk.press("\r", "Amended prune a");
    has!(world.get("a.md"), "Beds are wet.\n");
}

#[test]
fn what_always_loads_comes_first_then_orders_then_descriptions() {
    let world = drifted();
    world.write_notes(&[
        ("body", "Figs drink through `start_pump`."),
        ("described", "Plums are thirsty."),
        ("hooked", "Pears are shy."),
        ("order", "Always call `start_pump` before noon."),
    ]);
    world.put("described.md", world.get("described.md").replace("About described", "What start_pump does"));
    world.put("MEMORY.md", world.get("MEMORY.md").replace("(hooked.md)", "(hooked.md) `start_pump`"));
    let targets: Vec<_> = world.dream().iter().map(|proposal| proposal["targets"][0].clone()).collect();
    assert_eq!(targets, ["hooked.md", "order.md", "described.md", "body.md"]);
}

#[test]
fn an_archived_note_outlives_gc_and_a_namesake() {
    let mut world = drifted();
    let first = "`RainGauge` tips at five millimetres.";
    for body in [first, "`WindGauge` spins both ways."] {
        world.write_notes(&[("gauge", body), ("figs", "Figs drink early.")]);
        world.dream();
        has!(world.ok(&["accept", &world.id("archive")]), "is kept as");
    }
    lacks!(world.get("MEMORY.md"), "gauge");
    world.ok(&["undo"]);
    has!(world.get("gauge.md"), "spins");
    world.accept("archive");

    world.set("DREAMWALK_NOW", "2030-01-01T00:00:00Z");
    world.ok(&["gc"]);
    assert_eq!(world.files(".claude/.dreamwalk/memory/archive").len(), 2);
    assert_eq!(world.read(".claude/.dreamwalk/memory/archive/gauge.md"), note("gauge", first));
    assert!(!world.path(".claude/memory/gauge.md").exists());
    assert!(world.dream().is_empty());
}

#[test]
fn a_note_with_windows_line_ends_and_a_bom_is_mended_like_a_clean_one() {
    let body = format!("Call `start_pump` first.\n\n## Gauges\n\n{ROWS}\n\n## Roof\n\n- `WindGauge`");
    let as_saved = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let [clean, saved] = [note("a", &body), as_saved(note("a", &body))].map(|text| {
        let world = drifted();
        world.write_notes(&[("a", "x")]);
        world.put("a.md", text);
        assert_eq!(world.settle(), 1);
        world.get("a.md")
    });
    assert_eq!(clean, note("a", "Call `begin_soak` first.\n\n## Gauges\n\n- `SunGauge`: on the wall"));
    assert_eq!(saved, as_saved(clean));
}

#[test]
fn a_name_that_lives_on_in_another_form_is_not_dead() {
    let world = World::new();
    world.write("schema.sql", "CREATE TABLE bed_moisture (id int);\n");
    world.write("run.sh", "curl $PUMP_HOST\n");
    world.write("old.py", "def read_probe(): pass\n");
    world.write("client.py", "def fetch_forecast(): pass\n");
    world.commit("Start");
    world.write("schema.sql", "CREATE TABLE BED_MOISTURE (id int);\n");
    world.write("settings.py", "pump_host: str\n");
    world.git(&["rm", "--quiet", "run.sh", "old.py", "client.py"]);
    world.write(".gitignore", "client.py\n");
    world.commit("Change");
    world.write("uncommitted.py", "def read_probe(): pass\n");
    world.write_notes(&[("a", "See `bed_moisture`, `PUMP_HOST`, `read_probe` and `fetch_forecast`.")]);
    world.finds_none_of("dead-name", &[]);
}

#[test]
fn what_a_note_tells_of_the_past_gets_no_proposal() {
    let world = drifted();
    for body in [
        "Beds are wet. We found that `RainGauge` tipped twice.",
        "> **Resolved:** the gauges are fine now.\n\nRead `RainGauge` twice.",
        "Beds are wet.\n\n## What changed in 3f9a2c1\n\nRead `RainGauge` twice.",
        "Beds are wet. Read `RainGauge` (or equivalent) twice.",
        "Beds are wet. `begin_soak` took over from `RainGauge`.",
    ] {
        world.write_notes(&[("a", body)]);
        assert!(world.dream().is_empty(), "{body}");
    }
}

#[test]
fn a_hook_that_is_newer_than_its_note_does_not_get_the_notes_date() {
    for (first_hook, expected) in [("repair in progress", vec!["revise"]), ("torn", vec![])] {
        let world = World::with_notes(&[("awning", "The awning needs new canvas.")]);
        world.put("MEMORY.md", format!("- [Awning](awning.md) — {first_hook}\n"));
        world.commit("Start");
        world.put("MEMORY.md", "- [Awning](awning.md) — repair in progress\n");
        world.commit_on("2026-05-10");
        world.ok(&["dream", "--rule", "stale-work"]);
        assert_eq!(actions(&world.waiting()), expected);
    }
}

#[test]
fn a_name_that_came_into_git_long_after_its_code_went_means_something_else() {
    let stale = "Beds are wet. Read `RainGauge` twice.";
    for (removed_on, first_text, is_proposed) in
        [("2026-04-01", stale, true), ("2024-04-01", stale, false), ("2026-04-01", "Beds are wet.", false)]
    {
        let world = World::new();
        world.write("gauges.py", "class RainGauge: pass\n");
        world.commit_on("2024-01-01");
        world.write("gauges.py", "class SunGauge: pass\n");
        world.commit_on(removed_on);
        world.write_notes(&[("a", first_text)]);
        world.commit_on("2026-05-01");
        world.write_notes(&[("a", stale)]);
        world.commit_on("2026-05-02");
        assert_eq!(!world.dream().is_empty(), is_proposed, "{removed_on}, {first_text}");
    }
}

#[test]
fn a_clone_that_lacks_some_contents_still_tells_when_a_note_came() {
    for (removed_on, is_proposed) in [("2026-04-01", true), ("2024-04-01", false)] {
        let world = World::new();
        world.write("gauges.py", "class RainGauge: pass\n");
        world.write("old.txt", "The first plan of the beds.\n");
        world.commit_on("2024-01-01");
        world.remove("old.txt");
        world.write("new.txt", "The second plan of the beds.\n");
        world.commit_on("2024-01-02");
        world.write("gauges.py", "class SunGauge: pass\n");
        world.commit_on(removed_on);
        world.write_notes(&[("a", "Beds are wet. Read `RainGauge` twice.")]);
        world.commit_on("2026-05-01");
        world.lose_blob("HEAD~3:old.txt");
        assert_eq!(!world.dream().is_empty(), is_proposed, "{removed_on}");
    }
}

#[test]
fn a_ticket_lands_when_its_branch_is_merged_into_any_main_line() {
    for (target, findings) in [("master", 1), ("feature/domain", 0)] {
        let world = World::new();
        world.write("beds.py", "rows = 1\n");
        world.commit("Start");
        world.write("beds.py", "rows = 2\n");
        world.commit(&format!("Merge branch 'BED-12' into {target}"));
        world.add_note("plan", "Beds are wet.\n\n## Next\n\n- BED-12: a second row");
        assert_eq!(world.findings("landed-work").len(), findings, "{target}");
    }
}

#[test]
fn a_sentence_is_not_removed_for_one_claim_if_another_in_it_is_left_out() {
    let world = drifted();
    world.write_notes(&[("a", &format!("{}Read `RainGauge` before `WindGauge` each day.", prose(1, 3)))]);
    let before = world.notes();
    let id = text(&world.dream()[0]["id"]).to_owned();
    has!(world.fails(1, &["amend", &id, "--without", "WindGauge", "--action", "prune"]), "which you left out");
    assert_eq!(world.notes(), before);
    world.ok(&["amend", &id, "--action", "prune"]);
    lacks!(world.get("a.md"), "Gauge");
}

#[test]
fn a_correction_is_no_loss_when_another_hunk_is_left_out() {
    let world = drifted();
    world.write_notes(&[(
        "a",
        &format!("Call `start_pump` at dawn.\n{}Never call `start_pump` in frost.", prose(1, 2)),
    )]);
    world.dream();
    world.ok(&["amend", &world.id("revise"), "--hunk", "2", "--pending"]);
    has!(world.ok(&["show", &world.id("revise")]), "Lost      nothing", "+Never call `begin_soak`");
}
