//! An `AGENTS.md` that Claude Code passes by, because the project has a `CLAUDE.md`.

use super::copies::Comparison;
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::kinds::instructions::layout::{AGENTS, Agent, CLAUDE, CLAUDE_LOCAL, CLAUDES_OWN};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};
use crate::store::Extent;

pub static RULE: Rule = Rule {
    name: "agents-unread",
    summary: "Claude Code does not load `AGENTS.md`, because the project has a `CLAUDE.md` that does not import it.",
    why: "Even a `CLAUDE.local.md` switches it off. It is a warning if Claude Code's own file is only a local one, or \
        does little but name `AGENTS.md`, since the owner then means that to be read. A copy, and one that points to \
        `CLAUDE.md`, are left alone.",
    fix: Some("`revise` adds the import, where it is a warning."),
    example: "`CLAUDE.md` says \"See AGENTS.md\", with no `@`.",
    stores: Stores::Instructions,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

/// A file with fewer lines of its own that names the other one only sends its agent there.
const LINES_OF_A_POINTER: usize = 15;

fn check(context: &Context, out: &mut Output) {
    let pass = context.pass;
    let files = pass.instruction_files();
    let (Some(agents), Some(own)) = (files.get(AGENTS), CLAUDES_OWN.iter().find_map(|name| files.get(name))) else {
        return;
    };
    let loaded = files.at_start(Agent::Claude);
    let comparison = Comparison::of(agents, own);
    let [only_in_agents, only_in_own] = &comparison.own;
    let says_more = !only_in_agents.is_empty() && !comparison.are_copies();
    let points_there =
        agents.text.contains(CLAUDE) && only_in_agents.len() < LINES_OF_A_POINTER && own.text.len() > agents.text.len();
    if pass.store.extent == Extent::User
        || loaded.iter().any(|note| note.path == agents.path)
        || !says_more
        || points_there
    {
        return;
    }
    let message = format!(
        "Claude Code loads {} and so not this file; an `@{}` line there would load it",
        own.path,
        own.path.route_to(&agents.path)
    );
    let finding = RULE.on(&agents.path, message).about(&own.path);
    // Files that name each other, or that each have much to say, are two halves by design.
    let only_points = only_in_own.len() < LINES_OF_A_POINTER && !agents.text.contains(CLAUDE);
    let mention = own.text.find(AGENTS).filter(|_| only_points);
    if mention.is_none() && own.path.as_str() != CLAUDE_LOCAL {
        return out.find(finding.rated(Severity::Note));
    }
    let rationale =
        format!("Claude Code does not load {AGENTS} while there is a {}. An import has it load both.", own.path);
    let evidence = match mention {
        Some(offset) => Evidence::at(own, offset, format!("names {AGENTS}, and does not import it")),
        None => Evidence::on(&own.path, "is the only file of Claude Code's own"),
    };
    let import = Edit::Append { path: own.path.clone(), text: format!("@{}\n", own.path.route_to(&agents.path)) };
    out.mend(
        finding,
        Proposal::new(Action::Revise, &[&own.path], AGENTS, rationale)
            .editing([import])
            .backed(Confidence::Med, [evidence]),
    );
}
