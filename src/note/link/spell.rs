//! Writing links so that they read back as the path that was meant, whatever characters it holds.

use super::model::Link;
use crate::note::file::Note;
use crate::note::path::NotePath;
use crate::note::text::{self, Span};

/// A path as it must be written between a link's parentheses.
pub fn encode(path: &str) -> String {
    let mut encoded = String::with_capacity(path.len());
    for c in path.chars() {
        if needs_escape(c) {
            encoded.push_str(&format!("%{:02X}", c as u32));
        } else {
            encoded.push(c);
        }
    }
    encoded
}

/// Whether `c` would end the link or its table cell, or be read as a part of a URL other than its path.
fn needs_escape(c: char) -> bool {
    matches!(c, ' ' | '%' | '(' | ')' | '#' | '<' | '>' | '"' | '?' | ':' | '|' | '\0'..='\x1f')
}

/// A path as the links that leave out its ending spell it.
pub fn without_ending(path: &NotePath) -> &str {
    let ending = path.file_name().len() - path.stem().len();
    &path.as_str()[..path.as_str().len() - ending]
}

/// `[label](path)`, whatever the label and the path hold.
pub fn markdown(label: &str, path: &str) -> String {
    let label = text::one_line(label).replace('[', "(").replace(']', ")").replace('\\', "/");
    format!("[{label}]({})", encode(path))
}

/// The text at `span`, with its relative links spelled as they must be in the file `to`.
pub fn rerouted(note: &Note, span: &Span, to: &NotePath) -> String {
    if note.path.folder() == to.folder() {
        return note.at(span).to_owned();
    }
    let mut replacements = Vec::new();
    for link in note.links_in(span) {
        if link.is_markdown()
            && link.whole.end <= span.end
            && let Some(target) = target_as_seen_from(to, note, link)
        {
            let within_span = link.target.start - span.start..link.target.end - span.start;
            replacements.push((within_span, target));
        }
    }
    text::splice(note.at(span), replacements)
}

/// How the file `from` would spell the target of a link in `note`. A link to a folder keeps its last slash.
fn target_as_seen_from(from: &NotePath, note: &Note, link: &Link) -> Option<String> {
    let mut target = encode(&from.route_to(link.path()?));
    if note.at(&link.target).ends_with('/') {
        target.push('/');
    }
    Some(target)
}
