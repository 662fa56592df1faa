//! Citations and links that no longer lead anywhere.

mod deleted;
pub mod links;
mod moved;
mod remark;

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use crate::analysis::citation::{self, Citation, Status, Why};
use crate::dream::{Edit, Evidence, Finding, Group, Harm, Rule, Severity};
use crate::note::Note;
use crate::note::text::{Span, clip};
use crate::project::Commit;
use crate::rules::{Harvest, Pass};
use crate::store::Role;
pub use remark::unmarked;

const MOST_FILES_MEANT: usize = 8;

pub static SYMBOL: Rule = Rule::new("citation-symbol", Severity::Warning, Harm::Wrong, Group::Stale);
static LINE: Rule = Rule::new("citation-line", Severity::Note, Harm::Untidy, Group::Stale);
pub static MISSING: Rule = Rule::new("citation-missing", Severity::Warning, Harm::Wrong, Group::Stale);

/// The text of the files that citations may mean.
type Files<'a> = HashMap<&'a str, String>;

/// The citations in one note that are written alike, and so are one edit.
struct Cited<'a> {
    note: &'a Note,
    all: Vec<&'a Citation>,
}

pub fn audit(pass: &Pass, harvest: &mut Harvest) {
    let (open, project) = (pass.open, &pass.open.project);
    let notes = pass.notes(&[Role::Note, Role::Index]);
    let scanned: Vec<_> =
        notes.par_iter().map(|note| (*note, open.citations(pass.live, note), links::dead(pass, note))).collect();
    let cited = scanned
        .iter()
        .flat_map(|(note, citations, _)| citations.iter().map(move |citation| (*note, citation)))
        .collect_vec();
    if !cited.is_empty() {
        harvest.remarks.extend(project.blind_spot().map(str::to_owned));
    }
    let statuses = citation::check(project, &cited);
    let needed = cited.iter().zip(&statuses).flat_map(|((_, citation), status)| match status {
        Status::Live(files) if citation.symbol.is_some() || citation.line.is_some() => {
            &files[..files.len().min(MOST_FILES_MEANT)]
        }
        Status::Moved { to, .. } => std::slice::from_ref(to),
        _ => &[],
    });
    let files = needed
        .unique()
        .collect_vec()
        .into_par_iter()
        .filter_map(|file| Some((file.as_str(), project.read(file)?)))
        .collect();
    let (wants_every_pointer, declined) = (
        open.store.kind == crate::store::KindName::Learned && crate::kinds::learned::corpus::is_perk(pass.live),
        open.ledger.declined(),
    );
    let (mut statuses, mut symbols) = (statuses.iter(), Vec::new());
    for (note, citations, dead) in &scanned {
        let mut own = citations.iter().zip(statuses.by_ref()).collect_vec();
        links::audit(pass, note, dead, &mut own, harvest);
        let mut gone = deleted::Gone::default();
        for (cited, status) in Cited::grouped(note, &own) {
            match status {
                Status::Live(meant) => harvest.findings.extend(within_file(&cited, meant, &files)),
                Status::Moved { to, split: Some(split), .. } => {
                    harvest.findings.extend(moved::findings_of_split(&cited, to));
                    gone.add(&cited, split);
                }
                Status::Moved { to, commit, .. } => moved::audit(pass, &cited, to, commit, &files, harvest),
                Status::Deleted(deletion) => {
                    harvest.findings.extend(deleted::findings(&cited, deletion));
                    gone.add(&cited, deletion);
                }
                Status::Unverifiable(why) if wants_every_pointer && is_missing(pass, &cited, *why) => harvest
                    .findings
                    .extend(cited.findings(&MISSING, format!("{} does not exist; {why}", cited.written()))),
                Status::Unverifiable(_) => {}
            }
        }
        let cites_living = own.iter().any(|(_, status)| status.is_living());
        symbols.extend(gone.propose(pass, note, cites_living, &declined, harvest));
    }
    // The reducers will ask about these one note at a time.
    project.holders(&symbols);
}

