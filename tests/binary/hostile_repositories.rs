//! A stranger's repository, whose files may try to run a program or to lead a write elsewhere.

use std::os::unix::fs::symlink;

use crate::support::*;

#[test]
fn no_manifest_or_symlink_leads_a_write_out_of_the_store() {
    let world = World::with_notes(&[("a", "x")]);
    world.append_to_index("\n## Hardware\n- The pump draws 4 amps.\n- Its fuse is blue.\n");
    let manifest = manifest_of(&world.strict_dream()[0]);
    let sound = world.read(&manifest);
    symlink(world.root.join("home"), world.path(MEMORY).join("out")).unwrap();
    for path in ["../../escape.md", "out/escape.md", ".git/escape.md", "escape.sh"] {
        world.write(&manifest, sound.replace("\"path\": \"hardware.md\"", &format!("\"path\": \"{path}\"")));
        world.fails(1, &["accept", &world.id("extract")]);
    }
    assert!(!tree(&world.root, |_| true).keys().any(|path| path.contains("escape")));
}

#[test]
fn a_strangers_repository_runs_nothing_and_reaches_nothing_outside() {
    let world = World::new();
    world.write("../home/private/a.md", "Private.");
    world.write("aiwiki/sessions/2026-06-01-abc.md", "---\nstatus: active\n---\nSee `src/gone.rs`.\n");
    world.write("aiwiki/gotchas/a.md", "See `src/gone.rs::thing_one`.\n");
    world.write(".gitattributes", "* filter=evil diff=evil\n");
    world.write("src/gone.rs", "x");
    world.commit("Start");
    world.remove("src/gone.rs");
    world.commit("Drop");
    world.append("aiwiki/gotchas/a.md", "Changed.\n");
    world.program("evil", "echo > \"$HOME/ran\"");
    ["core.fsmonitor", "core.pager", "filter.evil.clean", "diff.evil.textconv", "diff.external"]
        .iter()
        .for_each(|key| drop(world.git(&["config", key, "evil"])));
    symlink(world.root.join("home/private"), world.path("ideas")).unwrap();
    has!(world.run(&["dream", "--trigger", "pre-compact"]).err, "leads out of the project");
    std::fs::remove_dir_all(world.path(".dreamwalk")).unwrap();
    symlink(world.root.join("home"), world.path(".dreamwalk")).unwrap();
    has!(world.fails(2, &["dream"]), "symlink");
    assert_eq!(tree(&world.root.join("home"), |_| true).into_keys().collect::<Vec<_>>(), ["private/a.md"]);
}

#[test]
fn a_journal_is_not_obeyed_if_git_tracks_it_or_it_leaves_the_store() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    world.write("README.md", "x");
    let hash = format!("sha256:{}", sha256("x"));
    let journal = serde_json::json!({"version": 1, "content": [{"proposal_id": "p", "version": 1, "files": [{"path": "../../README.md", "before": null, "after": hash}]}]});
    world.write(&format!("{NOTEBOOK}/journal.json"), journal.to_string());
    has!(world.fails(2, &["list"]), "not a path that may be written");
    world.git(&["add", "--force", "."]);
    has!(world.json(&["list"])["problems"], "git tracks it");
    assert!(world.has("README.md"));
}
