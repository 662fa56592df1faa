//! `.dreamwalk.toml`, comments that silence a rule, and `check` in CI.

use crate::support::*;

const DEAD: &str = "See [it](gone.md).\n";

fn with_a_named_store(settings: &str) -> World {
    let world = World::new();
    world.write(".dreamwalk.toml", format!("stores = [\"notes\"]\n{settings}"));
    world.write("notes/a, b.md", DEAD);
    world.write("notes/old/c.md", "Figs split in rain, as [the log](log.md) shows.\n");
    world
}

#[test]
fn it_names_stores_and_ignores_paths_and_rules() {
    assert_eq!(with_a_named_store("").findings("broken-link").len(), 2);
    assert_eq!(with_a_named_store("[ignore]\npaths = [\"notes/old\"]").findings("broken-link").len(), 1);
    let world = with_a_named_store("[ignore]\nrules = [\"broken-link\", \"brokn\"]");
    has!(world.ok(&["check"]), "no findings", "ignores brokn, and there is no such rule");
}

#[test]
fn it_cannot_choose_a_provider_or_lead_out_of_the_project() {
    for (settings, cause) in [
        ("provider = \"claude\"", "provider"),
        ("stores = [\"../home\"]", "inside the project"),
        ("stores = [\"out\"]", "leads out"),
    ] {
        let world = World::new();
        world.write("../home/a.md", DEAD);
        std::os::unix::fs::symlink("../home", world.path("out")).unwrap();
        world.write(".dreamwalk.toml", settings);
        let status = world.json(&["status"]);
        has!(status["problems"], cause);
        assert!(list(&status["stores"]).is_empty());
    }
}

#[test]
fn a_comment_silences_one_rule_in_the_next_block_with_its_fix() {
    let comment = "<!-- dreamwalk: ignore broken-link -->\r\n";
    let body = format!(
        "{comment}\nSee [b](x/b.md)\nand [it](gone.md).\n\nAlso [this](lost.md).\n\n`{}` and [that](far.md).",
        comment.trim()
    );
    let world = World::with_notes(&[("a", &body), ("b", "Plums ripen.")]);
    let subjects: Vec<_> =
        world.findings("broken-link").iter().map(|finding| text(&finding["subject"]).to_owned()).collect();
    assert_eq!(subjects, ["lost.md", "far.md"]);
    world.dreams_of_no("relink");
}

#[test]
fn check_fails_on_what_it_is_told_to_and_annotates_for_github() {
    let world = with_a_named_store("");
    world.ok(&["check", "--fail-on", "error"]);
    let printed = world.run(&["check", "--format", "github"]);
    assert_eq!(printed.code, 1);
    has!(printed.out, "::warning file=notes/a%2C b.md,line=1,title=broken-link::its link to gone.md leads nowhere\n");
    world.write("notes/d.md", [0xff, 0xfe]);
    has!(world.run(&["check", "--format", "github"]).out, "::error title=dreamwalk::d.md");
    assert_eq!(world.run(&["check", "--fail-on", "error"]).code, 1);
    world.ok(&["check", "--fail-on", "never"]);
}

#[test]
fn a_copy_in_an_ignored_folder_is_no_duplicate_whichever_sorts_first() {
    for name in ["notes/figs.md", "notes/pears.md"] {
        let with_a_copy = |settings| {
            let world = with_a_named_store(settings);
            world.write(name, prose(1, 4));
            world.write("notes/old/copy.md", prose(1, 4));
            world.findings("duplicate").len()
        };
        assert_eq!([with_a_copy(""), with_a_copy("[ignore]\npaths = [\"notes/old\"]")], [1, 0]);
    }
}
