//! Notes whose header says that another has replaced them, or that they are retired.
//!
//! In a memory store the old note only leaves the index. Elsewhere there is no index to leave, so it is pruned.

use crate::analysis::succession::{self, Succession};
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::kinds::memory::index;
use crate::note::entry::{Entry, entries};
use crate::note::{Note, link};
use crate::rules::shared::memory::Memory;
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};
use crate::store::{KindName, Role};

pub static RULE: Rule = Rule {
    name: "superseded",
    summary: "A note is marked as superseded or retired, and an agent may still follow it.",
    why: "The marks are the header keys `superseded_by` and `supersedes`, and a `status` that starts with \
        \"superseded\" or \"retired\".",
    fix: Some(
        "In memory, `reindex` points the index at the successor and keeps the old note. Elsewhere, `prune` deletes \
        it, and its links go to the successor.",
    ),
    example: "`polling.md` has `superseded_by: mqtt.md`, and `MEMORY.md` still lists it.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

fn check(context: &Context, out: &mut Output) {
    match &context.memory {
        Some(memory) => check_index(context.pass, memory, out),
        None => check_notes(context.pass, out),
    }
}

fn check_notes(pass: &Pass, out: &mut Output) {
    for succession in succession::all(pass.live).iter().filter(|found| pass.is(found.old, Role::Note)) {
        let message = match succession.new {
            Some(new) => format!("it is superseded by {}", new.path),
            None => "it is marked as superseded or retired".into(),
        };
        out.mend(RULE.on(&succession.old.path, message), pruning(pass, succession));
    }
}

fn pruning(pass: &Pass, Succession { old, new, evidence }: &Succession) -> Proposal {
    let rationale = match new {
        Some(new) => format!(
            "{} is superseded by {}, and an agent may still follow it. Its links go to the successor.",
            old.path, new.path
        ),
        None => format!("{} is marked as no longer in force, and an agent may still follow it.", old.path),
    };
    // Outside a wiki, decision records are often kept on purpose once they are superseded.
    let is_sure = new.is_some() && pass.store.kind == KindName::Wiki;
    let successor = new.map(|new| Evidence::on(&new.path, format!("the successor: {}", new.title())));
    Proposal::new(Action::Prune, &[&old.path], &old.text, rationale)
        .editing([Edit::delete(old, new.map(|new| &new.path))])
        .backed(
            if is_sure { Confidence::High } else { Confidence::Low },
            [evidence.clone()].into_iter().chain(successor),
        )
}

fn check_index(pass: &Pass, memory: &Memory, out: &mut Output) {
    let Some(index) = memory.index else { return };
    if memory.listing.is_crowded() {
        return;
    }
    let names = pass.live.names();
    let mut own_lines = entries(index);
    own_lines.retain(|entry| entry.links.len() == 1 && !entry.continued);
    for succession @ Succession { old, new, .. } in &memory.listing.successions {
        let Some(entry) = own_lines.iter().find(|entry| names.leads_to(index, entry.links[0], &old.path)) else {
            continue;
        };
        let Some(new) = new else {
            let message = format!("{} is marked as retired, and is still listed", old.path);
            out.find(RULE.at(index, entry.span.start, message).rated(Severity::Note));
            continue;
        };
        let finding = RULE.at(index, entry.span.start, format!("{} is superseded by {}", old.path, new.path));
        out.mend(finding.about(&old.path).suggesting(&new.path), repointing(&names, index, entry, succession, new));
    }
}

/// Points the index at the successor, which gains a link to the old note if it has none.
fn repointing(
    names: &crate::store::Names,
    index: &Note,
    entry: &Entry,
    succession: &Succession,
    new: &Note,
) -> Proposal {
    let old = succession.old;
    let new_is_listed = index.links().iter().any(|link| names.leads_to(index, link, &new.path));
    let line = if new_is_listed {
        String::new()
    } else {
        let title = new.heading().unwrap_or(new.title());
        index::pointer(title, &new.path, index::separator(index), &new.gist().unwrap_or_default())
    };
    let mut edits = vec![Edit::replace(index, entry.span.clone(), line)];
    if !new.links().iter().any(|link| names.leads_to(new, link, &old.path)) {
        let link = link::markdown(old.title(), &new.path.route_to(&old.path));
        edits.push(Edit::Append { path: new.path.clone(), text: format!("Supersedes {link}.\n") });
    }
    let rationale = format!(
        "The index still points to {}, which {} supersedes. The old note stays, linked from its successor.",
        old.path, new.path
    );
    Proposal::new(Action::Reindex, &[&old.path, &new.path, &index.path], index.at(&entry.span), rationale)
        .editing(edits)
        .backed(Confidence::High, [succession.evidence.clone(), Evidence::quoting(index, &entry.span)])
}
