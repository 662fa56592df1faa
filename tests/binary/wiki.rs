use serde_json::{Value, json};

use crate::support::*;

pub fn gotcha(date: &str, title: &str, cause: &str) -> String {
    format!(
        "---\ndate: {date}\nstatus: active\n---\n\n# {title}\n\n## Symptom\n\n{title}.\n\n## Cause\n\n{cause}\n\n## Fix\n\nRestart it.\n"
    )
}

fn manifest(world: &World) -> Value {
    let files = world.files("aiwiki/proposed");
    serde_json::from_slice(files.iter().rfind(|(name, _)| name.ends_with(".dream-manifest.json")).unwrap().1).unwrap()
}

fn with_raw() -> World {
    let world = World::new();
    world.write("aiwiki/CLAUDE.md", "Rules.\n");
    world.write("aiwiki/raw/relay.md", gotcha("2026-05-10", "The relay chatters", "No margin around the threshold."));
    world
}

#[test]
fn a_dream_writes_only_its_folder_with_every_key() {
    let world = with_raw();
    world.write("aiwiki/raw/half.md", "---\ntype: gotcha\n---\n## Symptom\n\nHum.\n\n## Cause\n");
    world.write(".forge/work/state.md", "x");
    let before = world.notes();
    let digest = world.ok(&["dream", "--trigger", "phase-close"]);
    let manifest = manifest(&world);
    let id = text(&manifest["dream_id"]);
    assert_eq!(digest.lines().last().unwrap(), format!("DREAM COMPLETE: dream_id={id} changed=0 new=1 deleted=1"));
    assert_eq!(world.notes(), before, "no session page is made, and the wiki is untouched");
    "trigger trigger_detail scope created_at provider summary changed_pages new_pages deleted_pages"
        .split(' ')
        .for_each(|key| assert!(!manifest[key].is_null(), "{key}"));
    has!(manifest["base_file_hashes"]["raw/relay.md"], "sha256:");
    has!(manifest["lint_warnings"], "raw/half.md", "text under “Cause”", "\"session_file_missing\":true");
    assert_eq!(
        [&manifest["operations"][0]["op"], &manifest["lint_status"], &manifest["review_status"]],
        ["promote", "passed", "pending"]
    );
    assert!(
        world.has(&format!("aiwiki/proposed/{id}/gotchas/2026-05-10-relay.md"))
            && world.has(&format!("aiwiki/proposed/{id}/gotchas/INDEX.md"))
    );
    world.accept("promote");
    assert_eq!(self::manifest(&world)["review_status"], "accepted");
    world.ok(&["undo"]);
    assert_eq!(self::manifest(&world)["review_status"], "pending");
}

#[test]
fn with_nothing_to_do_there_is_no_signal_and_no_dream() {
    let world = World::new();
    world
        .write("aiwiki/gotchas/a.md", gotcha("2026-05-01", "The cache misses", "The cache key holds the branch name."));
    world.write(
        "aiwiki/gotchas/b.md",
        gotcha("2026-05-02", "The disk fills", "Nothing evicts old cache entries overnight."),
    );
    assert!(world.ok(&["dream"]).ends_with("NO SIGNAL TO CONSOLIDATE\n"));
    assert!(!world.has("aiwiki/proposed"));
}

#[test]
fn schemas_are_read_as_people_write_them_and_never_guessed() {
    let schemas = [
        "---\nrequired_frontmatter: [owner]\nrequired_sections:\n  - Steps\n---\n",
        "---\nrequired:\n  frontmatter: [owner]\n  sections: [Steps]\n---\n",
        "# Runbook\n\n## Required frontmatter\n- `owner`: who to call\n- `tags` (optional)\n\n## Required sections\n1. `## Steps` — in order\n",
        "# Runbook\n\n```markdown\n---\nowner: <name>\ntags: [] # optional\n---\n# Title\n## Steps\n```\n",
    ];
    for schema in schemas {
        let world = World::new();
        world.write("aiwiki/schemas/runbook.md", schema);
        world.write("aiwiki/runbooks/007-fill.md", "---\nowner: ops\n---\n## Steps\nOpen the tap.\n");
        world.write("aiwiki/raw/drain.md", "---\ntype: runbook\nowner: ops\n---\n## Steps\nLift the plug.\n");
        world.write("aiwiki/raw/flush.md", "---\ntype: runbook\n---\n## Steps\nPull the chain.\n");
        world.settle();
        assert!(world.has("aiwiki/runbooks/008-drain.md") && world.has("aiwiki/raw/flush.md"), "{schema}");
    }
    let world = with_raw();
    world.write("aiwiki/schemas/gotcha.md", "Write something sensible.\n");
    has!(world.ok(&["dream"]), "schemas/gotcha.md could not be understood", "NO SIGNAL");
}

