//! Keeping reference links whole when a change parts them from their definitions.
//!
//! `[label][id]` leads somewhere only beside its `[id]: target`. If one of the two moves to another file, the link
//! takes the target in, as `[label](target)`, and a definition that has moved alone goes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tidy;
use crate::note::link::rerouted;
use crate::note::text::{self, Span};
use crate::note::{Note, NotePath};
use crate::store::Snapshot;

/// A definition that was in use before the change.
struct Defined<'a> {
    note: &'a Note,
    whole: &'a Span,
}

pub fn rejoin(live: &Snapshot, after: &mut Snapshot) {
    let changed = after.changed_since(live);
    let defined = definitions_in_use(live, &changed);
    if defined.is_empty() {
        return;
    }
    for path in &changed {
        let Some(new) = after.get(path) else { continue };
        let old = live.get(path).map(AsRef::as_ref);
        let mut replacements = inlined(old, new, &defined);
        replacements.extend(tidy::removals(&new.text, strayed_definitions(old, new, &defined)));
        if !replacements.is_empty() {
            after.put(path, text::splice(&new.text, replacements));
        }
    }
}

/// By id. One that two notes define is left out, since a moved link could mean either.
fn definitions_in_use<'a>(live: &'a Snapshot, paths: &[NotePath]) -> FxHashMap<&'a str, Defined<'a>> {
    let mut defined = FxHashMap::default();
    let mut ambiguous = Vec::new();
    for note in paths.iter().filter_map(|path| live.get(path)) {
        let used = note.outline().markup.used_ids();
        for definition in &note.outline().markup.definitions {
            let id = definition.id.as_str();
            if used.contains(id) && defined.insert(id, Defined { note, whole: &definition.whole }).is_some() {
                ambiguous.push(id);
            }
        }
    }
    for id in ambiguous {
        defined.remove(id);
    }
    defined
}

/// The replacements for the references in `new` that the change has left without a definition.
fn inlined(old: Option<&Note>, new: &Note, defined: &FxHashMap<&str, Defined>) -> Vec<(Span, String)> {
    let undefined_before = old.map(undefined_ids).unwrap_or_default();
    let undefined = undefined_ids(new);
    let mut replacements: Vec<(Span, String)> = Vec::new();
    for reference in &new.outline().markup.references {
        let (id, whole) = (reference.id.as_str(), &reference.whole);
        let Some(definition) = defined.get(id) else { continue };
        // The parser offers the `[id]` of a broken `[label][id]` a second time.
        let is_part_of_more = new.text[whole.end..].starts_with(['(', ':'])
            || replacements.last().is_some_and(|(earlier, _)| text::overlap(earlier, whole));
        if !undefined.contains(id) || undefined_before.contains(id) || is_part_of_more {
            continue;
        }
        let written = new.at(whole);
        let label = written.rfind("][").map_or(written, |end| &written[..=end]);
        if let Some((_, target)) = rerouted(definition.note, definition.whole, &new.path).split_once("]:") {
            replacements.push((whole.clone(), format!("{label}({})", text::one_line(target))));
        }
    }
    replacements
}

fn undefined_ids(note: &Note) -> FxHashSet<&str> {
    let markup = &note.outline().markup;
    &markup.used_ids() - &markup.defined_ids()
}

/// The lines of the definitions that have come to `new` without any of their references.
fn strayed_definitions(old: Option<&Note>, new: &Note, defined: &FxHashMap<&str, Defined>) -> Vec<Span> {
    let defined_before = old.map(|old| old.outline().markup.defined_ids()).unwrap_or_default();
    let used = new.outline().markup.used_ids();
    let mut lines = Vec::new();
    for definition in &new.outline().markup.definitions {
        let id = definition.id.as_str();
        if defined.contains_key(id) && !used.contains(id) && !defined_before.contains(id) {
            lines.push(text::whole_lines(&new.text, definition.whole.clone()));
        }
    }
    lines
}
