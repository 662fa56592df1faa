//! Reporting a citation, and editing it wherever one note spells it alike.
//!
//! Every edit here is a correction: the old spelling counts as no lost fact.

use itertools::Itertools;

use crate::analysis::citation::Citation;
use crate::dream::{Edit, Evidence, Finding};
use crate::note::Note;
use crate::note::text::{Span, clip};
use crate::project::Commit;
use crate::rules::Rule;
use crate::rules::shared::citations::Cited;

/// One finding for each place.
pub fn findings<'a>(rule: &'a Rule, cited: &'a Cited, message: String) -> impl Iterator<Item = Finding> + 'a {
    cited.all.iter().map(move |citation| rule.at(cited.note, citation.outer.start, &message).about(cited.written()))
}

pub fn citation_evidence(cited: &Cited) -> Evidence {
    Evidence::at(cited.note, cited.first().span.start, format!("cites {}", cited.written()))
}

/// `what` says what the commit did.
pub fn commit_evidence(commit: &Commit, what: &str) -> Evidence {
    Evidence::said(format!("{what} on {}: “{}”", commit.date, clip(&commit.subject, 80))).by_commit(&commit.id)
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
