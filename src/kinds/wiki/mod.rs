//! A typed wiki: `aiwiki/`, with a folder and a schema for each type of page.

mod foreign;
mod index;
mod manifest;
mod promote;
mod schema;
mod session;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Focus, Found, Harvest, Kind, OpenStore, Options, Outcome, Pass, Place, Record, Step, headers, succession};
use crate::dream::{Action, Confidence, Dream, Group, Harm, Rule, Severity, Trigger};
use crate::note::{Note, NotePath};
use crate::notebook::Notebook;
use crate::notebook::dreams::Shelf;
use crate::store::{KindName, Problem, Role, Snapshot, Store};
use schema::Schemas;

const RULES: &str = "CLAUDE.md";
const PROPOSED: &str = "proposed";
const SCHEMAS: &str = "schemas";
const RAW: &str = "raw";
const SESSIONS: &str = "sessions";
const ORACLES: &str = "oracles";

static BAD_SCHEMA: Rule = Rule::new("schema-unreadable", Severity::Warning, Harm::Untidy, Group::Format);
static SHORT_OF_SCHEMA: Rule = Rule::new("page-incomplete", Severity::Note, Harm::Untidy, Group::Format);

pub struct Wiki;

/// The folder that gives a page its type.
fn type_folder(path: &NotePath) -> &str {
    path.folder().split('/').next().unwrap_or_default()
}

fn is_index(path: &NotePath) -> bool {
    path.file_name().eq_ignore_ascii_case(index::FILE)
}

fn is_rules(path: &NotePath) -> bool {
    path.file_name().eq_ignore_ascii_case(RULES) || path.is_in(SCHEMAS)
}

fn is_page(path: &NotePath) -> bool {
    !is_index(path) && !is_rules(path)
}

impl Kind for Wiki {
    fn name(&self) -> KindName {
        KindName::Wiki
    }

    fn discover(&self, place: &Place, found: &mut Found) {
        place.folders().for_each(|folder| found.add_within(place, KindName::Wiki, folder, "aiwiki", "wiki"));
    }

    fn recognises(&self, root: &Path) -> bool {
        root.ends_with("aiwiki")
    }

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot> {
        Snapshot::read(&store.root, |path| path.as_str() != PROPOSED, &[], earlier)
    }

    fn may_write(&self, _: &Store, path: &NotePath, _: Action) -> bool {
        path.is_plain_note() && !type_folder(path).eq_ignore_ascii_case(PROPOSED) && !is_rules(path)
    }

    fn role(&self, note: &Note) -> Role {
        match type_folder(&note.path) {
            _ if !is_page(&note.path) => Role::Aside,
            RAW | SESSIONS | ORACLES => Role::Log,
            _ => Role::Note,
        }
    }

    fn audit<'a>(&self, pass: &'a Pass, harvest: &mut Harvest<'a>) {
        let schemas = Schemas::of(pass.live);
        for path in schemas.unreadable.iter().chain(&index::unreadable_template(pass.live)) {
            harvest.find(
                BAD_SCHEMA.on(path, "no required keys, sections or layout could be read from it, so it is not used"),
            );
            harvest.remarks.push(format!("{path} could not be understood, so it is not used"));
        }
        for page in pass.notes(&[Role::Note]) {
            headers::audit(page, harvest);
            harvest.findings.extend(schemas.lint(page).map(|lacks| SHORT_OF_SCHEMA.on(&page.path, lacks)));
        }
        promote::audit(pass, &schemas, harvest);
        succession::prune(pass, Confidence::High, harvest);
        if pass.options.trigger != Trigger::Manual {
            session::refine(pass, harvest);
        }
    }

    fn derive(&self, step: &mut Step) {
        index::derive(step);
    }

    fn lint(&self, after: &Snapshot, note: &Note) -> Vec<String> {
        let names = after.names();
        let broken = note.links().iter().filter(|link| link.is_markdown() && names.follow(note, link).is_none());
        let broken = broken.filter(|link| link.path().is_some_and(|path| !after.is_unseen(path)));
        let broken = broken.map(|link| format!("its link to {} leads nowhere", note.at(&link.target)));
        if is_page(&note.path) { Schemas::of(after).lint(note).into_iter().chain(broken).collect() } else { Vec::new() }
    }

    fn may_merge(&self, a: &Note, b: &Note) -> bool {
        type_folder(&a.path) == type_folder(&b.path) && type_folder(&a.path) != SESSIONS
    }

    fn rules<'a>(&self, live: &'a Snapshot) -> Option<&'a Note> {
        live.get(&NotePath::known(RULES)).map(AsRef::as_ref)
    }

    fn shelf(&self, store: &Store, _: &Notebook) -> Shelf {
        Shelf { folder: store.root.join(PROPOSED), mirror: "", shared: false }
    }

    fn focus(&self, open: &OpenStore, live: &Snapshot, options: &Options) -> Result<Focus> {
        let mut focus = Focus::in_turn(open, live, options, options.max.filter(|max| *max > 0))?;
        focus.also = session::active(live, open.clock.today()).map(|page| page.path.clone());
        Ok(focus)
    }

    fn record(&self, pass: &Pass, outcome: &Outcome, dream: &mut Dream) -> Result<Record> {
        Ok(manifest::record(pass, outcome, dream))
    }

    fn closing_line(&self, written: Option<(&Dream, &Outcome)>) -> Option<String> {
        Some(written.map_or("NO SIGNAL TO CONSOLIDATE".into(), |(dream, Outcome { counts, .. })| {
            format!(
                "DREAM COMPLETE: dream_id={} changed={} new={} deleted={}",
                dream.id, counts.changed, counts.new, counts.deleted
            )
        }))
    }

    fn foreign(&self, open: &OpenStore, others: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
        foreign::read_all(open, others, problems)
    }

    fn settle(&self, open: &OpenStore) -> Result<()> {
        manifest::settle(open)
    }
}
