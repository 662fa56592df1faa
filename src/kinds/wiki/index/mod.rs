//! Keeping a wiki's `INDEX.md` files true. A folder's index lists all of its pages, and the top one the latest of all.
//!
//! Only the listing and the date of the last refresh are ours. Any other text in an index stays as it is, and an index
//! whose listing is right is not rewritten for the sake of its date.

mod table;
mod template;
mod values;

use std::cmp::Reverse;
use std::sync::LazyLock;

use itertools::Itertools;
use jiff::civil::Date;
use regex::Regex;

use super::layout::{INDEX, ORACLES, RAW, is_page, type_folder};
use crate::kinds::Step;
use crate::note::text::{self, Span, pattern};
use crate::note::{Note, NotePath};
use crate::store::Snapshot;
use crate::words::columns::STATUS;
use table::Table;
use template::Layout;
pub use template::unreadable_template;
pub use values::date_of;

/// The top index shows what is recent, so it lists no more pages than this.
const MOST_PAGES_AT_THE_TOP: usize = 20;
/// The top index lists fewer pages rather than grow past this, so that an agent can read it whole.
const MOST_LINES_AT_THE_TOP: usize = 200;
/// Besides its rows, a table takes two lines for its head and a blank line above.
const LINES_AROUND_ROWS: usize = 3;

const DEFAULT_TOP_COLUMNS: &[&str] = &["Date", "Title", "Type", "Status", "File"];
const DEFAULT_FOLDER_COLUMNS: &[&str] = &["Date", "Title", "Status", "File"];

/// The date of the last refresh. The group is the words before it.
static REFRESHED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(Last refreshed: )[0-9T:Z-]+"));

/// Refreshes the index of each folder in which a page changes, and then the top one.
pub fn derive(step: &mut Step) {
    let changed = step.after.changed_since(step.before);
    let folders = changed.iter().filter(|path| is_page(path)).map(NotePath::folder).collect_vec();
    if folders.is_empty() {
        return;
    }
    for folder in folders.into_iter().chain([""]).unique() {
        refresh_index_of(folder, step);
    }
}

fn refresh_index_of(folder: &str, step: &mut Step) {
    let usual_path = NotePath::known(format!("{folder}/{INDEX}").trim_start_matches('/'));
    let path = step.after.find(&usual_path).unwrap_or(usual_path);
    let text = match step.after.get(&path) {
        Some(index) => refreshed(step.after, index, step.today),
        // The file is there but could not be read, so it is never edited.
        None if step.after.exists(&path) => return,
        None => refreshed(step.after, &empty_index(step.after, &path, step.today), step.today),
    };
    let was_current = step.before.get(&path).is_some_and(|old| is_same_but_for_date(&old.text, &text));
    if !was_current {
        step.after.put(&path, text);
    }
}

fn is_same_but_for_date(a: &str, b: &str) -> bool {
    REFRESHED.replace(a, "") == REFRESHED.replace(b, "")
}

/// A new index, with all but its listing.
fn empty_index(live: &Snapshot, path: &NotePath, today: Date) -> Note {
    let folder = path.folder().rsplit('/').next().unwrap_or_default();
    let name = text::capitalised(if folder.is_empty() { "wiki" } else { folder });
    let heading = template::heading(live, &name).unwrap_or_else(|| format!("# {name} Index"));
    let text = format!("{heading}\n\n_Last refreshed: {today}. The listing is generated; text around it is kept._\n");
    Note::new(path.clone(), text)
}

fn is_top(index: &Note) -> bool {
    index.path.folder().is_empty()
}

/// The text of `index` with its listing and its date brought up to date.
fn refreshed(live: &Snapshot, index: &Note, today: Date) -> String {
    // A table without dates in the top index is the owner's own, such as a guide to the folders.
    let old_table = table::listings_in(&index.text).find(|table| !is_top(index) || table.has_dates());
    let layout = layout_for(live, index, old_table.as_ref());
    let old_listing = match (&old_table, &layout) {
        (Some(table), _) => Some(table.span.clone()),
        (None, Layout::List(_)) => first_list_of_links(index),
        (None, Layout::Table(_)) => None,
    };

    let room = room_for_pages(index, old_listing.as_ref());
    let mut pages = pages_newest_first(live, index);
    pages.truncate(room);
    let listing = match &layout {
        Layout::List(line) => template::render_list(&index.path, line, &pages),
        Layout::Table(columns) => table::render(index, old_table.as_ref(), columns, &pages),
    };

    let text = match old_listing {
        Some(span) => text::splice(&index.text, vec![(span, text::with_line_ends_of(&index.text, &listing))]),
        None if room == 0 => index.text.clone(),
        None => text::append_paragraph(&index.text, &listing),
    };
    REFRESHED.replace(&text, format!("${{1}}{today}")).into_owned()
}

/// The template's layout for a folder's index. Otherwise, the columns that the index has, or else the default ones.
fn layout_for(live: &Snapshot, index: &Note, old_table: Option<&Table>) -> Layout {
    let from_template = if is_top(index) { None } else { template::layout(live) };
    let mut columns = match (from_template, old_table) {
        (Some(Layout::List(line)), _) => return Layout::List(line),
        (Some(Layout::Table(columns)), _) => columns,
        (None, Some(table)) => table.columns.clone(),
        (None, None) => default_columns(index),
    };
    let pages_have_no_status = matches!(type_folder(&index.path), RAW | ORACLES);
    if pages_have_no_status {
        columns.retain(|column| !column.eq_ignore_ascii_case(STATUS));
    }
    Layout::Table(columns)
}

fn default_columns(index: &Note) -> Vec<String> {
    let names = if is_top(index) { DEFAULT_TOP_COLUMNS } else { DEFAULT_FOLDER_COLUMNS };
    names.iter().map(ToString::to_string).collect()
}

/// The first run of bullets that each hold a link.
fn first_list_of_links(index: &Note) -> Option<Span> {
    let bullets = text::lines(&index.text).filter(|(_, line)| line.starts_with(['-', '*'])).map(|(span, _)| span);
    table::runs(bullets.filter(|span| !index.links_in(span).is_empty())).next()
}

/// How many pages `index` may list in place of its `old_listing`.
fn room_for_pages(index: &Note, old_listing: Option<&Span>) -> usize {
    if !is_top(index) {
        return usize::MAX;
    }
    let mut other_lines = index.text.lines().count();
    if let Some(old_listing) = old_listing {
        other_lines -= index.at(old_listing).lines().count();
    }
    MOST_LINES_AT_THE_TOP.saturating_sub(other_lines + LINES_AROUND_ROWS).min(MOST_PAGES_AT_THE_TOP)
}

/// The pages that belong in `index`. Those without a date come last.
fn pages_newest_first<'a>(live: &'a Snapshot, index: &Note) -> Vec<&'a Note> {
    let mut pages = live.notes().map(AsRef::as_ref).filter(|note| is_page(&note.path)).collect_vec();
    if !is_top(index) {
        pages.retain(|page| page.path.folder() == index.path.folder());
    }
    pages.sort_by_cached_key(|page| Reverse((date_of(page), page.path.clone())));
    pages
}
