//! Findings as the workflow commands that GitHub Actions shows beside a file's lines.

use crate::dream::{Finding, Severity};
use crate::note::NotePath;
use crate::pipeline::Checked;
use crate::store::{Problem, Store};

pub fn annotations(store: &Store, checked: &Checked) -> Vec<String> {
    let remarks = checked.remarks.iter().map(|remark| format!("::notice title=dreamwalk::{}", message(remark)));
    checked.findings.iter().map(|finding| of_finding(store, finding)).chain(remarks).collect()
}

pub fn of_problem(problem: &Problem) -> String {
    format!("::error title=dreamwalk::{}", message(&format!("{}: {}", problem.path, problem.message)))
}

/// A note outside the project has no place to be shown at, so its message names it.
fn of_finding(store: &Store, finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let title = property(finding.rule);
    let Some(file) = store.project().and_then(|project| NotePath::under(project, &finding.path.on_disk(&store.root)))
    else {
        return format!("::{level} title={title}::{}", message(&finding.to_string()));
    };
    let line = finding.line.map(|line| format!(",line={line}")).unwrap_or_default();
    format!("::{level} file={}{line},title={title}::{}", property(file.as_str()), message(&finding.message))
}

/// A line break would let a note's text start a command of its own.
fn message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
