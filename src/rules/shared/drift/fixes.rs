//! The fix for each stale claim: a correction, the removal of its row, or choices for the reviewer.
//!
//! A claim in an index line belongs to the note that the line points to, so that a name is corrected in both at once.
//! No text that one fix corrects is offered for removal by another.

use itertools::Itertools;

use super::anchoring::{self, Change};
use super::claim::{Claim, Fault, Remedy};
use super::{cutting, exposure};
use crate::dream::{Action, Choice, Confidence, Edit, Evidence, MOST_FIXES_IN_A_NOTE, Proposal};
use crate::note::entry::entry_at;
use crate::note::link::Style;
use crate::note::text::{self, Span};
use crate::note::{Note, NotePath};
use crate::rules::{Exposure, Pass};
use crate::store::{KindName, Names, Role};

const MOST_WORDS_BEFORE: usize = 12;
const LONGEST_QUOTE: usize = 200;

pub struct Fix {
    pub fault: Fault,
    pub exposure: Exposure,
    /// It has one member. Its first target is the note that it is about.
    pub proposal: Proposal,
}

/// In the order in which they must be applied: a removal may take away text that anchors another edit.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Sort {
    Correction,
    Choice,
    /// Of these whole lines.
    Removal(Span),
}

impl Sort {
    fn turn(&self) -> u8 {
        match self {
            Self::Correction => 0,
            Self::Choice => 1,
            Self::Removal(_) => 2,
        }
    }
}

/// A claim that has a remedy, among the others of its note.
struct Placed<'c, 'a> {
    claim: &'c Claim<'a>,
    owner: &'a Note,
    sort: Sort,
    /// The text around it that no other fix changes.
    room: Span,
    /// What would go with its sentence, if that may be offered.
    sentence: Option<Span>,
}

/// `claims` are by note, and in the order written.
pub fn of<'a>(pass: &Pass<'a>, claims: &[Claim<'a>]) -> Vec<Fix> {
    let names = pass.live.names();
    let by_note = claims.chunk_by(|one, next| one.note.path == next.note.path);
    let first_few = by_note.map(|own| {
        let beyond = own.iter().positions(|claim| claim.remedy().is_some()).nth(MOST_FIXES_IN_A_NOTE);
        &own[..beyond.unwrap_or(own.len())]
    });
    let placed = first_few.flat_map(|own| place(pass, &names, own)).collect_vec();
    // A row is one fix, whatever it names. Any other claim is one fix, wherever it is mended alike.
    let groups = placed.iter().enumerate().into_group_map_by(|(_, Placed { claim, owner, sort, .. })| {
        let about = if matches!(sort, Sort::Removal(_)) {
            claim.note.path.as_str()
        } else {
            claim.note.at(&claim.mention.span)
        };
        (&owner.path, sort.clone(), about, claim.suggestion.as_ref().filter(|_| *sort == Sort::Correction))
    });
    let in_order = groups.into_iter().sorted_by_key(|((owner, sort, ..), group)| (*owner, sort.turn(), group[0].0));
    in_order.map(|(_, group)| fix(pass, &group.into_iter().map(|(_, placed)| placed).collect_vec())).collect()
}

fn place<'c, 'a>(pass: &Pass<'a>, names: &Names<'a>, own: &'c [Claim<'a>]) -> Vec<Placed<'c, 'a>> {
    let sorts = sorts(pass, own);
    let is_corrected = |claim: &&Claim| matches!(claim.remedy(), Some(Remedy::Correct { .. }));
    let corrected = own.iter().filter(is_corrected).map(|claim| claim.mention.span.start).collect_vec();

    let mut placed: Vec<Placed> = Vec::new();
    for (place, (claim, sort)) in own.iter().zip(sorts).enumerate() {
        let Claim { note, mention, .. } = claim;
        let Some(sort) = sort else { continue };
        // One remark serves a whole code span.
        if sort == Sort::Choice && placed.last().is_some_and(|last| last.claim.mention.outer == mention.outer) {
            continue;
        }
        let whole = claim.sentence();
        let start = place.checked_sub(1).map_or(0, |earlier| own[earlier].mention.outer.end).max(whole.start);
        let end = own.get(place + 1).map_or(whole.end, |next| next.mention.outer.start.min(whole.end));
        let sentence = cutting::sentence(note, mention).filter(|span| !corrected.iter().any(|at| span.contains(at)));
        placed.push(Placed { claim, owner: owner_of(pass, names, claim), sort, room: start..end, sentence });
    }
    join_last_sentences(&mut placed);
    placed
}

