//! The links that the markdown parser sees, wherever they lead.
//!
//! They are gathered during the one parse that makes a note's outline. Their spans count from the start of the note.

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use rustc_hash::FxHashSet;

use super::text::{self, Span};

#[derive(Debug, Default)]
pub struct Markup {
    /// `[label](target)`, and images without their `!`.
    pub inline: Vec<Inline>,
    /// `[[name]]`
    pub wiki: Vec<Span>,
    /// `[label][id]`, `[id][]` and `[id]`, whether or not the parser found the definition.
    pub references: Vec<Reference>,
    /// `[id]: target`, in the order written.
    pub definitions: Vec<Definition>,
    /// The links that have started and not ended. An image may stand within a link.
    open: Vec<(LinkType, String)>,
    /// Where the text that was last read ends.
    read_until: usize,
}

#[derive(Clone, Debug)]
pub struct Inline {
    pub whole: Span,
    /// The offset of the bracket that closes the label.
    pub label_end: usize,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub whole: Span,
    /// As [`id_of`] gives it.
    pub id: String,
}

#[derive(Debug)]
pub struct Definition {
    pub whole: Span,
    /// As [`id_of`] gives it.
    pub id: String,
}

/// The form in which a reference and its definition have the same id.
pub fn id_of(written: &str) -> String {
    text::fold(&text::one_line(written))
}

impl Markup {
    pub fn used_ids(&self) -> FxHashSet<&str> {
        self.references.iter().map(|reference| reference.id.as_str()).collect()
    }

    pub fn defined_ids(&self) -> FxHashSet<&str> {
        self.definitions.iter().map(|definition| definition.id.as_str()).collect()
    }

    /// Takes in the parser's next event, which lies at `span` of `text`.
    pub(super) fn read(&mut self, text: &str, event: &Event, span: &Span) {
        match event {
            Event::Start(Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. }) => {
                self.open.push((*link_type, id.to_string()));
                self.read_until = span.start;
                return;
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.end_link(text, span.clone()),
            _ => {}
        }
        self.read_until = span.end;
    }

    fn end_link(&mut self, text: &str, mut whole: Span) {
        let Some((link_type, id)) = self.open.pop() else { return };
        if text[whole.start..].starts_with('!') {
            whole.start += "!".len();
        }
        match link_type {
            LinkType::Inline => {
                if let Some(distance) = text.get(self.read_until..whole.end).and_then(|rest| rest.find("](")) {
                    self.inline.push(Inline { whole, label_end: self.read_until + distance });
                }
            }
            LinkType::WikiLink { .. } => self.wiki.push(whole),
            LinkType::Reference | LinkType::Collapsed | LinkType::Shortcut => self.add_reference(text, whole, &id),
            _ => {}
        }
    }

    pub(super) fn add_reference(&mut self, text: &str, mut whole: Span, id: &str) {
        // The parser leaves the second pair of brackets out of `[id][]`.
        if text[whole.end..].starts_with("[]") {
            whole.end += "[]".len();
        }
        self.references.push(Reference { whole, id: id_of(id) });
    }
}
