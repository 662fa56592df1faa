//! What stands above a sentence, and can turn it round: "Allowed" or "Forbidden", "Never do these:".

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::wording::Wording;
use crate::analysis::conflict::Passage;
use crate::note::Note;
use crate::note::fact::{Fact, Form};
use crate::note::outline::list_marker;
use crate::note::text;
use crate::words::statements::COUNTER_EXAMPLES;

#[derive(Clone, Copy, Default)]
pub struct Setting<'a> {
    title: Option<Passage<'a>>,
    heading: Option<Passage<'a>>,
    /// The sentence that ends in a colon and leads up to it, or to its list.
    lead_in: Option<Passage<'a>>,
}

/// What one of two notes has above most of their common text, if the other has something else there.
pub fn other_setting<'a>(in_a: &[(Wording, Setting<'a>)], in_b: &[(Wording, Setting<'a>)]) -> Option<Passage<'a>> {
    let differing = in_both(in_a, in_b).filter_map(|(of_a, of_b)| difference(of_a, of_b)).collect_vec();
    if differing.len() * 2 >= in_a.len().min(in_b.len()) { differing.first().copied() } else { None }
}

/// Whether all that both notes say stands under the same words in both. A title that only one has is no difference.
pub fn have_same_settings(a: &Note, b: &Note) -> bool {
    in_both(&settings(a), &settings(b)).all(|(of_a, of_b)| {
        let same_title = of_a.title.is_none() || of_b.title.is_none() || words(of_a.title) == words(of_b.title);
        same_title && words(of_a.heading) == words(of_b.heading) && words(of_a.lead_in) == words(of_b.lead_in)
    })
}

fn in_both<'a>(
    in_a: &[(Wording, Setting<'a>)],
    in_b: &[(Wording, Setting<'a>)],
) -> impl Iterator<Item = (Setting<'a>, Setting<'a>)> {
    let by_wording: FxHashMap<_, _> = in_b.iter().map(|(wording, setting)| (wording, *setting)).collect();
    let last_of_each = in_a.iter().rev().unique_by(|(wording, _)| wording);
    last_of_each.filter_map(move |(wording, of_a)| Some((*of_a, *by_wording.get(wording)?)))
}

fn difference<'a>(a: Setting<'a>, b: Setting<'a>) -> Option<Passage<'a>> {
    if words(a.lead_in) != words(b.lead_in) {
        return a.lead_in.or(b.lead_in);
    }
    if a.heading.is_some() && b.heading.is_some() && words(a.heading) != words(b.heading) {
        return a.heading;
    }
    // Titles differ, and one note has sections while the other has none, for many harmless reasons.
    match (warning(a), warning(b)) {
        (Some(warning), None) | (None, Some(warning)) => Some(warning),
        _ => None,
    }
}

/// The heading that says that what follows is not to be done, or a title that says nothing but that.
fn warning(setting: Setting) -> Option<Passage> {
    let warns = |above: &Passage| !above.fact.negated().is_empty() || COUNTER_EXAMPLES.is_match(above.text());
    setting.heading.filter(warns).or(setting.title.filter(|title| title.fact.size() <= 1 && warns(title)))
}

fn words(passage: Option<Passage>) -> Option<Wording> {
    passage.map(|passage| Wording::of(passage.text()).without_articles())
}

/// Each fact of the body with its setting.
pub fn settings(note: &Note) -> Vec<(Wording, Setting<'_>)> {
    let mut settings = Vec::new();
    let mut setting = Setting::default();
    let mut follows_lead_in = false;
    for fact in note.facts() {
        let passage = Some(Passage { note, fact });
        if fact.form == Form::Heading {
            let is_title = note.outline().section_at(fact.span.start).is_none();
            setting = if is_title {
                Setting { title: passage, heading: None, lead_in: None }
            } else {
                Setting { title: setting.title, heading: passage, lead_in: None }
            };
        } else if fact.form == Form::Sentence && text::is_lead_in(note.at(&fact.span)) {
            setting.lead_in = passage;
            follows_lead_in = true;
        } else if fact.is_body() {
            if !follows_lead_in && is_in_plain_paragraph(note, fact) {
                setting.lead_in = None;
            }
            follows_lead_in = false;
            settings.push((Wording::of_fact(note, fact), setting));
        }
    }
    settings
}

fn is_in_plain_paragraph(note: &Note, fact: &Fact) -> bool {
    let lines = note.at(&text::whole_lines(&note.text, fact.span.clone()));
    fact.form == Form::Sentence && list_marker(lines).is_none() && text::indent_len(lines) == 0
}
