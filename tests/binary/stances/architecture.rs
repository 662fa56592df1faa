//! Proposals that would make the store harder to use.

use super::*;

#[test]
fn a_merge_that_buries_what_the_user_said_is_challenged() {
    let world = World::with_notes(&[("a", "Glaze dries for a day."), ("b", "Glaze dries for a day.")]);
    world.put("b.md", world.get("b.md").replace("project", "feedback"));
    let stances = stances_on(&world, "merge", &["a.md", "b.md"], json!([delete("b.md", Some("a.md"))]));
    has!(challenge(&stances, "architecture"), "feedback");
}

#[test]
fn a_merge_across_clusters_is_challenged_though_the_types_differ_too() {
    let world = World::with_notes(&[("a", "Glaze dries for a day."), ("b", "Glaze dries for a day.")]);
    world.put("a.md", world.get("a.md").replace("name: a", "name: a\ncluster: glazing"));
    world.put("b.md", world.get("b.md").replace("name: b", "name: b\ncluster: firing").replace("project", "reference"));
    let stances = stances_on(&world, "merge", &["a.md", "b.md"], json!([delete("b.md", Some("a.md"))]));
    has!(challenge(&stances, "architecture"), "cluster");
}

/// The objection to moving `line` from a short index into a new note.
fn objection_to_extracting(line: &str) -> String {
    let world = World::with_notes(&[("a", "Glaze dries for a day.")]);
    world.append_to_index(line);
    let edits =
        json!([{"edit": "create", "path": "kiln.md", "text": note("kiln", line)}, replace("MEMORY.md", line, "")]);
    challenge(&stances_on(&world, "extract", &["MEMORY.md"], edits), "architecture")
}

#[test]
fn evicting_a_rule_or_an_open_bug_and_shredding_a_small_index_are_challenged() {
    has!(objection_to_extracting("- ⚠ Ofen erst am Morgen öffnen\n"), "standing rule", "Ofen");
    has!(objection_to_extracting("- [ ] La sonde indique 0\n"), "open work");
    has!(objection_to_extracting("- The kiln has 3 shelves\n"), "for no gain");
}

#[test]
fn listing_a_readme_or_a_marker_is_challenged() {
    for (path, body) in [("README.md", "What this folder is.\n"), ("old.md", "Superseded by [[a]].\n")] {
        let world = World::with_notes(&[("a", "Glaze dries for a day.")]);
        world.put(path, body);
        let stances = stances_on(&world, "reindex", &[path], json!([{"edit": "index", "change": {"list": path}}]));
        has!(challenge(&stances, "architecture"), path);
    }
}

#[test]
fn leaving_an_empty_heading_is_challenged() {
    let world = World::with_notes(&[("a", "## Drying\n\nGlaze dries for a day.\n\n## Firing\n\nGo slowly.")]);
    let stances = stances_on(&world, "revise", &["a.md"], json!([replace("a.md", "Glaze dries for a day.", "")]));
    has!(challenge(&stances, "architecture"), "Drying");
}

#[test]
fn making_a_full_index_longer_is_challenged() {
    let world = World::with_notes(&[("a", "Glaze dries for a day.")]);
    world.append_to_index(&prose(1, 1).repeat(210));
    world.put("b.md", note("b", "Slip keeps for a week."));
    let stances = stances_on(&world, "reindex", &["b.md"], json!([{"edit": "index", "change": {"list": "b.md"}}]));
    has!(challenge(&stances, "architecture"), "over its limit already");
}
