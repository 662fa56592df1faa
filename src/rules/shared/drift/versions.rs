//! Versions of dependencies that every manifest has left behind.
//!
//! A newer version than the manifest's is passed over, since the manifest gives only the oldest that will do.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::claim::{Claim, Fault, Remedy, Standing};
use super::sources::Sources;
use crate::analysis::reading::{Mention, Surroundings};
use crate::dream::{Confidence, Evidence};
use crate::note::Note;
use crate::note::text::{Span, pattern};
use crate::project::code::holds;
use crate::project::manifest::{EntryKind, Manifest};
use crate::words::stack::{OTHER_VERSION, STACK};

/// A name and a number, as in "Next.js 15", "react@18.2" or a row of a table.
static VERSIONED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?<name>@?[A-Za-z][A-Za-z0-9_./-]*)[`*]*(?:[ @]|:\** | \| | \()[`^~]?v?",
        r"(?<version>[0-9]{1,3}(?:\.[0-9]+){0,2})(?<next>\.x|[^0-9]|$)",
    ))
});
static LOWEST: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[\^~=v]|==|~=)?([0-9]+(?:\.[0-9]+){0,2})"));

/// "is" and "has" are no plurals.
const LONGEST_SMALL_WORD: usize = 3;

/// What a manifest asks for.
struct Required<'m> {
    manifest: &'m Manifest,
    name: &'m str,
    /// `None` if any version will do.
    version: Option<Vec<u32>>,
}

pub fn claims<'a>(sources: &Sources<'_, 'a>) -> Vec<Claim<'a>> {
    let required = by_usual_name(&sources.manifests);
    if required.is_empty() || sources.has_unreadable_manifest {
        return Vec::new();
    }
    let mut claims = Vec::new();
    for note in sources.notes.iter().filter(|note| !is_about_one_release(note)) {
        for found in VERSIONED.captures_iter(&note.text) {
            let (Some(name), Some(version)) = (found.name("name"), found.name("version")) else { continue };
            let Some(of_this_name) = required.get(&usual_name(name.as_str())) else { continue };
            // As in "5ms", "18+" and "3-4".
            let has_unit_or_range = found["next"].starts_with(|c: char| c.is_ascii_alphabetic() || "+%-/".contains(c));
            if has_unit_or_range
                || is_a_count(note, &version.range())
                || may_be_anothers(note, name.start(), version.end(), &required)
            {
                continue;
            }
            if is_of_scoped_namesake(name.as_str(), version.as_str(), &required) {
                continue;
            }
            claims.extend(claim(sources, note, name.start(), version.range(), of_this_name));
        }
    }
    claims
}

/// A whole number before a plural, as in "Zod 2 schemas", or any number that opens a remark in brackets.
fn is_a_count(note: &Note, number: &Span) -> bool {
    let Some(rest) = note.text[number.end..].strip_prefix(' ') else { return false };
    let next_word = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_plural = next_word.len() > LONGEST_SMALL_WORD && next_word.ends_with('s');
    let opens_a_bracket = note.text[..number.start].ends_with('(');
    (is_plural && !note.at(number).contains('.')) || (opens_a_bracket && !next_word.is_empty())
}

/// Whether the number may belong to another package: as in "A + B | 1 / 2", or in "Lucide React 0.5".
fn may_be_anothers(note: &Note, start: usize, end: usize, required: &FxHashMap<String, Vec<Required>>) -> bool {
    let next = note.text[end..].trim_start_matches([' ', '.', 'x']).strip_prefix(['/', ',', '+']).unwrap_or_default();
    let is_first_of_several = next.trim_start_matches([' ', '^', 'v']).starts_with(|c: char| c.is_ascii_digit());
    let word_before = note.text[..start].strip_suffix(' ').and_then(|text| text.rsplit([' ', '*', '|']).next());
    let name = note.text[start..end].split([' ', '@', '*', '`', ':']).next().unwrap_or_default();
    is_first_of_several || word_before.is_some_and(|word| required.contains_key(&usual_name(&format!("{word}-{name}"))))
}

/// "Testing Library React 16" means `@testing-library/react`.
fn is_of_scoped_namesake(name: &str, version: &str, required: &FxHashMap<String, Vec<Required>>) -> bool {
    let ending = format!("/{}", usual_name(name));
    let said = numbers(version).unwrap_or_default();
    let mut namesakes =
        required.values().flatten().filter(|one| one.name.ends_with(&ending) && !one.name.starts_with("@types/"));
    namesakes.any(|one| one.version.as_ref().is_some_and(|version| version.starts_with(&said)))
}

/// A note whose title gives a version is about that release of something, with the dependencies that it had.
fn is_about_one_release(note: &Note) -> bool {
    static RELEASE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bv?[0-9]+\.[0-9]+\.[0-9]+"));
    RELEASE.is_match(note.heading().unwrap_or_default())
}

/// People write `next` as "Next.js".
fn usual_name(name: &str) -> String {
    name.to_lowercase().trim_end_matches(".js").to_owned()
}

