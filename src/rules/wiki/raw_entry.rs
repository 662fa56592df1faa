//! The entries in a wiki's `raw/` folder, and the type of page that each could become.

use crate::kinds::wiki::layout::RAW;
use crate::kinds::wiki::schema::{Schema, Schemas};
use crate::note::Note;
use crate::rules::Context;
use crate::store::Role;

pub struct RawEntry<'a> {
    pub note: &'a Note,
    /// Its type, or why it has none.
    pub schema: Result<&'a Schema, String>,
}

pub fn all<'a>(context: &'a Context<'a>) -> Vec<RawEntry<'a>> {
    let Some(schemas) = &context.schemas else { return Vec::new() };
    let raw = context.pass.notes(&[Role::Log]).into_iter().filter(|note| note.path.is_in(RAW));
    raw.map(|note| RawEntry { note, schema: schema_for(note, schemas) }).collect()
}

/// The type that an entry declares, else the one whose sections it has most of.
fn schema_for<'a>(raw: &Note, schemas: &'a Schemas) -> Result<&'a Schema, String> {
    let declared = raw.field("type").or_else(|| raw.field("schema"));
    if let Some(declared) = declared
        && !declared.eq_ignore_ascii_case(RAW)
    {
        let schema = schemas.named(declared).filter(|schema| takes_promotions(schema));
        return schema.ok_or_else(|| format!("there is no usable schema for its type `{declared}`"));
    }
    let likely = schemas.all.iter().filter(|schema| takes_promotions(schema) && sections_present(raw, schema) > 0);
    likely
        .max_by_key(|schema| (schema.lacks(raw).is_empty(), sections_present(raw, schema), schema.size()))
        .ok_or_else(|| "it names no type, and has the sections of none".into())
}

fn takes_promotions(schema: &Schema) -> bool {
    schema.name != "session" && schema.folder != RAW
}

fn sections_present(raw: &Note, schema: &Schema) -> usize {
    schema.sections.iter().filter(|title| raw.outline().section(title).is_some()).count()
}
