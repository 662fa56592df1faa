//! Which topics leave an index that is short of room.
//!
//! Records of past work go first. What an agent looks up every day goes only if those are not enough, and only if the
//! index then loads whole.

use itertools::Itertools;

use super::extraction::Topic;
use crate::analysis::reading::records;
use crate::kinds::memory::index::LINE_LENGTH;
use crate::kinds::memory::items::Item;
use crate::kinds::memory::load;
use crate::kinds::memory::need::{Need, Needs};
use crate::note::entry::entries;
use crate::note::outline::list_marker;
use crate::note::{Note, date};
use crate::project::Commit;
use crate::rules::Pass;
use crate::store::Load;
use crate::words::index::MAP_HEADING;

/// A topic with fewer lines and fewer bytes than these frees too little to be worth a note.
const FEWEST_LINES: usize = 6;
const FEWEST_BYTES: usize = 800;
/// Standing rules seldom run to this many lines under one heading.
const LINES_OF_A_LONG_TOPIC: usize = 20;
/// Where more than one block in this many must stay, the others are most likely of their kind.
const BLOCKS_FOR_EACH_RULE: usize = 8;
/// Topics move until the index is no fuller than this, so that the next few notes do not call for more.
const FULLNESS_TO_REACH: f64 = 0.6;
/// While the index still loads whole, text stops loading only for at least this share of its room.
const LEAST_ROOM_WON: f64 = 0.04;
/// An index has room enough if it would still load whole after growing for this long, as it has lately.
const DAYS_OF_GROWTH: i64 = 14;

/// Why a topic can be spared, the surest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spare {
    Finished,
    /// It tells of one day, or of one ticket.
    Occasion,
    /// It is one of those, and leaves some rules or open work behind.
    MostOfARecord,
    /// Most of it is code, tables or figures, which are looked up rather than obeyed.
    Reference,
    Long,
    /// It shows the way round the project, which most sessions need.
    Map,
    /// It is what remains of a section when its rules stay.
    Remainder,
    /// The latest entry of a journal is where the work stands.
    Latest,
}

impl Spare {
    fn is_record(self) -> bool {
        self <= Self::MostOfARecord
    }
}

/// The topics that move so that the index has room again, and the rest. `topics` are the largest first.
pub fn part<'a>(
    pass: &Pass,
    index: &Note,
    needs: &Needs,
    standing_rules: &[Item],
    topics: Vec<Topic<'a>>,
) -> (Vec<Topic<'a>>, Vec<Topic<'a>>) {
    let before = load::measure(index);
    let is_cut = before.cut_at.is_some();
    if !before.is_short_of_room() || (!is_cut && has_room_to_grow(pass, index, before)) {
        return (Vec::new(), topics);
    }
    let days = topics.iter().filter_map(Topic::day).collect_vec();
    let latest = days.iter().max().copied().filter(|_| !days.iter().all_equal());
    let rules_in = standing_rules.iter().map(|rule| rule.section).counts();
    let mut candidates = Vec::new();
    let mut staying = Vec::new();
    for topic in topics {
        let rules = rules_in.get(&topic.items[0].section).copied().unwrap_or(0);
        match spare(index, needs, &topic, rules, is_cut) {
            Some(_) if latest.is_some() && topic.day() == latest => candidates.push((Spare::Latest, topic)),
            Some(why) => candidates.push((why, topic)),
            None => staying.push(topic),
        }
    }
    candidates.sort_by_key(|(why, topic)| (*why, topic.day()));
    let moving = how_many_move(index, before, &candidates);
    let mut moving_first = candidates.into_iter().map(|(_, topic)| topic);
    let moving = moving_first.by_ref().take(moving).collect();
    staying.extend(moving_first);
    (moving, staying)
}

