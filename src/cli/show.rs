//! `list`, `show` and `report`.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Exit;
use super::output::{self, Output};
use crate::analysis::secret;
use crate::diff;
use crate::dream::{Action, Dream, Proposal, Refused};
use crate::note::Note;
use crate::note::date::ago;
use crate::note::text::{clip, count, one_line};
use crate::plan::Change;
use crate::review::facets::{Detail, Tone, Topic};
use crate::review::report::{self, Rows};
use crate::review::{self, Inbox, Item, NO_STORE};
use crate::store::Home;
use crate::workspace::OpenStore;

pub fn keys(open: &OpenStore, dream: &Dream, proposal: &Proposal) -> Value {
    json!({
        "id": proposal.id, "dream": dream.id, "store": open.store.root.to_string_lossy(), "kind": open.store.kind, "action": proposal.action,
        "targets": proposal.targets, "confidence": proposal.confidence, "rationale": proposal.rationale, "state": "pending",
        "evidence": proposal.evidence, "stances": proposal.stances, "rule": proposal.origin, "notices": proposal.notices,
        "lowered": proposal.lowered, "status": proposal.class, "author": proposal.author,
    })
}

/// With a saved amendment applied, and the state as it is now.
fn item_keys(item: &Item, outdated: Option<&Refused>) -> Value {
    let (mut keys, amendment) = (keys(&item.loaded.open, &item.waiting.dream, &amended(item)), &item.waiting.amendment);
    keys["state"] = json!(if outdated.is_some() { "outdated" } else { "pending" });
    keys["outdated_because"] = json!(outdated.map(|why| &why.0));
    keys["amended"] = json!(!amendment.is_empty());
    keys["needs_choice"] = json!(item.needs_choice(amendment));
    keys["stranded"] = json!(item.loaded.open.store.home == Home::Stranded);
    keys
}

fn amended(item: &Item) -> Proposal {
    let (proposal, amendment) = (item.proposal().clone(), &item.waiting.amendment);
    Proposal {
        action: amendment.outcome(&proposal),
        rationale: amendment.rationale.clone().unwrap_or(proposal.rationale),
        evidence: item.evidence(),
        ..proposal
    }
}

fn amended_mark(item: &Item) -> &'static str {
    if item.waiting.amendment.is_empty() { "" } else { " [amended]" }
}

pub fn line(proposal: &Proposal) -> String {
    format!(
        "{:<10}  {:<9} {:<4}  {}",
        one_line(&proposal.id),
        proposal.action.to_string(),
        proposal.confidence.to_string(),
        clip(&proposal.rationale, 110)
    )
}

pub fn list(inbox: &Inbox, out: Output) -> Result<Exit> {
    let problems = inbox.all_problems();
    let states: Vec<_> = inbox.items.par_iter().map(|item| (item, item.plan(&item.waiting.amendment).err())).collect();
    let text = || {
        output::problems(&problems[inbox.problems.len()..]);
        let mut lines = Vec::new();
        for (_, states) in &states.iter().chunk_by(|(item, _)| (&item.loaded.open.store.root, &item.waiting.dream.id)) {
            for (at, (item, outdated)) in states.enumerate() {
                let dream = &item.waiting.dream;
                let by = if dream.is_ours() { String::new() } else { format!(" · by {}", dream.generator) };
                lines.extend((at == 0).then(|| {
                    format!(
                        "{} · dream {} · {}{by}",
                        item.loaded.open.store.title(),
                        dream.id,
                        ago(dream.created_at, inbox.clock.now())
                    )
                }));
                lines.push(format!(
                    "  {}{}{}",
                    line(&amended(item)),
                    amended_mark(item),
                    outdated.as_ref().map(|why| format!(" [outdated: {why}]")).unwrap_or_default()
                ));
            }
        }
        if lines.is_empty() {
            vec![
                if inbox.stores.is_empty() {
                    NO_STORE
                } else {
                    "Nothing is waiting. `dreamwalk dream` looks for more."
                }
                .into(),
            ]
        } else {
            lines
        }
    };
    out.either(|| json!({"proposals": states.iter().map(|(item, outdated)| item_keys(item, outdated.as_ref())).collect_vec(), "problems": problems}), text)
}

