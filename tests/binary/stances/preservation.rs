//! Proposals that would lose what is worth keeping.

use super::*;

#[test]
fn a_removed_sentence_is_challenged() {
    let world = World::with_notes(&[("kiln", "The kiln cools overnight. Open the damper first.")]);
    let edits = json!([replace("kiln.md", " Open the damper first.", "")]);
    has!(challenge(&stances_on(&world, "revise", &["kiln.md"], edits), "preservation"), "damper");
}

#[test]
fn a_word_that_reverses_a_sentence_is_challenged_in_any_language() {
    for (old, new) in [
        ("Open the damper while the kiln cools.", "It is foolish to open the damper while the kiln cools."),
        ("Le four reste ouvert pendant la nuit.", "Le four reste fermé pendant la nuit."),
        ("Печь нельзя открывать до утра.", "Печь открывать до утра."),
        ("🔥 ✅", "🔥 ❌"),
    ] {
        let world = World::with_notes(&[("kiln", old)]);
        let stances = stances_on(&world, "revise", &["kiln.md"], json!([replace("kiln.md", old, new)]));
        has!(challenge(&stances, "preservation"), old);
    }
}

#[test]
fn a_corrected_value_is_shown_as_it_was_and_is_now() {
    let world = World::with_notes(&[("kiln", "The kiln cools for 9 hours.")]);
    stances_on(&world, "revise", &["kiln.md"], json!([replace("kiln.md", "9 hours", "14 hours")]));
    let lost = &world.json(&["show", "handed"])["lost"][0];
    assert_eq!((text(&lost["was"]), text(&lost["now"])), ("9", "14"));
    has!(world.ok(&["show", "handed"]), "was “9”, now “14”");
}

/// A project in which `src/glaze.py` was deleted, with a note that has this body.
fn after_a_deletion(body: &str) -> Vec<Value> {
    let world = World::with_notes(&[("glaze", body)]);
    world.write("src/glaze.py", "def mix_glaze():\n    return 1\n");
    world.commit("Mix glazes");
    world.remove("src/glaze.py");
    world.commit("Buy glazes instead");
    stances_on(&world, "prune", &["glaze.md"], json!([delete("glaze.md", None)]))
}

#[test]
fn a_prune_may_take_only_what_is_about_the_deleted_code() {
    assert_eq!(after_a_deletion("`src/glaze.py` mixes the glazes.")[0]["stance"], "endorse");
    for unrelated in ["The clay comes on Tuesdays.", "Der Ton kommt dienstags.", "Order clay with `make clay`."] {
        let stances = after_a_deletion(&format!("- `src/glaze.py` mixes the glazes.\n- {unrelated}"));
        has!(challenge(&stances, "preservation"), unrelated);
    }
}

#[test]
fn a_dropped_hook_is_challenged_unless_it_only_described_a_note_that_is_gone() {
    let dropping = |line: &str| {
        let world = World::with_notes(&[("kiln", "The kiln cools overnight.")]);
        world.put("MEMORY.md", format!("# Memory\n\n{line}"));
        let stances = stances_on(&world, "reindex", &["MEMORY.md"], json!([replace("MEMORY.md", line, "")]));
        assert_eq!(list(&world.json(&["show", "handed"])["lost"]).len(), 1);
        stances
    };
    has!(challenge(&dropping("- [kiln](kiln.md) — gloves on\n"), "preservation"), "the hook “gloves on”");
    has!(challenge(&dropping("- [wheel](wheel.md) — Never oil the belt\n"), "preservation"), "the rule");
    assert_eq!(dropping("- [wheel](wheel.md) — belt sizes\n")[0]["stance"], "endorse");
}

#[test]
fn a_merge_that_drops_a_header_value_is_challenged() {
    let world = World::new();
    world.put("a.md", "---\nname: a\ntags: [clay]\n---\n\nThe kiln cools overnight.\n");
    world.put("b.md", "---\nname: b\ntags: [clay, safety]\n---\n\nThe kiln cools overnight.\n");
    let stances = stances_on(&world, "merge", &["a.md", "b.md"], json!([delete("b.md", Some("a.md"))]));
    has!(challenge(&stances, "preservation"), "1 fact", "tags: safety");
}

#[test]
fn the_card_leaves_out_a_stance_where_nothing_was_at_stake() {
    let world = World::with_notes(&[("kiln", "The kiln cools overnight.")]);
    let edits = json!([{"edit": "append", "path": "kiln.md", "text": "Wear gloves.\n"}]);
    assert_eq!(stances_on(&world, "revise", &["kiln.md"], edits).len(), 3);
    lacks!(world.ok(&["show", "handed"]), "preservation");
}
