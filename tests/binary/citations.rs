use crate::support::*;

/// `src/pump.rs` is renamed twice, `src/valve.rs` is deleted, and `build/out.rs` is deleted and ignored.
fn project() -> (World, String) {
    let world = World::new();
    world.write("src/pump.rs", format!("fn start_pump() {{}}\n{}", prose(1, 20)));
    world.write("src/valve.rs", "fn open_valve() {}\n");
    world.write("src/deep/live.rs", "fn read_probe() {}\n");
    world.write("build/out.rs", "x");
    world.commit("Start");
    for (from, to) in [("src/pump.rs", "src/motor.rs"), ("src/motor.rs", "src/deep/drive.rs")] {
        world.git(&["mv", from, to]);
        world.commit("Move");
    }
    world.git(&["rm", "--quiet", "src/valve.rs", "build/out.rs"]);
    world.write(".gitignore", "build/\n.claude/\n");
    let deleted = world.commit("Drop the valves");
    (world, deleted)
}

/// Settles each proposal that needs a choice by marking its claims in place.
fn mark_all(world: &World) {
    for proposal in world.dream().iter().filter(|proposal| needs_choice(proposal)) {
        world.ok(&["amend", text(&proposal["id"]), "--action", "revise"]);
    }
}

#[test]
fn a_rename_chain_is_followed_and_only_the_path_changes() {
    let (world, _) = project();
    world.write_notes(&[("a", "Start it with `src/pump.rs::start_pump`, near src/pump.rs:3.")]);
    let finding = &world.findings("citation-moved")[0];
    assert_eq!([&finding["subject"], &finding["suggestion"]], ["src/pump.rs::start_pump", "src/deep/drive.rs"]);
    assert_eq!(actions(&world.dream()), ["relink"]);
    world.ok(&["accept", "--all"]);
    has!(world.get("a.md"), "`src/deep/drive.rs::start_pump`, near src/deep/drive.rs:3.");
}

#[test]
fn a_moved_file_without_the_symbol_is_not_relinked() {
    let (world, _) = project();
    world.write_notes(&[("a", "Stop it with `src/pump.rs::stop_pump`.")]);
    assert_eq!(actions(&world.dream()), ["resolve"]);
    assert_eq!(world.settle(), 0);
}

#[test]
fn a_symbol_belongs_to_the_nearest_file_or_to_the_one_that_lists_it() {
    let (world, _) = project();
    world.write_notes(&[
        ("near", "There are `read_probe` (`deep/live.rs`) and the motor (`src/pump.rs`)."),
        ("linked", "See `halt_pump` in [pump.rs](../../src/pump.rs)."),
        ("source", "It halts.\n\n<!-- Source: src/pump.rs, stop_pump -->"),
    ]);
    world.settle();
    mark_all(&world);
    has!(world.get("near.md"), "the motor (`src/deep/drive.rs`).");
    has!(world.get("linked.md"), "without `halt_pump`");
    has!(world.get("source.md"), "src/pump.rs (renamed to", "without `stop_pump`), stop_pump");
}

#[test]
fn a_file_that_was_split_into_a_folder_is_not_called_deleted() {
    let (world, _) = project();
    world.write("src/valve/open.rs", "fn open_valve() {}\n");
    world.write_notes(&[("a", "`src/valve.rs` opens one valve at a time."), ("told", "`src/valve.rs`: now `valve/`.")]);
    assert_eq!(actions(&world.dream()), ["relink"]);
    assert_eq!(world.settle(), 1);
    has!(world.get("a.md"), "`src/valve/` opens one valve");

    world.git(&["rm", "--quiet", "src/deep/live.rs"]);
    world.commit("Drop the probes");
    world.put("told.md", note("told", "`src/valve.rs`: now `valve/`. Probes are read in `src/deep/live.rs`."));
    assert_eq!(actions(&world.dream()), ["resolve"]);
}

#[test]
fn a_deleted_file_can_be_marked_in_place_with_its_commit() {
    let (world, commit) = project();
    world.write_notes(&[("a", "Probes are read in `deep/live.rs`. Water flows through `src/valve.rs`.")]);
    assert_eq!(world.dream()[0]["evidence"][0]["commit"], commit);
    mark_all(&world);
    has!(world.get("a.md"), format!("`src/valve.rs` (deleted in {})", &commit[..8]));
    assert!(world.dream().is_empty());
}

