//! Gathering the whole brief of one store, before it is cut to size.

use anyhow::Result;
use itertools::Itertools;

use super::commits::{Commits, Since};
use super::{Lead, Loads, Pending, ProvedFinding, Rejected, StoreBrief, conventions};
use crate::agent::{checked, citing};
use crate::dream::{Evidence, Finding, Group, Origin, Severity};
use crate::inbox::waiting;
use crate::note::date::day_of;
use crate::note::text::clip;
use crate::note::{Note, NotePath, is_markdown};
use crate::notebook::ledger::{Decision, Never};
use crate::pipeline;
use crate::provider::Progress;
use crate::rules::{self, DateSource, Judges, Pass};
use crate::store::Role;
use crate::workspace::{Focus, OpenStore, Options};

/// How many items each of a store's other lists has at most, and how many notes each item names.
const MOST_ITEMS: usize = 20;
const MOST_TARGETS: usize = 5;
/// In characters.
const LONGEST_TEXT: usize = 200;

/// What each reason to look at a note adds to its suspicion. Commits and findings count only up to a few, since a
/// busy file or a long note is not ten times as wrong.
const PER_PROVED_CLAIM: usize = 20;
const PER_OTHER_FINDING: usize = 3;
const PER_COMMIT: usize = 1;
const FOR_LOADING: usize = 10;
const MOST_COUNTED: usize = 10;
const FEW_FINDINGS: usize = 3;

/// Only the notes in the scope of `options` are leads.
pub fn of_store(open: &OpenStore, options: &Options, progress: &Progress) -> Result<StoreBrief> {
    let findings = pipeline::findings(open, progress)?;
    let pass = Pass::new(open, options, Focus::default(), Judges::RulesOnly)?;
    let notes = leads(open, &pass, &findings);
    let mut alike = alike(&findings);
    alike.retain(|group| notes.iter().any(|lead| group.contains(&lead.path)));
    Ok(StoreBrief {
        store: open.store.root.to_string_lossy().into_owned(),
        kind: open.store.kind,
        project: open.store.project().map(|root| root.to_string_lossy().into_owned()),
        conventions: conventions::of(&pass),
        loads: loads(&pass),
        notes,
        unchecked_left_out: 0,
        checked_left_out: 0,
        alike,
        waiting: pending(open)?,
        rejected: rejected(open),
    })
}

fn leads(open: &OpenStore, pass: &Pass, findings: &[Finding]) -> Vec<Lead> {
    let store = open.store.folder_name();
    let mut notes = pass.notes(&[Role::Note, Role::Index, Role::Log]);
    notes.retain(|note| pass.options.has_in_scope(&store, &note.path) && !pass.declined.notes.contains(&note.path));
    let by_note = findings.iter().filter(|finding| is_a_lead(finding)).into_group_map_by(|finding| &finding.path);
    let dates = pass.dates_with_sources(&notes);
    let commits = Commits::of(&open.project);
    let looks = checked::read(open);

    let mut leads = Vec::new();
    for (note, mut files) in notes.iter().zip(citing::files(open, pass.live, &notes)) {
        let findings = by_note.get(&note.path).map_or(&[][..], Vec::as_slice);
        let written = dates.get(&note.path).copied();
        let place = pass.place_of(&note.path);
        let look = looks.get(&note.path).filter(|look| look.is_of(note));
        let mut lead = Lead::of(&note.path, written.map(|(date, _)| date));
        if let Some(look) = look.filter(|look| look.holds(&open.project, note, findings)) {
            leads.push(Lead { checked: Some(day_of(look.at)), ..lead });
            continue;
        }
        let since = match (look, written, &place) {
            (Some(look), ..) => Since::Day(day_of(look.at)),
            (None, Some((_, DateSource::Commit)), Some(place)) => Since::LastCommitOf(place.as_str()),
            (None, Some((day, _)), _) => Since::Day(day),
            (None, None, _) => Since::Ever,
        };
        files.extend(look.into_iter().flat_map(|look| look.files().cloned()));
        // A log tells of its own day, whatever came after. Docs change all the time, and settle no claim.
        files.retain(|file| !pass.is(note, Role::Log) && !is_markdown(file));
        let (shown, total) = commits.touching(&files, since);
        lead.commits_left_out = total - shown.len();
        lead.commits = shown;
        lead.findings = proved(findings);
        lead.suspicion = suspicion(pass, note, &lead);
        leads.push(lead);
    }
    leads.sort_by_key(Lead::rank);
    leads
}

impl Lead {
    fn of(path: &NotePath, written: Option<jiff::civil::Date>) -> Self {
        Self {
            path: path.clone(),
            written,
            checked: None,
            findings: Vec::new(),
            findings_left_out: 0,
            commits: Vec::new(),
            commits_left_out: 0,
            suspicion: 0,
        }
    }
}

