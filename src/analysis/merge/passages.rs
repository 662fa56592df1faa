//! Carrying the new passages of a loser over into the survivor.
//!
//! Text is carried over as it was written, block by block, and stays under the heading that it had. Only sentences
//! that the survivor already has are cut out, so tables and code stay whole.

use itertools::Itertools;

use super::matching::best_matches;
use crate::note::Note;
use crate::note::fact::Form;
use crate::note::link::rerouted;
use crate::note::outline::{Heading, list_marker};
use crate::note::text::{self, Span};

/// The text of `survivor` with the `new_facts` of `loser`.
pub fn add(survivor: &Note, loser: &Note, new_facts: &[Span]) -> String {
    let mut insertions = Vec::new();
    let mut to_append = Vec::new();
    for section in blocks_of(loser).chunk_by(|a, b| are_in_one_section(loser, a, b)) {
        let has_news = |block: &&Span| {
            new_facts.iter().any(|fact| text::overlap(fact, block)) || ends_in_lead_to_new(loser, block, new_facts)
        };
        let new_blocks = section.iter().filter(has_news);
        let passage = new_blocks.map(|block| text_to_carry(loser, block, new_facts, survivor)).join("\n");
        if passage.is_empty() {
            continue;
        }
        let heading = loser.outline().section_at(section[0].start);
        let place = match heading {
            Some(heading) => survivor.outline().section(&heading.title).map(|same| end_of_own_text(survivor, same)),
            None => place_for_unheaded(survivor, loser),
        };
        match (place, heading) {
            (Some(place), _) => insertions.push(insertion(survivor, place, &passage)),
            (None, Some(heading)) => to_append.push(format!("{}\n\n{passage}", loser.at(&heading.span).trim())),
            (None, None) if survivor.body().trim().is_empty() => to_append.push(passage),
            (None, None) => insertions.push(insertion(survivor, survivor.text.len(), &passage)),
        }
    }
    let mut merged = text::splice(&survivor.text, insertions);
    for passage in to_append {
        merged = text::append_paragraph(&merged, &passage);
    }
    merged
}

/// Paragraphs, lists, tables and code blocks, as whole lines. Headings are in none.
fn blocks_of(note: &Note) -> Vec<Span> {
    let mut blocks: Vec<Span> = Vec::new();
    for (in_body, line) in text::lines(note.body()) {
        let span = note.body_start() + in_body.start..note.body_start() + in_body.end;
        let is_gap = line.trim().is_empty() && note.outline().code_block_at(span.start).is_none();
        if is_gap || note.outline().heading_at(span.start).is_some() {
            continue;
        }
        match blocks.last_mut() {
            Some(block) if block.end == span.start => block.end = span.end,
            _ => blocks.push(span),
        }
    }
    blocks
}

fn are_in_one_section(note: &Note, a: &Span, b: &Span) -> bool {
    let heading_of_a = note.outline().section_at(a.start).map(|heading| heading.span.start);
    let heading_of_b = note.outline().section_at(b.start).map(|heading| heading.span.start);
    heading_of_a == heading_of_b
}

/// A block without the sentences that the survivor already has, and without the lines that this leaves empty.
fn text_to_carry(loser: &Note, block: &Span, new_facts: &[Span], survivor: &Note) -> String {
    let rest = without_known_sentences(loser, block, new_facts, survivor);
    let has_code = loser.outline().code_blocks.iter().any(|code| text::overlap(&code.span, block));
    let lines = rest.lines().filter(|line| has_code || !is_blank_or_bare_marker(line));
    lines.map(|line| format!("{}\n", line.trim_end())).collect()
}

/// The links in what remains are spelled as they must be from the survivor's folder.
fn without_known_sentences(loser: &Note, block: &Span, new_facts: &[Span], survivor: &Note) -> String {
    let mut rest = String::new();
    let mut from = block.start;
    for fact in loser.facts().iter().filter(|fact| text::overlap(&fact.span, block)) {
        let is_new = new_facts.iter().any(|new| text::overlap(new, &fact.span));
        if fact.form != Form::Sentence || is_new || leads_to_new(loser, &fact.span, new_facts) {
            continue;
        }
        let before_sentence = from..fact.span.start.max(from);
        rest += &rerouted(loser, &before_sentence, &survivor.path);
        let after_sentence = loser.text[fact.span.end..].trim_start_matches(' ');
        from = loser.text.len() - after_sentence.len();
    }
    rest + &rerouted(loser, &(from.min(block.end)..block.end), &survivor.path)
}

