//! What notes claim that the code or the calendar has outgrown, and how each such claim is mended.
//!
//! Each kind of claim has a file that finds it and proves it stale. The fixes are then worked out for all kinds
//! together, since what may be done to a line depends on everything that it says.

mod absences;
mod anchoring;
mod claim;
mod commands;
mod company;
mod cutting;
mod evidence;
mod exposure;
mod fixes;
mod heirs;
mod landed;
mod names;
mod paths;
mod sources;
mod status;
mod support;
mod time;
mod unknown_paths;
mod versions;

use anyhow::Result;
use itertools::Itertools;

use super::citations::Citations;
use crate::note::Note;
use crate::project::OnProgress;
use crate::rules::Pass;
pub use claim::{Claim, Fault, Standing};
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
        // Both often wait for git.
        let (mut claims, about_code) = rayon::join(|| time::claims(&sources), || claims_about_code(&sources));
        claims.extend(status::claims(&sources));
        claims.extend(about_code?);
        // Of two claims about the same words, the more particular one comes first above.
        claims.sort_by(|a, b| (&a.note.path, a.mention.span.start).cmp(&(&b.note.path, b.mention.span.start)));
        let mut claims = claims.into_iter().dedup_by(Claim::overlaps).collect_vec();
        company::weigh(pass, &mut claims);
        support::weigh(pass.project, &mut claims);
        Ok(Self { fixes: fixes::of(pass, &claims), claims })
    }

    pub fn claims_in(&self, note: &Note) -> &[Claim<'a>] {
        let start = self.claims.partition_point(|claim| claim.note.path < note.path);
        &self.claims[start..self.claims.partition_point(|claim| claim.note.path <= note.path)]
    }
}

fn claims_about_code<'a>(sources: &Sources<'_, 'a>) -> Result<Vec<Claim<'a>>> {
    if !sources.project.has_git() {
        return Ok(Vec::new());
    }
    let mut claims = heirs::claims(sources);
    claims.extend(paths::claims(sources));
    claims.extend(unknown_paths::claims(sources));
    claims.extend(commands::claims(sources)?);
    claims.extend(names::claims(sources)?);
    claims.extend(versions::claims(sources));
    claims.extend(landed::claims(sources)?);
    claims.extend(absences::claims(sources)?);
    Ok(claims)
}
