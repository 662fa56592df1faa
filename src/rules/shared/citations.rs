//! The files that each note cites and the links that it holds, with what has become of them.
//!
//! Git is asked a fixed number of times, however many citations there are. A dead link is either a broken link or a
//! stale citation, never both, so that it gets one finding.

use std::collections::{HashMap, HashSet};

use itertools::{Itertools, izip};
use rayon::prelude::*;

use crate::analysis::citation::{self, Citation, Status};
use crate::analysis::reading::Doubt;
use crate::note::Note;
use crate::note::link::{Link, Style};
use crate::project::code::holds;
use crate::project::last_part;
use crate::rules::Pass;
use crate::store::{Keeper, Role};

/// A bare name such as `mod.rs` may mean hundreds of files, which are not worth reading to check one line number.
const MOST_FILES_MEANT: usize = 8;
/// A moved file is taken for the same one while it has lost no more than this share of its lines.
const MOST_LOST: f32 = 0.75;
/// The same, for one that has another name too.
const MOST_LOST_IF_RENAMED: f32 = 0.34;

type Verdict = (Status, Option<Doubt>);

#[derive(Default)]
pub struct Citations<'a> {
    /// In path order.
    pub notes: Vec<CitingNote<'a>>,
    /// Whether any note cites a file of the project.
    pub has_any: bool,
    /// The text of the files that were cited with a line or a name, and of those that moved.
    code: HashMap<String, String>,
    /// By the path that is cited, texts that a moved file had under that path.
    earlier_code: HashMap<String, Vec<String>>,
}

pub struct CitingNote<'a> {
    pub note: &'a Note,
    /// Links that lead nowhere, and whose target git knows nothing of.
    pub broken_links: Vec<&'a Link>,
    /// In the order of the note.
    pub cited: Vec<Cited<'a>>,
}

/// The citations in one note that are written alike, and so take one edit.
pub struct Cited<'a> {
    pub note: &'a Note,
    /// Never empty.
    pub all: Vec<Citation>,
    pub status: Status,
    /// Why they must not be edited, though they are stale.
    pub doubt: Option<Doubt>,
}

impl<'a> Citations<'a> {
    pub fn of(pass: &Pass<'a>) -> Self {
        let notes = pass.notes(&[Role::Note, Role::Index]);
        let scanned: Vec<_> = notes.into_par_iter().map(|note| (note, scan(pass, note))).collect();
        let every_citation =
            scanned.iter().flat_map(|(note, own)| own.iter().map(move |citation| (*note, citation))).collect_vec();
        let statuses = citation::check(pass.project, &every_citation);
        let doubts = citation::doubts(pass.project, pass.store, &every_citation, &statuses);
        let has_any = !statuses.is_empty();
        let needed = every_citation.iter().zip(&statuses).flat_map(|((_, cited), status)| files_to_read(cited, status));
        let code = read_all(pass, needed.unique().collect());

        let moved = izip!(&every_citation, &statuses, &doubts).filter_map(|((_, cited), status, doubt)| {
            (matches!(status, Status::Moved { .. }) && doubt.is_none()).then_some(cited.path.as_str())
        });
        let earlier_code = pass.project.texts_before_removal(moved);

        let mut statuses = statuses.into_iter().zip(doubts);
        let checked = scanned.into_iter().map(|(note, own)| (note, own.into_iter().zip(&mut statuses).collect_vec()));
        let notes = checked.collect_vec().into_par_iter().map(|(note, own)| CitingNote::new(pass, note, own)).collect();
        Self { notes, has_any, code, earlier_code }
    }

    pub fn all(&self) -> impl Iterator<Item = &Cited<'a>> {
        self.notes.iter().flat_map(|note| &note.cited)
    }

    pub fn in_note(&self, note: &Note) -> &[Cited<'a>] {
        let place = self.notes.binary_search_by(|other| other.note.path.cmp(&note.path));
        place.map_or(&[], |place| &self.notes[place].cited)
    }

    /// What the note quotes from a moved file, or ties to it, and the file does not have now.
    pub fn name_left_behind(&self, cited: &Cited) -> Option<String> {
        let Status::Moved { to, .. } = &cited.status else { return None };
        let code = self.code_in(to)?;
        let earlier = self.earlier_code.get(&cited.first().path).map_or(&[][..], Vec::as_slice);
        let sentences = cited.all.iter().map(|citation| citation.sentence_in(cited.note));
        let mut quoted = sentences.flat_map(|sentence| citation::code_named_in(cited.note, &sentence));
        if let Some(lost) = quoted.find(|name| !holds(code, name) && earlier.iter().any(|text| holds(text, name))) {
            return Some(lost.to_owned());
        }
        let mut nearby = cited.all.iter().flat_map(|citation| citation::symbols_of(cited.note, citation));
        if nearby.any(|name| code.contains(&name)) {
            return None;
        }
        cited.all.iter().flat_map(|citation| citation::symbols_placed_in(cited.note, citation)).next()
    }

    /// Git calls it a rename if half of a file's text stays, and follows the file whatever is done to it afterwards.
    pub fn may_be_another_file_now(&self, cited: &Cited) -> bool {
        let Status::Moved { to, .. } = &cited.status else { return false };
        let last_under_old_name = self.earlier_code.get(&cited.first().path).and_then(|texts| texts.last());
        let (Some(before), Some(now)) = (last_under_old_name, self.code_in(to)) else { return false };
        let kept: HashSet<_> = now.lines().map(str::trim).collect();
        let lines = before.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).collect_vec();
        let lost = lines.iter().filter(|line| !kept.contains(*line)).count();
        let most_lost = if has_another_name(cited.first(), to) { MOST_LOST_IF_RENAMED } else { MOST_LOST };
        lost as f32 > most_lost * lines.len() as f32
    }

    fn code_in(&self, file: &str) -> Option<&str> {
        self.code.get(file).map(String::as_str)
    }

    /// The text of every file that a live citation may mean, if all of them were read.
    pub fn code_meant_by(&self, cited: &Cited) -> Option<Vec<&str>> {
        let Status::Live(files) = &cited.status else { return None };
        files.iter().map(|file| self.code_in(file)).collect()
    }
}

