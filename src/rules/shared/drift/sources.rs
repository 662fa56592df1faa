//! What claims are found in and checked against. The history of names is only read once a claim needs it.

use anyhow::Result;
use itertools::Itertools;

use crate::analysis::reading::dating::{self, Question, Written};
use crate::analysis::reading::{self, Doubt, Mention, wording};
use crate::note::Note;
use crate::note::date::day_of;
use crate::project::manifest::Manifest;
use crate::project::{Commit, Departure, OnProgress, Project, Sought, code};
use crate::rules::Pass;
use crate::rules::shared::citations::Citations;
use crate::store::Role;

pub struct Sources<'s, 'a> {
    pub pass: &'s Pass<'a>,
    pub project: &'a Project,
    pub citations: &'s Citations<'a>,
    /// Those that speak of the present, in path order.
    pub notes: Vec<&'a Note>,
    /// Those that could be parsed, in path order.
    pub manifests: Vec<Manifest>,
    /// Whether a manifest could not be parsed, and so might declare anything.
    pub has_unreadable_manifest: bool,
    on_progress: OnProgress<'s>,
}

impl<'s, 'a> Sources<'s, 'a> {
    pub fn new(pass: &'s Pass<'a>, citations: &'s Citations<'a>, on_progress: OnProgress<'s>) -> Self {
        let manifests = pass.project.manifests();
        Self {
            pass,
            project: pass.project,
            citations,
            notes: pass.notes(&[Role::Note, Role::Index]),
            has_unreadable_manifest: manifests.iter().any(Option::is_none),
            manifests: manifests.into_iter().flatten().collect(),
            on_progress,
        }
    }

    /// Code that git now ignores, or that may have gone into a submodule, has only left git's sight. So that is no departure.
    pub fn departures(&self, sought: &[Sought]) -> Result<Vec<Option<Departure>>> {
        if sought.is_empty() {
            return Ok(Vec::new());
        }
        let chronicle = self.project.chronicle(self.on_progress)?;
        let mut found = self.project.departures(chronicle, sought);
        self.project.weigh_renames(chronicle, sought, &mut found);
        let ignored = self.project.ignored(&found.iter().flatten().map(|one| one.file.as_str()).unique().collect_vec());
        let splits = self.project.commits_to_submodules();
        let is_in_sight = |one: &Departure| {
            !ignored.contains(&one.file) && !self.project.is_in_submodule(&one.file) && !splits.contains(&one.commit.id)
        };
        Ok(found.into_iter().map(|one| one.filter(is_in_sight)).collect())
    }

    pub fn arrivals(&self, sought: &[Sought]) -> Result<Vec<Option<Commit>>> {
        Ok(if sought.is_empty() {
            Vec::new()
        } else {
            self.project.arrivals(self.project.chronicle(self.on_progress)?, sought)
        })
    }

    /// A copy can only make a file's time later, so an early one shows that its words are older too.
    pub fn datings(&self, questions: &[Question]) -> Vec<Written> {
        let answers = dating::answers(self.project, self.pass.store, questions).into_iter().zip(questions);
        let by_file_time = |(answer, Question { note, commit, .. }): (Written, &Question)| {
            let is_older = self.pass.live.modified(&note.path).is_some_and(|time| day_of(time) < commit.date);
            if answer == Written::Unknown && is_older { Written::Before } else { answer }
        };
        answers.map(by_file_time).collect()
    }

    /// What is banned or generated under one name is so under the next, unless the note knows both.
    pub fn doubt_about_renaming(&self, note: &Note, mention: &Mention, new: &str) -> Option<Doubt> {
        if wording::is_told_as_gone(note, mention) {
            Some(Doubt::Told)
        } else if names_apart_from(note, new, note.at(&mention.span)) {
            Some(Doubt::NamesSuccessor)
        } else {
            reading::doubt_of_place(note, mention, self.pass.store.reads_as())
        }
    }

    /// Why the note may be right to mention a name that has gone, by its own words.
    pub fn doubt_about_name(&self, note: &Note, mention: &Mention) -> Option<Doubt> {
        if wording::is_told_as_gone(note, mention) {
            Some(Doubt::Told)
        } else if wording::is_example(note, mention) {
            Some(Doubt::Example)
        } else {
            reading::doubt_about_name(note, mention, self.pass.store.reads_as())
        }
    }
}

/// Whether `note` has the name `new` other than within `old`. Either name may be a part of the other.
fn names_apart_from(note: &Note, new: &str, old: &str) -> bool {
    let times = |text, name| code::whole_words(text, name).count();
    times(&note.text, new) > times(&note.text, old) * times(old, new)
}
