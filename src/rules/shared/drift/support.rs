//! Whether the code bears a sentence out once it has the new name or path.
//!
//! A rename shows where something went, and not that what the note says of it is still so. A correction would make an
//! old statement look current, so where the code speaks against it the reviewer decides.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::claim::{Claim, Fault, Remedy, Standing};
use crate::analysis::citation;
use crate::analysis::reading::file_names::{self, is_source};
use crate::project::Project;
use crate::project::code::{holds, is_distinctive};

/// A correction, with the file that it leads to and the names that its sentence quotes.
struct Lead<'a> {
    place: usize,
    home: String,
    quoted: Vec<&'a str>,
}

pub fn weigh(project: &Project, claims: &mut [Claim]) {
    let leads = leads(project, claims);
    project.look_for(leads.iter().flat_map(|lead| lead.quoted.iter().copied()));
    // What is declared somewhere is a thing of its own, and need not be in the file.
    let is_declared = |name: &str| project.presence(name).is_some_and(|presence| !presence.homes.is_empty());
    for (home, leads) in leads.iter().into_group_map_by(|lead| &lead.home) {
        let Some(code) = project.read(home) else { continue };
        for Lead { place, quoted, .. } in leads {
            let Some(name) = quoted.iter().find(|name| !is_declared(name) && !holds(&code, name)) else { continue };
            let claim = &mut claims[*place];
            if claim.fault == Fault::UnknownPath {
                // That file was only a guess.
                claim.standing = Standing::Minor;
            } else {
                claim.leave_to_the_reviewer(&format!("its file does not hold `{name}`"));
            }
        }
    }
}

fn leads<'a>(project: &Project, claims: &[Claim<'a>]) -> Vec<Lead<'a>> {
    // These have fixes of their own.
    let stale = claims.iter().filter(|claim| claim.remedy().is_some());
    let stale: FxHashSet<_> = stale.map(|claim| (&claim.note.path, claim.note.at(&claim.mention.span))).collect();
    let lead = |(place, claim): (usize, &Claim<'a>)| {
        let home = home_of(project, claim).filter(|_| !speaks_of_several_files(claim))?;
        let mut quoted = citation::quoted_in(claim.note, &claim.sentence());
        quoted.retain(|name| is_one_name(name) && !stale.contains(&(&claim.note.path, *name)));
        (!quoted.is_empty()).then_some(Lead { place, home, quoted })
    };
    let corrected =
        claims.iter().enumerate().filter(|(_, claim)| matches!(claim.remedy(), Some(Remedy::Correct { .. })));
    corrected.filter_map(lead).collect()
}

fn is_one_name(code: &str) -> bool {
    is_distinctive(code) && code.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

/// Some may be given together, as in `src/{a,b}.rs`.
fn speaks_of_several_files(claim: &Claim) -> bool {
    let sentence = claim.note.at(&claim.sentence());
    file_names::find(sentence, 0).len() + sentence.matches("/{").count() > 1
}

/// The source file that the sentence would be about.
fn home_of(project: &Project, claim: &Claim) -> Option<String> {
    let new = claim.suggestion.as_ref()?;
    let home = match claim.fault {
        Fault::MovedPath | Fault::DeletedPath | Fault::UnknownPath => new.clone(),
        Fault::DeadName => project.presence(new)?.declared_at.clone()?.0,
        _ => return None,
    };
    is_source(&home).then_some(home)
}
