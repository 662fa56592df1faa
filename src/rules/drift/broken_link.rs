//! Links to notes of this store that are not there. One is only mended if the note's new place is certain.

use crate::analysis::citation::repointed;
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::Note;
use crate::note::link::{self, Link};
use crate::rules::shared::citations::CitingNote;
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "broken-link",
    summary: "A link to another note leads nowhere.",
    why: "An agent that follows it finds nothing.",
    fix: Some("`relink` corrects it, if exactly one note has that file name or git saw the note move."),
    example: "A note links to `valves.md`, which is now `hardware/valves.md`.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::batched(Harm::Wrong, 2, "link", "point to notes that have moved within the store."),
    check,
};

fn check(context: &Context, out: &mut Output) {
    for CitingNote { note, broken_links, .. } in &context.citations.notes {
        for link in broken_links {
            check_link(context.pass, note, link, out);
        }
    }
}

fn check_link(pass: &Pass, note: &Note, link: &Link, out: &mut Output) {
    let Some(target) = link.path() else { return };
    let written = note.at(&link.target);
    let leads_from_project_root = pass.project.read(written).is_some();
    if leads_from_project_root {
        return;
    }
    let finding = RULE.at(note, link.whole.start, format!("its link to {written} leads nowhere")).about(written);
    let Some(now) = pass.moved_note(target).filter(|now| *now != note.path) else { return out.find(finding) };
    let spelled = match link.style {
        link::Style::Serena => link::without_ending(&now).to_owned(),
        _ => link::encode(&note.path.route_to(&now)),
    };
    let mended = repointed(note, &link.whole, &link.target, &spelled, None);
    let rationale = format!("{} links to {written}, which is now {now}.", note.path);
    let evidence = [
        Evidence::at(note, link.whole.start, format!("links to {written}")),
        Evidence::on(&now, "the note of that name"),
    ];
    let proposal = Proposal::new(Action::Relink, &[&note.path], note.at(&link.whole), rationale)
        .editing([Edit::correct(note, std::slice::from_ref(&link.whole), mended)])
        .backed(Confidence::Med, evidence);
    out.mend(finding.suggesting(&now), proposal);
}
