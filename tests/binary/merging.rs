//! The text that a merge writes.

use crate::support::*;

/// The note that is left once two with these texts have been merged.
fn merged(one: &str, other: &str) -> String {
    let world = World::with_notes(&[("hang", "x"), ("frozen", "y")]);
    world.put("hang.md", one);
    world.put("frozen.md", other);
    world.ok(&["dream", "--rule", "duplicate"]);
    world.accept("merge");
    let left = world.notes().into_iter().filter(|(path, _)| !path.ends_with("MEMORY.md"));
    left.map(|(_, text)| String::from_utf8(text).unwrap()).collect()
}

#[test]
fn text_without_a_heading_joins_the_section_that_speaks_of_the_same() {
    let long = format!("Notes on the shed.\n\n## Tests\n\n{HANG}\n\n## Figs\n\nThey split in rain.");
    let world = World::with_notes(&[("a", &long), ("b", &format!("{HANG} Mice chew hoses."))]);
    world.dream();
    world.accept("merge");
    has!(world.get("a.md"), format!("{HANG}\n\nMice chew hoses.\n\n## Figs"));
}

#[test]
fn a_merge_keeps_header_values_and_link_definitions() {
    let world = World::with_notes(&[("a", ""), ("b", "")]);
    let header = |name, rest| format!("---\nname: {name}\ndescription: Why CI stalls\ntype: project\n{rest}\n---\n\n");
    let longer = "It began in March, after the clocks went forward, and nobody noticed for three whole weeks.";
    world.put("a.md", format!("{}{HANG} {longer}\n", header("a", "tags: [ci, clock]\nsource: desk")));
    let keys = "tags:\n  - clock\n  - worker\nsource: phone\nweight: 3";
    world.put("b.md", format!("{}{HANG} Read [this][t].\n\n[t]: https://example.test/t\n", header("b", keys)));
    world.dream();
    assert_eq!(world.shown("merge")["lost"], serde_json::json!([]));
    world.accept("merge");
    has!(
        world.get("a.md"),
        "tags: [ci, clock, worker]\nsource: desk\nalso_source:\n  - phone\nweight: 3\n",
        "Read [this][t].\n\n[t]: https://example.test/t\n"
    );
    assert!(world.dream().is_empty());
}

#[test]
fn a_merge_writes_no_yaml_into_a_toml_header() {
    let titled = |title: &str, body: &str| format!("+++\ntitle = \"{title}\"\n+++\n\n{body}\n");
    let survivor = merged(
        &titled("Scheduler tests hang on the build machine", HANG),
        &titled("Freeze the clock before the worker starts", FROZEN),
    );
    has!(survivor, "hang on the build machine", "before the worker starts");
    assert!(!survivor.contains("also_title"), "{survivor}");
}

#[test]
fn a_merge_joins_sections_whose_heading_ends_in_a_colon() {
    let survivor =
        merged(&note("hang", &format!("## Steps:\n\n{HANG}")), &note("frozen", &format!("## Steps:\n\n{FROZEN}")));
    assert_eq!(survivor.matches("## Steps:").count(), 1, "{survivor}");
}
