//! Sentences that the project's instructions already give the agent.
//!
//! A repeat in a note costs little, so only a whole note or a line of the index is proposed for removal.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::analysis::conflict::Passage;
use crate::analysis::contrast::{self, Wording};
use crate::analysis::loss::Homes;
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::fact::Form;
use crate::note::outline::list_marker;
use crate::note::text::{self, Span, clip, count};
use crate::note::{Note, NotePath};
use crate::rules::shared::removal;
use crate::rules::shared::sentences::own_line;
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};
use crate::store::Role;
use crate::words::index::RULE_HEADING;

pub static RULE: Rule = Rule {
    name: "repeats-instructions",
    summary: "A note repeats what `CLAUDE.md`, `AGENTS.md` or another file that always loads says.",
    why: "The agent is given those files in every session anyway. A repeat has a fix, and is a warning, only if \
        it is word for word.",
    fix: Some("`revise` removes the line from an index that loads, and `prune` deletes a note that says nothing else."),
    example: "Both `AGENTS.md` and `MEMORY.md` say \"Run the linter before every commit\".",
    stores: Stores::WithFacts,
    severity: Severity::Note,
    group: Group::Duplicates,
    ranking: Ranking::single(Harm::Duplicate),
    check,
};

/// In terms. Shorter sentences repeat by chance.
const SMALLEST_REPEAT: usize = 4;
/// Enough of the repeats to show the reviewer. The diff has them all.
const MOST_QUOTED: usize = 3;

/// A sentence of a note, and where the instructions say it.
struct Echo<'a> {
    sentence: Passage<'a>,
    instruction: Passage<'a>,
}

impl Echo<'_> {
    /// A sentence with the same terms may still have a word more, which turns it round.
    fn is_word_for_word(&self) -> bool {
        words_of(self.sentence) == words_of(self.instruction)
    }
}

fn words_of(Passage { note, fact }: Passage) -> Wording {
    Wording::of_fact(note, fact).without_articles()
}

fn check(context: &Context, out: &mut Output) {
    let pass = context.pass;
    if pass.instructions.is_empty() {
        return;
    }
    let instructions = Homes::of(pass.instructions);
    out.in_parallel(&pass.notes(&[Role::Note, Role::Index]), |note, out| check_note(pass, note, &instructions, out));
}

fn check_note(pass: &Pass, note: &Note, instructions: &Homes, out: &mut Output) {
    let echoes = echoes_in(note, instructions);
    let Some(Echo { sentence, instruction }) = echoes.first() else { return };
    let file = &instruction.note.path;
    let message = format!(
        "{} also in {file}:{}, such as “{}”",
        count(echoes.iter().filter(|echo| echo.instruction.note.path == *file).count(), "sentence"),
        instruction.note.line_of(instruction.fact.span.start),
        clip(sentence.text(), 80)
    );
    let finding = RULE.at(note, sentence.fact.span.start, message).about(file);
    let fix = if pass.is(note, Role::Index) {
        removal_of_lines(pass, note, file, &echoes)
    } else if note.facts().iter().all(|fact| !fact.is_body() || instructions.may_hold(fact)) {
        pruning(note, file, pass.instructions).map(|proposal| (RULE.ranking, proposal))
    } else {
        None
    };
    let Some((ranking, proposal)) = fix else { return out.find(finding) };
    let evidence = echoes.iter().take(MOST_QUOTED).flat_map(quotes);
    out.find(finding.rated(Severity::Warning));
    out.propose_ranked(ranking, proposal.backed(Confidence::Med, evidence));
}

fn echoes_in<'a>(note: &'a Note, instructions: &Homes<'a>) -> Vec<Echo<'a>> {
    let mut echoes = Vec::new();
    for fact in note.facts().iter().filter(|fact| fact.form == Form::Sentence && fact.size() >= SMALLEST_REPEAT) {
        if instructions.may_hold(fact)
            && let Some((file, home)) = instructions.find(fact, 1.0)
        {
            echoes.push(Echo { sentence: Passage { note, fact }, instruction: Passage { note: file, fact: home } });
        }
    }
    echoes
}

fn quotes(Echo { sentence, instruction }: &Echo) -> [Evidence; 2] {
    let file = instruction.note;
    let line = file.line_of(instruction.fact.span.start);
    [
        Evidence::quoting(sentence.note, &sentence.fact.span),
        Evidence::in_file(file.path.as_str(), Some(line), format!("“{}”", clip(instruction.text(), 240))),
    ]
}

fn removal_of_lines(pass: &Pass, index: &Note, file: &NotePath, echoes: &[Echo]) -> Option<(Ranking, Proposal)> {
    let own_lines = echoes.iter().filter(|echo| echo.is_word_for_word()).filter_map(|echo| own_line(echo.sentence));
    let lines = own_lines.filter(|line| index.links_in(line).is_empty()).collect_vec();
    let lines = lines.iter().filter(|line| !leaves_a_gap_in_a_list(index, line, &lines)).cloned().collect_vec();
    if lines.is_empty() || pass.loaded_index.is_none() {
        return None;
    }
    let them = if lines.len() == 1 { "it" } else { "them" };
    let rationale =
        format!("{} repeats {} of {file}, so the agent is given {them} twice.", index.path, count(lines.len(), "line"));
    let removed_text = lines.iter().map(|line| index.at(line)).join("");
    let edits = removal::of_lines(index, &lines).into_iter().map(|span| Edit::replace(index, span, ""));
    let proposal = Proposal::new(Action::Revise, &[&index.path], &removed_text, rationale).editing(edits);
    Some((RULE.ranking.for_saving(removed_text.len()), proposal))
}

/// A rule stands alone. The items of any other list belong together, and without some the rest would pass for all.
fn leaves_a_gap_in_a_list(index: &Note, line: &Span, leaving: &[Span]) -> bool {
    let Some(section) = index.outline().section_at(line.start) else { return false };
    let lines = text::lines(&index.text).filter(|(span, _)| section.content().contains(&span.start));
    let mut items = lines.filter(|(span, written)| list_marker(written).is_some() && index.links_in(span).is_empty());
    let is_of_rules = RULE_HEADING.is_match(&section.title);
    !is_of_rules && items.any(|(span, _)| !leaving.contains(&span))
}

fn pruning(note: &Note, file: &NotePath, instructions: &[Note]) -> Option<Proposal> {
    let said: FxHashSet<_> = contrast::wordings(instructions).iter().map(Wording::without_articles).collect();
    if note.facts().iter().any(|fact| fact.is_body() && !said.contains(&words_of(Passage { note, fact }))) {
        return None;
    }
    let rationale = format!("{} only repeats {file}, which the agent is given anyway.", note.path);
    Some(Proposal::new(Action::Prune, &[&note.path], &note.text, rationale).editing([Edit::delete(note, None)]))
}
