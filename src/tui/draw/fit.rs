//! Fitting a lead and its facets into the few lines that a card has.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

use crate::analysis::secret;
use crate::review::facets::{Facet, Tone, Topic};
use crate::tui::theme::Theme;
use crate::tui::wrap::{clipped, indented, said, wrap};

const TOPIC_WIDTH: usize = 9;
/// More lines of evidence or loss than this would crowd out the diff. Enter shows all.
const MOST_ALIKE: usize = 6;
const MOST_LINES_EACH: usize = 3;
/// Below this width, long paths lose their heads.
const ROOM_FOR_PATHS: usize = 72;
const LONG_PATH: usize = 28;
/// A longer file name loses its middle.
const LONG_NAME: usize = 44;

type Spans = Vec<Span<'static>>;

/// A facet with its text wrapped.
struct Wrapped {
    topic: Topic,
    tone: Tone,
    lines: Vec<Spans>,
    /// A sample from a long list is not worth a second line.
    most_lines: usize,
}

/// As much as fits. Long lines are cut before any is dropped, and evidence and lost facts keep their first.
pub fn fitted(lead: &str, facets: &[Facet], width: usize, height: usize, theme: Theme) -> Vec<Line<'static>> {
    let text_width = width.saturating_sub(TOPIC_WIDTH).max(1);
    let (mut shown, mut hidden) = (Vec::new(), HashMap::new());
    for alike in facets.chunk_by(|a, b| a.topic == b.topic) {
        let most = if alike[0].topic == Topic::Evidence { (height / 3).clamp(3, MOST_ALIKE) } else { MOST_ALIKE };
        hidden.insert(alike[0].topic, alike.len().saturating_sub(most));
        shown.extend(alike.iter().take(most).map(|facet| Wrapped {
            topic: facet.topic,
            tone: facet.tone(),
            most_lines: if alike.len() > MOST_ALIKE { 1 } else { MOST_LINES_EACH },
            lines: wrap(&coloured(facet, width, theme), text_width, 0),
        }));
    }
    let lead =
        if lead.is_empty() { Vec::new() } else { wrap(&[said(&shortened(lead, width), Style::new())], width, 0) };
    let lead_height = lead.len().min((height / 2).max(height.saturating_sub(shown.len())).max(1));
    let room = height.saturating_sub(lead_height);
    while let Some(at) = next_to_drop(&shown, room.max(1)) {
        *hidden.entry(shown.remove(at).topic).or_default() += 1;
    }

    let mut lines = clipped(&lead, lead_height, width, None).map(indented).collect_vec();
    for (at, (facet, most)) in shown.iter().zip(heights(&shown, room)).enumerate() {
        let is_first = at == 0 || shown[at - 1].topic != facet.topic;
        let is_last = shown.get(at + 1).is_none_or(|next| next.topic != facet.topic);
        let more = hidden.get(&facet.topic).filter(|more| is_last && **more > 0);
        let more = more.map(|more| Span::styled(format!(" +{more}"), theme.faint()));
        lines.extend(clipped(&facet.lines, most, text_width, more).enumerate().map(|(nth, spans)| {
            let topic = if is_first && nth == 0 { facet.topic.to_string() } else { String::new() };
            indented([vec![Span::styled(format!("{topic:TOPIC_WIDTH$}"), theme.faint())], spans].concat())
        }));
    }
    lines
}

/// A piece of evidence leads with its place.
fn coloured(facet: &Facet, width: usize, theme: Theme) -> Spans {
    let place =
        facet.place.iter().flat_map(|place| [said(&shortened(place, width), theme.fg(Color::Cyan)), Span::raw(" ")]);
    let parts =
        facet.parts.iter().flat_map(|(tone, text)| [Span::raw("  "), said(&shortened(text, width), theme.tone(*tone))]);
    place.chain(parts.skip(1)).collect()
}

/// The end of a path says most, and would be the part to be cut.
fn shortened(text: &str, width: usize) -> String {
    let short = |word: &str| match word.rmatch_indices('/').nth(1) {
        Some((at, _)) if width < ROOM_FOR_PATHS && word.len() > LONG_PATH && !word.contains("://") => {
            let start = word.len() - word.trim_start_matches(['`', '(', '“']).len();
            format!("{}…{}", &word[..start], &word[at..])
        }
        None if width < ROOM_FOR_PATHS && word.len() > LONG_NAME && word.is_ascii() => {
            format!("{}…{}", &word[..LONG_PATH], &word[word.len() - 6..])
        }
        _ => word.to_owned(),
    };
    let text = secret::mask(text);
    // Two paths may differ only in their heads.
    let bare = |word: String| word.trim_end_matches([',', '.']).to_owned();
    let distinct = |spell: &dyn Fn(&str) -> String| text.split(' ').map(spell).map(bare).unique().count();
    if distinct(&short) < distinct(&str::to_owned) { text.into_owned() } else { text.split(' ').map(short).join(" ") }
}

/// Further evidence gives way to the whole of a warning. Otherwise a facet goes only when it has no line at all.
fn next_to_drop(shown: &[Wrapped], room: usize) -> Option<usize> {
    let counts = shown.iter().map(|facet| facet.topic).counts();
    let spare = |facet: &Wrapped| counts[&facet.topic].saturating_sub(1 + usize::from(facet.topic == Topic::Lost));
    let worth = |(_, facet): &(usize, &Wrapped)| {
        let Wrapped { topic, tone, .. } = facet;
        (
            Reverse(spare(facet)),
            *tone == Tone::Bad,
            *topic == Topic::Evidence,
            *tone == Tone::Caution,
            *topic == Topic::Lost,
        )
    };
    let (at, least) = shown.iter().enumerate().rev().min_by_key(worth)?;
    let wanted =
        |facet: &Wrapped| if facet.tone == Tone::Caution { facet.lines.len().min(facet.most_lines) } else { 1 };
    let is_crowded = shown.iter().map(wanted).sum::<usize>() > room;
    (shown.len() > room || (is_crowded && least.topic == Topic::Evidence && spare(least) > 0)).then_some(at)
}

/// A line for each, and what is left over for the gravest first.
fn heights(shown: &[Wrapped], room: usize) -> Vec<usize> {
    let (mut heights, mut spare) = (vec![1; shown.len()], room.saturating_sub(shown.len()));
    for at in (0..shown.len()).sorted_by_key(|at| Reverse(shown[*at].tone)) {
        let more = (shown[at].lines.len().min(shown[at].most_lines) - 1).min(spare);
        (heights[at], spare) = (1 + more, spare - more);
    }
    heights
}
