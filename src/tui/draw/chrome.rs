//! The header, the status line and the footer.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::note::text::{clip, count};
use crate::review::facets::Tone;
use crate::tui::app::App;
use crate::tui::dialog::Dialog;
use crate::tui::keys::{self, Command, Hint, Mode};
use crate::tui::wrap::{clipped, indented, said, spread, visible, wrap};

/// In a narrower header, the index's load is a percentage.
const ROOM_FOR_LOAD: usize = 100;
const SPINNER: [&str; 4] = ["◐", "◓", "◑", "◒"];

pub fn header(frame: &mut Frame, area: Rect, app: &mut App) {
    let (theme, width) = (app.theme, usize::from(area.width));
    let project = app.inbox.project.file_name().unwrap_or_default().to_string_lossy();
    let mut left = Vec::new();
    left.extend((width >= 60).then(|| Span::styled(" dreamwalk ", theme.accent())));
    left.extend(
        (width >= 80).then(|| [said(&clip(&project, width / 6), Style::new()), Span::raw("  ")]).into_iter().flatten(),
    );
    app.areas.buttons.clear();
    for (view, key) in [Mode::Walk, Mode::Ledger, Mode::Stores].into_iter().zip(1..) {
        let tab = Span::styled(
            format!(" {key} {view} "),
            if view == app.view { Style::new().bold().reversed() } else { theme.faint() },
        );
        let x = left.iter().map(Span::width).sum::<usize>();
        app.areas.buttons.push((Rect::new(x as u16, area.y, tab.width() as u16, 1), Command::View(view)));
        left.push(tab);
    }
    let loaded = app.item().map(|item| &item.loaded).filter(|_| app.is_ready);
    let load = loaded.and_then(|loaded| loaded.open.kind.load(loaded.open.live().ok()?)).map(|(_, load)| load);
    let load = load.map(|load| {
        let size = if width >= ROOM_FOR_LOAD { load.to_string() } else { format!("{:.0}%", load.fullness() * 100.0) };
        let style = if load.fullness() >= 0.9 { theme.tone(Tone::Caution) } else { theme.faint() };
        Span::styled(format!(" · index {size}"), style)
    });
    let problems = if app.is_ready { app.inbox.known_problems() } else { 0 };
    let problems = (problems > 0)
        .then(|| Span::styled(format!(" · {} (p)", count(problems, "problem")), theme.tone(Tone::Caution)));
    let mut right: Vec<_> =
        [Span::raw(format!("{} waiting", app.inbox.items.len()))].into_iter().chain(problems).chain(load).collect();
    while left.iter().chain(&right).map(Span::width).sum::<usize>() + 1 > width && right.pop().is_some() {}
    right.push(Span::raw(" "));
    frame.render_widget(spread(&left, right, width), area);
}

pub fn status(app: &App, area: Rect) -> Vec<Line<'static>> {
    let theme = app.theme;
    let spans = match (&app.dialog, &app.status, &app.dreaming) {
        (Some(Dialog::Filter(_)), ..) => vec![
            Span::styled("/", theme.accent()),
            Span::raw(visible(&app.filter)),
            Span::styled(" ", Style::new().reversed()),
        ],
        (_, Some((tone, text)), _) => vec![said(text, theme.tone(*tone))],
        (_, _, Some(dreaming)) => {
            let turn = SPINNER[dreaming.started.elapsed().as_millis() as usize / 150 % SPINNER.len()];
            vec![
                Span::styled(format!("{turn} Dreaming "), theme.accent()),
                said(&dreaming.step, Style::new()),
                Span::styled(" · Esc cancels", theme.faint()),
            ]
        }
        _ if !app.filter.is_empty() => {
            vec![said(&format!("Filtered by “{}”. Esc clears it.", app.filter), theme.faint())]
        }
        _ => return Vec::new(),
    };
    let (width, most) = (usize::from(area.width).saturating_sub(2).max(1), usize::from(area.height / 8).max(1));
    let lines = wrap(&spans, width, 0);
    clipped(&lines, most.min(lines.len()), width, None).map(indented).collect()
}

/// When there is no room for all, help and quit are the last to go.
pub fn footer(frame: &mut Frame, area: Rect, app: &mut App) {
    let mut keys = keys::footer(app.mode());
    let length = |keys: &[Hint], gap: usize| keys.iter().map(|hint| hint.width() + gap).sum::<usize>();
    while length(&keys, 1) > usize::from(area.width) && keys.len() > 1 {
        let kept_last = if app.dialog.is_some() { 1 } else { 2 };
        keys.remove(keys.len().saturating_sub(kept_last + 1));
    }
    let gap = if length(&keys, 2) <= usize::from(area.width) + 1 { "  " } else { " " };
    let mut line = Line::raw(" ");
    for hint in keys {
        app.areas.buttons.push((Rect::new(line.width() as u16, area.y, hint.width() as u16, 1), hint.command));
        line.extend([Span::styled(hint.key, app.theme.accent()), Span::raw(format!(" {}{gap}", hint.word))]);
    }
    frame.render_widget(line, area);
}