fn by_usual_name(manifests: &[Manifest]) -> FxHashMap<String, Vec<Required<'_>>> {
    let mut required = FxHashMap::<_, Vec<_>>::default();
    for manifest in manifests {
        for entry in manifest.entries.iter().filter(|entry| entry.kind == EntryKind::Dependency) {
            let version = lowest(&entry.value);
            // `@playwright/test` and `@nestjs/core` go by the name of their scope.
            let scope = ["/test", "/core"].iter().find_map(|main| entry.name.strip_prefix('@')?.strip_suffix(main));
            for name in [entry.name.as_str()].into_iter().chain(scope) {
                let one = Required { manifest, name: &entry.name, version: version.clone() };
                required.entry(usual_name(name)).or_default().push(one);
            }
        }
    }
    required
}

fn lowest(requirement: &str) -> Option<Vec<u32>> {
    numbers(&LOWEST.captures(requirement)?[1])
}

fn numbers(version: &str) -> Option<Vec<u32>> {
    version.split('.').map(|number| number.parse().ok()).collect()
}

/// Whether the sentence, its label or a heading says what the project is built with.
pub fn is_in_stack(around: &Surroundings) -> bool {
    around.sentence().into_iter().chain(around.titles()).any(|text| STACK.is_match(text))
}

/// Whether git shows that the manifest once asked for a version that starts with `said`.
fn was_once_required(sources: &Sources, Required { manifest, name, .. }: &Required, said: &[u32]) -> bool {
    let path = manifest.path.as_str();
    let lowest_in = |text: &String| lowest(&Manifest::parse(path, text)?.get(EntryKind::Dependency, name)?.value);
    let texts = sources.project.versions_of(path);
    texts.iter().filter_map(lowest_in).any(|version| version.starts_with(said))
}

/// A script may name the package too, so the line with its version comes first.
fn line_of(sources: &Sources, Required { manifest, name, .. }: &Required, version: &str) -> Option<usize> {
    let text = sources.project.read(&manifest.path)?;
    let with_version = text.lines().position(|line| holds(line, name) && line.contains(version));
    with_version.map(|place| place + 1).or_else(|| sources.project.line_holding(&manifest.path, name))
}

fn claim<'a>(sources: &Sources, note: &'a Note, start: usize, at: Span, required: &[Required]) -> Option<Claim<'a>> {
    let said = numbers(note.at(&at))?;
    let known = required.iter().filter_map(|one| Some((one, one.version.as_ref()?)));
    let (oldest, version) = known.min_by_key(|(_, version)| *version)?;
    let differs_at = said.iter().zip(version).position(|(said, required)| said != required)?;
    let mention = Mention::at(note, start..at.end);
    let around = Surroundings::of(note, &mention);
    let is_stack = is_in_stack(&around);
    // In "the next 3 steps", the word is no name and the number no version.
    let is_name =
        is_stack || said.len() > 1 || mention.is_in_backticks(note) || note.at(&mention.span).contains(['.', '@']);
    let is_plain_word = note.at(&mention.span).starts_with(char::is_lowercase) && said.len() == 1;
    if said[differs_at] > version[differs_at]
        || !is_name
        || (is_plain_word && !mention.is_in_backticks(note) && !note.at(&mention.span).contains('@'))
        || around.sentence().iter().any(|text| OTHER_VERSION.is_match(text))
        || sources.doubt_about_name(note, &mention).is_some()
    {
        return None;
    }
    let now = version.iter().take(said.len()).join(".");
    // Whoever also gives the present version means the old one as the old one.
    if holds(note.at(&mention.sentence_in(note)), &format!("{}{now}", &note.text[start..at.start])) {
        return None;
    }
    // Below 1.0, the second number is the one that breaks things.
    let is_major = said[..differs_at].iter().all(|number| *number == 0);
    // A hook sums up its note, which may be about that version.
    let standing = match (is_major, is_stack && !sources.pass.is_entry(note, &at)) {
        // The number may be that of something else which the line names.
        (true, true) if !was_once_required(sources, oldest, &said[..=differs_at]) => {
            // An app in a subfolder may be one of several, and the note may be about another.
            let is_at_the_root = !oldest.manifest.path.contains('/');
            if is_at_the_root {
                Standing::Stale(Remedy::Ask { remark: Some(format!("now {now}")) })
            } else {
                Standing::Minor
            }
        }
        (true, true) => Standing::Stale(Remedy::Correct { span: at, new: now.clone(), confidence: Confidence::Med }),
        // What is said of one version may be true of that one alone.
        _ => Standing::Minor,
    };
    let (path, in_full) = (&oldest.manifest.path, version.iter().join("."));
    let line = line_of(sources, oldest, &in_full);
    Some(Claim {
        suggestion: Some(now),
        proof: vec![Evidence::in_file(path, line, "")],
        standing,
        ..Claim::new(Fault::OldDependency, note, mention, format!("is out of date: {path} asks for {in_full}"))
    })
}
