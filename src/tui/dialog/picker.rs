//! A menu in the Notes view: of links to follow, findings to fix, lines to pin, or places for a note.

use super::form::Form;
use crate::dream::Finding;
use crate::note::NotePath;
use crate::review::moving::Place;
use crate::tui::listing::NoteLine;

pub struct Picker {
    /// The note that it was opened on.
    pub line: NoteLine,
    /// One for each option.
    picks: Vec<Pick>,
    pub form: Form,
}

#[derive(Clone)]
pub enum Pick {
    Follow(NotePath),
    Fix(Box<Finding>),
    PinLine(usize),
    Move(Box<Place>),
    /// The first takes in the others.
    Merge(Vec<NotePath>),
}

impl Picker {
    /// `options` is not empty.
    pub fn new(title: &str, line: &NoteLine, options: Vec<(String, Pick)>) -> Self {
        let (options, picks) = options.into_iter().unzip();
        let form = Form { title: title.to_owned(), options, chosen: 0, fields: Vec::new(), focused: 0 };
        Self { line: line.clone(), picks, form }
    }

    pub fn move_by(&mut self, steps: isize) {
        self.form.chosen = self.form.chosen.saturating_add_signed(steps).min(self.picks.len() - 1);
    }

    pub fn pick(&self) -> Pick {
        self.picks[self.form.chosen].clone()
    }
}
