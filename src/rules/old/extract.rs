//! Text that lives in the index instead of a note.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::analysis::citation::symbols_in;
use crate::analysis::loss::Homes;
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Harm, IndexEdit, Proposal, Rule, Severity};
use crate::kinds::memory::dialect::Dialect;
use crate::kinds::memory::items::{Item, items};
use crate::kinds::memory::{index, load};
use crate::note::fact::Fact;
use crate::note::outline::list_marker;
use crate::note::text::{self, Span, count, pattern};
use crate::note::{Hash, Note, NotePath, date, plain};
use crate::rules::{Harvest, Pass};
use crate::store::Role;

/// In bytes.
const SHORT: usize = 300;
const STOPS_LOADING: &str =
    "This text stops loading when a session starts; the agent reads it when it follows the pointer.";
const MOVE_OUT: &str = "of the index hold facts rather than pointers. Each moves word for word into a note of its own and leaves a pointer.";

static INLINE: Rule =
    Rule::new("index-inline", Severity::Warning, Harm::Untidy, Group::Format).batched(5, "section", MOVE_OUT);
static CROWDING: Rule =
    Rule::new("index-inline", Severity::Warning, Harm::Unloaded, Group::Format).batched(3, "section", MOVE_OUT);
static STANDING: Rule = Rule::new("index-rule", Severity::Note, Harm::Untidy, Group::Format);
static HELD: Rule = Rule::new("index-repeats-note", Severity::Warning, Harm::Duplicate, Group::Duplicates);

static RULE_HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?-u:\b(?:rules?|preferences?|prefs|feedback|mandat\w+|always|never|critical|important|principles?|polic(?:y|ies)|working (?:style|agreements?)|user profile|about the user|kural\w*|tercih\w*)\b)|ルール|方針|好み|规则|偏好",
    )
});
static RULE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u:^[\s*_>0-9.+-]*(?:(?:\*\*)?[\w ]{1,30}:[\s*]+)?(?:always|never|do not|don't|prefer|avoid|must|important|ask before)\b|\b(?:user|owner) (?:prefers|wants|likes|dislikes|expects)\b)|(?-u:\b(?:NEVER|ALWAYS|DO NOT)\b)|必ず|禁止|\*\*(?i:always|never|her zaman|asla)\*\*",
    )
});

impl Item {
    fn is_rule(&self, top: &Note) -> bool {
        let mut headings = top.outline().above(self.span.start).filter(|heading| heading.level > 1);
        headings.any(|heading| RULE_HEADING.is_match(&heading.title)) || RULE.is_match(top.at(&self.span))
    }

    /// A short item on the same code as a rule beside it, which would not be understood alone.
    fn explains(&self, rules: &[Self], top: &Note) -> bool {
        let names = |item: &Self| symbols_in(top, &item.span);
        let mut beside = rules.iter().filter(|rule| rule.section == self.section);
        self.span.len() <= SHORT && beside.any(|rule| names(rule).iter().any(|name| names(self).contains(name)))
    }

    /// A line of prose that only introduces or signposts.
    fn is_caption(&self, top: &Note) -> bool {
        let written = top.at(&self.span);
        let is_prose = list_marker(written).is_none() && !written.starts_with(['|', '`']);
        let is_preamble = top.outline().above(self.span.start).all(|heading| heading.level == 1);
        let has_values = self.facts(top).iter().any(|fact| !fact.values().is_empty() || !fact.numbers().is_empty());
        let signposts =
            !top.links_in(&self.span).is_empty() || written.contains("](") || written.starts_with(['_', '(', '>']);
        let is_short = |most| written.chars().count() <= most;
        let size: usize = self.facts(top).iter().map(Fact::size).sum();
        size < 3
            || (signposts && is_short(200))
            || (is_prose && is_preamble && is_short(400) && (signposts || !has_values))
    }
}

/// Gives the items that its proposals would take out of the index.
pub fn audit(pass: &Pass, dialect: &Dialect, harvest: &mut Harvest) -> Vec<Hash> {
    let Some(top) = index::top(pass.live) else { return Vec::new() };
    let (rules, items): (Vec<_>, Vec<_>) = items(top).into_iter().partition(|item| item.is_rule(top));
    if let Some(first) = rules.first() {
        let message =
            format!("{} here; they stay, since they only work when loaded", count(rules.len(), "standing rule"));
        harvest.find(STANDING.at(top, first.span.start, message));
    }
    let items = take_held(pass, top, items.into_iter().filter(|item| !item.explains(&rules, top)).collect(), harvest);
    let rule = if load::measure(top).fullness() >= 0.9 { &CROWDING } else { &INLINE };
    let sections = items.into_iter().chunk_by(|item| item.section);
    let sections = sections
        .into_iter()
        .map(|(_, items)| items.collect_vec())
        .filter(|items| !items.iter().all(|item| item.is_caption(top)) && !is_overview(top, items));
    let mut taken = pass.live.clone();
    let closed = pass.open.ledger.declined().closed;
    let mut leaving = Vec::new();
    for items in sections
        .collect_vec()
        .into_iter()
        .sorted_by_key(|items| Reverse(items.iter().map(|item| item.span.len()).sum::<usize>()))
    {
        let runs = runs(top, &items);
        let moved = runs.iter().map(|run| text::append_lines(top.at(run), "")).join(text::line_end(&top.text));
        let heading = top.outline().section_at(runs[0].start);
        let gist =
            Note::new(top.path.clone(), moved.as_str()).gist().unwrap_or_else(|| plain(&moved.replace('|', " ")));
        let title = heading.map_or_else(|| text::clip(&gist, 50), |heading| plain(&heading.title));
        let path = taken.free_path(&file_name(&title));
        taken.put(&path, "");

        let hook = hook(&moved, &gist);
        let kind = if date::all_in(&moved).next().is_some() { "project" } else { "reference" };
        let note = text::with_line_ends_of(&top.text, &dialect.new_note(&path, &title, &text::clip(&hook, 150), kind))
            + &moved;
        let pointer = index::pointer(&title, &path, index::separator(top), &hook);
        let lines = count(moved.lines().count(), "line");
        let finding = rule.at(top, runs[0].start, format!("{lines} of facts under “{title}” could be a note"));
        if moved.lines().count() == 1 && moved.len() <= pointer.len() {
            // Its pointer would say the same, at greater length.
            harvest.find(finding.rated(Severity::Note));
            continue;
        }
        let replacements = runs
            .iter()
            .enumerate()
            .map(|(at, run)| Edit::replace(top, run.clone(), if at == 0 { pointer.as_str() } else { "" }));
        let rationale = format!(
            "The index holds {lines} of facts on “{title}”. They move word for word into {path} and leave a pointer."
        );
        let proposal = Proposal::new(Action::Extract, &[&top.path], &moved, rationale)
            .labelled(path.stem())
            .editing([Edit::Create { path, text: note }].into_iter().chain(replacements))
            .backed(Confidence::Med, [Evidence::at(top, runs[0].start, format!("{lines} of text under “{title}”"))])
            .warning(STOPS_LOADING);
        if !closed.contains(proposal.id.as_str()) {
            leaving.extend(items.iter().map(|item| item.hash(top)));
        }
        harvest.mend(finding, proposal);
    }
    leaving
}

