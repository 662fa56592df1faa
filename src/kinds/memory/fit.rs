//! Making `MEMORY.md` load whole by moving lines into second-level indexes.
//!
//! Lines move word for word, and a pointer to their new place stays behind, so nothing is lost or out of reach. Entries
//! move first, the least needed of them earliest. Only if that is not enough is the end of the file moved as it is.
//! A line that must stay, and loads now, is never moved to make room for another change.

use std::cmp::Reverse;
use std::ops::{AddAssign, SubAssign};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::items::{items, section_start};
use super::layout::is_index;
use super::load::{self, MOST_LINES, MOST_UNITS, units};
use super::need::{Need, Needs};
use super::{index, pins, second_level};
use crate::note::entry::{Entry, entries};
use crate::note::outline::list_marker;
use crate::note::text::{self, Span};
use crate::note::{Hash, Note};
use crate::store::Snapshot;

/// What Claude Code loads.
const LIMIT: Size = Size::percent_of_limit(100);
/// Fitting stops well under the limit, so that the next few notes do not undo it.
const TARGET: Size = Size::percent_of_limit(85);
/// A line that nothing shows to be spare moves only while the index is fuller than this.
const TARGET_IN_DOUBT: Size = Size::percent_of_limit(97);
/// The room to allow for the pointer to a second-level index.
const POINTER: Size = Size { lines: 1, units: 160 };
/// A section's only entry is worth moving if it has more bytes than this, since a pointer takes its place.
const LONG_ENTRY: usize = 2 * POINTER.units as usize;
/// How many lines earlier the end of the file may be cut off, so that the cut falls before a heading.
const MOST_LINES_BACK_TO_A_HEADING: usize = 30;
/// A few new lines are weighed like the others. More than this give way to the lines that the owner has chosen.
const MOST_NEW_LINES: usize = 10;
/// A table opens with the names of its columns and a line of dashes.
const TABLE_HEAD_LINES: usize = 2;

/// An estimate of what some text counts towards the limits. It is signed so that subtracting cannot overflow.
#[derive(Clone, Copy)]
struct Size {
    lines: isize,
    units: isize,
}

impl Size {
    const fn percent_of_limit(percent: usize) -> Self {
        Self { lines: (MOST_LINES * percent / 100) as isize, units: (MOST_UNITS * percent / 100) as isize }
    }

    fn of(text: &str) -> Self {
        Self { lines: text.lines().count() as isize, units: units(text) as isize }
    }

    fn fits_in(self, room: Self) -> bool {
        self.lines <= room.lines && self.units <= room.units
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        self.lines += other.lines;
        self.units += other.units;
    }
}

impl SubAssign for Size {
    fn sub_assign(&mut self, other: Self) {
        self.lines -= other.lines;
        self.units -= other.units;
    }
}

/// The index as it will be once other proposals have extracted some of its items.
struct Forecast {
    size: Size,
    /// Whether one of those items is still in the index.
    awaits_extracts: bool,
}

impl Forecast {
    fn of(top: &Note, leaving: &[Hash]) -> Self {
        let load = load::measure(top);
        let mut size = Size { lines: load.lines as isize, units: load.units as isize };
        let leaving_items = items(top).into_iter().filter(|item| leaving.contains(&item.hash(top))).collect_vec();
        for items_of_a_section in leaving_items.chunk_by(|a, b| a.section == b.section) {
            size += POINTER;
            for item in items_of_a_section {
                size -= Size::of(top.at(&item.span));
            }
        }
        Self { size, awaits_extracts: !leaving_items.is_empty() }
    }
}

/// Whether `top` will load whole once the items in `leaving` are extracted.
pub fn fits_without(top: &Note, leaving: &[Hash]) -> bool {
    Forecast::of(top, leaving).size.fits_in(LIMIT)
}

/// Shortens the top index of `live`, which was `before` without the change that is being planned.
///
/// `request` is there if the proposal asks for this, and holds the items that others are expected to extract.
pub fn fit(before: &Snapshot, live: &mut Snapshot, request: Option<&[Hash]>) {
    let path = index::top_path(live);
    let Some(top) = live.get(&path).cloned() else { return };
    let forecast = Forecast::of(&top, request.unwrap_or_default());
    if forecast.size.fits_in(LIMIT) {
        return;
    }
    let earlier = Earlier::of(before);
    let chosen = choose_entries(movable_entries(live, &top, &earlier), &top, forecast.size);
    move_entries(live, &top, &chosen);

    let Some(shortened) = live.get(&path).cloned() else { return };
    if forecast.awaits_extracts || !load::is_cut(&shortened) {
        return;
    }
    let needs = Needs::of(live, &shortened);
    let is_kept = |line: &Span| earlier.loaded(shortened.at(line)) && needs.at(line).must_stay();
    let last_kept = load::loaded_lines(&shortened).map(|(_, line)| line).filter(is_kept).last();
    let keep_until = last_kept.map_or(0, |line| line.end);
    let mut cut = where_to_cut(&shortened, TARGET, MOST_LINES_BACK_TO_A_HEADING);
    if cut < keep_until {
        cut = where_to_cut(&shortened, LIMIT, 1);
    }
    if cut >= keep_until || request.is_some() {
        move_tail(live, &shortened, cut);
    }
}

