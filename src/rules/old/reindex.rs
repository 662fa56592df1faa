//! The index's pointers: dead, missing, repeated, superseded, or too many to load.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::superseded::SUPERSEDED;
use crate::analysis::succession::{self, Succession};
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Harm, IndexEdit, Proposal, Rule, Severity};
use crate::kinds::memory::layout::is_index;
use crate::kinds::memory::{fit, index, load};
use crate::note::entry::{Entry, entries};
use crate::note::text::{self, clip, count};
use crate::note::{Hash, Note, NotePath, link, plain};
use crate::rules::request::{Answer, Request, Task};
use crate::rules::{Harvest, Pass};
use crate::store::Role;

const LONG_ENTRY: usize = 150;
/// In facts.
const LONGEST_SIGNPOST: usize = 15;

static DEAD: Rule = Rule::new("index-dead-pointer", Severity::Error, Harm::Wrong, Group::Format).batched(
    2,
    "index line",
    "point to notes that are not there.",
);
static UNLISTED: Rule = Rule::new("index-unlisted", Severity::Warning, Harm::Unloaded, Group::Format).batched(
    2,
    "note",
    "have no line in the index, so the agent does not know of them.",
);
static REPEATED: Rule = Rule::new("index-repeated-line", Severity::Warning, Harm::Duplicate, Group::Duplicates)
    .batched(2, "index line", "appear more than once. The first of each stays.");
static OVERFLOW: Rule = Rule::new("index-overflow", Severity::Error, Harm::Unloaded, Group::Format);
static NEARLY_FULL: Rule = Rule::new("index-nearly-full", Severity::Warning, Harm::Unloaded, Group::Format);
static LONG: Rule = Rule::new("index-long-entry", Severity::Note, Harm::Untidy, Group::Format);

/// Says whether lines may be about to move to a second index, where an edit could not find them.
pub fn audit<'a>(pass: &'a Pass<'a>, notes: &[&'a Note], leaving: Vec<Hash>, harvest: &mut Harvest<'a>) -> bool {
    let path = index::top_path(pass.live);
    let top = index::top(pass.live);
    if top.is_none() && pass.live.exists(&path) {
        return false;
    }
    let listed = index::reached(pass.live, top);
    let successions = succession::all(pass.live);
    let listings = unlisted(pass, notes, &listed, &successions).into_iter().map(|note| {
        let message = if is_index(note) {
            "this second index is not linked from the first"
        } else {
            "no index line points to it"
        };
        harvest.find(UNLISTED.on(&note.path, message));
        Proposal::new(
            Action::Reindex,
            &[&note.path],
            "list",
            format!("{} has no line in the index, so the agent does not know of it.", note.path),
        )
        .editing([IndexEdit::List(note.path.clone()).into()])
        .backed(Confidence::High, [Evidence::on(&note.path, format!("not listed: {}", clip(note.title(), 80)))])
    });
    let listings = listings.collect_vec();
    let load = top.map(load::measure);
    let is_crowded = load.is_some_and(|load| load.fullness() >= 0.9 || load.lines + listings.len() > load.most_lines);
    let repeats = top.map(|top| repeated_lines(top, harvest)).unwrap_or_default();
    match top.zip(load.and_then(|load| load.cut_at)) {
        Some((top, cut_at)) => overflow(top, cut_at, [listings, repeats].concat(), leaving, harvest),
        None => {
            listings.into_iter().for_each(|listing| harvest.propose(&UNLISTED, listing));
            repeats.into_iter().for_each(|repeat| harvest.propose(&REPEATED, repeat));
        }
    }
    let Some((top, load)) = top.zip(load) else { return false };
    if load.cut_at.is_none() && load.fullness() >= 0.9 {
        harvest.find(NEARLY_FULL.on(&top.path, format!("it uses {load}; what goes past the limit will not load")));
    }
    for index in pass.notes(&[Role::Index]) {
        dead_pointers(pass, index, harvest);
    }
    long_entries(pass, top, harvest);
    for succession in successions.iter().filter(|_| !is_crowded) {
        superseded(pass, top, succession, harvest);
    }
    is_crowded
}

