//! `INDEX.md` at the top and in each folder. Only the listing and its date are ours; other text stays.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use itertools::Itertools;
use jiff::civil::Date;
use regex::Regex;

use super::layout::{INDEX, ORACLES, RAW, is_page, type_folder};
use crate::kinds::Step;
use crate::note::text::{self, Span, pattern, table_cell};
use crate::note::{Note, NotePath, date, link};
use crate::store::Snapshot;

const TEMPLATE: &str = "schemas/index.md";
const LATEST: usize = 20;
const MOST_LINES: usize = 200;

static REFRESHED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(Last refreshed: )[0-9T:Z-]+"));
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{? ?([A-Za-z_ ]+?) ?\}\}?"));

enum Layout {
    Table(Vec<String>),
    /// One line with `{placeholders}`.
    List(String),
}

pub fn date_of(page: &Note) -> Option<Date> {
    date::parse(["date", "created_at", "captured_at", "last_updated"].iter().find_map(|key| page.field(key))?)
}

fn cells(row: &str) -> Vec<String> {
    row.trim().trim_matches('|').replace("\\|", "\0").split('|').map(|cell| cell.trim().replace('\0', "\\|")).collect()
}

/// Runs of lines that `belongs` accepts.
fn runs(text: &str, belongs: impl Fn(&Span, &str) -> bool) -> Vec<Span> {
    let lines = text::lines(text).filter(|(span, line)| belongs(span, line)).map(|(span, _)| span);
    lines.coalesce(|a, b| if a.end == b.start { Ok(a.start..b.end) } else { Err((a, b)) }).collect()
}

/// The first table whose columns are those of a listing, with those columns.
fn listing_table(text: &str, is_top: bool) -> Option<(Span, Vec<String>)> {
    runs(text, |_, line| line.trim_start().starts_with('|')).into_iter().find_map(|table| {
        let columns = cells(text[table.clone()].lines().next()?);
        let has = |names: &[&str]| columns.iter().any(|column| names.contains(&column.to_lowercase().as_str()));
        (has(&["title", "file", "page", "link", "path", "entry", "name"])
            && (!is_top || has(&["date", "when", "updated"])))
        .then_some((table, columns))
    })
}

fn template(live: &Snapshot) -> Option<(&Note, Option<Layout>)> {
    let note = live.get(&live.find(&NotePath::known(TEMPLATE))?)?;
    let keyed = note
        .header()
        .and_then(|header| header.field("columns"))
        .map(|field| field.items(&note.text).iter().map(|item| note.at(item).to_owned()).collect());
    let listed = note
        .body()
        .lines()
        .find(|line| line.starts_with(['-', '*']) && line.contains("](") && PLACEHOLDER.is_match(line));
    let columns = keyed.or_else(|| listing_table(note.body(), false).map(|(_, columns)| columns));
    Some((note, columns.map(Layout::Table).or(listed.map(|line| Layout::List(line.to_owned())))))
}

pub fn unreadable_template(live: &Snapshot) -> Option<NotePath> {
    template(live).filter(|(_, layout)| layout.is_none()).map(|(note, _)| note.path.clone())
}

pub fn derive(step: &mut Step) {
    let touched = step
        .after
        .changed_since(step.before)
        .into_iter()
        .filter(is_page)
        .map(|path| path.folder().to_owned())
        .collect_vec();
    if touched.is_empty() {
        return;
    }
    for folder in touched.into_iter().chain([String::new()]).unique() {
        let wanted = NotePath::known(format!("{folder}/{INDEX}").trim_start_matches('/'));
        let path = step.after.find(&wanted).unwrap_or(wanted);
        let text = refreshed(step.after, &path, step.today);
        let undated = |text: &str| REFRESHED.replace(text, "").into_owned();
        let is_current = step.before.get(&path).is_some_and(|old| undated(&old.text) == undated(&text));
        if !is_current && (step.after.get(&path).is_some() || !step.after.exists(&path)) {
            step.after.put(&path, text);
        }
    }
}

