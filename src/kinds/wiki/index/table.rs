//! A listing in the form of a table: finding it in a file, and writing it anew.
//!
//! An owner may add a column and fill it by hand. A cell for which a page gives no value keeps what it held.

use std::collections::HashMap;

use itertools::Itertools;

use super::values::value;
use crate::note::text::{self, Span, table_cell};
use crate::note::{Note, NotePath, link};
use crate::words::columns;

/// A table that lists pages.
pub struct Table {
    pub span: Span,
    /// The names of its columns, as they are written.
    pub columns: Vec<String>,
}

impl Table {
    pub fn has_dates(&self) -> bool {
        position_of(&self.columns, columns::DATE).is_some()
    }
}

/// The tables in `text` that have a column for a page's title or link.
pub fn listings_in(text: &str) -> impl Iterator<Item = Table> {
    let rows = text::lines(text).filter(|(_, line)| line.trim_start().starts_with('|'));
    runs(rows.map(|(span, _)| span)).filter_map(|span| listing_at(text, span))
}

fn listing_at(text: &str, span: Span) -> Option<Table> {
    let names = cells(text[span.clone()].lines().next()?);
    let names_pages = position_of(&names, columns::TITLE).is_some() || position_of(&names, columns::LINK).is_some();
    if names_pages { Some(Table { span, columns: names }) } else { None }
}

/// Joins the `lines` that follow each other directly.
pub fn runs(lines: impl Iterator<Item = Span>) -> impl Iterator<Item = Span> {
    lines.coalesce(|run, line| if run.end == line.start { Ok(run.start..line.end) } else { Err((run, line)) })
}

/// The cells of a row. An escaped pipe stays within its cell.
fn cells(row: &str) -> Vec<String> {
    // No note holds a NUL, so one can stand in for each escaped pipe while the row is split.
    let masked = row.trim().trim_matches('|').replace("\\|", "\0");
    masked.split('|').map(|cell| cell.trim().replace('\0', "\\|")).collect()
}

/// The first of `columns` that has one of these lower-case `names`.
fn position_of(columns: &[String], names: &[&str]) -> Option<usize> {
    columns.iter().position(|column| names.contains(&column.to_lowercase().as_str()))
}

/// A table of `pages` for `index`, in place of its `old` one.
pub fn render(index: &Note, old: Option<&Table>, columns: &[String], pages: &[&Note]) -> String {
    let old_cells = match old {
        Some(old) => cells_by_page(index, old),
        None => Cells::new(),
    };
    let mut table = format!("| {} |\n|{}\n", columns.join(" | "), "---|".repeat(columns.len()));
    for page in pages {
        table.push_str(&row(&index.path, page, columns, &old_cells));
    }
    table
}

/// The text of each cell, by the page that its row links to and the name of its column.
type Cells = HashMap<(NotePath, String), String>;

fn cells_by_page(index: &Note, table: &Table) -> Cells {
    let mut by_page = Cells::new();
    for (span_in_table, row) in text::lines(index.at(&table.span)) {
        let span = table.span.start + span_in_table.start..table.span.start + span_in_table.end;
        let Some(link) = index.links_in(&span).iter().find(|link| link.is_markdown()) else { continue };
        let Some(page) = link.path() else { continue };
        for (column, cell) in table.columns.iter().zip(cells(row)) {
            by_page.insert((page.clone(), column.clone()), cell);
        }
    }
    by_page
}

/// The row for `page`. Its link goes in the column for links, or on its title if there is no such column.
fn row(index: &NotePath, page: &Note, columns: &[String], old_cells: &Cells) -> String {
    let route = index.route_to(&page.path);
    let link_column = position_of(columns, columns::LINK);
    let linked_title_column = if link_column.is_none() { position_of(columns, columns::TITLE) } else { None };
    let mut cells = Vec::new();
    for (position, column) in columns.iter().enumerate() {
        if Some(position) == link_column {
            cells.push(table_cell(&link::markdown(&route, &route)));
            continue;
        }
        cells.push(match value(index, page, column) {
            Some(title) if Some(position) == linked_title_column => table_cell(&link::markdown(&title, &route)),
            Some(value) => table_cell(&value),
            None => old_cells.get(&(page.path.clone(), column.clone())).cloned().unwrap_or_default(),
        });
    }
    format!("| {} |\n", cells.join(" | "))
}
