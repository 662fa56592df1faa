//! Three independent checks of a proposal. Each reads the sources and the plan, never the analyst's score.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::gate;
use crate::analysis::citation::{self, Status};
use crate::analysis::conflict::{self, Difference};
use crate::analysis::loss::{Homes, Loss};
use crate::analysis::succession::successor_of;
use crate::dream::{Action, Angle, Proposal, Stance, Verdict};
use crate::note::Note;
use crate::note::text::{clip, count, pattern};
use crate::plan::{Change, Op, Plan};
use crate::store::{Role, Snapshot};
use crate::workspace::OpenStore;

/// Past this a merged note costs more to read than two would.
const LARGEST_MERGE: usize = 12_288;
const MOST_INBOUND: usize = 3;

static LESSON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:lesson|in general|as a rule|rule of thumb|applies to (?:any|every|all)|takeaway)\b|^[*_ ]*(?:always|never|whenever|prefer)\b",
    )
});

pub struct Case<'a> {
    pub open: &'a OpenStore,
    pub live: &'a Snapshot,
    pub proposal: &'a Proposal,
    pub plan: &'a Plan,
    pub loss: &'a Loss,
    /// The other proposals of its dream.
    pub siblings: &'a [Proposal],
}

/// An endorsement or a challenge, each with its reason.
type Judged = Result<String, String>;

pub fn stances(case: &Case) -> Vec<Stance> {
    let read = case
        .plan
        .changes
        .iter()
        .map(|change| change.path())
        .chain(&case.proposal.targets)
        .unique()
        .take(4)
        .map(ToString::to_string)
        .collect_vec();
    let mut checked = Vec::new();
    let found = [case.preservation(), case.currency(&mut checked), case.architecture()];
    let stance = |(angle, found): (Angle, Judged)| {
        let (stance, reason) =
            found.map_or_else(|reason| (Verdict::Challenge, reason), |reason| (Verdict::Endorse, reason));
        let checked = if angle == Angle::Currency && !checked.is_empty() {
            checked.iter().take(4).cloned().collect()
        } else {
            read.clone()
        };
        Stance { angle, stance, reason, checked, by: None }
    };
    Angle::ALL.into_iter().zip(found).map(stance).collect()
}