#[test]
fn merges_stay_within_a_type_and_prunes_are_rechecked() {
    let world = World::new();
    world.write("src/old.rs", "fn a() {}");
    world.write("src/kept.rs", "// kept");
    world.commit("Start");
    world.remove("src/old.rs");
    world.commit("Drop");
    let same = gotcha("2026-05-01", "The pump stalls", "Air is trapped in the intake hose.");
    ["gotchas/a", "gotchas/b", "conventions/c"]
        .iter()
        .for_each(|page| world.write(&format!("aiwiki/{page}.md"), &same));
    world.write(
        "aiwiki/gotchas/gone.md",
        gotcha("2026-04-02", "`src/old.rs` sticks", "`src/old.rs` pulses too briefly.")
            .replace("Restart it", "Restart `src/old.rs`"),
    );
    world.write(
        "aiwiki/gotchas/alive.md",
        gotcha("2026-04-03", "Probes drift", "`src/kept.rs` rounds down, as does `src/old.rs`."),
    );
    world.write("aiwiki/decisions/0001-serial.md", "---\nstatus: superseded by 0002\n---\n# Serial\n\nUse cables.\n");
    world.write("aiwiki/decisions/0002-radio.md", "---\nstatus: accepted\n---\n# Radio\n\nGo wireless.\n");
    assert_eq!(actions(&world.dream()), ["merge", "prune", "archive", "resolve"]);
    lacks!(world.files("aiwiki/proposed").keys().cloned().collect::<String>(), "gone.md");
    world.ok(&["accept", "--all", "--yes"]);
    let pages: Vec<_> =
        world.notes().into_keys().filter(|path| path.starts_with("aiwiki") && !path.ends_with("INDEX.md")).collect();
    assert_eq!(
        pages,
        ["conventions/c", "decisions/0002-radio", "gotchas/a", "gotchas/alive"].map(|page| format!("aiwiki/{page}.md"))
    );
}

#[test]
fn indexes_follow_what_is_accepted_and_keep_the_owners_text() {
    let world = with_raw();
    world.write("aiwiki/raw/later.md", "---\ncaptured_at: 2026-05-20T09:00:00Z\n---\n# A | B\n");
    (1..=24).for_each(|day| {
        world.write(
            &format!("aiwiki/gotchas/g{day}.md"),
            format!("---\ncreated_at: 2026-04-{day:02}\nstatus: active\n---\n{}", prose(day, 2)),
        )
    });
    world.write("aiwiki/INDEX.md", "# Ours\n\nRead this first.\n\n| Date | Title | File |\n|---|---|---|\n| old | row | [x](raw/relay.md) |\n\nAnd this last.\n");
    world.dream();
    world.accept("promote");
    has!(
        world.read("aiwiki/gotchas/INDEX.md"),
        "# Gotchas Index",
        "Last refreshed: 2026-06-01",
        "| Date | Title | Status | File |\n|---|---|---|---|\n| 2026-05-10 | The relay chatters | active | [relay.md](relay.md) |\n| 2026-04-24 | g24 |"
    );
    has!(
        world.read("aiwiki/raw/INDEX.md"),
        "| Date | Title | File |\n|---|---|---|\n| 2026-05-20 | A \\| B | [later.md](later.md) |\n"
    );
    let top = world.read("aiwiki/INDEX.md");
    has!(top, "Read this first.", "And this last.", "(gotchas/relay.md)");
    assert_eq!(top.matches("](").count(), 20);
}

#[test]
fn the_projects_own_index_schema_wins() {
    let world = with_raw();
    world.write("aiwiki/schemas/index.md", "```\n# Pages in {folder}\n\n| Title | Date |\n|---|---|\n```\n");
    world.settle();
    has!(
        world.read("aiwiki/gotchas/INDEX.md"),
        "# Pages in Gotchas",
        "| Title | Date |\n|---|---|\n| [The relay chatters](2026-05-10-relay.md) | 2026-05-10 |"
    );
}

