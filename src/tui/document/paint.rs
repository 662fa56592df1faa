//! One row as screen lines: gutter, syntax colours, tints and wrapping.

use itertools::Itertools;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

use super::{File, Mark, Row, Text, fold, syntax};
use crate::diff::{Sign, changed_words};
use crate::note::outline::list_marker;
use crate::note::text::count;
use crate::review::facets::Tone;
use crate::tui::theme::Theme;
use crate::tui::wrap::{cut, said, visible, wrap};

/// A longer line is cut, and says by how much.
const LONGEST_LINE: usize = 40_000;
/// Below this width one column of numbers has to do.
const ROOM_FOR_BOTH_NUMBERS: usize = 64;

#[derive(Clone, Copy)]
enum Side {
    Old,
    New,
    Both,
}

pub fn height(files: &[File], which: Row, width: usize, theme: Theme) -> usize {
    row(files, which, width, theme).len().max(1)
}

pub fn row(files: &[File], row: Row, width: usize, theme: Theme) -> Vec<Line<'static>> {
    let rule = |words: Vec<Span<'static>>, style: Style| {
        let mut spans = cut(&[vec![Span::styled("── ", style)], words, vec![Span::raw(" ")]].concat(), width);
        spans.push(Span::styled("─".repeat(width.saturating_sub(spans.iter().map(Span::width).sum())), style));
        vec![Line::from(spans)]
    };
    match row {
        Row::Title(file) => rule(
            vec![said(&files[file].name, Style::new().bold()), Span::raw(" "), said(&files[file].fate, theme.faint())],
            theme.faint(),
        ),
        Row::Cut => rule(
            vec![Span::styled("the agent is not given what follows", theme.tone(Tone::Bad).bold())],
            theme.tone(Tone::Bad),
        ),
        Row::Gap(lines) => vec![Line::styled(format!("  ⋯ {}", count(lines, "unchanged line")), theme.faint())],
        Row::One(file, at) => line(&files[file], at, Side::Both, width, theme).into_iter().map(Line::from).collect(),
        Row::Two(file, old, new) => {
            let half = width.saturating_sub(1) / 2;
            let [old, new] = [(old, Side::Old, half), (new, Side::New, width.saturating_sub(half + 1))]
                .map(|(at, side, width)| at.map(|at| line(&files[file], at, side, width, theme)).unwrap_or_default());
            let halves =
                old.into_iter().zip_longest(new).map(|pair| pair.or(vec![Span::raw(" ".repeat(half))], Vec::new()));
            halves.map(|(old, new)| Line::from([old, vec![Span::styled("│", theme.faint())], new].concat())).collect()
        }
    }
}

