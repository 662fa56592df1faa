//! The text of one line as styled spans: syntax colours in front, changed words behind, and folds.
//!
//! Text is never left out silently. A fold shows as `⋯`, and a line that is too long says how much of it is missing.

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::Span;

use super::file::{File, FileLine, Mark};
use super::fold;
use super::syntax::{self, Coloured, Look};
use crate::diff::{self, Sign};
use crate::note::text::Span as Bytes;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Spans, visible};

/// A line is wrapped each time that it is drawn, so bytes past this are cut to keep drawing fast.
const LONGEST_LINE: usize = 40_000;
/// A changed line that takes no more screen lines than this is short enough to show without folds.
const MOST_SCREEN_LINES_UNFOLDED: usize = 2;

/// Everything that gives a part of a line a style of its own.
struct Layers<'a> {
    colours: &'a [Coloured],
    /// In a file that is no diff, these are the words that were searched for.
    changed_words: &'a [Bytes],
    folds: Vec<Bytes>,
}

pub struct Highlighted {
    pub spans: Spans,
    /// How many of them come before the first changed or searched word, if there is one.
    pub before_emphasis: Option<usize>,
}

/// `room` is the width that the spans will be wrapped to.
pub fn of(file: &File, line: &FileLine, room: usize, theme: Theme) -> Highlighted {
    let whole = line.diff.text.as_str();
    let text = &whole[..whole.floor_char_boundary(LONGEST_LINE)];
    let colours = line.colours.get_or_init(|| syntax::colours(&line.language, text));
    let changed_words = line.emphasised.get_or_init(|| match &file.searched {
        Some(query) => query.spans_in(text),
        None => changed_words(file, line, text).unwrap_or_default(),
    });
    let folds = if file.folds_long_lines { folds(line, text, changed_words, room) } else { Vec::new() };
    let layers = Layers { colours, changed_words, folds };

    let mut spans = Vec::new();
    let mut before_emphasis = changed_words.first().map(|_| 0);
    for (start, end) in layers.edges(text.len()).tuple_windows() {
        if changed_words.first().is_some_and(|first| start <= first.start) {
            before_emphasis = Some(spans.len());
        }
        match layers.folds.iter().find(|fold| fold.contains(&start)) {
            Some(fold) if fold.start == start => spans.push(Span::styled("⋯", theme.faint())),
            Some(_) => {}
            None => spans.push(Span::styled(visible(&text[start..end]), layers.style_at(start, line, theme))),
        }
    }
    if text.len() < whole.len() {
        spans.push(Span::styled(format!(" … and {} more bytes", whole.len() - text.len()), theme.faint()));
    }
    Highlighted { spans, before_emphasis }
}

/// Where `text` differs from the line's partner. A moved line is not an edit of the line that is beside it.
fn changed_words(file: &File, line: &FileLine, text: &str) -> Option<Vec<Bytes>> {
    let partner = &file.lines[line.partner?];
    if line.mark == Mark::Moved || partner.mark == Mark::Moved {
        return None;
    }
    if line.diff.sign == Sign::Removed {
        let (removed, _) = diff::changed_words(text, &partner.diff.text)?;
        Some(removed)
    } else {
        let (_, added) = diff::changed_words(&partner.diff.text, text)?;
        Some(added)
    }
}

/// A cited line is there to be read, so it is never folded. What a line loses is among its changed words.
fn folds(line: &FileLine, text: &str, changed_words: &[Bytes], room: usize) -> Vec<Bytes> {
    match line.mark {
        Mark::Moved => Vec::from_iter(fold::overflow(text, room)),
        Mark::None if line.diff.sign == Sign::Same => Vec::from_iter(fold::overflow(text, room)),
        Mark::None | Mark::Lost if text.len() > MOST_SCREEN_LINES_UNFOLDED * room => {
            fold::far_from_changes(text, changed_words)
        }
        _ => Vec::new(),
    }
}

impl Layers<'_> {
    /// Every offset at which the style may change, in order, in a text of `length` bytes.
    fn edges(&self, length: usize) -> impl Iterator<Item = usize> {
        let coloured = self.colours.iter().map(|coloured| &coloured.bytes);
        let parts = coloured.chain(self.changed_words).chain(&self.folds);
        parts.flat_map(|part| [part.start, part.end]).chain([0, length]).sorted().dedup()
    }

    fn style_at(&self, offset: usize, line: &FileLine, theme: Theme) -> Style {
        if line.mark == Mark::Unloaded {
            return theme.faint();
        }
        let mut style = Style::new();
        if let Some(coloured) = self.colours.iter().find(|coloured| coloured.bytes.contains(&offset)) {
            style = syntax_style(coloured.look, theme);
        }
        if self.changed_words.iter().any(|word| word.contains(&offset)) {
            style = style.patch(theme.changed_words(line.diff.sign));
        }
        style
    }
}

fn syntax_style(look: Look, theme: Theme) -> Style {
    let style = match look.colour {
        Some(colour) => theme.foreground(colour),
        None => Style::new(),
    };
    style.add_modifier(look.modifier)
}
