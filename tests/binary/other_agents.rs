//! Other agents' stores, other folders of lessons, and Claude Code's stores in less usual places.

use serde_json::json;

use crate::support::*;

fn leak() -> String {
    format!("# Deploy\n\nPublish with {} from the release job.\n", token())
}

#[test]
fn folders_of_lessons_are_found_and_every_ending_of_markdown_is_read() {
    let world = World::new();
    for file in ["docs/solutions/a.markdown", "docs/learnings/a.mdx", ".serena/memories/a.md", "memory-bank/a.mdc"] {
        world.write(file, leak());
    }
    assert_eq!(world.findings("secret").len(), 4);
    world.write("empty/a.txt", "Hello.\n");
    has!(world.ok(&["--store", "empty", "check"]), "no note was read");
}

#[test]
fn serenas_references_follow_a_rename_and_a_dead_one_is_found() {
    let world = World::new();
    world.write(".serena/memories/core.md", "Read `mem:jobs/export`, mem:jobs/gone and `mem:global/style`.\n");
    world.write(".serena/memories/jobs/export.md", "Exports run at night.\n");
    assert_eq!(world.findings("broken-link").len(), 1);
    world.ok(&["note", "rename", "jobs/export", "nightly"]);
    world.accept("rename");
    has!(world.read(".serena/memories/core.md"), "`mem:jobs/nightly`");
}

#[test]
fn another_agents_memory_gets_no_headers_and_keeps_its_files() {
    let world = World::new();
    for name in ["SOUL", "AGENTS", "USER"] {
        world.write(&format!("{name}.md"), prose(1, 3));
    }
    world.write("MEMORY.md", "- Flour is ordered on Mondays.\n");
    world.write("memory/2026-05-20.md", leak());
    assert_eq!(actions(&world.dream()), ["redact"]);
}

#[test]
fn a_store_that_its_owner_locks_or_writes_anew_gets_findings_only() {
    for store in ["../home/.hermes/memories", "../home/.codex/memories"] {
        let world = World::new();
        world.write(&format!("{store}/MEMORY.md"), format!("Runs a bakery.\n§\n{}", leak()));
        has!(world.run(&["--store", store, "check"]).out, "[secret]", "no fix is proposed");
        world.ok(&["--store", store, "dream"]);
        assert!(list(&world.json(&["--store", store, "list"])["proposals"]).is_empty());
        has!(world.fails(1, &["--store", store, "note", "delete", "MEMORY.md"]), "only reports");
    }
}

#[test]
fn a_store_under_an_older_slug_is_listed() {
    let mut world = World::new();
    let renamed = world.root.join("shop_front");
    std::fs::rename(&world.project, &renamed).unwrap();
    world.project = renamed;
    let older = slug(&world.project).replace("shop-front", "shop_front");
    let others = older.replace("shop_front", "shop.front");
    for name in [&older, &others] {
        world.write(&format!("../claude/projects/{name}/memory/a.md"), "Glaze dries for a day.\n");
    }
    has!(world.ok(&["status"]), "memory (older slug)", &older);
    lacks!(world.ok(&["status"]), &others);
}

#[test]
fn two_projects_with_one_slug_are_reported_and_nothing_is_checked_against_the_code() {
    let mut world = World::new();
    let renamed = world.root.join("a_b");
    std::fs::rename(&world.project, &renamed).unwrap();
    world.project = renamed;
    world.write("src/app.py", prose(1, 3));
    world.commit("Start");
    world.remove("src/app.py");
    world.commit("Drop the app");
    let folder = format!("../claude/projects/{}", slug(&world.project));
    world.write(&format!("{folder}/memory/MEMORY.md"), "- [a](a.md) — billing\n");
    world.write(&format!("{folder}/memory/a.md"), note("a", "The billing entry point is `src/app.py`."));
    world.backdate_files();
    has!(world.run(&["check"]).out, "src/app.py");
    world.write("../a-b/src/app.py", "");
    world.write(&format!("{folder}/s.jsonl"), format!("{{}}\n{}\n", json!({"cwd": world.root.join("a-b")})));
    has!(world.json(&["status"])["problems"], "a-b", "the same memory");
    assert!(world.dream().is_empty());
}

#[test]
fn a_memory_folder_is_also_taken_from_the_starting_folders_and_the_main_checkouts_settings() {
    let world = World::new();
    world.commit("Start");
    world.git(&["worktree", "add", "--quiet", "../linked"]);
    for (holder, name) in [(".", "of-main"), ("web", "of-web")] {
        world.write(&format!("../{name}/a.md"), "Plums.\n");
        world.write(
            &format!("{holder}/.claude/settings.local.json"),
            json!({"autoMemoryDirectory": world.root.join(name)}).to_string(),
        );
    }
    has!(world.ok(&["-C", "../linked", "status"]), "of-main");
    has!(world.ok(&["-C", "web", "status"]), "of-web");
}

#[test]
fn the_index_is_counted_as_claude_code_counts_it() {
    let cases = [
        ("\n\n- a\n\n- b\n\n\n", 3),
        ("---\nname: x\n---\n\n\n- a\n", 1),
        ("---\nNo YAML at all\n---\n- a\n", 1),
        ("- a\n\n<!-- c -->\n\n\n- b\n", 3),
        ("- a\n  <!-- c -->\n- b\n", 3),
    ];
    for (index, lines) in cases {
        let world = World::new();
        world.put("MEMORY.md", index);
        assert_eq!(world.json(&["status"])["stores"][0]["load"]["lines"], lines, "{index:?}");
    }
}
