//! What no rule or model proposes in files that people write by hand, that another agent keeps, or that are put away.

use crate::dream::{Action, Edit, Proposal};
use crate::note::text::{Span, whole_lines};
use crate::note::{Note, NotePath};
use crate::rules::Pass;
use crate::store::{KindName, Role};
use crate::words::instructions::{REGION_END, REGION_START};
use crate::words::succession::{ARCHIVE_FOLDER, WRITTEN_OFF};

pub struct Restraint<'p, 'a> {
    pass: &'p Pass<'a>,
    /// The notes whose line in the index calls them superseded.
    superseded: Vec<&'a NotePath>,
}

impl<'p, 'a> Restraint<'p, 'a> {
    pub fn of(pass: &'p Pass<'a>) -> Self {
        Self { pass, superseded: pass.loaded_index.map(called_superseded_in).unwrap_or_default() }
    }

    pub fn allows(&self, proposal: &Proposal) -> bool {
        let pass = self.pass;
        let keeper = pass.store.keeper;
        if keeper.is_some_and(|keeper| keeper.bars_writing().is_some()) {
            return false;
        }
        let is_instructions = pass.store.kind == KindName::Instructions;
        let is_fixed = |path: &NotePath| {
            is_instructions || (keeper.is_some_and(|keeper| keeper.reads_by_name()) && path.folder().is_empty())
        };
        // A secret must go wherever it stands, and what was lost must come back.
        if matches!(proposal.action, Action::Redact | Action::Restore) {
            return true;
        }
        if proposal.targets.first().is_some_and(|path| self.is_put_away(path)) && !pass.options.asks_for_every_fix() {
            return false;
        }
        proposal.edits().all(|edit| !edit.path().is_some_and(is_fixed) || only_mends_the_text(pass, edit))
    }

    /// An owner who has moved a memory into an archive, or called it superseded in the index, keeps it as it was.
    /// The way to that archive still has to work.
    fn is_put_away(&self, path: &NotePath) -> bool {
        let pass = self.pass;
        pass.store.kind == KindName::Memory
            && (ARCHIVE_FOLDER.is_match(path.as_str()) || self.superseded.contains(&path))
            && pass.live.get(path).is_some_and(|note| !pass.is(note, Role::Index))
    }
}

fn called_superseded_in(index: &Note) -> Vec<&NotePath> {
    let lines = WRITTEN_OFF.find_iter(&index.text).map(|found| whole_lines(&index.text, found.range()));
    lines.filter_map(|line| index.links_in(&line).first()?.path()).collect()
}

fn only_mends_the_text(pass: &Pass, edit: &Edit) -> bool {
    let note = edit.path().and_then(|path| pass.live.get(path));
    match (edit, note) {
        (Edit::Replace { old, which, .. }, Some(note)) => {
            let spared = spared_parts(note);
            let places = note.text.match_indices(old.as_str()).enumerate().filter(|(place, _)| which.contains(place));
            places.into_iter().all(|(_, (start, _))| !spared.iter().any(|part| part.contains(&start)))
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
