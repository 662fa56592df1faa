//! Passages that cannot both be true. The reviewer chooses; nothing is merged.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::repeats::{Table, own_line};
use crate::dream::{Action, Choice, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::evidence::conflict::{self, Clash, Difference, Passage};
use crate::evidence::loss::Homes;
use crate::kinds::request::{Answer, Request, Ruling, Task};
use crate::kinds::{Harvest, Pass, successor_of};
use crate::note::entry::entry_at;
use crate::note::fact::{Fact, Form};
use crate::note::outline::holding;
use crate::note::text::{self, Span, clip, pattern};
use crate::note::{Note, word};
use crate::store::Role;

/// A name that more notes than this use is the project's vocabulary, and no sign of one subject.
const RARE: usize = 4;
const MOST_CONFLICTS: usize = 300;

static CONFLICT: Rule = Rule::new("conflict", Severity::Warning, Harm::Wrong, Group::Stale);

const NAME: &str = r"[A-Za-z]*[a-z][A-Z][A-Za-z0-9]+|[a-z][a-z0-9]*(?:_[a-z0-9]+)+";
static GONE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?-u)\b({NAME})(?:\(\)|\.\w{{1,4}})?[`*]* (?:class |module |function |type |helper )?\(?\**(?:(?:was|were|has been|is|is now) \**(?i:deleted|removed|gone|retired)|DELETED|REMOVED|no longer exists)\b|\b(?:[Dd]eleted|[Rr]emoved) (?:the )?(?:old )?`({NAME})`(?:[.,;:]| class| module| in | on |$)"
    ))
});
/// Far quicker to look for than `GONE`, which always holds one of these.
static GONE_HINT: LazyLock<Regex> = LazyLock::new(|| pattern("eleted|emoved| gone|retired|no longer|DELETED|REMOVED"));
static HISTORY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:deleted?|removed?|gone|retired|no longer|replaced?|renamed|former|old|legacy|deprecated|was|were|eliminated?|instead of)\b",
    )
});
static CORRECTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:correction|(?:is|was|turned out) (?:now )?(?:wrong|incorrect|outdated|obsolete)|no longer (?:true|applies|needed|required|works|necessary)|contrary to|supersedes the|overrides the)\b",
    )
});

/// One side's passage against those of one or more other notes.
struct Dispute<'a> {
    claim: Passage<'a>,
    others: Vec<Passage<'a>>,
    why: String,
    confidence: Confidence,
    /// What the other notes get if the claim wins.
    remedy: Remedy,
}

enum Remedy {
    /// The winner's sentence takes the place of the loser's.
    Swap,
    Remove,
    Mark(String),
}

pub fn audit<'a>(pass: &'a Pass<'a>, table: &Table<'a>, mut clashes: Vec<Clash<'a>>, harvest: &mut Harvest<'a>) {
    clashes.extend(table.alike().filter_map(|alike| same_words(&alike)));
    let close = clashes.into_iter().map(|Clash { a, b, difference }| Dispute {
        why: format!("{} and {} say the same thing but for {difference}.", a.note.path, b.note.path),
        confidence: if difference == Difference::Word { Confidence::Low } else { Confidence::Med },
        claim: a,
        others: vec![b],
        remedy: Remedy::Swap,
    });
    let is_settled = |note: &Note| {
        ["status", "superseded_by"].iter().any(|key| note.field(key).is_some())
            && successor_of(pass.live, &note.path).is_some()
    };
    let disputes = close
        .chain(still_taught(pass))
        .chain(corrected(pass))
        .unique_by(|dispute| dispute.sides().map(|side| &side.note.path).sorted().collect_vec());
    let disputes = disputes
        .take(MOST_CONFLICTS)
        .filter(|dispute| !dispute.sides().any(|side| is_settled(side.note)))
        .collect_vec();
    let dates = pass.written(&disputes.iter().flat_map(Dispute::sides).map(|side| side.note).collect_vec());
    for dispute in disputes {
        let quote = |side: &Passage| {
            let date = dates.get(&side.note.path).map(|date| format!(" ({date})")).unwrap_or_default();
            Evidence::at(side.note, side.fact.span.start, format!("“{}”{date}", clip(side.text(), 240)))
        };
        let proposal = dispute.proposal(pass).backed(dispute.confidence, dispute.sides().map(quote));
        if pass.has_model {
            let (offline, notes) = (proposal.clone(), dispute.sides().map(|side| side.note).collect());
            let brief = dispute.sides().map(|side| format!("{}: {}", side.note.path, side.text())).join("\n");
            let build = move |answer: &Answer| {
                (answer.ruling == Ruling::Conflict)
                    .then(|| Proposal { rationale: answer.rationale.clone(), ..offline.clone() })
            };
            harvest.requests.push(Request {
                task: Task::Conflict,
                rule: &CONFLICT,
                notes,
                brief,
                replaces: Some(proposal.id.clone()),
                build: Box::new(build),
            });
        }
        harvest.mend(
            CONFLICT
                .at(dispute.claim.note, dispute.claim.fact.span.start, &dispute.why)
                .about(&dispute.others[0].note.path),
            proposal,
        );
    }
}

/// Sentences with the same plain words in unlike notes. With a third filling, or no name in common, they are a form.
fn same_words<'a>(alike: &[Passage<'a>]) -> Option<Clash<'a>> {
    let [a, b] = *alike
        .iter()
        .unique_by(|passage| (passage.fact.values(), passage.fact.numbers(), passage.fact.negated()))
        .take(3)
        .collect_vec()
    else {
        return None;
    };
    let is_specific =
        (word::shared(a.fact.values(), b.fact.values()) > 0 && a.fact.words().len() >= 3) || a.fact.words().len() >= 5;
    let says_both = alike.iter().map(|passage| &passage.note.path).duplicates().next().is_some();
    conflict::compare(*a, *b).filter(|clash| {
        is_specific && !says_both && matches!(clash.difference, Difference::Negation | Difference::Number)
    })
}

fn passage_at(note: &Note, offset: usize) -> Option<Passage<'_>> {
    holding(note.facts(), |fact| &fact.span, offset).map(|fact| Passage { note, fact })
}

/// One passage says that something was deleted, and other notes still teach it.
fn still_taught<'a>(pass: &Pass<'a>) -> Vec<Dispute<'a>> {
    let notes = pass.notes(&[Role::Note, Role::Index]);
    let announce = |note: &&'a Note| {
        let has_hint = GONE_HINT.is_match(&note.text);
        let found = has_hint
            .then(|| GONE.captures_iter(&note.text))
            .into_iter()
            .flatten()
            .filter_map(|found| found.get(1).or(found.get(2)));
        found.filter_map(|name| Some((name.as_str(), passage_at(note, name.start())?))).collect_vec()
    };
    let announced: Vec<_> = notes.par_iter().flat_map_iter(announce).collect();
    let announced = announced
        .into_iter()
        .filter(|(_, claim)| claim.fact.form != Form::Code)
        .unique_by(|(name, _)| *name)
        .take(MOST_CONFLICTS)
        .collect_vec();
    let holders = pass.open.project.holders(&announced.iter().map(|(name, _)| (*name).to_owned()).collect_vec());
    let gone = announced
        .into_iter()
        .zip(holders)
        .filter(|((_, claim), holder)| holder.is_none() || pass.role(&claim.note.path) == Some(Role::Index));
    let dispute = |(name, claim): (&'a str, Passage<'a>)| {
        let is_word = |note: &Note, at: usize| {
            let in_name = |c: char| c.is_alphanumeric() || c == '_';
            !note.text[..at].ends_with(in_name) && !note.text[at + name.len()..].starts_with(in_name)
        };
        let teaches = |note: &&'a Note| {
            let mentions = note
                .text
                .match_indices(name)
                .filter(|(at, _)| is_word(note, *at))
                .filter_map(|(at, _)| passage_at(note, at))
                .collect_vec();
            let is_history = |passage: &Passage| {
                HISTORY.is_match(passage.text())
                    || note.outline().above(passage.fact.span.start).any(|heading| HISTORY.is_match(&heading.title))
            };
            mentions
                .iter()
                .find(|passage| passage.fact.form == Form::Sentence)
                .copied()
                .filter(|_| !mentions.iter().any(is_history))
        };
        let others =
            notes.iter().filter(|note| note.path != claim.note.path).filter_map(teaches).take(RARE + 1).collect_vec();
        let why = format!(
            "{} says that `{name}` is gone, but {} still teach{} it.",
            claim.note.path,
            others.iter().map(|other| &other.note.path).join(" and "),
            if others.len() == 1 { "es" } else { "" }
        );
        (1..=RARE).contains(&others.len()).then(|| Dispute {
            claim,
            others,
            why,
            confidence: Confidence::Med,
            remedy: Remedy::Mark(format!("(`{name}` no longer exists.)")),
        })
    };
    gone.map(|(announcement, _)| announcement).collect_vec().into_par_iter().filter_map(dispute).collect()
}

/// A rule in the index, which always loads, that a note corrects where the agent may never look.
fn corrected<'a>(pass: &Pass<'a>) -> Vec<Dispute<'a>> {
    let Some((index, _)) = pass.open.kind.load(pass.live) else { return Vec::new() };
    let has_name = |fact: &Fact| {
        let said = crate::note::plain(index.at(&fact.span));
        said.contains(['`', '_', '/'])
    };
    let rules = index
        .facts()
        .iter()
        .filter(|fact| fact.form == Form::Sentence && fact.words().len() >= 2 && has_name(fact))
        .take(2000)
        .collect_vec();
    let file_names =
        index.links().iter().filter_map(|link| index.at(&link.target).rsplit('/').next()).map(word::term).collect_vec();
    let mut uses: FxHashMap<_, Vec<Passage>> =
        rules.iter().flat_map(|rule| rule.values()).map(|value| (*value, Vec::new())).collect();
    file_names.iter().for_each(|name| drop(uses.remove(name)));
    for note in pass.notes(&[Role::Note, Role::Log]) {
        for fact in note.facts().iter().filter(|fact| fact.form == Form::Sentence) {
            fact.values()
                .iter()
                .for_each(|value| uses.get_mut(value).into_iter().for_each(|uses| uses.push(Passage { note, fact })));
        }
    }
    uses.retain(|_, uses| uses.iter().map(|passage| &passage.note.path).dedup().count() <= RARE);
    let dispute = |rule: &'a Fact| {
        let loaded = Passage { note: index, fact: rule };
        let contradicts = |other: &&Passage| {
            let common = word::shared(rule.words(), other.fact.words());
            let names = rule.values().iter().filter(|value| other.fact.has(value)).collect_vec();
            let is_close = common >= 2
                && common * 2 >= rule.words().len().min(other.fact.words().len())
                && names.len() * 2 >= rule.values().len();
            let says_so = CORRECTS.is_match(other.text()) && !CORRECTS.is_match(loaded.text()) && common >= 1;
            let is_opposite = is_close && rule.opposes(other.fact);
            says_so || (is_opposite && Homes::of([other.note]).find(rule, 0.6).is_none())
        };
        let line = text::whole_lines(&index.text, rule.span.clone());
        let is_its_own = |other: &&Passage| index.at(&line).contains(other.note.path.file_name());
        let claim = *rule
            .values()
            .iter()
            .filter_map(|value| uses.get(value))
            .flatten()
            .filter(|other| !is_its_own(other))
            .find(contradicts)?;
        let why = format!(
            "{} seems to correct a line of {}. The index always loads, and the note may not.",
            claim.note.path, index.path
        );
        Some(Dispute { claim, others: vec![loaded], why, confidence: Confidence::Low, remedy: Remedy::Remove })
    };
    rules.into_iter().filter_map(dispute).collect()
}

