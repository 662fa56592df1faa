//! The scriptable front: reading the command line, and handing each command to its file.
//!
//! A command prints either text or one JSON object, always through [`output`], and ends with an [`Exit`]. To add one,
//! declare it in [`args`], give it a file with a `run` function, and add a line to `dispatch`.

mod amend;
mod args;
mod brief;
mod changes;
mod check;
mod decide;
mod demo;
mod diffs;
mod digest;
mod dream;
mod exit;
mod gc;
mod github;
mod hook;
mod list;
mod log;
mod man;
mod note;
mod notes;
mod output;
mod proposal;
mod propose;
mod receipt;
mod report;
mod rules;
mod show;
mod skill;
mod status;
mod undo;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, Parser};
use clap_complete::{Generator, Shell};
use serde_json::json;

use crate::agent::intake::Mode;
use crate::config::{Config, ThemeName};
use crate::review::Inbox;
use crate::review::changes::Verdict;
use crate::store::Clock;
use crate::tui;
use crate::workspace::Search;
use args::{Cli, Command, HookEvent};
use exit::Exit;
use output::Output;

const NO_TERMINAL: &str = "the walk needs a terminal. Without one, use `dreamwalk dream`, `list`, `show`, `accept`, \
    `reject`, `amend`, `undo`, `log`, `status` or `check`; see --help";

/// Runs dreamwalk with this process's arguments.
pub fn run() -> ExitCode {
    let (mut exit, is_hook) = match Cli::try_parse() {
        Ok(cli) => {
            let is_hook = matches!(cli.command, Some(Command::Hook { .. }));
            (run_command(cli), is_hook)
        }
        Err(usage) => (print_usage(&usage), has_argument("hook")),
    };
    if let Some(cause) = output::failure() {
        output::warn(&format!("dreamwalk: cannot write its output: {cause}"));
        exit = Exit::Failed;
    }
    if is_hook { exit.for_hook().into() } else { exit.into() }
}

fn run_command(cli: Cli) -> Exit {
    let out = if cli.json { Output::Json } else { Output::Text };
    dispatch(cli, out).unwrap_or_else(|error| {
        out.print(|| json!({"error": format!("{error:#}")}), Vec::new);
        exit::report(&error)
    })
}

/// Prints a mistake in the arguments, or the help or version that they asked for.
fn print_usage(usage: &clap::Error) -> Exit {
    output::note_failure(usage.print());
    if !usage.use_stderr() {
        return Exit::Done;
    }
    if has_argument("--json") {
        Output::Json.print(|| json!({"error": usage.to_string().trim_start_matches("error: ").trim_end()}), Vec::new);
    }
    Exit::Failed
}

/// For when the arguments could not be parsed.
fn has_argument(wanted: &str) -> bool {
    std::env::args_os().any(|argument| argument == wanted)
}

