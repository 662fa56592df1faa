use std::os::unix::fs::symlink;

use crate::support::*;

#[test]
fn files_as_editors_save_them_give_the_same_proposals() {
    let variants: [fn(&str) -> String; 5] = [
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.trim_end().to_owned(),
        |text| text.replace("name: ", "Name:\t").replace("description:", "DESCRIPTION:"),
        |text| {
            text.replace("modified: 2026-03-02", "modified: 2 March 2026").replace("(polling.md)", "(./Pol%6Cing.md)")
        },
    ];
    let outcome = |world: &World| {
        world
            .dream()
            .iter()
            .map(|proposal| format!("{} {}", proposal["action"], proposal["targets"]))
            .collect::<Vec<_>>()
    };
    let clean = outcome(&World::demo());
    assert!(!clean.is_empty());
    for variant in variants {
        let world = World::demo();
        let as_written = world.files(MEMORY);
        as_written.keys().for_each(|name| world.put(name, variant(&world.get(name))));
        assert!(world.files(MEMORY) != as_written, "the demo has nothing for this variant to change");
        assert_eq!(outcome(&world), clean, "{:?}", variant("name: x\n"));
    }
}

#[test]
fn what_cannot_be_written_back_is_named_and_never_edited() {
    let world = World::with_notes(&[
        ("session-2026-05-02-relay", "x"),
        ("utf16", "x"),
        ("latin", "x"),
        ("huge", "x"),
        ("pipe", "x"),
        ("link", "x"),
    ]);
    world.put("utf16.md", [0xff, 0xfe, b'a', 0]);
    world.put("latin.md", b"caf\xe9 [r](session-2026-05-02-relay.md)");
    world.put("huge.md", vec![b'a'; 5 << 20]);
    world.put(&format!("{}deep.md", "d/".repeat(40)), "x");
    world.write("../private.md", "Not the store's.");
    ["pipe", "link"].iter().for_each(|name| world.remove(&format!("{MEMORY}/{name}.md")));
    assert!(std::process::Command::new("mkfifo").arg(world.path(MEMORY).join("pipe.md")).status().unwrap().success());
    symlink(world.root.join("private.md"), world.path(MEMORY).join("link.md")).unwrap();
    symlink(".", world.path(MEMORY).join("loop")).unwrap();
    assert_eq!(actions(&world.dream()), ["rename"]);
    has!(world.json(&["list"])["problems"], "UTF-16", "Latin-1", "4 MiB", "not a regular file", "symlink", "32 deep");
    world.accept("rename");
    assert_eq!(world.files(MEMORY)["latin.md"], b"caf\xe9 [r](session-2026-05-02-relay.md)");
    assert!(!world.holds(NOTEBOOK, "Not the store's."));
}

#[test]
fn odd_names_and_text_stay_text() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    world.put("café (old) #1.md", "# A ] b: \"c\" | d\u{1b}[31m\n\nIt has: a # sign and \\ more.\n");
    world.put("A.md", note("upper", "See `--output=x/y.rs` and `:(glob)x/*.rs`."));
    lacks!(world.ok(&["dream"]) + &world.ok(&["show", &world.id("repair")]), "\u{1b}");
    world.settle();
    has!(world.get("MEMORY.md"), "(café%20%28old%29%20%231.md)", "(A.md)");
    world.ok(&["check"]);
}

#[test]
fn damaged_frontmatter_is_mended_with_every_key() {
    let world = World::with_notes(&[("open", "x"), ("late", "x"), ("twice", "x")]);
    world.put("open.md", "---\nname: open\nowner: me\n\nPlums ripen late here.\n");
    world.put("late.md", format!("\n{}", note("late", "Figs split.")));
    world.put("twice.md", note("twice", "Pears keep.").replace("name:", "tag: a\ntag: b\nname:"));
    world.settle();
    assert!(
        world
            .get("open.md")
            .starts_with("---\nname: open\nowner: me\ndescription: about open\nmetadata:\n  type: project\n---\n")
    );
    assert_eq!(world.get("late.md"), note("late", "Figs split."));
    assert_eq!(world.findings("header-invalid")[0]["path"], "twice.md");
}
