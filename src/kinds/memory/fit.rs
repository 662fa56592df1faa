//! Making the index load whole by moving lines, word for word, into second-level indexes.

use std::cmp::Reverse;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::dialect::Dialect;
use super::layout::is_index;
use super::load::{self, MOST_LINES, MOST_UNITS, units};
use super::{index, items};
use crate::note::entry::{Entry, entries};
use crate::note::header::with_field;
use crate::note::outline::{Heading, list_marker};
use crate::note::text::{self, Span, pattern};
use crate::note::{Hash, Note, NotePath};
use crate::store::Snapshot;

/// Fitting stops well under the limit, so that the next few notes do not undo it.
const TARGET_PERCENT: usize = 85;
const POINTER: Size = Size { lines: 1, units: 160 };

/// A line that shouts for attention at its start.
static PINNED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[^\pL\pN]*(?:(?:ACTIVE|PINNED|START HERE|READ FIRST|IMPORTANT|CRITICAL)\b|[📌⚠⭐])"));

#[derive(Clone, Copy, Default)]
struct Size {
    lines: isize,
    units: isize,
}

impl Size {
    fn of(text: &str) -> Self {
        Self { lines: text.lines().count() as isize, units: units(text) as isize }
    }

    fn add(&mut self, other: Self, times: isize) {
        self.lines += other.lines * times;
        self.units += other.units * times;
    }

    fn fits(self, percent: usize) -> bool {
        self.lines <= (MOST_LINES * percent / 100) as isize && self.units <= (MOST_UNITS * percent / 100) as isize
    }
}

/// The index's size once the items in `leaving` are extracted, and whether any is still there.
fn expected_size(top: &Note, leaving: &[Hash]) -> (Size, bool) {
    let load = load::measure(top);
    let mut size = Size { lines: load.lines as isize, units: load.units as isize };
    let items = items::items(top).into_iter().filter(|item| leaving.contains(&item.hash(top))).collect_vec();
    items.iter().for_each(|item| size.add(Size::of(top.at(&item.span)), -1));
    size.add(POINTER, items.iter().map(|item| item.section).dedup().count() as isize);
    (size, !items.is_empty())
}

pub fn fits_without(top: &Note, leaving: &[Hash]) -> bool {
    expected_size(top, leaving).0.fits(100)
}

pub fn fit(live: &mut Snapshot, leaving: &[Hash]) {
    let before = live.clone();
    let Some(top) = index::top(&before).filter(|top| !fits_without(top, leaving)) else { return };
    let (size, awaits_extracts) = expected_size(top, leaving);
    move_entries(live, top, size);
    let Some(top) = live.get(&top.path).cloned() else { return };
    if !awaits_extracts && load::is_cut(&top) {
        move_tail(live, &top);
    }
}

/// The oldest logs go first; what the user said, then what is pinned, goes last.
/// Within that, the largest sections and their oldest lines go first.
fn move_entries(live: &mut Snapshot, top: &Note, mut size: Size) {
    let chosen = {
        let names = live.names();
        let movable = entries(top).into_iter().filter_map(|entry| {
            let note = names.follow(top, entry.links[0]).and_then(|path| live.get(&path));
            let rank = match note {
                Some(note) if is_index(note) => return None,
                _ if PINNED.is_match(top.at(&entry.span)) => (3, None),
                Some(note) if note.is_users_word() => (2, None),
                Some(note) if note.log_date().is_some() => (0, note.log_date()),
                _ => (1, None),
            };
            Some((
                section_of(top, entry.span.start).map(|heading| heading.span.start),
                rank,
                with_wrapped_lines(top, &entry)?,
            ))
        });
        let movable = movable.collect_vec();
        let weight = movable.iter().map(|(section, _, span)| (*section, span.len())).into_grouping_map().sum();
        let counts = movable.iter().map(|(section, ..)| *section).counts();
        let is_worth = |section: &Option<usize>| counts[section] > 1 || weight[section] > 2 * POINTER.units as usize;
        let in_order = movable.into_iter().filter(|(section, ..)| is_worth(section));
        let mut chosen: Vec<(Option<usize>, Span)> = Vec::new();
        for (section, _, span) in
            in_order.sorted_by_key(|(section, rank, span)| (*rank, Reverse(weight[section]), span.start))
        {
            if size.fits(TARGET_PERCENT) {
                break;
            }
            size.add(POINTER, isize::from(chosen.iter().rev().all(|(other, _)| *other != section)));
            size.add(Size::of(top.at(&span)), -1);
            chosen.push((section, span));
        }
        chosen
    };
    let mut replacements = Vec::new();
    for (_, spans) in &chosen.into_iter().sorted_by_key(|(_, span)| span.start).chunk_by(|(section, _)| *section) {
        let spans = spans.map(|(_, span)| span).collect_vec();
        let title = top.outline().section_at(spans[0].start).map_or("More notes", |heading| &heading.title);
        let table = table_around(top, &spans[0]);
        let head: String = table.iter().flat_map(|table| top.at(table).split_inclusive('\n').take(2)).collect();
        let lines: String = spans.iter().map(|span| text::append_lines(top.at(span), "")).collect();
        let pointer = move_to_second(live, top, title, &(head + &lines), &spans);
        let (at, gap) = table.map_or((spans[0].start, ""), |table| (table.end, "\n"));
        replacements
            .extend(pointer.map(|pointer| (at..at, text::with_line_ends_of(&top.text, &format!("{gap}{pointer}")))));
        replacements.extend(spans.into_iter().map(|span| (span, String::new())));
    }
    live.put(&top.path, text::splice(&top.text, replacements));
}

