//! Names that git saw in the code, and that no line of code holds now.
//!
//! A name that was never in the code is passed over: it is most likely someone else's, or an example.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::{Claim, Fault, Remedy, Standing};
use super::evidence;
use super::sources::Sources;
use crate::analysis::naming::{self, Marking, Named};
use crate::analysis::reading::dating::{Question, Written};
use crate::analysis::reading::{self, Doubt};
use crate::dream::{Confidence, Evidence};
use crate::note::Note;
use crate::note::text::capitalised;
use crate::project::code::{
    Definition, code_lines, defined_in, is_distinctive, is_settings_of_a_tool, is_test, names_in,
};
use crate::project::{Departure, Project, Sought};
use crate::rules::shared::likeness::remark;
use crate::store::KindName;
use crate::words::citations::MOVED_OUT;

/// A type with more homes than this is too common a word to say where its members are.
const MOST_HOMES: usize = 8;

struct Dead<'a, 'd> {
    note: &'a Note,
    named: &'d Named<'a>,
    departure: &'d Departure,
}

pub fn claims<'a>(sources: &Sources<'_, 'a>) -> Result<Vec<Claim<'a>>> {
    let project = sources.project;
    let by_note: Vec<_> = sources.notes.par_iter().map(|note| (*note, naming::scan(note))).collect();
    let all = || by_note.iter().flat_map(|(_, named)| named);
    let names: FxHashSet<_> = all().flat_map(|named| [named.name].into_iter().chain(named.owner)).collect();
    let respelled = names.iter().flat_map(|name| other_spellings(name)).collect_vec();
    project.look_for(names.iter().copied().chain(respelled.iter().map(String::as_str)));

    let keys = all().map(|named| (named.name, named.owner)).unique();
    let (keys, sought): (Vec<_>, Vec<_>) = keys.filter_map(|key| Some((key, missing(project, key)?))).unzip();
    let mut departures: FxHashMap<_, _> = keys.into_iter().zip(sources.departures(&sought)?).collect();
    forget_dead_successors(project, departures.values_mut().flatten().collect());

    let mut dead = Vec::new();
    for (note, named) in &by_note {
        let departure_of = |named: &Named<'a>| departures.get(&(named.name, named.owner))?.as_ref();
        let own = named.iter().filter_map(|named| Some(Dead { note, named, departure: departure_of(named)? }));
        dead.extend(with_doubts(
            sources,
            own.filter(|dead| is_meant_as_code(dead) && !may_live_on(project, dead)).collect(),
        ));
    }
    let questions = dead.iter().map(|(Dead { note, named, departure }, _)| Question {
        note,
        words: named.name,
        commit: &departure.commit,
    });
    let datings = sources.datings(&questions.collect_vec());
    Ok(dead.iter().zip(datings).map(|((dead, doubt), written)| claim(sources, dead, *doubt, written)).collect())
}

/// A flag such as `dry-run`, or a variable such as `DRY_RUN`, is often derived from the field `dry_run`.
fn other_spellings(name: &str) -> Vec<String> {
    if !name.contains('-') && name.contains(char::is_lowercase) {
        return Vec::new();
    }
    let snake = name.replace('-', "_").to_lowercase();
    let words = || snake.split('_').map(capitalised);
    let camel = snake.split('_').take(1).map(str::to_owned).chain(words().skip(1)).join("");
    let without_prefix = snake.split_once('_').map(|(_, rest)| rest.to_owned()).filter(|_| !name.contains('-'));
    let pascal = name.contains('-').then(|| words().join(""));
    let spellings = [snake.clone(), camel].into_iter().chain(pascal).chain(without_prefix);
    spellings.filter(|spelling| is_distinctive(spelling)).collect()
}

/// What to ask of the history, unless the code has the name, or has it in the type that it is said to belong to.
fn missing<'a>(project: &Project, (name, owner): (&'a str, Option<&'a str>)) -> Option<Sought<'a>> {
    if project.presence(name).is_none_or(|presence| presence.is_only_quoted_by_tests) {
        return Some(Sought::Name(name));
    }
    // Every class has such a member, if only from another that it extends.
    let owner = owner.filter(|_| !name.starts_with("__"))?;
    let homes = &project.presence(owner)?.homes;
    if homes.is_empty()
        || homes.len() > MOST_HOMES
        || homes.iter().any(|file| project.line_holding(file, name).is_some())
    {
        return None;
    }
    // An extension, a mixin or a partial class declares members in a file of its own.
    let extends_it = |file: &String| homes.iter().any(|home| is_named_after(file, home));
    if project.presence(name)?.homes.iter().any(extends_it) {
        return None;
    }
    let paths = homes.iter().flat_map(|file| project.paths_of(file)).map(str::to_owned);
    Some(Sought::Member { name, owner, homes: paths.collect() })
}

