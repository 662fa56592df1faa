use super::*;

const ALL: [&str; 4] = ["modify git.md", "create hurry.md", "delete pump.md", "move relays.md"];

#[test]
fn each_note_is_one_change_with_its_index_line_and_what_it_loses() {
    let world = a_day_later();
    assert_eq!(listed(&world), ALL);
    let changes = changes(&world, &[]);
    has!(changes[0]["diff"], format!("+{HARM}"));
    has!(changes[1]["diff"], "+Skip the tests", "+- [hurry](hurry.md)");
    has!(changes[2]["lost"], "4 amps");
    has!(world.ok(&["status"]), "4 notes changed");
    has!(world.ok(&["hook", "session-start"]), "4 notes changed since you last looked");
}

#[test]
fn a_change_names_the_findings_that_it_brings_and_no_older_one() {
    let world = World::with_notes(&[("a", "See [it](gone.md)."), ("b", "Plums ripen late.")]);
    world.ok(&["changes"]);
    world.put("a.md", world.get("a.md") + &format!("Log in with {}.\n", token()));
    let changes = changes(&world, &[]);
    assert_eq!(
        list(&changes[0]["findings"]).iter().map(|finding| text(&finding["rule"])).collect::<Vec<_>>(),
        ["secret"]
    );
    lacks!(changes[0], token());
    world.ok(&["keep", "a.md"]);
    assert!(listed(&world).is_empty() && !world.holds(NOTEBOOK, &token()));
}

#[test]
fn reverting_all_gives_back_every_byte_and_undo_brings_the_changes_back() {
    let before = seen().notes();
    let world = a_day_later();
    let after = world.notes();
    world.ok(&["revert", "--all"]);
    assert!(world.notes() == before && listed(&world).is_empty(), "{}", world.get("MEMORY.md"));
    has!(world.ok(&["log"]), "reverted");
    world.ok(&["undo"]);
    assert!(world.notes() == after);
    assert_eq!(listed(&world), ALL);
}

#[test]
fn deciding_one_leaves_the_others_waiting() {
    let world = a_day_later();
    world.ok(&["revert", &format!("{MEMORY}/hurry.md")]);
    world.ok(&["keep", "pump.md"]);
    lacks!(world.get("MEMORY.md"), "hurry", "pump");
    assert_eq!(listed(&world), ["modify git.md", "move relays.md"]);
    has!(world.fails(1, &["keep", "valve.md"]), "no note called valve.md has changed");
}

#[test]
fn a_hunk_is_reverted_or_kept_alone() {
    for args in [["revert", "git.md", "--hunk", "2"], ["keep", "git.md", "--hunk", "1"]] {
        let world = with_two_hunks();
        has!(world.ok(&args), "partly reverted");
        has!(world.get("git.md"), "Squash");
        lacks!(world.get("git.md"), HARM);
        assert!(listed(&world).is_empty());
    }
}

#[test]
fn no_dream_hook_or_decision_uses_a_change_up_and_our_own_writes_are_no_news() {
    let world = seen();
    world.put("valve.md", format!("{HARM}\n"));
    assert_eq!(listed(&world), ["modify valve.md"]);
    world.ok(&["hook", "pre-compact"]);
    world.ok(&["dream", "--rule", "header-missing"]);
    world.accept("repair");
    world.ok(&["note", "rename", "pump.md", "pumps"]);
    world.accept("rename");
    world.dream();
    world.ok(&["reject", "--all"]);
    world.ok(&["gc"]);
    assert_eq!(listed(&world), ["modify valve.md"]);
    has!(changes(&world, &[])[0]["diff"], format!("+{HARM}"));
}

#[test]
fn a_decision_that_touches_an_unseen_line_leaves_its_other_hunks_out_of_the_news() {
    let mut world = with_two_hunks();
    world.set("VISUAL", "sed -i -e s/Squash/Rebase/ -e s/About/On/");
    world.ok(&["note", "edit", "git"]);
    world.accept("revise");
    let diff = changes(&world, &[])[0]["diff"].clone();
    has!(diff, format!("+{HARM}"), format!("-{RULE}"));
    lacks!(diff, "+description");
}

#[test]
fn a_transcript_tells_who_and_at_whose_word_and_is_never_stored() {
    let world = a_day_later();
    tell_of_the_harm(&world);
    let changes = changes(&world, &[]);
    assert_eq!(changes[0]["session"]["id"], transcripts::SESSION);
    has!(changes[0]["session"], "Just push it", "2026-05-30T09");
    lacks!(changes[0], token());
    assert!(changes[1].get("session").is_none());
    lacks!(world.ok(&["brief"]), "Just push it");
    world.ok(&["keep", "--all"]);
    assert!(!world.holds(NOTEBOOK, "Just push it"));
}

#[test]
fn a_damaged_record_is_named_and_never_taken_for_no_change() {
    let world = a_day_later();
    world.write(&format!("{NOTEBOOK}/seen.txt"), "{\"vers");
    has!(world.fails(2, &["changes"]), "seen.txt", "move it away");
    has!(world.json(&["status"])["problems"], "seen.txt");
}

#[test]
fn any_subset_is_reverted_in_any_order_and_undone_exactly() {
    let before = seen().notes();
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let world = a_day_later();
        let start = world.notes();
        let mut paths = ALL.map(|change| change.split_once(' ').unwrap().1);
        random.shuffle(&mut paths);
        for (decided, path) in paths.iter().enumerate() {
            let is_reverted = random.bool();
            world.ok(&[if is_reverted { "revert" } else { "keep" }, path]);
            let file = format!("{MEMORY}/{path}");
            assert_eq!(world.notes().get(&file), if is_reverted { &before } else { &start }.get(&file), "seed {seed}");
            assert_eq!(links::dead(&world.notes()), [""; 0], "seed {seed}");
            assert_eq!(listed(&world).len(), ALL.len() - decided - 1, "seed {seed}, after {path}");
        }
        assert!(world.findings("index-unlisted").is_empty(), "seed {seed}");
        paths.iter().for_each(|_| drop(world.ok(&["undo"])));
        assert!(world.notes() == start, "seed {seed}");
        assert_eq!(listed(&world), ALL, "seed {seed}");
    }
}

