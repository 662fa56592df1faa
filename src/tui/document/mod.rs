//! What the large pane shows: diffs or whole files, as rows that are wrapped and coloured only when seen.

mod file;
mod fold;
mod paint;
mod syntax;

use itertools::Itertools;
use ratatui::text::Line;

use super::theme::Theme;
use crate::diff::{self, Sign};
use file::Text;
pub use file::{File, Mark};

pub const FULL_CONTEXT: usize = 3;
/// About what numbers and signs take of each row.
const GUTTER: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Row {
    Title(usize),
    /// So many unchanged lines are left out.
    Gap(usize),
    /// The index's limit.
    Cut,
    One(usize, usize),
    Two(usize, Option<usize>, Option<usize>),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layout {
    pub context: usize,
    pub is_split: bool,
}

#[derive(Default)]
pub struct Document {
    pub files: Vec<File>,
    /// Each with its file.
    rows: Vec<(usize, Row)>,
    layout: Option<Layout>,
    /// The row at the top, and how many of its wrapped lines are above the pane.
    top: (usize, usize),
    size: (usize, usize),
    /// Set when Tab chose a file that is too near the end to reach the top.
    chosen: Option<usize>,
    pub has_more: bool,
}

impl Document {
    pub fn new(mut files: Vec<File>) -> Self {
        let moved = diff::moved(files.iter().flat_map(|file| &file.lines).map(|text| &text.line));
        files.iter_mut().for_each(|file| {
            file.mark(Mark::Moved, |line| line.sign != Sign::Same && moved.contains(line.text.trim()))
        });
        Self { files, ..Self::default() }
    }

    /// The lines in view. The line at the top stays there when the size or the layout changes.
    pub fn view(&mut self, width: usize, height: usize, layout: Layout, theme: Theme) -> Vec<Line<'static>> {
        let is_resized = std::mem::replace(&mut self.size, (width, height)) != self.size;
        if self.layout != Some(layout) {
            self.arrange(layout);
            self.fold(layout);
        } else if is_resized {
            self.fold(layout);
        }
        self.top = self.top.min(self.last_top(theme));
        let mut lines = self.rows[self.top.0.min(self.rows.len())..]
            .iter()
            .flat_map(|(_, row)| paint::row(&self.files, *row, width, theme))
            .skip(self.top.1);
        let shown = lines.by_ref().take(height).collect();
        self.has_more = lines.next().is_some();
        shown
    }

    fn arrange(&mut self, layout: Layout) {
        let place = |(file, row): &(usize, Row)| match row {
            Row::One(_, at) | Row::Two(_, Some(at), _) | Row::Two(_, _, Some(at)) => Some((*file, *at)),
            _ => None,
        };
        let reading = self.rows.iter().skip(self.top.0).find_map(place).filter(|_| self.top.0 > 0);
        let titled = |(at, file): (usize, &File)| {
            (at > 0).then_some(Row::Title(at)).into_iter().chain(file.rows(at, layout)).map(move |row| (at, row))
        };
        self.rows = self.files.iter().enumerate().flat_map(titled).collect();
        let cited = self
            .files
            .first()
            .and_then(|file| file.lines.iter().position(|text| matches!(text.mark, Mark::Cited | Mark::Unloaded)))
            .filter(|_| self.layout.is_none());
        let wanted = reading.or(cited.map(|at| (0, at.saturating_sub(self.size.1 / 4))));
        self.top =
            (wanted.and_then(|wanted| self.rows.iter().position(|row| place(row) >= Some(wanted))).unwrap_or(0), 0);
        self.layout = Some(layout);
    }

    /// Only a file that would not fit the pane is folded. Lengths tell that well enough, without painting.
    fn fold(&mut self, layout: Layout) {
        let (width, height) = self.size;
        for rows in self.rows.chunk_by(|a, b| a.0 == b.0) {
            let file = &mut self.files[rows[0].0];
            let wrapped =
                |at: usize, width: usize| 1 + file.lines[at].line.text.len() / width.saturating_sub(GUTTER).max(1);
            let needed = rows.iter().take(height + 1).map(|(_, row)| match *row {
                Row::One(_, at) => wrapped(at, width),
                Row::Two(_, old, new) => old.into_iter().chain(new).map(|at| wrapped(at, width / 2)).max().unwrap_or(1),
                Row::Title(_) => 0,
                Row::Gap(_) | Row::Cut => 1,
            });
            file.is_brief = needed.sum::<usize>() > height && layout.context < FULL_CONTEXT && !file.is_whole;
        }
    }

    fn height_of(&self, row: usize, theme: Theme) -> usize {
        self.rows.get(row).map_or(1, |(_, row)| paint::height(&self.files, *row, self.size.0, theme))
    }

    /// The furthest that scrolling goes: the last line at the bottom of the pane.
    fn last_top(&self, theme: Theme) -> (usize, usize) {
        if self.top.0 + self.size.1 < self.rows.len() {
            return (self.rows.len(), 0);
        }
        let mut room = self.size.1.max(1);
        for row in (0..self.rows.len()).rev() {
            match self.height_of(row, theme) {
                height if height >= room => return (row, height - room),
                height => room -= height,
            }
        }
        (0, 0)
    }

    pub fn scroll(&mut self, by: isize, theme: Theme) {
        self.chosen = None;
        if by.unsigned_abs() > 10_000 {
            return self.top = (if by > 0 { self.rows.len() } else { 0 }, 0);
        }
        for _ in 0..by.unsigned_abs() {
            self.top = match self.top {
                (row, line) if by > 0 && line + 1 < self.height_of(row, theme) => (row, line + 1),
                (row, _) if by > 0 => (row + 1, 0),
                (0, 0) => break,
                (row, 0) => (row - 1, self.height_of(row - 1, theme) - 1),
                (row, line) => (row, line - 1),
            };
        }
    }

    pub fn page(&mut self, halves: isize, theme: Theme) {
        self.scroll(halves * (self.size.1.max(3) as isize - 1) / 2, theme);
    }

    pub fn file_in_view(&self) -> usize {
        self.chosen.or_else(|| self.rows.get(self.top.0).map(|(file, _)| *file)).unwrap_or(0)
    }

    pub fn turn_to_file(&mut self, by: isize) {
        let file = (self.file_in_view() as isize + by).rem_euclid(self.files.len().max(1) as isize) as usize;
        // The pane's own title names the file.
        let is_start = |(own, row): &(usize, Row)| *own == file && !matches!(row, Row::Title(_));
        self.top = (self.rows.iter().position(is_start).unwrap_or(0), 0);
        self.chosen = Some(file);
    }

    pub fn turn_to_hunk(&mut self, by: isize) {
        let mut starts = self.rows.iter().positions(|(_, row)| matches!(row, Row::Gap(_) | Row::Title(_)));
        let found = if by > 0 {
            starts.find(|start| *start > self.top.0)
        } else {
            starts.rfind(|start| *start < self.top.0).or(Some(0))
        };
        (self.top, self.chosen) = ((found.unwrap_or(self.top.0), 0), None);
    }

    /// Goes on from where `earlier` was being read.
    pub fn resume(&mut self, earlier: &Self) {
        earlier.layout.into_iter().for_each(|layout| self.arrange(layout));
        (self.top, self.chosen) = (earlier.top, earlier.chosen.filter(|file| *file < self.files.len()));
    }
}