/// Only git can show this. An index that it has not known for long may be growing at any rate.
fn has_room_to_grow(pass: &Pass, index: &Note, now: Load) -> bool {
    let project = pass.project;
    let earlier = || {
        let place = pass.place_of(&index.path).filter(|place| project.tracks(place.as_str()))?;
        let is_old = |commit: &&Commit| date::days_between(commit.date, pass.today) >= DAYS_OF_GROWTH;
        let commit = project.all_commits().iter().find(is_old)?;
        project.contents(&commit.id, &[place.as_str()]).pop()?
    };
    earlier().is_some_and(|text| {
        let growth = now.fullness() - load::measure(&Note::new(index.path.clone(), text)).fullness();
        now.fullness() + growth < 1.0
    })
}

/// `candidates` are in the order in which they can be spared.
fn how_many_move(index: &Note, before: Load, candidates: &[(Spare, Topic)]) -> usize {
    let mut load = before;
    let mut moving = 0;
    let records = candidates.iter().take_while(|(why, _)| why.is_record()).count();
    // Beside dated sections, those without a date are what the owner means to keep at hand.
    let keeps_a_log = index.outline().headings.iter().any(|heading| records::heads_an_occasion(index, &heading.title));
    for (why, topic) in candidates {
        let is_last_resort = *why >= Spare::Map || keeps_a_log;
        let is_wanted = match why.is_record() {
            false if is_last_resort => load.fullness() > 1.0,
            false if records > 0 => load.is_nearly_full(),
            _ => load.fullness() > FULLNESS_TO_REACH,
        };
        if !is_wanted {
            break;
        }
        let units = topic.runs.iter().map(|run| load::units(index.at(run))).sum::<usize>();
        load = without(load, topic.lines(index) - 1, units.saturating_sub(LINE_LENGTH));
        moving += 1;
    }
    if before.cut_at.is_none() {
        return if before.fullness() - load.fullness() < LEAST_ROOM_WON { 0 } else { moving };
    }
    // Pointers can still go into a second index.
    let pointers = entries(index);
    let units = pointers.iter().map(|entry| load::units(index.at(&entry.span))).sum();
    if without(load, pointers.len(), units).fullness() > 1.0 { 0 } else { moving }
}

fn without(load: Load, lines: usize, units: usize) -> Load {
    Load { lines: load.lines.saturating_sub(lines), units: load.units.saturating_sub(units), ..load }
}

/// `None` for a few lines of plain prose, which may be rules in words that we do not know. Its section has `rules` too.
fn spare(index: &Note, needs: &Needs, topic: &Topic, rules: usize, is_cut: bool) -> Option<Spare> {
    // Once lines are cut off, a record that is mostly facts is worth parting from its rules.
    let blocks_for_each_rule = if is_cut { 1 } else { BLOCKS_FOR_EACH_RULE };
    let is_worth_a_note = topic.lines(index) >= FEWEST_LINES || topic.bytes() >= FEWEST_BYTES;
    if !is_worth_a_note || rules * blocks_for_each_rule > topic.items.len() {
        return None;
    }
    let is_mostly =
        |is_so: &dyn Fn(&Item) -> bool| topic.items.iter().filter(|item| is_so(item)).count() * 2 > topic.items.len();
    let has_date = |text: &str| date::all_in(text).next().is_some();
    let title = topic.title();
    let why = if is_mostly(&|item| needs.at(&item.span) == Need::Finished) {
        Spare::Finished
    } else if records::heads_an_occasion(index, &title) || is_mostly(&|item| has_date(index.at(&item.span))) {
        Spare::Occasion
    } else if is_mostly(&|item| holds_data(index.at(&item.span))) {
        Spare::Reference
    } else if topic.lines(index) >= LINES_OF_A_LONG_TOPIC {
        Spare::Long
    } else {
        return None;
    };
    Some(match why {
        Spare::Finished if rules == 0 => why,
        _ if MAP_HEADING.is_match(&title) && !records::names_one_job(index, &title) => Spare::Map,
        _ if rules > 0 && why.is_record() => Spare::MostOfARecord,
        _ if rules * BLOCKS_FOR_EACH_RULE > topic.items.len() => return None,
        _ if rules > 0 && is_cut => Spare::Remainder,
        _ => why,
    })
}

/// The number of a step is no figure.
fn holds_data(block: &str) -> bool {
    block[list_marker(block).unwrap_or(0)..].contains(|c: char| c.is_ascii_digit() || "`|".contains(c))
}
