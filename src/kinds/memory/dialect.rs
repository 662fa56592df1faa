//! How the headers of a memory store are written.

use itertools::Itertools;

use crate::note::header::with_field;
use crate::note::{Note, NotePath, plain};

/// How most of a store's headers are written.
pub struct Dialect {
    /// `type` goes under `metadata`.
    pub nested: bool,
    slug_names: bool,
    /// Types beyond the four that are in wide use.
    pub own_types: Vec<String>,
}

impl Dialect {
    pub fn of(notes: &[&Note]) -> Self {
        let types = notes.iter().filter_map(|note| note.header()?.field("type")).collect_vec();
        let names = notes.iter().filter_map(|note| note.field("name")).collect_vec();
        let is_wide = |uses: usize| uses >= 10 || (uses >= 3 && uses * 10 >= types.len());
        let counts = types.iter().map(|field| &field.value).filter(|value| !value.is_empty()).counts();
        Self {
            nested: types.iter().filter(|field| field.nested).count() * 2 >= types.len(),
            slug_names: names.iter().filter(|name| !name.contains(' ')).count() * 2 >= names.len(),
            own_types: counts.into_iter().filter(|(_, uses)| is_wide(*uses)).map(|(value, _)| value.clone()).collect(),
        }
    }

    pub fn name(&self, path: &NotePath, title: Option<&str>) -> String {
        title.filter(|_| !self.slug_names).map_or_else(|| path.stem().to_owned(), plain)
    }

    /// A header and a title, ready for a body.
    pub fn new_note(&self, path: &NotePath, title: &str, description: &str, kind: &str) -> String {
        let text = with_field(&format!("# {title}\n\n"), "name", &self.name(path, Some(title)), false);
        with_field(&with_field(&text, "description", description, false), "type", kind, self.nested)
    }
}
