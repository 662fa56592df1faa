//! The second-level indexes that take the lines for which `MEMORY.md` has no room.
//!
//! Each is named after the section that its lines came from. We add only to a file whose header says `role: index`, so
//! a note that happens to have the same name is never touched.

use itertools::Itertools;

use super::dialect::Dialect;
use super::index;
use crate::note::header::with_field;
use crate::note::text::{self, Span};
use crate::note::{Note, NotePath};
use crate::store::Snapshot;

/// This many notes show how a store writes its headers, and a store may have thousands.
const NOTES_TO_SAMPLE: usize = 200;
/// A pointer's hook names no more of the moved headings and links than this, since it is clipped to one line anyway.
const MOST_CUES: usize = 12;
/// Each of those is clipped at this length, so that one long label does not crowd out the others.
const LONGEST_CUE: usize = 40;

/// Adds `lines` to the second-level index called `title`, which is made if need be. `moved` is where `top` has them.
///
/// Returns the entry that `top` needs in order to point to that index, or `None` if it keeps one that does.
pub fn take_in(live: &mut Snapshot, top: &Note, title: &str, lines: &str, moved: &[Span]) -> Option<String> {
    let mut path = path_for(title);
    let text = match live.get(&path) {
        Some(existing) if existing.field("role") == Some("index") => existing.text.clone(),
        _ => {
            path = live.free_path(&path);
            empty_index(live, top, &path, title)
        }
    };
    live.put(&path, text::append_lines(&text, lines));

    let is_still_linked =
        top.links().iter().any(|link| top.at(&link.target) == path.as_str() && !is_within(moved, link.whole.start));
    if is_still_linked {
        return None;
    }
    Some(index::pointer(&format!("{title} (index)"), &path, index::separator(top), &cues(top, moved)))
}

fn path_for(title: &str) -> NotePath {
    let slug = text::slug(title);
    let name = if slug.is_empty() { "more" } else { &slug };
    NotePath::known(&format!("index-{name}.md"))
}

/// The header and title of a new second-level index.
fn empty_index(live: &Snapshot, top: &Note, path: &NotePath, title: &str) -> String {
    let sample = live.notes().take(NOTES_TO_SAMPLE).map(AsRef::as_ref).collect_vec();
    let dialect = Dialect::of(&sample);
    let description = format!("Index lines moved out of {} so that it loads whole", top.path);
    let text = dialect.new_note(path, title, &description, "reference");
    let text = with_field(&text, "role", "index", dialect.type_placement);
    text::with_line_ends_of(&top.text, &text)
}

/// The headings and link labels that move, which tell an agent when to open the second-level index.
fn cues(top: &Note, moved: &[Span]) -> String {
    let headings = top.outline().headings.iter().filter(|heading| is_within(moved, heading.span.start));
    let titles = headings.map(|heading| heading.title.as_str());
    let labels = moved.iter().flat_map(|span| top.links_in(span)).map(|link| top.at(&link.label));
    titles.chain(labels).take(MOST_CUES).map(|cue| text::clip(cue, LONGEST_CUE)).join("; ")
}

fn is_within(spans: &[Span], offset: usize) -> bool {
    spans.iter().any(|span| span.contains(&offset))
}