impl<'a> Dispute<'a> {
    fn sides(&self) -> impl Iterator<Item = &Passage<'a>> {
        [&self.claim].into_iter().chain(&self.others)
    }

    fn proposal(&self, pass: &Pass) -> Proposal {
        let targets = self.sides().map(|side| &side.note.path).collect_vec();
        // Replacing a passage with itself outdates the proposal if the passage changes.
        let guards = self.sides().map(|side| Edit::replace(side.note, side.fact.span.clone(), side.text()));
        let mut proposal =
            Proposal::new(Action::Resolve, &targets, &self.sides().map(Passage::text).join("\0"), &self.why)
                .editing(guards);
        let mut wins = BTreeMap::new();
        wins.insert(
            0,
            (
                &self.claim,
                self.others.iter().map(|other| overruled(pass, other, &self.claim, &self.remedy)).collect_vec(),
            ),
        );
        let back = if matches!(self.remedy, Remedy::Swap) { &Remedy::Swap } else { &Remedy::Remove };
        wins.extend(
            self.others
                .iter()
                .enumerate()
                .map(|(at, other)| (at + 1, (other, vec![overruled(pass, &self.claim, other, back)]))),
        );
        for (winner, edits) in wins.into_values() {
            proposal = proposal.or(Choice {
                keep: Some(winner.note.path.clone()),
                ..Choice::new(Action::Resolve, format!("{} is right", winner.note.path), edits)
            });
        }
        proposal
    }
}