/// The last resort: all from some line on moves, headings and rules too.
fn move_tail(live: &mut Snapshot, top: &Note) {
    let mut size = POINTER;
    let fitting = load::loaded_lines(top).take_while(|(_, span)| {
        size.add(Size::of(top.at(span)), 1);
        size.fits(TARGET_PERCENT)
    });
    let starts = fitting
        .map(|(_, span)| span.end)
        .filter(|at| top.outline().code_block_at(*at).is_none() && !top.text[*at..].starts_with([' ', '\t', '|']))
        .collect_vec();
    let at_heading = starts.iter().rev().take(30).find(|at| top.outline().heading_at(**at).is_some());
    let cut = at_heading.or(starts.last()).copied().unwrap_or(top.body_start());
    let tail = cut..top.text.len();
    let pointer = move_to_second(live, top, "Continued", top.at(&tail), std::slice::from_ref(&tail));
    live.put(&top.path, text::append_lines(&top.text[..cut], &pointer.unwrap_or_default()));
}

/// Adds `lines` to the second-level index called `title`. Gives its pointer, unless one stays in `top`.
fn move_to_second(live: &mut Snapshot, top: &Note, title: &str, lines: &str, moved: &[Span]) -> Option<String> {
    let wanted = NotePath::known(&format!(
        "index-{}.md",
        Some(text::slug(title)).filter(|slug| !slug.is_empty()).unwrap_or("more".into())
    ));
    let existing = live.get(&wanted).filter(|note| note.field("role") == Some("index")).cloned();
    let path = if existing.is_some() { wanted } else { live.free_path(&wanted) };
    let head = existing.map_or_else(
        || {
            let dialect = Dialect::of(&live.notes().take(200).map(AsRef::as_ref).collect_vec());
            let note = dialect.new_note(
                &path,
                title,
                &format!("Index lines moved out of {} so that it loads whole", top.path),
                "reference",
            );
            text::with_line_ends_of(&top.text, &with_field(&note, "role", "index", dialect.nested))
        },
        |note| note.text.clone(),
    );
    live.put(&path, text::append_lines(&head, lines));
    let is_moved = |at: usize| moved.iter().any(|span| span.contains(&at));
    let is_linked = top.links().iter().any(|link| top.at(&link.target) == path.as_str() && !is_moved(link.whole.start));
    let headings = top
        .outline()
        .headings
        .iter()
        .filter(|heading| is_moved(heading.span.start))
        .map(|heading| heading.title.as_str());
    let labels = moved.iter().flat_map(|span| top.links_in(span)).map(|link| top.at(&link.label));
    let cues = headings.chain(labels).take(12).map(|cue| text::clip(cue, 40)).join("; ");
    (!is_linked).then(|| index::pointer(&format!("{title} (index)"), &path, index::separator(top), &cues))
}

fn section_of(top: &Note, offset: usize) -> Option<&Heading> {
    top.outline().above(offset).next()
}

/// An entry with the lines that its hook wraps onto. One with bullets under it cannot move alone.
fn with_wrapped_lines(top: &Note, entry: &Entry) -> Option<Span> {
    let indented = text::lines(&top.text[entry.span.end..])
        .take_while(|(_, line)| entry.continued && line.starts_with([' ', '\t']) && !line.trim().is_empty());
    indented.into_iter().try_fold(entry.span.clone(), |span, (_, line)| {
        list_marker(line).is_none().then(|| span.start..span.end + line.len())
    })
}

fn table_around(top: &Note, row: &Span) -> Option<Span> {
    let is_row = |line: &&str| line.starts_with('|');
    let above: usize = top.text[..row.start].split_inclusive('\n').rev().take_while(is_row).map(str::len).sum();
    let below: usize = top.text[row.start..].split_inclusive('\n').take_while(is_row).map(str::len).sum();
    (below > 0).then(|| row.start - above..row.start + below)
}
