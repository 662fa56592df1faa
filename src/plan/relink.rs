//! Rewriting one link, so that it leads to another note or is a link no more.
//!
//! A link keeps the style in which it was written, and the words that a reader sees stay.

use itertools::Itertools;

use crate::note::link::{self, Link, Style};
use crate::note::text::{Span, fold, whole_lines};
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
        // Its definition is what changes.
        Style::Reference => return Vec::new(),
        Style::Inline | Style::Definition | Style::Html => link::encode(&route),
        Style::Mention => route.clone(),
        Style::Serena => link::without_ending(&to.path).to_owned(),
        Style::Wiki | Style::Key => named_target(written, to, names),
    };
    let mut replacements = vec![(link.target.clone(), target)];
    let label = note.at(&link.label);
    let words = label.trim_matches(['`', '*']);
    let label_repeats_target = words == written || link.path().is_some_and(|path| words == path.file_name());
    if label_repeats_target && matches!(link.style, Style::Inline | Style::Html) {
        replacements.push((link.label.clone(), label.replacen(words, &route, 1)));
    }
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
    format!("{}{extension}", link::without_ending(&to.path))
}

/// Whether `name` can be written in a link, and would lead to `note` and no other.
fn is_safe_name_for(name: &str, note: &Note, names: &Names) -> bool {
    !name.contains(UNSAFE_IN_A_NAME) && names.named(&fold(name)) == Some(&note.path)
}

/// The replacement that leaves only the words of `link`.
pub fn unlinked(note: &Note, link: &Link) -> (Span, String) {
    let is_embedded = note.text[..link.whole.start].ends_with('!');
    (link.whole.start - usize::from(is_embedded)..link.whole.end, note.at(&link.label).to_owned())
}

/// What to cut from the header of `note` to take out `dropped`, which are values of its keys. A key goes with its last
/// value, and the header with its last key.
pub fn cuts_from_header(note: &Note, dropped: &[&Link]) -> Vec<Span> {
    let Some(header) = note.header() else { return Vec::new() };
    let mut cuts = Vec::new();
    for field in &header.fields {
        let values = dropped.iter().filter(|link| field.raw.contains(&link.whole.start)).collect_vec();
        if !values.is_empty()
            && values.len() == field.items(&note.text).len()
            && let Some(lines) = header.lines_of(field, &note.text)
        {
            cuts.push(lines);
            continue;
        }
        for link in values {
            let line = whole_lines(&note.text, link.whole.clone());
            let has_own_line = note.at(&line).trim_start().starts_with("- ");
            cuts.push(if has_own_line { line } else { list_item_around(&note.text, &link.whole) });
        }
    }
    if cuts.iter().map(Span::len).sum::<usize>() == header.inner.len() {
        let body = note.body();
        let gap = body.len() - body.trim_start_matches(['\r', '\n']).len();
        cuts.push(header.span.start..header.span.end + gap);
    }
    cuts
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