/// How each claim of one note is mended, if it is.
fn sorts(pass: &Pass, own: &[Claim]) -> Vec<Option<Sort>> {
    let removals = cutting::removals(own);
    let sort_of = |claim: &Claim| {
        let removal = removals.iter().find(|part| part.contains(&claim.mention.span.start));
        Some(match (claim.remedy()?, removal) {
            (Remedy::Correct { .. }, _) => Sort::Correction,
            (_, Some(part)) => Sort::Removal(part.clone()),
            (_, None) => Sort::Choice,
        })
    };
    let mut sorts = own.iter().map(sort_of).collect_vec();
    // New names in a few places would make the old account around them look current.
    if sorts.contains(&Some(Sort::Choice)) && pass.is_long_account(own[0].note) {
        sorts.iter_mut().flatten().for_each(|sort| *sort = Sort::Choice);
    }
    sorts
}

/// The last sentence of a line takes the space before it, and any other the space after. So where both go, they go as one.
fn join_last_sentences(placed: &mut [Placed]) {
    let mut choices = placed.iter_mut().filter(|one| one.sort == Sort::Choice && one.sentence.is_some()).collect_vec();
    for place in (1..choices.len()).rev() {
        let (Some(first), Some(second)) = (choices[place - 1].sentence.clone(), choices[place].sentence.clone()) else {
            continue;
        };
        if first != second && text::overlap(&first, &second) {
            let joined = cutting::joined(choices[place].claim.note, &first, &second);
            for choice in &mut choices {
                if choice.sentence.as_ref().is_some_and(|cut| *cut == first || *cut == second) {
                    choice.sentence.clone_from(&joined);
                }
            }
        }
    }
}

pub fn owner_of<'a>(pass: &Pass, names: &Names<'a>, claim: &Claim<'a>) -> &'a Note {
    let note = claim.note;
    let line = text::whole_lines(&note.text, claim.mention.span.clone());
    let entry = entry_at(note, line).filter(|entry| entry.links.len() == 1 && pass.is(note, Role::Index));
    entry.and_then(|entry| names.get(&names.follow(note, entry.links[0])?)).unwrap_or(note)
}

/// `group` is never empty.
fn fix(pass: &Pass, group: &[&Placed]) -> Fix {
    let Placed { claim, owner, sort, .. } = group[0];
    let holders = group.iter().map(|placed| &placed.claim.note.path);
    let targets: Vec<&NotePath> = [&owner.path].into_iter().chain(holders).unique().collect();
    let stated = format!("In {}, {}.", owner.path, claim.statement());
    let quotes = group
        .iter()
        .unique_by(|placed| (&placed.claim.note.path, placed.claim.sentence()))
        .map(|placed| quote(placed.claim));
    let evidence = claim.evidence().into_iter().chain(quotes).collect_vec();
    let mut proposal = match sort {
        Sort::Correction => {
            let is_path = matches!(claim.fault, Fault::MovedPath | Fault::DeletedPath | Fault::UnknownPath);
            let action = if is_path { Action::Relink } else { Action::Revise };
            let confidence =
                group.iter().filter_map(|placed| correction(placed)).map(|(_, confidence)| confidence).min();
            Proposal::new(action, &targets, &claim.statement(), stated)
                .editing(corrections(group))
                .backed(confidence.unwrap_or_default(), evidence)
        }
        Sort::Removal(lines) => {
            let rationale = format!("{stated} What is said of it goes, since that is about nothing else.");
            Proposal::new(Action::Revise, &targets, claim.note.at(lines), rationale)
                .editing([Edit::replace(claim.note, lines.clone(), "")])
                .backed(Confidence::Med, evidence)
        }
        Sort::Choice => {
            let mut proposal = Proposal::new(Action::Resolve, &targets, &claim.subject, stated)
                .editing(edits(group, |placed| Some(guard(placed))))
                .backed(Confidence::Med, evidence);
            proposal.members.iter_mut().for_each(|member| member.choices = choices(group));
            if pass.is(owner, Role::Note) && pass.store.kind != KindName::Instructions {
                proposal.choices.push(Choice::new(
                    Action::Archive,
                    "archive the whole note",
                    vec![Edit::delete(owner, None)],
                ));
            }
            proposal
        }
    };
    proposal.members.iter_mut().for_each(|member| member.label.clone_from(&claim.subject));
    let exposure_of = if *sort == Sort::Choice { exposure::of_question } else { exposure::of_fix };
    let exposures = group.iter().map(|placed| exposure_of(pass, placed.claim));
    let exposure = exposures.min().unwrap_or(Exposure::Body);
    Fix { fault: claim.fault, exposure, proposal }
}

