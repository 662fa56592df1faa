//! What always loads is moved only for a reason, and rules are never what moves.

use crate::support::*;

fn typed(name: &str, kind: &str) -> String {
    note(name, &format!("{name}a {name}b {name}c.")).replace("project", kind)
}

/// Adds a note and gives its line.
fn listed(world: &World, name: &str, kind: &str, hook: &str) -> String {
    world.put(&format!("{name}.md"), typed(name, kind));
    format!("- [{name}]({name}.md) — {hook}\n")
}

fn many(world: &World, count: usize, kind: &str, hook: &str) -> String {
    (0..count).map(|n| listed(world, &format!("{kind}{n}"), kind, hook)).collect()
}

#[test]
fn lines_that_must_stay_do_so_in_any_language() {
    let world = World::new();
    let staying = [
        listed(&world, "ton", "feedback", "kurz antworten"),
        listed(&world, "horno", "project", "⚠ apagar el horno primero"),
        listed(&world, "kasa", "project", "kasayı **kilitle**"),
        listed(&world, "fuite", "project", "la cuve fuit").replace("- [", "- [ ] ["),
        listed(&world, "ovi", "project", "sulje ovi!"),
    ];
    world.put("MEMORY.md", staying.concat() + &many(&world, 205, "project", "työ"));
    world.settle();
    assert!(world.findings("index-overflow").is_empty());
    staying.iter().for_each(|line| has!(world.get("MEMORY.md"), line));
}

#[test]
fn finished_work_leaves_before_other_project_notes() {
    let world = World::new();
    let lasting = many(&world, 120, "project", "how it works");
    let done: String = (0..90).map(|n| listed(&world, &format!("job{n}"), "project", "✅ fertig")).collect();
    world.put("MEMORY.md", lasting.clone() + &done);
    assert_eq!(world.dream()[0]["confidence"], "high");
    world.accept("reindex");
    has!(world.get("MEMORY.md"), lasting);
}

#[test]
fn a_note_stays_unlisted_rather_than_push_out_a_rule() {
    let world = World::new();
    world.put("MEMORY.md", many(&world, 200, "feedback", "so"));
    world.put("extra.md", typed("extra", "project"));
    assert_eq!(actions(&world.dream()), [""; 0]);
    assert_eq!(world.findings("index-unlisted").len(), 1);
}

#[test]
fn a_new_line_goes_beside_notes_of_its_type_whatever_the_heading_says() {
    let world = World::new();
    let habits = listed(&world, "ton", "feedback", "kurz");
    let work = listed(&world, "dach", "project", "Ziegel");
    world.put("MEMORY.md", format!("## Gewohnheiten\n{habits}\n## Baustellen\n{work}"));
    world.put("gruss.md", typed("gruss", "feedback"));
    world.put("atlas.md", typed("atlas", "reference"));
    world.settle();
    has!(world.get("MEMORY.md"), format!("{habits}- [gruss]"), format!("{work}\n## Other notes\n- [atlas]"));
}

#[test]
fn a_strict_dream_leaves_only_headings_and_pointers() {
    let world = World::with_notes(&[("figs", "Figs split in rain.")]);
    let topics = "\n## Shed\n- The fuse sits behind the tank.\n\n## Pump\n### Wiring\n```\nrelay on\n```\n\n\
        ### Priming\nFill the housing with rainwater.\n";
    world.append_to_index(topics);
    assert!(world.dream().is_empty());
    world.ok(&["check"]);
    world.fails(1, &["check", "--strict"]);
    world.strict_dream();
    world.ok(&["accept", "--all"]);
    has!(world.get("MEMORY.md"), "## Pump\n- [Pump](pump.md) — covers Wiring, Priming\n");
    world.ok(&["check", "--strict"]);
    assert!(world.strict_dream().is_empty());
}

#[test]
fn a_readme_and_a_marker_are_checked_only_for_secrets_and_losses() {
    let world = World::with_notes(&[("figs", "Figs split in rain.")]);
    world.put("Readme.md", format!("# This folder\n\nSee [it](nowhere.md).\n\n{}", prose(1, 8)));
    world.put("alt.md", note("alt", "Ersetzt durch [[figs]]. Figs split in rain."));
    world.put("old.md", note("old", "Figs split in rain.").replace("About old", "Superseded by figs.md"));
    assert!(world.dream().is_empty());
    world.ok(&["check"]);
    world.put("Readme.md", format!("# This folder\n\nThe key is {}\n", token()));
    assert_eq!(world.findings("secret").len(), 1);
    assert_eq!(world.findings("lost-text").len(), 1);
}

#[test]
fn only_a_store_that_calls_itself_retired_is_taken_to_be() {
    let is_retired = |opening: &str| {
        let world = World::with_notes(&[("figs", "Figs split in rain.")]);
        world.put("MEMORY.md", opening);
        world.dream().is_empty()
    };
    assert!(is_retired("# Memory (archived)\n"));
    assert!(is_retired("# Memory\n\n> This folder is no longer used. See the wiki.\n"));
    assert!(is_retired("# VANHENTUNUT\n\nÄlä lataa näitä.\n"));
    assert!(!is_retired("# Deprecated endpoints\n"));
    assert!(!is_retired("# Memory\n\nThe old pump is retired.\n"));
    assert!(!is_retired("# Memory\n\n## Archived\n"));
}
