//! What each type of page must have, and how a page falls short of that.
//!
//! A wiki's own file for a type always wins over our default. If no requirement can be read from that file, the type
//! has no schema, and the file is reported.

mod requirements;

use std::fmt;

use include_dir::{Dir, include_dir};
use itertools::Itertools;

use super::layout::{SCHEMAS, type_folder};
use crate::note::outline::Heading;
use crate::note::{Note, NotePath, plain};
use crate::store::Snapshot;
use crate::words::schemas::UNWRITTEN;
use requirements::Requirements;

static DEFAULTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/schemas");

/// The files in `schemas/` that describe no type of page.
const NOT_SCHEMAS: [&str; 2] = ["index", "readme"];
/// What a template has in place of a value that is still to be filled in.
const BLANK: &str = "___";

/// What one type of page must have.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    /// The type, in the singular and in lower case.
    pub name: String,
    /// The folder that holds its pages.
    pub folder: String,
    /// The keys that the header must have.
    pub keys: Vec<String>,
    /// The titles of the sections that the body must have.
    pub sections: Vec<String>,
}

pub struct Schemas {
    pub all: Vec<Schema>,
    /// The schema files from which no requirement could be read.
    pub unreadable: Vec<NotePath>,
}

impl Schemas {
    /// The wiki's own schemas, and a default for each type that it has no file for.
    pub fn of(live: &Snapshot) -> Self {
        let own = live.notes().map(AsRef::as_ref).filter(|note| is_schema(&note.path));
        let defaults = default_schema_files();
        let mut schemas = Self { all: Vec::new(), unreadable: Vec::new() };
        for file in own.chain(&defaults).unique_by(|file| type_name(file.path.stem())) {
            match Schema::parse(file, live) {
                Some(schema) => schemas.all.push(schema),
                None => schemas.unreadable.push(file.path.clone()),
            }
        }
        schemas
    }

    /// The schema for a type, whose name may be in the plural.
    pub fn named(&self, name: &str) -> Option<&Schema> {
        let name = type_name(name);
        self.all.iter().find(|schema| schema.name == name)
    }

    /// How a page falls short of its folder's schema, if it does.
    pub fn lint(&self, page: &Note) -> Option<String> {
        let schema = self.all.iter().find(|schema| schema.folder == type_folder(&page.path))?;
        let mut gaps = schema.gaps(page);
        // A session's sections fill up as it goes.
        if schema.name == "session" {
            gaps.retain(|gap| !matches!(gap, Gap::TextUnder(_)));
        }
        if gaps.is_empty() {
            return None;
        }
        Some(format!("as a {} it lacks {}", schema.name, gaps.iter().join(", ")))
    }
}

fn is_schema(path: &NotePath) -> bool {
    path.folder() == SCHEMAS && !NOT_SCHEMAS.contains(&path.stem().to_lowercase().as_str())
}

fn default_schema_files() -> Vec<Note> {
    let mut notes = Vec::new();
    for file in DEFAULTS.files() {
        if let Some(path) = file.path().to_str().and_then(NotePath::new)
            && let Some(text) = file.contents_utf8()
        {
            notes.push(Note::new(path, text));
        }
    }
    notes
}

/// `Decisions` and `decision.schema` both give `decision`.
fn type_name(written: &str) -> String {
    let lower_case = written.to_lowercase();
    let name = lower_case.trim_end_matches(".schema");
    if let Some(stem) = name.strip_suffix("sses") {
        format!("{stem}ss")
    } else if name.ends_with("ss") {
        name.to_owned()
    } else {
        name.trim_end_matches('s').to_owned()
    }
}

impl Schema {
    fn parse(file: &Note, live: &Snapshot) -> Option<Self> {
        let name = type_name(file.path.stem());
        // A type's folder has its name in the plural, unless the word has none or the wiki uses the singular.
        let is_folder_singular = name == "architecture" || live.exists(&NotePath::new(&name)?);
        let plural_ending = if name.ends_with('s') { "es" } else { "s" };
        let folder = if is_folder_singular { name.clone() } else { format!("{name}{plural_ending}") };
        let Requirements { keys, sections } = Requirements::read(file);
        if keys.is_empty() && sections.is_empty() {
            return None;
        }
        Some(Self { name, folder, keys, sections })
    }

    /// How many things the schema requires.
    pub fn size(&self) -> usize {
        self.keys.len() + self.sections.len()
    }

    /// What `page` would need to satisfy this schema, as phrases for the user.
    pub fn lacks(&self, page: &Note) -> Vec<String> {
        self.gaps(page).iter().map(Gap::to_string).collect()
    }

    fn gaps(&self, page: &Note) -> Vec<Gap<'_>> {
        let mut gaps = Vec::new();
        for key in &self.keys {
            if !has_value_for(page, key) {
                gaps.push(Gap::Key(key));
            }
        }
        for title in &self.sections {
            match page.outline().section(title) {
                None => gaps.push(Gap::Section(title)),
                Some(section) if is_unwritten(page, section) => gaps.push(Gap::TextUnder(title)),
                Some(_) => {}
            }
        }
        gaps
    }
}

/// Something that a schema requires and a page lacks.
enum Gap<'a> {
    Key(&'a str),
    Section(&'a str),
    /// The page has this heading, but says nothing under it.
    TextUnder(&'a str),
}

impl fmt::Display for Gap<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, "the key `{key}`"),
            Self::Section(title) => write!(f, "the section “{title}”"),
            Self::TextUnder(title) => write!(f, "text under “{title}”"),
        }
    }
}

/// A list counts as a value even if it is empty.
fn has_value_for(page: &Note, key: &str) -> bool {
    let Some(field) = page.header_field(key) else { return false };
    let is_filled_in = !field.value.is_empty() && field.value != BLANK;
    is_filled_in || page.at(&field.raw).contains('[')
}

fn is_unwritten(page: &Note, section: &Heading) -> bool {
    let content = plain(page.at(&section.content())).to_lowercase();
    let words = content.trim_matches(|c: char| !c.is_alphanumeric());
    words.is_empty() || UNWRITTEN.contains(&words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_ending_of_a_plural_is_taken_off_a_type() {
        assert_eq!(["Decisions", "process", "processes.schema"].map(type_name), ["decision", "process", "process"]);
    }
}
