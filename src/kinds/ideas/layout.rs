//! Which files of an ideas folder are ideas, and where they go.
//!
//! An idea is one file, or a folder of parts such as `seed-swap/design.md` and `seed-swap/plan.md`. A file's path alone
//! says which.

use std::sync::LazyLock;

use regex::Regex;

use crate::note::NotePath;
use crate::note::text::pattern;

/// The folder that an archived idea moves to.
pub const DONE: &str = "done";

/// The folder beside the store in which a promoted idea gets its spec.
pub const SPECS: &str = "../specs";

/// The line that marks an idea as worth a blog post.
pub const BLOG_MARKER: &str = "<!-- ctx-dream: blog-candidate -->";

/// File names that say what sort of document a file is, and leave its subject to the folder's name.
static PART_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:readme|index|design|plan|brainstorm|use-cases)(?:$|[-_])"));

/// Whether `path` lies in a `done` folder, at any depth.
pub fn is_done(path: &NotePath) -> bool {
    path.folder().split('/').any(|folder| folder == DONE)
}

pub fn is_idea(path: &NotePath) -> bool {
    path.is_plain_note() && path.ends_in_md() && !is_done(path)
}

/// Whether `path` is a file such as `seed-swap/design.md`, whose folder is the idea.
pub fn is_part(path: &NotePath) -> bool {
    !path.folder().is_empty() && PART_NAME.is_match(path.stem())
}

/// The name of the idea that `path` holds, or is a part of.
pub fn name_of(path: &NotePath) -> &str {
    if is_part(path) { path.folder().rsplit('/').next().unwrap_or_default() } else { path.stem() }
}
