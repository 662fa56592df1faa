//! `show`: one proposal with its evidence and diffs. The diffs are those that accepting it would apply now.

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};

use super::diffs::{self, facet_lines, unified_diff};
use super::exit::Exit;
use super::output::Output;
use super::proposal;
use crate::dream::{Action, Choice, Member, Proposal};
use crate::plan::Change;
use crate::plan::hunks::Hunk;
use crate::review::facets::{Detail, Facet, Tone, Topic};
use crate::review::{self, Arrival, Inbox, Item, Preview};

/// What both the JSON and the text are made from.
struct Shown<'a> {
    item: &'a Item,
    /// The item's proposal with its saved amendment applied.
    proposal: Proposal,
    preview: Preview,
    choices: Vec<Choice>,
    hunks: Vec<Hunk>,
}

pub fn run(inbox: &Inbox, id: &str, out: Output) -> Result<Exit> {
    let item = inbox.item(id)?;
    let amendment = &item.waiting.amendment;
    let shown = Shown {
        item,
        proposal: proposal::amended(item),
        preview: item.preview(amendment),
        choices: item.choices(amendment),
        hunks: item.hunks(amendment).unwrap_or_default(),
    };
    out.print(|| shown.as_json(), || shown.as_text());
    Ok(Exit::Done)
}

impl Shown<'_> {
    fn as_json(&self) -> Value {
        let preview = &self.preview;
        let left_out = preview.plan.iter().flat_map(|plan| &plan.left_out);
        let mut object = proposal::waiting_as_json(self.item, preview.plan.as_ref().err());
        object["stances"] = json!(self.proposal.stances.iter().chain(&preview.advice).collect_vec());
        object["changes"] = preview.changes().iter().map(change_json).collect();
        if let Some(Arrival { store, plan }) = &preview.arrival {
            let changes = plan.changes.iter().map(change_json).collect_vec();
            object["arrival"] = json!({"store": store.open.store.root.to_string_lossy(), "changes": changes});
        }
        object["lost"] = json!(preview.loss.lost);
        object["corrects"] = json!(preview.corrected_and_dropped(&self.proposal).0);
        object["lost_notes"] = json!(preview.loss.whole_notes);
        object["load"] = json!(preview.load);
        object["stop_loading"] = json!(preview.stop_loading);
        object["lint"] = json!(preview.lint);
        object["members"] = self.proposal.members.iter().map(member_json).collect();
        object["left_out"] = left_out.map(|(label, why)| json!({"label": label, "reason": why})).collect();
        object["hunks"] = diffs::hunks_json(&self.hunks);
        object["choices"] = self.choices.iter().map(choice_json).collect();
        object
    }

    fn as_text(&self) -> Vec<String> {
        let mut lines = vec![self.heading(), self.proposal.rationale.clone(), String::new()];
        let mut facets = review::facets(self.item, &self.preview, Detail::Full);
        facets.extend(diffs::hunk_facets(&self.hunks));
        if self.item.needs_choice(&self.item.waiting.amendment) && self.choices.iter().all(|one| one.keep.is_none()) {
            facets.push(Topic::Other("Amend").says(Tone::Plain, "--edit: write what is true now, in your editor"));
        }
        facets.extend(self.choices.iter().map(choice_facet));
        lines.extend(facet_lines(&facets));
        if let Some(Arrival { store, plan }) = &self.preview.arrival {
            lines.push(format!("\nIn {}:", store.open.store.title()));
            lines.extend(plan.changes.iter().map(|change| unified_diff(change).trim_end_matches('\n').to_owned()));
            lines.push(format!("\nIn {}:", self.item.loaded.open.store.title()));
        }
        for change in self.preview.changes().iter().chain(&self.preview.stranded) {
            lines.push(format!("\n{}", unified_diff(change).trim_end_matches('\n')));
        }
        // The notes of a conflict are not printed whole, because its evidence quotes each side already.
        if self.proposal.action != Action::Resolve {
            for note in self.item.unshown(&self.preview) {
                lines.push(format!("\n=== {}\n{}", note.path, note.text.trim_end()));
            }
        }
        lines
    }

    fn heading(&self) -> String {
        let by = self.item.waiting.dream.author.as_ref().map(|author| format!(" · by {author}")).unwrap_or_default();
        format!(
            "{} {} · {} confidence · {} · dream {}{by}{}",
            self.proposal.action,
            self.proposal.id,
            self.proposal.confidence,
            self.item.loaded.open.store.title(),
            self.item.waiting.dream.id,
            proposal::amended_mark(self.item)
        )
    }
}

fn change_json(change: &Change) -> Value {
    json!({"path": change.path(), "op": change.op(), "diff": unified_diff(change), "from": change.moved_from()})
}

fn member_json(member: &Member) -> Value {
    json!({"label": member.label, "targets": member.targets})
}

fn choice_json(choice: &Choice) -> Value {
    json!({"action": choice.action, "keep": choice.keep, "label": choice.label})
}

/// A choice, with the flag of `amend` that picks it.
fn choice_facet(choice: &Choice) -> Facet {
    Topic::Other("Amend").says(Tone::Plain, format!("{}: {}", choice.flag(), choice.label))
}
