//! `hook`: the commands that Claude Code runs.
//!
//! A hook never holds Claude Code up: an error is only a warning, and input is not waited for long. It also gives the
//! model no text.

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use anyhow::Result;
use serde_json::{Value, json};

use super::args::HookEvent;
use super::exit::Exit;
use super::output::{print_raw, warn};
use crate::dream::Trigger;
use crate::note::date::ago;
use crate::note::text::{BOM, count};
use crate::pipeline;
use crate::provider::{Progress, Settings};
use crate::review::Inbox;
use crate::store::Clock;
use crate::workspace::{Options, Search};

/// How long to wait for the JSON payload on stdin, which the caller might never close.
const PAYLOAD_WAIT: Duration = Duration::from_secs(1);

/// Reading stops here, so that an endless stdin cannot fill the memory.
const MOST_PAYLOAD_BYTES: u64 = 1 << 20;

/// How long Claude Code lets each hook run. The first only counts what waits, and the second makes a whole pass.
const SESSION_START_TIMEOUT: Duration = Duration::from_secs(5);
const PRE_COMPACT_TIMEOUT: Duration = Duration::from_secs(30);

pub fn run(event: HookEvent, search: &Search, clock: Clock) -> Result<Exit> {
    if let Err(cause) = handle(event, search, clock) {
        warn(&format!("dreamwalk: {cause:#}"));
    }
    Ok(Exit::Done)
}

fn handle(event: HookEvent, search: &Search, clock: Clock) -> Result<()> {
    match event {
        HookEvent::Print => print_raw(&format!("{:#}\n", settings_to_paste())),
        HookEvent::SessionStart => say_what_waits(&open_inbox(search, clock)?),
        HookEvent::PreCompact => dream_offline(&open_inbox(search, clock)?)?,
    }
    Ok(())
}

fn say_what_waits(inbox: &Inbox) {
    let mut news = Vec::new();
    if let Some(oldest) = inbox.items.iter().map(|item| item.waiting.since()).min() {
        let proposals = count(inbox.items.len(), "proposal");
        news.push(format!("{proposals} waiting, the oldest from {}", ago(oldest, inbox.clock.now())));
    }
    if inbox.changed() > 0 {
        news.push(format!("{} changed since you last looked", count(inbox.changed(), "note")));
    }
    if news.is_empty() {
        return;
    }
    let message = format!("dreamwalk: {}. Run `dreamwalk` to review.", news.join("; "));
    // Plain output would reach the model. `systemMessage` is shown to the user only.
    print_raw(&format!("{}\n", json!({"systemMessage": message})));
}

/// Every store gets its pass even if an earlier one fails. The first error is returned.
fn dream_offline(inbox: &Inbox) -> Result<()> {
    let options = Options { trigger: Trigger::PreCompact, ..Options::default() };
    let mut outcome = Ok(());
    for loaded in &inbox.stores {
        let pass = pipeline::dream(&loaded.open, &options, &Settings::default(), &Progress::default());
        if let Err(cause) = pass
            && outcome.is_ok()
        {
            outcome = Err(cause);
        }
    }
    outcome
}

/// Looks for stores from the folder that Claude Code works in, unless `-C` names another.
fn open_inbox(search: &Search, clock: Clock) -> Result<Inbox> {
    let mut search = search.clone();
    if search.start.is_none() {
        search.start = folder_in_payload().or_else(|| env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from));
    }
    Ok(Inbox::open(search.run()?, clock))
}

fn folder_in_payload() -> Option<PathBuf> {
    let text = read_payload()?;
    let payload: Value = serde_json::from_str(text.trim_start_matches(BOM)).ok()?;
    payload["cwd"].as_str().map(PathBuf::from)
}

/// Reads stdin on a thread of its own, because a read cannot be given a time limit.
fn read_payload() -> Option<String> {
    if io::stdin().is_terminal() {
        return None;
    }
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut payload = String::new();
        if io::stdin().take(MOST_PAYLOAD_BYTES).read_to_string(&mut payload).is_ok() {
            // Sending fails only if the payload came too late to be wanted.
            let _ = sender.send(payload);
        }
    });
    receiver.recv_timeout(PAYLOAD_WAIT).ok()
}

/// The part of Claude Code's `settings.json` that installs both hooks.
fn settings_to_paste() -> Value {
    json!({
        "hooks": {
            "SessionStart": hook_setting("startup|resume", "session-start", SESSION_START_TIMEOUT),
            "PreCompact": hook_setting("", "pre-compact", PRE_COMPACT_TIMEOUT),
        }
    })
}

fn hook_setting(matcher: &str, event: &str, timeout: Duration) -> Value {
    let hook = json!({"type": "command", "command": format!("dreamwalk hook {event}"), "timeout": timeout.as_secs()});
    json!([{"matcher": matcher, "hooks": [hook]}])
}
