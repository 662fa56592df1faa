//! Citations of files that git saw renamed.

use itertools::Itertools;

use super::{Cited, Files, by, remark, repointed};
use crate::analysis::citation;
use crate::dream::{Action, Confidence, Evidence, Finding, Group, Harm, Proposal, Rule, Severity};
use crate::note::{NotePath, link};
use crate::project::Commit;
use crate::rules::{Harvest, Pass};

static MOVED: Rule = Rule::new("citation-moved", Severity::Warning, Harm::Wrong, Group::Stale).batched(
    3,
    "citation",
    "name files that git saw renamed. Each gets the file's present path.",
);
static DRIFTED: Rule = Rule::new("citation-moved", Severity::Warning, Harm::Untidy, Group::Stale).batched(
    3,
    "citation",
    "name files that were renamed and no longer hold what the note says. Each is marked so in place.",
);

pub fn findings_of_split(cited: &Cited, to: &str) -> impl Iterator<Item = Finding> {
    let message = format!("{} was split up, and most of it is now {to}", cited.written());
    cited.findings(&MOVED, message).map(move |finding| finding.suggesting(to))
}

pub fn audit(pass: &Pass, cited: &Cited, to: &str, commit: &Commit, files: &Files, harvest: &mut Harvest) {
    let (note, first, written) = (cited.note, cited.first(), cited.written());
    let symbols = cited.all.iter().flat_map(|citation| citation::symbols_of(note, citation)).collect_vec();
    let has_none = files.get(to).is_some_and(|code| !symbols.iter().any(|symbol| code.contains(symbol)));
    let (rule, action, confidence, what, edit) = match symbols.first().filter(|_| has_none) {
        Some(symbol) => {
            let edit = cited.marked(&remark::renamed(to, commit, symbol));
            (&DRIFTED, Action::Revise, Confidence::Med, format!("{to}, which no longer holds `{symbol}`"), edit)
        }
        None => {
            let (new, from_root) = (spelling(pass, cited, to), (first.path.as_str(), to));
            let edit = cited.replaced(&repointed(note, &first.outer, &first.span, &new, Some(from_root)));
            (&MOVED, Action::Relink, Confidence::High, to.to_owned(), edit)
        }
    };
    let findings = cited.findings(rule, format!("{written} is now {what}"));
    harvest.findings.extend(findings.map(|finding| finding.suggesting(to)));
    let evidence = [
        by(commit, format!("{} was renamed to {to}", first.path)),
        cited.evidence(),
        Evidence::in_file(to, None, "where it is now"),
    ];
    let rationale = format!("{} cites {written}, which is now {what}.", note.path);
    let mut proposal =
        Proposal::new(action, &[&note.path], &format!("{} {written} {to}", note.at(&first.outer)), rationale);
    // In a batch, one note may have several.
    proposal.members.iter_mut().for_each(|member| member.label += &format!(": {written}"));
    harvest.propose(rule, proposal.editing([edit]).backed(confidence, evidence));
}

/// The new path as this note would write it.
fn spelling(pass: &Pass, cited: &Cited, to: &str) -> String {
    let (note, citation) = (cited.note, cited.first());
    let is_relative = citation.is_link || note.at(&citation.span).starts_with("../");
    let ends = pass.open.place_of(&note.path).zip(NotePath::new(to)).filter(|_| is_relative);
    let route = ends.map_or(to.to_owned(), |(place, to)| place.route_to(&to));
    let route = if note.at(&citation.span).starts_with("./") && !route.starts_with("../") {
        format!("./{route}")
    } else {
        route
    };
    let is_in_command = note.at(&citation.outer).trim_matches('`') != cited.written();
    match route {
        _ if citation.is_link => link::encode(&route),
        _ if is_in_command && route.contains(' ') => format!("\"{route}\""),
        _ => route,
    }
}