fn dispatch(cli: Cli, out: Output) -> Result<Exit> {
    let globals = Globals::of(&cli, out)?;
    let Some(command) = cli.command else {
        if !globals.can_walk() {
            bail!(NO_TERMINAL);
        }
        return globals.walk(globals.open_inbox()?);
    };
    match command {
        Command::Demo { dir } => run_demo(dir, &globals),
        Command::Dream(args) => globals.with_inbox(|inbox| dream::run(inbox, &args, out)),
        Command::Brief(args) => globals.with_inbox(|inbox| brief::run(inbox, &args, out)),
        Command::Propose { file, dry_run } => {
            let mode = if dry_run { Mode::DryRun } else { Mode::Shelve };
            globals.with_inbox(|inbox| propose::run(inbox, &file, mode, out))
        }
        Command::Skill { command } => skill::run(&command, out),
        Command::List => globals.with_inbox(|inbox| list::run(inbox, out)),
        Command::Show { id } => globals.with_inbox(|inbox| show::run(inbox, &id, out)),
        Command::Accept(args) => globals.with_inbox(|inbox| decide::accept(inbox, &args, out)),
        Command::Reject { args, never } => globals.with_inbox(|inbox| decide::reject(inbox, &args, never, out)),
        Command::Amend(args) => globals.with_inbox(|inbox| amend::run(inbox, &args, out)),
        Command::Changes { since } => globals.with_inbox(|inbox| changes::list(inbox, since.as_deref(), out)),
        Command::Keep(args) => globals.with_inbox(|inbox| changes::rule(inbox, &args, Verdict::Keep, out)),
        Command::Revert(args) => globals.with_inbox(|inbox| changes::rule(inbox, &args, Verdict::Revert, out)),
        Command::Notes => globals.with_inbox(|inbox| notes::list(inbox, out)),
        Command::Search { text } => globals.with_inbox(|inbox| notes::search(inbox, &text, out)),
        Command::Note { command } => globals.with_inbox(|inbox| note::run(inbox, &command, out)),
        Command::Move { path, to } => globals.with_inbox(|inbox| note::move_to(inbox, &path, &to, out)),
        Command::Undo { id } => globals.with_inbox(|inbox| undo::run(inbox, id.as_deref(), out)),
        Command::Log => globals.with_inbox(|inbox| log::run(inbox, out)),
        Command::Status => globals.with_inbox(|inbox| status::run(inbox, out)),
        Command::Report { dream } => globals.with_inbox(|inbox| report::run(inbox, dream.as_deref(), out)),
        Command::Gc(args) => globals.with_inbox(|inbox| gc::run(inbox, &args, out)),
        Command::Check(args) => check::run(globals.search.run()?, &args, globals.clock, out),
        Command::Rules(args) => Ok(rules::run(&args, out)),
        Command::Hook { event } => hook::run(event, &globals.search, globals.clock),
        Command::Completions { shell } => print_completions(shell, out),
        Command::Man => man::run(out),
    }
}

/// What the global flags and the environment settle for every command.
struct Globals {
    search: Search,
    clock: Clock,
    out: Output,
    theme: Option<ThemeName>,
}

impl Globals {
    fn of(cli: &Cli, out: Output) -> Result<Self> {
        Ok(Self {
            search: Search {
                start: cli.start.clone(),
                stores: cli.store.clone(),
                kind: cli.kind,
                project: cli.project.clone(),
                everywhere: cli.everywhere,
                project_only: false,
                at_a_glance: matches!(
                    cli.command,
                    Some(Command::Status | Command::Hook { event: HookEvent::SessionStart })
                ),
            },
            clock: Clock::from_env()?,
            out,
            theme: cli.theme,
        })
    }

    fn open_inbox(&self) -> Result<Inbox> {
        Ok(Inbox::open(self.search.run()?, self.clock))
    }

    /// Runs `command` on the stores that open. If any does not, that is always said, and the run counts as failed.
    fn with_inbox(&self, command: impl FnOnce(&Inbox) -> Result<Exit>) -> Result<Exit> {
        let inbox = self.open_inbox()?;
        if inbox.is_partial || self.out == Output::Text {
            output::warn_of_problems(&inbox.problems);
        }
        let exit = command(&inbox)?;
        Ok(if inbox.is_partial { Exit::Failed } else { exit })
    }

    fn can_walk(&self) -> bool {
        self.out == Output::Text && io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    fn walk(&self, inbox: Inbox) -> Result<Exit> {
        let mut config = Config::read()?;
        if let Some(theme) = self.theme {
            config.theme = theme;
        }
        let farewell = tui::run(inbox, &config)?;
        self.out.print_text(&farewell);
        Ok(Exit::Done)
    }
}

fn run_demo(dir: Option<PathBuf>, globals: &Globals) -> Result<Exit> {
    let start = globals.search.start.clone().unwrap_or_default();
    let demo = demo::Demo::create(dir.map(|dir| start.join(dir)), globals.clock)?;
    if globals.can_walk() { globals.walk(demo.dream_for_walk(globals.out)?) } else { demo.dream_and_print(globals.out) }
}

fn print_completions(shell: Shell, out: Output) -> Result<Exit> {
    let mut command = Cli::command().bin_name("dreamwalk");
    // Building fills in the names of the subcommands, which completions need.
    command.build();
    let mut script = Vec::new();
    shell.try_generate(&command, &mut script)?;
    out.print_document(&String::from_utf8(script)?);
    Ok(Exit::Done)
}