/// Whether `to` is named otherwise, and not just in another letter case or with another ending.
fn has_another_name(citation: &Citation, to: &str) -> bool {
    let letters = |name: &str| name.split('.').next().unwrap_or(name).replace(['-', '_'], "").to_lowercase();
    letters(citation.file_name()) != letters(last_part(to))
}

fn scan(pass: &Pass, note: &Note) -> Vec<Citation> {
    citation::beyond_store(note, pass.place_of(&note.path).as_ref(), pass.project, pass.live)
}

fn files_to_read<'s>(citation: &Citation, status: &'s Status) -> &'s [String] {
    let points_inside = citation.symbol.is_some() || citation.line.is_some();
    match status {
        Status::Live(files) if points_inside => &files[..files.len().min(MOST_FILES_MEANT)],
        Status::Moved { to, .. } => std::slice::from_ref(to),
        _ => &[],
    }
}

fn read_all(pass: &Pass, files: Vec<&String>) -> HashMap<String, String> {
    files.into_par_iter().filter_map(|file| Some((file.clone(), pass.project.read(file)?))).collect()
}

impl<'a> CitingNote<'a> {
    fn new(pass: &Pass, note: &'a Note, mut citations: Vec<(Citation, Verdict)>) -> Self {
        let mut broken_links = Vec::new();
        let by_target: HashMap<_, _> =
            citations.iter().map(|(citation, (status, _))| (citation.span.start, status)).collect();
        let mut not_citations = HashSet::new();
        for link in note.links().iter().filter(|link| is_dead(pass, link)) {
            let status = by_target.get(&link.target.start).copied();
            // The lines of an index that loads have a rule of their own.
            let is_index_line = pass.loaded_index.is_some() && pass.is_entry(note, &link.whole);
            // The store may be that of another commit, and then lack a note that the checkout has.
            let place = link.path().and_then(|path| pass.place_of(path));
            let is_only_in_checkout =
                matches!((status, place), (Some(Status::Live(files)), Some(place)) if *files == [place.as_str()]);
            if !is_index_line && (is_only_in_checkout || matches!(status, None | Some(Status::Unverifiable(_)))) {
                broken_links.push(link);
            }
            if is_index_line || !status.is_some_and(Status::is_stale) {
                not_citations.insert(link.target.start);
            }
        }
        citations.retain(|(citation, _)| !not_citations.contains(&citation.span.start));
        Self { note, broken_links, cited: Cited::grouped(note, citations) }
    }
}

fn is_dead(pass: &Pass, link: &Link) -> bool {
    let is_serenas = link.style == Style::Serena && pass.store.keeper == Some(Keeper::Serena);
    (link.is_markdown() || is_serenas) && link.path().is_some_and(|path| pass.live.lacks(path))
}

impl<'a> Cited<'a> {
    fn grouped(note: &'a Note, citations: Vec<(Citation, Verdict)>) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        let mut places = HashMap::new();
        for (citation, (status, doubt)) in citations {
            let written = (note.at(&citation.outer), note.at(&citation.whole), citation.path.clone());
            let spelling = (written, status.is_stale(), doubt.is_some());
            let place = *places.entry(spelling).or_insert(groups.len());
            match groups.get_mut(place) {
                Some(group) => group.all.push(citation),
                None => groups.push(Self { note, all: vec![citation], status, doubt }),
            }
        }
        groups
    }

    pub fn first(&self) -> &Citation {
        &self.all[0]
    }

    /// The path as the note spells it, with its line or name.
    pub fn written(&self) -> &'a str {
        self.note.at(&self.first().whole)
    }

    /// Whether it is all that its code span holds. Otherwise it is part of a command, or stands in plain text.
    pub fn fills_its_span(&self) -> bool {
        self.note.at(&self.first().outer).trim_matches('`') == self.written()
    }
}
