//! Merges of notes that disagree.

use super::*;

#[test]
fn a_merge_of_two_numbers_is_challenged() {
    let world = World::with_notes(&[("a", "Fire the kiln for 6 hours."), ("b", "Fire the kiln for 9 hours.")]);
    let stances = stances_on(&world, "merge", &["a.md", "b.md"], json!([delete("b.md", Some("a.md"))]));
    has!(challenge(&stances, "currency"), "disagree");
}

#[test]
fn a_merge_of_opposites_is_challenged_in_any_language() {
    let pairs = [
        ("Open the kiln at dawn.", "Seldom open the kiln at dawn."),
        ("Piec otwieramy rano.", "Piec otwieramy wieczorem."),
        ("## Permis\n\nOuvrir le four chaud.", "## Interdit\n\nOuvrir le four chaud."),
    ];
    for (one, other) in pairs {
        let world = World::with_notes(&[("a", one), ("b", other)]);
        let stances = stances_on(&world, "merge", &["a.md", "b.md"], json!([delete("a.md", Some("b.md"))]));
        has!(challenge(&stances, "currency"), "disagree");
    }
}

#[test]
fn two_opposites_cannot_be_merged_into_a_third_note() {
    let world =
        World::with_notes(&[("a", "Clay dries slowly."), ("b", "Glazes are mixed."), ("c", "Glazes are unmixed.")]);
    let edits = json!([delete("b.md", Some("a.md")), delete("c.md", Some("a.md"))]);
    has!(challenge(&stances_on(&world, "merge", &["a.md", "b.md", "c.md"], edits), "currency"), "unmixed");
}
