//! Three ways in which notes that are not alike can still disagree.

use std::sync::LazyLock;

use itertools::Itertools;
use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::{Dispute, MOST_CONFLICTS, Remedy};
use crate::analysis::conflict::{self, Clash, Difference, Passage};
use crate::analysis::loss::Homes;
use crate::dream::{Confidence, Evidence};
use crate::note::fact::{Fact, Form};
use crate::note::outline::holding;
use crate::note::text::{self, pattern};
use crate::note::{Note, plain, word};
use crate::rules::Pass;
use crate::store::Role;

/// A name that more notes than this use is the project's vocabulary, and no sign of one subject.
const RARE: usize = 4;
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

/// Sentences with the same plain words in unlike notes. With a third filling, or no name in common, they are a form.
pub fn same_words<'a>(alike: &[Passage<'a>]) -> Option<Clash<'a>> {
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
pub fn still_taught<'a>(pass: &Pass<'a>) -> Vec<Dispute<'a>> {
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
        // A hook or a description only repeats what its note says.
        .sorted_by_key(|(_, claim)| !claim.fact.is_body() || pass.is_entry(claim.note, &claim.fact.span))
        .unique_by(|(name, _)| *name)
        .take(MOST_CONFLICTS)
        .collect_vec();
    let holders = pass.open.project.holders(&announced.iter().map(|(name, _)| (*name).to_owned()).collect_vec());
    let gone = announced
        .into_iter()
        .zip(holders)
        .filter(|((_, claim), holder)| holder.is_none() || pass.role(&claim.note.path) == Some(Role::Index));
    let dispute = |((name, claim), holder): ((&'a str, Passage<'a>), Option<String>)| {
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
            "{} says that `{name}` is gone, but {} still teach{} it.{}",
            claim.note.path,
            others.iter().map(|other| &other.note.path).join(" and "),
            if others.len() == 1 { "es" } else { "" },
            if holder.is_some() { " The code still has that name." } else { "" }
        );
        let code = match holder {
            Some(file) => Some(Evidence::in_file(&file, None, format!("holds `{name}`"))),
            None => pass.open.project.has_git().then(|| Evidence::said(format!("no tracked code holds `{name}`"))),
        };
        (1..=RARE).contains(&others.len()).then(|| Dispute {
            claim,
            others,
            why,
            confidence: Confidence::Med,
            remedy: Remedy::Mark(format!("(`{name}` no longer exists.)")),
            code,
        })
    };
    gone.collect_vec().into_par_iter().filter_map(dispute).collect()
}

/// A rule in the index, which always loads, that a note corrects where the agent may never look.
pub fn corrected<'a>(pass: &Pass<'a>) -> Vec<Dispute<'a>> {
    let Some((index, _)) = pass.open.kind.load(pass.live) else { return Vec::new() };
    let is_code = |text: &str| text.contains(['`', '_', '/']);
    let has_name = |said: &str| is_code(said) && is_code(&plain(said));
    let rules = index
        .facts()
        .iter()
        .filter(|fact| fact.form == Form::Sentence && fact.words().len() >= 2 && has_name(index.at(&fact.span)))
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
        Some(Dispute {
            claim,
            others: vec![loaded],
            why,
            confidence: Confidence::Low,
            remedy: Remedy::Remove,
            code: None,
        })
    };
    rules.into_iter().filter_map(dispute).collect()
}
