use crate::support::*;

#[test]
fn a_token_is_masked_everywhere_until_gc_purges_the_undo_copy() {
    let token = token();
    let world = World::with_notes(&[("a", "x"), ("b", "Set `password=your-password-here`, and never log the token.")]);
    world.put("a.md", format!("Deploy with {token} for now.\n"));
    assert!(world.findings("secret").iter().map(|finding| &finding["path"]).eq(["a.md"]));
    let id = text(&world.dream()[0]["id"]).to_owned();
    for args in [&["dream"][..], &["list"], &["show", &id], &["check"], &["report"]] {
        let ran = world.run(args);
        has!(ran.out, "a.md");
        lacks!(format!("{}{}{}", ran.out, ran.err, world.json(args)), &token[4..]);
    }
    assert!(!world.holds(NOTEBOOK, &token[4..]));
    has!(world.ok(&["accept", &id, "--note", &token]), "undo copy");
    assert_eq!(world.get("a.md"), "Deploy with [REDACTED] for now.\n");
    lacks!(world.read(&format!("{NOTEBOOK}/ledger.md")), token);
    assert!(world.holds(NOTEBOOK, &token));
    has!(world.ok(&["gc"]), "no longer be undone", id);
    assert!(!world.holds(NOTEBOOK, &token));
    has!(world.fails(1, &["undo"]), "no longer has a copy");
    world.dreams_of_no("restore");
}

#[test]
fn common_shapes_are_found() {
    let body = "Qm7Tz2Lk9Xw4Rb8Nc3Vd6Hs1Jf5Gp0YaUe2W";
    let shapes = [
        format!("AK{}", "IAQM7TZ2LK9XW4RB8N"),
        format!("sk-{}-{body}", "ant"),
        format!("xox{}-1{body}", "b"),
        format!("postgres://app:{body}@db/main"),
        format!("API_KEY=\"{body}\""),
        format!("-----BEGIN {0} KEY-----\n{body}\n{body}\n-----END {0} KEY-----", "PRIVATE"),
    ];
    let world = World::with_notes(&[("a", &shapes.join("\n\n"))]);
    assert_eq!(world.findings("secret").len(), shapes.len());
    world.dream();
    lacks!(world.shown("redact"), body);
    world.accept("redact");
    lacks!(world.get("a.md"), body, "IAQM");
}

#[test]
fn no_fix_copies_a_part_of_a_password() {
    let password = ["Zk8rW3nq", "Lp4xQe7Tb2Hs9Vd5"].concat();
    let world = World::with_notes(&[("a", "x")]);
    // A hook is cut somewhere in the value, and a table's row is quoted without its header.
    for padding in 0..12 {
        let url = format!("postgres://{}:{password}@kiln.test/shop", "potter".repeat(12 + padding));
        world.put(&format!("url{padding}.md"), format!("Reports read {url} at night.\n"));
    }
    world.put("table.md", format!("| Host | Password |\n|---|---|\n| the kiln in the yard | {password} |\n"));
    world.put("session-2026-01-05.md", format!("# Password {password}\n\nIt opens the kiln's controller.\n"));
    for part in [&password[..4], &password[..4].to_lowercase(), &password[18..]] {
        lacks!(format!("{}{}", world.json(&["check"]), world.json(&["dream", "--limit", "0"])), part);
        assert!(!world.holds(NOTEBOOK, part));
    }
    for _ in 0..3 {
        world.run(&["accept", "--all", "--yes"]);
        lacks!(world.get("MEMORY.md").to_lowercase(), &password[..4].to_lowercase());
        world.dream();
    }
    has!(world.get("MEMORY.md"), "url0.md", "table.md");
    lacks!(world.read(&format!("{NOTEBOOK}/ledger.md")), &password[..4]);
}
