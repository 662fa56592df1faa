//! The scriptable front. Each command prints text, or one JSON object.

mod args;
mod check;
mod decide;
mod demo;
mod dream;
mod hook;
mod man;
mod output;
mod show;
mod status;

use std::io::IsTerminal;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, Parser};
use clap_complete::Generator;

use crate::config::Config;
use crate::dream::Refused;
use crate::review::Inbox;
use crate::store::Clock;
use crate::tui;
use crate::workspace::Search;
use args::{Cli, Command};
use output::Output;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    Refused = 1,
    Failed = 2,
}

impl Exit {
    /// Says what went wrong, and how badly.
    fn reporting(error: &anyhow::Error) -> Self {
        output::warn(&format!("dreamwalk: {error:#}"));
        if error.is::<Refused>() { Self::Refused } else { Self::Failed }
    }
}

/// Runs dreamwalk with this process's arguments.
pub fn run() -> ExitCode {
    let (exit, is_hook) = match Cli::try_parse() {
        Ok(cli) => {
            let is_hook = matches!(cli.command, Some(Command::Hook { .. }));
            (dispatch(cli).unwrap_or_else(|error| Exit::reporting(&error)), is_hook)
        }
        Err(usage) => {
            let _ = usage.print();
            (if usage.use_stderr() { Exit::Failed } else { Exit::Done }, std::env::args_os().any(|arg| arg == "hook"))
        }
    };
    // Claude Code reads 2 from a hook as an order to stop.
    ExitCode::from(if is_hook { exit.min(Exit::Refused) } else { exit } as u8)
}

/// Completions need the subcommands' names filled in.
fn whole_command() -> clap::Command {
    let mut command = Cli::command().bin_name("dreamwalk");
    command.build();
    command
}

fn dispatch(cli: Cli) -> Result<Exit> {
    let (out, clock) = (Output { is_json: cli.json }, Clock::from_env()?);
    let search = Search {
        start: cli.start,
        stores: cli.store,
        kind: cli.kind,
        project: cli.project,
        everywhere: cli.everywhere,
        project_only: false,
    };
    let walk = |inbox: Inbox| {
        let mut config = Config::read()?;
        config.theme = cli.theme.unwrap_or(config.theme);
        tui::run(inbox, &config).map(|farewell| out.text(&farewell)).map(|()| Exit::Done)
    };
    let has_terminal = std::io::stdin().is_terminal() && std::io::stdout().is_terminal() && !cli.json;
    let with_inbox = |command: &dyn Fn(&Inbox) -> Result<Exit>| {
        let inbox = Inbox::open(search.run()?, clock);
        if inbox.is_partial || !out.is_json {
            output::problems(&inbox.problems);
        }
        command(&inbox).map(|exit| if inbox.is_partial { Exit::Failed } else { exit })
    };
    match cli.command {
        None if has_terminal => walk(Inbox::open(search.run()?, clock)),
        None => bail!(
            "the walk needs a terminal. Without one, use `dreamwalk dream`, `list`, `show`, `accept`, `reject`, `amend`, `undo`, `log`, `status` or `check`; see --help"
        ),
        Some(Command::Demo { dir }) => {
            let inbox =
                demo::run(dir.map(|dir| search.start.clone().unwrap_or_default().join(dir)), clock, out, has_terminal)?;
            if has_terminal { walk(inbox) } else { Ok(Exit::Done) }
        }
        Some(Command::Dream(args)) => with_inbox(&|inbox| dream::run(inbox, &args, out)),
        Some(Command::List) => with_inbox(&|inbox| show::list(inbox, out)),
        Some(Command::Show { id }) => with_inbox(&|inbox| show::one(inbox.item(&id)?, out)),
        Some(Command::Accept(picked)) => with_inbox(&|inbox| decide::accept(inbox, &picked, out)),
        Some(Command::Reject { picked, never }) => with_inbox(&|inbox| decide::reject(inbox, &picked, never, out)),
        Some(Command::Amend(args)) => with_inbox(&|inbox| decide::amend(inbox, &args, out)),
        Some(Command::Undo { id }) => with_inbox(&|inbox| decide::undo(inbox, id.as_deref(), out)),
        Some(Command::Log) => with_inbox(&|inbox| status::log(inbox, out)),
        Some(Command::Status) => with_inbox(&|inbox| status::stores(inbox, out)),
        Some(Command::Report { dream }) => with_inbox(&|inbox| show::report(inbox, dream.as_deref(), out)),
        Some(Command::Gc { keep_days, all, dry_run }) => {
            with_inbox(&|inbox| status::gc(inbox, (!all).then_some(keep_days), dry_run, out))
        }
        Some(Command::Check) => check::run(search.run()?, clock, out),
        Some(Command::Hook { event }) => hook::run(event, search.clone(), clock),
        Some(Command::Completions { shell }) => out.generated(|text| shell.try_generate(&whole_command(), text)),
        Some(Command::Man) => out.generated(|text| man::render(&Cli::command(), text)),
    }
}
