//! Giving a link another path, in its words too where those are the path.

use crate::note::Note;
use crate::note::text::Span;

/// The text at `outer` with `new` for the path at `path`. A link whose words are that path gets new words too, and
/// `other_spelling` is one more old and new form that those words may have.
pub fn repointed(note: &Note, outer: &Span, path: &Span, new: &str, other_spelling: Option<(&str, &str)>) -> String {
    let before = &note.text[outer.start..path.start];
    let after = &note.text[path.end..outer.end.max(path.end)];
    let whole = format!("{before}{new}{after}");
    for (old_words, new_words) in [(note.at(path), new)].into_iter().chain(other_spelling) {
        for tick in ["", "`"] {
            if let Some(rest) = whole.strip_prefix(&format!("[{tick}{old_words}{tick}](")) {
                return format!("[{tick}{new_words}{tick}]({rest}");
            }
        }
    }
    whole
}
