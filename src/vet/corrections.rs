//! Which of the facts that a handed-in proposal takes away it corrects, and which it only drops.
//!
//! A rewrite is meant to lose what was false. A fact counts as corrected only for a reason that the reviewer can see,
//! and either way it stays on the card.

use itertools::Itertools;

use crate::analysis::loss::{Correction, Lost, Weight};
use crate::dream::{Origin, Proposal};
use crate::note::text::plain;
use crate::project::code;
use crate::words::index::RULE;
use crate::words::lessons::ORDER;

/// In characters. A shorter quote may turn up in a sentence by chance.
const SHORTEST_TELLING_QUOTE: usize = 12;

pub fn is_corrected(proposal: &Proposal, lost: &Lost) -> bool {
    if proposal.origin != Origin::HandedIn {
        return false;
    }
    let replacement = lost.correction.as_ref().filter(|correction| !correction.now.is_empty());
    let is_quoted = is_quoted_as_wrong(proposal, lost);
    let is_about_what_is_gone = names_what_is_gone(proposal, &lost.text);
    match (lost.weight, replacement) {
        // One changed word can turn a rule round, so the evidence must be about those very words.
        (Weight::Rule, Some(correction)) => is_backed(proposal, correction),
        (Weight::Rule, None) => is_quoted && is_about_what_is_gone,
        (_, Some(_)) => true,
        // A lesson outlives the code that it was learned on.
        (Weight::Lesson, None) => is_quoted,
        (Weight::OpenItem | Weight::Fact | Weight::Label, None) => is_quoted || is_about_what_is_gone,
    }
}

/// Whether the words that change are a name or a value that the evidence shows, and give no order themselves.
fn is_backed(proposal: &Proposal, Correction { was, now }: &Correction) -> bool {
    if [was, now].iter().any(|words| RULE.is_match(words) || ORDER.is_match(words)) {
        return false;
    }
    let of_code = proposal.evidence.iter().filter(|piece| piece.file.is_some());
    let quotes = of_code.filter_map(|piece| piece.quote.as_deref()).join("\n");
    let mut is_shown = false;
    code::names_in(now, |word| {
        let is_exact = code::is_distinctive(word) || word.contains(|c: char| c.is_ascii_digit());
        is_shown |= is_exact && !code::holds(was, word) && code::holds(&quotes, word);
    });
    is_shown || names_what_is_gone(proposal, was)
}

fn names_what_is_gone(proposal: &Proposal, text: &str) -> bool {
    let absent = proposal.evidence.iter().filter_map(|piece| piece.absent.as_ref());
    absent.chain(&proposal.mends).any(|name| code::holds(text, name))
}

/// Whether the evidence quotes the statement, or a part of it, from its own note.
fn is_quoted_as_wrong(proposal: &Proposal, lost: &Lost) -> bool {
    let statement = plain(&lost.text);
    let of_its_note = proposal.evidence.iter().filter(|piece| piece.path.as_ref() == Some(&lost.path));
    let mut quotes = of_its_note.filter_map(|piece| piece.quote.as_deref()).map(plain);
    quotes.any(|quote| {
        quote.contains(&statement) || (quote.chars().count() >= SHORTEST_TELLING_QUOTE && statement.contains(&quote))
    })
}
