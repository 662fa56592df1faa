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
use crate::rules::Pass;
use crate::store::Load;
use crate::words::index::{LATEST_HEADING, MAP_HEADING};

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
    // Owners of a committed index tend it themselves, and want little moved while it still loads whole.
    let is_tended = !is_cut && pass.is_tracked(&index.path) && !pass.options.asks_for_every_fix();
    if !before.is_short_of_room() || (is_tended && !before.is_nearly_full()) {
        return (Vec::new(), topics);
    }
    let days = topics.iter().filter_map(Topic::day).collect_vec();
    let latest = days.iter().max().copied().filter(|_| !days.iter().all_equal());
    let rules_in = standing_rules.iter().map(|rule| rule.section).counts();
    let mut candidates = Vec::new();
    let mut staying = Vec::new();
    for topic in topics {
        let rules = rules_in.get(&topic.items[0].section).copied().unwrap_or(0);
        // The latest entry of a journal is where the work stands.
        let is_latest = (latest.is_some() && topic.day() == latest) || LATEST_HEADING.is_match(&topic.title());
        match spare(index, needs, &topic, rules, is_cut) {
            Some(why) if !is_latest && (why.is_record() || !is_tended) => candidates.push((why, topic)),
            _ => staying.push(topic),
        }
    }
    candidates.sort_by_key(|(why, topic)| (*why, topic.day()));
    let moving = how_many_move(index, before, &candidates);
    let mut moving_first = candidates.into_iter().map(|(_, topic)| topic);
    let moving = moving_first.by_ref().take(moving).collect();
    staying.extend(moving_first);
    (moving, staying)
}

/// `candidates` are in the order in which they can be spared.
fn how_many_move(index: &Note, before: Load, candidates: &[(Spare, Topic)]) -> usize {
    let has_records = candidates.first().is_some_and(|(why, _)| why.is_record());
    let keeps_a_log = index.outline().headings.iter().any(|heading| records::heads_an_occasion(index, &heading.title));
    let mut load = before;
    let mut moving = 0;
    for (why, topic) in candidates {
        let must_move = if why.is_record() {
            load.fullness() > FULLNESS_TO_REACH
        } else if *why >= Spare::Map || keeps_a_log {
            // Beside dated sections, those without a date are what the owner means to keep at hand.
            load.fullness() > 1.0
        } else if has_records {
            load.is_nearly_full()
        } else {
            load.fullness() > FULLNESS_TO_REACH
        };
        if !must_move {
            break;
        }
        let units = topic.runs.iter().map(|run| load::units(index.at(run))).sum::<usize>();
        load = without(load, topic.lines(index) - 1, units.saturating_sub(LINE_LENGTH));
        moving += 1;
    }
    if is_enough(index, before, load) { moving } else { 0 }
}

/// Whether going from `before` to `after` is worth the text that stops loading.
fn is_enough(index: &Note, before: Load, after: Load) -> bool {
    if before.cut_at.is_none() {
        return before.fullness() - after.fullness() >= LEAST_ROOM_WON;
    }
    // Pointers can still go into a second index.
    let pointers = entries(index);
    let units = pointers.iter().map(|entry| load::units(index.at(&entry.span))).sum();
    without(after, pointers.len(), units).fullness() <= 1.0
}

fn without(load: Load, lines: usize, units: usize) -> Load {
    Load { lines: load.lines.saturating_sub(lines), units: load.units.saturating_sub(units), ..load }
}

/// Why a topic can be spared, if it can. `rules` counts the blocks of its section that must stay.
fn spare(index: &Note, needs: &Needs, topic: &Topic, rules: usize, is_cut: bool) -> Option<Spare> {
    let is_among_rules = rules * BLOCKS_FOR_EACH_RULE > topic.items.len();
    // Once lines are cut off, a record that is mostly facts is worth parting from its rules.
    let has_too_many_rules = if is_cut { rules > topic.items.len() } else { is_among_rules };
    let is_worth_a_note = topic.lines(index) >= FEWEST_LINES || topic.bytes() >= FEWEST_BYTES;
    // What stays in the middle of a topic would be left without the lines around it.
    let is_in_one_piece = topic.runs.len() == 1;
    if !is_worth_a_note || has_too_many_rules || !is_in_one_piece {
        return None;
    }
    let content = by_content(index, needs, topic)?;
    let title = topic.title();
    if content == Spare::Finished && rules == 0 {
        Some(Spare::Finished)
    } else if MAP_HEADING.is_match(&title) && !records::names_one_job(index, &title) {
        Some(Spare::Map)
    } else if rules > 0 && content.is_record() {
        Some(Spare::MostOfARecord)
    } else if is_among_rules {
        None
    } else if rules > 0 && is_cut {
        Some(Spare::Remainder)
    } else {
        Some(content)
    }
}

/// What a topic mostly holds. `None` for a few lines of plain prose, which may be rules in words that we do not know.
fn by_content(index: &Note, needs: &Needs, topic: &Topic) -> Option<Spare> {
    let is_mostly =
        |is_so: &dyn Fn(&Item) -> bool| topic.items.iter().filter(|item| is_so(item)).count() * 2 > topic.items.len();
    let has_date = |item: &Item| date::all_in(index.at(&item.span)).next().is_some();
    if is_mostly(&|item| needs.at(&item.span) == Need::Finished) {
        Some(Spare::Finished)
    } else if records::heads_an_occasion(index, &topic.title()) || is_mostly(&has_date) {
        Some(Spare::Occasion)
    } else if is_mostly(&|item| holds_data(index.at(&item.span))) {
        Some(Spare::Reference)
    } else {
        (topic.lines(index) >= LINES_OF_A_LONG_TOPIC).then_some(Spare::Long)
    }
}

/// The number of a step is no figure.
fn holds_data(block: &str) -> bool {
    block[list_marker(block).unwrap_or(0)..].contains(|c: char| c.is_ascii_digit() || "`|".contains(c))
}
