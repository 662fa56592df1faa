//! How the headers of a memory store are written.
//!
//! Stores differ in this. A header that we write follows the majority of its store, so that it looks like the others.

use itertools::Itertools;

use crate::note::header::{Field, Placement, with_field};
use crate::note::{Note, NotePath, plain};

/// A type that this many notes have is a convention, however large the store.
const USES_IN_ANY_STORE: usize = 10;
/// A type that fewer notes have than this may be a slip, however small the store.
const FEWEST_USES: usize = 3;
/// Between those two bounds, a type is a convention if it has this share of all the notes that have a type.
const LEAST_PERCENT_OF_USES: usize = 10;

/// How most of a store's headers are written.
pub struct Dialect {
    pub type_placement: Placement,
    /// `name` is written like a file name, and not like a title.
    slug_names: bool,
    /// The types that this store uses widely, whether or not Claude Code knows them.
    pub own_types: Vec<String>,
}

impl Dialect {
    pub fn of(notes: &[&Note]) -> Self {
        let types = notes.iter().filter_map(|note| note.header()?.field("type")).collect_vec();
        let nested_types = types.iter().filter(|field| field.nested).count();
        let names = notes.iter().filter_map(|note| note.field("name")).collect_vec();
        let slug_names = names.iter().filter(|name| !name.contains(' ')).count();
        Self {
            type_placement: if is_at_least_half(nested_types, types.len()) {
                Placement::UnderMetadata
            } else {
                Placement::Top
            },
            slug_names: is_at_least_half(slug_names, names.len()),
            own_types: widely_used(&types),
        }
    }

    /// The `name` for the header of the note at `path`.
    pub fn name(&self, path: &NotePath, title: Option<&str>) -> String {
        match title {
            Some(title) if !self.slug_names => plain(title),
            _ => path.stem().to_owned(),
        }
    }

    /// A header and a title, ready for a body. `kind` is the header's `type`.
    pub fn new_note(&self, path: &NotePath, title: &str, description: &str, kind: &str) -> String {
        let text = format!("# {title}\n\n");
        let text = with_field(&text, "name", &self.name(path, Some(title)), Placement::Top);
        let text = with_field(&text, "description", description, Placement::Top);
        with_field(&text, "type", kind, self.type_placement)
    }
}

fn is_at_least_half(part: usize, whole: usize) -> bool {
    part * 2 >= whole
}

fn widely_used(types: &[&Field]) -> Vec<String> {
    let uses_by_type = types.iter().map(|field| &field.value).filter(|value| !value.is_empty()).counts();
    let mut widely_used = Vec::new();
    for (name, uses) in uses_by_type {
        let has_fair_share = uses >= FEWEST_USES && uses * 100 >= types.len() * LEAST_PERCENT_OF_USES;
        if uses >= USES_IN_ANY_STORE || has_fair_share {
            widely_used.push(name.clone());
        }
    }
    widely_used
}
