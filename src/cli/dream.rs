//! `dream`, and its digest.

use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::args::DreamArgs;
use super::output::{self, Output};
use super::{Exit, show};
use crate::config::Config;
use crate::note::text::{clip, count};
use crate::pipeline::{self, Digest};
use crate::provider::managed::Service;
use crate::provider::{Progress, ProviderName, Settings};
use crate::review::{Inbox, LoadedStore, NO_STORE};
use crate::store::{Problem, Snapshot};
use crate::workspace::{OpenStore, Options};

const ANNOUNCEMENT: &str = "Running memory consolidation (dream).";
const MOST_LINES: usize = 15;

pub fn run(inbox: &Inbox, args: &DreamArgs, out: Output) -> Result<Exit> {
    let configured =
        Config::read()?.settings(args.provider.or(args.cancel_job.then_some(ProviderName::AnthropicManaged)));
    let settings = Settings {
        model: args.model.clone().or(configured.model),
        base_url: args.base_url.clone().or(configured.base_url),
        sessions: args.session.clone(),
        max_calls: args.max_calls.unwrap_or(configured.max_calls),
        max_tokens: args.max_tokens.unwrap_or(configured.max_tokens),
        ..configured
    };
    anyhow::ensure!(
        settings.provider != ProviderName::Builtin || (args.model.is_none() && args.base_url.is_none()),
        "--model and --base-url need a --provider"
    );
    for scope in &args.scope {
        let options = Options { scopes: vec![scope.clone()], ..Options::default() };
        let has_note = |loaded: &Arc<LoadedStore>| {
            let (mut notes, store) =
                (loaded.open.live().into_iter().flat_map(Snapshot::notes), loaded.open.store.folder_name());
            notes.any(|note| options.has_in_scope(&store, &note.path))
        };
        if !inbox.stores.iter().any(has_note) {
            output::warn(&format!("dreamwalk: no store has a note under --scope {scope}"));
        }
    }
    if args.cancel_job {
        let service = Service::new(&settings)?;
        let cancelled: Vec<_> =
            inbox.stores.iter().map(|loaded| pipeline::cancel_job(&loaded.open, &service)).try_collect()?;
        let jobs = cancelled.into_iter().filter(|had_one| *had_one).count();
        return out.either(
            || json!({"cancelled": jobs}),
            || vec![format!("Cancelled {}, and removed what was made on the service.", count(jobs, "job"))],
        );
    }
    pass(
        inbox,
        &Options { limit: args.limit, trigger: args.trigger, scopes: args.scope.clone(), max: args.max },
        &settings,
        out,
    )
}

pub fn pass(inbox: &Inbox, options: &Options, settings: &Settings, out: Output) -> Result<Exit> {
    settings.connect()?;
    out.text(ANNOUNCEMENT);
    let is_slow = settings.provider != ProviderName::Builtin && std::io::stderr().is_terminal();
    let progress = if is_slow { Progress::new(output::warn) } else { Progress::default() };
    let (mut exit, mut digests, mut problems) = (Exit::Done, Vec::new(), inbox.problems.clone());
    for open in inbox.stores.iter().map(|loaded| &loaded.open) {
        match pipeline::dream(open, options, settings, &progress) {
            Ok(mut digest) => {
                digest.problems.retain(|problem| !inbox.problems.contains(problem));
                output::problems(&digest.problems);
                problems.append(&mut digest.problems);
                digests.push((open, digest));
            }
            Err(cause) => {
                problems.push(Problem::new(open.store.root.display(), &cause));
                exit = exit
                    .max(Exit::reporting(&cause.context(format!("cannot dream over {}", open.store.root.display()))));
            }
        }
    }
    let json = |(open, digest): &(&OpenStore, Digest)| {
        let proposals = digest
            .dream
            .iter()
            .flat_map(|dream| dream.proposals.iter().map(move |proposal| show::keys(open, dream, proposal)));
        json!({
            "store": open.store.root.to_string_lossy(), "kind": open.store.kind, "dream": digest.dream.as_ref().map(|dream| &dream.id), "is_new": digest.is_new,
            "proposals": proposals.collect_vec(), "held_back": digest.held_back, "files_left": digest.files_left, "dropped": digest.dropped,
            "invented_evidence": digest.invented, "usage": digest.usage, "remarks": digest.remarks, "result": digest.closing_line,
        })
    };
    out.either(
        || json!({"dreams": digests.iter().map(json).collect_vec(), "problems": problems}),
        || if inbox.stores.is_empty() { vec![NO_STORE.into()] } else { lines(&digests) },
    )?;
    // The process is about to end, which frees the notes all at once.
    std::mem::forget(digests);
    Ok(exit)
}

/// With the announcement, at most 15 lines however many stores there are.
fn lines(digests: &[(&OpenStore, Digest)]) -> Vec<String> {
    let closing = digests.iter().filter_map(|(_, digest)| digest.closing_line.clone()).take(2).collect_vec();
    let (mut spoken, quiet): (Vec<_>, Vec<_>) =
        digests.iter().partition(|(_, digest)| digest.dream.is_some() || !digest.asides().is_empty());
    let unspoken = spoken.split_off(spoken.len().min(5));
    let proposals = |digest: &'_ Digest| digest.dream.iter().flat_map(|dream| dream.proposals.clone()).collect_vec();
    let mut tail = Vec::new();
    if !unspoken.is_empty() {
        tail.push(format!(
            "{} in {}.",
            count(unspoken.iter().map(|(_, digest)| proposals(digest).len()).sum(), "more proposal"),
            count(unspoken.len(), "other store")
        ));
    }
    if !quiet.is_empty() {
        tail.push(format!(
            "Nothing to propose in {}.",
            clip(&quiet.iter().map(|(open, _)| &open.store.name).join(", "), 200)
        ));
    }
    if digests.iter().any(|(_, digest)| digest.dream.is_some()) {
        tail.push("No note was changed. Review with `dreamwalk`, or `dreamwalk list`.".into());
    }
    let mut room = MOST_LINES.saturating_sub(1 + spoken.len() + tail.len() + closing.len());
    let (mut lines, mut number) = (Vec::new(), 0);
    for (at, (open, digest)) in spoken.iter().enumerate() {
        let proposals = proposals(digest);
        let by_action = proposals.iter().map(|proposal| proposal.action).unique().map(|action| {
            format!("{} {action}", proposals.iter().filter(|proposal| proposal.action == action).count())
        });
        let head = if proposals.is_empty() {
            "no proposals".into()
        } else {
            format!("{} ({})", count(proposals.len(), "proposal"), by_action.collect_vec().join(", "))
        };
        lines.push(format!("{}: {}", open.store.name, [head].into_iter().chain(digest.asides()).join("; ")));
        for proposal in proposals.iter().take(room.div_ceil(spoken.len() - at)) {
            (number, room) = (number + 1, room - 1);
            lines.push(format!("{number:>3}. {}", show::line(proposal)));
        }
    }
    [lines, tail, closing].concat()
}
