//! Claims that are right alone, and whose fix would mislead in the company that they keep.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::claim::{Claim, Fault, Standing};
use super::fixes::owner_of;
use crate::analysis::reading::{Doubt, records};
use crate::rules::Pass;

/// `claims` are by note.
pub fn weigh<'a>(pass: &Pass<'a>, claims: &mut [Claim<'a>]) {
    spare_hooks_of_records(pass, claims);
    for of_a_note in claims.chunk_by_mut(|a, b| a.note.path == b.note.path) {
        ask_where_names_became_one(of_a_note);
        ask_beside_dead_names(of_a_note);
    }
}

/// The hook of a review or a log says what that note is about, and so is as much a record.
fn spare_hooks_of_records<'a>(pass: &Pass<'a>, claims: &mut [Claim<'a>]) {
    let names = pass.live.names();
    for claim in claims.iter_mut().filter(|claim| claim.is_gone_for_good()) {
        let owner = owner_of(pass, &names, claim);
        if owner.path != claim.note.path && records::is_about_one_occasion(owner) {
            claim.standing = Standing::Doubted(Doubt::Record);
        }
    }
}

/// A note that tells two names apart cannot be mended by giving both the same new one.
fn ask_where_names_became_one(of_a_note: &mut [Claim]) {
    let renamed = of_a_note.iter().filter(|claim| claim.fault == Fault::DeadName);
    let pairs = renamed
        .filter_map(|claim| {
            Some((claim.suggestion.clone()?, claim.note.at(&claim.mention.span).rsplit(['.', ':']).next()?))
        })
        .unique();
    let shared = pairs.map(|(new, _)| new).duplicates().collect_vec();
    let is_shared = |claim: &&mut Claim| claim.suggestion.as_ref().is_some_and(|new| shared.contains(new));
    for claim in of_a_note.iter_mut().filter(is_shared) {
        claim.leave_to_the_reviewer("another name in the note has become that too");
    }
}

/// With the new path, a sentence that has a dead name would place that name in a file which never had it.
fn ask_beside_dead_names(of_a_note: &mut [Claim]) {
    let dead = of_a_note.iter().filter(|claim| claim.fault == Fault::DeadName && claim.is_gone_for_good());
    let sentences: FxHashSet<_> = dead.map(Claim::sentence).collect();
    for claim in of_a_note.iter_mut().filter(|claim| claim.fault == Fault::MovedPath) {
        if sentences.contains(&claim.sentence()) {
            claim.leave_to_the_reviewer("its sentence also names code that is gone");
        }
    }
}
