//! Facts that are written in the index itself. They move word for word, or not at all.

use crate::dream::{Finding, Group, Proposal, Severity};
use crate::note::Note;
use crate::note::text::count;
use crate::rules::shared::memory::{Memory, Topic};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "index-inline",
    summary: "The index holds facts, rather than pointers to notes.",
    why: "Only the first 200 lines of the index load, so facts there crowd out pointers. Until the index is three \
        quarters full that does no harm, and the finding is minor. Rules, warnings and open work always stay.",
    fix: Some(
        "Once the index is three quarters full, `extract` moves a few whole topics word for word into notes, and leaves a \
        pointer to each. Records of past work go first, and the map of the project last. Nothing is proposed if the \
        index would still be cut short. An index that git tracks waits until it is nine tenths full, and gives up only \
        records until it is cut short. With `--strict`, every topic moves, however much room there is.",
    ),
    example: "Under \"Valves\", `MEMORY.md` has a table of six valves and their flow rates.",
    stores: Stores::Memory,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::batched(
        Harm::Unloaded,
        2,
        "section",
        "of the index hold facts, which count towards its limit of 200 lines. Each moves word for word into a \
        note of its own and leaves a pointer.",
    ),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { index: Some(index), inline, .. }) = &context.memory else { return };
    for extraction in &inline.extractions {
        let proposal = Proposal { strict: context.pass.options.strict, ..extraction.proposal() };
        out.mend(finding(index, &extraction.topic), proposal);
    }
    for topic in &inline.staying {
        out.find(finding(index, topic).rated(context.pass.severity_of_format()));
    }
}

fn finding(index: &Note, topic: &Topic) -> Finding {
    let lines = count(topic.lines(index), "line");
    RULE.at(index, topic.start(), format!("{lines} of facts under “{}” could be a note", topic.title()))
}
