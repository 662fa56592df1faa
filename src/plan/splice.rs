//! The edits that change one part of a note.
//!
//! Each finds its place by text or by key, so it still applies after the rest of the note has changed. Every byte
//! outside that place stays as it is.

use super::forward::{self, Treatment};
use crate::analysis::secret;
use crate::dream::{Edit, Forwarding, Refused, refuse};
use crate::note::Note;
use crate::note::header::{Placement, with_fences_mended, with_field};
use crate::note::text::{self, Span};
use crate::store::Snapshot;

/// How many characters of a passage a refusal quotes: enough to recognise it, on one line.
const LONGEST_QUOTE: usize = 60;

/// The text of `note` after `edit`. An edit of the whole file leaves the text as it is.
///
/// `earlier` are the forwardings of earlier decisions, which lead to notes in `live`.
pub fn text_after(note: &Note, edit: &Edit, live: &Snapshot, earlier: &[Forwarding]) -> Result<String, Refused> {
    let path = &note.path;
    match edit {
        Edit::Replace { old, new, which, of, .. } => {
            let mut anchors = Edit::anchors(&note.text, old, which, *of);
            // An earlier decision may have updated a link inside the passage.
            if anchors.is_none() {
                let passage = Note::new(path.clone(), old.as_str());
                if let Some(relinked) = forward::in_note(&passage, &live.names(), earlier, Treatment::Prose) {
                    anchors = Edit::anchors(&note.text, &relinked, which, *of);
                }
            }
            let Some(anchors) = anchors else {
                refuse!("the text that it is about has changed in {path}: “{}”", text::clip(old, LONGEST_QUOTE));
            };
            Ok(replaced(&note.text, anchors, old, new))
        }
        Edit::Append { text, .. } => Ok(text::append_paragraph(&note.text, text)),
        Edit::SetField { key, was, value, nested, .. } => {
            if note.field(key) != was.as_deref() {
                refuse!("the {key} of {path} has changed");
            }
            let placement = if *nested { Placement::UnderMetadata } else { Placement::Top };
            Ok(with_field(&note.text, key, value, placement))
        }
        Edit::MendFences { .. } => Ok(with_fences_mended(&note.text)),
        Edit::Redact { fingerprints, .. } => {
            let redacted = secret::redact(&note.text, |found| fingerprints.contains(&found.fingerprint(&note.text)));
            Ok(redacted.into_owned())
        }
        _ => Ok(note.text.clone()),
    }
}

/// `whole` with `new` at each of `anchors`, which are the places of `old`.
fn replaced(whole: &str, anchors: Vec<Span>, old: &str, new: &str) -> String {
    let new = text::with_line_ends_of(whole, new);
    let mut replacements = Vec::new();
    for span in anchors {
        // A last line that had no line end may have gained one since, and must not get two.
        let keeps_its_line_end = !old.ends_with('\n') && whole[span.end..].starts_with(['\r', '\n']);
        let fitted = if keeps_its_line_end { new.trim_end_matches(['\r', '\n']) } else { &new };
        replacements.push((span, fitted.to_owned()));
    }
    text::splice(whole, replacements)
}