/// The lines of the top index without the change.
#[derive(Default)]
struct Earlier<'a> {
    all: FxHashSet<&'a str>,
    given: FxHashSet<&'a str>,
}

impl<'a> Earlier<'a> {
    fn of(before: &'a Snapshot) -> Self {
        let Some(top) = index::top(before) else { return Self::default() };
        let given = load::given_lines(top).map(|line| top.at(&line).trim()).filter(|line| !line.is_empty());
        Self { all: top.text.lines().map(str::trim).collect(), given: given.collect() }
    }

    fn had(&self, line: &str) -> bool {
        self.all.contains(line.trim())
    }

    fn loaded(&self, line: &str) -> bool {
        self.given.contains(line.trim())
    }
}

/// An entry that can move to a second-level index.
struct Movable {
    span: Span,
    /// Where its heading starts.
    section: Option<usize>,
    need: Need,
}

fn movable_entries(live: &Snapshot, top: &Note, earlier: &Earlier) -> Vec<Movable> {
    let needs = Needs::of(live, top);
    let entries = entries(top);
    let adds_many = entries.iter().filter(|entry| !earlier.had(top.at(&entry.span))).count() > MOST_NEW_LINES;
    let movable = |entry: Entry| {
        // The pointer to another index stays, or that index would sink to a third level. A dead one has its own fix.
        let is_dead = entry.links[0].path().is_some_and(|path| live.lacks(path));
        if is_dead || needs.target_of(&entry).is_some_and(is_index) {
            return None;
        }
        let span = with_wrapped_lines(top, &entry).filter(|span| !pins::is_pinned(top.at(span)))?;
        let line = top.at(&entry.span);
        let need = match needs.at(&span) {
            Need::Stays(_) if earlier.loaded(line) => return None,
            need if earlier.had(line) || !adds_many => need,
            Need::Stays(_) => Need::NewRule,
            need => need.min(Need::New),
        };
        Some(Movable { span, section: section_start(top, entry.span.start), need })
    };
    entries.into_par_iter().with_min_len(MOST_LINES).filter_map(movable).collect()
}

/// An entry with the lines that its hook wraps onto. `None` if it has bullets under it, since it cannot move alone.
pub fn with_wrapped_lines(top: &Note, entry: &Entry) -> Option<Span> {
    let mut span = entry.span.clone();
    if !entry.continued {
        return Some(span);
    }
    for (_, line) in text::lines(&top.text[entry.span.end..]) {
        if !line.starts_with([' ', '\t']) || line.trim().is_empty() {
            break;
        }
        if list_marker(line).is_some() {
            return None;
        }
        span.end += line.len();
    }
    Some(span)
}

/// The entries to move so that an index of `size` comes down to the target, in the order of the file.
///
/// The least needed are chosen first. Among equals, those of the largest section are, from the top down.
fn choose_entries(mut movable: Vec<Movable>, top: &Note, mut size: Size) -> Vec<Movable> {
    let bytes_in = movable.iter().map(|entry| (entry.section, entry.span.len())).into_grouping_map().sum();
    let entries_in = movable.iter().map(|entry| entry.section).counts();
    movable.retain(|entry| entries_in[&entry.section] > 1 || bytes_in[&entry.section] > LONG_ENTRY);
    movable.sort_by_key(|entry| (entry.need, Reverse(bytes_in[&entry.section]), entry.span.start));

    let mut chosen: Vec<Movable> = Vec::new();
    let mut moves_new_lines = false;
    let mut sections_with_pointer = FxHashSet::default();
    for entry in movable {
        let target = match entry.need {
            Need::Finished | Need::Log(_) | Need::New => TARGET,
            Need::NewRule => TARGET_IN_DOUBT,
            // Once new lines have made room, none that loaded has to go.
            _ if moves_new_lines => LIMIT,
            Need::Dated(_) | Need::Project => TARGET,
            Need::Unknown => TARGET_IN_DOUBT,
            Need::Stays(_) => LIMIT,
        };
        if size.fits_in(target) {
            break;
        }
        if sections_with_pointer.insert(entry.section) {
            size += POINTER;
        }
        size -= Size::of(top.at(&entry.span));
        moves_new_lines |= matches!(entry.need, Need::New | Need::NewRule);
        chosen.push(entry);
    }
    // One short line would only trade places with its pointer.
    let chosen_in = chosen.iter().map(|entry| entry.section).counts();
    chosen.retain(|entry| chosen_in[&entry.section] > 1 || entry.span.len() > POINTER.units as usize);
    chosen.sort_by_key(|entry| entry.span.start);
    chosen
}

