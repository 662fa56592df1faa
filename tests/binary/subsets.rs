//! Any subset of a dream, in any order, in every kind: the store stays sound, the bytes are the diff's, and undo is exact.

use std::collections::BTreeSet;

use itertools::Itertools;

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
    world.append("ideas/picking-rota.md", "\nAfter [frost](frost-alerts.md), [one](one.md) and [two](two.md).\n");
    world
}

/// Broken links, unlisted notes and stale indexes, as the binary itself reports them.
fn faults(world: &World) -> BTreeSet<String> {
    let rules = ["index-dead-pointer", "index-unlisted", "broken-link", "stale-region"];
    let check = world.json(&["check"]);
    let reported =
        check["findings"].as_array().unwrap().iter().filter(|finding| rules.contains(&text(&finding["rule"])));
    let reported = reported.map(|finding| {
        format!("{} {}", finding["rule"], finding["subject"].as_str().unwrap_or(text(&finding["path"])))
    });
    let link = regex::Regex::new(r"\]\(([^)#]+\.md)").unwrap();
    let dead = world.notes().into_iter().flat_map(|(path, bytes)| {
        let targets =
            link.captures_iter(&String::from_utf8_lossy(&bytes)).map(|found| found[1].to_owned()).collect_vec();
        targets.into_iter().filter(|target| !world.path(&path).with_file_name(target).exists()).collect_vec()
    });
    reported.chain(dead).collect()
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

fn walk(seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let world = tangled(&mut random);
    let (start, known) = (world.notes(), faults(&world));
    let mut chosen = world
        .dream()
        .into_iter()
        .filter(|proposal| proposal["needs_choice"] == false && random.u8(..4) > 0)
        .collect_vec();
    random.shuffle(&mut chosen);
    for proposal in &chosen {
        let (id, mut expected) = (text(&proposal["id"]), world.notes());
        let shown = world.json(&["show", id]);
        assert_eq!(shown["left_out"], serde_json::json!([]), "seed {seed}");
        for change in shown["changes"].as_array().unwrap() {
            let place = |path: &str| {
                let parts = std::path::Path::new(text(&shown["store"]))
                    .strip_prefix(&world.project)
                    .unwrap()
                    .iter()
                    .map(|part| part.to_str().unwrap())
                    .chain(path.split('/'));
                parts
                    .fold(Vec::new(), |parts, part| {
                        if part == ".." { parts[..parts.len() - 1].to_vec() } else { [parts, vec![part]].concat() }
                    })
                    .join("/")
            };
            let old =
                expected.remove(&place(change["from"].as_str().unwrap_or(text(&change["path"])))).unwrap_or_default();
            let new = patched(&String::from_utf8(old).unwrap(), text(&change["diff"]));
            expected.extend((change["op"] != "delete").then(|| (place(text(&change["path"])), new.into_bytes())));
        }
        world.ok(&["accept", id]);
        assert!(world.notes() == expected, "seed {seed}: the bytes are not those of the diff in {shown}");
        if random.u8(..3) == 0 {
            assert_eq!(faults(&world).difference(&known).collect_vec(), [""; 0], "seed {seed}, after {shown}");
        }
    }
    assert_eq!(faults(&world).difference(&known).collect_vec(), [""; 0], "seed {seed}");
    chosen.iter().for_each(|_| drop(world.ok(&["undo"])));
    assert!(world.notes() == start, "seed {seed}: undo is not exact");
    assert!(!world.has("ideas/done") && !world.has("specs"), "seed {seed}: a folder was left behind");
}

#[test]
fn odd_seeds() {
    [1, 3].into_iter().for_each(walk);
}

#[test]
fn even_seeds() {
    [2, 4].into_iter().for_each(walk);
}