#[test]
fn our_own_remarks_do_not_make_notes_alike() {
    let (world, commit) = project();
    let remark = format!("(renamed to `src/deep/orchard/drive.rs` in {}, without `stop_pump`)", &commit[..8]);
    world.write_notes(&[("figs", &format!("Figs split {remark}.")), ("frost", &format!("Frost bites {remark}."))]);
    assert!(world.findings("duplicate").is_empty());
}

#[test]
fn what_cannot_be_verified_is_never_stale() {
    let (world, _) = project();
    std::os::unix::fs::symlink("src/deep", world.path("linked")).unwrap();
    let body = "See `linked/live.rs`, `never/seen.rs`, `build/out.rs` and `src/foo.rs`.\n\nWe removed `src/valve.rs` in May.\n\n```rust\ninclude!(\"src/valve.rs\");\n```";
    world.write_notes(&[
        ("a", body),
        ("2026-04-01-log", "Worked on `src/valve.rs`."),
        ("naming", "Short names (e.g., `pump.rs` for a motor) are best."),
        ("bugs-resolved", "A leak in `src/valve.rs`."),
    ]);
    world.finds_none_of("citation-", &[]);
    world.clone_with("--depth=1");
    world.write_notes(&[("a", "Water flows through `src/valve.rs`.")]);
    world.finds_none_of("citation-", &["--project", "../clone"]);
    std::fs::remove_file(world.root.join("bin/git")).unwrap();
    has!(world.ok(&["dream"]), "git is not installed");
}

#[test]
fn a_note_whose_archiving_the_gate_stops_has_its_claims_mended_instead() {
    let about = "`src/valve.rs` opens one valve at a time.";
    for (kind, action, objection) in [("project", "archive", "[]"), ("feedback", "resolve", "preservation challenged")]
    {
        let (world, _) = project();
        world.write_notes(&[("a", "x")]);
        world.put("a.md", note("a", about).replace("project", kind));
        assert_eq!(actions(&world.dream()), [action]);
        let manifests = world.files(&format!("{NOTEBOOK}/dreams"));
        let (_, manifest) = manifests.iter().find(|(path, _)| path.ends_with(".dream-manifest.json")).unwrap();
        has!(serde_json::from_slice::<serde_json::Value>(manifest.as_ref()).unwrap()["dropped"], objection);
    }
}

#[test]
fn git_is_called_no_more_for_many_notes_than_for_few() {
    let calls = |notes: u64| {
        let (world, _) = project();
        (0..notes).for_each(|n| {
            world.write(
                &format!("docs/learned/n{n}.md"),
                format!("{}See `src/valve.rs`, `src/pump.rs` and `x/y{n}.rs`.\n", prose(n, 9)),
            )
        });
        let real = std::fs::read_link(world.root.join("bin/git")).unwrap();
        world.program("git", &format!("echo >> \"$HOME/calls\"; exec {} \"$@\"", real.display()));
        world.ok(&["dream"]);
        world.read("../home/calls").len()
    };
    assert_eq!(calls(5), calls(40));
}

#[test]
fn every_spelling_of_a_moved_path_in_a_note_is_mended_by_one_dream() {
    let (world, _) = project();
    let body = "See src/pump.rs and `src/pump.rs`, or just `pump.rs`.\n\n\
        - [../../src/pump.rs](../../src/pump.rs)\n- [`src/pump.rs`](../../src/pump.rs)\n- [the pump](../../src/pump.rs)";
    world.write_notes(&[("a", body)]);
    world.dream();
    lacks!(world.ok(&["accept", "--all"]), "left out");
    lacks!(world.get("a.md"), "pump.rs");
    has!(
        world.get("a.md"),
        "[../../src/deep/drive.rs](",
        "[`src/deep/drive.rs`](",
        "[the pump](../../src/deep/drive.rs)"
    );
}

