//! The place where a note mentions something.

use crate::note::outline::holding;
use crate::note::text::{self, Span};
use crate::note::{LABEL_KEYS, Note};

#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    /// The path or name itself.
    pub span: Span,
    /// With the code span or link around it. A remark belongs after this.
    pub outer: Span,
}

impl Mention {
    pub fn at(note: &Note, span: Span) -> Self {
        let code_span = holding(&note.outline().code_spans, |code| code, span.start).cloned();
        let is_between_backticks = || note.text[..span.start].ends_with('`') && note.text[span.end..].starts_with('`');
        // The outline knows nothing of the header.
        let outer = code_span.or_else(|| is_between_backticks().then(|| span.start - 1..span.end + 1));
        Self { outer: outer.unwrap_or(span.clone()), span }
    }

    pub fn is_in_backticks(&self, note: &Note) -> bool {
        note.at(&self.outer).starts_with('`')
    }

    pub fn is_in_code_block(&self, note: &Note) -> bool {
        note.outline().code_block_at(self.span.start).is_some()
    }

    /// The sentence, row or line of `note` that holds it. That always covers `outer`.
    pub fn sentence_in(&self, note: &Note) -> Span {
        match holding(note.facts(), |fact| &fact.span, self.span.start) {
            Some(fact) => fact.span.start.min(self.outer.start)..fact.span.end.max(self.outer.end),
            None => text::whole_lines(&note.text, self.outer.clone()),
        }
    }
}

/// The parts of a note that are in its writer's own words: its description, and then its body.
pub fn fields_in_words(note: &Note) -> impl Iterator<Item = Span> {
    let fields = note.header().into_iter().flat_map(|header| &header.fields);
    let labels = fields.filter(|field| LABEL_KEYS.contains(&field.key.as_str())).map(|field| field.raw.clone());
    labels.chain(std::iter::once(note.body_start()..note.text.len()))
}