/// A second index stands for the notes that it lists, and a successor for those that it replaced.
fn unlisted<'a>(
    pass: &Pass<'a>,
    notes: &[&'a Note],
    listed: &FxHashSet<NotePath>,
    successions: &[Succession],
) -> Vec<&'a Note> {
    let mut covered = listed.clone();
    covered.extend(successions.iter().filter(|found| found.new.is_some()).map(|found| found.old.path.clone()));
    let mut unlisted = Vec::new();
    for note in pass.notes(&[Role::Index]).into_iter().chain(notes.iter().copied()) {
        if !covered.contains(&note.path) && !note.text.trim().is_empty() && !is_signpost(note) {
            covered.extend(is_index(note).then(|| index::reached(pass.live, Some(note))).into_iter().flatten());
            unlisted.push(note);
        }
    }
    unlisted
}

/// A short note that is left behind to say where its text went. The agent need not be sent there.
fn is_signpost(note: &Note) -> bool {
    note.facts().len() <= LONGEST_SIGNPOST && succession::disowns_itself(note)
}

/// `mends` are the other changes to its lines, which are one step with fitting.
fn overflow(top: &Note, cut_at: usize, mends: Vec<Proposal>, leaving: Vec<Hash>, harvest: &mut Harvest) {
    let cut = load::loaded_lines(top)
        .filter(|(number, span)| *number >= cut_at && !top.at(span).trim().is_empty())
        .collect_vec();
    let name = |span| {
        top.links_in(span).first().map_or_else(|| clip(top.at(span), 40), |link| top.at(&link.target).to_owned())
    };
    let named = cut
        .iter()
        .take(30)
        .map(|(_, span)| name(span))
        .chain((cut.len() > 30).then(|| format!("and {} more", cut.len() - 30)))
        .join(", ");
    let lines = count(cut.len(), "line");
    let message = format!("it uses {}, so {lines} from here on never load: {named}", load::measure(top));
    harvest.find(OVERFLOW.at(top, cut.first().map_or(0, |(_, span)| span.start), message));
    if mends.is_empty() && fit::fits_without(top, &leaving) {
        return;
    }
    let also = if mends.is_empty() {
        String::new()
    } else {
        format!(" It also mends {}.", count(mends.len(), "missing or repeated line"))
    };
    let rationale = format!(
        "The index uses {}, so its last {lines} never reach the agent. Lines move word for word into second-level indexes until it loads whole.{also}",
        load::measure(top)
    );
    let evidence = cut.iter().take(50).map(|(number, span)| Evidence {
        line: Some(*number),
        ..Evidence::on(&top.path, format!("does not load: {}", clip(top.at(span), 100)))
    });
    let mut proposal = Proposal::new(Action::Reindex, &[&top.path], &top.text, rationale)
        .labelled(format!("fit {}", top.path))
        .editing([IndexEdit::Fit { leaving }.into()])
        .backed(Confidence::High, evidence)
        .warning(
            "The lines that move stop loading when a session starts; every note stays reachable through a pointer.",
        );
    proposal.members.extend(mends.into_iter().flat_map(|mend| mend.members));
    harvest.propose(&OVERFLOW, proposal);
}

fn dead_pointers(pass: &Pass, index: &Note, harvest: &mut Harvest) {
    for entry in entries(index) {
        for link in entry.links.iter().filter(|link| link.is_markdown()) {
            let Some(target) = link.path() else { continue };
            if !pass.live.lacks(target) || pass.open.project.read(target.as_str()).is_some() {
                continue;
            }
            let successor = pass.moved_note(target);
            let rationale = match &successor {
                Some(now) => format!("The index points to {target}, which is now {now}."),
                None => format!("The index points to {target}, which is not there."),
            };
            let proposal =
                Proposal::new(Action::Reindex, &[target, &index.path], index.at(&entry.span).trim(), rationale)
                    .editing([IndexEdit::Unlist { target: target.clone(), successor }.into()])
                    .backed(Confidence::High, [Evidence::quoting(index, &entry.span)]);
            harvest.mend(
                DEAD.at(index, link.whole.start, format!("it points to {target}, which is not there")).about(target),
                proposal,
            );
        }
    }
}

