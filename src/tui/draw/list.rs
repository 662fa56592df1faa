//! The list on the left.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::{Pane, more};
use crate::dream::{Action, Confidence, Dream};
use crate::note::date::ago;
use crate::notebook::ledger::{Decision, Entry};
use crate::review::facets::Tone;
use crate::tui::app::App;
use crate::tui::keys::Mode;
use crate::tui::listing::{Row, key_of};
use crate::tui::theme::Theme;
use crate::tui::wrap::{said, spread};

const ROOM_FOR_DETAIL: usize = 36;

/// Gives the area of its rows.
pub fn draw(frame: &mut Frame, area: Rect, app: &mut App, pane: Pane) -> Rect {
    let (height, listing) = (usize::from(area.height.saturating_sub(pane.margin().0)).max(1), &mut app.listing);
    // One row above stays in view, since it is often the dream's heading.
    listing.offset = listing
        .offset
        .min(listing.selected.saturating_sub(1))
        .max((listing.selected + 2).saturating_sub(height.max(2)))
        .min(listing.rows.len().saturating_sub(height));
    let below = listing.rows.iter().skip(listing.offset + height).filter(|row| row.is_selectable()).count();
    let title = match app.view {
        Mode::Ledger => "Decisions",
        Mode::Stores => "Stores",
        _ => "Dreams",
    };
    let inner = pane.draw(frame, area, &[Span::raw(title)], "", &more(below));
    let rows = app.listing.rows.iter().enumerate().skip(app.listing.offset).take(height);
    frame.render_widget(
        Paragraph::new(
            rows.map(|(at, row)| line(app, row, at == app.listing.selected, inner.width.into())).collect::<Vec<_>>(),
        ),
        inner,
    );
    inner
}

pub fn action_style(action: Action, theme: Theme) -> Style {
    theme.fg(match action {
        Action::Redact | Action::Restore | Action::Prune => Color::Red,
        Action::Resolve | Action::Revise => Color::Yellow,
        Action::Merge => Color::Magenta,
        Action::Promote | Action::MarkBlog => Color::Green,
        _ => Color::Blue,
    })
}

fn decided(entry: &Entry, theme: Theme) -> Span<'static> {
    match entry.decision {
        Decision::Accepted => Span::styled("✓", theme.tone(Tone::Good)),
        Decision::Amended => Span::styled("✎", theme.tone(Tone::Good)),
        Decision::Rejected => Span::styled("✗", theme.tone(Tone::Bad)),
        Decision::Undone => Span::styled("↶", theme.tone(Tone::Caution)),
        Decision::Decided => Span::raw("·"),
    }
}

fn line(app: &App, row: &Row, is_selected: bool, width: usize) -> Line<'static> {
    let (theme, now) = (app.theme, app.inbox.clock.now());
    let is_selected = is_selected && row.key().is_some();
    let cursor = Span::raw(if is_selected { "▶" } else { " " });
    let named = |mark: Span<'static>, action: Action, label: &str, style: Option<Style>| {
        vec![
            mark,
            Span::styled(format!(" {:<7} ", action.to_string()), style.unwrap_or(action_style(action, theme))),
            said(label, style.unwrap_or_default()),
        ]
    };
    let (left, right) = match row {
        Row::Dream(loaded, dream) => {
            let is_ours_and_newer = |other: &&Arc<Dream>| other.is_ours() && other.id > dream.id;
            let by = match loaded.dreams.iter().find(is_ours_and_newer) {
                _ if !dream.is_ours() => format!(" · {}", dream.generator),
                Some(_) => " · earlier".into(),
                None => String::new(),
            };
            (
                vec![
                    said(&loaded.open.store.title(), Style::new().bold()),
                    Span::styled(format!("{by} · {}", ago(dream.created_at, now)), theme.faint()),
                ],
                Span::raw(""),
            )
        }
        Row::Waiting(item) => {
            let (proposal, is_outdated) = (item.proposal(), app.outdated.get(&key_of(item)) == Some(&true));
            let sureness = match proposal.confidence {
                _ if is_outdated => " outdated",
                Confidence::High => " ●●●",
                Confidence::Med => " ●●○",
                Confidence::Low => " ●○○",
            };
            (
                named(
                    cursor,
                    item.waiting.amendment.outcome(proposal),
                    &item.label(&app.amendment(item)),
                    is_outdated.then(|| theme.faint()),
                ),
                Span::styled(sureness, theme.faint()),
            )
        }
        Row::Decided(loaded, at) => {
            let entry = &loaded.open.ledger.entries[*at];
            (
                named(decided(entry, theme), entry.action.unwrap_or_default(), &entry.label, Some(theme.faint())),
                Span::raw(""),
            )
        }
        Row::Entry(loaded, at) => {
            let entry = &loaded.open.ledger.entries[*at];
            let style = (!loaded.open.ledger.stands(*at)).then(|| theme.faint());
            let label = if entry.label.is_empty() { &entry.proposal_id } else { &entry.label };
            let time = entry
                .at
                .filter(|_| width >= ROOM_FOR_DETAIL)
                .map(|at| at.strftime(" %b %d").to_string())
                .unwrap_or_default();
            let mark = if style.is_some() && entry.undoes.is_none() { Span::raw(" ") } else { decided(entry, theme) };
            (
                [vec![cursor], named(mark, entry.action.unwrap_or_default(), label, style)].concat(),
                Span::styled(time, theme.faint()),
            )
        }
        Row::Store(loaded) => {
            let waiting = Some(app.inbox.items_of(loaded).count())
                .filter(|waiting| *waiting > 0)
                .map(|waiting| format!(" {waiting}{}", if width >= ROOM_FOR_DETAIL { " waiting" } else { "" }));
            (
                vec![cursor, Span::raw(" "), said(&loaded.open.store.title(), Style::new())],
                Span::styled(waiting.unwrap_or_default(), theme.faint()),
            )
        }
    };
    let line = spread(&left, vec![right], width);
    if is_selected { line.spans.into_iter().map(|span| span.style(Style::new().reversed())).collect() } else { line }
}
