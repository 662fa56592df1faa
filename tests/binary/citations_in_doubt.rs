//! Paths that have gone, and that no proposal may touch: the note means them, or the history is not sure.

use crate::support::*;

fn code(name: &str) -> String {
    (0..12).map(|n| format!("let {name}_{n} = {n};\n")).collect()
}

fn project() -> World {
    let world = World::new();
    world.write(".gitignore", ".claude/\n");
    for name in ["pump", "valve", "probe"] {
        world.write(&format!("src/{name}.rs"), code(name));
    }
    world.commit("Start");
    world
}

/// `src/pump.rs` has become `src/motor.rs`, and `src/valve.rs` is deleted.
fn drifted() -> World {
    let world = project();
    drift(&world);
    world
}

fn drift(world: &World) {
    world.git(&["mv", "src/pump.rs", "src/motor.rs"]);
    world.git(&["rm", "--quiet", "src/valve.rs"]);
    world.commit("Tidy");
}

/// What the rules on citations propose for one note.
fn proposed(world: &World, body: &str) -> Vec<String> {
    world.write_notes(&[("a", body)]);
    actions(&world.dream()).iter().map(ToString::to_string).collect()
}

#[test]
fn a_path_that_is_not_said_to_be_there_is_left_alone() {
    let world = drifted();
    let bodies = [
        "Don't bring back PATH, it hid the real one.",
        "PATH must not exist in a clean tree.",
        "PATH should never be committed.",
        "Over in `../rig`, timers sit in PATH.",
        "In acme/rig the timers sit in PATH.",
        "Leg bitte nie wieder PATH an.",
        "PATH は作らないこと。",
        "Configs sometimes carry PATH as a dangling entry.",
        "The build stops with \"cannot open PATH here\".",
        "Le message dit « ouvrir PATH » au démarrage.",
        "> Look at PATH first.",
        "The irrigation repo keeps its timers in PATH.",
        "Timers come from a separate project. They sit in PATH.",
        "## 3 März 2026\n\nGelesen: PATH.",
        "## 2026年3月3日\n\nPATH を確認。",
        "**Session 4:**\n\n- Looked at:\n  - PATH",
        "Dropped:\n- `src/probe.rs`\n- PATH",
        "| Deleted | Why |\n|---|---|\n| `src/probe.rs` | x |\n| PATH | y |",
        "## Context\n\nTimers sit in PATH.\n\n## Decision\n\nUse one clock.",
    ];
    for path in ["`src/pump.rs`", "`src/valve.rs`"] {
        for body in bodies {
            assert!(proposed(&world, &body.replace("PATH", path)).is_empty(), "{path} in {body}");
        }
    }
    for body in [
        "Aus `src/pump.rs` wurde `src/motor.rs`.",
        "`src/pump.rs` ⇒ `motor.rs`",
        "The rig has its own `valve.rs`.",
        "The schema tool generates `src/valve.rs` at start.",
    ] {
        assert!(proposed(&world, body).is_empty(), "{body}");
    }
    has!(world.findings("citation-deleted")[0]["message"], "no fix is proposed, as it may be a generated file");
}

#[test]
fn a_plain_pointer_is_still_mended_and_is_sure_only_where_we_can_read_it() {
    for (body, confidence) in [
        ("`src/pump.rs` does not check the pressure.", "high"),
        ("In this repo the timers are in `src/pump.rs`.", "high"),
        ("## Key files\n\n- **Timers**: `src/pump.rs`", "high"),
        ("Die Zeitgeber stehen alle in `src/pump.rs`.", "med"),
    ] {
        let world = drifted();
        assert_eq!(proposed(&world, body), ["relink"], "{body}");
        assert_eq!(world.dream()[0]["confidence"], confidence, "{body}");
    }
}

#[test]
fn a_line_that_was_written_after_the_file_had_gone_is_left_alone() {
    let world = project();
    world.write("docs/learned/early.md", "Timers are in `src/pump.rs`.\n");
    world.write("docs/learned/grown.md", "Frost bites.\n");
    world.commit("Learn");
    drift(&world);
    world.git(&["mv", "docs/learned/early.md", "docs/learned/timers.md"]);
    world.append("docs/learned/grown.md", "Mind `src/pump.rs`.\n");
    world.write("docs/learned/late.md", "Figs split, so watch for `src/pump.rs`.\n");
    world.commit("Learn more");
    let dream = world.dream();
    assert_eq!(actions(&dream), ["relink"]);
    assert_eq!(dream[0]["targets"], serde_json::json!(["timers.md"]));
    assert_eq!(dream[0]["evidence"][0]["path"], "timers.md");
}

