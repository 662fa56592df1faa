//! Index lines that are longer than Claude Code advises. Only a model can shorten one, and only its hook.

use std::cmp::Reverse;

use crate::dream::{Action, Edit, Group, Proposal, Severity};
use crate::note::entry::{Entry, entries};
use crate::note::text::count;
use crate::note::{Note, plain};
use crate::rules::request::{Answer, Request, Task};
use crate::rules::shared::memory::Memory;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "index-long-entry",
    summary: "Lines of the index are over 150 characters long.",
    why: "Long lines use up the 25,000 characters that load. Most real indexes have them, so the rule counts them in \
        one finding. With `--strict` it is a warning.",
    fix: Some("With a model, `reindex` shortens the hook. Without one, the rule only reports."),
    example: "A pointer's hook retells its whole note in three sentences.",
    stores: Stores::Memory,
    severity: Severity::Note,
    group: Group::Format,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

/// In characters. Claude Code tells the agent to stay under this.
const LONGEST_ENTRY: usize = 150;

fn check<'a>(context: &'a Context<'a>, out: &mut Output<'a>) {
    let Some(Memory { index: Some(index), .. }) = &context.memory else { return };
    let mut long = entries(index);
    long.retain(|entry| index.at(&entry.span).trim().chars().count() > LONGEST_ENTRY);
    let Some(first) = long.first() else { return };
    let message = format!("{} over {LONGEST_ENTRY} characters, the first here", count(long.len(), "entry"));
    out.find(RULE.at(index, first.span.start, message).rated(context.pass.severity_of_format()));
    if !context.pass.has_model() {
        return;
    }
    let live = context.pass.live;
    let names = live.names();
    long.sort_by_key(|entry| Reverse(entry.span.len()));
    for entry in long.into_iter().filter(|entry| entry.links.len() == 1 && !entry.continued) {
        let Some(note) = names.follow(index, entry.links[0]).and_then(|path| live.get(&path)) else { continue };
        out.ask(Request {
            task: Task::Hook,
            notes: vec![note],
            brief: format!("The hook now: {}", entry.hook(index)),
            replaces: None,
            build: Box::new(move |answer| shortening(index, &entry, note, answer)),
        });
    }
}

fn shortening(index: &Note, entry: &Entry, note: &Note, answer: &Answer) -> Option<Proposal> {
    let hook = entry.hook(index);
    let shorter = plain(answer.text.as_ref()?);
    if shorter.len() >= hook.len() {
        return None;
    }
    let (before, after) = index.at(&entry.span).rsplit_once(hook)?;
    let proposal = Proposal::new(Action::Reindex, &[&index.path, &note.path], hook, &answer.rationale)
        .labelled(note.path.stem())
        .editing([Edit::replace(index, entry.span.clone(), format!("{before}{shorter}{after}"))]);
    Some(proposal)
}
