//! Finding the citations in a note: its markdown links, and the paths in its prose.
//!
//! Scanning reads only the note. No path that it gives leads out of the project.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::cited::Citation;
use super::file_names;
use crate::note::link::Link;
use crate::note::outline::holding;
use crate::note::text::{Span, pattern};
use crate::note::{Note, NotePath};
use crate::project::Project;

/// A shorter name with no folder, such as `a.id`, is more likely an expression than a file.
const SHORTEST_BARE_NAME: usize = 5;

/// What may follow a path: lines, as in `:12-20` or `#L12`, or a symbol, as in `::Store::open` or `#open`.
static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?-u)(?:(?::|#L)(?<line>[0-9]+)(?:[-:,]L?[0-9]+)*",
        r"|(?:::?|#)(?<symbol>[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*))",
    ))
});

/// The citations of `note`, in order. `place` is where the note lies in the project, if it does.
pub fn scan(note: &Note, place: Option<&NotePath>, project: &Project) -> Vec<Citation> {
    let links = note.links().iter().filter(|link| link.is_markdown()).collect_vec();
    let mut citations = links.iter().filter_map(|link| cited_by_link(note, link, place)).collect_vec();

    let root = project.root.as_ref().and_then(|root| root.to_str());
    for span in file_names::find(&note.text, note.body_start()) {
        if is_cited_in_prose(note, &span, &links)
            && let Some(path) = path_in_project(note.at(&span), place, root)
        {
            citations.push(cited_in_prose(note, span, &path));
        }
    }
    citations.sort_by_key(|citation| citation.span.start);
    citations
}

/// `None` for a link to a folder, or to something outside the project.
fn cited_by_link(note: &Note, link: &Link, place: Option<&NotePath>) -> Option<Citation> {
    let target = link.path()?;
    let path = match place {
        Some(place) => place.resolve(&note.path.route_to(target))?,
        None => target.clone(),
    };
    if path.is_outside() || note.at(&link.target).ends_with('/') {
        return None;
    }
    Some(Citation {
        span: link.target.clone(),
        whole: link.target.clone(),
        outer: link.whole.clone(),
        path: path.to_string(),
        line: None,
        symbol: None,
        is_link: true,
    })
}

/// Whether the file name at `span` is a citation of its own, and not a part of a code block or of one of `links`.
fn is_cited_in_prose(note: &Note, span: &Span, links: &[&Link]) -> bool {
    let written = note.at(span);
    let is_bare_name_in_code = written.len() >= SHORTEST_BARE_NAME && code_span_around(note, span).is_some();
    if !written.contains('/') && !is_bare_name_in_code {
        return false;
    }
    !continues_another_path(&note.text[..span.start])
        && note.outline().code_block_at(span.start).is_none()
        && holding(links, |link| &link.whole, span.start).is_none()
}

/// Whether what follows `before` is the rest of a URL, a home folder, a variable, a glob or a Windows path.
fn continues_another_path(before: &str) -> bool {
    let opens_bold_text = before.ends_with("**");
    before.ends_with([':', '~', '$', '*', '}', '>', '\\']) && !opens_bold_text
}

fn code_span_around<'a>(note: &'a Note, span: &Span) -> Option<&'a Span> {
    holding(&note.outline().code_spans, |code| code, span.start)
}

/// What `written` means from the project's `root`. `None` if it leads out of the project.
fn path_in_project(written: &str, place: Option<&NotePath>, root: Option<&str>) -> Option<NotePath> {
    let below_root = root.and_then(|root| written.strip_prefix(root)?.strip_prefix('/'));
    let relative = below_root.unwrap_or(written);
    let path = match place {
        Some(place) if relative.starts_with("../") => place.resolve(relative)?,
        _ => NotePath::new(relative)?,
    };
    if path.is_outside() { None } else { Some(path) }
}

fn cited_in_prose(note: &Note, span: Span, path: &NotePath) -> Citation {
    let suffix = Suffix::at_start_of(&note.text[span.end..]).unwrap_or_default();
    let whole = span.start..span.end + suffix.length;
    let outer = code_span_around(note, &span).unwrap_or(&whole).clone();
    // After a markdown file, `#name` is a heading.
    let symbol = if path.is_markdown() { None } else { suffix.symbol.map(str::to_owned) };
    Citation { span, whole, outer, path: path.to_string(), line: suffix.line, symbol, is_link: false }
}

/// The line or symbol that follows a path.
#[derive(Default)]
struct Suffix<'a> {
    /// In bytes.
    length: usize,
    /// The first line, if several are given.
    line: Option<usize>,
    /// The last part of the symbol.
    symbol: Option<&'a str>,
}

impl<'a> Suffix<'a> {
    fn at_start_of(text: &'a str) -> Option<Self> {
        // Most paths have no suffix, and this test is cheaper than the pattern.
        if !text.starts_with([':', '#']) {
            return None;
        }
        let found = SUFFIX.captures(text)?;
        Some(Self {
            length: found[0].len(),
            line: found.name("line").and_then(|line| line.as_str().parse().ok()),
            symbol: found.name("symbol").and_then(|symbol| symbol.as_str().rsplit(['.', ':']).next()),
        })
    }
}
