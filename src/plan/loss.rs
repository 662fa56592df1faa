//! Choosing the notes that the loss check compares for a plan.
//!
//! The check looks for a home for each fact that a plan removes: a place where it is still said. What a plan only
//! corrects or relinks is changed in the old texts too, so it never counts as lost.

use std::borrow::Cow;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::change::text_or_empty;
use super::forward::{self, Treatment};
use super::outcome::Plan;
use crate::analysis::loss::{self, Loss, Lost, Rewording, Weight};
use crate::note::outline::list_marker;
use crate::note::statement::Part;
use crate::note::text::{self, Span};
use crate::note::{Note, NotePath};
use crate::store::{Names, Role};
use crate::words::index::RULE_HEADING;
use crate::workspace::OpenStore;

/// Of an index with more bytes than this, only the changed lines are read, so that a preview stays quick.
const LARGE_INDEX: usize = 64 << 10;
/// The same holds from this size if the change is in one place, and brings one item at most. No other line can then
/// have moved to another heading.
const LONG_INDEX: usize = 4 << 10;
/// How many successors and targets are searched for homes as closely as the changed notes. It bounds a batch's cost.
const MOST_WITNESSES: usize = 200;
/// A title or a heading with more words than this may state something, and not just name it.
const MOST_WORDS_IN_A_LABEL: usize = 4;

/// A changed file as the loss check sees it.
#[derive(Clone)]
struct Compared {
    old: Option<Arc<Note>>,
    new: Option<Arc<Note>>,
    role: Role,
}

impl Compared {
    fn is_read_only_where_it_changes(&self) -> bool {
        let [old, new] = [&self.old, &self.new].map(|note| text_or_empty(note.as_deref()));
        let is_long_with_one_change = || old.len() > LONG_INDEX && brings_one_item_at_most(old, new);
        self.role == Role::Index && (old.len().max(new.len()) > LARGE_INDEX || is_long_with_one_change())
    }
}

fn brings_one_item_at_most(old: &str, new: &str) -> bool {
    let [gone, brought] = text::differing_lines(old, new);
    if brought.is_empty() {
        return true;
    }
    // Otherwise a line that looks like an item may be code, or may run on into the line below.
    let has_code = ["```", "~~~"].iter().any(|fence| old.contains(fence));
    let line_below = old[gone.end..].lines().next().unwrap_or_default();
    let stands_alone = line_below.trim().is_empty() || list_marker(line_below).is_some();
    let is_one_item = |lines: &str| lines.lines().count() == 1 && list_marker(lines).is_some();
    !has_code && stands_alone && is_one_item(&new[brought]) && (gone.is_empty() || is_one_item(&old[gone]))
}

impl Plan {
    /// The facts that would have no home in the store or in the project's instructions.
    pub fn loss(&self, open: &OpenStore, targets: &[NotePath]) -> Loss {
        self.loss_beside(open, targets, &[])
    }

    /// As [`Self::loss`], where the same decision writes the notes `elsewhere` in another store.
    pub fn loss_beside(&self, open: &OpenStore, targets: &[NotePath], elsewhere: &[&Note]) -> Loss {
        self.loss_for(Rewording::Sought, open, targets, elsewhere)
    }

    /// As [`Self::loss_beside`], for a caller who may not care what seems reworded.
    pub fn loss_for(&self, rewording: Rewording, open: &OpenStore, targets: &[NotePath], elsewhere: &[&Note]) -> Loss {
        let mut files = self.compared_files(open);
        let mut moved_lines = 0;
        if files.iter().any(Compared::is_read_only_where_it_changes) {
            moved_lines = blank_kept_index_lines(&mut files);
        }
        let old_notes = files
            .iter()
            .filter_map(|file| Some(loss::OldNote { note: file.old.as_deref()?, role: file.role }))
            .collect_vec();
        let likely_homes = [self.likely_homes(open, &files, targets), elsewhere.to_vec()].concat();
        let other_homes = self.after.notes().map(AsRef::as_ref).chain(open.instructions()).collect_vec();

        let mut loss = loss::check_for(rewording, &old_notes, &likely_homes, &other_homes);
        loss.displaced += moved_lines;
        loss.lost.retain(|lost| !self.is_name_of_what_lives_on(lost) && !is_heading_over_nothing(lost, &files));
        loss
    }