#[test]
fn only_a_note_that_is_all_about_deleted_code_is_archived() {
    let world = drifted();
    assert_eq!(proposed(&world, "`src/valve.rs` opens one at a time. `shut_valve` closes them."), ["archive"]);
    for body in [
        "`src/valve.rs` opens one at a time. Water costs more in July.",
        "`src/valve.rs` opens one at a time; the well runs dry by noon.",
        "Water the figs before the sun is up, as in `src/valve.rs`.",
        "`src/valve.rs` opens one at a time. Never trust a latch in the cold.",
        "`src/valve.rs` opens one at a time. Never trust `shut_valve`.",
        "Water at dawn (`src/valve.rs`).",
        "`src/valve.rs` is driven by `make water`.",
        "`src/valve.rs` feeds src/drip today.",
        "`src/valve.rs` reads probe_3 first.",
    ] {
        assert_eq!(proposed(&world, body), ["resolve"], "{body}");
    }
}

#[test]
fn a_remark_breaks_no_heading_command_or_word() {
    let world = drifted();
    for body in ["## `src/valve.rs`", "Try rustc src/valve.rs --test", "Mind `src/valve.rs`'s timers."] {
        assert_eq!(proposed(&world, &format!("Water costs more in July.\n\n{body}")), ["resolve"], "{body}");
        lacks!(world.shown("resolve")["choices"], "revise");
    }
}

#[test]
fn a_name_of_another_file_is_not_called_lost() {
    let body = "There are `src/{probe,gauge}.rs` (`read_gauge` and so on), `src/pump.rs` and more.";
    assert_eq!(proposed(&drifted(), body), ["relink"]);
}

const ABOUT_VALVE: &str = "`src/valve.rs` opens one at a time.";

#[test]
fn a_deletion_counts_once_its_branch_is_merged() {
    let world = project();
    world.git(&["branch", "-M", "stable"]);
    world.git(&["checkout", "--quiet", "-b", "trial"]);
    drift(&world);
    assert!(proposed(&world, ABOUT_VALVE).is_empty());
    world.git(&["branch", "--force", "stable"]);
    assert_eq!(proposed(&world, ABOUT_VALVE), ["archive"]);
}

#[test]
fn a_rename_is_followed_through_merges() {
    let world = project();
    world.git(&["checkout", "--quiet", "-b", "side"]);
    world.git(&["mv", "src/valve.rs", "src/tap.rs"]);
    world.commit("Rename");
    world.git(&["checkout", "--quiet", "main"]);
    world.git(&["rm", "--quiet", "src/valve.rs"]);
    world.commit("Delete");
    world.git(&["merge", "--quiet", "--no-commit", "--strategy=ours", "side"]);
    world.git(&["checkout", "side", "--", "src/tap.rs"]);
    world.git(&["mv", "src/pump.rs", "src/motor.rs"]);
    world.commit("Merge");
    world.write_notes(&[("a", ABOUT_VALVE), ("b", "Timers are in `src/pump.rs`.")]);
    world.settle();
    has!(world.get("a.md"), "`src/tap.rs` opens");
    has!(world.get("b.md"), "`src/motor.rs`.");
}

#[test]
fn a_file_that_was_made_anew_does_not_share_the_fate_of_the_first() {
    let world = drifted();
    world.write("src/pump.rs", code("bilge"));
    world.commit("Add another");
    world.git(&["rm", "--quiet", "src/pump.rs"]);
    world.commit("Drop it");
    assert_eq!(proposed(&world, "`src/pump.rs` drains the cellar."), ["archive"]);
}

#[test]
fn no_setting_of_git_hides_a_rename() {
    let world = project();
    for name in ["pump", "valve"] {
        world.remove(&format!("src/{name}.rs"));
        world.write(&format!("lib/new_{name}.rs"), code(name) + "more();\n");
    }
    world.commit("Move and edit");
    for setting in [["diff.renameLimit", "1"], ["i18n.logOutputEncoding", "UTF-16"], ["diff.orderFile", "nowhere"]] {
        world.git(&["config", setting[0], setting[1]]);
    }
    assert_eq!(proposed(&world, ABOUT_VALVE), ["relink"]);
}

#[test]
fn a_file_that_went_into_a_submodule_or_was_moved_and_rewritten_is_not_called_deleted() {
    let world = project();
    world.remove("src/valve.rs");
    world.write("lib/valve.rs", "fn quite_new() {}\n");
    let commit = world.commit("Rewrite");
    assert!(proposed(&world, ABOUT_VALVE).is_empty());
    world.git(&["rm", "--quiet", "-r", "src"]);
    world.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{commit},src")]);
    world.git(&["commit", "--quiet", "--message", "Make it a submodule"]);
    assert!(proposed(&world, "`src/pump.rs` starts at dawn.").is_empty());
}

