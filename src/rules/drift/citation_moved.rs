//! Citations of files that git saw renamed. A path is only corrected if what the note names moved with the file.

use super::mending::{
    confidence_in, evidence_of, findings, has_room_for_remark, marking, quote_of, replacement, repointed,
};
use crate::analysis::citation::{self, Citation, Status};
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::{NotePath, link};
use crate::project::Commit;
use crate::rules::shared::citations::Cited;
use crate::rules::shared::likeness::remark;
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "citation-moved",
    summary: "A note cites a file that git saw renamed.",
    why: "An agent will look for it at the old path. Renames are followed through any number of commits. A path \
        that may be meant as it stands is only reported: one that is banned, quoted, in another repository, part of a \
        record of the past, or written after the file had gone.",
    fix: Some(
        "`relink` writes the present path. If the function or type that the note names is no longer in that file, \
        `revise` adds a remark instead.",
    ),
    example: "A note says \"run `scripts/release.sh`\", which is now `tools/release.sh`.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::batched(
        Harm::Wrong,
        3,
        "citation",
        "name files that git saw renamed. Each gets the file's present path.",
    ),
    check,
};

/// A remark mends less than a new path does, and is less sure.
const WHEN_NAME_IS_GONE: Ranking = Ranking::batched(
    Harm::Untidy,
    3,
    "citation",
    "name files that were renamed and no longer hold what the note says. Each is marked so in place.",
);

fn check(context: &Context, out: &mut Output) {
    for cited in context.citations.all() {
        let Status::Moved { to, commit, split } = &cited.status else { continue };
        let written = cited.written();
        if split.is_some() {
            // Git's "rename" is only the largest part, so `citation-deleted` names the folder instead.
            report(cited, to, format!("{written} was split up, and most of it is now {to}"), out);
        } else if let Some(name) = name_left_behind(cited, context.citations.code_in(to)) {
            let now = format!("{to}, which no longer holds `{name}`");
            report(cited, to, format!("{written} is now {now}"), out);
            if cited.doubt.is_some() || !has_room_for_remark(cited) {
                continue;
            }
            let edit = marking(cited, &remark::renamed(to, commit, &name));
            let proposal = proposal(Action::Revise, cited, to, &now).editing([edit]);
            out.propose_ranked(WHEN_NAME_IS_GONE, proposal.backed(Confidence::Med, evidence(cited, to, commit)));
        } else {
            report(cited, to, format!("{written} is now {to}"), out);
            if cited.doubt.is_some() {
                continue;
            }
            let proposal = proposal(Action::Relink, cited, to, to).editing([relinking(context.pass, cited, to)]);
            out.propose(proposal.backed(confidence_in(cited.note), evidence(cited, to, commit)));
        }
    }
}

fn report(cited: &Cited, to: &str, message: String, out: &mut Output) {
    for finding in findings(&RULE, cited, message) {
        out.find(finding.suggesting(to));
    }
}

/// The first of the names that the note ties to the file, if the file has none of them any more.
fn name_left_behind(cited: &Cited, code: Option<&str>) -> Option<String> {
    let code = code?;
    let mut nearby = cited.all.iter().flat_map(|citation| citation::symbols_of(cited.note, citation));
    if nearby.any(|name| code.contains(&name)) {
        return None;
    }
    cited.all.iter().flat_map(|citation| citation::symbols_placed_in(cited.note, citation)).next()
}

/// `now` says what the citation has become.
fn proposal(action: Action, cited: &Cited, to: &str, now: &str) -> Proposal {
    let note = cited.note;
    let written = cited.written();
    let about = format!("{} {written} {to}", note.at(&cited.first().outer));
    let rationale = format!("{} cites {written}, which is now {now}.", note.path);
    let mut proposal = Proposal::new(action, &[&note.path], &about, rationale);
    // In a batch, one note may have several.
    for member in &mut proposal.members {
        member.label += &format!(": {written}");
    }
    proposal
}

fn evidence(cited: &Cited, to: &str, commit: &Commit) -> [Evidence; 3] {
    [
        evidence_of(cited, commit, &format!("renamed to {to}")),
        quote_of(cited),
        Evidence::in_file(to, None, "where it is now"),
    ]
}

fn relinking(pass: &Pass, cited: &Cited, to: &str) -> Edit {
    let Citation { outer, span, path, .. } = cited.first();
    replacement(cited, &repointed(cited.note, outer, span, &spelling(pass, cited, to), Some((path, to))))
}

/// The new path as this note would write it.
fn spelling(pass: &Pass, cited: &Cited, to: &str) -> String {
    let citation = cited.first();
    let old = cited.note.at(&citation.span);
    let mut new = to.to_owned();
    if (citation.is_link || old.starts_with("../"))
        && let Some(place) = pass.place_of(&cited.note.path)
        && let Some(to) = NotePath::new(to)
    {
        new = place.route_to(&to);
    }
    if old.starts_with("./") && !new.starts_with("../") {
        new.insert_str(0, "./");
    }
    if citation.is_link {
        link::encode(&new)
    } else if new.contains(' ') && !cited.fills_its_span() {
        // It is an argument in a command.
        format!("\"{new}\"")
    } else {
        new
    }
}
