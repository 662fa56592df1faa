//! What the readers of links and of facts are given: a note's text, with its header and outline already parsed.

use super::header::{Field, Header};
use super::outline::Outline;
use super::path::NotePath;

pub struct Source<'a> {
    pub path: &'a NotePath,
    pub text: &'a str,
    pub header: Option<&'a Header>,
    /// The offset of the first byte after the header.
    pub body_start: usize,
    pub outline: &'a Outline,
}

impl Source<'_> {
    /// The header's fields that have one of `keys`, in the header's order.
    pub fn fields_named(&self, keys: &[&str]) -> impl Iterator<Item = &Field> {
        let fields = self.header.into_iter().flat_map(|header| &header.fields);
        fields.filter(|field| keys.contains(&field.key.as_str()))
    }
}
