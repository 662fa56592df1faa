//! What is checked for every fixture, whatever its rule.
//!
//! The rule fires, and no other does. Its dream changes no note. Accepting the dream breaks no link, and leaves the
//! rule nothing more to propose. Undoing gives every byte back.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::report;
use crate::support::scenario::Scenario;
use crate::support::{Tree, World, links, list, needs_choice, rule_names, text};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rules/fixtures");

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![Trial::test("every_rule_has_a_fixture_and_every_fixture_a_rule", || {
        fixtures_match_the_rules();
        Ok(())
    })];
    for name in names_ending_in(".txt") {
        trials.push(Trial::test(name.clone(), move || {
            run(&name);
            Ok(())
        }));
    }
    trials
}

/// The names of the folder's files with this ending, without it.
fn names_ending_in(ending: &str) -> BTreeSet<String> {
    let files = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    files.filter_map(|file| file.strip_suffix(ending).map(str::to_owned)).collect()
}

/// A fixture is named `RULE` or `RULE.CASE`.
fn rule_of(fixture: &str) -> &str {
    fixture.split('.').next().unwrap()
}

fn fixtures_match_the_rules() {
    let fixtures = names_ending_in(".txt");
    for rule in rule_names() {
        assert!(fixtures.contains(rule), "the rule `{rule}` needs a fixture, tests/rules/fixtures/{rule}.txt");
    }
    for fixture in &fixtures {
        assert!(rule_names().iter().any(|rule| rule == rule_of(fixture)), "{fixture}.txt names no rule");
    }
    for snapshot in names_ending_in(".snap") {
        assert!(fixtures.contains(&snapshot), "{snapshot}.snap has no fixture");
    }
}

fn run(name: &str) {
    let rule = rule_of(name);
    let written = fs::read_to_string(Path::new(FOLDER).join(format!("{name}.txt"))).unwrap();
    let scenario = Scenario::play(&written, &["--rule", rule]);
    let world = &scenario.world;
    let before = world.notes();

    let checked = scenario.json(&["check"]);
    let findings = list(&checked["findings"]);
    let ids = proposal_ids(&scenario.dream());
    assert_same_files(&before, &world.notes(), "the check or the dream changed a note");
    let proposals: Vec<_> = ids.iter().map(|id| shown_with_first_choice(world, id)).collect();
    assert!(!findings.is_empty() || !proposals.is_empty(), "`{rule}` did not fire");
    for reported in findings.iter().chain(&proposals) {
        assert_eq!(reported["rule"], rule, "another rule ran: {reported}");
    }
    assert_snapshot(name, &report::of(findings, &proposals));
    if ids.is_empty() {
        return;
    }

    let mut accept = vec!["accept", "--yes"];
    accept.extend(ids.iter().map(String::as_str));
    world.ok(&accept);
    assert_eq!(links::newly_dead(&before, &world.notes()), [""; 0], "accepting left these links dead");
    scenario.dream();
    assert_eq!(world.waiting(), [Value::Null; 0], "accepting did not settle it");

    world.ok(&["undo"]);
    assert_same_files(&before, &world.notes(), "undo is not exact");
}

fn proposal_ids(dreamt: &Value) -> Vec<String> {
    let proposals = list(&dreamt["dreams"]).iter().flat_map(|dream| list(&dream["proposals"]));
    proposals.map(|proposal| text(&proposal["id"]).to_owned()).collect()
}

/// A proposal with its diffs. One that needs a choice is given the first, which a later `accept` then applies.
fn shown_with_first_choice(world: &World, id: &str) -> Value {
    let mut shown = world.json(&["show", id]);
    if needs_choice(&shown) {
        let first = &shown["choices"][0];
        let [flag, value] =
            first["keep"].as_str().map_or(["--action", text(&first["action"])], |side| ["--keep", side]);
        world.ok(&["amend", id, flag, value, "--pending"]);
        shown = world.json(&["show", id]);
    }
    assert_eq!(shown["state"], "pending", "{shown}");
    assert_eq!(shown["left_out"], json!([]), "{shown}");
    shown
}

fn assert_snapshot(name: &str, report: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(FOLDER);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, report));
}

#[track_caller]
fn assert_same_files(before: &Tree, after: &Tree, fault: &str) {
    let paths = before.keys().chain(after.keys());
    let differing: BTreeSet<_> = paths.filter(|path| before.get(*path) != after.get(*path)).collect();
    assert!(differing.is_empty(), "{fault}: {differing:?}");
}
