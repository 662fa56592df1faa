//! One file of a document: its lines with their marks, and which of them are shown.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;

use itertools::Itertools;

use super::{Layout, Row, syntax};
use crate::analysis::loss::Lost;
use crate::analysis::secret;
use crate::diff::{self, Sign};
use crate::note::text::BOM;
use crate::plan::{Change, Op};

/// Said in the gutter, so that it does not depend on colour.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    None,
    Lost,
    Moved,
    Cited,
    /// In the index, and not given to the agent.
    Unloaded,
}

pub struct Text {
    pub line: diff::Line,
    pub mark: Mark,
    /// The line that this one replaces, or is replaced by.
    pub partner: Option<usize>,
    /// Shown next to its partner in one column too, since it is that line with a small change.
    is_twin: bool,
    pub language: Rc<str>,
    pub colours: OnceCell<syntax::Colours>,
}

pub struct File {
    pub name: String,
    /// What happens to it, such as `+2 −1` or `deleted`.
    pub fate: String,
    pub lines: Vec<Text>,
    pub is_diff: bool,
    pub is_whole: bool,
    pub has_numbers: bool,
    /// In a low pane, the unchanged parts of long lines would push the change out of sight.
    pub is_brief: bool,
}

impl File {
    fn new(name: &str, fate: String, old: &str, new: &str) -> Self {
        let [old, new] = [old, new].map(|text| secret::mask(text.strip_prefix(BOM).unwrap_or(text)).into_owned());
        let languages = [&old, &new].map(|text| syntax::languages(name, text));
        let text = |line: diff::Line| {
            let language = line
                .new
                .map_or_else(|| &languages[0][line.old.unwrap_or(1) - 1], |number| &languages[1][number - 1])
                .clone();
            Text { line, mark: Mark::None, partner: None, is_twin: false, language, colours: OnceCell::new() }
        };
        let mut lines = diff::lines(&old, &new).into_iter().map(text).collect_vec();
        let runs = (0..lines.len())
            .chunk_by(|at| lines[*at].line.sign)
            .into_iter()
            .map(|(sign, run)| (sign, run.collect_vec()))
            .collect_vec();
        for ((_, removed), (_, added)) in runs
            .iter()
            .tuple_windows()
            .filter(|((first, _), (second, _))| (*first, *second) == (Sign::Removed, Sign::Added))
        {
            let is_alike = |(old, new): (&usize, &usize)| shares_an_end(&lines[*old].line.text, &lines[*new].line.text);
            let are_twins = removed.len() == added.len() && removed.iter().zip(added).all(is_alike);
            for (removed, added) in removed.iter().zip(added) {
                (lines[*removed].is_twin, lines[*added].is_twin) = (are_twins, are_twins);
                (lines[*removed].partner, lines[*added].partner) = (Some(*added), Some(*removed));
            }
        }
        Self { name: name.to_owned(), fate, lines, is_diff: true, is_whole: false, has_numbers: true, is_brief: false }
    }

    pub fn of_change(change: &Change, lost: &[Lost], is_whole: bool) -> Self {
        let [old, new] = change.texts();
        let mut file = Self { is_whole, ..Self::new(change.path().as_str(), String::new(), old, new) };
        let counts = [(Sign::Added, '+'), (Sign::Removed, '−')]
            .map(|(sign, symbol)| (file.lines.iter().filter(|text| text.line.sign == sign).count(), symbol));
        let counts =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, symbol)| format!("{symbol}{count}")).join(" ");
        file.fate = match (change.op(), change.moved_from()) {
            (Op::Create, _) => "new".into(),
            (Op::Delete, _) => "deleted".into(),
            (_, Some(from)) => format!("renamed from {from} {counts}").trim_end().into(),
            _ => counts,
        };
        file.is_whole |= change.op() == Op::Move;
        let own = lost.iter().filter(|lost| change.before.as_ref().is_some_and(|note| note.path == lost.path));
        let lost: HashSet<_> = own.flat_map(|lost| lost.line..=lost.last_line).collect();
        file.mark(Mark::Lost, |line| {
            line.sign == Sign::Removed && line.old.is_some_and(|number| lost.contains(&number))
        });
        file
    }

    pub fn whole(name: &str, fate: &str, text: &str) -> Self {
        Self { is_diff: false, is_whole: true, ..Self::new(name, fate.to_owned(), text, text) }
    }

    /// Text of our own, with no line numbers.
    pub fn prose(name: &str, text: &str) -> Self {
        Self { has_numbers: false, ..Self::whole(name, "", text) }
    }

    /// Only what is around its cited lines, if it has any.
    pub fn excerpted(self) -> Self {
        Self { is_whole: self.lines.iter().all(|text| text.mark != Mark::Cited), ..self }
    }

    pub fn retain(&mut self, is_wanted: impl Fn(usize) -> bool) {
        self.lines.retain(|text| text.line.new.is_some_and(&is_wanted));
    }

    pub fn mark(&mut self, mark: Mark, applies: impl Fn(&diff::Line) -> bool) {
        self.lines
            .iter_mut()
            .filter(|text| text.mark == Mark::None && applies(&text.line))
            .for_each(|text| text.mark = mark);
    }

    pub(super) fn rows(&self, file: usize, layout: Layout) -> Vec<Row> {
        let changed =
            self.lines.iter().positions(|text| text.line.sign != Sign::Same || text.mark == Mark::Cited).collect_vec();
        let is_shown = |at: &usize| {
            self.is_whole
                || changed
                    .get(changed.partition_point(|change| change + layout.context < *at))
                    .is_some_and(|change| *change <= at + layout.context)
        };
        let has_two_sides =
            layout.is_split && self.is_diff && !self.lines.iter().map(|text| text.line.sign).all_equal();
        let mut rows = Vec::new();
        for (is_shown, run) in &(0..self.lines.len()).chunk_by(is_shown) {
            let run = run.collect_vec();
            if !is_shown && run.len() > 1 {
                // With little room, the line numbers have to say what is left out above.
                rows.extend((run[0] > 0 || layout.context > 1).then_some(Row::Gap(run.len())));
                continue;
            }
            for at in run {
                let text = &self.lines[at];
                rows.extend(
                    (text.mark == Mark::Unloaded && (at == 0 || self.lines[at - 1].mark != Mark::Unloaded))
                        .then_some(Row::Cut),
                );
                match (text.line.sign, text.partner) {
                    (Sign::Added, Some(_)) if has_two_sides || text.is_twin => {}
                    (Sign::Removed, Some(new)) if text.is_twin && !has_two_sides => {
                        rows.extend([Row::One(file, at), Row::One(file, new)])
                    }
                    _ if !has_two_sides => rows.push(Row::One(file, at)),
                    (Sign::Same, _) => rows.push(Row::Two(file, Some(at), Some(at))),
                    (Sign::Removed, partner) => rows.push(Row::Two(file, Some(at), partner)),
                    (Sign::Added, _) => rows.push(Row::Two(file, None, Some(at))),
                }
            }
        }
        rows
    }
}

fn shares_an_end(a: &str, b: &str) -> bool {
    const ENOUGH: usize = 6;
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let same = |a: Option<&[u8; ENOUGH]>, b| a.is_some() && a == b;
    same(a.first_chunk(), b.first_chunk()) || same(a.last_chunk(), b.last_chunk())
}
