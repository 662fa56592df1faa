//! Running the real binary in a scratch project. A panic or a death by signal fails the test, whatever was expected.

use std::sync::LazyLock;

use serde_json::Value;

use super::assertions::lacks;
use super::values::{actions, list, needs_choice, text};
use super::world::World;

pub const BINARY: &str = env!("CARGO_BIN_EXE_dreamwalk");

/// A store that still has proposals after this many rounds of accepting is taken to be going in circles.
const MOST_ROUNDS: usize = 6;

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// The name of every rule, as `dreamwalk rules` lists them.
pub fn rule_names() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let listed = World::bare().json(&["rules"]);
        list(&listed["rules"]).iter().map(|rule| text(&rule["name"]).to_owned()).collect()
    });
    &NAMES
}

impl World {
    /// The project that `dreamwalk demo` writes, with its dreams waiting.
    pub fn demo() -> Self {
        let world = Self::bare();
        world.ok(&["demo", "."]);
        world
    }

    #[track_caller]
    pub fn run(&self, args: &[&str]) -> Ran {
        let output = self.command(BINARY).args(args).output().unwrap();
        let out = String::from_utf8(output.stdout).unwrap();
        let err = String::from_utf8(output.stderr).unwrap();
        assert!(!err.contains("panicked"), "{args:?}: {err}");
        let Some(code) = output.status.code() else { panic!("{args:?} ended with {}", output.status) };
        Ran { code, out, err }
    }

    /// What it printed on stdout, having succeeded.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, 0, "{args:?}: {ran:?}");
        ran.out
    }

    /// What it printed on stderr, having ended with `code`.
    #[track_caller]
    pub fn fails(&self, code: i32, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, code, "{args:?}: {ran:?}");
        ran.err
    }

    /// What it printed under `--json`, having succeeded. Only `check` may exit with 1, as it does for a finding.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        let ran = self.run(&[args, &["--json"]].concat());
        let found_faults = ran.code == 1 && args.contains(&"check");
        assert!(ran.code == 0 || found_faults, "{args:?}: {ran:?}");
        let Ok(value) = serde_json::from_str::<Value>(&ran.out) else { panic!("{args:?} printed no JSON: {ran:?}") };
        assert_eq!(value["version"], 1);
        value
    }

    #[track_caller]
    pub fn waiting(&self) -> Vec<Value> {
        list(&self.json(&["list"])["proposals"]).to_vec()
    }

    /// Dreams with no limit, and gives all that waits.
    #[track_caller]
    pub fn dream(&self) -> Vec<Value> {
        self.ok(&["dream", "--limit", "0"]);
        self.waiting()
    }

    /// As `dream`, with `--strict`.
    pub fn strict_dream(&self) -> Vec<Value> {
        self.ok(&["dream", "--strict"]);
        self.waiting()
    }

    /// The id of the one waiting proposal with this action.
    #[track_caller]
    pub fn id(&self, action: &str) -> String {
        let waiting = self.waiting();
        let found: Vec<_> = waiting.iter().filter(|proposal| proposal["action"] == action).collect();
        assert_eq!(found.len(), 1, "{action} among {:?}", actions(&waiting));
        text(&found[0]["id"]).to_owned()
    }

    /// The one waiting proposal with this action, with its diffs.
    #[track_caller]
    pub fn shown(&self, action: &str) -> Value {
        self.json(&["show", &self.id(action)])
    }

    /// Accepts the one waiting proposal with this action.
    #[track_caller]
    pub fn accept(&self, action: &str) {
        self.ok(&["accept", &self.id(action)]);
    }

    /// What one rule finds, in a check that runs them all. A misspelt name fails, and does not read as "nothing".
    #[track_caller]
    pub fn findings(&self, rule: &str) -> Vec<Value> {
        assert!(rule_names().iter().any(|name| name == rule), "there is no rule `{rule}`");
        let checked = self.json(&["check"]);
        list(&checked["findings"]).iter().filter(|finding| text(&finding["rule"]) == rule).cloned().collect()
    }

    /// Asserts that no rule whose name starts with `prefix` finds anything in a check with these flags.
    #[track_caller]
    pub fn finds_none_of(&self, prefix: &str, flags: &[&str]) {
        assert!(rule_names().iter().any(|name| name.starts_with(prefix)), "no rule starts with `{prefix}`");
        let checked = self.json(&[&["check"], flags].concat());
        for finding in list(&checked["findings"]) {
            assert!(!text(&finding["rule"]).starts_with(prefix), "{finding}");
        }
    }

    /// Asserts that a new dream leaves no proposal with this action waiting. A misspelt action fails.
    #[track_caller]
    pub fn dreams_of_no(&self, action: &str) {
        lacks!(self.run(&["amend", "none", "--action", action]).err, "invalid value");
        let waiting = self.dream();
        assert!(!actions(&waiting).contains(&action), "{action} is among {waiting:#?}");
    }

    /// Dreams and accepts until only choices are left, and says how many rounds of accepting that took.
    #[track_caller]
    pub fn settle(&self) -> usize {
        for rounds in 0..MOST_ROUNDS {
            if self.dream().iter().all(needs_choice) {
                return rounds;
            }
            self.ok(&["accept", "--all", "--yes"]);
            if self.waiting().iter().any(|proposal| proposal["kind"] == "instructions") {
                self.ok(&["--kind", "instructions", "accept", "--all", "--yes"]);
            }
        }
        panic!("it never goes quiet: {:?}", self.waiting());
    }
}