#[test]
fn a_file_that_was_rewritten_in_another_language_is_not_called_deleted() {
    let world = project();
    world.remove("src/valve.rs");
    world.write("src/valve.py", "def quite_new(): pass\n");
    world.commit("Rewrite in Python");
    assert!(proposed(&world, ABOUT_VALVE).is_empty());
}

#[test]
fn a_history_that_cannot_be_read_says_why() {
    let world = drifted();
    world.write_notes(&[("a", ABOUT_VALVE)]);
    world.git(&["config", "uploadpack.allowFilter", "true"]);
    for (option, name) in [("--depth=1", "shallow"), ("--filter=tree:0", "treeless")] {
        world.clone_with(option);
        has!(world.ok(&["dream", "--store", ".claude/memory", "--project", "../clone"]), name);
        std::fs::remove_dir_all(world.root.join("clone")).unwrap();
    }
    world.program("git", "echo 'fatal: dubious ownership; add safe.directory' >&2; exit 128");
    has!(world.ok(&["dream"]), "another user owns");
}

#[test]
fn the_prefix_of_a_branch_is_no_folder() {
    for (text, proposals) in [("Work on a `feature/*` branch.", 0), ("Screens lie in `feature/*`.", 1)] {
        let world = project();
        world.write("feature/login.rs", code("login"));
        world.commit("Add a screen");
        world.git(&["rm", "-r", "--quiet", "feature"]);
        world.commit("Drop it");
        world.add_note("work", &format!("{text} Beds are wet."));
        assert_eq!(world.dream().len(), proposals, "{text}");
    }
}

#[test]
fn code_that_went_into_an_archive_is_not_followed_unasked() {
    for (folder, action) in [("archive", "resolve"), ("motors", "relink")] {
        let world = project();
        world.write(&format!("{folder}/README.md"), "Old and new.");
        world.git(&["mv", "src/pump.rs", folder]);
        world.commit("Move the pump");
        world.add_note("work", "Beds are wet. If they dry out, run `src/pump.rs` again.");
        assert_eq!(actions(&world.dream()), [action]);
    }
}

#[test]
fn a_common_name_at_the_top_of_a_tree_may_mean_another_folder() {
    let world = project();
    world.write("src/beds/common/soil.rs", code("soil"));
    world.commit("Add soil");
    world.git(&["mv", "src/beds/common", "src/beds/shared"]);
    world.commit("Rename");
    world
        .add_note("layout", "Beds are wet.\n\n```\n├── common/\n│   └── java/common/\n├── src/\n└── build.gradle\n```");
    assert_eq!(actions(&world.dream()), ["resolve"]);
}

#[test]
fn what_stands_under_a_dated_banner_is_kept_as_it_was() {
    let changed = "> **Stand 2026-04-02:** Die Anlage wurde ganz umgebaut, der Text darunter zeigt den alten Aufbau.";
    let checked = "> **Last updated 2026-04-02.** This note describes how the beds are watered, and what does it.";
    for (banner, proposals) in [(changed, 0), (checked, 1)] {
        let world = drifted();
        world.add_note("water", &format!("{banner}\n\nBeds are wet. The water is shut off in `src/valve.rs`."));
        assert_eq!(world.dream().len(), proposals, "{banner}");
    }
}

#[test]
fn another_agents_store_keeps_its_records_as_memory_does() {
    for (store, proposals) in [(".serena/memories", 0), ("docs/learned", 1)] {
        let world = project();
        world.write(&format!("{store}/water-findings.md"), "Beds are wet. The water is shut off in `src/valve.rs`.\n");
        world.commit("Write it down");
        drift(&world);
        assert_eq!(world.dream().len(), proposals, "{store}");
    }
}

#[test]
fn a_file_with_a_merge_conflict_is_still_the_only_one_of_its_name() {
    let world = World::new();
    world.write("src/beds/valve.rs", "fn open() {}\n");
    world.commit("Start");
    for (branch, text) in [("wet", "fn soak() {}\n"), ("dry", "fn drain() {}\n")] {
        world.git(&["checkout", "--quiet", "-b", branch, "main"]);
        world.write("src/beds/valve.rs", text);
        world.commit("Change the valve");
    }
    world.write_notes(&[("a", "Water flows through `valve.rs:90`.")]);
    let findings = world.findings("citation-line");
    assert_eq!(findings.len(), 1);
    world.git(&["read-tree", "-m", "main", "dry", "wet"]);
    assert_eq!(world.git(&["ls-files"]).lines().count(), 3);
    assert_eq!(world.findings("citation-line"), findings);
}
