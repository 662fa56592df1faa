use itertools::Itertools;

use super::*;

fn pin(world: &World, args: &[&str]) {
    let taken = world.json(&[&["note", "pin"], args].concat());
    world.ok(&["accept", text(&taken["taken"][0])]);
}

#[test]
fn a_pinned_pointer_stays_while_those_around_it_move_and_can_be_unpinned() {
    let names = (0..230).map(|number| format!("n{number}")).collect_vec();
    let bodies = (0..230).map(|seed| prose(seed, 1)).collect_vec();
    let world = World::with_notes(&names.iter().zip(&bodies).map(|(name, body)| (&**name, &**body)).collect_vec());
    pin(&world, &["n1.md"]);
    world.ok(&["dream", "--rule", "index-overflow"]);
    world.accept("reindex");
    has!(world.get("MEMORY.md"), "(n1.md) — about n1 📌");
    lacks!(world.get("MEMORY.md"), "(n0.md)", "(n2.md)");
    pin(&world, &["n1.md"]);
    lacks!(world.get("MEMORY.md"), "📌");
}

#[test]
fn a_pinned_line_stays_when_the_whole_end_of_the_index_moves() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    let rules: String = (0..230).map(|number| format!("- Never open valve {number}.\n")).collect();
    world.put("MEMORY.md", format!("- [a](a.md) — plums\n{rules}"));
    pin(&world, &["MEMORY.md", "--line", "221"]);
    world.ok(&["dream", "--rule", "index-overflow"]);
    world.accept("reindex");
    has!(world.get("MEMORY.md"), "valve 219. 📌");
    lacks!(world.get("MEMORY.md"), "valve 218.");
    assert!(world.findings("index-overflow").is_empty());
}

#[test]
fn no_rule_takes_away_a_note_whose_line_is_pinned() {
    let world = World::with_notes(&[("pump", "Air stalls the pump intake."), ("copy", "Air stalls the pump intake.")]);
    assert_eq!(actions(&world.dream()), ["merge"]);
    pin(&world, &["pump.md"]);
    pin(&world, &["copy.md"]);
    world.dreams_of_no("merge");
}
