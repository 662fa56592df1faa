//! A dream run by Anthropic's service. Its output is compared with what went in, and reviewed like any other.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::analysis::loss::{self, Homes};
use crate::analysis::{merge, secret};
use crate::dream::{Action, Base, Confidence, Edit, Evidence, Group, Harm, Proposal, Refused, Rule, Severity};
use crate::note::{Hash, Note, NotePath};
use crate::provider::managed::{Job, LARGEST_MEMORY, Service};
use crate::provider::{Progress, ProviderName};
use crate::rules::{Harvest, Pass};
use crate::store::Role;
use crate::workspace::OpenStore;

const FILE: &str = "job.json";

static MANAGED: Rule = Rule::new("managed-dream", Severity::Note, Harm::Duplicate, Group::Duplicates);

/// Kept from the first thing made on the service until the last is removed, so that a later run can go on.
#[derive(Default, Serialize, Deserialize)]
struct Saved {
    job: Job,
    /// Each uploaded note's hash, and that of the masked text that was sent.
    uploaded: BTreeMap<NotePath, (Hash, Hash)>,
}

/// Starts a job or picks one up, and turns its output into drafts. Gives the job's id.
pub fn dream(pass: &Pass, service: &Service, progress: &Progress, harvest: &mut Harvest) -> Result<Option<String>> {
    let open = pass.open;
    let mut saved = open.notebook.read::<Saved>(FILE)?.unwrap_or_default();
    if saved.job.dream_id.is_none() {
        service.ensure_sessions()?;
        service.clean_up(&saved.job)?;
        let notes = pass
            .notes(&[Role::Note, Role::Log])
            .into_iter()
            .filter(|note| pass.focus.has(&note.path) && note.text.len() <= LARGEST_MEMORY && !note.text.is_empty());
        let sent = notes.map(|note| (note, secret::mask(&note.text))).collect_vec();
        if sent.is_empty() {
            return Ok(None);
        }
        saved = Saved {
            job: Job::default(),
            uploaded: sent
                .iter()
                .map(|(note, text)| (note.path.clone(), (note.hash(), Hash::of(text.as_bytes()))))
                .collect(),
        };
        let mut save = |job: &Job| {
            saved.job = job.clone();
            open.notebook.lock().and_then(|_lock| open.notebook.write(FILE, &saved))
        };
        let started =
            service.start(sent.iter().map(|(note, text)| (note.path.as_str(), text.as_ref())), progress, &mut save);
        started.inspect_err(|_| drop(clean_up(open, service)))?;
    }
    match service.wait(&saved.job, progress) {
        Ok(Ok(output)) => propose(pass, &saved.uploaded, output, harvest),
        Ok(Err(failure)) => {
            clean_up(open, service)?;
            bail!("{failure}");
        }
        Err(cause) if cause.is::<Refused>() => return clean_up(open, service).and(Err(cause)),
        Err(cause) => {
            return Err(
                cause.context("the job may still be running; run the same command to pick it up, or add --cancel-job")
            );
        }
    }
    Ok(saved.job.dream_id)
}

/// Cancels the job if it still runs, and removes what we made on the service. Says whether there was one.
pub fn clean_up(open: &OpenStore, service: &Service) -> Result<bool> {
    let Some(saved) = open.notebook.read::<Saved>(FILE)? else { return Ok(false) };
    service.clean_up(&saved.job)?;
    open.notebook.remove(FILE).map(|()| true)
}

fn propose(
    pass: &Pass,
    uploaded: &BTreeMap<NotePath, (Hash, Hash)>,
    output: Vec<(String, String)>,
    harvest: &mut Harvest,
) {
    let mut written = Vec::new();
    for (name, text) in output {
        match NotePath::new(name.trim_start_matches('/')).filter(|path| pass.open.may_write(path, Action::Revise)) {
            Some(path) => written.push(Note::new(path, text)),
            None => harvest
                .remarks
                .push(format!("the service wrote {name}, which is no note of this store, so it is left out")),
        }
    }
    let gone = uploaded
        .keys()
        .filter(|path| written.iter().all(|note| note.path != **path))
        .filter_map(|path| pass.live.get(path))
        .collect_vec();
    let homes = Homes::of(&written);
    let heir = |old: &Note| {
        let votes = old.facts().iter().filter_map(|fact| homes.find(fact, 0.5)).map(|(note, _)| &note.path).counts();
        votes.into_iter().max_by_key(|(path, votes)| (*votes, *path)).map(|(path, _)| path)
    };
    let mut heirs = gone.into_iter().map(|old| (heir(old), old.as_ref())).into_group_map();
    let base = |path: &NotePath| uploaded.get(path).map_or(Base::Overtaken, |(hash, _)| Base::Known(*hash));
    let delete = |old: &Note, successor: Option<&NotePath>| Edit::Delete {
        path: old.path.clone(),
        base: base(&old.path),
        successor: successor.cloned(),
    };
    let mut drafts = Vec::new();
    for new in &written {
        let (path, losers) = (new.path.clone(), heirs.remove(&Some(&new.path)).unwrap_or_default());
        let (old, is_changed) = (pass.live.get(&path), uploaded.get(&path).is_none_or(|(_, sent)| *sent != new.hash()));
        let sources = old.map(AsRef::as_ref).into_iter().chain(losers.iter().copied()).collect_vec();
        let is_lossy = !losers.is_empty()
            && !loss::check(&sources.iter().map(|note| (*note, false)).collect_vec(), &[new], &[]).lost.is_empty();
        let text = if is_lossy { merge::draft(sources[0], &sources[1..], &[]).text } else { new.text.clone() };
        let write =
            if old.is_some() { Edit::Rewrite { base: base(&path), path, text } } else { Edit::Create { path, text } };
        let (action, what) =
            if losers.is_empty() { (Action::Revise, "wrote") } else { (Action::Merge, "merged notes into") };
        if is_changed || !losers.is_empty() {
            let proposal = Proposal::new(
                action,
                &[&new.path].into_iter().chain(losers.iter().map(|old| &old.path)).collect_vec(),
                &new.text,
                format!("The managed dream {what} {}. It gives no reasons.", new.path),
            );
            let proposal = proposal.editing(
                (is_changed || is_lossy)
                    .then_some(write)
                    .into_iter()
                    .chain(losers.iter().map(|old| delete(old, Some(&new.path)))),
            );
            drafts.push(if is_lossy {
                proposal.warning("The service's own text lost facts, so this is the lossless draft.")
            } else {
                proposal
            });
        }
    }
    for old in heirs.remove(&None).unwrap_or_default() {
        drafts.push(
            Proposal::new(
                Action::Prune,
                &[&old.path],
                &old.text,
                format!("The managed dream left out {}. It gives no reasons.", old.path),
            )
            .editing([delete(old, None)]),
        );
    }
    // The job was asked for, so its proposals claim their notes ahead of ours.
    let offline = std::mem::take(&mut harvest.drafts);
    for draft in drafts {
        let evidence = draft
            .targets
            .iter()
            .map(|path| Evidence::on(path, "differs between the store that went in and the one that came out"))
            .collect_vec();
        harvest.propose(
            &MANAGED,
            Proposal {
                author: Some(ProviderName::AnthropicManaged.to_string()),
                lasting: true,
                ..draft.backed(Confidence::Low, evidence)
            },
        );
    }
    harvest.drafts.extend(offline);
}
