//! The headers that another tool reads, each checked once for values that strict YAML would misread.
//!
//! Left out are those that are not YAML, those of damaged notes, and those of a sync tool's copies, which are to go.

use rayon::prelude::*;

use super::damage::Damaged;
use crate::analysis::sync_copy;
use crate::kinds::learned::corpus::Corpus;
use crate::note::Note;
use crate::note::header::{Field, Header, Syntax};
use crate::rules::Pass;
use crate::store::{KindName, Role};

pub struct CheckedHeader<'a> {
    pub note: &'a Note,
    pub header: &'a Header,
    /// The values that strict YAML refuses or cuts short, and that quoting would mend.
    pub need_quotes: Vec<&'a Field>,
}

pub fn check_all<'a>(pass: &Pass<'a>, perk: Option<&Corpus<'a>>, damaged: &Damaged) -> Vec<CheckedHeader<'a>> {
    let notes = match pass.store.kind {
        KindName::Memory => pass.notes(&[Role::Note, Role::Log]),
        KindName::Wiki => pass.notes(&[Role::Note]),
        KindName::Learned => perk.iter().flat_map(|corpus| &corpus.docs).map(|doc| doc.note).collect(),
        KindName::Ideas | KindName::Instructions => Vec::new(),
    };
    notes.into_par_iter().filter(|note| is_worth_checking(pass, damaged, note)).filter_map(check).collect()
}

pub fn is_worth_checking(pass: &Pass, damaged: &Damaged, note: &Note) -> bool {
    note.header().is_none_or(|header| header.syntax == Syntax::Yaml)
        && !damaged.includes(&note.path)
        && sync_copy::original_of(&note.path, pass.live).is_none()
}

fn check(note: &Note) -> Option<CheckedHeader<'_>> {
    let header = note.header()?;
    let misread = header.fields.iter().filter(|field| field.is_misread(&note.text));
    Some(CheckedHeader { note, header, need_quotes: misread.filter(|field| is_only_one(header, field)).collect() })
}

/// An edit names a field by its key, so it could not tell two with the same key apart.
fn is_only_one(header: &Header, field: &Field) -> bool {
    header.fields.iter().filter(|other| other.key == field.key).count() == 1
}
