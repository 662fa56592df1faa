//! What notes claim that the code or the calendar has outgrown, and how each such claim is mended.
//!
//! Each kind of claim has a file that finds it and proves it stale. The fixes are then worked out for all kinds
//! together, since what may be done to a line depends on everything that it says.

mod absences;
mod anchoring;
mod claim;
mod commands;
mod cutting;
mod evidence;
mod fixes;
mod heirs;
mod landed;
mod names;
mod paths;
mod sources;
mod status;
mod time;
mod unknown_paths;
mod versions;

use anyhow::Result;
use itertools::Itertools;

use super::citations::Citations;
use crate::note::Note;
use crate::project::OnProgress;
use crate::rules::Pass;
pub use claim::{Claim, Fault, Remedy, Standing};
pub use fixes::Fix;
use sources::Sources;

#[derive(Default)]
pub struct Drift<'a> {
    /// By note, and within one in the order written.
    pub claims: Vec<Claim<'a>>,
    /// By note. Those of one note apply together in this order, whichever of them are left out.
    pub fixes: Vec<Fix>,
}

impl<'a> Drift<'a> {
    pub fn of(pass: &Pass<'a>, citations: &Citations<'a>, on_progress: OnProgress) -> Result<Self> {
        let sources = Sources::new(pass, citations, on_progress);
        let mut claims = time::claims(&sources);
        claims.extend(status::claims(&sources));
        if pass.project.has_git() {
            // This reads all the code once, which answers nearly every later question about a name too.
            let dead_names = names::claims(&sources)?;
            claims.extend(heirs::claims(&sources));
            claims.extend(paths::claims(&sources));
            claims.extend(unknown_paths::claims(&sources));
            claims.extend(commands::claims(&sources)?);
            claims.extend(dead_names);
            claims.extend(versions::claims(&sources));
            claims.extend(landed::claims(&sources)?);
            claims.extend(absences::claims(&sources)?);
        }
        // Of two claims about the same words, the more particular one comes first above.
        claims.sort_by(|a, b| (&a.note.path, a.mention.span.start).cmp(&(&b.note.path, b.mention.span.start)));
        let mut claims = claims.into_iter().dedup_by(Claim::overlaps).collect_vec();
        claims.chunk_by_mut(|a, b| a.note.path == b.note.path).for_each(ask_where_names_became_one);
        Ok(Self { fixes: fixes::of(pass, &claims), claims })
    }

    pub fn claims_in(&self, note: &Note) -> &[Claim<'a>] {
        let start = self.claims.partition_point(|claim| claim.note.path < note.path);
        &self.claims[start..self.claims.partition_point(|claim| claim.note.path <= note.path)]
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
    for claim in of_a_note.iter_mut().filter(|claim| claim.suggestion.as_ref().is_some_and(|new| shared.contains(new)))
    {
        if claim.remedy().is_some() {
            claim.standing =
                Standing::Stale(Remedy::Ask { remark: claim.suggestion.as_ref().map(|new| format!("now `{new}`")) });
        }
    }
}
