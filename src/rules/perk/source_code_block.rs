//! Long blocks of source code in a doc. The finding's score is the number of lines, which perk's manifest wants.

use itertools::Itertools;

use super::limits::SHORTEST_COPIED_CODE;
use crate::dream::{Group, Severity};
use crate::kinds::learned::corpus::Doc;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "source-code-block",
    summary: "A doc holds ten or more lines of source code.",
    why: "The copy will drift from the source. A pointer to the file stays true for longer.",
    fix: None,
    example: "A doc has a whole Python function in a code block.",
    stores: Stores::Perk,
    severity: Severity::Note,
    group: Group::Format,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

/// The labels of the code blocks that perk counts as source.
const SOURCE_LANGUAGES: [&str; 11] =
    ["py", "python", "ts", "typescript", "js", "javascript", "tsx", "jsx", "rust", "rs", "go"];

fn check(context: &Context, out: &mut Output) {
    let Some(corpus) = &context.perk else { return };
    out.in_parallel(&corpus.docs, check_doc);
}

fn check_doc(Doc { note, .. }: &Doc, out: &mut Output) {
    for block in note.outline().code_blocks.iter().filter(|block| SOURCE_LANGUAGES.contains(&block.language.as_str())) {
        let lines = lines_between_fences(note.at(&block.span));
        if lines >= SHORTEST_COPIED_CODE {
            let message =
                format!("{lines} lines of {} are copied here, and will drift from the source", block.language);
            out.find(RULE.at(note, block.span.start, message).about(&block.language).scored(lines as f64));
        }
    }
}

/// perk counts no blank lines, and sees only a block with backticks at both ends.
fn lines_between_fences(block: &str) -> usize {
    match block.lines().map(str::trim).filter(|line| !line.is_empty()).collect_vec().as_slice() {
        [first, code @ .., last] if first.starts_with("```") && last.starts_with("```") => code.len(),
        _ => 0,
    }
}
