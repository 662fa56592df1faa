//! A header that is not YAML, for a reason that quoting would not mend. One that needs quotes gets those first.

use itertools::Itertools;

use crate::dream::{Group, Severity};
use crate::note::Note;
use crate::note::header::Header;
use crate::rules::shared::headers::CheckedHeader;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "header-invalid",
    summary: "A header is not valid YAML, and quotes would not mend it.",
    why: "Tools with a strict parser see none of its keys. What the writer meant cannot be told, so it needs mending \
        by hand.",
    fix: None,
    example: "A header has two `type` keys.",
    stores: Stores::WithHeaders,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

fn check(context: &Context, out: &mut Output) {
    out.in_parallel(&context.headers, check_header);
}

fn check_header(CheckedHeader { note, header, need_quotes }: &CheckedHeader, out: &mut Output) {
    if !need_quotes.is_empty() || is_plain(note, header) {
        return;
    }
    if let Err(cause) = header.strict(&note.text) {
        let message = format!("its frontmatter is not valid YAML, and needs mending by hand: {cause}");
        out.find(RULE.at(note, header.span.start, message));
    }
}

/// Whether each line is one distinct field that has already been checked, which spares the slow strict parser.
fn is_plain(note: &Note, header: &Header) -> bool {
    let inner = note.at(&header.inner);
    inner.lines().count() == header.fields.len()
        && !inner.contains('\t')
        && header
            .fields
            .iter()
            .all(|field| !note.at(&field.raw).contains(['[', '{']) || field.is_list_of_words(&note.text))
        && header.fields.iter().map(|field| (&field.key, field.nested)).all_unique()
}
