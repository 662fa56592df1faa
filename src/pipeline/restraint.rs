//! What no rule or model proposes in files that people write by hand, or that another agent keeps.

use crate::dream::{Edit, Proposal};
use crate::note::text::Span;
use crate::note::{Note, NotePath};
use crate::rules::Pass;
use crate::store::KindName;
use crate::words::instructions::{REGION_END, REGION_START};

pub fn allows(pass: &Pass, proposal: &Proposal) -> bool {
    let keeper = pass.store.keeper;
    if keeper.is_some_and(|keeper| keeper.bars_writing().is_some()) {
        return false;
    }
    let is_instructions = pass.store.kind == KindName::Instructions;
    let is_fixed = |path: &NotePath| {
        is_instructions || (keeper.is_some_and(|keeper| keeper.reads_by_name()) && path.folder().is_empty())
    };
    proposal.is_needed_anywhere()
        || proposal.edits().all(|edit| !edit.path().is_some_and(is_fixed) || only_mends_the_text(pass, edit))
}

fn only_mends_the_text(pass: &Pass, edit: &Edit) -> bool {
    let note = edit.path().and_then(|path| pass.live.get(path));
    match (edit, note) {
        (Edit::Replace { old, which, of, .. }, Some(note)) => {
            let spared = spared_parts(note);
            let places = Edit::anchors(&note.text, old, which, *of).unwrap_or_default();
            places.iter().all(|place| !spared.iter().any(|part| part.contains(&place.start)))
        }
        (Edit::Rewrite { text, .. }, Some(note)) => spared_parts(note).iter().all(|part| text.contains(note.at(part))),
        _ => matches!(edit, Edit::Append { .. } | Edit::Expect { .. }),
    }
}

/// Its header, and each part that a tool writes.
fn spared_parts(note: &Note) -> Vec<Span> {
    let regions = REGION_START
        .find_iter(&note.text)
        .filter_map(|start| Some(start.start()..REGION_END.find_at(&note.text, start.end())?.end()));
    regions.chain(note.header().map(|header| header.span.clone())).collect()
}
