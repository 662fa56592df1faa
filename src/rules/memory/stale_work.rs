//! Open work that was written down long enough ago to be done. Age alone never deletes it.

use std::sync::LazyLock;

use itertools::Itertools;
use jiff::civil::Date;
use rayon::prelude::*;
use regex::Regex;

use crate::dream::{Action, Choice, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::entry::entry_at;
use crate::note::text::{clip, pattern};
use crate::note::{Note, date, plain};
use crate::rules::pass::DateSource;
use crate::rules::shared::drift::{Claim, Fault};
use crate::rules::shared::memory::open_work::{self, DATED_MARK, Work};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "stale-work",
    summary: "A list of open work, or an \"in progress\" in the index, is over 14 days old.",
    why: "An agent reads it as current. Its age is what the note says of itself, else that of its last commit, else \
        that of its file.",
    fix: Some(
        "`revise` adds the date and \"may be done\", unless the line, a heading or the file's name has a date. You can \
        amend that to remove it instead. Outside the index the fix is cosmetic, and in a committed note it \
        waits for a request.",
    ),
    example: "A \"## Next steps\" section was written two months ago.",
    stores: Stores::Memory,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

/// Work that an agent notes down is seldom still open after two weeks.
const STALE_AFTER_DAYS: i64 = 14;

struct OpenWork<'a> {
    note: &'a Note,
    work: Work,
    /// The note whose age it has. A hook is as old as the note that it speaks of.
    source: &'a Note,
}

fn check(context: &Context, out: &mut Output) {
    let Some(memory) = &context.memory else { return };
    let pass = context.pass;
    let mut found: Vec<_> = memory.topics.par_iter().flat_map_iter(|note| in_topic(note)).collect();
    if let Some(index) = memory.index {
        found.extend(in_index(pass, index));
    }
    // Where git knows, `landed-work` says what is done.
    found.retain(|open| {
        let mut claims = context.drift.claims_in(open.note).iter();
        !claims.any(|claim| is_known_to_be_done(claim) && open.work.whole.contains(&claim.mention.span.start))
    });
    let last_written = pass.dates_with_sources(&found.iter().map(|open| open.source).collect_vec());
    for open in found {
        let written = last_written.get(&open.source.path).copied();
        let Some(since) = open.own_date().or(written.map(|(date, _)| date)) else { continue };
        let age = date::days_between(since, pass.today);
        if age <= STALE_AFTER_DAYS {
            continue;
        }
        let message = format!("“{}” is at least {age} days old and may be done", open.name());
        out.find(RULE.at(open.note, open.work.title.start, message));

        let is_in_index = pass.is(open.note, Role::Index);
        if open.shows_its_date() || (is_in_index && memory.listing.is_crowded()) {
            continue;
        }
        let (Some((_, source)), Some(remark_at)) = (written, open.work.remark_at) else { continue };
        // A guess is not worth a commit.
        let is_in_git = matches!(source, DateSource::Commit);
        if is_in_git && (!pass.options.asks_for_every_fix() || open.is_newer_than(pass, since)) {
            continue;
        }
        // The index is read as the present in every session. A note is opened on purpose, and in its context.
        let ranking = if is_in_index || pass.options.strict { RULE.ranking } else { Ranking::COSMETIC };
        out.propose_ranked(ranking, open.dating(since, source, remark_at));
    }
}

fn is_known_to_be_done(claim: &Claim) -> bool {
    matches!(claim.fault, Fault::LandedWork | Fault::OldStatus) && claim.remedy().is_some()
}

fn in_topic(note: &Note) -> impl Iterator<Item = OpenWork<'_>> {
    open_work::in_note(note).into_iter().map(move |work| OpenWork { note, work, source: note })
}

fn in_index<'a>(pass: &Pass<'a>, index: &'a Note) -> Vec<OpenWork<'a>> {
    let names = pass.live.names();
    let mut found = Vec::new();
    for work in open_work::in_note(index).into_iter().chain(open_work::statuses_in(index)) {
        let pointed_to = entry_at(index, work.title.clone()).and_then(|entry| names.follow(index, entry.links[0]));
        let source = pointed_to.and_then(|path| pass.live.get(&path)).map_or(index, AsRef::as_ref);
        // What the user has asked for does not get done and go away.
        if source.is_from_user() {
            continue;
        }
        found.push(OpenWork { note: index, work, source });
    }
    found
}

impl OpenWork<'_> {
    fn title(&self) -> &str {
        self.note.at(&self.work.title)
    }

    fn name(&self) -> String {
        clip(plain(self.title()).trim_start_matches(['#', '-', ' ']), 60)
    }

    /// The date in its title, or in the nearest heading above it that has one.
    fn own_date(&self) -> Option<Date> {
        let headings = self.note.outline().above(self.work.title.start).filter(|heading| heading.level > 1);
        let mut titles = [self.title()].into_iter().chain(headings.map(|heading| heading.title.as_str()));
        titles.find_map(|title| date::all_in(title).max())
    }

    /// Whether a reader can already see when it was written. A year will do, since dates are written in many ways.
    fn shows_its_date(&self) -> bool {
        static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[^0-9#])20[0-9]{2}(?:[^0-9]|$)"));
        let headings = self.note.outline().above(self.work.title.start).map(|heading| heading.title.as_str());
        headings.chain([self.title(), self.note.path.file_name()]).any(|text| YEAR.is_match(text))
    }

    /// Whether it is a hook that git shows was written after `day`. Its note's date would then be false of it.
    fn is_newer_than(&self, pass: &Pass, day: Date) -> bool {
        self.note.path != self.source.path
            && pass.first_committed(self.note, self.title().trim_end()).is_some_and(|written| written > day)
    }

    fn dating(&self, since: Date, date_source: DateSource, remark_at: usize) -> Proposal {
        let Self { note, work, source } = self;
        let words = &note.text[work.whole.start..remark_at];
        let rest = &note.text[remark_at..work.whole.end];
        let dated = format!("{date_source} {since}");
        let rationale = format!(
            "“{}” has no date, so an agent reads it as current, but {} {dated}. \
            Accepting adds that date; amend to remove it as done.",
            self.name(),
            source.path
        );
        let targets = [&note.path, &source.path].into_iter().dedup().collect_vec();
        let evidence = [Evidence::quoting(note, &work.whole), Evidence::on(&source.path, dated)];
        Proposal::new(Action::Revise, &targets, note.at(&work.whole), rationale)
            .editing([Edit::replace(note, work.whole.clone(), format!("{words} (as of {since}; {DATED_MARK}){rest}"))])
            .backed(Confidence::Low, evidence)
            .with_choice(Choice::new(
                Action::Prune,
                "remove it as done",
                vec![Edit::replace(note, work.whole.clone(), "")],
            ))
    }
}
