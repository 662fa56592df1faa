//! The command line, as it is typed.
//!
//! Help, completions and the man page are all generated from here, so a doc comment on a command, a flag or a value is
//! text that the user reads.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

use crate::agent::brief;
use crate::config::ThemeName;
use crate::dream::{Action, Trigger};
use crate::notebook::ledger::Never;
use crate::provider::ProviderName;
use crate::rules;
use crate::store::KindName;

const EXIT_STATUS_HELP: &str =
    "Exit status: 0 done; 1 refused, or `check` found an error or warning; 2 bad usage, or it could not run.";

/// In bytes. A smaller brief would have no room for leads beside the format.
const SMALLEST_BRIEF: u64 = 10_000;

/// `amend` needs at least one of these flags, or it would have nothing to change.
const AMENDING_FLAGS: [&str; 8] = ["rationale", "action", "edit", "drop_edit", "keep", "without", "hunk", "note"];

/// Review what AI agents remember. With no command, opens the walk.
#[derive(Parser)]
#[command(name = "dreamwalk", version, max_term_width = 100, after_help = EXIT_STATUS_HELP)]
pub struct Cli {
    /// Start there; the project's root is found upward
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub start: Option<PathBuf>,
    /// Use this folder or instruction file as a store, and look for no others (repeatable)
    #[arg(long, global = true, value_name = "PATH")]
    pub store: Vec<PathBuf>,
    /// The kind of --store; without it, only stores of this kind
    #[arg(long, global = true)]
    pub kind: Option<KindName>,
    /// The repository that citations are checked against
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// The stores of every project that Claude Code has worked in
    #[arg(long, global = true, conflicts_with_all = ["store", "project"])]
    pub everywhere: bool,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// The walk's colours
    #[arg(long, global = true, hide_short_help = true)]
    pub theme: Option<ThemeName>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a sample project, dream over it, and open the walk
    Demo {
        /// A new or empty folder [default: a temporary one]
        dir: Option<PathBuf>,
    },
    /// Make one pass over each store. No note is changed
    Dream(DreamArgs),
    /// Print what an agent needs in order to dream: its leads, and how to propose. Writes nothing
    Brief(BriefArgs),
    /// Take in proposals from an agent or a script. No note is changed
    Propose {
        /// A JSON file, or - for standard input
        file: PathBuf,
        /// Only check them
        #[arg(long)]
        dry_run: bool,
    },
    /// Print or install the skill that teaches an agent to dream
    Skill {
        #[command(subcommand)]
        command: SkillCommand,
    },
    /// List the proposals that are waiting
    List,
    /// Show one proposal with its evidence and diffs
    Show {
        /// Any unique prefix will do
        id: String,
    },
    /// Apply proposals
    Accept(DecideArgs),
    /// Turn proposals down; they stay away until their text changes
    Reject {
        #[command(flatten)]
        args: DecideArgs,
        /// Also never propose this rule here, or anything about these notes
        #[arg(long)]
        never: Option<Never>,
    },
    /// Accept a proposal with your changes
    Amend(AmendArgs),
    /// Show what others have added, edited, moved or deleted since you last looked
    Changes {
        /// Show what has changed since this git revision instead, or in a range such as main...topic
        #[arg(long, value_name = "REV")]
        since: Option<String>,
    },
    /// Let changes stand, and stop showing them
    Keep(RulingArgs),
    /// Put notes back as you last saw them
    Revert(RulingArgs),
    /// List every note, with its type, age, size, findings and reads
    Notes,
    /// Print the lines of notes that hold a word or a phrase, in any letter case
    Search {
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Propose to take a note into an instruction file or another store. `accept` applies it
    Move {
        path: String,
        /// A store's name or folder, or a file such as CLAUDE.md or .claude/rules/tests.md
        #[arg(long, value_name = "STORE|FILE")]
        to: String,
    },
    /// Propose a change of your own to notes. `accept` applies it
    Note {
        #[command(subcommand)]
        command: NoteCommand,
    },
    /// Take back the latest transaction, or one decision
    Undo { id: Option<String> },
    /// Print the ledger
    Log,
    /// Say how many proposals wait in each store, and since when
    Status,
    /// Print every finding. Writes nothing
    Check(CheckArgs),
    /// List the rules, or explain one
    Rules(RulesArgs),
    /// Print a dream as Markdown
    Report {
        /// A dream's id [default: each dream with something waiting]
        dream: Option<String>,
    },
    /// Drop old undo copies and decided dreams, and every copy of a redacted secret
    Gc(GcArgs),
    /// Run as a Claude Code hook
    Hook { event: HookEvent },
    /// Print shell completions
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum HookEvent {
    /// Tell the user in one line what is waiting
    SessionStart,
    /// Run an offline dream, silently
    PreCompact,
    /// Print the settings to paste
    Print,
}

#[derive(Args)]
#[command(group(ArgGroup::new("which").required(true).args(["paths", "all"])))]
pub struct RulingArgs {
    /// A file's path, or its path within a store
    #[arg(value_name = "PATH")]
    pub paths: Vec<String>,
    /// Every change
    #[arg(long)]
    pub all: bool,
    /// Only this hunk of one note, as `changes` numbers them; the others get the opposite (repeatable)
    #[arg(long, value_name = "N", conflicts_with = "all")]
    pub hunk: Vec<usize>,
}

#[derive(Subcommand)]
pub enum NoteCommand {
    /// Edit a note in $VISUAL or $EDITOR
    Edit { path: String },
    /// Take notes out of the agent's sight, and keep them for good
    Archive {
        #[arg(required = true)]
        paths: Vec<String>,
    },
    /// Delete notes
    Delete {
        #[arg(required = true)]
        paths: Vec<String>,
    },
    /// Rename a note; every link follows
    Rename { path: String, to: String },
    /// Merge notes into the first
    Merge {
        #[arg(required = true, num_args = 2..)]
        paths: Vec<String>,
    },
    /// Pin or unpin a note's line in the index, so that it never leaves
    Pin {
        path: String,
        /// With the index for PATH: this line of it
        #[arg(long, value_name = "N")]
        line: Option<usize>,
    },
    /// Mend a finding with its rule's fix, such as extracting a section of the index
    Fix {
        path: String,
        /// The finding's line
        #[arg(long, value_name = "N")]
        line: Option<usize>,
        /// The finding's rule
        #[arg(long, value_name = "NAME", value_parser = rule_names(), hide_possible_values = true)]
        rule: Option<String>,
    },
}

#[derive(Subcommand)]
pub enum SkillCommand {
    /// Print SKILL.md
    Print,
    /// Write it where an agent looks for skills
    Install(InstallArgs),
}

#[derive(Args)]
pub struct InstallArgs {
    /// Whose skills it joins
    #[arg(long, default_value = "claude", conflicts_with = "dir")]
    pub agent: Agent,
    /// A folder of skills, for any other agent or for one project
    #[arg(long)]
    pub dir: Option<PathBuf>,
    /// Replace a skill of the same name that differs
    #[arg(long)]
    pub force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Agent {
    /// Claude Code, in ~/.claude/skills
    Claude,
    /// Codex, and others that read ~/.agents/skills
    Codex,
}

#[derive(Args)]
pub struct BriefArgs {
    /// The most bytes to print, at least 10000
    #[arg(long, value_name = "N", default_value_t = brief::DEFAULT_BYTES, value_parser = brief_sizes())]
    pub max_bytes: usize,
    /// Only give leads on this note or folder of the store (repeatable)
    #[arg(long, value_name = "PATH")]
    pub scope: Vec<String>,
}

#[derive(Args)]
pub struct DreamArgs {
    /// The most proposals for one store; 0 is all
    #[arg(long, value_name = "N", default_value_t = 12)]
    pub limit: usize,
    /// What prompted it; the last two also refine a wiki's session page
    #[arg(long, default_value = "manual")]
    pub trigger: Trigger,
    /// Run only this rule (repeatable); `dreamwalk rules` lists them
    #[arg(long, value_name = "NAME", value_parser = rule_names(), hide_possible_values = true)]
    pub rule: Vec<String>,
    /// Only propose changes under this folder of the store (repeatable)
    #[arg(long, value_name = "SUBFOLDER")]
    pub scope: Vec<String>,
    /// The most files to take up: ideas, wiki pages, or notes sent to a model; 0 is all
    #[arg(long, value_name = "N")]
    pub max: Option<usize>,
    /// Allow only headings and short pointers in MEMORY.md, however much room it has
    #[arg(long)]
    pub strict: bool,
    /// Who judges, beside the offline engine
    #[arg(long)]
    pub provider: Option<ProviderName>,
    /// Let claude read a copy of the project's tracked files, and check the notes against them
    #[arg(long)]
    pub read_code: bool,
    /// The provider's model
    #[arg(long)]
    pub model: Option<String>,
    /// The provider's address
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// The most calls to a model for one store [default: 120]
    #[arg(long, value_name = "N")]
    pub max_calls: Option<usize>,
    /// The most tokens for one store [default: 600000]
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<usize>,
    /// A Managed Agents session, for anthropic-managed (repeatable)
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub session: Vec<String>,
    /// Cancel an interrupted anthropic-managed job, and remove what it made
    #[arg(long)]
    pub cancel_job: bool,
}

#[derive(Args)]
#[command(group(ArgGroup::new("which").required(true).args(["ids", "dream", "all"])))]
pub struct DecideArgs {
    /// Any unique prefix is an id
    #[arg(value_name = "ID")]
    pub ids: Vec<String>,
    /// Every waiting proposal of this dream
    #[arg(long, value_name = "ID")]
    pub dream: Option<String>,
    /// Everything that waits; accepting leaves out what is outdated or needs a choice
    #[arg(long)]
    pub all: bool,
    /// Goes into the ledger
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub note: Option<String>,
    /// Confirm several that delete over a quarter of a store, lose facts, or are challenged
    #[arg(long, short)]
    pub yes: bool,
}

#[derive(Args)]
#[command(group(ArgGroup::new("change").required(true).multiple(true).args(AMENDING_FLAGS)))]
pub struct AmendArgs {
    pub id: String,
    /// Your own reason
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub rationale: Option<String>,
    /// Another action; `keep` changes no note
    #[arg(long, conflicts_with = "keep")]
    pub action: Option<Action>,
    /// Edit the proposed text in $VISUAL or $EDITOR
    #[arg(long)]
    pub edit: bool,
    /// Go back to the proposed text, dropping an edit that was left pending
    #[arg(long)]
    pub drop_edit: bool,
    /// The side of a `resolve` that is right
    #[arg(long, value_name = "PATH|both")]
    pub keep: Option<String>,
    /// Leave out one note of a batch or one stale claim of a note, and reject that part (repeatable)
    #[arg(long, value_name = "NAME")]
    pub without: Vec<String>,
    /// Accept only this hunk, as `show` numbers them, and reject the others (repeatable)
    #[arg(long, value_name = "N")]
    pub hunk: Vec<usize>,
    /// Goes into the ledger
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub note: Option<String>,
    /// Save the changes and do not decide
    #[arg(long)]
    pub pending: bool,
    /// Confirm replacing a note when the dream does not say which text it saw
    #[arg(long, short)]
    pub yes: bool,
}

#[derive(Args)]
pub struct GcArgs {
    /// Keep what decisions of the last DAYS days need
    #[arg(long, value_name = "DAYS", default_value_t = 30)]
    pub keep_days: u16,
    /// Keep nothing: no past decision can be undone afterwards
    #[arg(long, conflicts_with = "keep_days")]
    pub all: bool,
    /// Only say what would go
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Run only this rule (repeatable); `dreamwalk rules` lists them
    #[arg(long, value_name = "NAME", value_parser = rule_names(), hide_possible_values = true)]
    pub rule: Vec<String>,
    /// Allow only headings and short pointers in MEMORY.md, however much room it has
    #[arg(long)]
    pub strict: bool,
    /// Check as a dream with this trigger would
    #[arg(long, default_value = "manual")]
    pub trigger: Trigger,
    /// Exit with status 1 on a finding that is this grave or more
    #[arg(long, value_name = "SEVERITY", default_value = "warning")]
    pub fail_on: FailOn,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    pub format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FailOn {
    Error,
    Warning,
    Note,
    Never,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Args)]
pub struct RulesArgs {
    /// The rule to explain
    #[arg(value_parser = rule_names(), hide_possible_values = true)]
    pub name: Option<String>,
    /// Print every rule's entry as one Markdown page
    #[arg(long, conflicts_with = "name")]
    pub markdown: bool,
}

fn rule_names() -> PossibleValuesParser {
    PossibleValuesParser::new(rules::all().map(|rule| rule.name))
}

fn brief_sizes() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(SMALLEST_BRIEF..)
}
