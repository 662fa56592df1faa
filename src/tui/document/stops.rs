//! The places that a document opens at and `]` goes to: changed words, cited lines and remarks.
//!
//! A stop is a screen line and not a row, since one row of a note can be many pages long.

use super::row::Content;
use super::{Document, Top, estimate_height, paint};
use crate::tui::theme::Theme;

/// A stop is brought to this share of the pane's height, so that what leads up to it is in view.
const LEAD_DIVISOR: usize = 4;
/// What is changed in the last lines of the pane is seen only in part, such as a removed line without its successor.
const LINES_BELOW_A_STOP: usize = 2;

impl Document {
    /// Scrolls to the first file's first change, unless that is in view.
    pub(super) fn reveal_first_change(&mut self, theme: Theme) {
        let Some(row) = self.rows.iter().position(|row| row.file == 0 && row.notable_line(&self.files).is_some())
        else {
            return;
        };
        let stop = self.stop_in(row, theme);
        let rows_above = (self.top.row..row).take(self.size.height);
        let lines_above = rows_above.map(|row| self.height_of(row, theme)).sum::<usize>() + stop.hidden_lines;
        if lines_above > 0 && lines_above + LINES_BELOW_A_STOP >= self.size.height {
            self.top = self.top_for(stop, theme);
        }
    }

    pub fn turn_to_next_stop(&mut self, theme: Theme) {
        let next = self.tops_of_stops(self.top.row..self.rows.len(), theme).find(|top| *top > self.top);
        self.top = next.unwrap_or(self.top);
        self.chosen_file = None;
    }

    pub fn turn_to_previous_stop(&mut self, theme: Theme) {
        let end = self.rows.len().min(self.top.row + self.size.height);
        let previous = self.tops_of_stops((0..end).rev(), theme).find(|top| *top < self.top);
        self.top = previous.unwrap_or_default();
        self.chosen_file = None;
    }

    /// The number of the line that the reviewer is most likely looking at: the first cited one in view, or the top.
    pub fn line_in_focus(&self) -> usize {
        let mut in_view = (self.top.row..self.rows.len()).take(self.size.height);
        let row = in_view.find(|row| self.rows[*row].notable_line(&self.files).is_some()).unwrap_or(self.top.row);
        let place = self.rows.iter().take(row + 1).rev().find_map(|row| row.place());
        place.and_then(|place| self.files[place.file].lines[place.line].diff.new).unwrap_or(1)
    }

    fn tops_of_stops(&self, rows: impl Iterator<Item = usize>, theme: Theme) -> impl Iterator<Item = Top> {
        rows.filter(|row| self.is_stop(*row)).map(move |row| self.top_for(self.stop_in(row, theme), theme))
    }

    /// Changed lines in a row are one stop, unless one of them fills much of the pane.
    fn is_stop(&self, index: usize) -> bool {
        let row = &self.rows[index];
        let goes_on_from_above = self.rows[..index].last().is_some_and(|above| {
            let height = estimate_height(&self.files[above.file], above.content, self.size.width);
            above.notable_line(&self.files).is_some() && height <= self.size.height / 2
        });
        matches!(row.content, Content::Remark(_)) || (row.notable_line(&self.files).is_some() && !goes_on_from_above)
    }

    fn stop_in(&self, index: usize, theme: Theme) -> Top {
        let row = &self.rows[index];
        Top {
            row: index,
            hidden_lines: paint::lines_above_emphasis(&self.files[row.file], row.content, self.size.width, theme),
        }
    }

    fn top_for(&self, stop: Top, theme: Theme) -> Top {
        (0..self.size.height / LEAD_DIVISOR).fold(stop, |top, _| self.line_above(top, theme))
    }
}
