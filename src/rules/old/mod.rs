pub mod checks;
pub mod citations;
pub mod classify;
pub mod conflicts;
pub mod duplicates;
pub mod extract;
pub mod frontmatter;
pub mod ground;
pub mod headers;
pub mod promote;
pub mod reindex;
pub mod rename;
pub mod repeats;
pub mod restore;
pub mod secrets;
pub mod session;
pub mod stale;
pub mod superseded;
pub mod triage;

use super::{Harvest, Pass};
use crate::dream::{Confidence, Group, Harm, Rule, Severity, Trigger};
use crate::kinds::learned::corpus::Corpus;
use crate::kinds::memory::dialect::Dialect;
use crate::kinds::wiki::index;
use crate::kinds::wiki::schema::Schemas;
use crate::store::{KindName, Role};
use anyhow::Result;
use rayon::join;
/// With more dated notes than this, and most of the store dated, they are its log.
const LOG_FROM: usize = 30;

pub static BAD_SCHEMA: Rule = Rule::new("schema-unreadable", Severity::Warning, Harm::Untidy, Group::Format);

pub static SHORT_OF_SCHEMA: Rule = Rule::new("page-incomplete", Severity::Note, Harm::Untidy, Group::Format);

pub fn analyse<'a>(pass: &'a Pass<'a>) -> Result<(Harvest<'a>, restore::Watch)> {
    let with = |analyst: &(dyn Fn(&mut Harvest<'a>) + Sync)| {
        let mut harvest = Harvest::default();
        analyst(&mut harvest);
        harvest
    };
    let can_go_stale = pass.open.kind.profile().notes_can_go_stale;
    // First, on every core, since it reads each word. The analysts then fill each other's serial stretches.
    let table = repeats::Table::of(pass);
    let own = || {
        with(&|harvest| match pass.open.store.kind {
            KindName::Memory => memory(pass, harvest),
            KindName::Wiki => wiki(pass, harvest),
            KindName::Ideas => ideas(pass, harvest),
            KindName::Learned => learned(pass, harvest),
        })
        .and(with(&|harvest| secrets::audit(pass, harvest)))
    };
    let cited = || if can_go_stale { with(&|harvest| citations::audit(pass, harvest)) } else { Harvest::default() };
    let alike = || {
        with(&|harvest| {
            let clashes = duplicates::audit(pass, &table, harvest);
            if can_go_stale {
                conflicts::audit(pass, &table, clashes, harvest);
                repeats::audit(pass, &table, harvest);
            }
        })
    };
    let (alike, ((cited, own), lost)) = join(alike, || join(|| join(cited, own), || restore::audit(pass)));
    let (lost, watch) = lost?;
    Ok((lost.and(own).and(cited).and(alike), watch))
}

fn memory<'a>(pass: &'a Pass<'a>, harvest: &mut Harvest<'a>) {
    let logs = pass.notes(&[Role::Log]);
    let notes = pass.notes(&[Role::Note, Role::Log]);
    let keeps_log = logs.len() > LOG_FROM && logs.len() * 2 > notes.len();
    let topical = if keeps_log { pass.notes(&[Role::Note]) } else { notes.clone() };
    let dialect = Dialect::of(&notes);

    let leaving = extract::audit(pass, &dialect, harvest);
    let is_crowded = reindex::audit(pass, &topical, leaving, harvest);
    harvest.add_each(&notes, |note, harvest| frontmatter::audit(pass, note, &dialect, harvest));
    stale::audit(pass, &topical, is_crowded, harvest);
    rename::audit(pass, &logs, keeps_log, harvest);
}

fn wiki<'a>(pass: &'a Pass<'a>, harvest: &mut Harvest<'a>) {
    let schemas = Schemas::of(pass.live);
    for path in schemas.unreadable.iter().chain(&index::unreadable_template(pass.live)) {
        harvest
            .find(BAD_SCHEMA.on(path, "no required keys, sections or layout could be read from it, so it is not used"));
        harvest.remarks.push(format!("{path} could not be understood, so it is not used"));
    }
    for page in pass.notes(&[Role::Note]) {
        headers::audit(page, harvest);
        harvest.findings.extend(schemas.lint(page).map(|lacks| SHORT_OF_SCHEMA.on(&page.path, lacks)));
    }
    promote::audit(pass, &schemas, harvest);
    superseded::prune(pass, Confidence::High, harvest);
    if pass.options.trigger != Trigger::Manual {
        session::refine(pass, harvest);
    }
}

fn ideas<'a>(pass: &'a Pass<'a>, harvest: &mut Harvest<'a>) {
    triage::audit(pass, harvest);
}

fn learned<'a>(pass: &'a Pass<'a>, harvest: &mut Harvest<'a>) {
    // Decision records are often kept on purpose once superseded.
    superseded::prune(pass, Confidence::Low, harvest);
    if let Some(corpus) = Corpus::of(pass.live) {
        checks::audit(pass, &corpus, harvest);
    }
}
