//! `dream`: one pass over each store. A store that fails is reported, and the others still get their pass.

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use serde_json::json;

use super::args::DreamArgs;
use super::digest::{self, StoreDigest};
use super::exit::{self, Exit};
use super::output::{self, Output};
use crate::agent::headless;
use crate::config::Config;
use crate::note::text::count;
use crate::pipeline;
use crate::provider::managed::Service;
use crate::provider::{Progress, ProviderName, Settings};
use crate::review::{Inbox, NO_STORE};
use crate::store::Problem;
use crate::workspace::{OpenStore, Options};

pub fn run(inbox: &Inbox, args: &DreamArgs, out: Output) -> Result<Exit> {
    let settings = provider_settings(args)?;
    if let Some(warning) = settings.key_warning() {
        output::warn(&format!("dreamwalk: {warning}"));
    }
    for scope in &args.scope {
        if !inbox.stores.iter().any(|loaded| has_note_under(&loaded.open, scope)) {
            output::warn(&format!("dreamwalk: no store has a note under --scope {scope}"));
        }
    }
    if args.cancel_job {
        return cancel_jobs(inbox, &settings, out);
    }
    let options = Options {
        limit: args.limit,
        trigger: args.trigger,
        scopes: args.scope.clone(),
        max: args.max,
        rules: args.rule.clone(),
        strict: args.strict,
    };
    dream_over_all(inbox, &options, &settings, out)
}

/// The user's configured settings, with the flags taking precedence.
fn provider_settings(args: &DreamArgs) -> Result<Settings> {
    let provider = match args.provider {
        None if args.cancel_job => Some(ProviderName::AnthropicManaged),
        named => named,
    };
    let configured = Config::read()?.settings(provider);
    if configured.provider == ProviderName::Builtin {
        ensure!(args.model.is_none() && args.base_url.is_none(), "--model and --base-url need a --provider");
    }
    ensure!(!args.read_code || configured.provider == ProviderName::Claude, "--read-code needs --provider claude");
    Ok(Settings {
        reads_code: args.read_code,
        model: args.model.clone().or(configured.model),
        base_url: args.base_url.clone().or(configured.base_url),
        sessions: args.session.clone(),
        max_calls: args.max_calls.unwrap_or(configured.max_calls),
        max_tokens: args.max_tokens.unwrap_or(configured.max_tokens),
        ..configured
    })
}

fn has_note_under(open: &OpenStore, scope: &str) -> bool {
    let Ok(live) = open.live() else { return false };
    let options = Options { scopes: vec![scope.to_owned()], ..Options::default() };
    let store_folder = open.store.folder_name();
    live.notes().any(|note| options.has_in_scope(&store_folder, &note.path))
}

fn cancel_jobs(inbox: &Inbox, settings: &Settings, out: Output) -> Result<Exit> {
    let service = Service::new(settings)?;
    let mut cancelled = 0;
    for loaded in &inbox.stores {
        let had_job = pipeline::cancel_job(&loaded.open, &service)?;
        if had_job {
            cancelled += 1;
        }
    }
    out.print(
        || json!({"cancelled": cancelled}),
        || vec![format!("Cancelled {}, and removed what was made on the service.", count(cancelled, "job"))],
    );
    Ok(Exit::Done)
}

/// Makes a pass over every store, and prints the digest.
pub fn dream_over_all(inbox: &Inbox, options: &Options, settings: &Settings, out: Output) -> Result<Exit> {
    // Settings that cannot work are reported once here, not once for each store.
    settings.connect()?;
    out.print_text(digest::ANNOUNCEMENT);
    let progress = progress_for(settings);
    let mut exit = Exit::Done;
    let mut digests = Vec::new();
    let mut problems = inbox.problems.clone();
    for open in inbox.stores.iter().map(|loaded| &loaded.open) {
        match headless::dream(open, options, settings, &progress) {
            Ok(mut digest) => {
                digest.problems.retain(|problem| !inbox.problems.contains(problem));
                output::warn_of_problems(&digest.problems);
                problems.append(&mut digest.problems);
                digests.push(StoreDigest { open, digest });
            }
            Err(cause) => {
                let root = open.store.root.display();
                problems.push(Problem::new(&root, &cause));
                let error = cause.context(format!("cannot dream over {root}"));
                exit = exit.max(exit::report(&error));
            }
        }
    }
    out.print(
        || digest::as_json(&digests, &problems),
        || if inbox.stores.is_empty() { vec![NO_STORE.into()] } else { digest::as_text(&digests) },
    );
    // Freeing the notes one by one is slow, and the process is about to end.
    std::mem::forget(digests);
    Ok(exit)
}

/// Only a pass that asks a model is slow enough to report all its steps.
fn progress_for(settings: &Settings) -> Progress {
    if settings.provider != ProviderName::Builtin && io::stderr().is_terminal() {
        Progress::new(output::warn)
    } else {
        output::long_steps()
    }
}
