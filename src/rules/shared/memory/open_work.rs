//! The places where a note lists work that is still to do.
//!
//! Work that an accepted proposal has dated is not found again, so that no dream reworks our own remark.

use itertools::Itertools;

use crate::note::Note;
use crate::note::outline::list_marker;
use crate::note::text::{self, Span};
use crate::words::work::{NO_WORK, OPEN_HEADING, OPEN_LABEL, UNDER_WAY};

/// What the remark on dated work says.
pub const DATED_MARK: &str = "may be done";

pub struct Work {
    /// The heading or line that gets the date.
    pub title: Span,
    pub whole: Span,
    /// Where a remark can stand without cutting a sentence. `None` if its line runs on into the next.
    pub remark_at: Option<usize>,
}

/// TODO, Next and Pending sections, and paragraphs with such a label.
pub fn in_note(note: &Note) -> Vec<Work> {
    let mut work = sections(note);
    let paragraphs = labelled_paragraphs(note, &work);
    work.extend(paragraphs);
    work.retain(|work| is_open(note, work));
    work
}

/// The lines of an index that call something unfinished.
pub fn statuses_in(index: &Note) -> Vec<Work> {
    let words = UNDER_WAY.find_iter(&index.text).filter(|found| !is_in_a_name(&index.text, found.range()));
    let in_prose = words.filter(|found| is_in_prose(index, found.start()));
    let lines = in_prose.map(|found| text::whole_lines(&index.text, found.range())).dedup();
    let undated = lines.filter(|line| !index.at(line).contains(DATED_MARK));
    undated.map(|line| starting_at(index, line)).collect()
}

fn sections(note: &Note) -> Vec<Work> {
    let headings = note.outline().headings.iter();
    let open = headings.filter(|heading| heading.level > 1 && OPEN_HEADING.is_match(&heading.title));
    open.map(|heading| starting_at(note, heading.span.start..heading.end)).collect()
}

fn labelled_paragraphs(note: &Note, sections: &[Work]) -> Vec<Work> {
    let mut paragraphs = Vec::new();
    for (line, _) in text::lines(note.body()).filter(|(_, line)| OPEN_LABEL.is_match(line)) {
        let start = note.body_start() + line.start;
        let is_in_section = sections.iter().any(|section| section.whole.contains(&start));
        if is_in_section || note.outline().code_block_at(start).is_some() {
            continue;
        }
        let label_end = note.body_start() + line.end;
        let following = note.text[label_end..].split_inclusive('\n');
        let continuing = following.take_while(|line| !line.trim().is_empty() && !line.starts_with(['#', '*']));
        paragraphs.push(starting_at(note, start..label_end + continuing.map(str::len).sum::<usize>()));
    }
    paragraphs
}

fn starting_at(note: &Note, whole: Span) -> Work {
    let title = text::whole_lines(&note.text, whole.start..whole.start);
    Work { remark_at: place_for_remark(note, &title), title, whole }
}

/// After the label of a paragraph, or else at the end of `line`. In a table, that is inside the last cell.
fn place_for_remark(note: &Note, line: &Span) -> Option<usize> {
    let written = note.at(line);
    if let Some(label) = OPEN_LABEL.find(written) {
        return Some(line.start + label.end());
    }
    let next = note.text[line.end..].lines().next().unwrap_or_default();
    let starts_anew = next.trim().is_empty() || next.starts_with(['#', '|']) || list_marker(next).is_some();
    if !starts_anew && note.outline().heading_at(line.start).is_none() {
        return None;
    }
    Some(line.start + written.trim_end().trim_end_matches([' ', '|', '#', ':']).len())
}

fn is_open(note: &Note, work: &Work) -> bool {
    let content = note.text[work.title.end..work.whole.end].trim().to_lowercase();
    let is_section = note.at(&work.whole).starts_with('#');
    let is_empty = is_section && NO_WORK.contains(&content.trim_matches(|c: char| !c.is_alphanumeric()));
    let is_all_ticked = content.contains("[x]") && !content.contains("[ ]");
    !is_empty && !is_all_ticked && !note.at(&work.title).contains(DATED_MARK)
}

/// Whether the word at `span` is part of a path or a name, as in `notes/wip/` or `wip-branch`.
fn is_in_a_name(text: &str, span: Span) -> bool {
    const JOINERS: [char; 2] = ['/', '-'];
    text[..span.start].ends_with(JOINERS) || text[..span.start].ends_with('.') || text[span.end..].starts_with(JOINERS)
}

fn is_in_prose(note: &Note, offset: usize) -> bool {
    let outline = note.outline();
    !note.links().iter().any(|link| link.target.contains(&offset))
        && !outline.in_code_span(offset)
        && outline.code_block_at(offset).is_none()
        && outline.heading_at(offset).is_none()
}