    /// A note that is merged or renamed takes its heir's name. Its old one is no loss, unless it said something more.
    fn is_name_of_what_lives_on(&self, lost: &Lost) -> bool {
        if lost.part != Part::Name {
            return false;
        }
        let named = lost.pointer.as_ref().unwrap_or(&lost.path);
        let heir = self.forwardings.iter().find_map(|forwarding| {
            let heir = forwarding.to.as_ref()?;
            (forwarding.from == *named || lost.pointer.as_ref() == Some(heir)).then_some(heir)
        });
        let Some(heir) = heir.and_then(|path| self.after.get(path)) else { return false };
        let name = ["name: ", "title: "].iter().find_map(|key| lost.text.strip_prefix(key)).unwrap_or(&lost.text);
        let heirs_text = heir.text.to_lowercase();
        let heirs_words: FxHashSet<_> = heirs_text.unicode_words().collect();
        let has_every_word = name.to_lowercase().unicode_words().all(|word| heirs_words.contains(word));
        has_every_word || is_mere_label(lost, name)
    }

    fn compared_files(&self, open: &OpenStore) -> Vec<Compared> {
        let names = self.after.names();
        let mut files = Vec::new();
        for change in &self.changes {
            let old = change.before.as_ref().and_then(|before| self.corrected.get(&before.path));
            let Some(either_side) = old.or(change.after.as_ref()) else { continue };
            let role = open.role(either_side);
            let is_requoted = old.zip(change.after.as_ref()).is_some_and(|(old, new)| only_differ_in_quoting(old, new));
            if is_requoted || (change.derived && !role.is_analysed()) {
                continue;
            }
            files.push(Compared {
                old: old.map(|old| self.with_links_forwarded(old, role, &names)),
                new: change.after.clone(),
                role,
            });
        }
        files
    }

    /// In an index a link to a deleted note stays, so that its line is still read as a label and a hook.
    fn with_links_forwarded(&self, old: &Arc<Note>, role: Role, names: &Names) -> Arc<Note> {
        let mut forwardings = Cow::from(&self.forwardings);
        if role == Role::Index {
            forwardings.to_mut().retain(|forwarding| forwarding.to.is_some());
        }
        match forward::in_note(old, names, &forwardings, Treatment::Prose) {
            Some(text) => Arc::new(Note::new(old.path.clone(), text)),
            None => old.clone(),
        }
    }

    /// The notes that a fact has most likely gone to: the changed ones, the successors and the proposal's targets.
    fn likely_homes<'a>(&'a self, open: &OpenStore, files: &'a [Compared], targets: &[NotePath]) -> Vec<&'a Note> {
        let changed = files.iter().filter_map(|file| file.new.as_ref());
        let successors = self.forwardings.iter().filter_map(|forwarding| forwarding.to.as_ref());
        let witnesses = successors.chain(targets).filter_map(|path| self.after.get(path)).take(MOST_WITNESSES);
        let notes = changed.chain(witnesses).map(AsRef::as_ref).unique_by(|note| &note.path);
        notes.filter(|note| open.role(note) != Role::Generated).collect()
    }
}

/// Whether the header's values are only written another way. Such a change loses nothing, and comes by the hundred.
pub fn only_differ_in_quoting(old: &Note, new: &Note) -> bool {
    fn unquoted_header(note: &Note) -> impl Iterator<Item = char> {
        note.text[..note.body_start()].chars().filter(|c| !matches!(c, '"' | '\'' | '\\'))
    }
    fn values(note: &Note) -> impl Iterator<Item = &String> {
        note.header().into_iter().flat_map(|header| &header.fields).map(|field| &field.value)
    }
    old.path == new.path
        && old.body() == new.body()
        && unquoted_header(old).eq(unquoted_header(new))
        && values(old).eq(values(new))
}

