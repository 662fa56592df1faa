//! Fitting a lead and its facets into the few lines that a card has.
//!
//! Long facets are cut before any is dropped, and the gravest are dropped last. A topic that has lost some of its
//! facets says how many, as in `+3`.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

use super::shorten;
use crate::review::facets::{Facet, Tone, Topic};
use crate::tui::document::Size;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Spans, indented, limit_height, safe_span, wrap};

/// The column for topics. It holds the longest with a space after it.
const TOPIC_WIDTH: usize = 9;
/// More facets of one topic than this would crowd out the diff. Enter shows all.
const MOST_PER_TOPIC: usize = 6;
/// Evidence is limited to a third of the card, but that limit is never lower than this.
const LOWEST_EVIDENCE_LIMIT: usize = 3;
/// A longer facet is cut, so that it leaves room for the others.
const MOST_LINES_PER_FACET: usize = 3;

/// A facet with its text wrapped.
struct Wrapped {
    topic: Topic,
    tone: Tone,
    lines: Vec<Spans>,
    /// How many of its lines it gets if there is room.
    wanted_height: usize,
}

/// The facets that a card shows, and how many of each topic it does not.
#[derive(Default)]
struct Selection {
    shown: Vec<Wrapped>,
    hidden: HashMap<Topic, usize>,
}

/// As much as fits in `room`. Each line has a margin of one cell on top of that width.
pub fn lines(lead: &str, facets: &[Facet], room: Size, theme: Theme) -> Vec<Line<'static>> {
    let mut selection = first_of_each_topic(facets, room, theme);
    let lead = wrap_lead(lead, room.width);
    // The lead gets half of the card, or all that one line for each facet leaves.
    let lead_limit = (room.height / 2).max(room.height.saturating_sub(selection.shown.len())).max(1);
    let lead_height = lead.len().min(lead_limit);
    let facets_height = room.height.saturating_sub(lead_height);
    while let Some(index) = next_to_drop(&selection.shown, facets_height.max(1)) {
        let dropped = selection.shown.remove(index);
        *selection.hidden.entry(dropped.topic).or_default() += 1;
    }

    let mut lines = limit_height(&lead, lead_height, room.width, None);
    for (index, height) in share_out_lines(&selection.shown, facets_height).into_iter().enumerate() {
        lines.extend(facet_lines(&selection, index, Size { height, ..room }, theme));
    }
    lines.into_iter().map(indented).collect()
}

fn wrap_lead(lead: &str, width: usize) -> Vec<Spans> {
    if lead.is_empty() {
        return Vec::new();
    }
    wrap(&[safe_span(&shorten::paths_in(lead, width), Style::new())], width)
}

/// What is left of a card's width after the column for topics.
fn text_width(card_width: usize) -> usize {
    card_width.saturating_sub(TOPIC_WIDTH).max(1)
}

fn first_of_each_topic(facets: &[Facet], room: Size, theme: Theme) -> Selection {
    let mut selection = Selection::default();
    for same_topic in facets.chunk_by(|a, b| a.topic == b.topic) {
        let topic = same_topic[0].topic;
        let limit = match topic {
            Topic::Evidence => (room.height / 3).clamp(LOWEST_EVIDENCE_LIMIT, MOST_PER_TOPIC),
            _ => MOST_PER_TOPIC,
        };
        selection.hidden.insert(topic, same_topic.len().saturating_sub(limit));
        // A sample from a long list is not worth a second line.
        let most_lines = if same_topic.len() > MOST_PER_TOPIC { 1 } else { MOST_LINES_PER_FACET };
        for facet in same_topic.iter().take(limit) {
            let lines = wrap(&facet_spans(facet, room.width, theme), text_width(room.width));
            let wanted_height = lines.len().min(most_lines);
            selection.shown.push(Wrapped { topic, tone: facet.tone(), lines, wanted_height });
        }
    }
    selection
}

