//! All that a rule may read: the pass, and the analyses that several rules share.
//!
//! Every analysis is finished before the first rule starts. One that was worked out on first use could deadlock, since
//! a thread that waits for parallel work takes up another rule, which may ask for the same analysis.

use anyhow::Result;

use super::pass::Pass;
use super::shared::citations::Citations;
use super::shared::damage::Damaged;
use super::shared::disputes::{self, Dispute};
use super::shared::drift::Drift;
use super::shared::headers::{self, CheckedHeader};
use super::shared::ideas::{self, Triaged};
use super::shared::likeness::Likeness;
use super::shared::losses::Losses;
use super::shared::memory::Memory;
use super::shared::sentences::{self, Echo, Repeats, Sentences};
use crate::kinds::learned::corpus::Corpus;
use crate::kinds::wiki::schema::Schemas;
use crate::notebook::baseline::Baseline;
use crate::provider::Progress;
use crate::store::KindName;

/// An analysis that does not apply to this kind of store is empty, or `None`.
pub struct Context<'a> {
    pub pass: &'a Pass<'a>,
    /// The files that each note cites, and what has become of them.
    pub citations: Citations<'a>,
    /// The claims that the code or the calendar has outgrown.
    pub drift: Drift<'a>,
    /// Which notes are alike.
    pub likeness: Likeness<'a>,
    /// The passages that cannot both be true.
    pub disputes: Vec<Dispute<'a>>,
    /// The sentences that are said twice.
    pub repeats: Repeats<'a>,
    /// The sentences that have the same plain words as one beyond the store.
    pub echoes: Vec<Echo<'a>>,
    /// The text that has left the store since the last pass.
    pub losses: Losses,
    /// The notes with conflict markers or stacked headers.
    pub damaged: Damaged<'a>,
    /// The headers that another tool reads.
    pub headers: Vec<CheckedHeader<'a>>,
    pub memory: Option<Memory<'a>>,
    /// What each type of page in a wiki must have.
    pub schemas: Option<Schemas>,
    /// The new and changed ideas, the surest verdict first.
    pub ideas: Vec<Triaged<'a>>,
    /// The docs as perk reads them, if this store is perk's.
    pub perk: Option<Corpus<'a>>,
}

impl<'a> Context<'a> {
    /// `read_baseline` gives the store's text as the last pass saw it. It runs beside the analyses.
    pub fn prepare(
        pass: &'a Pass<'a>,
        progress: &Progress,
        read_baseline: impl FnOnce() -> Result<Baseline> + Send,
    ) -> Result<Self> {
        // This reads each word on every core. The other analyses then fill each other's serial stretches.
        let sentences = Sentences::of(pass);
        let damaged = Damaged::of(pass);
        let mut citations = Citations::default();
        let mut drift = Ok(Drift::default());
        let mut likeness = Likeness::default();
        let mut disputes = Vec::new();
        let mut repeats = Repeats::default();
        let mut echoes = Vec::new();
        let mut losses = Ok(Losses::default());
        let mut headers = Vec::new();
        let mut memory = None;
        let mut schemas = None;
        let mut ideas = Vec::new();
        let mut perk = None;
        rayon::scope(|scope| {
            scope.spawn(|_| {
                if pass.notes_can_go_stale() {
                    citations = Citations::of(pass);
                    drift = Drift::of(pass, &citations, &|done, all| report_on_history(progress, done, all));
                }
            });
            scope.spawn(|_| {
                match pass.store.kind {
                    KindName::Memory => memory = Some(Memory::of(pass)),
                    KindName::Wiki => schemas = Some(Schemas::of(pass.live)),
                    KindName::Ideas => ideas = ideas::triage(pass),
                    KindName::Learned => perk = Corpus::of(pass.live),
                    KindName::Instructions => {}
                }
                headers = headers::check_all(pass, perk.as_ref(), &damaged);
            });
            scope.spawn(|_| losses = read_baseline().map(|baseline| Losses::since(baseline, pass)));
            if pass.notes_can_go_stale() {
                scope.spawn(|_| repeats = sentences.repeats(pass));
                scope.spawn(|_| echoes = sentences::echoes(pass));
            }
            likeness = Likeness::of(pass, &sentences);
            if pass.notes_can_go_stale() {
                disputes = disputes::all(pass, &sentences, &likeness);
            }
        });
        Ok(Self {
            pass,
            citations,
            drift: drift?,
            likeness,
            disputes,
            repeats,
            echoes,
            losses: losses?,
            damaged,
            headers,
            memory,
            schemas,
            ideas,
            perk,
        })
    }
}

/// A short history is read in one go, and is not worth a word.
fn report_on_history(progress: &Progress, done: usize, all: usize) -> Result<()> {
    match done {
        0 => progress.ensure_not_cancelled(),
        _ => progress.long_step(&format!("reading the history: {done} of {all} commits")),
    }
}
