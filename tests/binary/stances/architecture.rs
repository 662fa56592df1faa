//! Proposals that would make the store harder to use.

use super::*;

#[test]
fn a_merge_that_buries_what_the_user_said_is_challenged() {
    let world = World::with_notes(&[("a", "Glaze dries for a day."), ("b", "Glaze dries for a day.")]);
    world.put("b.md", world.get("b.md").replace("project", "feedback"));
    let stances = stances_on(&world, "merge", &["a.md", "b.md"], json!([delete("b.md", Some("a.md"))]));
    has!(challenge(&stances, "architecture"), "feedback");
}
