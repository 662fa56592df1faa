//! What is not reported: what the project or a note asks to have ignored, and what no agent reads together.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashMap;
use strum::IntoEnumIterator;

use super::output::Results;
use super::pass::Pass;
use crate::dream::{Finding, Proposal};
use crate::kinds::instructions::layout::Agent;
use crate::note::text::{self, pattern};
use crate::note::{Note, NotePath};
use crate::store::KindName;

const TELLTALE: &str = "dreamwalk:";
static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"<!--\s*dreamwalk:\s*ignore\s+([a-z_, -]+?)\s*-->"));
/// The rules that set two notes side by side.
const ON_PAIRS: [&str; 3] = ["duplicate", "repeated-fact", "conflict"];

/// The lines in which a comment silences some rules.
struct Hush<'a> {
    rules: Vec<&'a str>,
    lines: RangeInclusive<usize>,
    /// Whether it opens the note, and so also silences what is said of the note as a whole.
    is_at_the_top: bool,
}

pub struct Silence<'a> {
    pass: &'a Pass<'a>,
    hushes: FxHashMap<&'a NotePath, Vec<Hush<'a>>>,
    /// Among instruction files, those that one agent loads at the start. Others may differ or repeat by design.
    read_together: Option<Vec<Vec<&'a Note>>>,
}

impl<'a> Silence<'a> {
    pub fn of(pass: &'a Pass<'a>) -> Self {
        let with_comments = pass.live.notes().filter(|note| note.text.contains(TELLTALE));
        let by_agent = || {
            Agent::iter()
                .filter(|agent| *agent != Agent::Copilot)
                .map(|agent| pass.instruction_files().at_start(agent))
                .collect()
        };
        Self {
            pass,
            hushes: with_comments.map(|note| (&note.path, hushes_in(note))).collect(),
            read_together: (pass.store.kind == KindName::Instructions).then(by_agent),
        }
    }

    pub fn covers_rule(&self, rule: &str) -> bool {
        self.pass.store.ignored.rules.iter().any(|ignored| ignored == rule)
    }

    /// Takes out of one rule's results what is not to be said.
    pub fn apply(&self, rule: &str, results: &mut Results) {
        let (silenced, findings) =
            std::mem::take(&mut results.findings).into_iter().partition(|finding| self.covers(finding));
        let silenced: Vec<Finding> = silenced;
        results.findings = findings;
        results.drafts.retain(|draft| !self.covers_fix(rule, &draft.proposal, &silenced));
        results.requests.retain(|(_, request)| {
            silenced.iter().all(|finding| request.notes.iter().all(|note| note.path != finding.path))
        });
    }

    fn covers(&self, finding: &Finding) -> bool {
        let other = finding.subject.as_deref().and_then(NotePath::new);
        self.covers_path(&finding.path)
            || self.covers_line(finding.rule, &finding.path, finding.line)
            || other.is_some_and(|other| {
                let is_with_an_ignored_note = ON_PAIRS.contains(&finding.rule) && self.covers_path(&other);
                is_with_an_ignored_note || self.are_apart(finding.rule, &[finding.path.clone(), other])
            })
    }

    /// A fix whose evidence names no line of a note goes if any finding in that note was silenced.
    fn covers_fix(&self, rule: &str, fix: &Proposal, silenced: &[Finding]) -> bool {
        let covers_target = |path: &NotePath| {
            let lines = fix
                .evidence
                .iter()
                .filter(|piece| piece.path.as_ref() == Some(path))
                .filter_map(|piece| piece.line)
                .collect_vec();
            let is_silenced = |finding: &Finding| finding.path == *path && (lines.is_empty() || finding.line.is_none());
            self.covers_path(path)
                || lines.iter().any(|line| self.covers_line(rule, path, Some(*line)))
                || silenced.iter().any(is_silenced)
        };
        fix.targets.iter().any(covers_target) || self.are_apart(rule, &fix.targets)
    }

    fn covers_path(&self, path: &NotePath) -> bool {
        let paths = &self.pass.store.ignored.paths;
        !paths.is_empty() && paths.is_match(self.pass.place_of(path).as_ref().unwrap_or(path).as_str())
    }

    fn covers_line(&self, rule: &str, path: &NotePath, line: Option<usize>) -> bool {
        let mut of_rule = self.hushes.get(path).into_iter().flatten().filter(|hush| hush.rules.contains(&rule));
        of_rule.any(|hush| line.map_or(hush.is_at_the_top, |line| hush.lines.contains(&line)))
    }

    fn are_apart(&self, rule: &str, paths: &[NotePath]) -> bool {
        let Some(lists) = self.read_together.as_ref().filter(|_| ON_PAIRS.contains(&rule) && !paths.iter().all_equal())
        else {
            return false;
        };
        !lists.iter().any(|list| paths.iter().all(|path| list.iter().any(|note| note.path == *path)))
    }
}

fn hushes_in(note: &Note) -> Vec<Hush<'_>> {
    let outline = note.outline();
    let mut hushes = Vec::new();
    for found in COMMENT.captures_iter(&note.text) {
        let (comment, (_, [rules])) = (found.get_match().range(), found.extract());
        if outline.code_block_at(comment.start).is_some() || outline.in_code_span(comment.start) {
            continue;
        }
        hushes.push(Hush {
            rules: rules.split([',', ' ']).filter(|rule| !rule.is_empty()).collect(),
            lines: note.line_of(comment.start)..=note.line_of(end_of_next_block(note, comment.end).saturating_sub(1)),
            is_at_the_top: note.text[note.body_start().min(comment.start)..comment.start].trim().is_empty(),
        });
    }
    hushes
}

/// A block ends at a blank line, unless it is fenced code. Further comments above it are passed over.
fn end_of_next_block(note: &Note, from: usize) -> usize {
    let is_blank = |line: &str| line.trim().is_empty();
    let lines = text::lines(&note.text[from..]).skip_while(|(_, line)| is_blank(line) || COMMENT.is_match(line));
    let block =
        lines.take_while(|(span, line)| !is_blank(line) || note.outline().code_block_at(from + span.start).is_some());
    block.last().map_or(from, |(span, _)| from + span.end)
}