fn refreshed(live: &Snapshot, path: &NotePath, today: Date) -> String {
    let is_top = path.folder().is_empty();
    let blank = Note::new(path.clone(), preamble(live, path, today));
    let index = live.get(path).map_or(&blank, AsRef::as_ref);
    let table = listing_table(&index.text, is_top);
    let default = || {
        ["Date", "Title"]
            .into_iter()
            .chain(is_top.then_some("Type"))
            .chain(["Status", "File"])
            .map(String::from)
            .collect()
    };
    let own = template(live).and_then(|(_, layout)| layout).filter(|_| !is_top);
    let mut layout =
        own.unwrap_or_else(|| Layout::Table(table.as_ref().map_or_else(default, |(_, columns)| columns.clone())));
    if let (Layout::Table(columns), RAW | ORACLES) = (&mut layout, type_folder(path)) {
        columns.retain(|column| !column.eq_ignore_ascii_case("status"));
    }
    let list = || {
        runs(&index.text, |span, line| line.starts_with(['-', '*']) && !index.links_in(span).is_empty())
            .into_iter()
            .next()
    };
    let place =
        table.as_ref().map(|(span, _)| span.clone()).or_else(|| list().filter(|_| matches!(layout, Layout::List(_))));

    let pages = live.notes().filter(|page| is_page(&page.path) && (is_top || page.path.folder() == path.folder()));
    let other_lines = index.text.lines().count() - place.as_ref().map_or(0, |span| index.at(span).lines().count());
    let room = if is_top { LATEST.min(MOST_LINES.saturating_sub(other_lines + 3)) } else { usize::MAX };
    let pages = pages.sorted_by_cached_key(|page| Reverse((date_of(page), page.path.clone()))).take(room);
    let listing: String = match &layout {
        Layout::List(line) => {
            let fill = |page: &Note| {
                PLACEHOLDER
                    .replace_all(line, |found: &regex::Captures| value(path, page, &found[1]).unwrap_or_default())
                    .into_owned()
            };
            pages.map(|page| fill(page) + "\n").collect()
        }
        Layout::Table(columns) => {
            let head = format!("| {} |\n|{}\n", columns.join(" | "), "---|".repeat(columns.len()));
            let old = table.as_ref().map(|(span, columns)| old_rows(index, span, columns)).unwrap_or_default();
            [head].into_iter().chain(pages.map(|page| row(path, page, columns, &old))).collect()
        }
    };
    let text = match place {
        Some(span) => text::splice(&index.text, vec![(span, text::with_line_ends_of(&index.text, &listing))]),
        None if room == 0 => index.text.clone(),
        None => text::append_paragraph(&index.text, &listing),
    };
    REFRESHED.replace(&text, format!("${{1}}{today}")).into_owned()
}

fn preamble(live: &Snapshot, path: &NotePath, today: Date) -> String {
    let folder = path.folder().rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("wiki");
    let name = text::capitalised(folder);
    let own = template(live)
        .and_then(|(note, _)| note.body().lines().find(|line| line.starts_with("# ") && PLACEHOLDER.is_match(line)));
    let heading = own
        .map_or(format!("# {name} Index"), |line| PLACEHOLDER.replace_all(line, regex::NoExpand(&name)).into_owned());
    format!("{heading}\n\n_Last refreshed: {today}. The listing is generated; text around it is kept._\n")
}

type Cells = HashMap<(NotePath, String), String>;

/// The cells of the present table by page and column, since an owner may fill a column by hand.
fn old_rows(index: &Note, table: &Span, columns: &[String]) -> Cells {
    let rows = text::lines(index.at(table)).filter_map(|(span, line)| {
        let link = index
            .links_in(&(table.start + span.start..table.start + span.end))
            .iter()
            .find(|link| link.is_markdown())?;
        let page = link.path()?;
        Some(columns.iter().cloned().zip(cells(line)).map(move |(column, cell)| ((page.clone(), column), cell)))
    });
    rows.flatten().collect()
}

fn row(index: &NotePath, page: &Note, columns: &[String], old: &Cells) -> String {
    let route = index.route_to(&page.path);
    let position = |names: &[&str]| columns.iter().position(|column| names.contains(&column.to_lowercase().as_str()));
    let (file, title) = (position(&["file", "link", "path"]), position(&["title", "page", "name", "entry"]));
    let cell = |(at, column): (usize, &String)| match value(index, page, column) {
        _ if Some(at) == file => table_cell(&link::markdown(&route, &route)),
        Some(label) if file.is_none() && Some(at) == title => table_cell(&link::markdown(&label, &route)),
        Some(value) => table_cell(&value),
        None => old.get(&(page.path.clone(), column.clone())).cloned().unwrap_or_default(),
    };
    format!("| {} |\n", columns.iter().enumerate().map(cell).join(" | "))
}

fn value(index: &NotePath, page: &Note, name: &str) -> Option<String> {
    Some(match name.to_lowercase().replace(' ', "_").as_str() {
        "date" | "when" | "updated" => date_of(page).map(|date| date.to_string()).unwrap_or_default(),
        "title" | "page" | "name" | "entry" => page.heading().unwrap_or(page.path.stem()).to_owned(),
        "file" | "filename" | "link" | "path" => link::encode(&index.route_to(&page.path)),
        "type" | "folder" | "category" => type_folder(&page.path).to_owned(),
        "status" => page.field("status").unwrap_or_default().to_owned(),
        key => page.field(key)?.to_owned(),
    })
}
