use crate::support::*;

const SESSION: &str = "session-2026-02-17-oven-door";
const STARTER: &str = "Feed the starter at six with equal weights of rye flour and water. \
    Keep the jar on the shelf above the proofing cabinet. Throw half away whenever it smells of acetone.";

/// A store in which `copy.md` says nothing that `starter.md` does not, under this index.
fn with_a_copy(index: &str) -> World {
    let fuller = format!("{STARTER} The jar has a blue lid.");
    let world = World::with_notes(&[("starter", &fuller), ("copy", STARTER), ("till", "The till closes at noon.")]);
    world.put("MEMORY.md", index);
    world
}

#[test]
fn every_form_of_link_follows_a_rename() {
    let forms = "[Full][d], [d][] and [d].\n\n\
        [a](@.md \"one\") [b](@.md 'two') [c](@.md (three)) [e](<@.md#hinge>) [`@.md`](@.md) [[1]](@.md)\n\
        ![f](@.md) ![[@]] [[@#Hinge|g]] <a href=\"@.md#hinge\">h</a>\n\n\
        | Part | Note |\n|---|---|\n| Door | [[@\\|door]] |\n| Seal | [[@|seal]] |\n\n\
        <details>\n- [In HTML](@.md)\n</details>\n\n\
        [D]:\n  <@.md> 'four'";
    let own = "# Oven door\n\n## Hinge\n\nIt sags. See [[@#Hinge]] and [the top](@.md).";
    let world = World::with_notes(&[(SESSION, &own.replace('@', SESSION)), ("parts", &forms.replace('@', SESSION))]);
    world.dream();
    world.accept("rename");
    assert_eq!(world.get("parts.md"), note("parts", &forms.replace('@', "oven-door")));
    has!(world.get("oven-door.md"), &own.replace('@', "oven-door"));
}

#[test]
fn an_index_of_references_or_of_paths_with_spaces_is_healthy() {
    let world = World::with_notes(&[("rye", "Rye is sticky."), ("till", "The till closes at noon.")]);
    world.put("van keys.md", note("van keys", "They hang by the door."));
    for gap in ["\n", ""] {
        let lines = "- [Rye][r] — kneading\n- [Till][] — hours\n- [Keys](van keys.md) — where\n";
        world.put("MEMORY.md", format!("{lines}{gap}[r]: rye.md\n[till]: till.md\n"));
        world.finds_none_of("index", &[]);
    }
}

#[test]
fn a_line_takes_its_heading_its_table_and_its_definition_with_it() {
    let top = "# Memory\n\n## Planned\n\n## Baking\n\n- [Starter](starter.md)\n\n";
    let end = "## Shop\n\n- [Till][t]\n\n[t]: till.md\n";
    for (section, definition) in [
        ("## Spare\n\n### Jars\n\n- [Copy](copy.md)\n\n", ""),
        ("## Spare\n\n| Note | Kind |\n|---|---|\n| [Copy](copy.md) | starter |\n\n", ""),
        ("- [Copy][c]\n\n", "[c]: copy.md\n"),
    ] {
        let world = with_a_copy(&format!("{top}{section}{end}{definition}"));
        world.dream();
        world.accept("merge");
        assert_eq!(world.get("MEMORY.md"), format!("{top}{end}"));
    }
}

#[test]
fn a_key_goes_with_its_last_link_and_names_no_note_twice() {
    let world = with_a_copy("- [Starter](starter.md)\n- [Copy](copy.md)\n- [Till](till.md)\n");
    let with_key = |text: &str, key: &str| text.replacen("---\n", &format!("---\n{key}\n"), 1);
    let (starter, till) = (world.get("starter.md"), world.get("till.md"));
    world.put("starter.md", with_key(&starter, "see_also:\n  - copy.md"));
    world.put("till.md", with_key(&till, "related: [copy, starter]"));
    world.dream();
    world.accept("merge");
    assert_eq!(world.get("starter.md").replace("also_description:\n  - About copy\n", ""), starter);
    assert_eq!(world.get("till.md"), with_key(&till, "related: [starter]"));
}

#[test]
fn references_still_lead_to_their_notes_when_a_long_index_is_split() {
    let world = World::new();
    let (mut lines, mut definitions) = (String::new(), String::new());
    for n in 0..130 {
        world.put(&format!("order-{n}.md"), note(&format!("order-{n}"), &prose(n, 1)));
        lines.push_str(&format!("- [Order {n}][o{n}] — delivered, CLOSED\n"));
        definitions.push_str(&format!("[o{n}]: order-{n}.md\n"));
    }
    world.put("MEMORY.md", format!("{lines}\n{definitions}"));
    world.ok(&["dream", "--rule", "index-overflow"]);
    world.ok(&["accept", "--all", "--yes"]);
    world.finds_none_of("index", &[]);
    for bytes in world.notes().values() {
        let index = String::from_utf8_lossy(bytes);
        for n in 0..130 {
            assert_eq!(index.contains(&format!("][o{n}]")), index.contains(&format!("[o{n}]: ")), "o{n} in {index}");
        }
    }
}
