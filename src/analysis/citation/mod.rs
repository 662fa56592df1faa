//! The files that a note cites.

mod status;
mod symbols;

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::note::outline::holding;
use crate::note::text::{self, Span, pattern};
use crate::note::{Note, NotePath, is_markdown, word};
use crate::project::Project;
use crate::store::Snapshot;
pub use status::{Deletion, Status, Why, check};
pub use symbols::{symbols_behind, symbols_in, symbols_of};

/// A bare name with one of these endings is a source file. `plan.md` or `config.json` could be anything.
const SOURCE: &str =
    "rs py ts tsx js jsx mjs go java kt cs c h cc cpp hpp rb php swift scala ex exs sh lua zig dart vue svelte";

static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?-u)(?:(?::|#L)([0-9]+)(?:[-:,]L?[0-9]+)*|(?:::?|#)([A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*))")
});
#[derive(Clone, Debug)]
pub struct Citation {
    /// The path as written.
    pub span: Span,
    /// With its line or symbol.
    pub whole: Span,
    /// The code span or link around it. A remark about it belongs after this.
    pub outer: Span,
    /// From the project's root, or the tail of such a path.
    pub path: String,
    pub line: Option<usize>,
    /// Its last part only.
    pub symbol: Option<String>,
    /// A markdown link, spelled from the note's own folder.
    pub is_link: bool,
}

/// `place` is where the note lies in the project, if it does.
pub fn scan(note: &Note, place: Option<&NotePath>, project: &Project) -> Vec<Citation> {
    let (source, outline) = (note.text.as_str(), note.outline());
    let links = note.links().iter().filter(|link| link.is_markdown()).collect_vec();
    let mut found = Vec::new();
    for link in &links {
        let Some(path) = link.path() else { continue };
        let from_root = place.map_or(Some(path.clone()), |place| place.resolve(&note.path.route_to(path)));
        found.extend(from_root.filter(|path| !path.is_outside() && !note.at(&link.target).ends_with('/')).map(
            |path| {
                let (span, outer) = (link.target.clone(), link.whole.clone());
                Citation {
                    whole: span.clone(),
                    span,
                    outer,
                    path: path.to_string(),
                    line: None,
                    symbol: None,
                    is_link: true,
                }
            },
        ));
    }
    let root = project.root.as_ref().and_then(|root| root.to_str()).unwrap_or("\0");
    for span in file_names(source, note.body_start()) {
        let written = &source[span.clone()];
        let code = holding(&outline.code_spans, |span| span, span.start);
        let is_elsewhere = source[..span.start].ends_with([':', '~', '$', '*', '}', '>', '\\'])
            && !source[..span.start].ends_with("**");
        let is_cited = written.contains('/') || (code.is_some() && written.len() > 4);
        if !is_cited
            || is_elsewhere
            || outline.code_block_at(span.start).is_some()
            || holding(&links, |link| &link.whole, span.start).is_some()
        {
            continue;
        }
        let relative = written.strip_prefix(root).and_then(|rest| rest.strip_prefix('/')).unwrap_or(written);
        let path = match place {
            Some(place) if relative.starts_with("../") => place.resolve(relative),
            _ => NotePath::new(relative),
        };
        let Some(path) = path.filter(|path| !path.is_outside()) else { continue };
        let suffix = source[span.end..].starts_with([':', '#']).then(|| SUFFIX.captures(&source[span.end..])).flatten();
        let part = |n| suffix.as_ref()?.get(n).map(|part| part.as_str());
        let whole = span.start..span.end + part(0).map_or(0, str::len);
        let symbol = part(2)
            .filter(|_| !path.is_markdown())
            .and_then(|symbol| symbol.rsplit(['.', ':']).next())
            .map(str::to_owned);
        let (outer, line) = (code.cloned().unwrap_or(whole.clone()), part(1).and_then(|line| line.parse().ok()));
        found.push(Citation { span, whole, outer, path: path.to_string(), line, symbol, is_link: false });
    }
    found.sort_by_key(|citation| citation.span.start);
    found
}

/// What a note cites beyond the store's own notes.
pub fn beyond_store(note: &Note, place: Option<&NotePath>, project: &Project, live: &Snapshot) -> Vec<Citation> {
    let is_note = |citation: &Citation| {
        let written = note.at(&citation.span);
        let paths = [note.path.resolve(written), NotePath::new(written).filter(|_| !citation.is_link)];
        is_markdown(written) && paths.iter().flatten().any(|path| live.find(path).is_some())
    };
    let mut citations = scan(note, place, project);
    citations.retain(|citation| !is_note(citation));
    citations
}

/// Runs of path characters that end in something like a file extension.
fn file_names(source: &str, from: usize) -> impl Iterator<Item = Span> {
    let in_path = |c: char| (c.is_alphanumeric() && !word::is_cjk(c)) || "_-./@+".contains(c);
    let mut seen = from;
    memchr::memchr_iter(b'.', source.as_bytes()).filter_map(move |dot| {
        if dot < seen || !source.as_bytes().get(dot + 1)?.is_ascii_alphabetic() {
            return None;
        }
        let start = source[..dot].trim_end_matches(in_path).len();
        seen = source.len() - source[dot..].trim_start_matches(in_path).len();
        let token = source[start..seen].trim_end_matches(['.', '-']);
        let (stem, extension) = token.rsplit_once('.')?;
        let is_file = !stem.is_empty()
            && (1..=10).contains(&extension.len())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
        (is_file && start >= from).then_some(start..start + token.len())
    })
}

pub fn is_source(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| SOURCE.split(' ').any(|known| known == extension))
}

/// The sentence, row or line that holds a citation.
fn sentence_of(note: &Note, citation: &Citation) -> Span {
    let fact = holding(note.facts(), |fact| &fact.span, citation.span.start);
    fact.map_or_else(
        || text::whole_lines(&note.text, citation.span.clone()),
        |fact| fact.span.start..fact.span.end.max(citation.outer.end),
    )
}
