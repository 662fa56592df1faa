//! Signs that the owner keeps a note out of the index on purpose. Listing it again would undo their work.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::reading::records;
use crate::analysis::{succession, work};
use crate::dream::MOST_FIXES_IN_A_NOTE;
use crate::kinds::memory::layout::is_index;
use crate::note::date::days_between;
use crate::note::link::Style;
use crate::note::{Note, NotePath};
use crate::project::last_part;
use crate::rules::Pass;
use crate::words::work::PLAN_OR_NEXT;

/// For this long, a note on one day may be worth a line.
const FRESH_FOR_DAYS: i64 = 7;
/// For this long, a note on the state of the project is likely to hold.
const CURRENT_FOR_DAYS: i64 = 14;
/// An owner may commit this many notes without noticing that they have no line.
const MOST_COMMITTED_BY_OVERSIGHT: usize = 20;

/// Each of the `unlisted` notes that seems to be left out on purpose, with the reason.
pub fn reasons<'a>(
    pass: &Pass,
    index: Option<&Note>,
    unlisted: &[&'a Note],
    working_files: &FxHashSet<&NotePath>,
) -> FxHashMap<&'a NotePath, &'static str> {
    if unlisted.is_empty() {
        return FxHashMap::default();
    }
    if index.is_some_and(|index| is_a_selection(pass, index, unlisted)) && !pass.options.asks_for_every_fix() {
        let reason = "so many notes have no line that the index seems to be a selection";
        return unlisted.iter().map(|note| (&note.path, reason)).collect();
    }
    let in_index = index.map(|index| IndexMentions::of(pass, index));
    let momentary: Vec<_> = unlisted.par_iter().copied().filter(|note| is_about_a_moment(note)).collect();
    let mut past = pass.last_written(&momentary);
    past.retain(|_, day| days_between(*day, pass.today) > FRESH_FOR_DAYS);
    let long_left_out = long_left_out(pass, unlisted);
    let read_by_path = pass.read_by_path(unlisted.iter().map(|note| &note.path));
    let replaced = succession::said_to_be_replaced(pass.live);
    let doubt_about = |note: &&Note| {
        if working_files.contains(&note.path) {
            Some("it has no header, and is a backup or lies in a subfolder, so it may be no memory")
        } else if has_had_its_day(pass, note) {
            Some("it is a record of a day that is past, or of something that is over")
        } else if replaced.contains(note.path.file_name()) {
            Some("another note says that it replaces this one")
        } else if read_by_path.contains(&&note.path) {
            Some("the instructions, another index, a subagent or a skill name it by its path")
        } else if past.contains_key(&note.path) {
            Some("it tells how some work stood over a week ago")
        } else if long_left_out.contains(&note.path) {
            Some("it is about the project as it stood when it was committed, over two weeks ago")
        } else if is_committed_bare(pass, note) {
            Some("it was committed with no header and no line, so it may be no memory")
        } else if is_named_like_a_document(note) {
            Some("its name is in capitals, as that of a file which is read by its path")
        } else {
            in_index.as_ref().and_then(|mentions| mentions.reason(note))
        }
    };
    unlisted.par_iter().filter_map(|note| Some((&note.path, doubt_about(note)?))).collect()
}

/// Whether the notes without a line outnumber the others, and are too many to be oversights.
fn is_a_selection(pass: &Pass, index: &Note, unlisted: &[&Note]) -> bool {
    let committed = || unlisted.iter().filter(|note| pass.is_tracked(&note.path)).count();
    let are_many = unlisted.len() > MOST_FIXES_IN_A_NOTE || committed() > MOST_COMMITTED_BY_OVERSIGHT;
    are_many && unlisted.len() > index.links().len()
}

/// The `project` notes that their owner has committed without a line and left so. Most are out of date by then.
fn long_left_out(pass: &Pass, unlisted: &[&Note]) -> FxHashSet<NotePath> {
    let is_state_of_work = |note: &&Note| note.field("type") == Some("project") && pass.is_tracked(&note.path);
    let notes = unlisted.iter().copied().filter(is_state_of_work).collect_vec();
    if notes.is_empty() || pass.options.asks_for_every_fix() {
        return FxHashSet::default();
    }
    let dates = pass.last_written(&notes).into_iter();
    dates.filter(|(_, day)| days_between(*day, pass.today) > CURRENT_FOR_DAYS).map(|(path, _)| path).collect()
}

/// A second index has no header either, and does need its line.
fn is_committed_bare(pass: &Pass, note: &Note) -> bool {
    note.header().is_none() && !is_index(note) && pass.is_tracked(&note.path) && !pass.options.asks_for_every_fix()
}