/// Each screen line is exactly `width` cells.
fn line(file: &File, at: usize, side: Side, width: usize, theme: Theme) -> Vec<Vec<Span<'static>>> {
    let text = &file.lines[at];
    let (sign, written) = (text.line.sign, &text.line.text);
    let digits = file.lines.len().to_string().len().max(2);
    let number =
        |number: Option<usize>| format!("{:>digits$} ", number.map(|number| number.to_string()).unwrap_or_default());
    let numbers = match side {
        _ if !file.has_numbers => String::new(),
        Side::Both if file.is_diff && width >= ROOM_FOR_BOTH_NUMBERS => number(text.line.old) + &number(text.line.new),
        Side::Old => number(text.line.old),
        Side::New | Side::Both => number(text.line.new.or(text.line.old)),
    };
    let mark = match text.mark {
        Mark::Lost => Span::styled("!", theme.tone(Tone::Bad).bold().reversed()),
        Mark::Moved => Span::styled("»", theme.fg(Color::Blue)),
        Mark::Cited => Span::styled("▶", theme.accent()),
        Mark::Unloaded => Span::styled("×", theme.tone(Tone::Bad)),
        Mark::None => Span::raw(" "),
    };
    // Moved text is the same text, so it keeps its sign and gets no tint.
    let tint = if text.mark == Mark::Moved { Style::new() } else { theme.change(sign, false) };
    let symbol = match sign {
        _ if !file.is_diff => "",
        Sign::Same => " ",
        Sign::Removed => "-",
        Sign::Added => "+",
    };
    let room = width.saturating_sub(numbers.len() + symbol.len() + 2).max(2);
    let hang = written
        .find("  ")
        .filter(|_| !file.has_numbers && !written.starts_with('#'))
        .map(|at| written.len() - written[at..].trim_start().len());
    let hang = hang.or(list_marker(written)).unwrap_or(written.len() - written.trim_start().len());
    let pieces = wrap(&styled(file, text, room, theme), room, hang).into_iter().enumerate().map(|(nth, spans)| {
        let gutter = match nth {
            0 => [
                Span::styled(numbers.clone(), theme.sign(sign)),
                mark.clone(),
                Span::styled(format!("{symbol} "), tint.patch(theme.sign(sign))),
            ],
            _ if !file.has_numbers => [Span::raw(""), Span::raw(" "), Span::raw(" ")],
            _ if !file.is_diff => {
                [Span::raw(" ".repeat(numbers.len())), Span::styled("↪", theme.faint()), Span::raw(" ")]
            }
            _ => [Span::raw(" ".repeat(numbers.len())), Span::raw(" "), Span::styled("↪ ", tint.patch(theme.faint()))],
        };
        let padding = Span::raw(" ".repeat(room.saturating_sub(spans.iter().map(Span::width).sum())));
        gutter
            .into_iter()
            .chain(spans.into_iter().chain([padding]).map(|span| Span { style: tint.patch(span.style), ..span }))
            .collect()
    });
    pieces.collect()
}

/// Syntax colours in front, and the changed words picked out behind.
fn styled(file: &File, text: &Text, room: usize, theme: Theme) -> Vec<Span<'static>> {
    let (sign, whole) = (text.line.sign, text.line.text.as_str());
    let written = &whole[..whole.floor_char_boundary(LONGEST_LINE)];
    let colours = text.colours.get_or_init(|| syntax::colours(&text.language, written));
    let partner = text.partner.map(|partner| &file.lines[partner]);
    let partner =
        partner.filter(|other| ![text.mark, other.mark].contains(&Mark::Moved)).map(|other| other.line.text.as_str());
    let words = partner
        .and_then(|other| {
            if sign == Sign::Removed {
                Some(changed_words(written, other)?.0)
            } else {
                Some(changed_words(other, written)?.1)
            }
        })
        .unwrap_or_default();
    let folds = match text.mark {
        Mark::Moved if file.is_brief => fold::tail(written, room),
        Mark::None if file.is_brief && sign == Sign::Same => fold::tail(written, room),
        Mark::None if file.is_brief && written.len() > 2 * room => fold::around(written, &words),
        _ => Vec::new(),
    };
    let edges = colours
        .iter()
        .map(|(span, ..)| span)
        .chain(&words)
        .chain(&folds)
        .flat_map(|span| [span.start, span.end])
        .chain([0, written.len()])
        .sorted()
        .dedup();
    let pieces = edges.tuple_windows().map(|(from, to)| {
        if let Some(fold) = folds.iter().find(|fold| fold.contains(&from)) {
            return Span::styled(if fold.start == from { "⋯" } else { "" }, theme.faint());
        }
        let syntax = colours.iter().find(|(span, ..)| span.contains(&from)).map(|(_, colour, modifier)| {
            if *colour == Color::Reset { Style::new() } else { theme.fg(*colour) }.add_modifier(*modifier)
        });
        let emphasis = words.iter().any(|word| word.contains(&from)).then(|| theme.change(sign, true));
        let style = if text.mark == Mark::Unloaded {
            theme.faint()
        } else {
            syntax.unwrap_or_default().patch(emphasis.unwrap_or_default())
        };
        Span::styled(visible(&written[from..to]), style)
    });
    pieces
        .chain(
            (written.len() < whole.len())
                .then(|| Span::styled(format!(" … and {} more bytes", whole.len() - written.len()), theme.faint())),
        )
        .collect()
}