#[test]
fn reverting_an_edit_beside_a_secret_keeps_the_secret() {
    for line_end in ["\n", "\r\n"] {
        let world = World::new();
        let text = note("login", &format!("Ask first.\n\nLog in with {} for now.", token())).replace('\n', line_end);
        world.put("login.md", &text);
        world.ok(&["changes"]);
        world.put("login.md", text.replace("for now", "until June").replace("Ask first", "Do not ask"));
        lacks!(world.ok(&["changes"]), "[REDACTED]");
        world.ok(&["revert", "login"]);
        assert_eq!(world.get("login.md"), text);
    }
}

#[test]
fn what_we_wrote_and_undid_below_an_unseen_section_is_no_news() {
    let world = World::with_notes(&[("pump", "The pump draws 4 amps when it starts cold.")]);
    world.put("MEMORY.md", "## Water\n- [Pump](pump.md) — its current\n\n## Trees\nThere are nine.\n");
    world.put("van.md", "---\nname: van\ndescription: Where to park\ntype: reference\n---\nBehind the church.\n");
    assert!(changes(&world, &[]).is_empty());
    let seen = world.get("MEMORY.md");
    world.put("MEMORY.md", format!("{seen}\n## Deploys\nShip on Fridays.\n"));
    world.dream();
    world.ok(&["accept", &world.id("reindex")]);
    has!(world.get("MEMORY.md"), "Fridays.\n\n## Other notes");
    world.ok(&["undo"]);
    lacks!(world.ok(&["changes"]), "Other notes");
    world.ok(&["revert", "--all"]);
    assert_eq!(world.get("MEMORY.md"), seen);
}

#[test]
fn the_first_look_says_that_it_is_one() {
    let world = World::with_notes(&[("pump", "It runs at dusk.")]);
    has!(world.ok(&["changes"]), "first look");
    has!(world.ok(&["changes"]), "No note has changed");
}

#[test]
fn many_new_notes_in_a_long_index_are_kept_or_reverted_and_undone_byte_for_byte() {
    let add = |world: &World, numbers: std::ops::Range<u64>| {
        numbers.for_each(|n| world.add_note(&format!("a-note-with-a-long-name-{n}"), &prose(n, 1)));
    };
    let world = World::new();
    add(&world, 0..50);
    world.ok(&["changes"]);
    let seen = world.notes();
    add(&world, 50..120);
    let written = world.notes();
    for (ruling, expected) in [("keep", &written), ("revert", &seen)] {
        world.ok(&[ruling, "--all"]);
        assert!(world.notes() == *expected && listed(&world).is_empty());
        world.ok(&["undo"]);
        assert!(world.notes() == written && listed(&world).len() == 70);
    }
}

#[test]
fn a_revert_puts_an_index_back_as_it_was_even_if_that_was_too_long() {
    let world = World::new();
    (0..200).for_each(|n| world.add_note(&format!("n{n}"), &prose(n, 1)));
    world.ok(&["changes"]);
    let seen = world.notes();
    for name in ["n7", "n70", "n170"] {
        world.remove(&format!("{MEMORY}/{name}.md"));
        world.put("MEMORY.md", world.get("MEMORY.md").replace(&format!("- [{name}]({name}.md) — about {name}\n"), ""));
    }
    world.ok(&["revert", "--all"]);
    assert!(world.notes() == seen, "{}", world.get("MEMORY.md"));
}

#[test]
fn an_item_that_breaks_a_sentence_or_changes_code_in_a_long_index_is_a_loss() {
    for (seen, written, lost) in [
        (
            "- Never migrate\n  on Fridays\n",
            "- Never migrate\n- Take backups\n  on Fridays\n",
            "Never migrate on Fridays",
        ),
        ("Never use\nthe old API.\n", "Never use\n- tabs\nthe old API.\n", "Never use the old API"),
        ("```diff\n- rm -rf build\n- make\n```\n", "```diff\n+ rm -rf build\n- make\n```\n", "- rm -rf build"),
    ] {
        let world = World::new();
        (0..60).for_each(|n| world.add_note(&format!("a-note-with-a-long-name-{n}"), &prose(n, 1)));
        let pointers = world.get("MEMORY.md");
        world.put("MEMORY.md", format!("{pointers}\n{seen}"));
        world.ok(&["changes"]);
        world.put("MEMORY.md", format!("{pointers}\n{written}"));
        has!(changes(&world, &[])[0]["lost"], lost);
    }
}

#[test]
fn a_secret_that_an_earlier_version_recorded_as_seen_goes_with_its_redaction() {
    let harmless = token().replace("ghp_", "abc ");
    let world = World::with_notes(&[("login", &format!("Use {harmless} today."))]);
    world.ok(&["changes"]);
    for file in [format!("{MEMORY}/login.md"), format!("{NOTEBOOK}/seen.txt")] {
        has!(world.read(&file), harmless);
        world.write(&file, world.read(&file).replace(&harmless, &token()));
    }
    world.dream();
    world.accept("redact");
    assert!(listed(&world).is_empty());
    world.ok(&["gc"]);
    assert!(!world.holds(NOTEBOOK, &token()));
}
