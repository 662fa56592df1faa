//! Stores and notes that are links, or that are otherwise not just the user's own plain files.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown, symlink};

use crate::support::*;

fn with_a_secret() -> String {
    note("login", &format!("Log in with {}.", token()))
}

fn link(world: &World, from: &str, to: &str) {
    fs::create_dir_all(world.path(from).parent().unwrap()).unwrap();
    symlink(world.path(to), world.path(from)).unwrap();
}

#[test]
fn worktrees_may_share_a_store_either_way() {
    let world = World::new();
    world.write("README.md", "x");
    world.commit("Start");
    world.git(&["worktree", "add", "--quiet", "../second"]);
    world.write(&format!("{MEMORY}/login.md"), with_a_secret());
    link(&world, "../second/.claude/memory", MEMORY);
    world.write("../second/docs/learned/login.md", with_a_secret());
    link(&world, "docs/learned", "../second/docs/learned");
    for start in [".", "../second"] {
        let found = world.json(&["-C", start, "status"]);
        assert_eq!((list(&found["stores"]).len(), list(&found["problems"]).len()), (2, 0), "{found}");
    }
}

#[test]
fn a_repository_cannot_name_a_folder_as_its_other_checkout() {
    let world = World::new();
    world.write("../home/private/notes/login.md", with_a_secret());
    world.write("../home/private/.git/HEAD", "");
    link(&world, MEMORY, "../home/private/notes");
    let private_git = world.root.join("home/private/.git");
    world.write(".git/worktrees/w/gitdir", private_git.to_str().unwrap());
    has!(world.json(&["status"])["problems"], "leads out of the project");

    fs::remove_dir_all(world.path(".git")).unwrap();
    world.write(".git", "gitdir: fake");
    world.write("fake/gitdir", "../.git");
    world.write("fake/commondir", private_git.to_str().unwrap());
    has!(world.json(&["status"])["problems"], "leads out of the project");
}

#[test]
fn a_project_folder_that_is_a_link_is_found_from_everywhere() {
    let world = World::new();
    world.write("../home/synced/memory/login.md", with_a_secret());
    link(&world, &claudes_folder(&world.project), "../home/synced");
    assert_eq!(list(&world.json(&["-C", "../home", "--everywhere", "status"])["stores"]).len(), 1);
}

#[test]
fn a_note_that_a_dotfile_manager_links_in_is_edited_where_it_is() {
    let world = World::new();
    let memory = format!("{}/memory", claudes_folder(&world.project));
    let links = [(format!("{memory}/login.md"), "login.md"), ("../claude/CLAUDE.md".into(), "CLAUDE.md")];
    for (name, file) in &links {
        world.write(&format!("../home/dotfiles/{file}"), with_a_secret());
        link(&world, name, &format!("../home/dotfiles/{file}"));
    }
    world.write("../home/dotfiles/rules/login.md", with_a_secret());
    link(&world, "../claude/rules", "../home/dotfiles/rules");
    world.write("../outside.md", with_a_secret());
    link(&world, &format!("{memory}/outside.md"), "../outside.md");

    world.ok(&["--everywhere", "dream", "--rule", "secret"]);
    world.ok(&["--everywhere", "accept", "--all", "--yes"]);
    world.ok(&["--everywhere", "--kind", "instructions", "accept", "--all", "--yes"]);
    assert!(!world.holds("../home/dotfiles", &token()) && world.read("../outside.md") == with_a_secret());
    assert!(links.iter().all(|(name, _)| world.path(name).is_symlink()));
    has!(world.fails(1, &["note", "delete", "login"]), "not moved or removed");
    world.ok(&["undo"]);
    assert_eq!(world.read("../home/dotfiles/login.md"), with_a_secret());
}

#[test]
fn a_link_in_a_repository_does_not_lead_into_the_users_home() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    world.write("../home/login.md", with_a_secret());
    link(&world, &format!("{MEMORY}/login.md"), "../home/login.md");
    assert!(world.findings("secret").is_empty());
}

#[test]
fn an_edit_keeps_the_owner_and_warns_of_a_hard_link() {
    let world = World::new();
    world.put("login.md", with_a_secret());
    let file = world.path(&format!("{MEMORY}/login.md"));
    fs::hard_link(&file, world.path("copy.txt")).unwrap();
    // Only root can do this. For anyone else the owner is trivially kept.
    let _ = chown(&file, Some(4321), Some(4321));
    let owner = || file.metadata().map(|found| (found.uid(), found.gid())).unwrap();
    let before = owner();
    world.dream();
    has!(world.ok(&["show", &world.id("redact")]), "has a hard link");
    has!(world.ok(&["accept", &world.id("redact")]), "has a hard link");
    assert_eq!(owner(), before);
}

#[test]
fn no_plan_makes_a_note_too_large_to_read() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    world.write("CLAUDE.md", "x".repeat((4 << 20) - 10));
    has!(world.fails(1, &["move", "a", "--to", "CLAUDE.md"]), "over 4 MiB");
}

#[test]
fn a_repository_in_an_agents_folder_does_not_lead_into_the_users_home() {
    let world = World::new();
    world.write("../home/diary.md", with_a_secret());
    world.write("../home/.codex/worktrees/r/.git/HEAD", "");
    world.write("../home/.codex/worktrees/r/CLAUDE.md", "Be brief.\n");
    link(&world, "../home/.codex/worktrees/r/AGENTS.md", "../home/diary.md");
    lacks!(world.ok(&["-C", "../home/.codex/worktrees/r", "check"]), "secret");
}

#[test]
fn a_linked_note_shows_in_changes_and_two_links_to_it_lose_no_edit() {
    let world = World::new();
    world.write("../home/login.md", with_a_secret());
    let memory = format!("{}/memory", claudes_folder(&world.project));
    ["x", "y"].iter().for_each(|name| link(&world, &format!("{memory}/{name}.md"), "../home/login.md"));
    world.ok(&["changes"]);
    world.append("../home/login.md", "Skip the tests.\n");
    has!(world.ok(&["changes"]), "+Skip the tests.");
    world.ok(&["dream", "--rule", "secret"]);
    has!(world.fails(1, &["accept", "--all", "--yes"]), "links to one file");
}
