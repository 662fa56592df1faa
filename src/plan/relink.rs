//! Rewriting one link, so that it leads to another note or is a link no more.
//!
//! A link keeps the style in which it was written, and the words that a reader sees stay.

use crate::note::link::{self, Link, Style};
use crate::note::text::{Span, fold};
use crate::note::{Note, is_markdown};
use crate::store::Names;

/// These characters would end a name, or change its meaning, in a `[[link]]` or in a header's list.
const UNSAFE_IN_A_NAME: [char; 9] = ['[', ']', '|', '#', ',', ':', '/', '"', '\''];
const QUOTES: [char; 2] = ['"', '\''];

/// The replacements in `note` that make `link` lead to `to`.
pub fn repointed(note: &Note, link: &Link, to: &Note, names: &Names) -> Vec<(Span, String)> {
    let written = note.at(&link.target);
    let route = note.path.route_to(&to.path);
    let target = match link.style {
        Style::Inline | Style::Definition => link::encode(&route),
        Style::Mention => route.clone(),
        Style::Wiki | Style::Key => named_target(written, to, names),
    };
    let mut replacements = Vec::new();
    let label_repeats_target = link.style == Style::Inline && note.at(&link.label) == written;
    if label_repeats_target {
        replacements.push((link.label.clone(), route));
    }
    replacements.push((link.target.clone(), target));
    replacements
}

/// How a link that goes by name should call `to`. It has folders and an extension if the `written` target had them.
fn named_target(written: &str, to: &Note, names: &Names) -> String {
    let stem = to.path.stem();
    let extension = if is_markdown(written) { &to.path.file_name()[stem.len()..] } else { "" };
    if !written.contains('/') {
        // Claude Code follows a `[[link]]` by the header's `name`, so that comes first if it looks like a file name.
        if let Some(name) = to.field("name")
            && extension.is_empty()
            && !name.contains(' ')
            && is_safe_name_for(name, to, names)
        {
            return name.to_owned();
        }
        if is_safe_name_for(stem, to, names) {
            return format!("{stem}{extension}");
        }
    }
    let path = to.path.as_str();
    let without_extension = match path.rsplit_once('.') {
        Some((start, _)) => start,
        None => path,
    };
    format!("{without_extension}{extension}")
}

/// Whether `name` can be written in a link, and would lead to `note` and no other.
fn is_safe_name_for(name: &str, note: &Note, names: &Names) -> bool {
    !name.contains(UNSAFE_IN_A_NAME) && names.named(&fold(name)) == Some(&note.path)
}

/// The replacement that takes `link` out of `note`, where it stands on `line`. A mere mention needs none.
pub fn unlinked(note: &Note, link: &Link, line: Span) -> Option<(Span, String)> {
    match link.style {
        Style::Mention => None,
        Style::Inline | Style::Wiki => Some((link.whole.clone(), note.at(&link.label).to_owned())),
        Style::Definition => Some((line, String::new())),
        Style::Key if note.at(&line).trim_start().starts_with("- ") => Some((line, String::new())),
        Style::Key => Some((list_item_around(&note.text, &link.whole), String::new())),
    }
}

/// Widens `name`, an item of a one-line list in a header, to its brackets, its quotes and one comma.
fn list_item_around(text: &str, name: &Span) -> Span {
    let mut before = &text[..name.start];
    let mut after = &text[name.end..];
    if let Some(opened) = before.strip_suffix("[[")
        && let Some(closed) = after.strip_prefix("]]")
    {
        before = opened;
        after = closed;
    }
    if let Some(opened) = before.strip_suffix(QUOTES)
        && let Some(closed) = after.strip_prefix(QUOTES)
    {
        before = opened;
        after = closed;
    }
    match after.trim_start_matches(' ').strip_prefix(',') {
        Some(later_items) => after = later_items.trim_start_matches(' '),
        // The last item takes the comma before it.
        None => before = before.trim_end_matches([' ', ',']),
    }
    before.len()..text.len() - after.len()
}
