use super::*;

const SHIPPED: &str = include_str!("../../../assets/plugin/skills/dream/SKILL.md");

#[test]
fn it_is_installed_for_each_agent_and_never_over_another_text() {
    let world = World::bare();
    assert_eq!(world.ok(&["skill", "print"]), SHIPPED);
    for (flags, folder) in [
        (&[][..], "../claude/skills"),
        (&["--agent", "codex"], "../home/.agents/skills"),
        (&["--dir", "skills"], "skills"),
    ] {
        let install = [&["skill", "install"], flags].concat();
        let file = format!("{folder}/dream/SKILL.md");
        world.ok(&install);
        world.ok(&install);
        assert_eq!(world.read(&file), SHIPPED);

        world.write(&file, "My own.");
        has!(world.fails(1, &install), "--force");
        assert_eq!(world.read(&file), "My own.");
        world.ok(&[&install[..], &["--force"]].concat());
        assert_eq!(world.read(&file), SHIPPED);
    }
}

#[test]
fn the_plugin_has_this_version_and_these_hooks() {
    assert_eq!(World::bare().ok(&["hook", "print"]), include_str!("../../../assets/plugin/hooks/hooks.json"));
    let plugin: Value =
        serde_json::from_str(include_str!("../../../assets/plugin/.claude-plugin/plugin.json")).unwrap();
    assert_eq!(plugin["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn the_example_that_ends_the_brief_is_taken() {
    let world = World::with_notes(&[("retries", "Retries stop at 3."), ("deploys", "Deploys are on Mondays.")]);
    world.write("src/retry.py", "MAX_TRIES = 5\n");
    let brief = world.ok(&["brief"]);
    let example = brief.split("```json").nth(1).unwrap().split("```").next().unwrap();
    let receipt = hand_in(&world, &serde_json::from_str(example).unwrap(), &[]);
    assert_eq!((list(&receipt["taken"]).len(), &receipt["unknown_notes"]), (1, &json!([])));
}
