//! Parsing only the changed lines of a long list of links.
//!
//! A run of decisions changes one index again and again, a line at a time. A line that starts a list item ends all
//! that is open above it, so such lines can come and go without changing how any other line is read.

use super::link::{self, Link};
use super::markup::{Inline, Reference};
use super::outline::{CodeBlock, Heading, Outline, holding};
use super::source::Source;
use super::text::{self, Span};

/// What a definition and an HTML link hold. Both bear on how other lines are read.
const FAR_REACHING: [&str; 2] = ["]:", "href="];

/// A change that only replaces items of a list by other items, or by nothing.
pub struct ListEdit {
    /// The lines of the old text that go.
    replaced: Span,
    /// In bytes, of the lines that take their place.
    length: usize,
    /// This and `links` are parsed from the new lines alone, so their offsets count from the first of those.
    outline: Outline,
    links: Vec<Link>,
}

impl ListEdit {
    /// `None` if the change is of any other kind. `new` has its body where `old` has.
    pub fn between(old: &Source, new: &str) -> Option<Self> {
        let [replaced, written] = text::differing_lines(old.text, new);
        let written = &new[written];
        if FAR_REACHING.iter().any(|mark| old.text.contains(mark) || written.contains(mark)) {
            return None;
        }
        let outline = Outline::parse(written, 0);
        if !are_items(old.text, old.outline, with_a_neighbour(old.text, &replaced)?)
            || !are_items(written, &outline, 0..written.len())
        {
            return None;
        }
        let links =
            link::scan(&Source { path: old.path, text: written, header: None, body_start: 0, outline: &outline });
        Some(Self { replaced, length: written.len(), outline, links })
    }

    pub fn outline(&self, old: &Outline) -> Outline {
        let mut outline = Outline {
            headings: self.combined(&old.headings, &[]),
            code_blocks: self.combined(&old.code_blocks, &[]),
            code_spans: self.combined(&old.code_spans, &self.outline.code_spans),
            comments: self.combined(&old.comments, &[]),
            tables: self.combined(&old.tables, &[]),
            ..Outline::default()
        };
        outline.markup.inline = self.combined(&old.markup.inline, &self.outline.markup.inline);
        outline.markup.wiki = self.combined(&old.markup.wiki, &self.outline.markup.wiki);
        outline.markup.references = self.combined(&old.markup.references, &self.outline.markup.references);
        for heading in outline.headings.iter_mut().filter(|heading| heading.end >= self.replaced.end) {
            heading.end = self.moved_offset(heading.end);
        }
        outline
    }

    pub fn links(&self, old: &[Link]) -> Vec<Link> {
        self.combined(old, &self.links)
    }

    /// What lies above the change, in the replacement, and below the change, each at its place in the new text.
    fn combined<T: Placed>(&self, old: &[T], replacement: &[T]) -> Vec<T> {
        let above = &old[..old.partition_point(|item| item.start() < self.replaced.start)];
        let below = &old[old.partition_point(|item| item.start() < self.replaced.end)..];
        let mut items = Vec::with_capacity(above.len() + replacement.len() + below.len());
        items.extend_from_slice(above);
        items.extend(replacement.iter().map(|item| item.moved(|offset| offset + self.replaced.start)));
        items.extend(below.iter().map(|item| item.moved(|offset| self.moved_offset(offset))));
        items
    }

    /// Where an offset below the change comes to be.
    fn moved_offset(&self, offset: usize) -> usize {
        offset - self.replaced.len() + self.length
    }
}

/// `lines` and the line below them, or at the end of `text` the line above. That line shows what they stand in.
fn with_a_neighbour(text: &str, lines: &Span) -> Option<Span> {
    if let Some((below, _)) = text::lines(&text[lines.end..]).next() {
        return Some(lines.start..lines.end + below.end);
    }
    let above = text[..lines.start].split_inclusive('\n').next_back()?;
    Some(lines.start - above.len()..lines.end)
}

/// Whether each line at `lines` starts an unindented list item of plain prose. That the parser found a link in a line
/// shows that it is neither code nor HTML.
fn are_items(text: &str, outline: &Outline, lines: Span) -> bool {
    text::lines(&text[lines.clone()]).all(|(span, line)| {
        let span = lines.start + span.start..lines.start + span.end;
        let has_bullet = line.starts_with("- ") || line.starts_with("* ");
        // The parser takes a bare carriage return for a line end.
        let is_one_line = !line.trim_end_matches(['\r', '\n']).contains('\r');
        let has_link = starts_within(&outline.markup.inline, &span) || starts_within(&outline.markup.wiki, &span);
        let is_heading = outline.heading_at(span.start).is_some();
        let is_in_table = holding(&outline.tables, |table| table, span.start).is_some();
        has_bullet && is_one_line && has_link && !is_heading && !is_in_table
    })
}

fn starts_within<T: Placed>(items: &[T], span: &Span) -> bool {
    let first = items.partition_point(|item| item.start() < span.start);
    items.get(first).is_some_and(|item| span.contains(&item.start()))
}