/// As `till_coins.dart` and `Till+Coins.swift` are, beside `till.dart` and `Till.swift`.
fn is_named_after(file: &str, home: &str) -> bool {
    let rest = home.rsplit_once('.').and_then(|(stem, _)| file.strip_prefix(stem));
    rest.is_some_and(|rest| rest.starts_with(['_', '+', '.', '-']) && !is_test(file))
}

/// A new name that has since gone too is no correction.
fn forget_dead_successors(project: &Project, departures: Vec<&mut Departure>) {
    project.look_for(departures.iter().filter_map(|departure| departure.new_name.as_deref()));
    for departure in departures {
        departure.new_name.take_if(|new| project.presence(new).is_none());
    }
}

/// A name that was only ever a text may live on in a text, or be derived from another name. SQL ignores letter case.
fn may_live_on(project: &Project, Dead { named, departure, .. }: &Dead) -> bool {
    let spellings = || other_spellings(named.name).into_iter().chain([named.name.to_owned()]);
    let lives_in_capitals = || project.presence(&named.name.to_uppercase()).is_some();
    let is_declared = departure.definition == Some(Definition::Declaration);
    let was_made_public =
        || named.name.strip_prefix('_').is_some_and(|name| is_distinctive(name) && project.presence(name).is_some());
    was_made_public()
        || (departure.file.ends_with(".sql") && lives_in_capitals())
        || (!is_declared && spellings().any(|name| project.presence(&name).is_some()))
}

/// The less a mention stands out, the more the history must show that the name was the project's own.
fn is_meant_as_code(Dead { named, departure, .. }: &Dead) -> bool {
    let is_declared = departure.definition == Some(Definition::Declaration);
    let is_imported = ["use ", "import ", "from "].iter().any(|keyword| departure.code.starts_with(keyword));
    match named.marking {
        Marking::CodeSpan if named.name.contains('-') => departure.definition.is_some(),
        Marking::CodeSpan => is_declared || is_distinctive(named.name),
        Marking::Prose => is_declared || is_imported || (named.name.contains('_') && departure.definition.is_some()),
        Marking::CodeBlock => is_declared,
    }
}

/// The mentions of one note, each with the doubt that its words raise.
fn with_doubts<'a, 'd>(sources: &Sources, dead: Vec<Dead<'a, 'd>>) -> Vec<(Dead<'a, 'd>, Option<Doubt>)> {
    let doubt_about = |Dead { note, named, departure }: &Dead| {
        let Some(new) = &departure.new_name else { return sources.doubt_about_name(note, &named.mention) };
        sources.doubt_about_renaming(note, &named.mention, new)
    };
    let doubts = dead.iter().map(doubt_about).collect_vec();
    let told = dead
        .iter()
        .zip(&doubts)
        .filter(|(_, doubt)| matches!(doubt, Some(Doubt::Told | Doubt::Denied | Doubt::MayBeDenied)));
    let told: FxHashSet<_> = told.map(|(dead, _)| dead.named.name).collect();
    let with_doubt = |(dead, doubt): (Dead<'a, 'd>, Option<Doubt>)| {
        let is_told = told.contains(dead.named.name);
        (dead, doubt.or(is_told.then_some(Doubt::ToldElsewhere)))
    };
    dead.into_iter().zip(doubts).map(with_doubt).collect()
}

fn claim<'a>(sources: &Sources, dead: &Dead<'a, '_>, doubt: Option<Doubt>, written: Written) -> Claim<'a> {
    let project = sources.project;
    let Dead { note, named, departure } = *dead;
    let Departure { commit, new_name, .. } = departure;
    let truth = match (new_name, named.name == named.written) {
        (Some(new), _) => format!("is now `{}`", named.written.replacen(named.name, new, 1)),
        (None, true) => format!("left the code on {}", commit.date),
        (None, false) => format!("is gone: `{}` was removed on {}", named.name, commit.date),
    };
    let doubt = doubt
        .or(project.is_unmerged(commit).then_some(Doubt::Unmerged))
        .or(MOVED_OUT.is_match(&commit.subject).then_some(Doubt::OtherRepository))
        .or((written == Written::After || names_what_came_instead(project, dead)).then_some(Doubt::WrittenAfter));
    let standing = match (doubt, new_name) {
        (Some(doubt), _) => Standing::Doubted(doubt),
        (None, _) if !is_projects_own(dead) || is_declared_by_a_sample(sources, dead) => Standing::Minor,
        // Any other function may have had a variable of that name.
        (None, Some(_)) if departure.is_local && named.marking == Marking::Prose => Standing::Minor,
        (None, None) if is_weak(dead) || is_short_for_a_live_name(project, dead) || is_respelled(project, dead) => {
            Standing::Minor
        }
        (None, Some(new)) => Standing::Stale(renaming(sources, dead, new)),
        (None, None) => Standing::Stale(Remedy::Drop { remark: remark::removed(commit) }),
    };
    let successor = new_name.iter().filter_map(|new| {
        let (file, line) = project.presence(new)?.declared_at.clone()?;
        Some(Evidence::in_file(&file, Some(line), format!("declares `{new}`")))
    });
    let mut claim = Claim {
        subject: named.written.to_owned(),
        suggestion: new_name.clone(),
        proof: [evidence::of_departure(departure)].into_iter().chain(successor).collect(),
        standing,
        may_be_an_option: departure.definition == Some(Definition::Key)
            && new_name.is_none()
            && named.name.contains(char::is_lowercase),
        ..Claim::new(Fault::DeadName, note, named.mention.clone(), truth)
    };
    if let Some(snag) = &departure.snag {
        claim.leave_to_the_reviewer(&snag.to_string());
    }
    claim
}

