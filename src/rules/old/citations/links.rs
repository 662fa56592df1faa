//! Links to notes of this store that are not there.

use super::repointed;
use crate::analysis::citation::{Citation, Status};
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::note::Note;
use crate::note::link::{self, Link};
use crate::rules::{Harvest, Pass};

pub static BROKEN: Rule = Rule::new("broken-link", Severity::Warning, Harm::Wrong, Group::Stale).batched(
    2,
    "link",
    "point to notes that have moved within the store.",
);

pub fn dead<'a>(pass: &Pass, note: &'a Note) -> Vec<&'a Link> {
    let is_dead = |link: &&Link| link.path().is_some_and(|path| pass.live.lacks(path));
    note.links().iter().filter(|link| link.is_markdown()).filter(is_dead).collect()
}

/// Leaves in `cited` only those of the dead links whose fate git knows.
pub fn audit(pass: &Pass, note: &Note, dead: &[&Link], cited: &mut Vec<(&Citation, &Status)>, harvest: &mut Harvest) {
    for link in dead {
        let status = cited.iter().find(|(citation, _)| citation.span == link.target).map(|(_, status)| *status);
        // A kind that loads an index checks its lines itself.
        let is_index_line = pass.has_loaded_index && pass.is_entry(note, &link.whole);
        if !is_index_line && status.is_none_or(|status| matches!(status, Status::Unverifiable(_))) {
            broken(pass, note, link, harvest);
        }
        cited.retain(|(citation, status)| citation.span != link.target || (status.is_stale() && !is_index_line));
    }
}

fn broken(pass: &Pass, note: &Note, link: &Link, harvest: &mut Harvest) {
    let written = note.at(&link.target);
    let Some(target) = link.path().filter(|_| pass.open.project.read(written).is_none()) else { return };
    let finding = BROKEN.at(note, link.whole.start, format!("its link to {written} leads nowhere")).about(written);
    let Some(now) = pass.moved_note(target).filter(|now| *now != note.path) else {
        return harvest.find(finding);
    };
    let mended = repointed(note, &link.whole, &link.target, &link::encode(&note.path.route_to(&now)), None);
    let rationale = format!("{} links to {written}, which is now {now}.", note.path);
    let evidence = [
        Evidence::at(note, link.whole.start, format!("links to {written}")),
        Evidence::on(&now, "the note of that name"),
    ];
    let proposal = Proposal::new(Action::Relink, &[&note.path], note.at(&link.whole), rationale)
        .editing([Edit::correct(note, std::slice::from_ref(&link.whole), mended)])
        .backed(Confidence::Med, evidence);
    harvest.mend(finding.suggesting(&now), proposal);
}
