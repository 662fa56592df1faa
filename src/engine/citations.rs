//! Citations and links that no longer lead anywhere.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use crate::dream::{Action, Choice, Confidence, Edit, Evidence, Finding, Group, Harm, Proposal, Rule, Severity};
use crate::evidence::Commit;
use crate::evidence::citation::{self, Citation, Status, Why};
use crate::kinds::{Harvest, OpenStore, Pass};
use crate::note::entry::entry_at;
use crate::note::link;
use crate::note::text::{self, clip};
use crate::note::{Note, NotePath, word};
use crate::notebook::ledger::Wishes;
use crate::store::{Role, Snapshot};

/// A note this short that cites only deleted code is about that code.
const SHORT_NOTE: usize = 12;

static MOVED: Rule = Rule::new("citation-moved", Severity::Warning, Harm::Wrong, Group::Stale).batched(
    3,
    "citation",
    "name files that git saw renamed. Each gets the file's present path.",
);
static DRIFTED: Rule = Rule::new("citation-moved", Severity::Warning, Harm::Untidy, Group::Stale).batched(
    3,
    "citation",
    "name files that were renamed and no longer hold what the note says. Each is marked so in place.",
);
static DELETED: Rule = Rule::new("citation-deleted", Severity::Warning, Harm::Wrong, Group::Stale).batched(
    4,
    "note",
    "cite files that git saw deleted. Each citation is marked so in place, with the commit.",
);
static OBSOLETE: Rule = Rule::new("subject-deleted", Severity::Warning, Harm::Wrong, Group::Stale);
static SYMBOL: Rule = Rule::new("citation-symbol", Severity::Warning, Harm::Wrong, Group::Stale);
static LINE: Rule = Rule::new("citation-line", Severity::Note, Harm::Untidy, Group::Stale);
static MISSING: Rule = Rule::new("citation-missing", Severity::Warning, Harm::Wrong, Group::Stale);
static BROKEN: Rule = Rule::new("broken-link", Severity::Warning, Harm::Wrong, Group::Stale).batched(
    2,
    "link",
    "point to notes that have moved within the store.",
);

/// What a note cites beyond the store's own notes.
pub fn cited_by(open: &OpenStore, live: &Snapshot, note: &Note) -> Vec<Citation> {
    let is_note = |citation: &Citation| {
        let written = note.at(&citation.span);
        let paths = [note.path.resolve(written), NotePath::new(written).filter(|_| !citation.is_link)];
        crate::note::is_markdown(written) && paths.iter().flatten().any(|path| live.find(path).is_some())
    };
    let mut citations = citation::scan(note, open.place_of(&note.path).as_ref(), &open.project);
    citations.retain(|citation| !is_note(citation));
    citations
}

pub fn audit(pass: &Pass, harvest: &mut Harvest) {
    let (open, project) = (pass.open, &pass.open.project);
    let notes = pass.notes(&[Role::Note, Role::Index]);
    let scanned: Vec<_> =
        notes.par_iter().map(|note| (*note, cited_by(open, pass.live, note), dead_links(pass, note))).collect();
    let cited = scanned
        .iter()
        .flat_map(|(note, citations, _)| citations.iter().map(move |citation| (*note, citation)))
        .collect_vec();
    if !cited.is_empty() {
        harvest.remarks.extend(project.blind_spot().map(str::to_owned));
    }
    let statuses = citation::check(project, &cited);
    let needed = cited.iter().zip(&statuses).flat_map(|((_, citation), status)| match status {
        Status::Live(files) if citation.symbol.is_some() || citation.line.is_some() => &files[..files.len().min(8)],
        Status::Moved { to, .. } => std::slice::from_ref(to),
        _ => &[],
    });
    let files = needed
        .unique()
        .collect_vec()
        .into_par_iter()
        .filter_map(|file| Some((file.as_str(), project.read(file)?)))
        .collect();
    let mut reader = Reader {
        pass,
        files,
        wants_every_pointer: open.kind.wants_every_pointer(pass.live),
        checks_own_index: open.kind.load(pass.live).is_some(),
        wishes: pass.open.ledger.wishes(),
        symbols: Vec::new(),
    };
    let mut statuses = statuses.iter();
    for (note, citations, dead) in &scanned {
        let mut own = citations.iter().zip(statuses.by_ref()).collect_vec();
        for link in dead {
            let status = own.iter().find(|(citation, _)| citation.span == link.target).map(|(_, status)| *status);
            if !reader.is_index_line(note, link)
                && status.is_none_or(|status| matches!(status, Status::Unverifiable(_)))
            {
                reader.broken_link(note, link, harvest);
            }
        }
        own.retain(|(citation, status)| {
            !dead
                .iter()
                .any(|link| link.target == citation.span && (!status.is_stale() || reader.is_index_line(note, link)))
        });
        reader.note(note, &own, harvest);
    }
    // The reducers will ask about these one note at a time.
    project.holders(&reader.symbols);
}

