//! Laying files out as rows: which lines are shown, and which stand side by side.
//!
//! Rows hold only indexes and do not depend on the width, so resizing the pane never makes them again.

use itertools::Itertools;

use super::file::{Extent, File, FileLine, Form, Mark};
use crate::diff::Sign;

/// With less context than this there is little room, so the line numbers alone say what is left out above.
const CONTEXT_FOR_OPENING_GAP: usize = 2;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layout {
    /// How many unchanged lines are shown on each side of a change.
    pub context: usize,
    pub columns: Columns,
    /// Whether the unchanged parts of long lines may be folded.
    pub folds: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Columns {
    #[default]
    Unified,
    SideBySide,
}

#[derive(Clone, Copy)]
pub struct Row {
    /// An index into the document's files.
    pub file: usize,
    pub content: Content,
}

/// The indexes are into the lines of the row's file.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// The name of a file that follows another.
    Title,
    /// It stands for unchanged lines that are left out.
    Gap {
        lines: usize,
    },
    /// A rule above the first line of an index that the agent is not given.
    IndexLimit,
    Line(usize),
    /// An index into the file's remarks.
    Remark(usize),
    /// The two halves of a side-by-side diff.
    Pair {
        old: Option<usize>,
        new: Option<usize>,
    },
}

/// A line of a file, which stays the same in every layout. Places are ordered as they are read.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Place {
    pub file: usize,
    pub line: usize,
}

impl Row {
    /// `None` for a row that shows no line of its file.
    pub fn place(&self) -> Option<Place> {
        let line = match self.content {
            Content::Line(line) => line,
            Content::Pair { old, new } => old.or(new)?,
            Content::Title | Content::Gap { .. } | Content::IndexLimit | Content::Remark(_) => return None,
        };
        Some(Place { file: self.file, line })
    }

    /// The index of the line that it shows, if that is changed or cited.
    pub fn notable_line(&self, files: &[File]) -> Option<usize> {
        self.place().map(|place| place.line).filter(|line| is_notable(&files[self.file].lines[*line]))
    }
}

pub fn rows_of(files: &[File], layout: Layout) -> Vec<Row> {
    let mut rows = Vec::new();
    for (index, file) in files.iter().enumerate() {
        // The pane's own title names the first file.
        if index > 0 {
            rows.push(Row { file: index, content: Content::Title });
        }
        rows.extend(contents_of(file, layout).into_iter().map(|content| Row { file: index, content }));
    }
    rows
}

fn contents_of(file: &File, layout: Layout) -> Vec<Content> {
    let columns = if has_two_sides(file) { layout.columns } else { Columns::Unified };
    let notable = file.lines.iter().positions(is_notable).collect_vec();
    let runs = (0..file.lines.len())
        .chunk_by(|index| file.extent == Extent::Whole || is_near_one_of(&notable, *index, layout.context));
    let last_line = file.lines.len();
    let mut remarks =
        file.remarks.iter().map(|remark| remark.line.unwrap_or(0).min(last_line)).zip(0..).into_group_map();
    let mut remarks_under = |line: usize| remarks.remove(&line).unwrap_or_default().into_iter().map(Content::Remark);
    let mut contents = remarks_under(0).collect_vec();
    for (is_shown, run) in &runs {
        let run = run.collect_vec();
        // A gap in place of one line would save nothing.
        if is_shown || run.len() == 1 {
            for index in run {
                push_line(&mut contents, file, index, columns);
                contents.extend(remarks_under(index + 1));
            }
        } else if run[0] > 0 || layout.context >= CONTEXT_FOR_OPENING_GAP {
            contents.push(Content::Gap { lines: run.len() });
        }
    }
    contents
}

/// A file that is all new, all deleted or unchanged has nothing to put in a second column.
fn has_two_sides(file: &File) -> bool {
    file.form == Form::Diff && !file.lines.iter().map(|line| line.diff.sign).all_equal()
}

/// Whether an excerpt is taken around this line.
fn is_notable(line: &FileLine) -> bool {
    line.diff.sign != Sign::Same || line.mark == Mark::Cited
}

fn is_near_one_of(sorted_indexes: &[usize], index: usize, distance: usize) -> bool {
    let too_far_above = sorted_indexes.partition_point(|other| other + distance < index);
    sorted_indexes.get(too_far_above).is_some_and(|other| *other <= index + distance)
}

fn push_line(contents: &mut Vec<Content>, file: &File, index: usize, columns: Columns) {
    if is_first_unloaded(file, index) {
        contents.push(Content::IndexLimit);
    }
    let line = &file.lines[index];
    match columns {
        Columns::Unified => match (line.diff.sign, line.partner) {
            (Sign::Removed, Some(twin)) if line.is_twin => contents.extend([Content::Line(index), Content::Line(twin)]),
            // An added twin was placed with the line that it replaces.
            (Sign::Added, Some(_)) if line.is_twin => {}
            _ => contents.push(Content::Line(index)),
        },
        Columns::SideBySide => match (line.diff.sign, line.partner) {
            (Sign::Same, _) => contents.push(Content::Pair { old: Some(index), new: Some(index) }),
            (Sign::Removed, partner) => contents.push(Content::Pair { old: Some(index), new: partner }),
            (Sign::Added, None) => contents.push(Content::Pair { old: None, new: Some(index) }),
            // An added partner was placed beside the line that it replaces.
            (Sign::Added, Some(_)) => {}
        },
    }
}

fn is_first_unloaded(file: &File, index: usize) -> bool {
    let follows_unloaded = index > 0 && file.lines[index - 1].mark == Mark::Unloaded;
    file.lines[index].mark == Mark::Unloaded && !follows_unloaded
}
