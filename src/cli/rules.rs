//! `rules`: the list of rules, one rule's entry, or the whole page of the manual. It opens no store.

use serde_json::{Value, json};

use super::args::RulesArgs;
use super::exit::Exit;
use super::output::Output;
use crate::rules::{self, Rule, manual};

pub fn run(args: &RulesArgs, out: Output) -> Exit {
    if args.markdown {
        out.print_document(&manual::page());
    } else if let Some(rule) = args.name.as_deref().and_then(rules::named) {
        out.print(|| json!({"rules": [in_full(rule)]}), || vec![format!("{}\n\n{}", rule.name, manual::entry(rule))]);
    } else {
        out.print(|| json!({"rules": rules::all().map(in_brief).collect::<Value>()}), list);
    }
    Exit::Done
}

fn in_brief(rule: &Rule) -> Value {
    json!({"name": rule.name, "severity": rule.severity, "summary": rule.summary})
}

fn in_full(rule: &Rule) -> Value {
    let mut object = in_brief(rule);
    object["why"] = json!(rule.why);
    object["example"] = json!(rule.example);
    object["fix"] = json!(rule.fix);
    object
}

fn list() -> Vec<String> {
    let width = rules::all().map(|rule| rule.name.len()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for rule in rules::all() {
        lines.push(format!("{:<width$}  {:<7}  {}", rule.name, rule.severity.to_string(), rule.summary));
    }
    lines.push("\n`dreamwalk rules NAME` explains one, and `dreamwalk check --rule NAME` runs it alone.".into());
    lines
}
