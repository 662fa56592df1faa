//! What people call the columns of a wiki's listing of pages. Each is a whole name, in lower case.

/// The column holds the day that the page is from.
pub const DATE: &[&str] = &["date", "when", "updated"];

/// The column holds the page's title.
pub const TITLE: &[&str] = &["title", "page", "name", "entry"];

/// The column holds a link to the page.
pub const LINK: &[&str] = &["file", "link", "path"];

/// The column holds the page's path, but is not made into a link.
pub const FILE_NAME: &str = "filename";

/// The column holds the page's type, which is its top folder.
pub const TYPE: &[&str] = &["type", "folder", "category"];

/// The column holds the `status` from the page's header.
pub const STATUS: &str = "status";