/// Something that was parsed from a text, and points into it.
trait Placed: Clone {
    fn start(&self) -> usize;
    /// The same, where `to` says that each of its offsets has gone.
    fn moved(&self, to: impl Fn(usize) -> usize + Copy) -> Self;
}

impl Placed for Span {
    fn start(&self) -> usize {
        self.start
    }

    fn moved(&self, to: impl Fn(usize) -> usize + Copy) -> Self {
        to(self.start)..to(self.end)
    }
}

impl Placed for Heading {
    fn start(&self) -> usize {
        self.span.start
    }

    /// The end of its section is left, since that may move when the heading does not.
    fn moved(&self, to: impl Fn(usize) -> usize + Copy) -> Self {
        Self { span: self.span.moved(to), ..self.clone() }
    }
}

impl Placed for CodeBlock {
    fn start(&self) -> usize {
        self.span.start
    }

    fn moved(&self, to: impl Fn(usize) -> usize + Copy) -> Self {
        Self { span: self.span.moved(to), ..self.clone() }
    }
}

impl Placed for Inline {
    fn start(&self) -> usize {
        self.whole.start
    }

    fn moved(&self, to: impl Fn(usize) -> usize + Copy) -> Self {
        Self { whole: self.whole.moved(to), label_end: to(self.label_end) }
    }
}

impl Placed for Reference {
    fn start(&self) -> usize {
        self.whole.start
    }

    fn moved(&self, to: impl Fn(usize) -> usize + Copy) -> Self {
        Self { whole: self.whole.moved(to), ..self.clone() }
    }
}

impl Placed for Link {
    fn start(&self) -> usize {
        self.whole.start
    }

    fn moved(&self, to: impl Fn(usize) -> usize + Copy) -> Self {
        Self { whole: self.whole.moved(to), label: self.label.moved(to), target: self.target.moved(to), ..self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::note::{Note, NotePath};

    /// Items, lines that only look like them, and lines that change how their neighbours are read.
    #[rustfmt::skip]
    const LINES: [&str; 36] = [
        "- [a](a.md) — one\n", "- [b](b.md) and `c.md` [x]\n", "* [[wiki]] mem:topic\r\n", "- é [d](d e.md) [e](e.md)\n",
        "- [f](f.md) `open\n", "- [g](g.md) <!--\n", "- [h](h.md) | cell\n", "- ![i](i.png) [j][k]\n", "- - [l](l.md)\n",
        "- # [m](m.md)\n", "- [n](n.md) [open\n", "-     [o](o.md)\n", "- [p](p.md)\r# q\n", "- > [r](r.md)\n",
        "- plain\n", "- ```\n", "- [s]: s.md\n", "-\n", "\n", "\n", "# Title\n", "## Part\n", "```\n", "<!--\n", "-->\n",
        "---\n", "  --- | ---\n", "  ===\n", "  more` text](t.md)\n", "lazy u.md\n", "[k]: k.md\n", "<div>\n",
        "<a href=\"v.md\">\n", "</a>\n", "| w | x |\n|---|---|\n", "related: a\n",
    ];
    const PLAIN_ITEMS: usize = 9;

    fn random_lines(random: &mut Rng, most: usize) -> Vec<&'static str> {
        let line = |random: &mut Rng| {
            let choices = if random.bool() { PLAIN_ITEMS } else { LINES.len() };
            LINES[random.usize(..choices)]
        };
        (0..random.usize(..=most)).map(|_| line(random)).collect()
    }

    fn described(outline: &Outline, links: &[Link]) -> String {
        let Outline { headings, code_blocks, code_spans, comments, tables, markup } = outline;
        let markup = (&markup.inline, &markup.wiki, &markup.references, &markup.definitions);
        format!("{headings:?} {code_blocks:?} {code_spans:?} {comments:?} {tables:?} {markup:?} {links:?}")
    }

    #[test]
    fn what_is_carried_over_is_what_a_whole_parse_finds() {
        let mut random = Rng::with_seed(1);
        let mut carried_over = 0;
        for _ in 0..10_000 {
            let mut lines = random_lines(&mut random, 10);
            let old = Note::new(NotePath::known("MEMORY.md"), lines.concat());
            let start = random.usize(..=lines.len());
            let end = (start + random.usize(..3)).min(lines.len());
            lines.splice(start..end, random_lines(&mut random, 2));
            let new = Note::new(old.path.clone(), lines.concat());
            if old.body_start() == new.body_start()
                && let Some(edit) = ListEdit::between(&old.source(), &new.text)
            {
                let parsed_whole = described(new.outline(), new.links());
                assert_eq!(
                    described(&edit.outline(old.outline()), &edit.links(old.links())),
                    parsed_whole,
                    "{:?} to {:?}",
                    old.text,
                    new.text
                );
                carried_over += 1;
            }
        }
        assert!(carried_over > 500, "only {carried_over} changes were list edits");
    }
}
