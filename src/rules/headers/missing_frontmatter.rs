//! perk docs from which perk reads no title or no cue. A title can be taken from the doc; a cue never is.

use super::repair::set_key;
use crate::dream::{Group, Severity};
use crate::note::Note;
use crate::note::header::Syntax;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "missing-frontmatter",
    summary: "perk reads no `title` or no `read_when` from a doc.",
    why: "Without them, perk's index cannot tell an agent when to read the doc.",
    fix: Some(
        "`repair` takes the title from the doc's heading, or quotes one that is a number. A missing `read_when` is \
        yours to write.",
    ),
    example: "`valves.md` starts with \"# Valves\", and its header has no `title`.",
    stores: Stores::Perk,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::batched(
        Harm::Unloaded,
        2,
        "doc",
        "have no title that perk can read. Each takes its own heading.",
    ),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(corpus) = &context.perk else { return };
    for doc in corpus.docs.iter().filter(|doc| doc.title.is_none() || doc.cue.is_none()) {
        out.find(RULE.at(doc.note, 0, "perk reads no title or no read_when from it"));
        if let Some(title) = title_to_set(doc.note) {
            out.propose(set_key(doc.note, "title", title, "perk reads no title; it can take the doc's own"));
        }
    }
}

fn title_to_set(note: &Note) -> Option<&str> {
    if note.header().is_some_and(|header| header.syntax == Syntax::Toml) {
        return None;
    }
    let Some(title) = note.field("title") else { return note.heading() };
    let yaml = note.header()?.strict(&note.text).ok()?;
    if yaml["title"].is_number() { Some(title) } else { None }
}
