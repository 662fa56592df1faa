//! `schemas/index.md`, in which a wiki's owner may say how the index of a folder looks.
//!
//! It can name columns in its header, show a table, or show one line of a list with placeholders. A template that does
//! none of these is reported, and the indexes keep the form that they have.

use std::sync::LazyLock;

use regex::{Captures, NoExpand, Regex};

use super::table;
use super::values::value;
use crate::note::text::pattern;
use crate::note::{Note, NotePath};
use crate::store::Snapshot;

const TEMPLATE: &str = "schemas/index.md";

/// `{name}` or `{{ name }}`.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{? ?([A-Za-z_ ]+?) ?\}\}?"));

/// The form of a listing.
pub enum Layout {
    /// A table with these columns.
    Table(Vec<String>),
    /// This line for each page, with its placeholders filled in.
    List(String),
}

fn template(live: &Snapshot) -> Option<&Note> {
    let path = live.find(&NotePath::known(TEMPLATE))?;
    live.get(&path).map(AsRef::as_ref)
}

/// The layout that the wiki's template asks for.
pub fn layout(live: &Snapshot) -> Option<Layout> {
    let template = template(live)?;
    if let Some(field) = template.header_field("columns") {
        let columns = field.items(&template.text).iter().map(|item| template.at(item).to_owned()).collect();
        return Some(Layout::Table(columns));
    }
    if let Some(table) = table::listings_in(template.body()).next() {
        return Some(Layout::Table(table.columns));
    }
    let line = template.body().lines().find(|line| is_list_line(line))?;
    Some(Layout::List(line.to_owned()))
}

/// Whether `line` is a bullet with a link and a placeholder.
fn is_list_line(line: &str) -> bool {
    line.starts_with(['-', '*']) && line.contains("](") && PLACEHOLDER.is_match(line)
}

/// The template's path, if there is one and it gives no layout.
pub fn unreadable_template(live: &Snapshot) -> Option<NotePath> {
    let template = template(live)?;
    if layout(live).is_none() { Some(template.path.clone()) } else { None }
}

/// The template's heading for the index of a folder, if it has one with a placeholder for that folder's name.
pub fn heading(live: &Snapshot, folder_name: &str) -> Option<String> {
    let line = template(live)?.body().lines().find(|line| line.starts_with("# ") && PLACEHOLDER.is_match(line))?;
    Some(PLACEHOLDER.replace_all(line, NoExpand(folder_name)).into_owned())
}

/// A list of `pages` for the index at `index`, each in the form of `line`.
pub fn render_list(index: &NotePath, line: &str, pages: &[&Note]) -> String {
    let mut list = String::new();
    for page in pages {
        let filled =
            PLACEHOLDER.replace_all(line, |found: &Captures| value(index, page, &found[1]).unwrap_or_default());
        list.push_str(&filled);
        list.push('\n');
    }
    list
}