/// A line for it would put yesterday's state into every session.
fn has_had_its_day(pass: &Pass, note: &Note) -> bool {
    let is_old = |day| days_between(day, pass.today) > FRESH_FOR_DAYS;
    // A name such as `summary-april-11` gives no day to count from.
    let is_past = note.log_date().map_or_else(|| !note.is_from_user() && records::is_named_for_a_time(note), is_old);
    let is_bare_report = note.header().is_none() && note.log_date().is_none() && records::is_named_as_log(note);
    is_past || is_bare_report || records::is_closed(note)
}

/// A plan, a review or a report, or a note on a single job that it calls unfinished.
fn is_about_a_moment(note: &Note) -> bool {
    let is_passing = || records::is_named_as_log(note) || work::has_open_work(note);
    PLAN_OR_NEXT.is_match(note.path.stem())
        || (!note.is_from_user() && records::is_about_one_occasion(note) && is_passing())
}

/// Files that are only kept here, unlisted and with no header: backups, and drafts in a subfolder.
pub fn working_files<'a>(notes: &[&Note], index: Option<&Note>, unlisted: &[&'a Note]) -> FxHashSet<&'a NotePath> {
    let most_have_headers = notes.iter().filter(|note| note.header().is_some()).count() * 2 > notes.len();
    let bare = unlisted.iter().filter(|note| note.header().is_none() && !is_index(note));
    let links = index.map_or(&[][..], Note::links).iter();
    let listed_folders: FxHashSet<_> = links.filter_map(|link| Some(link.path()?.folder())).collect();
    let is_for_other_files = |folder: &str| {
        !folder.is_empty() && (most_have_headers || (index.is_some() && !listed_folders.contains(folder)))
    };
    bare.map(|note| &note.path).filter(|path| is_backup(path) || is_for_other_files(path.folder())).collect()
}

/// As `pump.md.backup.md` is.
fn is_backup(path: &NotePath) -> bool {
    path.stem().contains(".md.")
}

/// A name in capitals, such as `HANDOVER.md`, is that of a file which is read by its path and not recalled.
pub fn is_named_like_a_document(note: &Note) -> bool {
    let stem = note.path.stem();
    note.field("description").is_none()
        && !is_index(note)
        && stem.contains(char::is_uppercase)
        && !stem.contains(char::is_lowercase)
}

/// What the index shows of the notes that it does not link to.
struct IndexMentions {
    /// What the index has in backticks or double brackets, or links to from the project's root, less any folders.
    mentioned: FxHashSet<String>,
    /// The file names that the index had in an earlier commit, and lacks in its last.
    once_listed: FxHashSet<String>,
}

impl IndexMentions {
    fn of(pass: &Pass, index: &Note) -> Self {
        let from_root = index.links().iter().filter(|link| pass.project.tracks(index.at(&link.target)));
        // Two notes may have one name, and such a link may mean either.
        let by_name = index.links().iter().filter(|link| link.style == Style::Wiki);
        let spans = index.outline().code_spans.iter().chain(from_root.chain(by_name).map(|link| &link.target));
        let mentioned = spans.map(|span| last_part(index.at(span).trim_matches('`')).to_owned());
        let place = pass.place_of(&index.path).filter(|place| pass.project.tracks(place.as_str()));
        let versions = place.map(|place| pass.project.versions_of(place.as_str())).unwrap_or_default();
        let Some((last, earlier)) = versions.split_first() else {
            return Self { mentioned: mentioned.collect(), once_listed: FxHashSet::default() };
        };
        // A line that only the file on disk lacks may have been lost by accident a moment ago.
        let still_listed: FxHashSet<_> = file_names_in(last).collect();
        let taken_out = earlier.iter().flat_map(|text| file_names_in(text)).filter(|name| !still_listed.contains(name));
        Self { mentioned: mentioned.collect(), once_listed: taken_out.map(str::to_owned).collect() }
    }

    /// Why `note` seems to be left out on purpose, if it does.
    fn reason(&self, note: &Note) -> Option<&'static str> {
        let mut names = [note.path.stem(), note.path.file_name()].into_iter().chain(note.field("name"));
        if names.any(|name| self.mentioned.contains(name)) {
            Some("the index names it, though not by a link from its own folder")
        } else if self.once_listed.contains(note.path.file_name()) {
            Some("a commit took its line out")
        } else {
            None
        }
    }
}

fn file_names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "()[]<>/`#".contains(c)).filter(|word| word.ends_with(".md"))
}
