//! The brief as Markdown. Whatever comes from a note or a commit stays on one line of a list, so it cannot pass for a
//! heading of ours.

use itertools::Itertools;

use super::{Lead, Loads, Pending, ProvedFinding, Rejected, StoreBrief, Touching};
use crate::dream::Evidence;
use crate::note::text::{count, one_line};

/// How proposals are written.
pub const FORMAT: &str = include_str!("../../../assets/agent/format.md");

/// All that the brief says of the stores.
pub fn leads(stores: &[StoreBrief]) -> String {
    stores.iter().map(of_store).join("\n\n")
}

fn of_store(store: &StoreBrief) -> String {
    let mut facts = Vec::from_iter(store.project.iter().map(|root| format!("The project is in {root}.")));
    facts.extend(store.loads.as_ref().map(what_loads));
    facts.extend(store.conventions.iter().cloned());
    let (checked, unchecked): (Vec<_>, Vec<_>) = store.notes.iter().partition(|lead| lead.checked.is_some());
    let sections = [
        section(&format!("# The {} store {}", store.kind, one_line(&store.store)), facts.iter().map(|fact| item(fact))),
        section("## Notes to check, the most suspect first", unchecked.into_iter().map(lead).chain(more_notes(store))),
        section("## Notes that look alike", store.alike.iter().map(|group| item(&group.iter().join(", ")))),
        section("## Already waiting", store.waiting.iter().map(pending)),
        section("## Rejected by the owner", store.rejected.iter().map(rejected)),
        section("## Checked, and nothing that they cite has changed since", checked_notes(&checked, store).into_iter()),
    ];
    sections.into_iter().flatten().join("\n\n")
}

fn section(heading: &str, mut items: impl Iterator<Item = String>) -> Option<String> {
    let body = items.join("\n");
    if body.is_empty() { None } else { Some(format!("{heading}\n{body}")) }
}

fn item(text: &str) -> String {
    format!("- {}", one_line(text))
}

fn what_loads(loads: &Loads) -> String {
    let mut sentences = Vec::new();
    if let Some((index, load)) = loads.index.as_ref().zip(loads.load) {
        let cut = load.cut_at.map(|line| format!("; from line {line} on it never loads")).unwrap_or_default();
        sentences.push(format!("Every session loads {index} ({load}{cut})."));
    }
    if !loads.instructions.is_empty() {
        sentences.push(format!(
            "Claude Code or Codex starts with the project's {}.",
            loads.instructions.iter().join(" and ")
        ));
    }
    sentences.push("Notes are read on demand.".to_owned());
    sentences.join(" ")
}

fn lead(lead: &Lead) -> String {
    let written = lead.written.map(|day| format!(", written {day}")).unwrap_or_default();
    let mut details = lead.findings.iter().map(finding).collect_vec();
    if lead.findings_left_out > 0 {
        details.push(format!("and {}", count(lead.findings_left_out, "more finding")));
    }
    details.extend(lead.commits.iter().map(commit));
    if lead.commits_left_out > 0 {
        details.push(format!("and {} since", count(lead.commits_left_out, "more commit")));
    }
    let details = details.iter().map(|detail| format!("\n  {}", item(detail))).join("");
    item(&format!("{}{written}", lead.path)) + &details
}

fn finding(ProvedFinding { finding, evidence }: &ProvedFinding) -> String {
    let line = finding.line.map(|line| format!("line {line}: ")).unwrap_or_default();
    let proof = evidence.iter().map(|piece| format!(" [{}]", proof(piece))).join("");
    format!("{line}{}{proof}", finding.message)
}

fn proof(evidence: &Evidence) -> String {
    let place = evidence.place().filter(|_| evidence.path.is_some() || evidence.file.is_some());
    let commit = evidence.commit.as_ref().map(|commit| format!("commit {commit}"));
    commit.iter().chain(&place).chain([&evidence.text]).join(" ").trim().to_owned()
}

fn commit(Touching { commit, date, subject, files }: &Touching) -> String {
    format!("since: {commit} {date} “{subject}” ({})", files.join(", "))
}

fn more_notes(store: &StoreBrief) -> Option<String> {
    if store.unchecked_left_out == 0 {
        return None;
    }
    let more = count(store.unchecked_left_out, "more note");
    Some(item(&format!("{more} did not fit. The next brief goes on with them, once these are handed in as checked.")))
}

fn pending(Pending { id, author, action, targets, rationale }: &Pending) -> String {
    item(&format!("{id}, by {author}: {action} {}. {rationale}", targets.iter().join(", ")))
}

fn rejected(Rejected { targets, rationale, note, leave_alone }: &Rejected) -> String {
    let reason = note.as_ref().map(|note| format!(" The owner said: “{note}”")).unwrap_or_default();
    let for_good = if *leave_alone { " Leave these notes alone." } else { "" };
    item(&format!("{}: {rationale}{reason}{for_good}", targets.iter().join(", ")))
}

fn checked_notes(checked: &[&Lead], store: &StoreBrief) -> Option<String> {
    let mut names = checked.iter().map(|lead| lead.path.to_string()).collect_vec();
    if store.checked_left_out > 0 {
        names.push(count(store.checked_left_out, "other note"));
    }
    if names.is_empty() { None } else { Some(item(&names.join(", "))) }
}
