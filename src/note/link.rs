//! Every way in which one note points at another.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;

use super::outline::holding;
use super::text::{self, Span, pattern};
use super::{Note, NotePath};

/// Header keys whose values name other notes.
const LINK_KEYS: [&str; 7] =
    ["relates_to", "related", "related_to", "see_also", "superseded_by", "superseded-by", "supersedes"];

static INLINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"\[((?:\\.|[^\[\]\\\n]|\n[^\[\]\n]|\[[^\[\]\n]*\])*)\]\([ \t]*(?:<([^<>\n]*)>|((?:[^()\n"]|\([^()\n]*\))*?))(?:[ \t]+"[^"\n]*")?[ \t]*\)"#,
    )
});
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^ {0,3}\[([^\]\n^]+)\]:[ \t]*<?([^\s<>]+)>?"));
static WIKI: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[\[([^\[\]|#\n]+)(?:#[^\[\]|\n]*)?(?:\|([^\[\]\n]*))?\]\]"));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// `[label](path)`
    Inline,
    /// `[label]: path`
    Definition,
    /// `[[name]]`
    Wiki,
    /// A value of a key such as `relates_to`.
    Key,
    /// A bare `file.md`, which may as well be about some other file.
    Mention,
}

#[derive(Debug)]
pub struct Link {
    pub style: Style,
    pub whole: Span,
    /// The words that remain if the link is taken out.
    pub label: Span,
    /// The path or name, without a fragment.
    pub target: Span,
    pub to: Option<Target>,
}

/// What a link says, before anyone has looked at the store.
#[derive(Debug, PartialEq)]
pub enum Target {
    Path(NotePath),
    /// A note's `name` or file stem, folded.
    Name(String),
}

impl Target {
    fn of(note: &Note, style: Style, written: &str) -> Option<Self> {
        let is_by_name = matches!(style, Style::Wiki | Style::Key);
        if is_by_name && !written.contains('/') {
            return Some(Self::Name(text::fold(written.strip_suffix(".md").unwrap_or(written))));
        }
        let mut path = percent_decode_str(written).decode_utf8_lossy();
        if path.contains('\\') {
            path = path.replace('\\', "/").into();
        }
        if is_by_name && !super::is_markdown(&path) {
            path += ".md";
        }
        match style {
            Style::Wiki if !path.starts_with('.') => NotePath::new(&path),
            _ => note.path.resolve(&path),
        }
        .map(Self::Path)
    }

    /// The folded name or stem. Every link to a note has one of [`Note::names`] here.
    pub fn name(&self) -> String {
        match self {
            Self::Name(name) => name.clone(),
            Self::Path(path) => text::fold(path.stem()),
        }
    }
}

impl Link {
    fn new(note: &Note, style: Style, whole: Span, label: Span, target: Span) -> Self {
        Self { to: Target::of(note, style, note.at(&target).trim()), style, whole, label, target }
    }

    /// A link that is nothing but its target.
    fn bare(note: &Note, style: Style, span: Span) -> Self {
        Self::new(note, style, span.clone(), span.clone(), span)
    }

    /// The path that it spells, unless it goes by a name.
    pub fn path(&self) -> Option<&NotePath> {
        if let Some(Target::Path(path)) = &self.to { Some(path) } else { None }
    }

    /// Whether its writer certainly meant a file at that path.
    pub fn is_markdown(&self) -> bool {
        matches!(self.style, Style::Inline | Style::Definition)
    }
}

/// A path as it must be written between a link's parentheses.
pub fn encode(path: &str) -> String {
    let escape = |c: char| match c {
        ' ' | '%' | '(' | ')' | '#' | '<' | '>' | '"' | '?' | ':' | '|' | '\0'..='\x1f' => format!("%{:02X}", c as u32),
        _ => c.to_string(),
    };
    path.chars().map(escape).collect()
}

/// `[label](path)`, whatever the label and the path hold.
pub fn markdown(label: &str, path: &str) -> String {
    format!("[{}]({})", text::one_line(label).replace('[', "(").replace(']', ")").replace('\\', "/"), encode(path))
}

/// The text at `span`, with its relative links spelled as they must be in the file `to`.
pub fn rerouted(note: &Note, span: &Span, to: &NotePath) -> String {
    let moves = |link: &&Link| link.is_markdown() && link.whole.end <= span.end && note.path.folder() != to.folder();
    let respell = |link: &Link| {
        let slash = if note.at(&link.target).ends_with('/') { "/" } else { "" };
        Some((link.target.start - span.start..link.target.end - span.start, encode(&to.route_to(link.path()?)) + slash))
    };
    text::splice(note.at(span), note.links_in(span).iter().filter(moves).filter_map(respell).collect())
}

/// The note's links to local files, in order. Examples in code are not links.
pub(super) fn scan(note: &Note) -> Vec<Link> {
    let (source, outline) = (note.text.as_str(), note.outline());
    let mut links = key_links(note);
    let body = note.body_start();
    let is_prose = |at| at >= body && outline.code_block_at(at).is_none() && !outline.in_code_span(at);
    let local = |target: Span| {
        let written = &source[target.clone()];
        let path = written.split(['#', '?']).next().unwrap_or_default();
        let has_scheme = path.split('/').next().is_some_and(|first| first.contains(':'));
        (!path.is_empty() && !has_scheme && !path.starts_with(['/', '~']))
            .then(|| target.start..target.start + path.len())
    };
    let mut taken: Vec<Span> = links.iter().map(|link| link.whole.clone()).collect();
    for (regex, style, hint) in
        [(&INLINE, Style::Inline, "]("), (&DEFINITION, Style::Definition, "]:"), (&WIKI, Style::Wiki, "[[")]
    {
        for whole in
            source.contains(hint).then(|| regex.find_iter(source)).into_iter().flatten().map(|found| found.range())
        {
            let (label, target) = parts(regex, style, source, &whole);
            let target = if style == Style::Wiki { target } else { target.and_then(local) };
            let nested = style != Style::Inline && taken.iter().any(|other| text::overlap(other, &whole));
            if !is_prose(whole.start) || !is_prose(whole.end - 1) || nested {
                continue;
            }
            taken.push(whole.clone());
            links.extend(label.zip(target).map(|(label, target)| Link::new(note, style, whole, label, target)));
        }
    }
    taken.sort_by_key(|span| span.start);
    let is_free = |span: &Span| {
        span.start >= body
            && outline.code_block_at(span.start).is_none()
            && holding(&taken, |span| span, span.start).is_none()
    };
    links.extend(mentions(source).filter(is_free).map(|span| Link::bare(note, Style::Mention, span)));
    links.sort_by_key(|link| link.whole.start);
    links
}

/// A link's label and target. Most links are plain enough to split without capturing, which is slow.
fn parts(regex: &Regex, style: Style, source: &str, whole: &Span) -> (Option<Span>, Option<Span>) {
    let halves = source[whole.clone()].split_once("](").filter(|_| style == Style::Inline);
    if let Some((label, _)) =
        halves.filter(|(label, target)| !label[1..].contains(['[', '\\']) && !target.contains([' ', '\t', '<', '"']))
    {
        let middle = whole.start + label.len();
        return (Some(whole.start + 1..middle), Some(middle + 2..whole.end - 1));
    }
    let found = regex.captures_at(source, whole.start);
    let group = |n| found.as_ref()?.get(n).map(|group| group.range());
    if style == Style::Wiki { (group(2).or(group(1)), group(1)) } else { (group(1), group(2).or(group(3))) }
}

fn key_links(note: &Note) -> Vec<Link> {
    let fields = note.header().into_iter().flat_map(|header| &header.fields);
    let items =
        fields.filter(|field| LINK_KEYS.contains(&field.key.as_str())).flat_map(|field| field.items(&note.text));
    items.map(|span| Link::bare(note, Style::Key, span)).collect()
}

fn mentions(source: &str) -> impl Iterator<Item = Span> {
    let in_name = |c: char| c.is_alphanumeric() || "_-./".contains(c);
    memchr::memmem::find_iter(source.as_bytes(), ".md").filter_map(move |at| {
        let end = at + 3;
        if source[end..].trim_start_matches('.').starts_with(in_name) {
            return None;
        }
        let start = source[..at].trim_end_matches(in_name).len();
        (start < at && !source[start..].starts_with('/')).then_some(start..end)
    })
}
