//! The card of a waiting proposal: why, on what evidence, and at what cost.

use ratatui::text::Span;

use super::parts::{Card, plain_facet, title};
use crate::dream::{Amendment, Confidence, Origin, Proposal};
use crate::review::facets::{Detail, Facet, Tone, Topic};
use crate::review::{Item, facets};
use crate::tui::app::App;
use crate::tui::draw::list::action_style;
use crate::tui::wrap::Spans;

/// From this many it pays to decide alike proposals together.
const MANY_ALIKE: usize = 4;

pub fn card(app: &App, item: &Item) -> Card {
    let proposal = item.proposal();
    let amendment = app.amendment(item);
    Card {
        title: title_of(app, item, &amendment),
        facets: facets_of(app, item, &amendment),
        lead: amendment.rationale.unwrap_or_else(|| proposal.rationale.clone()),
        hint: hint(app, proposal),
    }
}

fn title_of(app: &App, item: &Item, amendment: &Amendment) -> Spans {
    let proposal = item.proposal();
    let confidence = match proposal.confidence {
        Confidence::Med => "medium".to_owned(),
        other => other.to_string(),
    };
    let is_own = proposal.origin == Origin::Own;
    let mut parts = vec![if is_own { "your own".into() } else { format!("{confidence} confidence") }];
    if let Some(class) = proposal.class {
        parts.push(class.to_string());
    }
    if let Some(author) = &proposal.author {
        parts.push(format!("by {author}"));
    }
    if amendment.is_partial() {
        parts.push("in part".into());
    } else if !amendment.is_empty() && !is_own {
        parts.push("amended".into());
    }
    // Without the list, nothing else says which store this is.
    if app.click_areas.list.is_empty() {
        parts.push(item.loaded.open.store.title());
    }
    let action = amendment.outcome(proposal);
    title(Span::styled(action.to_string(), action_style(action, app.theme).bold()), &parts)
}

fn facets_of(app: &App, item: &Item, amendment: &Amendment) -> Vec<Facet> {
    let mut facets = match &app.shown.preview {
        Some(preview) => facets(item, preview, Detail::Brief),
        None => Vec::new(),
    };
    if item.needs_choice(amendment) {
        let how = if item.proposal().has_sides() { "the side that is right" } else { "a fix, or Ctrl-e to edit" };
        facets.push(
            Topic::Other("Choose").says(Tone::Caution, format!("press e, then Tab to {how}; or f to ask Claude")),
        );
    } else if app.shown.changes().is_some_and(Vec::is_empty) {
        facets.push(plain_facet("Effect", "accepting changes no note; e offers other actions, and the editor"));
    }
    facets
}

fn hint(app: &App, proposal: &Proposal) -> String {
    let mut hints = Vec::new();
    let alike = app.inbox.items.iter().filter(|other| are_alike(other.proposal(), proposal)).count();
    if alike >= MANY_ALIKE && app.filter.is_empty() {
        hints.push(format!("* {alike} alike"));
    }
    if proposal.members.len() > 1 {
        hints.push("m members".into());
    }
    if !proposal.evidence.is_empty() {
        hints.push("o evidence".into());
    }
    hints.push("Enter details".into());
    hints.join(" · ")
}

fn are_alike(a: &Proposal, b: &Proposal) -> bool {
    a.origin == b.origin && a.action == b.action
}