#[test]
fn a_split_is_known_after_its_folder_has_moved_and_when_git_calls_it_a_rename() {
    let (world, _) = project();
    world.write("src/valve/open.rs", "fn open_valve() {}\n");
    std::fs::create_dir(world.path("src/deep/drive")).unwrap();
    world.git(&["mv", "src/deep/drive.rs", "src/deep/drive/start.rs"]);
    world.commit("Split");
    world.write_notes(&[("b", "Halting is in `src/pump.rs`.")]);
    assert_eq!(actions(&world.dream()), ["relink"], "alone in its folder, it has only moved");
    world.write("src/deep/drive/stop.rs", "fn stop_pump() {}\n");
    world.git(&["mv", "src/valve", "src/deep/valve"]);
    world.commit("Move");
    world.write_notes(&[("a", "`src/valve.rs` opens one at a time."), ("b", "Halting is in `src/pump.rs`.")]);
    assert_eq!(world.findings("citation-moved")[0]["suggestion"], "src/deep/drive/start.rs");
    assert_eq!(world.settle(), 1);
    has!(world.get("a.md"), "`src/deep/valve/` opens");
    has!(world.get("b.md"), "Halting is in `src/deep/drive/`.");
}

#[test]
fn a_tail_that_may_mean_a_split_file_or_a_deleted_one_is_left_alone() {
    let (world, _) = project();
    world.write("old/valve.rs", "fn other() {}\n");
    world.write("src/valve/open.rs", "fn open_valve() {}\n");
    world.commit("Add");
    world.git(&["rm", "--quiet", "old/valve.rs"]);
    world.commit("Drop");
    world.write_notes(&[("a", "`valve.rs` opens one at a time.")]);
    assert!(world.dream().is_empty());
}

#[test]
fn missing_contents_never_turn_a_rename_into_a_deletion() {
    let world = World::new();
    let renamed = |from: &str, to: &str, seed| {
        world.write(from, prose(seed, 30));
        world.commit("Add");
        world.git(&["mv", from, to]);
        world.append(to, "One more line.\n");
        world.commit("Rename and edit");
    };
    renamed("src/old.rs", "src/new.rs", 1);
    renamed("src/lost.rs", "src/found.rs", 2);
    world.lose_blob("HEAD~:src/lost.rs");
    world.write_notes(&[("a", "See `src/old.rs` and `src/lost.rs`.")]);
    assert_eq!(world.findings("citation-moved")[0]["suggestion"], "src/new.rs");
    assert!(world.findings("citation-deleted").is_empty());
}

#[test]
fn a_relinked_command_still_runs_and_an_image_stays_one() {
    let world = World::new();
    ["build.sh", "src/eps.py", "src/pic.svg"].iter().for_each(|file| world.write(file, file));
    world.commit("Start");
    world.git(&["mv", "build.sh", "make.sh"]);
    world.git(&["mv", "src/eps.py", "src/my eps.py"]);
    world.git(&["rm", "--quiet", "src/pic.svg"]);
    world.commit("Move");
    world.write_notes(&[("a", "Run `./build.sh --all` and `python src/eps.py`.\n\n![flow](../../src/pic.svg)")]);
    assert_eq!(world.settle(), 1);
    mark_all(&world);
    has!(world.get("a.md"), "`./make.sh --all` and `python \"src/my eps.py\"`", "![flow](../../src/pic.svg) (deleted");
}

#[test]
fn one_spelling_in_many_places_is_one_edit_that_applies() {
    let (world, _) = project();
    let body = "`src/valve.rs` opens it, as does `src/valve.rs`\nand `src/valve.rs` too. See `deep/live.rs`.";
    world.write_notes(&[("a", &format!("{body}\n\n```\n`src/valve.rs`\n```"))]);
    mark_all(&world);
    assert_eq!(world.get("a.md").matches("(deleted in").count(), 3);
}

#[test]
fn a_link_from_the_projects_root_follows_its_file_and_keeps_its_style() {
    let (world, _) = project();
    world.write_notes(&[("a", "See [the pump](src/pump.rs).")]);
    world.dream();
    assert_eq!(world.shown("relink")["lint"], serde_json::json!([]));
    world.accept("relink");
    has!(world.get("a.md"), "[the pump](src/deep/drive.rs).");
}
