//! A pass that leaves a dream.
//!
//! The lock is held twice: while reading, so that the notes, the ledger and the dreams are from one moment, and while
//! writing. The slow work between the two holds up no decision.

use anyhow::Result;

use super::digest::Digest;
use super::model::{MOST_FILES, Session};
use super::shelve::{self, Earlier, NewDream};
use super::{baseline, carry, last_pass, managed, rank, yielding};
use crate::inbox::lock::lock_and_reopen;
use crate::inbox::waiting::{self, Shelved};
use crate::interop;
use crate::provider::{Progress, Provider, Settings};
use crate::rules::{self, Context, Judges, Pass, Results};
use crate::store::Problem;
use crate::vet::SecondOpinion;
use crate::workspace::{Focus, OpenStore, Options};

pub fn dream(open: &OpenStore, options: &Options, settings: &Settings, progress: &Progress) -> Result<Digest> {
    let dreamer = Dreamer { options, settings, provider: settings.connect()?, progress };
    let protocol = interop::protocol(open);
    protocol.ensure_idle(&open.store)?;
    let mut digest = Digest::default();
    protocol.around_pass(open, &mut || {
        progress.step("reading the store")?;
        let (open, earlier) = read(open, &mut digest.problems)?;
        digest._notes = open.live()?.clone();
        dreamer.run(&open, &earlier, &mut digest)
    })?;
    Ok(digest)
}

fn read(open: &OpenStore, problems: &mut Vec<Problem>) -> Result<(OpenStore, Earlier)> {
    let (_lock, open) = lock_and_reopen(open, problems)?;
    let dreams = waiting::dreams(&open, Shelved::read(&open.store)?, problems);
    let earlier = Earlier { waiting: waiting::undecided_in(&open, &dreams, problems)?, dreams };
    problems.extend_from_slice(open.live()?.problems());
    Ok((open, earlier))
}

/// How a pass was asked to dream.
struct Dreamer<'a> {
    options: &'a Options,
    settings: &'a Settings,
    provider: Provider,
    progress: &'a Progress,
}

impl Dreamer<'_> {
    fn run(&self, open: &OpenStore, earlier: &Earlier, digest: &mut Digest) -> Result<()> {
        let judges =
            if matches!(self.provider, Provider::Model(_)) { Judges::RulesAndModel } else { Judges::RulesOnly };
        let pass = Pass::new(open, self.options, self.focus(open)?, judges)?;
        self.progress.step("weighing the evidence")?;
        let context = Context::prepare(&pass, self.progress, || baseline::read(open))?;
        let mut results = rules::run(&context);

        let mut session = None;
        let mut job_id = None;
        match &self.provider {
            Provider::Builtin => {}
            Provider::Model(model) => {
                let session = session.insert(Session::new(open, &pass, model.as_ref(), self.settings, self.progress));
                session.answer_requests(&mut results)?;
            }
            Provider::Managed(service) => job_id = managed::dream(open, &pass, service, self.progress, &mut results)?,
        }

        self.progress.step("asking the reducers")?;
        yielding::give_way(open, pass.live, &earlier.waiting, &mut results.drafts);
        // The braces move the requests out too, so that nothing borrows the context any longer.
        let Results { findings, drafts, remarks, .. } = { results };
        let carried = carry::carried(open, &pass, &earlier.waiting, &drafts)?;
        let second_opinion = session.as_mut().map(|session| session as &mut dyn SecondOpinion);
        let mut selection = rank::select(open, &pass, drafts, carried, second_opinion)?;
        let after = shelve::with_all_accepted(open, pass.live, &selection.proposals);
        digest.files_left = pass.focus.left;
        digest.remarks = remarks;
        if let Some(session) = session {
            session.close(&mut selection, digest);
        }

        self.progress.step("writing the dream")?;
        let provider = self.settings.provider.to_string();
        self.write(open, context, NewDream { provider, job_id, selection, after, findings }, earlier, digest)?;
        if let Provider::Managed(service) = &self.provider {
            managed::clean_up(open, service)?;
        }
        Ok(())
    }

    /// Writes the dream, and then what the next pass goes on from.
    fn write(
        &self,
        open: &OpenStore,
        context: Context,
        new: NewDream,
        earlier: &Earlier,
        digest: &mut Digest,
    ) -> Result<()> {
        let _lock = open.notebook.lock()?;
        let pass = context.pass;
        let mut next_baseline = Ok(None);
        let mut seen = Ok(None);
        // Writing mostly waits for the disk, which leaves a core for the rest.
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                next_baseline = baseline::next(open, &context);
                drop(context);
                if self.options.asks_for_all_rules() && self.options.scopes.is_empty() {
                    seen = last_pass::Seen::of(open).map(Some);
                }
            });
            shelve::write(open, pass, new, earlier, digest)
        })?;
        if let Some(baseline) = next_baseline? {
            baseline.write(&open.notebook)?;
        }
        if let Some(seen) = seen? {
            seen.record(open)?;
        }
        open.project.keep_what_was_learned()
    }

    /// A managed dream uploads notes, so it takes them a few at a time, unless another tool keeps count of that.
    fn focus(&self, open: &OpenStore) -> Result<Focus> {
        let live = open.live()?;
        if matches!(self.provider, Provider::Managed(_)) && !open.shelf()?.shared {
            return Focus::in_turn(open, live, self.options, Some(self.options.max.unwrap_or(MOST_FILES)));
        }
        interop::protocol(open).focus(open, live, self.options)
    }
}