fn is_mere_label(lost: &Lost, words: &str) -> bool {
    lost.weight == Weight::Label && words.unicode_words().count() <= MOST_WORDS_IN_A_LABEL
}

/// A short heading of an index only sorts the lines under it, so it may go once they all have.
fn is_heading_over_nothing(lost: &Lost, files: &[Compared]) -> bool {
    if lost.part != Part::Heading || !is_mere_label(lost, &lost.text) || RULE_HEADING.is_match(&lost.text) {
        return false;
    }
    let mut indexes = files.iter().filter(|file| file.role == Role::Index);
    let index = indexes.find(|file| file.old.as_ref().is_some_and(|old| old.path == lost.path));
    let Some(Compared { old: Some(old), new: Some(new), .. }) = index else { return false };
    let line = text::lines(&old.text).nth(lost.line - 1);
    let Some(heading) = line.and_then(|(span, _)| old.outline().heading_at(span.start)) else { return false };
    let under_it: FxHashSet<_> = old.at(&heading.content()).lines().filter(|line| !line.trim().is_empty()).collect();
    !new.text.lines().any(|line| under_it.contains(line))
}

/// Blanks the lines that the indexes have both before and after, so that they need not be read and the rest keep
/// their numbers. Returns how many of those lines move from one index to another.
fn blank_kept_index_lines(files: &mut [Compared]) -> usize {
    let originals = files.iter().filter(|file| file.role == Role::Index).cloned().collect_vec();
    let differences = originals.iter().map(Difference::of).collect_vec();
    let old_lines: FxHashSet<_> = differences.iter().flat_map(|difference| difference.old.text.lines()).collect();
    let new_lines: FxHashSet<_> = differences.iter().flat_map(|difference| difference.new.text.lines()).collect();

    let mut moved_lines = 0;
    let indexes = files.iter_mut().filter(|file| file.role == Role::Index);
    for (index, Difference { old, new }) in indexes.zip(&differences) {
        let still_here: FxHashSet<_> = new.text.lines().collect();
        moved_lines += old.text.lines().filter(|line| new_lines.contains(line) && !still_here.contains(line)).count();
        if let Some(note) = &mut index.old {
            *note = Arc::new(Note::new(note.path.clone(), old.blanking(&new_lines)));
        }
        if let Some(note) = &mut index.new {
            *note = Arc::new(Note::new(note.path.clone(), new.blanking(&old_lines)));
        }
    }
    moved_lines
}

/// The part of a file from its first changed line to its last, before and after.
struct Difference<'a> {
    old: Excerpt<'a>,
    new: Excerpt<'a>,
}

impl<'a> Difference<'a> {
    fn of(file: &'a Compared) -> Self {
        let old_text = text_or_empty(file.old.as_deref());
        let new_text = text_or_empty(file.new.as_deref());
        let [old_span, new_span] = text::differing_lines(old_text, new_text);
        Self { old: Excerpt::of(old_text, old_span), new: Excerpt::of(new_text, new_span) }
    }
}

/// Some whole lines of a file.
struct Excerpt<'a> {
    lines_above: usize,
    text: &'a str,
}

impl<'a> Excerpt<'a> {
    fn of(whole: &'a str, span: Span) -> Self {
        Self { lines_above: text::line_number(whole, span.start) - 1, text: &whole[span] }
    }

    /// The excerpt at its own line numbers, with an empty line for each of `unwanted`.
    fn blanking(&self, unwanted: &FxHashSet<&str>) -> String {
        let lines = self.text.lines().map(|line| if unwanted.contains(line) { "" } else { line }).join("\n");
        "\n".repeat(self.lines_above) + &lines
    }
}
