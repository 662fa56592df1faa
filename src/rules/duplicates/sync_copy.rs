//! A sync tool's copy of a note goes back into that note. The real name always survives.
//!
//! Where each machine changed the same sentence, the reviewer chooses whose version holds. All else that either added
//! is kept, whichever side wins.

use itertools::Itertools;

use super::merger::Hooks;
use crate::analysis::conflict::{self, Clash, Difference, Passage};
use crate::analysis::contrast::{self, Contrast};
use crate::analysis::loss::Homes;
use crate::analysis::merge;
use crate::dream::{Action, Choice, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::Note;
use crate::note::text::{self, count};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "sync-copy",
    summary: "A sync tool has left a conflict copy of a note.",
    why: "What was written on one machine is in a file that nothing points to. Copies from Syncthing, Dropbox, \
        Nextcloud, iCloud, OneDrive and the like are known by their names. A name such as `pump 2.md` counts only if \
        the note also has the same title, or mostly the same lines.",
    fix: Some(
        "`merge` adds what only the copy says to the note with the real name. If the two have different versions of a \
        sentence, `resolve` lets you choose.",
    ),
    example: "`pump.sync-conflict-20260301-081500-K3JD8SL.md` lies beside `pump.md`.",
    stores: Stores::All,
    severity: Severity::Warning,
    group: Group::Duplicates,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

/// Enough of the versions to show the reviewer. The diff has them all.
const MOST_QUOTED: usize = 3;

fn check(context: &Context, out: &mut Output) {
    let copies = &context.likeness.sync_copies;
    if copies.is_empty() {
        return;
    }
    let hooks = Hooks::of(context.pass);
    for (copy, original) in copies {
        let message = format!("it is a sync tool's copy of {}", original.path);
        out.find(RULE.on(&copy.path, message).about(&original.path));
        let versions = match contrast::between(original, copy) {
            Some(Contrast::Only(variants) | Contrast::Among(variants)) => variants,
            Some(Contrast::Setting(_) | Contrast::Verdict(_) | Contrast::LinkLabel(_)) => continue,
            None => Vec::new(),
        };
        let clashes = conflict::between(&Homes::of([*original]), &Homes::of([*copy]));
        let versions = versions.into_iter().chain(clashes.into_iter().filter(|c| c.difference < Difference::Word));
        let versions = versions.unique_by(|c| c.a.fact.span.start).unique_by(|c| c.b.fact.span.start).collect_vec();
        if versions.is_empty() {
            out.propose(merger(original, copy, hooks.on(copy)));
        } else {
            out.propose(choice(original, copy, &versions, hooks.on(copy)));
        }
    }
}

fn merger(original: &Note, copy: &Note, hooks: &[&str]) -> Proposal {
    let merged = merge::draft(original, &[copy], hooks);
    let (confidence, outcome) = match merged.gained {
        0 => (Confidence::High, "says all that is in it".to_owned()),
        // The sentences may as well have been deleted on purpose, on the other machine.
        gained => (Confidence::Med, format!("gains {} that only the copy has", count(gained, "sentence"))),
    };
    let rationale = format!("{} is a sync tool's copy of {}, which {outcome}.", copy.path, original.path);
    let evidence = merge::matching_passages(copy, original, 1).into_iter().chain([name_of(copy)]);
    about(Action::Merge, original, copy, rationale)
        .editing(merge::edits(original, &[copy], merged.text))
        .backed(confidence, evidence)
}

fn choice(original: &Note, copy: &Note, versions: &[Clash], hooks: &[&str]) -> Proposal {
    let rationale = format!(
        "{} is a sync tool's copy of {}, and they differ in {}. Either way the real name survives, with all that each added.",
        copy.path,
        original.path,
        count(versions.len(), "sentence")
    );
    let as_in_original = overwritten(copy, versions.iter().map(|clash| (clash.b, clash.a)));
    let as_in_copy = overwritten(original, versions.iter().map(|clash| (clash.a, clash.b)));
    let mut proposal =
        about(Action::Resolve, original, copy, rationale).editing([Edit::expect(original), Edit::expect(copy)]);
    for (winner, survivor, loser) in [(original, original, &as_in_original), (copy, &as_in_copy, copy)] {
        let edits = merge::edits(original, &[copy], merge::draft(survivor, &[loser], hooks).text);
        let choice = Choice::new(Action::Resolve, format!("{} is right", winner.path), edits);
        proposal = proposal.with_choice(Choice { keep: Some(winner.path.clone()), ..choice });
    }
    let sides = versions.iter().take(MOST_QUOTED).flat_map(|clash| [clash.a, clash.b]);
    proposal.backed(Confidence::Med, sides.map(|side| Evidence::quoting(side.note, &side.fact.span)))
}

/// `note` with the first passage of each pair replaced by the second.
fn overwritten<'a>(note: &Note, pairs: impl Iterator<Item = (Passage<'a>, Passage<'a>)>) -> Note {
    let replacements = pairs.map(|(old, new)| (old.fact.span.clone(), text::with_line_ends_of(&note.text, new.text())));
    Note::new(note.path.clone(), text::splice(&note.text, replacements.collect()))
}

fn about(action: Action, original: &Note, copy: &Note, rationale: String) -> Proposal {
    Proposal::new(action, &[&original.path, &copy.path], &format!("{}\0{}", original.text, copy.text), rationale)
}

fn name_of(copy: &Note) -> Evidence {
    Evidence::at(copy, 0, "its name is the other's, with what a sync tool adds".to_owned())
}