fn renaming(sources: &Sources, Dead { note, named, departure }: &Dead, new: &str) -> Remedy {
    let correct = |confidence| Remedy::Correct { span: named.mention.span.clone(), new: new.to_owned(), confidence };
    let is_declared = departure.definition == Some(Definition::Declaration);
    if is_declared && reading::is_plain_to_read(note) {
        correct(Confidence::High)
    } else if !is_declared && sources.pass.is_long_account(note) {
        // A setting often gets a new name because it means something else, and the account is of the old meaning.
        Remedy::Offer { span: named.mention.span.clone(), new: new.to_owned(), remark: format!("now `{new}`") }
    } else {
        correct(Confidence::Med)
    }
}

/// Whoever wrote a name that the removing commit brought, in the same sentence, knew of that commit.
fn names_what_came_instead(project: &Project, Dead { note, named, departure }: &Dead) -> bool {
    let Some(chronicle) = project.chronicle_if_read() else { return false };
    let mut does = false;
    names_in(note.at(&named.mention.sentence_in(note)), |name| {
        does |= is_distinctive(name) && chronicle.first_declared(&departure.commit, name);
    });
    does
}

/// What a note says of a library's name or a tool's option may hold whether or not the project uses it. A variable of
/// the environment is never declared, and is the project's all the same.
fn is_projects_own(Dead { named, departure, .. }: &Dead) -> bool {
    let reads_the_environment = departure.code.contains('$') || departure.code.to_lowercase().contains("env");
    let is_in_code = !is_settings_of_a_tool(&departure.file) && !departure.file.ends_with(".txt");
    let is_in_a_style_sheet = [".css", ".scss", ".less"].iter().any(|ending| departure.file.ends_with(ending));
    let is_of_the_browser =
        named.name.starts_with("aria-") || (is_in_a_style_sheet && departure.code.starts_with(named.name));
    let is_defined = departure.definition.is_some() && is_in_code && !is_of_the_browser;
    is_defined || (!named.name.contains(char::is_lowercase) && reads_the_environment)
}

/// Instructions teach a style by declaring something in it. The project may once have copied that sample.
fn is_declared_by_a_sample(sources: &Sources, Dead { note, named, .. }: &Dead) -> bool {
    let pieces = note.body().split(['`', '\n']).filter(|piece| piece.contains(named.name));
    let mut declared = pieces.filter_map(|piece| defined_in(piece.trim_start()));
    sources.pass.store.kind == KindName::Instructions && declared.contains(&(named.name, Definition::Declaration))
}

/// In "Picker (`NativePicker`)", the first word is only what people call the second.
fn is_short_for_a_live_name(project: &Project, Dead { note, named, .. }: &Dead) -> bool {
    let mut is = false;
    names_in(note.at(&named.mention.sentence_in(note)), |name| {
        is |= name.len() > named.name.len() && name.contains(named.name) && project.presence(name).is_some();
    });
    is && named.marking == Marking::Prose
}

/// Whoever opens the file finds `fetchRows` as `fetchRowsAsync`, or as `FETCH_ROWS`.
fn is_respelled(project: &Project, Dead { named, departure, .. }: &Dead) -> bool {
    let letters = |name: &str| name.replace('_', "").to_lowercase();
    let Some(text) = project.read(&departure.file) else { return false };
    let old = letters(named.name);
    let mut declared = code_lines(&departure.file, &text).filter_map(|line| defined_in(line.trim_start()));
    let is_new =
        |name: &str| project.chronicle_if_read().is_some_and(|all| all.first_declared(&departure.commit, name));
    declared.any(|(name, _)| letters(name).starts_with(&old) && is_new(name))
}

/// A local variable or an ordinary word may be meant as an idea, unless the note says whose it is or calls it.
/// An excerpt may be there for its shape.
fn is_weak(Dead { note, named, departure }: &Dead) -> bool {
    let is_called = note.text[named.mention.span.end..].starts_with("()");
    let is_vague = (departure.is_local || !is_distinctive(named.name)) && named.owner.is_none() && !is_called;
    let is_excerpt = named.mention.is_in_backticks(note) && note.at(&named.mention.outer).contains(" {");
    is_vague || is_excerpt || named.marking == Marking::CodeBlock
}