/// What becomes of the losing passage. A note that then has nothing of its own goes.
fn overruled(pass: &Pass, loser: &Passage, winner: &Passage, remedy: &Remedy) -> Edit {
    let (note, homes) = (loser.note, Homes::of([winner.note]));
    let is_note = |passage: &Passage| pass.role(&passage.note.path) == Some(Role::Note);
    let mut rest = note.facts().iter().filter(|fact| fact.span != loser.fact.span && fact.is_body());
    let hook = |passage: &Passage| -> Span {
        let entry = entry_at(passage.note, text::whole_lines(&passage.note.text, passage.fact.span.clone()))
            .filter(|_| !is_note(passage));
        let start = entry.map_or(0, |entry| {
            entry.span.start + passage.note.at(&entry.span).trim_end().len() - entry.hook(passage.note).len()
        });
        start.clamp(passage.fact.span.start, passage.fact.span.end)..passage.fact.span.end
    };
    match remedy {
        Remedy::Mark(remark) => Edit::replace(note, loser.fact.span.clone(), format!("{} {remark}", loser.text())),
        _ if is_note(loser) && is_note(winner) && rest.all(|fact| homes.find(fact, 1.0).is_some()) => {
            Edit::delete(note, Some(&winner.note.path))
        }
        Remedy::Swap => Edit::replace(note, hook(loser), winner.note.at(&hook(winner))),
        Remedy::Remove => Edit::replace(
            note,
            own_line(*loser).filter(|line| note.links_in(line).is_empty()).unwrap_or_else(|| hook(loser)),
            "",
        ),
    }
}

/// A conflict that a model saw between two whole notes.
pub fn between_notes(a: &Note, b: &Note, rationale: &str) -> Proposal {
    let wins = |winner: &Note, loser: &Note| Choice {
        keep: Some(winner.path.clone()),
        ..Choice::new(
            Action::Resolve,
            format!("{} is right; delete {}", winner.path, loser.path),
            vec![Edit::expect(winner), Edit::delete(loser, Some(&winner.path))],
        )
    };
    let proposal = Proposal::new(Action::Resolve, &[&a.path, &b.path], &format!("{}{}", a.text, b.text), rationale);
    proposal.editing([Edit::expect(a), Edit::expect(b)]).or(wins(a, b)).or(wins(b, a))
}