/// Look-alikes have a list of their own, and a minor fault of form is not worth an agent's time.
fn is_a_lead(finding: &Finding) -> bool {
    let is_minor_form = matches!(finding.group, Group::Format | Group::Renames | Group::Promotions)
        && finding.severity == Severity::Note;
    finding.rule != rules::DUPLICATE.name && !is_minor_form
}

fn is_proved_claim(finding: &Finding) -> bool {
    matches!(finding.group, Group::Stale | Group::Secrets) && finding.severity != Severity::Note
}

/// The gravest first, and each claim once.
fn proved(findings: &[&Finding]) -> Vec<ProvedFinding> {
    let in_order = findings
        .iter()
        .sorted_by_key(|finding| (!is_proved_claim(finding), finding.group != Group::Stale, finding.line));
    let once = in_order.unique_by(|finding| (finding.rule, finding.subject.as_ref().unwrap_or(&finding.message)));
    once.map(|finding| ProvedFinding {
        finding: Finding { message: clip(finding.claim(), 2 * LONGEST_TEXT), ..(*finding).clone() },
        evidence: finding.proof.iter().map(shortened).collect(),
    })
    .collect()
}

fn shortened(evidence: &Evidence) -> Evidence {
    Evidence { text: clip(&evidence.text, LONGEST_TEXT), commit: evidence.short_commit(), ..evidence.clone() }
}

fn suspicion(pass: &Pass, note: &Note, lead: &Lead) -> usize {
    let proved = lead.findings.iter().filter(|proved| is_proved_claim(&proved.finding)).count();
    let others = lead.findings.len() - proved;
    let commits = lead.commits.len() + lead.commits_left_out;
    let loads = pass.loaded_index.is_some_and(|index| index.path == note.path);
    PER_PROVED_CLAIM * proved.min(MOST_COUNTED)
        + PER_OTHER_FINDING * others.min(FEW_FINDINGS)
        + PER_COMMIT * commits.min(MOST_COUNTED)
        + if loads { FOR_LOADING } else { 0 }
}

/// Each pair joins the group of either of its notes, the most alike first.
fn alike(findings: &[Finding]) -> Vec<Vec<NotePath>> {
    let mut groups: Vec<Vec<NotePath>> = Vec::new();
    for finding in findings.iter().filter(|finding| finding.rule == rules::DUPLICATE.name) {
        let Some(other) = finding.subject.as_deref().and_then(NotePath::new) else { continue };
        let pair = [finding.path.clone(), other];
        match groups.iter().position(|group| pair.iter().any(|path| group.contains(path))) {
            Some(place) => {
                groups[place] = groups[place].iter().chain(&pair).unique().take(MOST_TARGETS).cloned().collect()
            }
            None if groups.len() < MOST_ITEMS => groups.push(pair.into()),
            None => {}
        }
    }
    groups
}

fn loads(pass: &Pass) -> Option<Loads> {
    let index = pass.kind.load(pass.live);
    let instructions = pass.instructions.iter().map(|file| file.path.clone()).collect_vec();
    if index.is_none() && instructions.is_empty() {
        return None;
    }
    Some(Loads { instructions, index: index.map(|(index, _)| index.path.clone()), load: index.map(|(_, load)| load) })
}

/// Those that were handed in come first, since a new proposal must not overlap them.
fn pending(open: &OpenStore) -> Result<Vec<Pending>> {
    let waiting = waiting::all(open)?.into_iter().sorted_by_key(|waiting| !waiting.is_handed_in());
    let described = waiting.take(MOST_ITEMS).map(|waiting| Pending {
        id: waiting.proposal().id.clone(),
        author: waiting.dream.maker(),
        action: waiting.proposal().action,
        targets: super::first(&waiting.proposal().targets, MOST_TARGETS),
        rationale: clip(&waiting.proposal().rationale, LONGEST_TEXT),
    });
    Ok(described.collect())
}

fn rejected(open: &OpenStore) -> Vec<Rejected> {
    let rejections = open
        .ledger
        .standing()
        .rev()
        .filter(|(_, entry)| entry.decision == Decision::Rejected && entry.rule != Origin::Own.to_string());
    let described = rejections.take(MOST_ITEMS).map(|(_, entry)| Rejected {
        targets: super::first(&entry.targets, MOST_TARGETS),
        rationale: clip(&entry.rationale, LONGEST_TEXT),
        note: entry.note.as_deref().map(|note| clip(note, LONGEST_TEXT)),
        leave_alone: entry.never == Some(Never::Note),
    });
    described.collect()
}