/// A few lines on what the project is, which every session needs.
fn is_overview(top: &Note, items: &[Item]) -> bool {
    static OVERVIEW: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^(?:project )?overview$|^about (?:this|the) project$"));
    let heading = top.outline().above(items[0].span.start).next();
    items.iter().map(|item| item.span.len()).sum::<usize>() <= SHORT
        && heading.is_some_and(|heading| OVERVIEW.is_match(&heading.title))
}

/// Neighbouring items as one span.
fn runs(top: &Note, items: &[Item]) -> Vec<Span> {
    let spans = items.iter().map(|item| item.span.clone());
    spans
        .coalesce(|a, b| if top.text[a.end..b.start].trim().is_empty() { Ok(a.start..b.end) } else { Err((a, b)) })
        .collect()
}

/// Without the date, which would make the note a log.
fn file_name(title: &str) -> NotePath {
    static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]{4}[-_/.][0-9]{1,2}[-_/.][0-9]{1,2}"));
    let slug = text::slug(&DATE.replace_all(title, ""));
    NotePath::known(&format!("{}.md", if slug.is_empty() || slug == "memory" { "notes" } else { &slug }))
}

/// The bold labels of a list, or a table's columns, say more about what is inside than its first sentence.
fn hook(moved: &str, gist: &str) -> String {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[-*+] \*\*([^*\n]{2,60})\*\*"));
    let labels = LABEL.captures_iter(moved).map(|found| found[1].trim_end_matches([':', '.']).to_owned()).collect_vec();
    match moved.lines().next().filter(|first| first.starts_with('|')) {
        Some(head) => format!("Table of {}", head.split('|').map(str::trim).filter(|cell| !cell.is_empty()).join(", ")),
        None if labels.len() >= 2 => labels.join(", "),
        None => gist.to_owned(),
    }
}

/// Proposes to drop the items that a note already holds, and gives back the rest.
fn take_held(pass: &Pass, top: &Note, items: Vec<Item>, harvest: &mut Harvest) -> Vec<Item> {
    if items.iter().all(|item| item.is_caption(top)) {
        return items;
    }
    let homes = Homes::of(pass.notes(&[Role::Note]));
    let mut held = BTreeMap::<&NotePath, (&Note, Vec<(Item, &Fact)>)>::new();
    let mut rest = Vec::new();
    for item in items {
        let found: Option<Vec<_>> = item.facts(top).iter().map(|fact| homes.find(fact, 1.0)).collect();
        let is_telling =
            item.facts(top).iter().map(Fact::size).sum::<usize>() >= 4 && top.links_in(&item.span).is_empty();
        match found
            .filter(|found| is_telling && found.iter().map(|(note, _)| &note.path).all_equal())
            .and_then(|found| found.first().copied())
        {
            Some((note, fact)) => held.entry(&note.path).or_insert((note, Vec::new())).1.push((item, fact)),
            None => rest.push(item),
        }
    }
    for (note, items) in held.into_values() {
        let (first, home) = &items[0];
        let about = items.iter().map(|(item, _)| top.at(&item.span)).join("");
        let removals = items.iter().map(|(item, _)| Edit::replace(top, item.span.clone(), ""));
        let rationale =
            format!("The index repeats text that {} already holds. The pointer to that note is enough.", note.path);
        let proposal = Proposal::new(Action::Merge, &[&top.path, &note.path], &about, rationale)
            .labelled(note.path.stem())
            .editing(removals.chain([Edit::expect(note), IndexEdit::List(note.path.clone()).into()]))
            .backed(Confidence::High, [Evidence::quoting(top, &first.span), Evidence::quoting(note, &home.span)])
            .warning(STOPS_LOADING);
        harvest.mend(
            HELD.at(top, first.span.start, format!("{} already holds this text", note.path)).about(&note.path),
            proposal,
        );
    }
    rest
}
