//! Reporting a citation, and editing it wherever one note spells it alike.
//!
//! Every edit here is a correction: the old spelling counts as no lost fact.

use itertools::Itertools;

use crate::analysis::citation::{self, Citation};
use crate::dream::{Confidence, Edit, Evidence, Finding};
use crate::note::text::{self, Span, clip};
use crate::note::{Note, word};
use crate::project::Commit;
use crate::rules::Rule;
use crate::rules::shared::citations::Cited;

/// What may follow a path in plain text, or any citation without a space, and still leave room for a remark.
const PUNCTUATION: &str = ".,;:!?)*|。、，；：）";

/// One finding for each place.
pub fn findings<'a>(rule: &'a Rule, cited: &'a Cited, message: String) -> impl Iterator<Item = Finding> + 'a {
    let message = match cited.doubt {
        Some(doubt) => format!("{message}; no fix is proposed, as {doubt}"),
        None => message,
    };
    cited.all.iter().map(move |citation| rule.at(cited.note, citation.outer.start, &message).about(cited.written()))
}

/// Where the note cites the file, and the commit that did `what` to it. A batch shows only this one piece.
pub fn evidence_of(cited: &Cited, commit: &Commit, what: &str) -> Evidence {
    let said = format!("cites {}, {what} on {}: “{}”", cited.written(), commit.date, clip(&commit.subject, 80));
    Evidence::at(cited.note, cited.first().span.start, said).by_commit(&commit.id)
}

pub fn quote_of(cited: &Cited) -> Evidence {
    Evidence::quoting(cited.note, &cited.first().sentence_in(cited.note))
}

/// An edit is only safe unread if we could have told that the note means the old path.
pub fn confidence_in(note: &Note) -> Confidence {
    if citation::is_plain_to_read(note) { Confidence::High } else { Confidence::Med }
}

/// Whether a remark after each of these citations would leave its heading, command or word whole.
pub fn has_room_for_remark(cited: &Cited) -> bool {
    cited.all.iter().all(|citation| has_room_after(cited.note, citation))
}

fn has_room_after(note: &Note, citation: &Citation) -> bool {
    let line = note.at(&text::whole_lines(&note.text, citation.outer.clone()));
    let rest = &note.text[citation.outer.end..];
    let is_plain_text = citation.outer == citation.whole;
    let is_command_line = is_plain_text && (line.starts_with("    ") || line.starts_with(['\t', '$']));
    let defines_a_link = citation.is_link && line.trim_start().starts_with('[') && line.contains("]:");
    if is_command_line || defines_a_link || note.outline().heading_at(citation.span.start).is_some() {
        return false;
    }
    // After a path in plain text, the next word may be an argument.
    let next = if is_plain_text { rest.trim_start_matches(' ') } else { rest };
    let is_name_within =
        next.starts_with(['.', ':']) && next[1..].starts_with(|c: char| c.is_alphanumeric() || "`:".contains(c));
    let is_free = |c: char| c.is_whitespace() || PUNCTUATION.contains(c) || word::is_cjk(c);
    !is_name_within && (next.starts_with("-->") || next.chars().next().is_none_or(is_free))
}

/// Puts `new` in the place of the citation and the code span or link around it.
pub fn replacement(cited: &Cited, new: &str) -> Edit {
    let lead = distinguishing_lead(cited).map(String::from).unwrap_or_default();
    let spans = cited.all.iter().map(|Citation { outer, .. }| outer.start - lead.len()..outer.end).collect_vec();
    Edit::correct(cited.note, &spans, lead + new)
}

/// The same path may also stand within a longer citation, which another edit changes. Then the character before this
/// one goes into the anchor, to tell the two apart.
fn distinguishing_lead(cited: &Cited) -> Option<char> {
    let note = cited.note;
    if note.text.matches(note.at(&cited.first().outer)).count() == cited.all.len() {
        return None;
    }
    let mut leads = cited.all.iter().map(|citation| note.text[..citation.outer.start].chars().next_back());
    leads.all_equal_value().ok()?.filter(|lead| !lead.is_control())
}

/// Adds a remark in brackets after the citation.
pub fn marking(cited: &Cited, remark: &str) -> Edit {
    replacement(cited, &format!("{} ({remark})", cited.note.at(&cited.first().outer)))
}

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
