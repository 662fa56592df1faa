//! Proposals that would lose what is worth keeping.

use super::*;

#[test]
fn a_removed_sentence_is_challenged() {
    let world = World::with_notes(&[("kiln", "The kiln cools overnight. Open the damper first.")]);
    let edits = json!([replace("kiln.md", " Open the damper first.", "")]);
    has!(challenge(&stances_on(&world, "revise", &["kiln.md"], edits), "preservation"), "damper");
}
