use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::*;

const FEWEST_KILLS: usize = 30;
/// The kills go on until one has cut a transaction short.
const MOST_KILLS: usize = 300;

fn start(world: &World, args: &[&str]) -> std::process::Child {
    world.command(BINARY).args(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// Asking also completes or rolls back a transaction that was cut short.
fn waiting_in_memory(world: &World) -> u64 {
    world.json(&["status", "--kind", "memory"])["stores"][0]["pending"].as_u64().unwrap()
}

#[test]
fn killed_at_any_moment_a_transaction_is_wholly_there_or_wholly_absent() {
    let world = World::demo();
    let accept = ["accept", "--all", "--yes", "--kind", "memory"];
    let before = world.notes();
    let waiting_before = waiting_in_memory(&world);
    let started = Instant::now();
    world.ok(&accept);
    let length = started.elapsed();
    let after = world.notes();
    let waiting_after = waiting_in_memory(&world);
    assert!(before != after && waiting_before > waiting_after);
    world.ok(&["undo"]);
    let mut random = fastrand::Rng::with_seed(8);
    let mut cut_short = 0;
    for kills in 0..MOST_KILLS {
        if kills >= FEWEST_KILLS && cut_short > 0 {
            return;
        }
        let was_accepted = world.notes() == after;
        let mut child = start(&world, if was_accepted { &["undo"] } else { &accept });
        // Most of a run is planning, so half of the kills wait for the writing to begin.
        let waits_for_journal = random.bool();
        while waits_for_journal
            && !world.has(&format!("{NOTEBOOK}/journal.json"))
            && child.try_wait().unwrap().is_none()
        {}
        std::thread::sleep(if waits_for_journal {
            Duration::from_micros(random.u64(..4000))
        } else {
            length.mul_f64(random.f64())
        });
        child.kill().and_then(|()| child.wait()).unwrap();
        cut_short += usize::from(world.has(&format!("{NOTEBOOK}/journal.json")));
        let waiting = waiting_in_memory(&world);
        let is_absent = waiting == waiting_before && world.notes() == before;
        let is_there = waiting == waiting_after && world.notes() == after;
        assert!(is_absent || is_there, "{waiting} wait, and the files disagree");
    }
    panic!("no kill came within a transaction");
}

#[test]
fn racing_dreams_and_decisions_corrupt_nothing() {
    let world = World::demo();
    world.ok(&["dream", "--kind", "memory", "--strict"]);
    let before = world.notes();
    let ids = ["rename", "extract", "rename"].map(|action| world.id(action));
    let racers: Vec<_> = ids
        .iter()
        .flat_map(|id| [start(&world, &["accept", id]), start(&world, &["dream", "--kind", "memory", "--strict"])])
        .collect();
    for mut racer in racers {
        let status = racer.wait().unwrap();
        assert!(matches!(status.code(), Some(0 | 1)), "a racer ended with {status}");
    }
    assert_eq!(world.json(&["log"])["entries"].as_array().unwrap().len(), 2);
    assert_eq!(world.json(&["list"])["problems"], serde_json::json!([]));
    ids[..2].iter().for_each(|_| drop(world.ok(&["undo"])));
    assert_eq!(world.notes(), before);
}

#[test]
fn a_live_auto_dream_lock_is_respected_and_a_dead_one_is_not() {
    let world = World::demo();
    world.put(".consolidate-lock", std::process::id().to_string());
    has!(world.fails(1, &["accept", &world.id("rename")]), "Auto Dream");
    world.fails(1, &["dream", "--kind", "memory"]);
    world.put(".consolidate-lock", "2147483000");
    world.accept("rename");
    assert_eq!(world.get(".consolidate-lock"), "2147483000");
}
