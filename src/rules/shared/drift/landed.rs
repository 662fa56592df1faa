//! Work that a note calls open, and whose ticket, branch, file or name has landed.
//!
//! A ticket may take many commits. So work only counts as stale if the note called it open before the commit was made.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::claim::{Claim, Fault, Remedy, Standing};
use super::evidence;
use super::sources::Sources;
use crate::analysis::citation::{Shape, Status};
use crate::analysis::naming::{self, Marking};
use crate::analysis::reading::dating::{Question, Written};
use crate::analysis::reading::{Doubt, Mention};
use crate::analysis::{tickets, work};
use crate::note::{Note, word};
use crate::project::code::is_distinctive;
use crate::project::{Commit, Sought};
use crate::rules::shared::likeness::remark;
use crate::store::KindName;

struct Landed<'a> {
    note: &'a Note,
    mention: Mention,
    commit: Commit,
    /// Whether the commit says that it is this work. A file or a name may have come for other reasons.
    is_by_ticket: bool,
}

pub fn claims<'a>(sources: &Sources<'_, 'a>) -> Result<Vec<Claim<'a>>> {
    // What the user has asked for does not get done and go away.
    let notes = sources.notes.iter().copied().filter(|note| !note.is_from_user()).collect_vec();
    let mut landed = by_ticket(sources, &notes);
    landed.extend(by_file(sources));
    landed.extend(by_name(sources, &notes)?);
    let questions = landed.iter().map(|Landed { note, mention, commit, .. }| Question {
        note,
        words: note.at(&mention.sentence_in(note)),
        commit,
    });
    let datings = sources.datings(&questions.collect_vec());
    Ok(landed.into_iter().zip(datings).filter_map(|(landed, written)| claim(sources, landed, written)).collect())
}

fn by_ticket<'a>(sources: &Sources, notes: &[&'a Note]) -> Vec<Landed<'a>> {
    let open_in = |note: &&'a Note| {
        let note = *note;
        tickets::mentioned_in(note)
            .filter(move |mention| work::is_open(note, mention))
            .map(move |mention| (note, mention))
    };
    let open: Vec<_> = notes.par_iter().flat_map_iter(open_in).collect();
    let commits = tickets::landings(sources.project, &open.iter().map(|(note, one)| note.at(&one.span)).collect_vec());
    let with_commit = open.into_iter().filter_map(|(note, mention)| {
        let commit = commits.get(note.at(&mention.span))?.clone();
        Some(Landed { note, mention, commit, is_by_ticket: true })
    });
    with_commit.collect()
}

fn by_file<'a>(sources: &Sources<'_, 'a>) -> Vec<Landed<'a>> {
    let mut landed = Vec::new();
    for cited in sources.citations.all().filter(|cited| !cited.note.is_from_user()) {
        let Status::Live(files) = &cited.status else { continue };
        for citation in cited.all.iter().filter(|citation| citation.shape() == Shape::File) {
            if let [file] = files.as_slice()
                && work::is_to_be_made(cited.note, &citation.mention())
                && let Some(commit) = sources.project.arrival_of(file)
            {
                landed.push(Landed {
                    note: cited.note,
                    mention: citation.mention(),
                    commit: commit.clone(),
                    is_by_ticket: false,
                });
            }
        }
    }
    landed
}

fn by_name<'a>(sources: &Sources, notes: &[&'a Note]) -> Result<Vec<Landed<'a>>> {
    let planned_in = |note: &&'a Note| {
        let note = *note;
        let named = if work::may_hold_plans(note) { naming::scan(note) } else { Vec::new() };
        let is_name = |named: &naming::Named| named.marking == Marking::CodeSpan && is_distinctive(named.name);
        named
            .into_iter()
            .filter(move |named| is_name(named) && work::is_to_be_made(note, &named.mention))
            .map(move |named| (note, named))
    };
    let mut planned: Vec<_> = notes.par_iter().flat_map_iter(planned_in).collect();
    planned.retain(|(_, named)| sources.project.presence(named.name).is_some_and(|found| found.declared_at.is_some()));
    let commits = sources.arrivals(&planned.iter().map(|(_, named)| Sought::Name(named.name)).collect_vec())?;
    let with_commit = planned.into_iter().zip(commits).filter_map(|((note, named), commit)| {
        Some(Landed { note, mention: named.mention, commit: commit?, is_by_ticket: false })
    });
    Ok(with_commit.collect())
}

fn claim<'a>(sources: &Sources, landed: Landed<'a>, written: Written) -> Option<Claim<'a>> {
    let Landed { note, mention, commit, is_by_ticket } = landed;
    let remark = remark::landed(&commit);
    let standing = match written {
        _ if sources.project.is_unmerged(&commit) => Standing::Doubted(Doubt::Unmerged),
        // Instructions name a ticket to say where a rule comes from, and seldom as work to do.
        Written::Before if sources.pass.store.kind == KindName::Instructions => Standing::Minor,
        Written::Before if is_by_ticket && is_same_work(note, &mention, &commit) => {
            Standing::Stale(Remedy::Drop { remark })
        }
        // A label such as `W2` is given again in every plan.
        Written::Before if is_by_ticket && tickets::is_step(note.at(&mention.span)) => Standing::Minor,
        Written::Before => Standing::Stale(Remedy::Ask { remark: Some(remark) }),
        Written::After if !is_by_ticket => return None,
        Written::After => Standing::Doubted(Doubt::WrittenAfter),
        Written::Unknown => Standing::Minor,
    };
    let truth = format!("reads as still to do, but landed on {}", commit.date);
    let proof = vec![evidence::of_commit(&commit)];
    Some(Claim { proof, standing, ..Claim::new(Fault::LandedWork, note, mention, truth) })
}

/// Whether the commit's subject has at least half of the words that the note has for the work, its ticket aside.
fn is_same_work(note: &Note, mention: &Mention, commit: &Commit) -> bool {
    let in_note = word::terms(&note.at(&mention.sentence_in(note)).replace(note.at(&mention.span), ""));
    word::shared(&in_note, &word::terms(&commit.subject)) * 2 >= in_note.len()
}
