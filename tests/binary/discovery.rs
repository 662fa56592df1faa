use std::path::Path;

use crate::support::*;

fn default_store(project: &Path) -> String {
    format!("{}/memory", claudes_folder(project))
}

fn stores(world: &World, args: &[&str]) -> Vec<String> {
    let status = world.json(&[&["status"], args].concat());
    status["stores"].as_array().unwrap().iter().map(|store| text(&store["name"]).to_owned()).collect()
}

#[test]
fn every_kind_is_found_from_a_subfolder() {
    let world = World::new();
    let own = default_store(&world.project);
    for store in [
        own.as_str(),
        ".claude/agent-memory/tester",
        ".claude/agent-memory-local/mine",
        "../claude/agent-memory/anywhere",
        "aiwiki",
        "ideas",
        "docs/learned",
        "src/deep",
    ] {
        world.write(&format!("{store}/a.md"), "x");
    }
    assert_eq!(
        stores(&world, &["-C", "src/deep"]),
        ["memory", "tester", "mine", "anywhere (user)", "wiki", "ideas", "learned"]
    );
    assert_eq!(stores(&world, &["--kind", "ideas"]), ["ideas"]);
    assert_eq!(stores(&world, &["--store", "src/deep"]), ["deep"]);
}

#[test]
fn a_worktree_shares_the_main_store_and_its_old_one_is_listed() {
    let world = World::new();
    world.commit("Start");
    world.git(&["worktree", "add", "--quiet", "../branch"]);
    world.write(&format!("{}/a.md", default_store(&world.project)), "x");
    world.write(&format!("{}/a.md", default_store(&world.root.join("branch"))), "x");
    assert_eq!(stores(&world, &["-C", "../branch"]), ["memory", "memory (old worktree)"]);
}

#[test]
fn a_custom_folder_is_honoured_unless_the_repository_names_it() {
    let world = World::new();
    let setting = format!(r#"{{"autoMemoryDirectory": "{}/home/notes"}}"#, world.root.display());
    world.write("../home/notes/a.md", "x");
    world.write(".claude/settings.json", &setting);
    assert!(stores(&world, &[]).is_empty());
    has!(world.json(&["status"])["problems"], "checked-in");
    world.write(".claude/settings.local.json", r#"{"autoMemoryDirectory": "~/notes"}"#);
    assert_eq!(stores(&world, &[]), ["memory"]);
    world.write(&format!("{}/a.md", default_store(&world.project)), "x");
    has!(world.json(&["status"])["problems"], "holds notes too");
    world.git(&["add", "--force", ".claude"]);
    lacks!(world.json(&["status"])["stores"], "home/notes");
}

#[test]
fn everywhere_marks_a_store_whose_project_is_gone() {
    let world = World::new();
    world.write("src/pump.rs", "fn pump() {}\n");
    world.commit("Start");
    world.remove("src/pump.rs");
    world.commit("Drop the pump");
    world.write(&format!("{}/a.md", default_store(&world.project)), "x");
    world.write(&format!("{}/a.md", default_store(&world.root.join("moved_away"))), note("a", "See `src/pump.rs`."));
    let status = world.json(&["--everywhere", "-C", "../home", "status"]);
    assert_eq!(
        status["stores"].as_array().unwrap().iter().map(|store| store["stranded"] == true).collect::<Vec<_>>(),
        [true, false]
    );
    world.finds_none_of("citation-", &["--everywhere"]);
    world.ok(&["--everywhere", "dream"]);
    has!(world.ok(&["--everywhere", "list"]), "stranded");
}

#[test]
fn without_git_a_symlinked_store_cannot_lead_out_of_the_project() {
    for store in ["docs/learned", "aiwiki", "ideas", ".claude/memory", ".claude/agent-memory/tester"] {
        let world = World::bare();
        world.write("../private/mine.md", format!("The token is {} today.\n", token()));
        let link = world.path(store);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(world.root.join("private"), link).unwrap();
        assert!(stores(&world, &[]).is_empty(), "{store}");

        // A store of its own makes the folder above look like the project's root.
        world.write("../ideas/hats.md", "Gnome hats.\n");
        assert_eq!(stores(&world, &[]), ["ideas"], "{store}");
        has!(world.json(&["status"])["problems"], "leads out of the project");
        world.settle();
        has!(world.read("../private/mine.md"), token());
        assert!(!world.has("../.dreamwalk"), "{store}");
    }
}

#[test]
fn a_folder_of_code_is_no_store_for_having_a_memory_file() {
    let world = World::new();
    for file in ["MEMORY.md", "guide.md", "src/pump.py", "src/valve.py"] {
        world.write(&format!("garden/{file}"), "x");
    }
    let is_a_store = |args: &[&str]| stores(&world, args).contains(&"garden".to_owned());
    assert!(is_a_store(&["-C", "garden"]));
    world.write("garden/src/probe.py", "x");
    assert!(!is_a_store(&["-C", "garden"]));
    assert!(is_a_store(&["-C", "garden", "--store", "."]));
}
