//! What the large pane shows: diffs or whole files, one after the other.
//!
//! A [`File`] has lines. A layout turns them into rows, and a row takes one or more lines of the screen. Rows are
//! wrapped and coloured only when they are seen, so a long document scrolls as fast as a short one.

mod file;
mod fold;
mod highlight;
mod paint;
mod row;
mod stops;
mod syntax;

use ratatui::text::Line;

use super::command::cycled;
use super::theme::Theme;
use crate::diff::{self, Sign};
pub use file::{Extent, File, Mark, Remark};
pub use row::{Columns, Layout};
use row::{Content, Place, Row};

/// The lines of context that a diff usually has.
pub const FULL_CONTEXT: usize = 3;
/// About how many cells of each row go to line numbers and signs.
const GUTTER_ESTIMATE: usize = 10;
/// A longer scroll jumps to the start or the end, since stepping would paint every row on the way.
const LONGEST_STEPPED_SCROLL: usize = 10_000;
/// A lower pane is paged as if it were this high, so that half a page is at least one line.
const LOWEST_PAGE: usize = 3;

/// The size of the pane, in cells.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

/// How far the document is scrolled.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Top {
    row: usize,
    /// How many of that row's screen lines are above the pane.
    hidden_lines: usize,
}

impl Top {
    fn at_row(row: usize) -> Self {
        Self { row, hidden_lines: 0 }
    }
}

#[derive(Default)]
pub struct Document {
    pub files: Vec<File>,
    rows: Vec<Row>,
    /// The layout that `rows` were made for. `None` until the document is first seen.
    layout: Option<Layout>,
    top: Top,
    size: Size,
    /// The file that the reviewer turned to, which may be too near the end to reach the top of the pane.
    chosen_file: Option<usize>,
    /// Whether the document went on below the pane when it was last seen.
    pub has_more: bool,
}

impl Document {
    pub fn new(mut files: Vec<File>) -> Self {
        let moved = diff::moved(files.iter().flat_map(|file| &file.lines).map(|line| &line.diff));
        for file in &mut files {
            file.mark(Mark::Moved, |line| line.sign != Sign::Same && moved.contains(line.text.trim()));
        }
        Self { files, ..Self::default() }
    }

    /// Goes on from where `earlier` was being read.
    pub fn resume_from(&mut self, earlier: &Self) {
        if let Some(layout) = earlier.layout {
            self.lay_out(layout);
        }
        self.top = earlier.top;
        self.chosen_file = earlier.chosen_file.filter(|file| *file < self.files.len());
    }

    /// The screen lines in view. The line at the top stays there when the size or the layout changes.
    pub fn view(&mut self, size: Size, layout: Layout, theme: Theme) -> Vec<Line<'static>> {
        let is_resized = self.size != size;
        let has_new_layout = self.layout != Some(layout);
        let is_first_view = self.layout.is_none();
        self.size = size;
        if has_new_layout {
            self.lay_out(layout);
        }
        if has_new_layout || is_resized {
            self.choose_files_to_fold(layout);
        }
        if is_first_view {
            self.reveal_first_change(theme);
        }
        self.limit_scrolling(theme);

