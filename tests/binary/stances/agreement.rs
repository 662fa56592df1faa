//! Merges of notes that disagree.

use super::*;

#[test]
fn a_merge_of_two_numbers_is_challenged() {
    let world = World::with_notes(&[("a", "Fire the kiln for 6 hours."), ("b", "Fire the kiln for 9 hours.")]);
    let stances = stances_on(&world, "merge", &["a.md", "b.md"], json!([delete("b.md", Some("a.md"))]));
    has!(challenge(&stances, "currency"), "disagree");
}
