//! Finding a note's links to local files.
//!
//! The markdown parser's links come first. An agent reads the raw text, so it also follows some that the parser
//! refuses: a path with spaces, or a link in a header, in HTML or in a broken table. Those are sought only in the text
//! that is left. Examples in code are not links, except that a bare file name counts in inline code.

use std::sync::LazyLock;

use memchr::memmem;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::model::{Link, Style, Target};
use super::parts::{self, Parts};
use crate::note::markup::id_of;
use crate::note::source::Source;
use crate::note::text::{Span, pattern};

/// Header keys whose values name other notes.
const LINK_KEYS: [&str; 7] =
    ["relates_to", "related", "related_to", "see_also", "superseded_by", "superseded-by", "supersedes"];

const SERENA: &str = "mem:";

/// A style of link as it is written where the parser does not see it.
struct Stray {
    style: Style,
    /// What every such link holds. The regex is not run on a note without it, nor compiled for one.
    telltale: &'static str,
    regex: LazyLock<Regex>,
}

/// In the order in which they claim text.
static STRAYS: [Stray; 4] = [
    Stray {
        style: Style::Inline,
        telltale: "](",
        // Group 1 is the label. It may hold one level of brackets, and the target one of parentheses.
        regex: LazyLock::new(|| pattern(r"\[((?:[^\[\]\n]|\[[^\[\]\n]*\])*)\]\((?:[^()\n]|\([^()\n]*\))*\)")),
    },
    Stray {
        style: Style::Definition,
        telltale: "]:",
        regex: LazyLock::new(|| pattern(r"(?m)^ {0,3}\[[^\]\n]+\]:[ \t]*<?[^\s<>]+\.md(?:#[^\s<>]*|\b)>?")),
    },
    Stray { style: Style::Wiki, telltale: "[[", regex: LazyLock::new(|| pattern(r"\[\[[^\[\]\n]+\]\]")) },
    Stray {
        style: Style::Html,
        telltale: "href=",
        // Group 1 is the target, and group 2 the label, which may hold other tags.
        regex: LazyLock::new(|| pattern(r#"<a\s[^<>]*?href=["']([^"'<>\n]*)["'][^<>]*>((?:[^<]|</?[^a/])*)</a>"#)),
    },
];

/// The note's links to local files, in the order written.
pub fn scan(source: &Source) -> Vec<Link> {
    let mut scanner = Scanner { source, links: Vec::new(), claimed: Vec::new() };
    scanner.find_key_links();
    scanner.take_parsed_links();
    for stray in &STRAYS {
        scanner.find_strays(stray);
    }
    scanner.take_references();
    scanner.find_serenas();
    scanner.find_mentions();
    scanner.links.sort_by_key(|link| link.whole.start);
    scanner.links
}

struct Scanner<'a> {
    source: &'a Source<'a>,
    links: Vec<Link>,
    /// For each byte up to the last that is claimed, whether it is part of a link, be it one to the web.
    claimed: Vec<bool>,
}

impl Scanner<'_> {
    fn find_key_links(&mut self) {
        let source = self.source;
        for field in source.fields_named(&LINK_KEYS) {
            for item in field.items(source.text) {
                let name = parts::name_in(source.text, item.clone());
                self.add(Style::Key, item, Some(Parts { label: name.clone(), target: name }));
            }
            self.claim(&field.raw);
        }
    }

    fn take_parsed_links(&mut self) {
        let text = self.source.text;
        let markup = &self.source.outline.markup;
        for inline in &markup.inline {
            self.add(Style::Inline, inline.whole.clone(), parts::of_inline(text, &inline.whole, inline.label_end));
        }
        for definition in &markup.definitions {
            self.add_definition(definition.whole.clone());
        }
        for whole in &markup.wiki {
            // `[[1]](path)` is an inline link with brackets in its label.
            if !text[whole.end..].starts_with('(')
                && let Some(parts) = parts::of_wiki(text, whole)
            {
                self.add(Style::Wiki, whole.clone(), Some(parts));
            }
        }
    }

    fn find_strays(&mut self, stray: &Stray) {
        let text = self.source.text;
        if !memmem::find_iter(text.as_bytes(), stray.telltale).any(|offset| self.is_free_prose(offset)) {
            return;
        }
        for groups in stray.regex.captures_iter(text) {
            let whole = groups.get_match().range();
            let is_escaped = text[..whole.start].ends_with('\\');
            if is_escaped || !self.is_free_prose(whole.start) || !self.is_free_prose(whole.end - 1) {
                continue;
            }
            let parts = match (stray.style, groups.get(1), groups.get(2)) {
                (Style::Inline, Some(label), _) => parts::of_inline(text, &whole, label.end()),
                (Style::Html, Some(target), Some(label)) => {
                    parts::local_path(text, target.range()).map(|target| Parts { label: label.range(), target })
                }
                (Style::Wiki, ..) => parts::of_wiki(text, &whole),
                _ => {
                    self.add_definition(whole);
                    continue;
                }
            };
            self.add(stray.style, whole, parts);
        }
    }

    fn add_definition(&mut self, whole: Span) {
        let text = self.source.text;
        let Some(Parts { label, target }) = parts::of_definition(text, &whole) else { return };
        let is_footnote = text[label.clone()].starts_with('^');
        if !is_footnote {
            self.add(Style::Definition, whole, parts::local_path(text, target).map(|target| Parts { label, target }));
        }
    }

    /// Adds each reference whose definition leads to a local file.
    fn take_references(&mut self) {
        let text = self.source.text;
        let references = &self.source.outline.markup.references;
        if references.is_empty() {
            return;
        }
        let mut targets = FxHashMap::default();
        for definition in self.links.iter().filter(|link| link.style == Style::Definition) {
            targets.entry(id_of(&text[definition.label.clone()])).or_insert(definition.target.clone());
        }
        for reference in references {
            let whole = &reference.whole;
            let Some(target) = targets.get(&reference.id) else { continue };
            let label_length = text[whole.clone()].rfind("][").unwrap_or(whole.len() - "]".len());
            if !self.is_claimed(whole.start)
                && let Some(label) = parts::label(text, whole, whole.start + label_length)
            {
                self.add(Style::Reference, whole.clone(), Some(Parts { label, target: target.clone() }));
            }
        }
    }

    /// They may stand in backticks. One that starts with `global/` is about a note in the user's home.
    fn find_serenas(&mut self) {
        let source = self.source;
        for start in memmem::find_iter(source.text.as_bytes(), SERENA) {
            let rest = &source.text[start + SERENA.len()..];
            let name = &rest[..rest.find(|c: char| !c.is_alphanumeric() && !"_-/".contains(c)).unwrap_or(rest.len())];
            let target = start + SERENA.len()..start + SERENA.len() + name.len();
            let is_a_word =
                !source.text[..start].ends_with(is_path_character) && name.starts_with(char::is_alphanumeric);
            if is_a_word
                && !name.starts_with("global/")
                && !self.is_claimed(start)
                && source.outline.code_block_at(start).is_none()
            {
                let whole = start..target.end;
                self.add(Style::Serena, whole, Some(Parts { label: target.clone(), target }));
            }
        }
    }

    fn find_mentions(&mut self) {
        let source = self.source;
        for extension_at in memmem::find_iter(source.text.as_bytes(), ".md") {
            if extension_at < source.body_start || self.is_claimed(extension_at) {
                continue;
            }
            if let Some(name) = file_name_around(source.text, extension_at)
                && source.outline.code_block_at(name.start).is_none()
            {
                self.add(Style::Mention, name.clone(), Some(Parts { label: name.clone(), target: name }));
            }
        }
    }

    fn is_claimed(&self, offset: usize) -> bool {
        self.claimed.get(offset) == Some(&true)
    }

    fn claim(&mut self, span: &Span) {
        if self.claimed.len() < span.end {
            self.claimed.resize(span.end, false);
        }
        self.claimed[span.clone()].fill(true);
    }

    /// Whether `offset` is in no code, and in no link so far.
    fn is_free_prose(&self, offset: usize) -> bool {
        let outline = self.source.outline;
        !self.is_claimed(offset) && outline.code_block_at(offset).is_none() && !outline.in_code_span(offset)
    }

    /// Claims the text at `whole`. It has `parts` if it leads to a local file, and only then counts as a link.
    fn add(&mut self, style: Style, whole: Span, parts: Option<Parts>) {
        self.claim(&whole);
        let Some(Parts { label, target }) = parts else { return };
        let to = Target::parse(self.source.text[target.clone()].trim(), style, self.source.path);
        self.links.push(Link { style, whole, label, target, to });
    }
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