/// The claim's sentence, from just before the claim if it is a long one.
fn quote(claim: &Claim) -> Evidence {
    let (note, sentence, start) = (claim.note, claim.sentence(), claim.mention.outer.start);
    let lead = &note.text[sentence.start..start];
    let cut = lead.rmatch_indices(' ').nth(MOST_WORDS_BEFORE).map(|(space, _)| sentence.start + space + 1);
    let words = text::clip(&note.text[cut.unwrap_or(sentence.start)..sentence.end], LONGEST_QUOTE);
    Evidence::at(note, start, format!("“{}{words}”", if cut.is_some() { "…" } else { "" }))
}

fn edits(group: &[&Placed], change: impl Fn(&Placed) -> Option<Change>) -> Vec<Edit> {
    let by_note = group.chunk_by(|one, next| one.claim.note.path == next.claim.note.path);
    let edits_in =
        |own: &[&Placed]| anchoring::corrections(own[0].claim.note, own.iter().filter_map(|one| change(one)).collect());
    by_note.flat_map(edits_in).collect()
}

fn corrections(group: &[&Placed]) -> Vec<Edit> {
    edits(group, |placed| correction(placed).map(|(change, _)| change))
}

fn correction(placed: &Placed) -> Option<(Change, Confidence)> {
    let Remedy::Correct { confidence, .. } = placed.claim.remedy()? else { return None };
    Some((new_words(placed)?, *confidence))
}

/// The correction, or what is offered in the place of one.
fn new_words(placed: &Placed) -> Option<Change> {
    let (Remedy::Correct { span, new, .. } | Remedy::Offer { span, new, .. }) = placed.claim.remedy()? else {
        return None;
    };
    Some(Change { span: span.clone(), new: new.clone(), room: placed.room.clone() })
}

/// Replacing the words with themselves outdates the fix once they have changed.
fn guard(Placed { claim, room, .. }: &Placed) -> Change {
    let span = claim.mention.span.clone();
    Change { new: claim.note.at(&span).to_owned(), span, room: room.clone() }
}

fn choices(group: &[&Placed]) -> Vec<Choice> {
    let sentences =
        group.iter().filter_map(|placed| Some(Edit::replace(placed.claim.note, placed.sentence.clone()?, "")));
    // A correction that only waits for the reviewer is made whatever they choose for the rest.
    let corrections = || corrections(group).into_iter();
    let removals = corrections().chain(sentences.dedup()).collect();
    let choices = [
        Choice::new(Action::Relink, "write the likely correction", edits(group, new_words)),
        Choice::new(Action::Prune, "remove the sentence of each stale claim", removals),
        Choice::new(
            Action::Revise,
            "mark each stale claim in place",
            corrections().chain(edits(group, mark)).collect(),
        ),
    ];
    choices.into_iter().filter(|choice| !choice.edits.is_empty()).collect()
}

fn mark(Placed { claim, room, .. }: &Placed) -> Option<Change> {
    let Claim { note, mention, subject, .. } = claim;
    let remark = match claim.remedy()? {
        Remedy::Drop { remark } | Remedy::Offer { remark, .. } | Remedy::Ask { remark: Some(remark) } => remark,
        Remedy::Ask { remark: None } | Remedy::Correct { .. } => return None,
    };
    let is_image = note.text[..mention.outer.start].ends_with('!');
    let new = match note.links_in(&mention.outer).first() {
        // A link to nothing is of no use, so its words stay and it goes.
        Some(link) if link.style == Style::Inline && !is_image => {
            format!("{} (`{subject}`, {remark})", note.at(&link.label))
        }
        _ => format!("{} ({remark})", note.at(&mention.outer)),
    };
    cutting::has_room_for_remark(note, mention).then(|| Change { span: mention.outer.clone(), new, room: room.clone() })
}