impl Case<'_> {
    fn deleted(&self) -> impl Iterator<Item = &Note> {
        self.plan
            .changes
            .iter()
            .filter(|change| change.op() == Op::Delete)
            .filter_map(|change| change.before.as_deref())
    }

    /// Each merged-away note with its survivor as it is now.
    fn merged(&self) -> impl Iterator<Item = (&Note, &Note)> {
        let pairs = self.proposal.deletions().filter(|_| self.proposal.action == Action::Merge);
        pairs.filter_map(|(loser, survivor)| Some((self.live.get(loser)?.as_ref(), self.live.get(survivor?)?.as_ref())))
    }

    fn preservation(&self) -> Judged {
        gate::doomed_target(self.proposal, self.siblings.iter()).map_or(Ok(()), Err)?;
        let Some(first) = self.loss.lost.first() else {
            return Ok(if self.loss.displaced == 0 {
                "no fact leaves its place".into()
            } else {
                format!("{} displaced, each with a home afterwards", count(self.loss.displaced, "fact"))
            });
        };
        if self.proposal.action != Action::Prune {
            return Err(format!(
                "{} would have no home, such as “{}”",
                count(self.loss.lost.len(), "fact"),
                clip(&first.text, 120)
            ));
        }
        for note in self.deleted().filter(|note| successor_of(self.live, &note.path).is_none()) {
            if let Some(kind) = note.field("type").filter(|_| note.is_users_word()) {
                return Err(format!(
                    "{} is a {kind} note: what the user said outlives the code that it cites",
                    note.path
                ));
            }
            let stands_alone = |text: &str| !text.contains('`') && LESSON.is_match(text);
            if let Some(lesson) = self.loss.lost.iter().find(|lost| lost.path == note.path && stands_alone(&lost.text))
            {
                return Err(format!(
                    "a lesson would go with it that does not depend on that code: “{}”",
                    clip(&lesson.text, 120)
                ));
            }
        }
        Ok(format!("the {} that would go describe what is gone or replaced", count(self.loss.lost.len(), "fact")))
    }

    fn currency(&self, checked: &mut Vec<String>) -> Judged {
        if self.proposal.action == Action::Prune {
            let grounds: Vec<_> = self.deleted().map(|note| self.grounds_to_prune(note, checked)).try_collect()?;
            return Ok(grounds.into_iter().next().unwrap_or("it deletes no note".into()));
        }
        for (loser, survivor) in self.merged() {
            let clashes = conflict::between(&Homes::of([loser]), &Homes::of([survivor]));
            if let Some(clash) = clashes.iter().find(|clash| clash.difference < Difference::Word) {
                return Err(format!(
                    "they disagree in {}: “{}” against “{}”",
                    clash.difference,
                    clip(clash.a.text(), 90),
                    clip(clash.b.text(), 90)
                ));
            }
        }
        // Moving a stale citation makes nothing worse; bringing one into a note that had none does.
        let before = self
            .plan
            .changes
            .iter()
            .filter(|change| change.op() != Op::Delete || self.proposal.action != Action::Merge)
            .filter_map(|change| change.before.as_ref())
            .collect_vec();
        let written = self.plan.changes.iter().filter(|change| {
            !change.derived && self.open.kind.profile().notes_can_go_stale && self.proposal.action != Action::Restore
        });
        let written =
            written.filter_map(|change| change.after.as_deref()).filter(|note| self.open.role(note) == Role::Note);
        let new = written.flat_map(|note| {
            self.open.citations(&self.plan.after, note).into_iter().map(move |citation| (note, citation))
        });
        let new = new
            .filter(|(note, citation)| !before.iter().any(|old| old.text.contains(note.at(&citation.span))))
            .collect_vec();
        let statuses =
            citation::check(&self.open.project, &new.iter().map(|(note, citation)| (*note, citation)).collect_vec());
        checked.extend(new.iter().map(|(_, citation)| citation.path.clone()));
        match new.iter().zip(statuses).find(|(_, status)| status.is_stale()) {
            Some(((note, citation), _)) => {
                Err(format!("{} would gain a citation of {}, which is no longer there", note.path, citation.path))
            }
            None if new.is_empty() => Ok("the text is as it was judged, and gains no new citation".into()),
            None => Ok(format!("none of the {} that it adds is stale", count(new.len(), "citation"))),
        }
    }

    fn grounds_to_prune(&self, note: &Note, checked: &mut Vec<String>) -> Judged {
        if let Some(successor) = successor_of(self.live, &note.path) {
            return match successor {
                Some(successor) if self.plan.after.get(&successor).is_none() => {
                    Err(format!("its successor {successor} would not survive"))
                }
                Some(successor) => Ok(format!("{successor} supersedes it, and survives")),
                None => Ok("its own status says that it is retired".into()),
            };
        } else if self.loss.lost.iter().all(|lost| lost.path != note.path) {
            return Ok("all that it says stands elsewhere".into());
        }
        let citations = self.open.citations(self.live, note);
        let statuses =
            citation::check(&self.open.project, &citations.iter().map(|citation| (note, citation)).collect_vec());
        checked.extend(citations.iter().map(|citation| citation.path.clone()).unique());
        let mut gone = Vec::new();
        for (citation, status) in citations.iter().zip(statuses) {
            match status {
                Status::Live(_) => return Err(format!("it cites {}, which still exists", citation.path)),
                Status::Moved { to, .. } => return Err(format!("{} only moved, to {to}", citation.path)),
                _ if status.is_living() => return Err(format!("{} was only split into a folder", citation.path)),
                Status::Deleted(_) => gone.push(citation),
                Status::Unverifiable(_) => {}
            }
        }
        let symbols = citation::symbols_behind(note, gone.iter().copied());
        match symbols
            .iter()
            .zip(self.open.project.holders(&symbols))
            .find_map(|(symbol, holder)| Some((symbol, holder?)))
        {
            Some((symbol, holder)) => Err(format!("`{symbol}` lives on in {holder}")),
            None if gone.is_empty() => Err("nothing shows that what it describes is gone or superseded".into()),
            None => Ok(format!(
                "git deleted {}, and no name cited from it is in the code",
                gone.iter().map(|citation| &citation.path).unique().join(", ")
            )),
        }
    }

    fn architecture(&self) -> Judged {
        for (loser, survivor) in self.merged() {
            let after = self.plan.after.get(&survivor.path).map_or(0, |note| note.text.len());
            let boundary = ["type", "cluster"].into_iter().find_map(|key| {
                Some((key, loser.field(key)?, survivor.field(key)?)).filter(|(_, from, to)| from != to)
            });
            if !self.open.kind.may_merge(loser, survivor) {
                return Err(format!("{} and {} are not of one kind", loser.path, survivor.path));
            } else if let Some((key, from, to)) =
                boundary.filter(|(key, ..)| *key == "cluster" || (loser.is_users_word() && !survivor.is_users_word()))
            {
                return Err(format!("its {key} is `{from}`, and nobody would look for it under `{to}`"));
            } else if after > LARGEST_MERGE && after > survivor.text.len() + survivor.text.len() / 10 {
                return Err(format!(
                    "{} would grow to {} KB, which costs more to read than two notes",
                    survivor.path,
                    after / 1024
                ));
            }
        }
        let is_hub = |change: &&Change| {
            change.derived && change.after.as_ref().is_some_and(|note| self.open.role(note) == Role::Note)
        };
        let inbound = self.plan.changes.iter().filter(is_hub).count();
        if self.proposal.action == Action::Prune
            && inbound > MOST_INBOUND
            && self.plan.forwardings.iter().any(|forwarding| forwarding.to.is_none())
        {
            return Err(format!("{inbound} notes link to it, and would have nowhere to point"));
        }
        match (self.open.kind.load(self.live), self.open.kind.load(&self.plan.after)) {
            (Some((_, before)), Some((_, after))) if before.cut_at.is_none() && after.cut_at.is_some() => {
                Err(format!("the index would use {after}, and no longer load whole"))
            }
            (_, Some((_, after))) => Ok(format!("no note changes type, and the index would use {after}")),
            _ => Ok("no note crosses a type or cluster, or grows costly to read".into()),
        }
    }
}
