//! Where in an index a new entry belongs.
//!
//! A section is known by its title and by the notes that it already lists, so this works in any language. An entry
//! that fits no section gets a heading of its own rather than a wrong one.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::items::section_start;
use super::need::{self, Need, Needs, Reason};
use crate::note::Note;
use crate::note::entry::{Entry, entries};
use crate::note::text::{self, Span};
use crate::note::word::{self, Term};
use crate::store::Snapshot;

/// The heading for the entries that fit under no other.
pub const OTHER_NOTES: &str = "Other notes";
/// One word in common with a section's lines is chance.
const FEWEST_SHARED_TERMS: usize = 2;
/// A section with fewer entries is a topic that happens to link to a note.
const FEWEST_IN_A_LIST: usize = 3;
/// This many entries show what a section is about, and a section may have thousands.
const ENTRIES_TO_SAMPLE: usize = 50;

pub enum Place {
    /// A new line starts at this offset.
    At(usize),
    /// Below the table that ends at this offset.
    BelowTable(usize),
    EndOfFile,
    /// At the end of the file, under [`OTHER_NOTES`].
    NewSection,
}

/// The sections of an index that list notes.
pub struct Sections<'a> {
    index: &'a Note,
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    /// `None` above the first heading, and under the title.
    title: Option<&'a str>,
    title_terms: FxHashSet<Term>,
    entry_terms: FxHashSet<Term>,
    /// Those of the notes that it lists.
    types: Vec<&'a str>,
    holds_rules: bool,
    entries: usize,
    /// The line of its last entry, or its heading if it has none.
    last_line: Span,
}

/// How well a section suits a note. Each field counts for more than all that follow it.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_named_for_its_type: bool,
    terms_in_title: usize,
    is_mostly_of_its_type: bool,
    terms_in_entries: usize,
    is_for_anything: bool,
}

impl<'a> Sections<'a> {
    pub fn of(live: &'a Snapshot, index: &'a Note) -> Self {
        let needs = Needs::of(live, index);
        let entries = entries(index);
        let by_section =
            entries.chunk_by(|a, b| section_start(index, a.span.start) == section_start(index, b.span.start));
        let mut sections = by_section.map(|entries| Section::listing(index, &needs, entries)).collect_vec();
        for heading in index.outline().headings.iter().filter(|heading| !need::is_title(index, heading)) {
            if index.at(&heading.content()).trim().is_empty() {
                sections.push(Section::titled(Some(&heading.title), heading.span.clone()));
            }
        }
        Self { index, sections }
    }

    pub fn place_for(&self, note: &Note) -> Place {
        let about = format!("{} {} {}", note.path.stem(), note.title(), note.label().unwrap_or_default());
        let terms = terms_of(&about);
        let fits = self.sections.iter().filter_map(|section| Some((section.fit(note, &terms)?, section)));
        match fits.max_by(|(a, _), (b, _)| a.cmp(b)) {
            Some((fit, section)) if fit > Fit::default() || self.is_the_list_of_notes(section) => {
                self.after(&section.last_line)
            }
            _ if self.index.outline().section_at(self.index.text.len().saturating_sub(1)).is_some() => {
                Place::NewSection
            }
            _ => Place::EndOfFile,
        }
    }

    /// Whether `section` is where this index lists all its notes, and not a topic that happens to have a link or two.
    fn is_the_list_of_notes(&self, section: &Section) -> bool {
        let topics = self.index.outline().headings.iter().filter(|heading| !need::is_title(self.index, heading));
        self.sections.len() == 1
            && (section.title.is_none() || section.entries >= FEWEST_IN_A_LIST || topics.count() == 1)
    }

    /// The place after `line` and all that is indented under it, or after its table.
    fn after(&self, line: &Span) -> Place {
        let written = self.index.at(line);
        let is_row = written.starts_with('|');
        let belongs = |next: &&str| {
            if is_row { next.starts_with('|') } else { !next.trim().is_empty() && next.starts_with([' ', '\t']) }
        };
        let following = text::lines(&self.index.text[line.end..]).map(|(_, next)| next);
        let end = line.end + following.take_while(belongs).map(str::len).sum::<usize>();
        if end == self.index.text.len() {
            Place::EndOfFile
        } else if is_row {
            Place::BelowTable(end)
        } else {
            Place::At(end)
        }
    }
}

impl<'a> Section<'a> {
    fn titled(title: Option<&'a str>, last_line: Span) -> Self {
        let title_terms = terms_of(title.unwrap_or_default());
        Self {
            title,
            title_terms,
            entry_terms: FxHashSet::default(),
            types: Vec::new(),
            holds_rules: false,
            entries: 0,
            last_line,
        }
    }

    /// `entries` is not empty.
    fn listing(index: &'a Note, needs: &Needs<'a>, entries: &[Entry]) -> Self {
        let last_line = entries[entries.len() - 1].span.clone();
        let heading = index.outline().above(last_line.start).next().filter(|heading| !need::is_title(index, heading));
        let sample = &entries[..entries.len().min(ENTRIES_TO_SAMPLE)];
        Self {
            entry_terms: sample.iter().flat_map(|entry| terms_of(entry.hook(index))).collect(),
            types: sample.iter().filter_map(|entry| needs.type_of(entry)).collect(),
            holds_rules: sample.iter().all(|entry| needs.at(&entry.span) == Need::Stays(Reason::Rule)),
            entries: entries.len(),
            ..Self::titled(heading.map(|heading| heading.title.as_str()), last_line)
        }
    }

    /// `None` if its heading would say something false of the note: that it is a rule, finished, or of another type.
    fn fit(&self, note: &Note, terms: &FxHashSet<Term>) -> Option<Fit> {
        let note_type = need::type_of(note);
        let of_its_type = self.types.iter().filter(|listed| Some(**listed) == note_type).count();
        let is_users_word = matches!(note_type, Some("user" | "feedback"));
        let named_type = self.title.and_then(need::type_in_name);
        if let Some(title) = self.title {
            let is_for_another_type = named_type.is_some() && note_type.is_some() && named_type != note_type;
            if need::is_over_the_past(title) || (self.holds_rules && !is_users_word) {
                return None;
            }
            if is_for_another_type && of_its_type == 0 {
                return None;
            }
        }
        let terms_in_entries = terms.intersection(&self.entry_terms).count();
        // "Project tooling" is a topic, and "Projects" a type.
        let is_one_word = self.title.is_some_and(|title| !title.contains(' '));
        Some(Fit {
            is_named_for_its_type: named_type.is_some() && named_type == note_type && (is_one_word || is_users_word),
            terms_in_title: terms.intersection(&self.title_terms).count(),
            is_mostly_of_its_type: of_its_type * 2 > self.types.len(),
            terms_in_entries: if terms_in_entries >= FEWEST_SHARED_TERMS { terms_in_entries } else { 0 },
            is_for_anything: self.title.is_none_or(|title| title == OTHER_NOTES),
        })
    }
}

fn terms_of(text: &str) -> FxHashSet<Term> {
    word::terms(&text.replace(['_', '-'], " ")).into_iter().collect()
}
