//! The files that a note cites, and what has become of them.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::{Commit, Project};
use crate::note::outline::holding;
use crate::note::text::{self, Span, pattern};
use crate::note::{Note, NotePath};

/// A bare name with one of these endings is a source file. `plan.md` or `config.json` could be anything.
const SOURCE: &str =
    "rs py ts tsx js jsx mjs go java kt cs c h cc cpp hpp rb php swift scala ex exs sh lua zig dart vue svelte";

static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?-u)(?:(?::|#L)([0-9]+)(?:[-:,]L?[0-9]+)*|(?:::?|#)([A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*))")
});
static HISTORY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:removed|deleted|renamed|moved|dropped|replaced|retired|superseded|split (?:into|to|from|out)|merged into|extracted (?:from|into|to)|migrat(?:ed|ion) from|formerly|former|previously|originally|used to|no longer|obsolete|deprecated|legacy|is gone|are gone|does not exist|doesn't exist|was|were|old)\b|~~|->",
    )
});
static HISTORY_HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:histor(?:y|ical)|changelog|removed|deleted|deprecated|legacy|before|case study|migration (?:from|notes?)|resolved|completed)\b",
    )
});
static FOR_EXAMPLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:e\.g\.|for example|named like)[^()]*$"));
static EXAMPLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)(?:^|[/_-])(?:foo|bar|baz|example|my|your|path/to)[/_.-]|\.\.\."));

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

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// The files that it may mean.
    Live(Vec<String>),
    Moved {
        to: String,
        commit: Commit,
    },
    Deleted(Deletion),
    Unverifiable(Why),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Deletion {
    pub was: String,
    pub commit: Commit,
    /// The folder of the same name, if the file was only split into one.
    pub folder: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Why {
    #[strum(to_string = "git never tracked it")]
    NeverTracked,
    #[strum(to_string = "git ignores it")]
    Ignored,
    #[strum(to_string = "it reads as an example")]
    Example,
    #[strum(to_string = "the note tells it as history")]
    History,
    #[strum(to_string = "it could mean several files")]
    Ambiguous,
    #[strum(to_string = "there is no git history to ask")]
    NoGit,
}

impl Status {
    pub fn is_stale(&self) -> bool {
        matches!(self, Self::Moved { .. } | Self::Deleted(_))
    }

    /// Whether the code is still there, here or elsewhere.
    pub fn is_living(&self) -> bool {
        matches!(self, Self::Live(_) | Self::Moved { .. } | Self::Deleted(Deletion { folder: Some(_), .. }))
    }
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

/// Runs of path characters that end in something like a file extension.
fn file_names(source: &str, from: usize) -> impl Iterator<Item = Span> {
    let in_path = |c: char| (c.is_alphanumeric() && !crate::note::word::is_cjk(c)) || "_-./@+".contains(c);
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

/// The status of each citation, with a fixed number of calls to git.
pub fn check(project: &Project, cited: &[(&Note, &Citation)]) -> Vec<Status> {
    let paths = cited.iter().map(|(_, citation)| (citation.path.as_str(), citation.is_link)).unique();
    let by_path: FxHashMap<_, _> =
        paths.map(|(path, is_link)| ((path, is_link), status_of(project, path, is_link))).collect();
    let suspects =
        by_path.iter().filter(|(_, status)| status.is_stale() || **status == Status::Unverifiable(Why::NeverTracked));
    let ignored = project.ignored(&suspects.map(|((path, _), status)| former_path(path, status)).collect_vec());
    let in_context = |(note, citation): &(&Note, &Citation)| match &by_path[&(citation.path.as_str(), citation.is_link)]
    {
        live @ Status::Live(_) => live.clone(),
        status if ignored.contains(former_path(&citation.path, status)) => Status::Unverifiable(Why::Ignored),
        _ if is_told_as_history(note, citation) => Status::Unverifiable(Why::History),
        Status::Deleted(Deletion { folder: Some(_), .. }) if names_its_folder(note, citation) => {
            Status::Unverifiable(Why::History)
        }
        _ if is_sample_name(note, citation) => Status::Unverifiable(Why::Example),
        status => status.clone(),
    };
    cited.iter().map(in_context).collect()
}

fn former_path<'a>(cited: &'a str, status: &'a Status) -> &'a str {
    if let Status::Deleted(Deletion { was, .. }) = status { was } else { cited }
}

fn status_of(project: &Project, path: &str, is_exact: bool) -> Status {
    let mut live = project.live(path);
    live.retain(|file| !is_exact || file == path);
    if !live.is_empty() {
        return Status::Live(live);
    } else if EXAMPLE.is_match(path) && !is_exact {
        return Status::Unverifiable(Why::Example);
    } else if !project.has_git() {
        return Status::Unverifiable(Why::NoGit);
    }
    let is_vague = !is_exact && !path.contains('/') && !is_source(path);
    let mut fates = if is_vague { Vec::new() } else { project.fates(path) };
    fates.retain(|fate| !is_exact || fate.was == path);
    let is_agreed = fates.iter().map(|fate| &fate.now).all_equal();
    match fates.into_iter().next() {
        None if !is_vague => Status::Unverifiable(Why::NeverTracked),
        Some(fate) if is_agreed => match fate.now {
            Some(to) => Status::Moved { to, commit: fate.commit },
            None => {
                let module = fate.was.rsplit_once('.').map(|(module, _)| module.to_owned());
                let folder = module.filter(|module| is_source(&fate.was) && project.has_folder(module));
                Status::Deleted(Deletion { was: fate.was, commit: fate.commit, folder })
            }
        },
        _ => Status::Unverifiable(Why::Ambiguous),
    }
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

fn is_told_as_history(note: &Note, citation: &Citation) -> bool {
    if ["history", "changelog", "resolved"].iter().any(|word| note.path.stem().to_lowercase().ends_with(word)) {
        return true;
    }
    let sentence = sentence_of(note, citation);
    let near = |found: regex::Match| {
        let at = sentence.start + found.start();
        let distance = citation.outer.start.saturating_sub(at).max(at.saturating_sub(citation.outer.end));
        let reach =
            if matches!(found.as_str().to_lowercase().as_str(), "was" | "were" | "old" | "->") { 8 } else { 80 };
        distance <= reach && !note.outline().in_code_span(at) && !citation.span.contains(&at)
    };
    let mut sections = note.outline().above(citation.span.start).filter(|heading| heading.level > 1);
    HISTORY.find_iter(note.at(&sentence)).any(near) || sections.any(|heading| HISTORY_HEADING.is_match(&heading.title))
}

/// "`a/b.rs` is now `a/b/`" needs no remark.
fn names_its_folder(note: &Note, citation: &Citation) -> bool {
    let sentence = note.at(&sentence_of(note, citation));
    NotePath::new(&citation.path).is_some_and(|path| sentence.contains(&format!("{}/", path.stem())))
}

/// A bare name that is given as an example is about names, not about the one file that once had it.
fn is_sample_name(note: &Note, citation: &Citation) -> bool {
    let start = sentence_of(note, citation).start.min(citation.span.start);
    !citation.path.contains('/') && FOR_EXAMPLE.is_match(&note.text[start..citation.span.start])
}

/// The symbols that a citation vouches for: its own, else those of its sentence that no other file is nearer to.
pub fn symbols_of(note: &Note, citation: &Citation) -> Vec<String> {
    let rest = note.text[citation.outer.end..].strip_prefix(", ").unwrap_or_default();
    let listed = rest.split([' ', ',', '\r', '\n']).next().filter(|next| !next.contains('.')).and_then(symbol);
    if let Some(own) = citation.symbol.as_deref().or(listed) {
        return vec![own.to_owned()];
    }
    let sentence = sentence_of(note, citation);
    let files = file_names(note.at(&sentence), 0).map(|file| sentence.start + file.start..sentence.start + file.end);
    let files = files.filter(|file| is_source(note.at(file)) && note.at(file) != note.at(&citation.span)).collect_vec();
    let distance = |a: &Span, b: &Span| a.start.max(b.start).saturating_sub(a.end.min(b.end));
    let is_ours = |code: &Span| files.iter().all(|file| distance(code, file) >= distance(code, &citation.span));
    named_in(note, &sentence).filter(|(code, _)| is_ours(code)).map(|(_, name)| name.to_owned()).unique().collect()
}

/// The names that a note ties to the files that it cites.
pub fn symbols_behind<'a>(note: &Note, cited: impl Iterator<Item = &'a Citation>) -> Vec<String> {
    cited.flat_map(|citation| symbols_of(note, citation)).unique().take(12).collect()
}

/// The code spans within `span` that name a function, type or constant.
pub fn symbols_in(note: &Note, span: &Span) -> Vec<String> {
    named_in(note, span).map(|(_, name)| name.to_owned()).unique().collect()
}

fn named_in<'a>(note: &'a Note, span: &Span) -> impl Iterator<Item = (&'a Span, &'a str)> {
    let spans = &note.outline().code_spans;
    let inside =
        spans[spans.partition_point(|code| code.start < span.start)..].iter().take_while(|code| code.end <= span.end);
    inside.filter_map(|code| Some((code, symbol(note.at(code).trim_matches('`'))?)))
}

fn symbol(code: &str) -> Option<&str> {
    let name = code.split(['(', '<']).next()?;
    let last = name.rsplit(['.', ':']).next()?;
    let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || "_.:".contains(c));
    let has_hump = last.bytes().tuple_windows().any(|(a, b)| a.is_ascii_lowercase() && b.is_ascii_uppercase());
    (is_name && last.len() >= 5 && (has_hump || last.contains('_') || code.contains('('))).then_some(last)
}
