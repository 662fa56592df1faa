//! The block structure of a note's body.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::text::{self, Span};

#[derive(Debug, Default)]
pub struct Outline {
    pub headings: Vec<Heading>,
    pub code_blocks: Vec<CodeBlock>,
    /// Inline code, backticks included.
    pub code_spans: Vec<Span>,
    /// HTML comments that are blocks of their own, as whole lines.
    pub comments: Vec<Span>,
}

#[derive(Debug)]
pub struct Heading {
    pub level: usize,
    pub title: String,
    /// Its own line or lines.
    pub span: Span,
    /// Where its section ends: at the next heading of the same or a higher level.
    pub end: usize,
}

#[derive(Debug)]
pub struct CodeBlock {
    pub span: Span,
    pub language: String,
}

impl Outline {
    pub fn parse(text: &str, body_start: usize) -> Self {
        let mut outline = Self::default();
        for (event, at) in Parser::new_ext(&text[body_start..], Options::ENABLE_TABLES).into_offset_iter() {
            let span = at.start + body_start..at.end + body_start;
            match event {
                Event::Code(_) => outline.code_spans.push(span),
                Event::Start(Tag::Heading { level, .. }) => {
                    let title = text[span.clone()].lines().next().unwrap_or_default();
                    let title = title.trim_start_matches('#').trim().trim_end_matches(" #").to_owned();
                    let span = text::whole_lines(text, span);
                    outline.headings.push(Heading { level: level as usize, title, span, end: text.len() });
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let language = info.split([' ', ',']).next().unwrap_or_default().to_lowercase();
                    outline.code_blocks.push(CodeBlock { span: text::whole_lines(text, span), language });
                }
                Event::Start(Tag::HtmlBlock) => {
                    let html = text[span.clone()].trim();
                    if html.starts_with("<!--") && html.ends_with("-->") {
                        outline.comments.push(text::whole_lines(text, span));
                    }
                }
                _ => {}
            }
        }
        let mut open: Vec<usize> = Vec::new();
        for at in 0..outline.headings.len() {
            let (level, start) = (outline.headings[at].level, outline.headings[at].span.start);
            while let Some(closed) = open.pop_if(|outer| outline.headings[*outer].level >= level) {
                outline.headings[closed].end = start;
            }
            open.push(at);
        }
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

    pub fn section(&self, title: &str) -> Option<&Heading> {
        self.headings.iter().find(|heading| heading.title.trim_end_matches(':').eq_ignore_ascii_case(title))
    }
}

impl Heading {
    /// The section's text, without the heading.
    pub fn content(&self) -> Span {
        self.span.end..self.end.max(self.span.end)
    }
}

/// The item whose span holds `offset`, among items that are in order.
pub fn holding<T>(items: &[T], span: impl Fn(&T) -> &Span, offset: usize) -> Option<&T> {
    let at = items.partition_point(|item| span(item).end <= offset);
    items.get(at).filter(|item| span(item).contains(&offset))
}

/// The length of a line's indent and list marker, if it starts a list item.
pub fn list_marker(line: &str) -> Option<usize> {
    let rest = line.trim_start();
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let after = match digits {
        0 => rest.strip_prefix(['-', '*', '+', '•']),
        1..=3 => rest[digits..].strip_prefix(['.', ')']),
        _ => None,
    }?;
    after.starts_with([' ', '\t']).then(|| line.len() - after.len() + 1)
}
