//! Any subset of a dream is accepted, in any order and in every kind of store.
//!
//! The store stays sound, the bytes are the diff's, and undo is exact.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::*;

/// The demo, with random notes that link to what its proposals move and delete.
fn tangled(random: &mut fastrand::Rng) -> World {
    let world = World::demo();
    let names = [
        "ci-hangs",
        "frozen-clock",
        "session-2026-02-17-pump-relay",
        "polling",
        "session-2026-03-01-t0",
        "session-2026-03-01-t1",
        "t2",
        "t3",
        "t4",
        "t5",
    ];
    for (at, name) in names.iter().enumerate().skip(4) {
        let [one, other] = [(); 2].map(|()| names[random.usize(..names.len())]);
        let body = if at >= 8 {
            format!("{}See [it](ci-hangs.md).", prose(99, 3))
        } else {
            format!("{}See [[{one}]] and [it]({other}.md).", prose(at as u64, 3))
        };
        let written = if random.bool() { note(name, &body) } else { body };
        world.put(&format!("{name}.md"), if random.bool() { written.replace('\n', "\r\n") } else { written });
        has!(world.get("MEMORY.md"), "## Project\n");
        world.put(
            "MEMORY.md",
            world.get("MEMORY.md").replace("## Project\n", &format!("## Project\n- [T{at}]({name}.md) — more\n")),
        );
    }
    world.append("aiwiki/decisions/0001-mqtt.md", "\nSee [a](../raw/2026-03-08-retry-storm.md), [b](../gotchas/2026-01-18-csv-commas.md) and [c](../gotchas/2026-03-01-silent-rows.md).\n");
    for name in ["ideas/one", "ideas/two", "docs/learned/hardware/one", "docs/learned/seasons/two"] {
        world.write(
            &format!("{name}.md"),
            format!("---\ntitle: One\nread_when: Reading {name}\n---\n{}", prose(name.len() as u64 / 10, 3)),
        );
    }
    world.write("orchard/AGENTS.md", "Tag it with `scripts/release.sh`. See [the rules](../CLAUDE.md).\n");
    world.put("ladders.md", note("ladders", "The long ladder has 14 rungs."));
    world.append_to_index("\n## Tools\n- [Ladders](ladders.md) — rungs\n");
    world.ok(&["move", "ladders.md", "--to", "CLAUDE.md"]);
    world.append("ideas/picking-rota.md", "\nAfter [frost](frost-alerts.md), [one](one.md) and [two](two.md).\n");
    world
}

/// The rules that report a broken link, an unlisted note or a stale index.
const SOUNDNESS_RULES: [&str; 4] = ["index-dead-pointer", "index-unlisted", "broken-link", "stale-region"];

/// What those rules find, each as the rule and what it is about.
fn faults(world: &World) -> BTreeSet<String> {
    let mut check = vec!["check"];
    for rule in SOUNDNESS_RULES {
        check.extend(["--rule", rule]);
    }
    let mut faults = BTreeSet::new();
    for finding in list(&world.json(&check)["findings"]) {
        let about = finding["subject"].as_str().unwrap_or(text(&finding["path"]));
        faults.insert(format!("{} {about}", finding["rule"]));
    }
    faults
}

/// Applies a unified diff, checking each line of context.
fn patched(old: &str, diff: &str) -> String {
    let (old, mut new, mut at) = (old.split_inclusive('\n').collect_vec(), String::new(), 0);
    let diff = diff.replace("\n\\ No newline at end of file\n", "\0");
    for line in diff.split_inclusive(['\n', '\0']).skip(2).map(|line| line.trim_end_matches('\0')) {
        if let Some(range) = line.strip_prefix("@@ -") {
            let start = range.split([',', ' ']).next().unwrap().parse::<usize>().unwrap().saturating_sub(1);
            new.extend(old[at..start].iter().copied());
            at = start;
            continue;
        }
        if !line.starts_with('+') {
            assert_eq!(old[at].replace(&token_in(old[at]), "••••••••"), &line[1..]);
            at += 1;
        }
        new.push_str(if line.starts_with('-') { "" } else { &line[1..] });
    }
    new + &old[at..].concat()
}

fn token_in(line: &str) -> String {
    line.split(' ').find(|word| word.starts_with("ghp_")).unwrap_or("\0").to_owned()
}

/// What `files` become if the diffs of a shown proposal are applied to them.
fn with_diffs_applied(world: &World, mut files: Tree, shown: &Value) -> Tree {
    if let Some(arrival) = shown.get("arrival") {
        files = with_diffs_applied(world, files, arrival);
    }
    let store = Path::new(text(&shown["store"])).strip_prefix(&world.project).unwrap().to_str().unwrap();
    for change in list(&shown["changes"]) {
        let path = text(&change["path"]);
        let old_path = change["from"].as_str().unwrap_or(path);
        let old = files.remove(&links::resolve(store, old_path)).unwrap_or_default();
        let new = patched(&String::from_utf8(old).unwrap(), text(&change["diff"]));
        if change["op"] != "delete" {
            files.insert(links::resolve(store, path), new.into_bytes());
        }
    }
    files
}

fn accept_and_undo_a_random_subset(seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let world = tangled(&mut random);
    let start = world.notes();
    let known_faults = faults(&world);
    let mut chosen = world.dream();
    chosen.retain(|proposal| !needs_choice(proposal) && random.u8(..4) > 0);
    assert!(!chosen.is_empty(), "seed {seed}");
    random.shuffle(&mut chosen);
    for proposal in &chosen {
        let id = text(&proposal["id"]);
        let shown = world.json(&["show", id]);
        assert_eq!(shown["left_out"], json!([]), "seed {seed}");
        let expected = with_diffs_applied(&world, world.notes(), &shown);
        world.ok(&["accept", id]);
        assert!(world.notes() == expected, "seed {seed}: the bytes are not those of the diff in {shown}");
        assert_eq!(links::newly_dead(&start, &expected), [""; 0], "seed {seed}, after {shown}");
        // A check is slow, so only some steps are followed by one.
        if random.u8(..3) == 0 {
            assert_eq!(&faults(&world) - &known_faults, BTreeSet::new(), "seed {seed}, after {shown}");
        }
    }
    assert_eq!(&faults(&world) - &known_faults, BTreeSet::new(), "seed {seed}");
    for _ in &chosen {
        world.ok(&["undo"]);
    }
    assert!(world.notes() == start, "seed {seed}: undo is not exact");
    assert!(!world.has("ideas/done") && !world.has("specs"), "seed {seed}: a folder was left behind");
}

#[test]
fn the_tests_own_link_check_tells_a_newly_dead_link_from_one_that_moved() {
    let world = World::bare();
    world.write("a.md", "See [[b]], [it](sub/b.md#top), [c](c.md) and `[code](sub/b.md)`.");
    world.write("sub/b.md", "");
    let before = world.notes();
    assert_eq!(links::dead(&before), ["c.md"]);
    world.write("a.md", "See [[b]] and [it](sub/b.md#top).");
    world.write("sub/other.md", "See [c](../c.md).");
    world.remove("sub/b.md");
    assert_eq!(links::newly_dead(&before, &world.notes()), ["[[b]]", "sub/b.md"]);
}

/// The seeds are shared between two tests, which run side by side.
#[test]
fn any_subset_applies_as_shown_and_undoes_exactly_with_odd_seeds() {
    [1, 3].into_iter().for_each(accept_and_undo_a_random_subset);
}

#[test]
fn any_subset_applies_as_shown_and_undoes_exactly_with_even_seeds() {
    [2, 4].into_iter().for_each(accept_and_undo_a_random_subset);
}
