//! `check`: every finding, grouped, then what a dream would propose.
//!
//! It writes nothing. So it opens the stores itself, without the inbox, which would finish an interrupted transaction.

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};

use super::args::{CheckArgs, FailOn, Format};
use super::exit::{self, Exit};
use super::github;
use super::output::{self, Output};
use crate::dream::{Finding, Proposal, Severity};
use crate::note::text::one_line;
use crate::pipeline::{self, CheckFor, Checked};
use crate::review::NO_STORE;
use crate::store::{Clock, Problem, Store};
use crate::workspace::{Found, OpenStore, Options};

struct CheckedStore<'a> {
    store: &'a Store,
    checked: Checked,
}

pub fn run(found: Found, args: &CheckArgs, clock: Clock, out: Output) -> Result<Exit> {
    let options =
        Options { rules: args.rule.clone(), trigger: args.trigger, strict: args.strict, ..Options::default() };
    let mut problems = found.problems;
    let mut exit = Exit::Done;
    let mut results = Vec::new();
    let lists_proposals = out == Output::Text && args.format == Format::Text;
    let wanted = if lists_proposals { CheckFor::FindingsAndProposals } else { CheckFor::Findings };
    for store in &found.stores {
        match check_store(store, &options, clock, wanted, &mut problems) {
            Ok(checked) => results.push(CheckedStore { store, checked }),
            Err(cause) => {
                problems.push(Problem::new(store.root.display(), &cause));
                exit = exit::report(&cause);
            }
        }
    }
    if out == Output::Text && args.format == Format::Github {
        let lines = results.iter().flat_map(|CheckedStore { store, checked }| github::annotations(store, checked));
        out.print_text(&lines.chain(problems.iter().map(github::of_problem)).join("\n"));
    } else {
        if out == Output::Text {
            output::warn_of_problems(&problems);
        }
        out.print(|| as_json(&results, &problems), || as_text(&found.stores, &results));
    }
    // A file that cannot be read counts as an error.
    let severities = results.iter().flat_map(|result| &result.checked.findings).map(|finding| finding.severity);
    if severities.chain(problems.first().map(|_| Severity::Error)).any(|severity| fails(severity, args.fail_on)) {
        exit = exit.max(Exit::Refused);
    }
    Ok(exit)
}

fn fails(severity: Severity, fail_on: FailOn) -> bool {
    match fail_on {
        FailOn::Error => severity == Severity::Error,
        FailOn::Warning => severity != Severity::Note,
        FailOn::Note => true,
        FailOn::Never => false,
    }
}

/// Adds the notes that cannot be read to `problems`.
fn check_store(
    store: &Store,
    options: &Options,
    clock: Clock,
    wanted: CheckFor,
    problems: &mut Vec<Problem>,
) -> Result<Checked> {
    let open = OpenStore::new(store, clock)?;
    problems.extend_from_slice(open.live()?.problems());
    pipeline::check(&open, options, wanted, &output::long_steps())
}

fn as_json(results: &[CheckedStore], problems: &[Problem]) -> Value {
    let mut findings = Vec::new();
    for CheckedStore { store, checked } in results {
        for finding in &checked.findings {
            let mut object = json!(finding);
            object["store"] = json!(store.root.to_string_lossy());
            findings.push(object);
        }
    }
    let remarks = results.iter().flat_map(|result| &result.checked.remarks).unique().collect_vec();
    json!({"findings": findings, "problems": problems, "remarks": remarks})
}

fn as_text(stores: &[Store], results: &[CheckedStore]) -> Vec<String> {
    if stores.is_empty() {
        return vec![NO_STORE.into()];
    }
    results.iter().flat_map(store_lines).collect()
}

fn store_lines(CheckedStore { store, checked }: &CheckedStore) -> Vec<String> {
    let mut lines = vec![format!("{} ({}): {}", store.title(), store.root.display(), checked.tally())];
    lines.extend(checked.remarks.iter().map(|remark| format!("  {remark}")));
    for (group, findings) in &checked.findings.iter().chunk_by(|finding| finding.group) {
        lines.push(format!("\n{group}"));
        lines.extend(findings.map(finding_line));
    }
    if !checked.proposals.is_empty() {
        lines.push("\nProposed actions".into());
    }
    for (index, proposal) in checked.proposals.iter().enumerate() {
        lines.push(proposal_line(index + 1, proposal));
    }
    // A blank line sets a store with findings apart from the next one.
    if !checked.findings.is_empty() {
        lines.push(String::new());
    }
    lines
}

fn finding_line(finding: &Finding) -> String {
    format!("  {:<7} {}", finding.severity.to_string(), one_line(&finding.to_string()))
}

fn proposal_line(number: usize, proposal: &Proposal) -> String {
    format!("{number:>3}. {}: {}", proposal.action, one_line(&super::proposal::reason(proposal)))
}
