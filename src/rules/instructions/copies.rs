//! How far two instruction files are copies of each other, apart from naming different agents.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::note::Note;
use crate::note::text::{self, Span};
use crate::words::instructions::AGENT_NAME;

/// Short files share a few lines by chance.
const FEWEST_SHARED_LINES: usize = 5;
/// Of the longer file's lines, in percent.
const SHARED_BY_COPIES: usize = 60;

pub struct Comparison {
    shared: usize,
    /// The lines that only the first has, and those that only the second has.
    pub own: [Vec<Span>; 2],
}

impl Comparison {
    pub fn of(first: &Note, second: &Note) -> Self {
        let lines = [first, second].map(telling_lines);
        let own = [(0, 1), (1, 0)].map(|(this, other)| {
            let others: FxHashSet<_> = lines[other].iter().map(|(_, words)| words).collect();
            lines[this].iter().filter(|(_, words)| !others.contains(words)).map(|(span, _)| span.clone()).collect_vec()
        });
        Self { shared: lines[0].len() - own[0].len(), own }
    }

    pub fn are_copies(&self) -> bool {
        let longer = self.shared + self.own[0].len().max(self.own[1].len());
        self.shared >= FEWEST_SHARED_LINES && self.shared * 100 >= longer * SHARED_BY_COPIES
    }
}

/// Each line of the body with its words. A line that names an agent is meant to differ, as are headings and comments.
fn telling_lines(note: &Note) -> Vec<(Span, String)> {
    let outline = note.outline();
    let is_text = |span: &Span| {
        span.start >= note.body_start() && !outline.in_comment(span.start) && outline.heading_at(span.start).is_none()
    };
    let lines = text::lines(&note.text).filter(|(span, line)| is_text(span) && !AGENT_NAME.is_match(line));
    let words = lines.map(|(span, line)| {
        (span, line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).join(" "))
    });
    words.filter(|(_, words)| !words.is_empty()).collect()
}
