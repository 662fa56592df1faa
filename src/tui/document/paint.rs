//! One row of a document as screen lines: its gutter, and its text wrapped and tinted.
//!
//! A line of a file is padded to the full width that it is given, so tints reach the edge and two columns line up.

use itertools::Itertools;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

use super::file::{File, FileLine, Form, Mark, Remark};
use super::highlight::{self, Highlighted};
use super::row::Content;
use crate::diff::Sign;
use crate::note::outline::list_marker;
use crate::note::text::count;
use crate::review::facets::Tone;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Spans, blank, cut, safe_span, width_of, wrap_hanging};

/// Below this width one column of numbers has to do.
const WIDTH_FOR_BOTH_NUMBERS: usize = 64;
/// Short files get this many digits too, so that most gutters are equally wide.
const FEWEST_DIGITS: usize = 2;
/// The gutter's cell for a mark, and the space before the text.
const MARK_AND_SPACE: usize = 2;
/// The text always gets room for one wide character.
const NARROWEST_TEXT: usize = 2;

/// Which column of a diff a line is painted for.
#[derive(Clone, Copy)]
enum Side {
    Old,
    New,
    Both,
}

pub fn row(file: &File, content: Content, width: usize, theme: Theme) -> Vec<Line<'static>> {
    match content {
        Content::Title => {
            let name = safe_span(&file.name, Style::new().bold());
            let summary = safe_span(&file.summary, theme.faint());
            vec![rule(vec![name, Span::raw(" "), summary], theme.faint(), width)]
        }
        Content::IndexLimit => {
            let style = theme.tone(Tone::Bad);
            vec![rule(vec![Span::styled("the agent is not given what follows", style.bold())], style, width)]
        }
        Content::Gap { lines } => vec![Line::styled(format!("  ⋯ {}", count(lines, "unchanged line")), theme.faint())],
        Content::Line(index) => file_line(file, index, Side::Both, width, theme).into_iter().map(Line::from).collect(),
        Content::Pair { old, new } => side_by_side(file, old, new, width, theme),
        Content::Remark(index) => remark(&file.remarks[index], width, theme),
    }
}

/// How many of a row's screen lines are above the one with its first changed or searched word.
pub fn lines_above_emphasis(file: &File, content: Content, width: usize, theme: Theme) -> usize {
    let (index, side, width) = match content {
        Content::Line(index) => (index, Side::Both, width),
        Content::Pair { new: Some(index), .. } | Content::Pair { old: Some(index), .. } => {
            (index, Side::New, width / 2)
        }
        _ => return 0,
    };
    let line = &file.lines[index];
    let room = room_for_text(file, line, &line_numbers(file, line, side, width), width);
    let Highlighted { spans, before_emphasis: Some(before) } = highlight::of(file, line, room, theme) else { return 0 };
    wrap_hanging(&spans[..before], room, hanging_indent(file, &line.diff.text)).len().saturating_sub(1)
}

fn room_for_text(file: &File, line: &FileLine, numbers: &str, width: usize) -> usize {
    width.saturating_sub(numbers.len() + sign_symbol(file, line).len() + MARK_AND_SPACE).max(NARROWEST_TEXT)
}

fn remark(Remark { tone, text, .. }: &Remark, width: usize, theme: Theme) -> Vec<Line<'static>> {
    const SIGN: &str = "   └ ";
    let style = if *tone == Tone::Plain { theme.foreground(Color::Cyan) } else { theme.tone(*tone) };
    let spans = [Span::styled(SIGN, style), safe_span(text, style.italic())];
    wrap_hanging(&spans, width.max(NARROWEST_TEXT), width_of(&spans[..1])).into_iter().map(Line::from).collect()
}

/// A horizontal rule with words near its start.
fn rule(words: Spans, style: Style, width: usize) -> Line<'static> {
    let mut start = vec![Span::styled("── ", style)];
    start.extend(words);
    start.push(Span::raw(" "));
    let mut spans = cut(&start, width);
    let rest = width.saturating_sub(width_of(&spans));
    spans.push(Span::styled("─".repeat(rest), style));
    Line::from(spans)
}

fn side_by_side(file: &File, old: Option<usize>, new: Option<usize>, width: usize, theme: Theme) -> Vec<Line<'static>> {
    let without_divider = width.saturating_sub(1);
    let left_width = without_divider / 2;
    let right_width = without_divider - left_width;
    let left = old.map(|index| file_line(file, index, Side::Old, left_width, theme)).unwrap_or_default();
    let right = new.map(|index| file_line(file, index, Side::New, right_width, theme)).unwrap_or_default();
    let mut lines = Vec::new();
    for halves in left.into_iter().zip_longest(right) {
        let (left, right) = halves.left_and_right();
        let mut spans = left.unwrap_or_else(|| vec![blank(left_width)]);
        spans.push(Span::styled("│", theme.faint()));
        spans.extend(right.unwrap_or_default());
        lines.push(Line::from(spans));
    }
    lines
}

