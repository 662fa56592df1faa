//! Finding a note's links to local files.
//!
//! The surer styles are sought first, and text that one of them has claimed is not read again as a less sure one.
//! Examples in code are not links, except that a bare file name counts in inline code, where it is usually written.

use std::sync::LazyLock;

use regex::Regex;

use super::model::{Link, Style, Target};
use crate::note::outline::holding;
use crate::note::source::Source;
use crate::note::text::{self, Span, pattern};

/// Header keys whose values name other notes.
const LINK_KEYS: [&str; 7] =
    ["relates_to", "related", "related_to", "see_also", "superseded_by", "superseded-by", "supersedes"];

static INLINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        // Group 1 is the label. It may hold escapes, line breaks and one level of brackets.
        r"\[((?:\\.|[^\[\]\\\n]|\n[^\[\]\n]|\[[^\[\]\n]*\])*)\]",
        // The target is group 2 if it is in angle brackets, else group 3, which may hold one level of parentheses.
        r#"\([ \t]*(?:<([^<>\n]*)>|((?:[^()\n"]|\([^()\n]*\))*?))"#,
        // A title in quotes may follow.
        r#"(?:[ \t]+"[^"\n]*")?[ \t]*\)"#,
    ))
});

/// Group 1 is the label, and group 2 the target.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^ {0,3}\[([^\]\n^]+)\]:[ \t]*<?([^\s<>]+)>?"));