/// Markdown links to notes of this store that are not there.
fn dead_links<'a>(pass: &Pass, note: &'a Note) -> Vec<&'a link::Link> {
    let is_dead = |link: &&link::Link| {
        link.path().is_some_and(|path| pass.live.find(path).is_none() && !pass.live.is_unseen(path))
    };
    note.links().iter().filter(|link| link.is_markdown()).filter(is_dead).collect()
}

struct Reader<'a> {
    pass: &'a Pass<'a>,
    files: HashMap<&'a str, String>,
    wants_every_pointer: bool,
    checks_own_index: bool,
    wishes: Wishes<'a>,
    symbols: Vec<String>,
}

fn by(commit: &Commit, what: String) -> Evidence {
    Evidence::said(format!("{what} on {}: “{}”", commit.date, clip(&commit.subject, 80))).by_commit(&commit.id)
}

impl Reader<'_> {
    /// A kind that loads an index checks its lines itself.
    fn is_index_line(&self, note: &Note, link: &link::Link) -> bool {
        let line = text::whole_lines(&note.text, link.whole.clone());
        self.pass.role(&note.path) == Some(Role::Index) && self.checks_own_index && entry_at(note, line).is_some()
    }

    fn broken_link(&self, note: &Note, link: &link::Link, harvest: &mut Harvest) {
        let Some(target) = link.path() else { return };
        let written = note.at(&link.target);
        if self.pass.open.project.read(written).is_some() {
            return;
        }
        let finding = BROKEN.at(note, link.whole.start, format!("its link to {written} leads nowhere")).about(written);
        let Some(now) = self.pass.moved_note(target).filter(|now| *now != note.path) else {
            return harvest.find(finding);
        };
        let proposal = Proposal::new(
            Action::Relink,
            &[&note.path],
            note.at(&link.whole),
            format!("{} links to {written}, which is now {now}.", note.path),
        )
        .editing([Edit::correct(
            note,
            std::slice::from_ref(&link.whole),
            respelled(note, &link.whole, &link.target, &link::encode(&note.path.route_to(&now))),
        )])
        .backed(
            Confidence::Med,
            [
                Evidence::at(note, link.whole.start, format!("links to {written}")),
                Evidence::on(&now, "the note of that name"),
            ],
        );
        harvest.mend(finding.suggesting(&now), proposal);
    }

    fn note(&mut self, note: &Note, cited: &[(&Citation, &Status)], harvest: &mut Harvest) {
        let mut marks = Vec::new();
        let mut gone = Vec::new();
        // Occurrences that are written alike are one edit.
        let alike = cited.iter().into_group_map_by(|(citation, status)| {
            (note.at(&citation.outer), note.at(&citation.whole), status.is_stale())
        });
        for same in alike.into_values().sorted_by_key(|same| same[0].0.span.start) {
            let (citation, status) = *same[0];
            let (written, places) =
                (note.at(&citation.whole), same.iter().map(|(citation, _)| citation.outer.clone()).collect_vec());
            let each = |rule: &'static Rule, message: String| {
                places.iter().map(|place| rule.at(note, place.start, &message).about(written)).collect_vec()
            };
            let marked =
                |remark: String| Edit::correct(note, &places, format!("{} ({remark})", note.at(&citation.outer)));
            match status {
                Status::Live(files) => harvest.findings.extend(self.within_file(note, citation, files)),
                Status::Moved { to, commit } => {
                    let symbols =
                        same.iter().flat_map(|(citation, _)| citation::symbols_of(note, citation)).collect_vec();
                    let absent = symbols.first().filter(|_| {
                        self.files
                            .get(to.as_str())
                            .is_some_and(|code| !symbols.iter().any(|symbol| code.contains(symbol)))
                    });
                    let evidence = [
                        by(commit, format!("{} was renamed", citation.path)),
                        Evidence::at(note, citation.span.start, format!("cites {written}")),
                        Evidence::in_file(to, None, "where it is now"),
                    ];
                    let (rule, action, confidence, what, edit) = match absent {
                        Some(symbol) => (
                            &DRIFTED,
                            Action::Revise,
                            Confidence::Med,
                            format!("{to}, which no longer holds `{symbol}`"),
                            marked(format!("renamed to `{to}` in {}, without `{symbol}`", commit.short())),
                        ),
                        None => (
                            &MOVED,
                            Action::Relink,
                            Confidence::High,
                            to.clone(),
                            Edit::correct(
                                note,
                                &places,
                                respelled(note, &citation.outer, &citation.span, &self.spelling(note, citation, to)),
                            ),
                        ),
                    };
                    harvest.findings.extend(
                        each(rule, format!("{written} is now {what}"))
                            .into_iter()
                            .map(|finding| finding.suggesting(to)),
                    );
                    let proposal = Proposal::new(
                        action,
                        &[&note.path],
                        &format!("{written} {to}"),
                        format!("{} cites {written}, which is now {what}.", note.path),
                    );
                    harvest.propose(rule, proposal.editing([edit]).backed(confidence, evidence));
                }
                Status::Deleted { was, commit } => {
                    harvest.findings.extend(each(
                        &DELETED,
                        format!("{written} was deleted in {} on {}", commit.short(), commit.date),
                    ));
                    // A link to nothing is of no use, so its words stay and it goes.
                    let label = note
                        .links_in(&citation.outer)
                        .first()
                        .filter(|link| citation.is_link && link.style == link::Style::Inline)
                        .map(|link| note.at(&link.label));
                    let remark = format!("deleted in {}", commit.short());
                    marks.push(label.map_or_else(
                        || marked(remark.clone()),
                        |label| Edit::correct(note, &places, format!("{label} (`{written}`, {remark})")),
                    ));
                    gone.push((citation, was, commit));
                }
                Status::Unverifiable(why) if self.is_missing(note, citation, *why) => {
                    harvest.findings.extend(each(&MISSING, format!("{written} does not exist; {why}")))
                }
                Status::Unverifiable(_) => {}
            }
        }
        if !gone.is_empty() {
            self.deleted(
                note,
                &gone,
                marks,
                cited.iter().any(|(_, status)| matches!(status, Status::Live(_) | Status::Moved { .. })),
                harvest,
            );
        }
    }

    fn deleted(
        &mut self,
        note: &Note,
        gone: &[(&Citation, &String, &Commit)],
        marks: Vec<Edit>,
        cites_living: bool,
        harvest: &mut Harvest,
    ) {
        let files = gone.iter().map(|(citation, ..)| citation.path.as_str()).unique().collect_vec();
        let named = clip(&files.join(", "), 160);
        let evidence = gone.iter().flat_map(|(citation, was, commit)| {
            [
                by(commit, format!("{was} was deleted")),
                Evidence::at(note, citation.span.start, format!("cites {}", note.at(&citation.whole))),
            ]
        });
        let heading = word::terms(&format!(
            "{} {} {}",
            note.title(),
            note.path.stem(),
            note.field("description").unwrap_or_default()
        ));
        let is_in_heading = |file: &&str| {
            NotePath::new(file)
                .map(|path| word::terms(path.stem()))
                .is_some_and(|name| !name.is_empty() && word::shared(&name, &heading) == name.len())
        };
        let is_about_them = files.iter().any(is_in_heading) || note.facts().len() <= SHORT_NOTE * files.len();
        let is_code = files.iter().any(|file| !crate::note::is_markdown(file));
        let revision = Proposal::new(
            Action::Revise,
            &[&note.path],
            &named,
            format!("{} cites {named}, which git saw deleted. Accepting says so in place.", note.path),
        )
        .editing(marks.clone())
        .backed(Confidence::High, evidence.clone());
        let prune = Proposal::new(
            Action::Prune,
            &[&note.path],
            &note.text,
            format!("{} is about {named}, which git saw deleted, and cites nothing that is left.", note.path),
        );
        let is_wanted = !self.wishes.closed.contains(prune.id.as_str());
        if cites_living || !is_about_them || !is_code || !is_wanted || self.pass.role(&note.path) != Some(Role::Note) {
            return harvest.propose(&DELETED, revision);
        }
        self.symbols.extend(super::reducers::symbols_behind(note, gone.iter().map(|(citation, ..)| *citation)));
        let instead = Choice::new(Action::Revise, "keep it, and mark what was deleted", marks);
        harvest.propose(
            &OBSOLETE,
            prune.editing([Edit::delete(note, None)]).backed(Confidence::Med, evidence).or(instead),
        );
    }

    fn within_file(&self, note: &Note, citation: &Citation, files: &[String]) -> Option<Finding> {
        let texts = files.iter().filter_map(|file| self.files.get(file.as_str())).collect_vec();
        let (at, written) = (citation.span.start, note.at(&citation.whole));
        match (&citation.symbol, citation.line) {
            _ if texts.len() < files.len() => None,
            (Some(symbol), _) if !texts.iter().any(|text| text.contains(symbol)) => {
                Some(SYMBOL.at(note, at, format!("{} no longer holds `{symbol}`", citation.path)).about(written))
            }
            (_, Some(line)) if texts.iter().all(|text| text.lines().count() < line) => {
                Some(LINE.at(note, at, format!("{} has no line {line}", citation.path)).about(written))
            }
            _ => None,
        }
    }

    fn is_missing(&self, note: &Note, citation: &Citation, why: Why) -> bool {
        let is_pointer = citation.is_link
            || (citation.path.contains('/')
                && note.at(&citation.outer).trim_matches('`') == note.at(&citation.whole)
                && citation.outer != citation.whole);
        let project = &self.pass.open.project;
        let is_package = || {
            citation
                .path
                .strip_suffix(".py")
                .is_some_and(|module| !project.live(&format!("{module}/__init__.py")).is_empty())
        };
        self.wants_every_pointer && is_pointer && why != Why::Ignored && project.root.is_some() && !is_package()
    }

    /// The new path as this note would write it.
    fn spelling(&self, note: &Note, citation: &Citation, to: &str) -> String {
        let is_relative = citation.is_link || note.at(&citation.span).starts_with("../");
        let route = self
            .pass
            .open
            .place_of(&note.path)
            .zip(NotePath::new(to))
            .filter(|_| is_relative)
            .map_or(to.to_owned(), |(place, to)| place.route_to(&to));
        if citation.is_link { link::encode(&route) } else { route }
    }
}

/// The text at `outer`, with `inner` replaced.
fn respelled(note: &Note, outer: &text::Span, inner: &text::Span, new: &str) -> String {
    format!("{}{new}{}", &note.text[outer.start..inner.start], &note.text[inner.end..outer.end.max(inner.end)])
}