        let rows = self.rows.iter().skip(self.top.row);
        let painted = rows.flat_map(|row| paint::row(&self.files[row.file], row.content, size.width, theme));
        let mut lines = painted.skip(self.top.hidden_lines);
        let in_view = lines.by_ref().take(size.height).collect();
        self.has_more = lines.next().is_some();
        in_view
    }

    fn lay_out(&mut self, layout: Layout) {
        let wanted = if self.layout.is_some() { self.place_being_read() } else { self.place_to_open_at() };
        self.rows = row::rows_of(&self.files, layout);
        self.layout = Some(layout);
        let top_row = wanted.and_then(|wanted| self.first_row_from(wanted));
        self.top = Top::at_row(top_row.unwrap_or(0));
    }

    /// `None` at the very top, which should stay the top in any layout.
    fn place_being_read(&self) -> Option<Place> {
        if self.top.row == 0 {
            return None;
        }
        self.rows.iter().skip(self.top.row).find_map(Row::place)
    }

    /// If the first file has a cited or unloaded line, it opens with that line a quarter of the way down the pane.
    fn place_to_open_at(&self) -> Option<Place> {
        let lines = &self.files.first()?.lines;
        let marked = lines.iter().position(|line| matches!(line.mark, Mark::Cited | Mark::Unloaded))?;
        Some(Place { file: 0, line: marked.saturating_sub(self.size.height / 4) })
    }

    fn first_row_from(&self, wanted: Place) -> Option<usize> {
        self.rows.iter().position(|row| row.place().is_some_and(|place| place >= wanted))
    }

    /// Long lines are folded only in a file that is shown in excerpts, and still would not fit the pane.
    fn choose_files_to_fold(&mut self, layout: Layout) {
        let Size { width, height } = self.size;
        for rows in self.rows.chunk_by(|a, b| a.file == b.file) {
            let file = &mut self.files[rows[0].file];
            let needed: usize = rows.iter().take(height + 1).map(|row| estimate_height(file, row.content, width)).sum();
            file.folds_long_lines = needed > height && layout.folds && file.extent == Extent::Excerpts;
        }
    }

    /// Scrolling goes no further than to put the last line at the bottom of the pane.
    fn limit_scrolling(&mut self, theme: Theme) {
        let is_far_from_the_end = self.top.row + self.size.height < self.rows.len();
        if !is_far_from_the_end {
            self.top = self.top.min(self.top_of_last_page(theme));
        }
    }

    fn top_of_last_page(&self, theme: Theme) -> Top {
        let mut room = self.size.height.max(1);
        for row in (0..self.rows.len()).rev() {
            let height = self.height_of(row, theme);
            if height >= room {
                return Top { row, hidden_lines: height - room };
            }
            room -= height;
        }
        Top::default()
    }

    /// How many screen lines a row takes. A row past the end counts as one.
    fn height_of(&self, row: usize, theme: Theme) -> usize {
        let Some(row) = self.rows.get(row) else { return 1 };
        paint::row(&self.files[row.file], row.content, self.size.width, theme).len().max(1)
    }

    /// Scrolls down by screen lines, or up if `lines` is negative. The next view takes back what went past the end.
    pub fn scroll(&mut self, lines: isize, theme: Theme) {
        self.chosen_file = None;
        if lines.unsigned_abs() > LONGEST_STEPPED_SCROLL {
            self.top = Top::at_row(if lines > 0 { self.rows.len() } else { 0 });
            return;
        }
        for _ in 0..lines.unsigned_abs() {
            self.top = if lines > 0 { self.one_line_down(theme) } else { self.line_above(self.top, theme) };
        }
    }

    fn one_line_down(&self, theme: Theme) -> Top {
        let Top { row, hidden_lines } = self.top;
        if hidden_lines + 1 < self.height_of(row, theme) {
            Top { row, hidden_lines: hidden_lines + 1 }
        } else {
            Top::at_row(row + 1)
        }
    }

    fn line_above(&self, top: Top, theme: Theme) -> Top {
        let Top { row, hidden_lines } = top;
        if hidden_lines > 0 {
            Top { row, hidden_lines: hidden_lines - 1 }
        } else if row > 0 {
            Top { row: row - 1, hidden_lines: self.height_of(row - 1, theme) - 1 }
        } else {
            top
        }
    }

    pub fn scroll_half_pages(&mut self, halves: isize, theme: Theme) {
        // A page is one line less than the pane, so that a line of the old page stays in view.
        let page = self.size.height.max(LOWEST_PAGE) as isize - 1;
        self.scroll(halves * page / 2, theme);
    }

    /// An index into `files`.
    pub fn file_in_view(&self) -> usize {
        let at_top = self.rows.get(self.top.row).map(|row| row.file);
        self.chosen_file.or(at_top).unwrap_or(0)
    }

    pub fn turn_to_file(&mut self, steps: isize) {
        let file = cycled(self.file_in_view(), steps, self.files.len());
        // The pane's own title names the file, so its title row is skipped.
        let first_row = self.rows.iter().position(|row| row.file == file && row.content != Content::Title);
        self.top = Top::at_row(first_row.unwrap_or(0));
        self.chosen_file = Some(file);
    }
}

/// About how many screen lines a row takes, told from lengths alone so that nothing has to be painted.
fn estimate_height(file: &File, content: Content, width: usize) -> usize {
    match content {
        // When a file fills the pane, the pane's own title stands for it.
        Content::Title => 0,
        Content::Gap { .. } | Content::IndexLimit | Content::Remark(_) => 1,
        Content::Line(index) => estimate_line_height(file, index, width),
        Content::Pair { old, new } => {
            let sides = old.into_iter().chain(new);
            sides.map(|index| estimate_line_height(file, index, width / 2)).max().unwrap_or(1)
        }
    }
}

fn estimate_line_height(file: &File, index: usize, width: usize) -> usize {
    let text_width = width.saturating_sub(GUTTER_ESTIMATE).max(1);
    1 + file.lines[index].diff.text.len() / text_width
}
