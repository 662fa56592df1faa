//! A project with its history, written as one text. The rules' fixtures are scenarios.
//!
//! The text opens with a paragraph that says what it shows. Steps follow, and are carried out in order in an empty
//! git repository. A step is a line that starts with `%%`. Its body is the lines up to the next step, less the blank
//! ones at the end.
//!
//! ```text
//! A note cites a script that git saw renamed.
//!
//! %% write ship.sh
//! echo shipping
//! %% commit Add the script
//! %% move ship.sh tools/ship.sh
//! %% commit Tidy up
//!
//! %% note release
//! Run `ship.sh` on Fridays.
//! ```
//!
//! | Step | Does |
//! |---|---|
//! | `write PATH` | Writes the body to a file. Paths are from the project's root |
//! | `append PATH` | Adds the body to the end of a file |
//! | `note NAME` | Writes the body, under a sound header, to `.claude/memory/NAME.md`, and lists it in `MEMORY.md` |
//! | `move PATH NEW` | Moves a file |
//! | `remove PATH` | Removes a file |
//! | `commit SUBJECT` | Commits every file |
//! | `repeat N STEP` | Does a step N times. `{n}` in its line and body counts from 1, padded to the width of N |
//! | `flags FLAG…` | Gives these flags to every later `check` and `dream` |
//! | `reply` | Has every later dream ask a fake `claude`, which answers with the body, a JSON object |
//! | `dream` | Makes a pass, as a user would have done earlier |
//!
//! `{token}` in a body stands for a made-up secret, so that no scanner takes the scenario for a leak.
//!
//! Today is 2026-06-01, and every file and commit dates from 2026-05-01, so that a scenario always gives the same
//! output.

use serde_json::{Value, json};

use super::texts::token;
use super::world::World;

const STEP_MARK: &str = "%%";

pub struct Scenario {
    pub world: World,
    /// For both `check` and `dream`.
    flags: Vec<String>,
    has_model: bool,
}

struct Step {
    /// Such as `write a.md`.
    line: String,
    body: String,
}

impl Scenario {
    /// Carries out the steps of `text`. Every `check` and `dream` gets `flags`, and those that the steps add.
    pub fn play(text: &str, flags: &[&str]) -> Self {
        let flags = flags.iter().map(|flag| flag.to_string()).collect();
        let mut scenario = Self { world: World::new(), flags, has_model: false };
        for step in steps(text) {
            scenario.carry_out(&step);
        }
        scenario.world.backdate_files();
        scenario
    }

    /// The JSON of `dream`, with no limit on the number of proposals.
    #[track_caller]
    pub fn dream(&self) -> Value {
        let provider = if self.has_model { "claude" } else { "builtin" };
        self.json(&["dream", "--limit", "0", "--provider", provider])
    }

    /// Runs `check` or `dream` with the scenario's flags. It must meet no problem, such as a file that it cannot read.
    #[track_caller]
    pub fn json(&self, command: &[&str]) -> Value {
        let mut args = command.to_vec();
        args.extend(self.flags.iter().map(String::as_str));
        let printed = self.world.json(&args);
        assert_eq!(printed["problems"], json!([]), "{args:?}");
        printed
    }

    fn carry_out(&mut self, Step { line, body }: &Step) {
        let world = &self.world;
        let words: Vec<_> = line.split_whitespace().collect();
        match words[..] {
            ["write", ref path @ ..] => world.write(&path.join(" "), body),
            ["append", path] => world.append(path, body),
            ["note", name] => world.add_note(name, body),
            ["reply"] => self.fake_claude(body),
            ["repeat", times, ref step @ ..] => self.repeat(times, &step.join(" "), body),
            _ if !body.is_empty() => panic!("`{STEP_MARK} {line}` is no step that takes a body"),
            ["move", path, new] => {
                world.write(new, world.read(path));
                world.remove(path);
            }
            ["remove", ref path @ ..] => world.remove(&path.join(" ")),
            ["commit", ref subject @ ..] => {
                world.commit(&subject.join(" "));
            }
            ["flags", ref flags @ ..] => self.flags.extend(flags.iter().map(|flag| flag.to_string())),
            ["dream"] => {
                self.world.backdate_files();
                self.dream();
            }
            _ => panic!("`{STEP_MARK} {line}` is no step"),
        }
    }

    fn repeat(&mut self, times: &str, line: &str, body: &str) {
        let width = times.len();
        for number in 1..=times.parse::<usize>().unwrap() {
            let number = format!("{number:0width$}");
            self.carry_out(&Step { line: line.replace("{n}", &number), body: body.replace("{n}", &number) });
        }
    }

    /// A reducer's question is known by the `stance` in its schema, and is always answered with an endorsement.
    fn fake_claude(&mut self, reply: &str) {
        let reply: Value = serde_json::from_str(reply).unwrap();
        let endorsement = json!({"reason": "Fine.", "stance": "endorse"});
        for (file, answer) in [("reply", reply), ("endorsement", endorsement)] {
            let result = json!({"subtype": "success", "structured_output": answer});
            self.world.write(&format!("../home/{file}"), result.to_string());
        }
        let script = r#"cat > /dev/null
            case "$*" in
                *'"stance"'*) cat "$HOME/endorsement";;
                *) cat "$HOME/reply";;
            esac"#;
        self.world.program("claude", script);
        self.has_model = true;
    }
}

fn steps(text: &str) -> Vec<Step> {
    assert!(!text.trim_start().starts_with(STEP_MARK), "a scenario must open by saying what it shows");
    text.split(&format!("\n{STEP_MARK}")).skip(1).map(step).collect()
}

fn step(written: &str) -> Step {
    let (line, body) = written.split_once('\n').unwrap_or((written, ""));
    let mut body = body.trim_end_matches('\n').replace("{token}", &token());
    if !body.is_empty() {
        body.push('\n');
    }
    Step { line: line.trim().to_owned(), body }
}
