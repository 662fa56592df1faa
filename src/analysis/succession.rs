//! Notes that say they have been superseded or retired.
//!
//! A succession rests on a header key, of the old note or of the new one, and that line is its evidence. Chains are
//! followed to their end. A note whose chain runs in a circle counts as neither superseded nor retired.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::dream::Evidence;
use crate::note::link::Style;
use crate::note::{Note, NotePath, text};
use crate::store::{Names, Snapshot};
use crate::words::succession::{DISOWNS, REPLACED, SENDS_ON, SUPERSEDES_A_FILE};

const STATUS: &str = "status";
/// How the `status` of a note that no longer holds starts.
const ENDED_STATUSES: [&str; 2] = ["superseded", "retired"];
/// The key with which a new note names the old one.
const SUPERSEDES: &str = "supersedes";
/// The keys with which an old note names the new one.
const SUPERSEDED_BY: [&str; 2] = ["superseded_by", "superseded-by"];

/// In bytes. A longer note has more to say than where its text went.
const LONGEST_SIGNPOST: usize = 600;

pub struct Succession<'a> {
    pub old: &'a Note,
    /// The end of the chain. `None` if the note is retired and names no other.
    pub new: Option<&'a Note>,
    pub evidence: Evidence,
}

/// What one header line says has become of a note.
struct Step<'a> {
    /// The next note in the chain. `None` if the note is only retired.
    successor: Option<&'a Note>,
    evidence: Evidence,
}

/// By the path of the old note.
type Steps<'a> = FxHashMap<&'a NotePath, Step<'a>>;

/// Every superseded or retired note, in path order.
pub fn all(live: &Snapshot) -> Vec<Succession<'_>> {
    let steps = steps_in(live);
    let mut successions = Vec::new();
    for (path, step) in &steps {
        let Some(old) = live.get(path) else { continue };
        let new = step.successor.and_then(|successor| end_of_chain(successor, &steps));
        let runs_in_a_circle = step.successor.is_some() && new.is_none();
        if !runs_in_a_circle {
            successions.push(Succession { old, new, evidence: step.evidence.clone() });
        }
    }
    successions.sort_by_key(|succession| &succession.old.path);
    successions
}

/// `None` for a note that still holds, and `Some(None)` for one that is retired with no successor.
pub fn successor_of(live: &Snapshot, path: &NotePath) -> Option<Option<NotePath>> {
    let succession = all(live).into_iter().find(|succession| succession.old.path == *path)?;
    Some(succession.new.map(|new| new.path.clone()))
}

/// The names of the files that some note's text says it replaces. Words only raise a doubt, so nothing is pruned for it.
pub fn said_to_be_replaced(live: &Snapshot) -> FxHashSet<&str> {
    let naming_a_file = live.notes().filter(|note| note.body().contains(".md"));
    let claims = naming_a_file.flat_map(|note| SUPERSEDES_A_FILE.captures_iter(note.body()));
    claims.filter_map(|found| Some(found.name("object").or(found.name("subject"))?.as_str())).collect()
}

/// Whether its title or first sentence says that its text has gone elsewhere, or no longer holds.
pub fn disowns_itself(note: &Note) -> bool {
    let first_sentence = note.facts().iter().find(|fact| fact.is_body());
    first_sentence.is_some_and(|fact| DISOWNS.is_match(note.at(&fact.span))) || DISOWNS.is_match(note.title())
}

/// Whether the note stays only to say that it has been replaced: by its description, its title or its first sentence.
///
/// This is asked of every note, so it parses nothing but the header until some words match.
pub fn is_marker(note: &Note) -> bool {
    let mut lines = note.body().lines().filter(|line| !line.trim().is_empty());
    let first_line = lines.next();
    let line_under_title = lines.next().filter(|line| !line.starts_with('#'));
    let line_under_title = line_under_title.filter(|_| first_line.is_some_and(|line| line.starts_with("# ")));
    let first_line = first_line.filter(|line| !line.starts_with("##") && !line.starts_with("- "));
    let openings = [note.field("description"), note.field("title"), first_line, line_under_title].into_iter();
    let is_short = note.body().len() <= LONGEST_SIGNPOST;
    openings
        .flatten()
        .any(|opening| REPLACED.is_match(opening) || (is_short && SENDS_ON.is_match(opening) && names_a_note(note)))
}

