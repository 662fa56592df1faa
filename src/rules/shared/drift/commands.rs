//! Scripts, targets, features and dependencies that git saw leave the manifests.

use std::sync::LazyLock;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use regex::Regex;

use super::claim::{Claim, Fault, Remedy, Standing};
use super::evidence;
use super::sources::Sources;
use super::versions;
use crate::analysis::reading::dating::{Question, Written};
use crate::analysis::reading::{self, Doubt, Mention, Surroundings};
use crate::dream::Confidence;
use crate::note::Note;
use crate::note::text::{self, pattern};
use crate::project::manifest::{EntryKind, Manifest};
use crate::project::{Departure, Sought};
use crate::rules::shared::likeness::remark;
use crate::store::{KindName, Role};
use crate::words::stack::STACK;

/// How an entry of each kind is used. The first group that matches is its name, or a list of names.
static USES: LazyLock<[(EntryKind, Regex); 5]> = LazyLock::new(|| {
    let options = r"(?: +(?:-w|--workspace|--filter|-F|--prefix|--cwd|--dir|-C|workspace)[ =][^ `]+| +--?[a-z-]+)*";
    let name = r"([A-Za-z][A-Za-z0-9_-]*(?:[:./][A-Za-z0-9_-]+)*)";
    let package = r"[a-z][a-z0-9]*(?:[._-][a-z0-9]+)*";
    [
        (EntryKind::Script, format!(r"\b(?:(?:npm|pnpm|yarn|bun){options} +run|pnpm|yarn){options} +{name}")),
        (EntryKind::MakeTarget, format!(r"\bmake{options} +{name}")),
        (EntryKind::JustRecipe, format!(r"\bjust +{name}")),
        (EntryKind::Feature, format!(r#"--features[ =]"?([A-Za-z0-9_,-]+)|`({package})`"#)),
        (EntryKind::Dependency, format!(r"(?:^|[ `(*])(@{package}/{package})|`({package})`")),
    ]
    .map(|(kind, source)| (kind, pattern(&source)))
});

/// The folder or package that a command is run in.
static WORKSPACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?:\bcd| -w| --workspace| --filter| --prefix| --cwd| --dir| -C| workspace| -p| --package)[ =]["']?(?:\./)?([^ `"';&]+)"#,
    )
});

struct Use<'a> {
    note: &'a Note,
    mention: Mention,
    kind: EntryKind,
}

impl<'a> Use<'a> {
    fn name(&self) -> &'a str {
        self.note.at(&self.mention.span)
    }
}

pub fn claims<'a>(sources: &Sources<'_, 'a>) -> Result<Vec<Claim<'a>>> {
    if sources.has_unreadable_manifest || sources.manifests.is_empty() {
        return Ok(Vec::new());
    }
    let uses: Vec<_> = sources.notes.par_iter().flat_map_iter(|note| uses_in(note)).collect();
    let mut missing = uses.iter().filter_map(|one| Some((one, missing(&sources.manifests, one)?))).collect_vec();
    drop_those_in_the_code(sources, &mut missing);
    let sought = missing.iter().map(|(_, sought)| sought.clone()).unique().collect_vec();
    let departures = sources.departures(&sought)?;
    let departures: rustc_hash::FxHashMap<_, _> = sought.iter().zip(&departures).collect();

    let dead = missing.iter().filter_map(|(one, sought)| Some((*one, departures[sought].as_ref()?))).collect_vec();
    let questions = dead.iter().map(|(one, gone)| Question { note: one.note, words: one.name(), commit: &gone.commit });
    let datings = sources.datings(&questions.collect_vec());
    Ok(dead.iter().zip(datings).map(|((one, gone), written)| claim(sources, one, gone, written)).collect())
}

fn uses_in(note: &Note) -> Vec<Use<'_>> {
    let mut uses = Vec::new();
    let speaks_of_features = note.text.contains("feature");
    for (kind, usage) in USES.iter().filter(|(kind, _)| *kind != EntryKind::Feature || speaks_of_features) {
        for names in usage.captures_iter(&note.text).filter_map(|found| found.iter().skip(1).flatten().next()) {
            let mut start = names.start();
            for name in names.as_str().split(',') {
                let mention = Mention::at(note, start..start + name.len());
                start += name.len() + ",".len();
                // In a sentence, "make" and "just" are ordinary words.
                let needs_marking = matches!(kind, EntryKind::MakeTarget | EntryKind::JustRecipe);
                // As in `build:{mac,win}`.
                let is_only_a_start = note.text[mention.span.end..]
                    .strip_prefix(':')
                    .is_some_and(|rest| rest.starts_with(['{', '*', '<']));
                if !name.is_empty()
                    && !is_only_a_start
                    && (!needs_marking || mention.is_in_backticks(note) || mention.is_in_code_block(note))
                {
                    uses.push(Use { note, mention, kind: *kind });
                }
            }
        }
    }
    uses
}

