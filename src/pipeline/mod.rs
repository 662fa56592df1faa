//! One pass over one store: analysts, reducers, gate and rank. It writes no note.

mod claims;
mod managed;
mod mentions;
mod model;
mod rank;
mod shelve;

use anyhow::Result;
use itertools::Itertools;
use rayon::join;

use crate::dream::{Dream, Finding, Proposal};
use crate::inbox::lock::lock_and_reopen;
use crate::inbox::waiting;
use crate::interop;
use crate::note::text::count;
use crate::provider::{Progress, Provider, Settings, Usage};
use crate::rules::old::analyse;
pub use crate::rules::old::restore::fold_baseline;
use crate::rules::{Harvest, Pass};
use crate::store::{Problem, Snapshot};
use crate::workspace::{Focus, OpenStore, Options};
pub use managed::clean_up as cancel_job;

/// What one pass came to.
#[derive(Debug, Default)]
pub struct Digest {
    /// The dream that now holds what waits, if anything does.
    pub dream: Option<Dream>,
    /// False if an earlier dream already said the same.
    pub is_new: bool,
    pub held_back: usize,
    pub files_left: usize,
    pub dropped: usize,
    /// How many of those cited something that does not exist.
    pub invented: usize,
    pub usage: Usage,
    pub remarks: Vec<String>,
    pub closing_line: Option<String>,
    pub problems: Vec<Problem>,
    /// Freeing a large store takes a while, so that is left to the caller, who may be about to exit.
    _notes: Snapshot,
}

impl Digest {
    /// What several passes came to, in numbers.
    pub fn sum<'a>(passes: impl Iterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for pass in passes {
            sum.usage.add(pass.usage);
            sum.held_back += pass.held_back;
            sum.files_left += pass.files_left;
            sum.is_new |= pass.is_new;
        }
        sum
    }

    /// What to say beside the proposals.
    pub fn asides(&self) -> Vec<String> {
        let asides = [
            (self.held_back > 0).then(|| format!("{} more once these are decided", self.held_back)),
            (self.files_left > 0).then(|| format!("{} left for the next pass", count(self.files_left, "file"))),
            (self.dropped > self.invented).then(|| format!("{} stopped by the gate", self.dropped - self.invented)),
            (self.invented > 0).then(|| format!("{} dropped for citing evidence that does not exist", self.invented)),
            (self.usage != Usage::default()).then(|| self.usage.to_string()),
        ];
        asides.into_iter().flatten().chain(self.remarks.iter().cloned()).collect()
    }
}

pub struct Checked {
    pub findings: Vec<Finding>,
    /// What a dream would propose.
    pub proposals: Vec<Proposal>,
    pub remarks: Vec<String>,
}

impl Checked {
    /// "1 error, 3 warnings"
    pub fn tally(&self) -> String {
        let counts = self.findings.iter().map(|finding| finding.severity).sorted().dedup_with_count();
        if self.findings.is_empty() {
            "no findings".into()
        } else {
            counts.map(|(times, severity)| count(times, severity.noun())).join(", ")
        }
    }
}

/// Every finding. Writes nothing.
pub fn check(open: &OpenStore, with_proposals: bool) -> Result<Checked> {
    let options = Options::default();
    let pass = Pass::new(open, &options, Focus::default(), false)?;
    let (harvest, _) = analyse(&pass)?;
    let Harvest { mut findings, drafts, remarks, .. } = harvest;
    let by_score = |a: &Finding, b: &Finding| b.score.unwrap_or(0.0).total_cmp(&a.score.unwrap_or(0.0));
    findings.sort_by(|a, b| {
        (a.group, a.rule).cmp(&(b.group, b.rule)).then(by_score(a, b)).then((&a.path, a.line).cmp(&(&b.path, b.line)))
    });
    let drafts = if with_proposals { drafts } else { Vec::new() };
    Ok(Checked { findings, proposals: rank::select(&pass, drafts, Vec::new(), None)?.proposals, remarks })
}

pub fn dream(open: &OpenStore, options: &Options, settings: &Settings, progress: &Progress) -> Result<Digest> {
    let provider = settings.connect()?;
    interop::protocol(open).ensure_idle(&open.store)?;
    let mut digest = Digest::default();
    interop::protocol(open).around_pass(open, &mut || {
        progress.step("reading the store")?;
        let mut problems = Vec::new();
        let (fresh, before) = read(open, &mut problems)?;
        digest = Digest {
            problems,
            _notes: fresh.live()?.clone(),
            ..run(&fresh, &before, options, settings, &provider, progress)?
        };
        Ok(())
    })?;
    Ok(digest)
}

/// Under the lock, so that the notes, the ledger and the dreams are from the same moment.
fn read(open: &OpenStore, problems: &mut Vec<Problem>) -> Result<(OpenStore, shelve::Before)> {
    let (_lock, open) = lock_and_reopen(open, problems)?;
    let dreams = waiting::dreams(&open, waiting::Shelved::read(&open.store)?, problems);
    let before = shelve::Before { waiting: waiting::among(&open, &dreams, problems)?, dreams };
    problems.extend_from_slice(open.live()?.problems());
    Ok((open, before))
}

fn run(
    open: &OpenStore,
    before: &shelve::Before,
    options: &Options,
    settings: &Settings,
    provider: &Provider,
    progress: &Progress,
) -> Result<Digest> {
    let live = open.live()?;
    let focus = match provider {
        Provider::Managed(_) if !open.shelf()?.shared => {
            Focus::in_turn(open, live, options, Some(options.max.unwrap_or(model::MOST_FILES)))?
        }
        _ => interop::protocol(open).focus(open, live, options)?,
    };
    let pass = Pass::new(open, options, focus, matches!(provider, Provider::Model(_)))?;
    progress.step("weighing the evidence")?;
    let (mut harvest, watch) = analyse(&pass)?;
    let mut session = match provider {
        Provider::Model(model) => Some(model::Session::new(&pass, model.as_ref(), settings, progress)),
        _ => None,
    };
    let mut job_id = None;
    if let Some(session) = &mut session {
        session.answer(&mut harvest)?;
    } else if let Provider::Managed(service) = provider {
        job_id = managed::dream(&pass, service, progress, &mut harvest)?;
    }
    progress.step("asking the reducers")?;
    let carried = shelve::carried(&pass, &before.waiting, &harvest.drafts)?;
    let select = || {
        let selection = rank::select(&pass, harvest.drafts, carried, session.as_mut())?;
        anyhow::Ok((shelve::with_all_accepted(&pass, &selection.proposals), selection))
    };
    let (selected, baseline) = join(select, || watch.packed(&pass));
    let (after, mut selection) = selected?;
    let mut digest = Digest { files_left: pass.focus.left, remarks: harvest.remarks, ..Digest::default() };
    if let Some(session) = session {
        session.close(&mut selection, &mut digest);
    }
    progress.step("writing the dream")?;
    let lock = open.notebook.lock()?;
    let dream = Dream { provider: settings.provider.to_string(), job_id, ..Dream::default() };
    shelve::write(&pass, dream, selection, &after, &harvest.findings, before, &mut digest)?;
    baseline?.into_iter().try_for_each(|baseline| baseline.write(&open.notebook))?;
    drop(lock);
    if let Provider::Managed(service) = provider {
        managed::clean_up(open, service)?;
    }
    Ok(digest)
}
