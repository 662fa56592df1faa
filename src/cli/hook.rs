//! Claude Code hooks. They never hold it up, and give the model no text.

use std::io::{IsTerminal, Read};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::Exit;
use super::args::HookEvent;
use super::output::{print, warn};
use crate::dream::Trigger;
use crate::note::date::ago;
use crate::note::text::{BOM, count};
use crate::pipeline;
use crate::provider::{Progress, Settings};
use crate::review::Inbox;
use crate::store::Clock;
use crate::workspace::{Options, Search};

const PAYLOAD_WAIT: Duration = Duration::from_secs(1);

pub fn run(event: HookEvent, search: Search, clock: Clock) -> Result<Exit> {
    let inbox = || {
        Search { start: search.start.clone().or_else(working_folder), ..search.clone() }
            .run()
            .map(|found| Inbox::open(found, clock))
    };
    let done = match event {
        HookEvent::Print => {
            print(&format!("{:#}\n", settings()));
            Ok(())
        }
        HookEvent::SessionStart => inbox().map(|inbox| {
            if let Some(oldest) = inbox.items.iter().map(|item| item.waiting.since()).min() {
                let message = format!(
                    "dreamwalk: {} waiting, the oldest from {}. Run `dreamwalk` to review.",
                    count(inbox.items.len(), "proposal"),
                    ago(oldest, clock.now())
                );
                // Plain output would reach the model. This key is shown to the user only.
                print(&format!("{}\n", json!({"systemMessage": message})));
            }
        }),
        HookEvent::PreCompact => inbox().and_then(|inbox| {
            let options = Options { trigger: Trigger::PreCompact, ..Options::default() };
            let passes = inbox.stores.iter().map(|loaded| {
                pipeline::dream(&loaded.open, &options, &Settings::default(), &Progress::default()).map(drop)
            });
            passes.fold(Ok(()), Result::and)
        }),
    };
    done.unwrap_or_else(|cause| warn(&format!("dreamwalk: {cause:#}")));
    Ok(Exit::Done)
}

/// From the payload, which is not waited for long.
fn working_folder() -> Option<PathBuf> {
    let (sender, receiver) = mpsc::channel();
    if !std::io::stdin().is_terminal() {
        let sender = sender.clone();
        std::thread::spawn(move || {
            let mut payload = String::new();
            std::io::stdin().take(1 << 20).read_to_string(&mut payload).ok().and_then(|_| sender.send(payload).ok())
        });
    }
    drop(sender);
    let payload = receiver
        .recv_timeout(PAYLOAD_WAIT)
        .ok()
        .and_then(|text| serde_json::from_str::<Value>(text.trim_start_matches(BOM)).ok());
    payload
        .and_then(|payload| Some(payload["cwd"].as_str()?.into()))
        .or_else(|| std::env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from))
}

fn settings() -> Value {
    let hook = |matcher: &str, event: &str, timeout: u32| json!([{"matcher": matcher, "hooks": [{"type": "command", "command": format!("dreamwalk hook {event}"), "timeout": timeout}]}]);
    json!({"hooks": {"SessionStart": hook("startup|resume", "session-start", 5), "PreCompact": hook("", "pre-compact", 30)}})
}