#[test]
fn the_session_page_is_refined_only_on_its_triggers() {
    let world = World::new();
    world.commit("Start");
    world.write("src/pump.rs", "x");
    world.write(
        "aiwiki/gotchas/g.md",
        gotcha("2026-06-01", "The pump stalls", "Is the hose kinked?") + "\n## Next steps\n\n- Replace the hose.\n",
    );
    world.write("aiwiki/decisions/0001-radio.md", "---\ndate: 2026-06-01\n---\n# Go wireless\n");
    let checkpoint = |n: u64| {
        format!(
            "### 2026-05-{:02} stop\n\nStatus: {}consumed\n\n{}\n",
            n + 10,
            if n == 2 { "un" } else { "" },
            prose(n, 1)
        )
    };
    let page = "aiwiki/sessions/2026-06-01-abc1234.md";
    world.write(page, format!("---\nstatus: active\n---\n# Session\n\n## Checkpoints\n\n{}## Files touched\n\n- mine.rs\n\n## Decisions made\n", (1..=14).map(checkpoint).collect::<String>()));
    assert!(world.dream().is_empty());
    world.ok(&["dream", "--trigger", "pre-compact"]);
    assert_eq!(world.dream().len(), 1, "a manual pass keeps it");
    assert_eq!(world.shown("revise")["lost"], json!([]));
    world.accept("revise");
    let refined = world.read(page);
    has!(
        refined,
        "status: active",
        "## Checkpoint summary 2026-05-11 to 2026-05-14",
        checkpoint(2),
        "- mine.rs\n- `src/pump.rs` <!-- dream-suggested -->"
    );
    assert_eq!((refined.matches("\n### ").count(), refined.matches("<!-- dream-suggested -->").count()), (11, 5));
    has!(world.ok(&["dream", "--trigger", "pre-compact"]), "NO SIGNAL");
}

#[test]
fn a_bounded_pass_says_what_is_left_and_the_next_goes_on() {
    let world = World::new();
    (1..=5).for_each(|n| {
        world.write(&format!("aiwiki/raw/r{n}.md"), gotcha("2026-05-10", prose(n, 1).trim(), &prose(n + 10, 3)))
    });
    let ran = world.run(&["dream", "--scope", "aiwiki/decisions"]);
    assert_eq!(ran.code, 0);
    has!(ran.out, "NO SIGNAL");
    has!(ran.err, "no store has a note under --scope");
    has!(world.ok(&["dream", "--max", "2"]), "3 files left");
    has!(world.ok(&["dream", "--max", "2"]), "1 file left");
    assert_eq!(world.waiting().len(), 4);
}

#[test]
fn the_oldest_checkpoints_fold_wherever_they_stand_but_for_those_with_code() {
    let world = World::new();
    let code = "```sh\n## flash it\nmake flash\n```\n";
    let checkpoint =
        |n: u64| format!("### 2026-06-01T{n:02}:00Z\n\n{}\n{}\n", prose(n, 1), if n == 2 { code } else { "" });
    let page = "aiwiki/sessions/2026-06-01-abc1234.md";
    let newest_first: String = (1..=13).rev().map(checkpoint).collect();
    world.write(page, format!("---\nstatus: active\n---\n# Session\n\n## Checkpoints\n\n{newest_first}"));
    world.ok(&["dream", "--trigger", "pre-compact"]);
    world.accept("revise");
    has!(world.read(page), checkpoint(13), checkpoint(4), code, "- 2026-06-01T03:00Z", "- 2026-06-01T01:00Z");
}

#[test]
fn an_uncommitted_file_is_suggested_in_a_repository_that_requires_a_filter() {
    let world = World::new();
    world.write(".gitattributes", "*.bin filter=lfs\n");
    world.write("map.bin", "North");
    world.commit("Start");
    world.git(&["config", "filter.lfs.clean", "git-lfs clean -- %f"]);
    world.git(&["config", "filter.lfs.required", "true"]);
    world.write("map.bin", "South");
    let page = "aiwiki/sessions/2026-06-01-abc.md";
    world.write(page, "---\nstatus: active\n---\n# Session\n\n## Files touched\n");
    world.ok(&["dream", "--trigger", "pre-compact"]);
    world.accept("revise");
    has!(world.read(page), "- `map.bin`");
}