/// What to ask of the history, unless the workspace that the command names has the entry, or else any does.
fn missing<'a>(manifests: &[Manifest], one: &Use<'a>) -> Option<Sought<'a>> {
    let name = one.name();
    // A package that the project makes is there whether or not another depends on it.
    if one.kind == EntryKind::Dependency && manifests.iter().any(|manifest| manifest.package.as_deref() == Some(name)) {
        return None;
    }
    // `pnpm vitest` also runs a dependency's program, and an optional crate is a feature.
    let has_it =
        |manifest: &Manifest| [one.kind, EntryKind::Dependency].iter().any(|kind| manifest.get(*kind, name).is_some());
    match workspace_of(manifests, one) {
        Some(manifest) if has_it(manifest) => None,
        Some(manifest) => Some(Sought::Entry(name, one.kind, Some(manifest.path.clone()))),
        None if manifests.iter().any(has_it) => None,
        None => Some(Sought::Entry(name, one.kind, None)),
    }
}

fn workspace_of<'m>(manifests: &'m [Manifest], one: &Use) -> Option<&'m Manifest> {
    let Use { note, mention, kind } = one;
    let is_inline = mention.is_in_backticks(note);
    let command = if is_inline { mention.outer.clone() } else { text::whole_lines(&note.text, mention.span.clone()) };
    let named = WORKSPACE.captures_iter(note.at(&command)).exactly_one().ok()?.get(1)?.as_str().trim_end_matches('/');
    let is_named = |manifest: &&Manifest| manifest.folder() == named || manifest.package.as_deref() == Some(named);
    let of_its_kind = manifests.iter().filter(|manifest| manifest.entries.iter().any(|entry| entry.kind == *kind));
    of_its_kind.filter(is_named).exactly_one().ok()
}

/// A word such as `redis` may name a service too, and a package may come in through another.
fn drop_those_in_the_code(sources: &Sources, missing: &mut Vec<(&Use, Sought)>) {
    let is_bare_package = |one: &Use| one.kind == EntryKind::Dependency && !one.name().starts_with('@');
    sources.project.look_for(missing.iter().filter(|(one, _)| is_bare_package(one)).map(|(one, _)| one.name()));
    missing.retain(|(one, _)| !is_bare_package(one) || sources.project.presence(one.name()).is_none());
}

fn claim<'a>(sources: &Sources, one: &Use<'a>, departure: &Departure, written: Written) -> Claim<'a> {
    let Use { note, mention, kind } = one;
    let Departure { commit, file, new_name, .. } = departure;
    let is_declared = |new: &&String| sources.manifests.iter().any(|manifest| manifest.get(*kind, new).is_some());
    let new_name = new_name.as_ref().filter(is_declared);
    let in_text = match new_name {
        Some(new) => sources.doubt_about_renaming(note, mention, new),
        None => sources.doubt_about_name(note, mention),
    };
    let doubt = in_text
        .or(sources.project.is_unmerged(commit).then_some(Doubt::Unmerged))
        .or((written == Written::After).then_some(Doubt::WrittenAfter));
    let standing = match (doubt, new_name) {
        (Some(doubt), _) => Standing::Doubted(doubt),
        (None, Some(new)) => {
            let confidence = if reading::is_plain_to_read(note) { Confidence::High } else { Confidence::Med };
            Standing::Stale(Remedy::Correct { span: mention.span.clone(), new: new.clone(), confidence })
        }
        (None, None) if *kind == EntryKind::Dependency && may_hold_without_it(sources, one) => Standing::Minor,
        (None, None) => Standing::Stale(Remedy::Drop { remark: remark::removed(commit) }),
    };
    let truth = match new_name {
        Some(new) => format!("is now the {kind} `{new}`"),
        None => format!("is no longer a {kind}: it left {file} on {}", commit.date),
    };
    let fault = if *kind == EntryKind::Dependency { Fault::OldDependency } else { Fault::DeadCommand };
    Claim {
        suggestion: new_name.cloned(),
        proof: vec![evidence::of_departure(departure)],
        standing,
        ..Claim::new(fault, note, mention.clone(), truth)
    }
}

/// A note may speak of a package without saying that the project depends on it.
fn may_hold_without_it(sources: &Sources, Use { note, mention, .. }: &Use) -> bool {
    let is_in_a_note = sources.pass.store.kind != KindName::Instructions && sources.pass.is(note, Role::Note);
    let is_about_the_stack = STACK.is_match(&note.path.stem().replace('_', " "));
    let around = Surroundings::of(note, mention);
    let gives_way = around.after.trim_start().starts_with(['→', '⇒']);
    gives_way || (is_in_a_note && !is_about_the_stack && !versions::is_in_stack(&around))
}
