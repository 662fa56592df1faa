//! The block structure of a note's body: its headings, code, tables and comments, and its links as written.
//!
//! Every list in an outline is in the order written, and its spans do not overlap, so each look-up is a binary search.

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, Options, Parser, Tag};

use super::markup::{Definition, Markup, id_of};
use super::text::{self, Span};

/// A longer number at the start of a line is more likely a year that ends a sentence than the number of an item.
const MOST_DIGITS_IN_MARKER: usize = 3;

#[derive(Debug, Default)]
pub struct Outline {
    pub headings: Vec<Heading>,
    /// Fenced blocks only, since indented text in a note is seldom code.
    pub code_blocks: Vec<CodeBlock>,
    /// Inline code, backticks included.
    pub code_spans: Vec<Span>,
    /// HTML comments that are blocks of their own, as whole lines.
    pub comments: Vec<Span>,
    /// As whole lines.
    pub tables: Vec<Span>,
    pub markup: Markup,
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub level: usize,
    pub title: String,
    /// The heading's own line or lines.
    pub span: Span,
    /// Where the heading's section ends: at the next heading of the same or a higher level.
    pub end: usize,
}

#[derive(Clone, Debug)]
pub struct CodeBlock {
    /// Whole lines, the fences included.
    pub span: Span,
    /// In lower case. Empty if the fence names none.
    pub language: String,
}

impl Outline {
    /// The outline of `text` from `body_start` on. Its spans count from the start of `text`.
    pub fn parse(text: &str, body_start: usize) -> Self {
        let mut outline = Self::default();
        let in_text = |in_body: &Span| body_start + in_body.start..body_start + in_body.end;
        let mut undefined = Vec::new();
        let on_undefined = |link: BrokenLink| {
            undefined.push((in_text(&link.span), link.reference.to_string()));
            None
        };
        let options = Options::ENABLE_TABLES | Options::ENABLE_WIKILINKS;
        let parser = Parser::new_with_broken_link_callback(&text[body_start..], options, Some(on_undefined));
        for (id, definition) in parser.reference_definitions().iter() {
            outline.markup.definitions.push(Definition { whole: in_text(&definition.span), id: id_of(id) });
        }
        outline.markup.definitions.sort_by_key(|definition| definition.whole.start);
        for (event, in_body) in parser.into_offset_iter() {
            let span = in_text(&in_body);
            outline.markup.read(text, &event, &span);
            match event {
                Event::Code(_) => outline.code_spans.push(span),
                Event::Start(Tag::Heading { level, .. }) => {
                    outline.headings.push(Heading::new(text, span, level as usize));
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let language = info.split([' ', ',']).next().unwrap_or_default().to_lowercase();
                    outline.code_blocks.push(CodeBlock { span: text::whole_lines(text, span), language });
                }
                Event::Start(Tag::HtmlBlock) if is_comment(&text[span.clone()]) => {
                    outline.comments.push(text::whole_lines(text, span));
                }
                Event::Start(Tag::Table(_)) => outline.tables.push(text::whole_lines(text, span)),
                _ => {}
            }
        }
        for (span, id) in undefined {
            outline.markup.add_reference(text, span, &id);
        }
        end_sections(&mut outline.headings);
        outline
    }

    pub fn code_block_at(&self, offset: usize) -> Option<&CodeBlock> {
        holding(&self.code_blocks, |block| &block.span, offset)
    }

    pub fn in_code_span(&self, offset: usize) -> bool {
        holding(&self.code_spans, |span| span, offset).is_some()
    }

    pub fn in_comment(&self, offset: usize) -> bool {
        holding(&self.comments, |span| span, offset).is_some()
    }

    /// Whether `offset` lies in the `[id]: target` that reference links go by.
    pub fn in_definition(&self, offset: usize) -> bool {
        holding(&self.markup.definitions, |definition| &definition.whole, offset).is_some()
    }

    /// The heading whose own lines hold `offset`.
    pub fn heading_at(&self, offset: usize) -> Option<&Heading> {
        holding(&self.headings, |heading| &heading.span, offset)
    }

    /// The headings whose sections hold `offset`, innermost first.
    pub fn above(&self, offset: usize) -> impl Iterator<Item = &Heading> {
        let earlier = self.headings.partition_point(|heading| heading.span.start <= offset);
        self.headings[..earlier].iter().rev().filter(move |heading| offset < heading.end)
    }

    /// The innermost heading above `offset`, unless that is the note's title.
    pub fn section_at(&self, offset: usize) -> Option<&Heading> {
        self.above(offset).next().filter(|heading| heading.level > 1)
    }

    /// The first heading with this title, in any letter case and with or without a colon.
    pub fn section(&self, title: &str) -> Option<&Heading> {
        let title = title.trim_end_matches(':');
        self.headings.iter().find(|heading| heading.title.trim_end_matches(':').eq_ignore_ascii_case(title))
    }
}

impl Heading {
    /// A heading whose section runs to the end of `text`, until [`end_sections`] finds an earlier end.
    fn new(text: &str, span: Span, level: usize) -> Self {
        let first_line = text[span.clone()].lines().next().unwrap_or_default();
        let title = first_line.trim_start_matches('#').trim().trim_end_matches(" #").to_owned();
        Self { level, title, span: text::whole_lines(text, span), end: text.len() }
    }

    /// The section's text, without the heading.
    pub fn content(&self) -> Span {
        self.span.end..self.end.max(self.span.end)
    }
}

/// Ends each heading's section at the next heading of the same or a higher level.
fn end_sections(headings: &mut [Heading]) {
    // The headings whose sections have not ended yet, outermost first.
    let mut open: Vec<&mut Heading> = Vec::new();
    for heading in headings {
        while let Some(ended) = open.pop_if(|earlier| earlier.level >= heading.level) {
            ended.end = heading.span.start;
        }
        open.push(heading);
    }
}

fn is_comment(html: &str) -> bool {
    let html = html.trim();
    html.starts_with("<!--") && html.ends_with("-->")
}

/// The item whose span holds `offset`, among items that are in order.
pub fn holding<T>(items: &[T], span_of: impl Fn(&T) -> &Span, offset: usize) -> Option<&T> {
    let ended_before = items.partition_point(|item| span_of(item).end <= offset);
    items.get(ended_before).filter(|item| span_of(item).contains(&offset))
}

/// The length of a line's indent, its list marker and one space, if the line starts a list item.
pub fn list_marker(line: &str) -> Option<usize> {
    let unindented = line.trim_start();
    let digits = unindented.bytes().take_while(u8::is_ascii_digit).count();
    let after_marker = match digits {
        0 => unindented.strip_prefix(['-', '*', '+', '•'])?,
        1..=MOST_DIGITS_IN_MARKER => unindented[digits..].strip_prefix(['.', ')'])?,
        _ => return None,
    };
    let content = after_marker.strip_prefix([' ', '\t'])?;
    Some(line.len() - content.len())
}
