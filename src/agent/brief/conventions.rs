//! How a store is kept: what its kind asks for, and what its own notes do.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::note::Note;
use crate::rules::Pass;
use crate::store::{KindName, Role};

const MOST_TYPES: usize = 6;

pub fn of(pass: &Pass) -> Vec<String> {
    let notes = pass.notes(&[Role::Note]);
    let mut conventions = vec![of_kind(pass.store.kind).to_owned()];
    conventions.extend(pass.kind.rules(pass.live).map(|rules| format!("{} has the owner's own rules.", rules.path)));
    conventions.extend(usual_header(&notes));
    conventions.extend(types(&notes));
    conventions
}

fn of_kind(kind: KindName) -> &'static str {
    match kind {
        KindName::Memory => {
            "One topic a note. MEMORY.md gives each note a line with a short hook. An agent picks notes by that hook \
             and by `description`, so both must stay true."
        }
        KindName::Wiki => {
            "Each type of page has a folder and a schema. Pages in raw/ and sessions/ are records of their day. The \
             index follows from the pages."
        }
        KindName::Ideas => {
            "Ideas are wishes, so the code cannot make one wrong. To archive one that has been built, move it to done/."
        }
        KindName::Instructions => {
            "People write and share these files, and agents load them in every session. Correct what is false in the \
             fewest words. Leave their headers, their order and their tone alone, and merge or delete no file."
        }
        KindName::Learned => "Docs hold lessons that last. An index that a tool generates follows from their headers.",
    }
}

/// The keys that most notes have.
fn usual_header(notes: &[&Note]) -> Option<String> {
    let fields = notes.iter().filter_map(|note| note.header()).flat_map(|header| &header.fields);
    let keys = fields.filter(|field| field.key != "metadata").map(|field| (field.nested, &field.key)).collect_vec();
    let uses = keys.iter().counts();
    let usual = keys.iter().unique().filter(|key| uses[key] * 2 > notes.len());
    let named = usual.map(|(nested, key)| if *nested { format!("metadata.{key}") } else { key.to_string() }).join(", ");
    if named.is_empty() { None } else { Some(format!("Most notes have a YAML header with: {named}.")) }
}

fn types(notes: &[&Note]) -> Option<String> {
    let uses = notes.iter().filter_map(|note| note.field("type")).counts();
    let commonest = uses.into_iter().sorted_by_key(|(name, times)| (Reverse(*times), *name)).take(MOST_TYPES);
    let named = commonest.map(|(name, times)| format!("{name} ({times})")).join(", ");
    if named.is_empty() { None } else { Some(format!("Types in use: {named}.")) }
}