fn patch(change: &Change) -> String {
    let name = |side: &str, note: &Option<Arc<Note>>| {
        note.as_ref().map_or("/dev/null".into(), |note| format!("{side}/{}", note.path))
    };
    let [before, after] = change.texts().map(secret::mask);
    diff::unified(&before, &after, &name("a", &change.before), &name("b", &change.after))
}

pub fn one(item: &Item, out: Output) -> Result<Exit> {
    let (amendment, proposal) = (&item.waiting.amendment, amended(item));
    let preview = item.preview(amendment);
    let (changes, left_out) =
        preview.plan.as_ref().map_or((&[][..], &[][..]), |plan| (&plan.changes[..], &plan.left_out[..]));
    let choices = item.choices(amendment);
    let json = || {
        let mut keys = item_keys(item, preview.plan.as_ref().err());
        keys["stances"] = json!(proposal.stances.iter().chain(&preview.advice).collect_vec());
        keys["changes"] = changes.iter().map(|change| json!({"path": change.path(), "op": change.op(), "diff": patch(change), "from": change.moved_from()})).collect();
        keys["lost"] = json!(preview.loss.lost);
        keys["load"] = json!(preview.load.map(|(before, after)| json!({"before": before, "after": after})));
        keys["lint"] = json!(preview.lint);
        keys["members"] =
            proposal.members.iter().map(|member| json!({"label": member.label, "targets": member.targets})).collect();
        keys["left_out"] = left_out.iter().map(|(label, why)| json!({"label": label, "reason": why})).collect();
        keys["choices"] = choices
            .iter()
            .map(|choice| json!({"action": choice.action, "keep": choice.keep, "label": choice.label}))
            .collect();
        keys
    };
    let text = || {
        let mut lines = vec![format!(
            "{} {} · {} confidence · {} · dream {}{}",
            proposal.action,
            proposal.id,
            proposal.confidence,
            item.loaded.open.store.title(),
            item.waiting.dream.id,
            amended_mark(item)
        )];
        lines.extend([proposal.rationale.clone(), String::new()]);
        let flags = choices
            .iter()
            .map(|choice| Topic::Other("Amend").says(Tone::Plain, format!("{}: {}", choice.flag(), choice.label)));
        let mut last = None;
        for facet in review::facets(item, &preview, Detail::Full).into_iter().chain(flags) {
            let topic = if last.replace(facet.topic) == last { String::new() } else { facet.topic.to_string() };
            lines.push(format!("{topic:<9} {}", facet.line()));
        }
        lines.extend(
            changes.iter().chain(&preview.stranded).map(|change| format!("\n{}", patch(change).trim_end_matches('\n'))),
        );
        // A conflict's evidence quotes each side already.
        let unshown = if proposal.action == Action::Resolve { Vec::new() } else { item.unshown(&preview) };
        lines.extend(unshown.iter().map(|note| format!("\n=== {}\n{}", note.path, note.text.trim_end())));
        lines
    };
    out.either(json, text)
}

pub fn report(inbox: &Inbox, id: Option<&str>, out: Output) -> Result<Exit> {
    let has_waiting = |dream: &Arc<Dream>| inbox.items.iter().any(|item| Arc::ptr_eq(&item.waiting.dream, dream));
    let dreams = match id {
        Some(id) => vec![inbox.dream(id)?],
        None => inbox.dreams().filter(|(_, dream)| has_waiting(dream)).collect(),
    };
    let reports = dreams
        .into_iter()
        .map(|(loaded, dream)| (&dream.id, report::markdown(inbox, loaded, dream, Rows::Table)))
        .collect_vec();
    let none = reports.is_empty().then(|| {
        format!("Nothing is waiting in {}; name a dream to report on it.", count(inbox.stores.len(), "store"))
    });
    out.either(
        || json!({"reports": reports.iter().map(|(id, markdown)| json!({"dream": id, "markdown": markdown})).collect_vec()}),
        || reports.iter().map(|(_, markdown)| markdown.clone()).chain(none).collect(),
    )
}
