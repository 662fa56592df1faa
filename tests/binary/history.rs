//! Reading a project's history once, and keeping what was learned.

use std::fmt::Write;
use std::time::Duration;

use crate::support::*;

/// The coarsest file systems keep times to two seconds.
const LONGER_THAN_A_TICK: Duration = Duration::from_millis(2100);
const CACHE: &str = ".claude/.dreamwalk/memory/history";

/// A note names a function and a file, which the second commit removes.
fn drifted() -> World {
    let world = World::new();
    world.write(".gitignore", ".claude/\n");
    world.write("pump.py", "def start_pump(): pass\ndef stop_pump(): pass\n");
    world.write("src/valve.py", "OPEN = 1\n");
    world.commit("Start");
    world.write("pump.py", "def stop_pump(): pass\n");
    world.git(&["rm", "--quiet", "src/valve.py"]);
    world.commit("Never start");
    world.write_notes(&[("a", "Beds are wet. Call `start_pump`, and see `src/valve.py`.")]);
    world
}

fn stale_subjects(world: &World) -> Vec<String> {
    let findings = ["citation-deleted", "dead-name"].into_iter().flat_map(|rule| world.findings(rule));
    findings.map(|finding| text(&finding["subject"]).to_owned()).collect()
}

#[test]
fn only_a_dream_keeps_the_history_and_a_later_pass_reads_only_new_commits() {
    let world = drifted();
    assert_eq!(stale_subjects(&world), ["src/valve.py", "start_pump"]);
    assert!(!world.path(".claude/.dreamwalk").exists());
    world.dream();

    let old = world.git(&["rev-parse", "HEAD"]);
    world.write("more.py", "x = 1\n");
    let new = world.commit("More");
    let real = std::fs::read_link(world.root.join("bin/git")).unwrap();
    let (git, tee) =
        (real.display(), "while read -r id || [ -n \"$id\" ]; do echo $id >> \"$HOME/asked\"; echo $id; done");
    world.program(
        "git",
        &format!("case \"$*\" in *diff-tree*|*no-walk*) {tee} | {git} \"$@\";; *) exec {git} \"$@\";; esac"),
    );
    assert_eq!(stale_subjects(&world), ["src/valve.py", "start_pump"]);
    has!(world.read("../home/asked"), new);
    lacks!(world.read("../home/asked"), old);
}

#[test]
fn a_damaged_cache_changes_no_finding_and_is_made_anew() {
    let world = drifted();
    world.dream();
    for name in ["names", "paths"] {
        let file = world.path(&format!("{CACHE}/{name}"));
        let whole = std::fs::read(&file).unwrap();
        let mut flipped = whole.clone();
        flipped[whole.len() / 2] ^= 1;
        for damaged in [flipped, whole[..whole.len() / 2].to_vec(), Vec::new()] {
            std::fs::write(&file, damaged).unwrap();
            assert_eq!(stale_subjects(&world), ["src/valve.py", "start_pump"]);
            world.dream();
            assert_eq!(std::fs::read(&file).unwrap(), whole);
        }
    }
}

#[test]
fn the_names_in_the_code_are_kept_until_their_file_changes() {
    let world = drifted();
    // A file that was only just written is not kept, since it could change again and keep its time.
    std::thread::sleep(LONGER_THAN_A_TICK);
    world.dream();
    let cache = world.path(&format!("{CACHE}/code"));
    let written = || std::fs::metadata(&cache).unwrap().modified().unwrap();
    let first = written();
    world.dream();
    assert_eq!(written(), first);

    // The file is as long as it was.
    world.write("pump.py", "def start_pump(): 123\n");
    assert_eq!(stale_subjects(&world), ["src/valve.py"]);
    std::fs::write(&cache, "damaged").unwrap();
    assert_eq!(stale_subjects(&world), ["src/valve.py"]);
}

#[test]
fn a_nul_in_a_source_file_hides_none_of_its_names() {
    let world = drifted();
    world.write("more.py", "END = '\0'\ndef start_pump(): pass\n");
    assert_eq!(stale_subjects(&world), ["src/valve.py"]);
}

#[test]
fn a_rewritten_history_is_believed_over_the_cache() {
    let world = drifted();
    world.dream();
    world.git(&["commit", "--quiet", "--amend", "--message", "Reworded"]);
    has!(world.dream()[0]["evidence"], "Reworded");

    world.git(&["checkout", "--quiet", "--orphan", "fresh"]);
    world.commit("Start again");
    assert_eq!(stale_subjects(&world), [""; 0]);
}

#[test]
fn a_missing_blob_hides_nothing_else_in_its_commit() {
    let world = drifted();
    world.write("big.json", "[1]\n");
    world.commit("Add data");
    world.write("big.json", "[2]\n");
    world.write("pump.py", "\n");
    world.commit("Never stop");
    world.lose_blob("HEAD~:big.json");
    world.write_notes(&[("a", "Beds are wet. Call `start_pump`, and then `stop_pump`.")]);
    world.dream();
    assert_eq!(stale_subjects(&world), ["start_pump", "stop_pump"]);
}

#[test]
fn a_shallow_clone_says_so_and_knows_more_once_it_is_deepened() {
    let world = drifted();
    world.clone_with("--depth=1");
    world.write_notes(&[("a", "Beds are wet. Call `start_pump` first.")]);
    has!(world.ok(&["--project", "../clone", "dream"]), "shallow clone");
    world.git(&["-C", "../clone", "fetch", "--quiet", "--unshallow"]);
    has!(world.ok(&["--project", "../clone", "dream"]), "`start_pump` left the code");
}

#[test]
fn a_long_history_says_how_far_back_it_was_read() {
    let world = drifted();
    let branch = world.git(&["symbolic-ref", "HEAD"]);
    let mut commits = String::new();
    for n in 0..10_000 {
        let from = if n == 0 { format!("from {branch}^0\n") } else { String::new() };
        writeln!(commits, "commit {branch}\ncommitter t <t@example.invalid> 1779000000 +0000\ndata 0\n{from}").unwrap();
    }
    world.write("../commits", commits);
    let input = std::fs::File::open(world.path("../commits")).unwrap();
    assert!(world.command("git").args(["fast-import", "--quiet"]).stdin(input).status().unwrap().success());
    has!(world.ok(&["dream"]), "all 10001 commits, back to 2026-05-01", "start_pump");
}