/// The screen lines that one line of a file takes.
fn file_line(file: &File, index: usize, side: Side, width: usize, theme: Theme) -> Vec<Spans> {
    let line = &file.lines[index];
    let numbers = line_numbers(file, line, side, width);
    let room = room_for_text(file, line, &numbers, width);
    let text = highlight::of(file, line, room, theme).spans;
    let tint = tint_of(line, theme);

    let mut screen_lines = Vec::new();
    for piece in wrap_hanging(&text, room, hanging_indent(file, &line.diff.text)) {
        let mut spans = if screen_lines.is_empty() {
            first_gutter(file, line, &numbers, theme)
        } else {
            continuation_gutter(file, line, numbers.len(), theme)
        };
        let padding = blank(room.saturating_sub(width_of(&piece)));
        for span in piece.into_iter().chain([padding]) {
            spans.push(Span { style: tint.patch(span.style), ..span });
        }
        screen_lines.push(spans);
    }
    screen_lines
}

/// Moved text is the same text, so it keeps its sign and gets no tint.
fn tint_of(line: &FileLine, theme: Theme) -> Style {
    if line.mark == Mark::Moved { Style::new() } else { theme.changed_line(line.diff.sign) }
}

/// How far in the later screen lines of `text` start: under a table's second column, a list item's text, or its indent.
fn hanging_indent(file: &File, text: &str) -> usize {
    if file.form == Form::Prose
        && !text.starts_with('#')
        && let Some(column_gap) = text.find("  ")
    {
        return text.len() - text[column_gap..].trim_start().len();
    }
    let own_indent = text.len() - text.trim_start().len();
    list_marker(text).unwrap_or(own_indent)
}

fn first_gutter(file: &File, line: &FileLine, numbers: &str, theme: Theme) -> Spans {
    let sign_style = theme.sign(line.diff.sign);
    vec![
        Span::styled(numbers.to_owned(), sign_style),
        mark_symbol(line.mark, theme),
        Span::styled(format!("{} ", sign_symbol(file, line)), tint_of(line, theme).patch(sign_style)),
    ]
}

fn continuation_gutter(file: &File, line: &FileLine, numbers_width: usize, theme: Theme) -> Spans {
    match file.form {
        Form::Prose => vec![blank(MARK_AND_SPACE)],
        Form::Numbered => vec![blank(numbers_width), Span::styled("↪", theme.faint()), Span::raw(" ")],
        Form::Diff => {
            vec![blank(numbers_width), Span::raw(" "), Span::styled("↪ ", tint_of(line, theme).patch(theme.faint()))]
        }
    }
}

fn line_numbers(file: &File, line: &FileLine, side: Side, width: usize) -> String {
    if file.form == Form::Prose {
        return String::new();
    }
    let digits = file.lines.len().to_string().len().max(FEWEST_DIGITS);
    match side {
        Side::Both if file.form == Form::Diff && width >= WIDTH_FOR_BOTH_NUMBERS => {
            number_column(line.diff.old, digits) + &number_column(line.diff.new, digits)
        }
        Side::Old => number_column(line.diff.old, digits),
        Side::New | Side::Both => number_column(line.diff.new.or(line.diff.old), digits),
    }
}

fn number_column(number: Option<usize>, digits: usize) -> String {
    match number {
        Some(number) => format!("{number:>digits$} "),
        None => " ".repeat(digits + 1),
    }
}

fn mark_symbol(mark: Mark, theme: Theme) -> Span<'static> {
    match mark {
        Mark::Lost => Span::styled("!", theme.tone(Tone::Bad).bold().reversed()),
        Mark::Moved => Span::styled("»", theme.foreground(Color::Blue)),
        Mark::Cited => Span::styled("▶", theme.accent()),
        Mark::Unloaded => Span::styled("×", theme.tone(Tone::Bad)),
        Mark::None => Span::raw(" "),
    }
}

/// Only a diff has a column for signs.
fn sign_symbol(file: &File, line: &FileLine) -> &'static str {
    if file.form != Form::Diff {
        return "";
    }
    match line.diff.sign {
        Sign::Same => " ",
        Sign::Removed => "-",
        Sign::Added => "+",
    }
}