/// Moves the `chosen` entries of each section into a second-level index of that section's own.
fn move_entries(live: &mut Snapshot, top: &Note, chosen: &[Movable]) {
    let mut replacements = Vec::new();
    for entries_of_a_section in chosen.chunk_by(|a, b| a.section == b.section) {
        let spans = entries_of_a_section.iter().map(|entry| entry.span.clone()).collect_vec();
        let first = &spans[0];
        let title = match top.outline().section_at(first.start) {
            Some(heading) => heading.title.as_str(),
            None => "More notes",
        };
        let table = table_around(top, first);
        let lines = lines_to_move(top, table.as_ref(), &spans);
        if let Some(pointer) = second_level::take_in(live, top, title, &lines, &spans) {
            // A pointer is a bullet, so it goes below a table instead of among the rows.
            let (offset, line) = match table {
                Some(table) => (table.end, format!("\n{pointer}")),
                None => (first.start, pointer),
            };
            replacements.push((offset..offset, text::with_line_ends_of(&top.text, &line)));
        }
        replacements.extend(spans.into_iter().map(|span| (span, String::new())));
    }
    live.put(&top.path, text::splice(&top.text, replacements));
}

/// The text at `spans`, each with a line end. Rows of a `table` take a copy of its head with them.
fn lines_to_move(top: &Note, table: Option<&Span>, spans: &[Span]) -> String {
    let mut lines = String::new();
    if let Some(table) = table {
        lines.extend(top.at(table).split_inclusive('\n').take(TABLE_HEAD_LINES));
    }
    for span in spans {
        lines.push_str(&text::append_lines(top.at(span), ""));
    }
    lines
}

/// The whole table, if `line` is a row of one.
fn table_around(top: &Note, line: &Span) -> Option<Span> {
    let (above, below) = top.text.split_at(line.start);
    let bytes_above = bytes_of_leading_rows(above.split_inclusive('\n').rev());
    let bytes_below = bytes_of_leading_rows(below.split_inclusive('\n'));
    if bytes_below == 0 { None } else { Some(line.start - bytes_above..line.start + bytes_below) }
}

fn bytes_of_leading_rows<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    lines.take_while(|line| line.starts_with('|')).map(str::len).sum()
}

/// The last resort: everything from `cut` on moves, headings and prose too. Only the pinned lines stay.
fn move_tail(live: &mut Snapshot, top: &Note, cut: usize) {
    let tail = cut..top.text.len();
    let (pinned, moving): (String, String) =
        top.at(&tail).split_inclusive('\n').partition(|line| pins::is_pinned(line));
    let pointer = second_level::take_in(live, top, "Continued", &moving, std::slice::from_ref(&tail));
    let staying = text::append_lines(&top.text[..cut], &pinned);
    live.put(&top.path, text::append_lines(&staying, &pointer.unwrap_or_default()));
}

/// A late offset at which `top` can be cut so that the part before it, with a pointer, fits in `room`.
fn where_to_cut(top: &Note, room: Size, most_lines_back: usize) -> usize {
    let mut size = POINTER;
    pins::lines(top).for_each(|(_, line)| size += Size::of(line));
    let mut cuts = Vec::new();
    for (_, line) in load::loaded_lines(top) {
        if !pins::is_pinned(top.at(&line)) {
            size += Size::of(top.at(&line));
        }
        if !size.fits_in(room) {
            break;
        }
        if !would_split_a_block(top, line.end) && top.outline().heading_at(line.start).is_none() {
            cuts.push(line.end);
        }
    }
    let mut latest_cuts = cuts.iter().rev().take(most_lines_back);
    let before_heading = latest_cuts.find(|cut| top.outline().heading_at(**cut).is_some());
    before_heading.or(cuts.last()).copied().unwrap_or(top.body_start())
}

/// Whether the line that starts at `offset` is code, is indented, or is a row of a table.
fn would_split_a_block(top: &Note, offset: usize) -> bool {
    top.outline().code_block_at(offset).is_some() || top.text[offset..].starts_with([' ', '\t', '|'])
}
