//! What would be lost, as facets: the gravest first, and a note that goes whole in one line.

use super::facet::{Facet, Tone, Topic};
use crate::analysis::loss::{Correction, Loss, Lost, Weight};
use crate::dream::{Action, Proposal};
use crate::note::NotePath;
use crate::note::text::count;
use crate::review::Preview;

pub fn facets(proposal: &Proposal, preview: &Preview) -> Vec<Facet> {
    let (corrected, dropped) = preview.corrected_and_dropped(proposal);
    let mut facets: Vec<_> = corrected.into_iter().map(|lost| Topic::Corrects.says(Tone::Plain, line(lost))).collect();
    if !dropped.is_empty() {
        facets.extend(of_dropped(&preview.loss, dropped, "would have no home"));
    } else if facets.is_empty() {
        facets.push(Topic::Lost.says(Tone::Good, nothing_lost(preview)));
    } else {
        facets.push(Topic::Lost.says(Tone::Good, "nothing but what it corrects"));
    }
    facets
}

/// For a change that has been made already.
pub fn of_change(loss: &Loss) -> Vec<Facet> {
    if loss.lost.is_empty() {
        return vec![Topic::Lost.says(Tone::Good, "nothing")];
    }
    of_dropped(loss, loss.lost.iter().collect(), "that the store no longer says")
}

fn of_dropped(loss: &Loss, dropped: Vec<&Lost>, plight: &str) -> Vec<Facet> {
    let mut lines = vec![format!("{} {plight}, marked ! in the diff", count(dropped.len(), "fact"))];
    let (grave, plain): (Vec<_>, Vec<_>) = dropped.into_iter().partition(|lost| lost.weight < Weight::Fact);
    lines.extend(grave.into_iter().map(line));
    lines.extend(loss.whole_notes.iter().map(|path| whole_note(loss, path)));
    lines.extend(plain.into_iter().filter(|lost| !loss.whole_notes.contains(&lost.path)).map(line));
    lines.into_iter().map(|text| Topic::Lost.says(Tone::Bad, text)).collect()
}

fn nothing_lost(preview: &Preview) -> String {
    let moves_text = preview.action.is_destructive() || preview.action == Action::Extract;
    let moved = preview.loss.displaced;
    if moves_text && moved > 1 { format!("nothing: all {moved} facts that move have a home") } else { "nothing".into() }
}

fn whole_note(loss: &Loss, path: &NotePath) -> String {
    let body = loss.lost.iter().filter(|lost| lost.path == *path && lost.is_body());
    let opening = body.min_by_key(|lost| lost.line).map_or("", |lost| &lost.text);
    format!("the whole of {path}: {opening}")
}

fn line(lost: &Lost) -> String {
    let lead = match &lost.correction {
        Some(Correction { was, now }) if was.is_empty() => format!("now with “{now}”: "),
        Some(Correction { was, now }) if now.is_empty() => format!("now without “{was}”: "),
        Some(Correction { was, now }) => format!("was “{was}”, now “{now}”: "),
        None if lost.weight < Weight::Fact => format!("{}: ", lost.weight),
        None => String::new(),
    };
    format!("{lead}{} ({}:{})", lost.text, lost.path, lost.line)
}