/// Whether a sentence is a lead-in, or opens a list item, that goes on with something new, which would make no sense without it.
fn leads_to_new(loser: &Note, sentence: &Span, new_facts: &[Span]) -> bool {
    let line = text::whole_lines(&loser.text, sentence.clone());
    let opens_item = list_marker(loser.at(&line)).is_some_and(|marker| line.start + marker == sentence.start);
    let indent = text::indent_len(loser.at(&line));
    let nested = loser.text[line.end..].split_inclusive('\n').take_while(|next| text::indent_len(next) > indent + 1);
    let item = line.start..line.end + nested.map(str::len).sum::<usize>();
    let is_lead_in = text::is_lead_in(loser.at(sentence));
    let after = sentence.end..loser.text[line.end..].find("\n\n").map_or(loser.text.len(), |gap| line.end + gap);
    let led_to = if is_lead_in { after } else { item };
    (opens_item || is_lead_in) && new_facts.iter().any(|fact| text::overlap(fact, &led_to))
}

fn ends_in_lead_to_new(loser: &Note, block: &Span, new_facts: &[Span]) -> bool {
    let last = loser.facts().iter().rfind(|fact| text::overlap(&fact.span, block));
    last.is_some_and(|fact| fact.form == Form::Sentence && leads_to_new(loser, &fact.span, new_facts))
}

fn is_blank_or_bare_marker(line: &str) -> bool {
    if line.trim().is_empty() {
        return true;
    }
    // A list marker is only recognised with a space after it.
    list_marker(&format!("{line} ")).is_some_and(|marker_length| marker_length >= line.trim_end().len())
}

/// Where the text of `loser` that has no heading belongs: in the section of `survivor` that comes closest to it, or
/// else ahead of the first section. `None` if the survivor has no sections.
fn place_for_unheaded(survivor: &Note, loser: &Note) -> Option<usize> {
    let first_section = survivor.outline().headings.iter().find(|heading| heading.level > 1)?;
    let unheaded = loser.facts().iter().filter(|fact| loser.outline().section_at(fact.span.start).is_none());
    if let Some(best) = best_matches(unheaded, survivor).first()
        && let Some(section) = survivor.outline().section_at(best.closest.span.start)
    {
        return Some(end_of_own_text(survivor, section));
    }
    Some(first_section.span.start)
}

/// Where a section's own text ends, ahead of its subsections.
fn end_of_own_text(note: &Note, section: &Heading) -> usize {
    match note.outline().headings.iter().find(|heading| heading.span.start >= section.span.end) {
        Some(next) => next.span.start,
        None => note.text.len(),
    }
}

/// Where the text ahead of `place` ends. Link definitions stay below what is added.
fn end_of_prose(note: &Note, place: usize) -> usize {
    let text = note.text[..place].trim_end();
    let Some((above, last_block)) = text.rsplit_once("\n\n") else { return text.len() };
    let is_definitions = last_block.lines().all(|line| line.starts_with('[') && line.contains("]: "));
    if is_definitions && above.len() > note.body_start() { above.trim_end().len() } else { text.len() }
}

/// The splice that makes `passage` a paragraph of its own, or more items of a list, after the last text ahead of `place`.
fn insertion(survivor: &Note, place: usize, passage: &str) -> (Span, String) {
    let offset = end_of_prose(survivor, place);
    let last_line = survivor.text[..offset].lines().next_back().unwrap_or_default();
    let continues_list = last_line.starts_with("- ") && passage.starts_with("- ");
    let paragraph = format!("{}{}", if continues_list { "\n" } else { "\n\n" }, passage.trim_end());
    (offset..offset, text::with_line_ends_of(&survivor.text, &paragraph))
}
