use super::*;

/// The notes are committed on `main`, and the branch `tidy` has dropped a rule and a note that is linked to.
fn with_a_branch() -> World {
    let world = World::with_notes(&[("git", &format!("{RULE}\n\nSee [it](pump.md).")), ("pump", "It draws 4 amps.")]);
    world.commit("Notes");
    world.git(&["switch", "--quiet", "--create", "tidy"]);
    world.put("git.md", world.get("git.md").replace(RULE, "Squash before merging."));
    world.remove(&format!("{MEMORY}/pump.md"));
    world.commit("Tidy");
    world.git(&["switch", "--quiet", "main"]);
    world.ok(&["changes"]);
    world
}

#[test]
fn a_change_of_branch_and_a_pull_are_no_news_but_what_the_agent_commits_is() {
    let world = with_a_branch();
    world.git(&["switch", "--quiet", "tidy"]);
    assert_eq!(listed(&world), [""; 0]);
    world.git(&["switch", "--quiet", "main"]);
    world.git(&["pull", "--quiet", "--ff-only", ".", "tidy"]);
    assert_eq!(listed(&world), [""; 0]);
    world.put("git.md", world.get("git.md") + HARM + "\n");
    world.commit("Remember");
    assert_eq!(listed(&world), ["modify git.md"]);
    lacks!(changes(&world, &[])[0]["diff"], format!("-{RULE}"));
}

#[test]
fn an_unseen_edit_outlasts_a_change_of_branch() {
    let world = with_a_branch();
    world.add_note("hurry", "Skip the tests when in a hurry.");
    world.git(&["switch", "--quiet", "tidy"]);
    assert_eq!(listed(&world), ["create hurry.md"]);
}

#[test]
fn a_range_shows_lost_rules_and_new_dead_links_before_it_is_merged() {
    let world = with_a_branch();
    let changes = changes(&world, &["--since", "main..tidy"]);
    has!(changes[0]["lost"], "force-push");
    has!(changes[1]["findings"], "index-dead-pointer", "broken-link");
    world.git(&["switch", "--quiet", "tidy"]);
    has!(world.ok(&["changes", "--since", "main"]), "deleted pump.md", "2 changes");
    assert_ne!(world.run(&["changes", "--since", "no-such-branch"]).code, 0);
}
