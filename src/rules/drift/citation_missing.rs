//! Pointers to files that do not exist, and that git cannot explain. Only perk's docs promise that every pointer holds.

use super::reporting::findings;
use crate::analysis::citation::{Shape, Status, Why};
use crate::dream::{Group, Severity};
use crate::rules::shared::citations::Cited;
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "citation-missing",
    summary: "A doc points to a file that does not exist, and git cannot say what became of it.",
    why: "perk wants every pointer to hold. In other stores, `citation-unknown` reports the likelier ones. A \
        file that git ignores is left alone.",
    fix: None,
    example: "A doc cites `orchard/valves.py`, which was never in the repository.",
    stores: Stores::Perk,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let pass = context.pass;
    if pass.project.root.is_none() {
        return;
    }
    for cited in context.citations.all() {
        let Status::Unverifiable(why) = &cited.status else { continue };
        if *why != Why::Ignored && is_pointer(cited) && !is_python_package(pass, &cited.first().path) {
            for finding in findings(&RULE, cited, format!("{} does not exist; {why}", cited.written())) {
                out.find(finding);
            }
        }
    }
}

/// A link, or a path with a folder that is all that its code span holds.
fn is_pointer(cited: &Cited) -> bool {
    let citation = cited.first();
    let is_in_code_span = citation.outer != citation.whole;
    let is_marked_path = citation.path.contains('/') && is_in_code_span && cited.fills_its_span();
    citation.shape() == Shape::File && (citation.is_link() || is_marked_path)
}

/// `a/b.py` still names the module after it has become `a/b/__init__.py`.
fn is_python_package(pass: &Pass, path: &str) -> bool {
    path.strip_suffix(".py").is_some_and(|module| !pass.project.live(&format!("{module}/__init__.py")).is_empty())
}