/// `[[target#section|label]]`. Group 1 is the target, and group 2 the label if there is one.
static WIKI: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[\[([^\[\]|#\n]+)(?:#[^\[\]|\n]*)?(?:\|([^\[\]\n]*))?\]\]"));

/// A style of link that is written with brackets.
struct Syntax {
    style: Style,
    regex: &'static LazyLock<Regex>,
    /// What every such link holds. The regex is not run on a note without it, nor compiled for one.
    telltale: &'static str,
}

/// In the order in which they claim text.
static SYNTAXES: [Syntax; 3] = [
    Syntax { style: Style::Inline, regex: &INLINE, telltale: "](" },
    Syntax { style: Style::Definition, regex: &DEFINITION, telltale: "]:" },
    Syntax { style: Style::Wiki, regex: &WIKI, telltale: "[[" },
];

struct Parts {
    label: Span,
    target: Span,
}

/// The note's links to local files, in the order written.
pub fn scan(source: &Source) -> Vec<Link> {
    let mut scanner = Scanner { source, links: Vec::new(), claimed: Vec::new() };
    scanner.find_key_links();
    for syntax in &SYNTAXES {
        scanner.find_bracketed_links(syntax);
    }
    scanner.find_mentions();
    scanner.links.sort_by_key(|link| link.whole.start);
    scanner.links
}

struct Scanner<'a> {
    source: &'a Source<'a>,
    links: Vec<Link>,
    /// The spans of the links so far, and of links to the web, whose text must not be taken for a mention.
    claimed: Vec<Span>,
}

impl Scanner<'_> {
    fn find_key_links(&mut self) {
        let source = self.source;
        for field in source.fields_named(&LINK_KEYS) {
            for item in field.items(source.text) {
                self.claimed.push(item.clone());
                self.add_bare(Style::Key, item);
            }
        }
    }

    fn find_bracketed_links(&mut self, syntax: &Syntax) {
        let text = self.source.text;
        if !text.contains(syntax.telltale) {
            return;
        }
        for found in syntax.regex.find_iter(text) {
            let whole = found.range();
            // Only header values are claimed before inline links, and no link in the body can overlap those.
            let is_claimed = syntax.style != Style::Inline && self.overlaps_claimed(&whole);
            if is_claimed || !self.is_prose(whole.start) || !self.is_prose(whole.end - 1) {
                continue;
            }
            self.claimed.push(whole.clone());
            if let Some(parts) = parts_of_local_link(syntax, text, &whole) {
                self.add(syntax.style, whole, parts);
            }
        }
    }

    fn find_mentions(&mut self) {
        let text = self.source.text;
        self.claimed.sort_by_key(|span| span.start);
        for extension_at in memchr::memmem::find_iter(text.as_bytes(), ".md") {
            let Some(name) = file_name_around(text, extension_at) else {
                continue;
            };
            let is_claimed = holding(&self.claimed, |span| span, name.start).is_some();
            if !is_claimed && self.is_in_body_outside_code_blocks(name.start) {
                self.add_bare(Style::Mention, name);
            }
        }
    }

    fn overlaps_claimed(&self, span: &Span) -> bool {
        self.claimed.iter().any(|claimed| text::overlap(claimed, span))
    }

    fn is_in_body_outside_code_blocks(&self, offset: usize) -> bool {
        offset >= self.source.body_start && self.source.outline.code_block_at(offset).is_none()
    }

    fn is_prose(&self, offset: usize) -> bool {
        self.is_in_body_outside_code_blocks(offset) && !self.source.outline.in_code_span(offset)
    }

    fn add(&mut self, style: Style, whole: Span, parts: Parts) {
        let written = self.source.text[parts.target.clone()].trim();
        let to = Target::parse(written, style, self.source.path);
        self.links.push(Link { style, whole, label: parts.label, target: parts.target, to });
    }

    /// Adds a link that is nothing but its target.
    fn add_bare(&mut self, style: Style, span: Span) {
        self.add(style, span.clone(), Parts { label: span.clone(), target: span });
    }
}

/// The parts of the link at `whole`, or `None` if it leads to no local file.
fn parts_of_local_link(syntax: &Syntax, text: &str, whole: &Span) -> Option<Parts> {
    let parts = match syntax.style {
        Style::Wiki => return captured_parts(syntax, text, whole),
        Style::Inline => simple_inline_parts(text, whole).or_else(|| captured_parts(syntax, text, whole))?,
        _ => captured_parts(syntax, text, whole)?,
    };
    Some(Parts { label: parts.label, target: relative_path_in(text, parts.target)? })
}

/// Capturing is slow, and most inline links are simple enough to split at their `](`. `None` for the others.
fn simple_inline_parts(text: &str, whole: &Span) -> Option<Parts> {
    let inside = whole.start + "[".len()..whole.end - ")".len();
    let (label, target) = text[inside.clone()].split_once("](")?;
    if label.contains(['[', '\\']) || target.contains([' ', '\t', '<', '"']) {
        return None;
    }
    Some(Parts { label: inside.start..inside.start + label.len(), target: inside.end - target.len()..inside.end })
}

fn captured_parts(syntax: &Syntax, text: &str, whole: &Span) -> Option<Parts> {
    let groups = syntax.regex.captures_at(text, whole.start)?;
    if syntax.style == Style::Wiki {
        let target = groups.get(1)?;
        let label = groups.get(2).unwrap_or(target);
        return Some(Parts { label: label.range(), target: target.range() });
    }
    let label = groups.get(1)?;
    let target = groups.get(2).or(groups.get(3))?;
    Some(Parts { label: label.range(), target: target.range() })
}

/// `target` without its fragment or query. `None` for a URL, an absolute path, or a place in the same file.
fn relative_path_in(text: &str, target: Span) -> Option<Span> {
    let path = text[target.clone()].split(['#', '?']).next().unwrap_or_default();
    let has_scheme = path.split('/').next().is_some_and(|first_part| first_part.contains(':'));
    if path.is_empty() || has_scheme || path.starts_with(['/', '~']) {
        return None;
    }
    Some(target.start..target.start + path.len())
}

/// The relative path that ends with the `.md` at `extension_at`, if one does.
fn file_name_around(text: &str, extension_at: usize) -> Option<Span> {
    let end = extension_at + ".md".len();
    // A full stop may follow the name, but `a.mdx` and `a.md.bak` are other files.
    let name_goes_on = text[end..].trim_start_matches('.').starts_with(is_path_character);
    if name_goes_on {
        return None;
    }
    let start = text[..extension_at].trim_end_matches(is_path_character).len();
    if start == extension_at || text[start..].starts_with('/') {
        return None;
    }
    Some(start..end)
}

fn is_path_character(c: char) -> bool {
    c.is_alphanumeric() || "_-./".contains(c)
}