impl<'a> Cited<'a> {
    fn grouped(note: &'a Note, own: &[(&'a Citation, &'a Status)]) -> impl Iterator<Item = (Self, &'a Status)> {
        let alike = own.iter().into_group_map_by(|(citation, status)| {
            (note.at(&citation.outer), note.at(&citation.whole), status.is_stale())
        });
        let in_order = alike.into_values().sorted_by_key(|same| same[0].0.span.start);
        in_order.map(move |same| (Self { note, all: same.iter().map(|(citation, _)| *citation).collect() }, same[0].1))
    }

    fn first(&self) -> &'a Citation {
        self.all[0]
    }

    fn written(&self) -> &'a str {
        self.note.at(&self.first().whole)
    }

    fn findings(&self, rule: &'static Rule, message: String) -> impl Iterator<Item = Finding> {
        self.all.iter().map(move |citation| rule.at(self.note, citation.outer.start, &message).about(self.written()))
    }

    fn evidence(&self) -> Evidence {
        Evidence::at(self.note, self.first().span.start, format!("cites {}", self.written()))
    }

    /// A path may also stand within a longer citation, which another edit changes. The character before sets it apart.
    fn replaced(&self, new: &str) -> Edit {
        let note = self.note;
        let is_alone = note.text.matches(note.at(&self.first().outer)).count() == self.all.len();
        let before = self.all.iter().map(|citation| note.text[..citation.outer.start].chars().next_back());
        let lead = before.dedup().exactly_one().ok().flatten().filter(|c| !is_alone && !c.is_control());
        let lead = lead.map(String::from).unwrap_or_default();
        let spans = self.all.iter().map(|Citation { outer, .. }| outer.start - lead.len()..outer.end).collect_vec();
        Edit::correct(note, &spans, lead + new)
    }

    fn marked(&self, remark: &str) -> Edit {
        self.replaced(&format!("{} ({remark})", self.note.at(&self.first().outer)))
    }
}

fn by(commit: &Commit, what: String) -> Evidence {
    Evidence::said(format!("{what} on {}: “{}”", commit.date, clip(&commit.subject, 80))).by_commit(&commit.id)
}

/// A citation or link with its path replaced, also where a link's words are that path.
fn repointed(note: &Note, outer: &Span, path: &Span, new: &str, also: Option<(&str, &str)>) -> String {
    let spellings = [(note.at(path), new)].into_iter().chain(also);
    let labels = spellings
        .cartesian_product(["", "`"])
        .map(|((old, new), tick)| [old, new].map(|words| format!("[{tick}{words}{tick}](")));
    let whole =
        format!("{}{new}{}", &note.text[outer.start..path.start], &note.text[path.end..outer.end.max(path.end)]);
    labels.into_iter().find_map(|[old, new]| Some(new + whole.strip_prefix(&old)?)).unwrap_or(whole)
}

fn within_file(cited: &Cited, meant: &[String], files: &Files) -> Option<Finding> {
    let texts: Vec<_> = meant.iter().map(|file| files.get(file.as_str())).collect::<Option<_>>()?;
    let citation = cited.first();
    let (rule, message) = match (&citation.symbol, citation.line) {
        (Some(symbol), _) if !texts.iter().any(|text| text.contains(symbol)) => {
            (&SYMBOL, format!("{} no longer holds `{symbol}`", citation.path))
        }
        (_, Some(line)) if texts.iter().all(|text| text.lines().count() < line) => {
            (&LINE, format!("{} has no line {line}", citation.path))
        }
        _ => return None,
    };
    cited.findings(rule, message).next()
}

fn is_missing(pass: &Pass, cited: &Cited, why: Why) -> bool {
    let (citation, project) = (cited.first(), &pass.open.project);
    let fills_code_span =
        citation.outer != citation.whole && cited.note.at(&citation.outer).trim_matches('`') == cited.written();
    let is_pointer = citation.is_link || (citation.path.contains('/') && fills_code_span);
    let is_package = |module: &str| !project.live(&format!("{module}/__init__.py")).is_empty();
    is_pointer
        && why != Why::Ignored
        && project.root.is_some()
        && !citation.path.strip_suffix(".py").is_some_and(is_package)
}
