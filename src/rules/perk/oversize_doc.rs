//! Docs that are over perk's size. Where to split one is for its owner to say.

use super::limits::LARGEST_DOC;
use crate::dream::{Group, Severity};
use crate::kinds::learned::corpus::Doc;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "oversize-doc",
    summary: "A doc is larger than 12 KB.",
    why: "An agent pays for all of it each time that it reads the doc.",
    fix: None,
    example: "`valves.md` has grown to 20 KB.",
    stores: Stores::Perk,
    severity: Severity::Note,
    group: Group::Format,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(corpus) = &context.perk else { return };
    for Doc { note, .. } in corpus.docs.iter().filter(|doc| doc.note.text.len() > LARGEST_DOC) {
        let message = format!("it has {} bytes; over {LARGEST_DOC} it is costly to read", note.text.len());
        out.find(RULE.on(&note.path, message));
    }
}