/// A facet's parts, each in its tone. A piece of evidence leads with its place.
fn facet_spans(facet: &Facet, card_width: usize, theme: Theme) -> Spans {
    let mut spans = Vec::new();
    if let Some(place) = &facet.place {
        spans.push(safe_span(&shorten::paths_in(place, card_width), theme.foreground(Color::Cyan)));
        spans.push(Span::raw(" "));
    }
    for (index, (tone, text)) in facet.parts.iter().enumerate() {
        if index > 0 {
            spans.push(Span::raw("  "));
        }
        spans.push(safe_span(&shorten::paths_in(text, card_width), theme.tone(*tone)));
    }
    spans
}

/// How much a facet deserves to stay. The fields are compared in this order, and the least is dropped first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Worth {
    /// How many facets its topic could do without. The topic with the most gives one up first.
    spare_in_topic: Reverse<usize>,
    is_bad: bool,
    is_evidence: bool,
    is_caution: bool,
    is_loss: bool,
}

impl Worth {
    fn of(facet: &Wrapped, count_in_topic: usize) -> Self {
        // A topic needs its first facet. The first about lost facts only counts them, so that topic needs two.
        let needed = if facet.topic == Topic::Lost { 2 } else { 1 };
        Self {
            spare_in_topic: Reverse(count_in_topic.saturating_sub(needed)),
            is_bad: facet.tone == Tone::Bad,
            is_evidence: facet.topic == Topic::Evidence,
            is_caution: facet.tone == Tone::Caution,
            is_loss: facet.topic == Topic::Lost,
        }
    }

    fn is_spare_evidence(self) -> bool {
        self.is_evidence && self.spare_in_topic.0 > 0
    }
}

/// A facet is dropped when there is not even a line for each. Spare evidence also gives way to the whole of a warning.
fn next_to_drop(shown: &[Wrapped], height: usize) -> Option<usize> {
    let counts = shown.iter().map(|facet| facet.topic).counts();
    let worths = shown.iter().map(|facet| Worth::of(facet, counts[&facet.topic]));
    // Of facets that are worth the same, the last is dropped.
    let (index, least) = worths.enumerate().rev().min_by_key(|(_, worth)| *worth)?;
    let lacks_a_line_for_each = shown.len() > height;
    let would_cut_a_warning = shown.iter().map(height_with_whole_warnings).sum::<usize>() > height;
    if lacks_a_line_for_each || (would_cut_a_warning && least.is_spare_evidence()) { Some(index) } else { None }
}

fn height_with_whole_warnings(facet: &Wrapped) -> usize {
    if facet.tone == Tone::Caution { facet.wanted_height } else { 1 }
}

/// The height of each facet: one line, and of what is left over as much as it wants, the gravest first.
fn share_out_lines(shown: &[Wrapped], height: usize) -> Vec<usize> {
    let mut heights = vec![1; shown.len()];
    let mut left_over = height.saturating_sub(shown.len());
    for (index, facet) in shown.iter().enumerate().sorted_by_key(|(_, facet)| Reverse(facet.tone)) {
        let extra = (facet.wanted_height - 1).min(left_over);
        heights[index] += extra;
        left_over -= extra;
    }
    heights
}

/// The lines of one shown facet. The first of a topic names it, and the last says how many are hidden.
fn facet_lines(selection: &Selection, index: usize, room: Size, theme: Theme) -> Vec<Spans> {
    let facet = &selection.shown[index];
    let opens_topic = index == 0 || selection.shown[index - 1].topic != facet.topic;
    let closes_topic = selection.shown.get(index + 1).is_none_or(|next| next.topic != facet.topic);
    let hidden = selection.hidden.get(&facet.topic).copied().unwrap_or(0);
    let mut suffix = None;
    if closes_topic && hidden > 0 {
        suffix = Some(Span::styled(format!(" +{hidden}"), theme.faint()));
    }
    let mut lines = limit_height(&facet.lines, room.height, text_width(room.width), suffix);
    for (line_index, spans) in lines.iter_mut().enumerate() {
        let label = if opens_topic && line_index == 0 { facet.topic.to_string() } else { String::new() };
        spans.insert(0, Span::styled(format!("{label:TOPIC_WIDTH$}"), theme.faint()));
    }
    lines
}
