use crate::support::*;

#[test]
fn a_token_is_masked_everywhere_until_gc_purges_the_undo_copy() {
    let token = token();
    let world = World::with_notes(&[("a", "x"), ("b", "Set `password=your-password-here`, and never log the token.")]);
    world.put("a.md", format!("Deploy with {token} for now.\n"));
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
