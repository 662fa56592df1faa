//! Memory notes whose header is TOML. Some other tool may need it that way, so it is never changed to YAML.

use crate::dream::{Group, Severity};
use crate::note::header::Syntax;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "header-toml",
    summary: "A note's header is TOML, between two `+++` lines.",
    why: "Claude Code reads only YAML headers, so it sees no name, description or type. dreamwalk reads the keys, and \
        never puts a second header on top.",
    fix: None,
    example: "`frost.md` came from a Hugo site, and starts with `+++`.",
    stores: Stores::Memory,
    severity: Severity::Note,
    group: Group::Format,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(memory) = &context.memory else { return };
    for note in &memory.notes {
        if let Some(header) = note.header().filter(|header| header.syntax == Syntax::Toml) {
            out.find(RULE.at(note, header.span.start, "its header is TOML, and the agent reads only YAML ones"));
        }
    }
}