fn names_a_note(note: &Note) -> bool {
    note.text.contains(".md") || note.text.contains("[[")
}

/// Where headers disagree, the later note in path order wins. A bare status never displaces a named successor.
fn steps_in(live: &Snapshot) -> Steps<'_> {
    let names = live.names();
    let mut steps = Steps::default();
    for note in live.notes().filter(|note| note.header().is_some()) {
        for old in notes_named_by(note, SUPERSEDES, live, &names) {
            steps.insert(&old.path, Step { successor: Some(note), evidence: header_line(note, SUPERSEDES) });
        }
        if let Some(step) = step_to_named_successor(note, live, &names) {
            steps.insert(&note.path, step);
        } else if has_ended(note) {
            steps.entry(&note.path).or_insert_with(|| Step { successor: None, evidence: header_line(note, STATUS) });
        }
    }
    steps
}

/// The step that the header of `old` itself gives, with a key of its own or as in `status: superseded by 0007`.
fn step_to_named_successor<'a>(old: &Note, live: &'a Snapshot, names: &Names) -> Option<Step<'a>> {
    let status_keys: &[&str] = if has_ended(old) { &[STATUS] } else { &[] };
    for key in SUPERSEDED_BY.iter().chain(status_keys) {
        if let Some(successor) = notes_named_by(old, key, live, names).first() {
            return Some(Step { successor: Some(successor), evidence: header_line(old, key) });
        }
    }
    None
}

/// The last note of the chain that goes on from `first`. `None` if the chain runs in a circle.
fn end_of_chain<'a>(first: &'a Note, steps: &Steps<'a>) -> Option<&'a Note> {
    let mut last = first;
    // A chain that needs more steps than there are has taken one of them twice.
    for _ in 0..steps.len() {
        match steps.get(&last.path).and_then(|step| step.successor) {
            Some(next) => last = next,
            None => return Some(last),
        }
    }
    None
}

fn has_ended(note: &Note) -> bool {
    let Some(status) = note.field(STATUS) else { return false };
    let status = status.to_lowercase();
    ENDED_STATUSES.iter().any(|ended| status.starts_with(ended))
}

fn header_line(note: &Note, key: &str) -> Evidence {
    let field = note.header_field(key);
    let offset = field.map_or(0, |field| field.raw.start);
    Evidence::at(note, offset, format!("{key}: {}", note.field(key).unwrap_or_default()))
}

/// The other notes that a header key names: by link, or by the number that starts their file's name.
fn notes_named_by<'a>(note: &Note, key: &str, live: &'a Snapshot, names: &Names) -> Vec<&'a Note> {
    let Some(field) = note.header_field(key) else { return Vec::new() };
    if field.value.is_empty() {
        return Vec::new();
    }
    let mut paths = Vec::new();
    for link in note.links_in(&field.raw).iter().filter(|link| link.style == Style::Key) {
        paths.extend(names.follow(note, link).or_else(|| numbered_sibling(note, note.at(&link.target), live)));
    }
    if key == STATUS {
        paths.extend(named_by_last_word(note, &field.value, live, names));
    }
    paths.iter().filter(|path| **path != note.path).filter_map(|path| live.get(path)).map(AsRef::as_ref).collect()
}

/// The note that the last word of a `status` names, as in "superseded by [[new-plan]]".
fn named_by_last_word(note: &Note, status: &str, live: &Snapshot, names: &Names) -> Option<NotePath> {
    let last_word = status.rsplit(' ').next()?.trim_matches(['[', ']']);
    let name = text::fold(last_word.trim_end_matches(".md"));
    names.named(&name).cloned().or_else(|| numbered_sibling(note, last_word, live))
}

/// The only note in the folder of `note` that has the number which is `written`, as in "ADR-7" for `0007-queue.md`.
fn numbered_sibling(note: &Note, written: &str, live: &Snapshot) -> Option<NotePath> {
    let number: u32 = written.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok()?;
    let siblings = live.notes().filter(|other| other.path.folder() == note.path.folder());
    let sibling = siblings.filter(|other| number_of(other) == Some(number)).exactly_one().ok()?;
    Some(sibling.path.clone())
}

/// The number that starts a note's name, unless it is a part of a date.
fn number_of(note: &Note) -> Option<u32> {
    if note.log_date().is_some() {
        return None;
    }
    note.path.stem().split('-').next()?.parse().ok()
}
