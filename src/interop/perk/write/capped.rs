//! Lists that are cut to the length that perk allows, with a count of what was left out.

use crate::note::text::clip;

pub struct Capped<T> {
    pub items: Vec<T>,
    pub omitted: usize,
}

impl<T> Capped<T> {
    pub fn new(all: impl IntoIterator<Item = T>, max_items: usize) -> Self {
        let mut all = all.into_iter();
        let items = all.by_ref().take(max_items).collect();
        Self { items, omitted: all.count() }
    }
}

/// perk's limits on a list of texts.
pub struct TextLimits {
    pub max_items: usize,
    pub max_length: usize,
}

impl TextLimits {
    pub fn apply(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Capped<String> {
        let Capped { items, omitted } = Capped::new(texts, self.max_items);
        Capped { items: items.iter().map(|text| clip(text.as_ref(), self.max_length)).collect(), omitted }
    }
}
