//! What takes the place of the card and the diff when there is no row to show.
//!
//! The screen is never just blank: it says why there is nothing, and what to do next.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::Paragraph;

use super::pane::{Captions, Pane};
use crate::note::text::count;
use crate::review::{LoadedStore, NO_STORE};
use crate::tui::app::App;
use crate::tui::command::Mode;
use crate::tui::study::Look;
use crate::tui::wrap::{indented, safe_span, wrap};

/// The end of a walk gives this many examples of what is still wrong.
const MOST_FINDINGS_NAMED: usize = 3;

struct Notice {
    title: &'static str,
    paragraphs: Vec<String>,
}

impl Notice {
    fn brief(title: &'static str, paragraph: &str) -> Self {
        Self { title, paragraphs: vec![paragraph.to_owned()] }
    }
}

pub fn draw(frame: &mut Frame, area: Rect, app: &App, pane: Pane) {
    let notice = why_empty(app);
    let title = [Span::styled(notice.title, Style::new().bold())];
    let inner = pane.draw_border(frame, area, Captions { title: &title, ..Captions::default() });
    let between_margins = usize::from(inner.width).saturating_sub(2).max(1);
    let mut lines = Vec::new();
    for paragraph in &notice.paragraphs {
        if !pane.is_compact {
            lines.push(Vec::new());
        }
        lines.extend(wrap(&[safe_span(paragraph, Style::new())], between_margins));
    }
    frame.render_widget(Paragraph::new(lines.into_iter().map(indented).collect_vec()), inner);
}

fn why_empty(app: &App) -> Notice {
    if app.inbox.stores.is_empty() {
        Notice::brief("No store", NO_STORE)
    } else if app.view == Mode::Walk && app.running_dream.is_some() {
        Notice::brief("Dreaming", "Proposals appear here when the dream is done.")
    } else if app.view == Mode::Notes && app.browsing.only_faulty && !is_checked(app) {
        Notice::brief("Checking", "The notes that have findings appear here.")
    } else if app.view == Mode::Notes && !app.filter.is_empty() {
        Notice::brief("No match", "No note holds those words in that order. Esc shows all.")
    } else if !app.filter.is_empty() {
        Notice::brief("No match", "Nothing more matches the filter. Esc clears it.")
    } else if app.view == Mode::Ledger {
        Notice::brief("Ledger", "Nothing has been decided yet. Press 1 for the walk.")
    } else if app.view == Mode::Changes {
        no_changes(app)
    } else if app.browsing.only_faulty {
        Notice::brief("No findings", "No note has a finding. Esc shows all.")
    } else if app.view == Mode::Notes {
        Notice::brief("No notes", "These stores hold no note yet.")
    } else {
        nothing_waiting(app)
    }
}

fn is_checked(app: &App) -> bool {
    app.inbox.stores.iter().all(|loaded| app.health_of(loaded).is_some())
}

fn no_changes(app: &App) -> Notice {
    let failure = |(loaded, look): (&LoadedStore, &Look)| {
        look.changed
            .as_ref()
            .err()
            .map(|why| format!("What changed in {} cannot be told: {why}", loaded.open.store.title()))
    };
    let mut paragraphs = app.looks().filter_map(failure).collect_vec();
    if paragraphs.is_empty() {
        paragraphs.push("You have seen every note as it is now.".into());
        paragraphs.push("Whatever an agent adds, edits, moves or deletes from here on waits in this view.".into());
    }
    if !app.inbox.items.is_empty() {
        paragraphs.push(format!("Press 1 for the {} in the walk.", count(app.inbox.items.len(), "proposal")));
    }
    Notice { title: "No changes", paragraphs }
}

fn nothing_waiting(app: &App) -> Notice {
    let mut paragraphs = app.tally();
    let mut title = if paragraphs.is_empty() { "Nothing is waiting" } else { "The walk is done" };
    if !app.inbox.problems.is_empty() {
        title = "Not all could be loaded";
        paragraphs.push("More may be waiting than is shown. Press p to see what could not be loaded.".into());
    }
    if app.changed() > 0 {
        paragraphs.push(format!("{} changed since you last looked. Press 4 to see how.", count(app.changed(), "note")));
    }
    let held_back: usize = app.inbox.stores.iter().map(|loaded| loaded.held_back).sum();
    if held_back > 0 {
        paragraphs.push(format!("The last dream held back {held_back} more. Press d for those."));
    } else if paragraphs.is_empty() && app.looks().all(|(_, look)| look.last_dream.is_none()) {
        let stores = app.inbox.stores.iter().map(|loaded| loaded.open.store.title()).join(", ");
        paragraphs.push(format!("Press d to dream over {stores}. No note changes until you accept."));
    }
    paragraphs.extend(what_is_still_wrong(app));
    Notice { title, paragraphs }
}

fn what_is_still_wrong(app: &App) -> Vec<String> {
    if !is_checked(app) {
        return vec!["Checking what is still wrong…".into()];
    }
    let healths = app.inbox.stores.iter().filter_map(|loaded| Some((loaded, app.health_of(loaded)?)));
    let faulty = healths.filter(|(_, health)| !health.is_clean()).collect_vec();
    if faulty.is_empty() {
        return vec!["No rule finds a fault. Press D to have Claude Code check the notes against the code.".into()];
    }
    let mut tallies =
        faulty.iter().map(|(loaded, health)| format!("{} in {}", health.tally, loaded.open.store.title()));
    let mut paragraphs = vec![
        format!("Still wrong: {}.", tallies.join("; ")),
        "Press ! to see each in its note and fix it there, or D to have Claude Code propose the fixes.".into(),
    ];
    let gravest = faulty.iter().map(|(_, health)| &health.findings).kmerge_by(|a, b| a.severity < b.severity);
    paragraphs
        .extend(gravest.take(MOST_FINDINGS_NAMED).map(|finding| format!("• {}: {}", finding.path, finding.claim())));
    paragraphs
}
