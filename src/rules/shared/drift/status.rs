//! Hooks and descriptions that call work unfinished, while its own note says that it is done.

use super::claim::{Claim, Fault, Remedy, Standing};
use super::sources::Sources;
use crate::analysis::reading::{Mention, fields_in_words};
use crate::analysis::work;
use crate::dream::{Confidence, Evidence};
use crate::note::Note;
use crate::note::entry::entries;
use crate::note::text::Span;
use crate::store::Role;
use crate::words::work::{SETTLED, UNFINISHED};

pub fn claims<'a>(sources: &Sources<'_, 'a>) -> Vec<Claim<'a>> {
    let names = sources.pass.live.names();
    let mut claims = Vec::new();
    for &note in &sources.notes {
        let descriptions = fields_in_words(note).filter(|field| field.start < note.body_start());
        claims.extend(descriptions.filter_map(|field| claim(note, field, note)));
        if !sources.pass.is(note, Role::Index) || !UNFINISHED.is_match(&note.text) {
            continue;
        }
        for entry in entries(note).iter().filter(|entry| entry.links.len() == 1) {
            let target = names.follow(note, entry.links[0]).and_then(|path| names.get(&path));
            claims.extend(target.and_then(|target| claim(note, entry.links[0].whole.end..entry.span.end, target)));
        }
    }
    claims
}

/// `summary` is what `holder` says of the note `about`.
fn claim<'a>(holder: &'a Note, summary: Span, about: &Note) -> Option<Claim<'a>> {
    // What is "deferred to" something else is not waiting, and a summary may go on to say how the work ended.
    let is_still_open = |rest: &str| !rest.starts_with(" to ") && !SETTLED.is_match(rest);
    let found =
        UNFINISHED.find(holder.at(&summary)).filter(|found| is_still_open(&holder.at(&summary)[found.end()..]))?;
    let status = work::says_it_is_done(about)?;
    let span = summary.start + found.start()..summary.start + found.end();
    // With more open work in the note, the summary may speak of that.
    let remedy = if work::has_open_work(about) {
        return None;
    } else if found.as_str().to_lowercase().contains("progress") || found.as_str().eq_ignore_ascii_case("wip") {
        Remedy::Correct { span: span.clone(), new: "done".into(), confidence: Confidence::Med }
    } else {
        Remedy::Ask { remark: None }
    };
    let truth = "is over, by the note's own status";
    Some(Claim {
        proof: vec![Evidence::quoting(about, &status)],
        standing: Standing::Stale(remedy),
        ..Claim::new(Fault::OldStatus, holder, Mention::at(holder, span), truth)
    })
}
