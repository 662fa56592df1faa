//! Text in the index that a note already holds. The note keeps a line in the index, or gains one.

use itertools::Itertools;

use crate::dream::{Action, Confidence, Edit, Evidence, Group, IndexEdit, Proposal, Severity};
use crate::note::Note;
use crate::rules::shared::memory::{HeldText, Memory, STOPS_LOADING};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "index-repeats-note",
    summary: "The index repeats text that one of its notes already holds.",
    why: "The text takes up room in every session, and the two copies will drift apart. Rules and open work stay, and \
        so does a list of which the note holds only a part.",
    fix: Some("`merge` removes the text from the index, and leaves a pointer to the note."),
    example: "Both `MEMORY.md` and `pump.md` say that the pump draws 4 amps when it is cold.",
    stores: Stores::Memory,
    severity: Severity::Warning,
    group: Group::Duplicates,
    ranking: Ranking::single(Harm::Duplicate),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { index: Some(index), inline, .. }) = &context.memory else { return };
    for held in &inline.held {
        let holder = &held.note.path;
        let finding = RULE.at(index, held.items[0].span.start, format!("{holder} already holds this text"));
        out.find(finding.about(holder));
        let saved = held.items.iter().map(|item| item.span.len()).sum();
        out.propose_ranked(RULE.ranking.for_saving(saved), removal(index, held));
    }
}

fn removal(index: &Note, HeldText { note, home, items }: &HeldText) -> Proposal {
    let repeated_text = items.iter().map(|item| index.at(&item.span)).join("");
    let removals = items.iter().map(|item| Edit::replace(index, item.span.clone(), ""));
    let rationale =
        format!("The index repeats text that {} already holds. The pointer to that note is enough.", note.path);
    Proposal::new(Action::Merge, &[&index.path, &note.path], &repeated_text, rationale)
        .labelled(note.path.stem())
        .editing(removals.chain([Edit::expect(note), IndexEdit::List(note.path.clone()).into()]))
        .backed(Confidence::Med, [Evidence::quoting(index, &items[0].span), Evidence::quoting(note, &home.span)])
        .with_notice(STOPS_LOADING)
}
