//! Proposals that are not true to the project as it is.

use super::*;

#[test]
fn a_prune_without_grounds_is_challenged() {
    let world = World::with_notes(&[("kiln", "The kiln cools overnight.")]);
    let stances = stances_on(&world, "prune", &["kiln.md"], json!([delete("kiln.md", None)]));
    has!(challenge(&stances, "currency"), "nothing shows");
}
