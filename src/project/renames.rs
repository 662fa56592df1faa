//! Whether a rename was only a rename.
//!
//! If one thing had the old name, and its users took the new one and changed in no other way, then what was true of
//! it still is.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::chronicle::{Change, Chronicle};
use super::code::{Definition, code_lines, hash_of, holds, is_test, renamed};
use super::departures::{Departure, Snag, Sought, Version, candidates, name_departure, versions_of};
use super::repository::Project;

/// How many of the files that used a name are read.
const MOST_USERS: usize = 12;
/// A rename may come with other work on one use in this many.
const USES_FOR_EACH_CHANGED: usize = 3;

struct Rename<'a> {
    old: &'a str,
    new: &'a str,
    departure: &'a Departure,
}

impl<'a> Rename<'a> {
    fn of(sought: &'a Sought, departure: &'a Option<Departure>) -> Option<Self> {
        let departure = departure.as_ref().filter(|_| !matches!(sought, Sought::Entry(..)))?;
        Some(Self { old: sought.name(), new: departure.new_name.as_deref()?, departure })
    }
}

impl Project {
    /// Gives each rename among the departures that were `found` for `sought` its snag, if it has one.
    pub fn weigh_renames(&self, chronicle: &Chronicle, sought: &[Sought], found: &mut [Option<Departure>]) {
        if found.iter().flatten().all(|departure| departure.new_name.is_none()) {
            return;
        }
        let undefining = candidates(chronicle, sought, |file| &file.undefined);
        let renames = sought.iter().zip(&*found).map(|(one, departure)| Rename::of(one, departure)).collect_vec();
        let elsewhere = undefining.into_iter().zip(&renames).map(|(mut changes, rename)| {
            changes.retain(|change| rename.as_ref().is_some_and(|rename| may_end_another(chronicle, change, rename)));
            changes
        });
        let namesakes = self.look_into(sought, elsewhere.collect(), |one, sides| {
            let other = name_departure(one.name(), sides)?;
            let is_declared = other.definition == Some(Definition::Declaration) && !other.is_local;
            is_declared.then_some(Snag::Namesake { file: other.file })
        });
        let used_otherwise = self.used_otherwise(chronicle, &renames);
        for ((departure, namesake), is_used_otherwise) in found.iter_mut().zip(namesakes).zip(used_otherwise) {
            if let Some(departure) = departure {
                departure.snag = namesake.or(is_used_otherwise.then_some(Snag::UsedOtherwise));
            }
        }
    }

    fn used_otherwise(&self, chronicle: &Chronicle, renames: &[Option<Rename>]) -> Vec<bool> {
        let users = renames.iter().map(|rename| rename.iter().flat_map(|one| users(chronicle, one)).collect_vec());
        let users = users.collect_vec();
        let texts = self.texts_around(users.iter().flatten().copied());
        let pairs = renames.iter().zip(&users);
        pairs.map(|(rename, users)| rename.as_ref().is_some_and(|one| changed_its_uses(one, users, &texts))).collect()
    }
}

/// Whether too many of the lines with the old name are not there afterwards, the same but for the name.
fn changed_its_uses(Rename { old, new, .. }: &Rename, users: &[Change], texts: &FxHashMap<Version, String>) -> bool {
    let (mut uses, mut changed) = (0, 0);
    for change in users {
        let [before, after] = versions_of(*change).map(|version| texts.get(&version).map_or("", String::as_str));
        let after = without_layout(after);
        for line in code_lines(change.file.path(), before).filter(|line| holds(line, old) && !is_import(line)) {
            uses += 1;
            if !after.contains(&without_layout(&renamed(line, old, new))) {
                changed += 1;
            }
        }
    }
    changed * USES_FOR_EACH_CHANGED > uses
}

/// A commit that also declares either name has only taken it to another file.
fn may_end_another(chronicle: &Chronicle, change: &Change, Rename { old, new, departure }: &Rename) -> bool {
    let path = change.file.path();
    path != departure.file && !is_test(path) && ![old, new].iter().any(|name| chronicle.declares(change.commit, name))
}

/// The other files that lost the old name in the commit of the rename, and stayed.
fn users<'c>(chronicle: &'c Chronicle, Rename { old, departure, .. }: &Rename) -> Vec<Change<'c>> {
    let hash = hash_of(old);
    let is_user = |Change { file, .. }: &Change| {
        let is_other_code = file.path() != departure.file && !is_test(file.path());
        is_other_code && file.after.is_some() && file.dropped.binary_search(&hash).is_ok()
    };
    chronicle.changes_in(&departure.commit).filter(is_user).take(MOST_USERS).collect()
}

/// An import names files too, which are often renamed along with it.
fn is_import(line: &str) -> bool {
    ["import ", "from ", "use ", "export {"].iter().any(|start| line.trim_start().starts_with(start))
}

/// A name of another length makes a formatter break the line anew.
fn without_layout(code: &str) -> String {
    code.chars().filter(|c| !c.is_whitespace() && *c != ',').collect()
}