fn repeated_lines(top: &Note, harvest: &mut Harvest) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    let line = |entry: &Entry| text::one_line(top.at(&entry.span));
    for entry in entries(top).iter().filter(|entry| !entry.continued).duplicates_by(|entry| line(entry)) {
        let proposal = Proposal::new(
            Action::Reindex,
            &[&top.path],
            &line(entry),
            "The index has the same line more than once. The first stays.",
        )
        .labelled(top.at(&entry.links[0].target))
        .editing([IndexEdit::Dedupe(line(entry)).into()])
        .backed(Confidence::High, [Evidence::quoting(top, &entry.span)]);
        harvest.find(REPEATED.at(top, entry.span.start, "this line is in the index already"));
        proposals.push(proposal);
    }
    proposals
}

fn long_entries<'a>(pass: &'a Pass, top: &'a Note, harvest: &mut Harvest<'a>) {
    let long =
        entries(top).into_iter().filter(|entry| top.at(&entry.span).trim().chars().count() > LONG_ENTRY).collect_vec();
    if let Some(first) = long.first() {
        harvest.find(LONG.at(
            top,
            first.span.start,
            format!("{} over {LONG_ENTRY} characters, the first here", count(long.len(), "entry")),
        ));
    }
    let names = pass.live.names();
    for entry in long
        .iter()
        .filter(|entry| pass.has_model && entry.links.len() == 1 && !entry.continued)
        .sorted_by_key(|entry| Reverse(entry.span.len()))
    {
        let Some(note) = names.follow(top, entry.links[0]).and_then(|path| pass.live.get(&path)) else { continue };
        let (hook, span) = (entry.hook(top), entry.span.clone());
        let build = move |answer: &Answer| {
            let shorter = plain(answer.text.as_ref()?);
            let (head, tail) =
                top.at(&span).rsplit_once(hook).filter(|_| !hook.is_empty() && shorter.len() < hook.len())?;
            let proposal = Proposal::new(Action::Reindex, &[&top.path, &note.path], hook, &answer.rationale)
                .labelled(note.path.stem());
            Some(proposal.editing([Edit::replace(top, span.clone(), format!("{head}{shorter}{tail}"))]))
        };
        let brief = format!("The hook now: {hook}");
        harvest.requests.push(Request {
            task: Task::Hook,
            rule: &LONG,
            notes: vec![note],
            brief,
            replaces: None,
            build: Box::new(build),
        });
    }
}

/// Points the index at the successor. The old note stays, linked from the one that replaced it.
fn superseded(pass: &Pass, top: &Note, Succession { old, new, evidence }: &Succession, harvest: &mut Harvest) {
    let names = pass.live.names();
    let reaches_old = |from: &Note, link| names.leads_to(from, link, &old.path);
    let Some(entry) = entries(top)
        .into_iter()
        .find(|entry| entry.links.len() == 1 && !entry.continued && reaches_old(top, entry.links[0]))
    else {
        return;
    };
    let Some(new) = new else {
        return harvest.find(
            SUPERSEDED
                .at(top, entry.span.start, format!("{} is marked as retired, and is still listed", old.path))
                .rated(Severity::Note),
        );
    };
    let is_chained = new.links().iter().any(|link| reaches_old(new, link));
    let chain = (!is_chained).then(|| Edit::Append {
        path: new.path.clone(),
        text: format!("Supersedes {}.\n", link::markdown(old.title(), &new.path.route_to(&old.path))),
    });
    let is_listed = top.links().iter().any(|link| names.leads_to(top, link, &new.path));
    let line = if is_listed {
        String::new()
    } else {
        index::pointer(
            new.heading().unwrap_or(new.title()),
            &new.path,
            index::separator(top),
            &new.gist().unwrap_or_default(),
        )
    };
    let rationale = format!(
        "The index still points to {}, which {} supersedes. The old note stays, linked from its successor.",
        old.path, new.path
    );
    let proposal = Proposal::new(Action::Reindex, &[&old.path, &new.path, &top.path], top.at(&entry.span), rationale)
        .editing([Edit::replace(top, entry.span.clone(), line)].into_iter().chain(chain))
        .backed(Confidence::High, [evidence.clone(), Evidence::quoting(top, &entry.span)]);
    harvest.mend(
        SUPERSEDED
            .at(top, entry.span.start, format!("{} is superseded by {}", old.path, new.path))
            .about(&old.path)
            .suggesting(&new.path),
        proposal,
    );
}
