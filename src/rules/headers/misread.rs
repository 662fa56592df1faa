//! Header values that strict YAML reads differently from how they were meant. Quoting keeps every word.

use itertools::Itertools;

use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::text::clip;
use crate::rules::shared::headers::CheckedHeader;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};
use crate::store::KindName;

pub static RULE: Rule = Rule {
    name: "header-misread",
    summary: "A header has a value that strict YAML refuses or cuts short.",
    why: "An unquoted `: ` makes the whole header invalid, and all from an unquoted ` #` on is dropped without a \
        word.",
    fix: Some(
        "`repair` puts the value in quotes. In memory, that is cosmetic unless some description loses most of its words.",
    ),
    example: "`description: Fixed in PR #12` is read as \"Fixed in PR\".",
    stores: Stores::WithHeaders,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::batched(
        Harm::Unloaded,
        2,
        "header",
        "hold a value that strict YAML refuses or cuts short, and agents choose notes by their headers. Quoting it keeps every word.",
    ),
    check,
};

fn check(context: &Context, out: &mut Output) {
    // Once one description is worth a proposal, those that only lose their tail cost the reviewer nothing more.
    let any_loses_most = context.headers.iter().any(loses_most_of_a_value);
    for CheckedHeader { note, need_quotes, .. } in &context.headers {
        let Some(first) = need_quotes.first() else { continue };
        let keys = need_quotes.iter().map(|field| format!("`{}`", field.key)).join(" and ");
        let message = format!("strict YAML refuses or cuts short the unquoted {keys}");
        let values = need_quotes.iter().map(|field| note.at(&field.raw)).join("\n");
        let cut_short = need_quotes.iter().find(|field| field.is_cut_short(&note.text));
        let rationale = match cut_short {
            Some(field) => {
                format!(
                    "In {}, YAML drops part of the `{}`, and agents choose notes by their headers. Quoting keeps every word.",
                    note.path, field.key
                )
            }
            None => format!("In {}, {message}. Quoting keeps every word.", note.path),
        };
        let quote = format!("{}: {}", first.key, clip(note.at(&first.raw), 160));
        let proposal = Proposal::new(Action::Repair, &[&note.path], &values, rationale)
            .editing(need_quotes.iter().map(|field| Edit::set_field(note, &field.key, &field.value, field.placement())))
            .backed(Confidence::High, [Evidence::at(note, first.raw.start, quote)]);
        out.find(RULE.at(note, first.raw.start, message));
        // Quotes would make the slip last.
        if need_quotes.iter().any(|field| field.swallows_a_key(&note.text)) {
            continue;
        }
        // Claude Code forgives what strict YAML refuses, and the tools that read other stores do not.
        let matters = context.pass.store.kind != KindName::Memory || (cut_short.is_some() && any_loses_most);
        out.propose_ranked(if matters { RULE.ranking } else { Ranking::COSMETIC }, proposal);
    }
}

/// A description that only loses its tail still says what its note is about. No note is recalled by its name.
fn loses_most_of_a_value(CheckedHeader { note, need_quotes, .. }: &CheckedHeader) -> bool {
    let mut cut_short = need_quotes.iter().filter(|field| field.key != "name" && field.is_cut_short(&note.text));
    cut_short.any(|field| field.value.find(" #").is_none_or(|kept| kept * 2 < field.value.len()))
}
