//! How a wiki's schema says what a page must have. All of these are matched against lower-case text.

/// Anywhere in an item or a key: pages may do without it.
pub const OPTIONAL: &str = "optional";

/// As a whole label, it introduces header keys. In a heading, it goes on with the list that came before.
pub const REQUIRED: &str = "required";

/// A cell of a table's row that answers "required?" with no.
pub const NO_CELL: &str = "| no ";

/// In a label or a heading: what follows is no requirement.
pub const INTRODUCES_NO_REQUIREMENT: &[&str] = &[OPTIONAL, "example"];

/// In a label or a heading: the sections of a page follow.
pub const INTRODUCES_SECTIONS: &[&str] = &["section", "heading"];

/// In a label or a heading: the keys of a page's header follow.
pub const INTRODUCES_KEYS: &[&str] = &["frontmatter", "front matter", "front-matter", "field", "keys"];

/// As all that a section says: it has not been written yet.
pub const UNWRITTEN: &[&str] = &["todo", "tbd"];
