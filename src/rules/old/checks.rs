//! perk's own finding families. Pointers and links are left to the shared analysts.

use itertools::Itertools;

use super::headers;
use crate::dream::{Action, Confidence, Edit, Evidence, Finding, Group, Harm, IndexEdit, Proposal, Rule, Severity};
use crate::kinds::learned::corpus::{AMBIENT, Corpus, Doc, REGISTRY};
use crate::kinds::learned::regions;
use crate::note::text::one_line;
use crate::note::{Note, NotePath};
use crate::rules::{Harvest, Pass};

const LONGEST_CUE: usize = 200;
const LONGEST_ROLLUP: usize = 160;
const LARGEST_DOC: usize = 12_288;
const LARGEST_AMBIENT: usize = 5_120;
const SOURCE_LANGUAGES: [&str; 11] =
    ["py", "python", "ts", "typescript", "js", "javascript", "tsx", "jsx", "rust", "rs", "go"];

/// What makes perk's check fail is an error or a warning here.
const fn gating(name: &'static str) -> Rule {
    Rule::new(name, Severity::Warning, Harm::Unloaded, Group::Format)
}

const fn advice(name: &'static str) -> Rule {
    Rule::new(name, Severity::Note, Harm::Untidy, Group::Format)
}

pub static NO_HEADER: Rule =
    gating("missing-frontmatter").batched(2, "doc", "have no title that perk can read. Each takes its own heading.");
pub static SAME_CUE: Rule = Rule::new("duplicate-cue", Severity::Warning, Harm::Duplicate, Group::Duplicates);
pub static DISTILLATION: Rule = gating("distillation");
pub static SOURCE_BLOCK: Rule = advice("source-code-block");
pub static LONG_CUE: Rule = gating("overlong-cue");
pub static HAZARD: Rule =
    gating("cue-hazard").batched(2, "cue", "run over several lines, which breaks the index table.");
pub static EMPTY_CLUSTER: Rule = gating("empty-cluster");
static OVERSIZE: Rule = advice("oversize-doc");
static NO_CLUSTER: Rule = gating("cluster-issue").batched(
    2,
    "doc",
    "name no known cluster. Each takes the one that the rest of its folder has.",
);
static LONG_ROLLUP: Rule = gating("overlong-rollup");
static STALE_REGION: Rule = gating("stale-region");
static BAD_REGISTRY: Rule = Rule::new("registry-error", Severity::Error, Harm::Unloaded, Group::Format);
static BIG_AMBIENT: Rule = gating("ambient-size");

fn measured(finding: Finding, size: usize) -> Finding {
    Finding { score: Some(size as f64), ..finding }
}

pub fn audit(pass: &Pass, corpus: &Corpus, harvest: &mut Harvest) {
    harvest.add_each(&corpus.docs, |doc, harvest| {
        headers::audit(doc.note, harvest);
        header(doc, harvest);
        body(doc.note, harvest);
        cluster(corpus, doc, harvest);
    });
    let cues =
        corpus.docs.iter().filter_map(|doc| Some((one_line(doc.cue?).to_lowercase(), &doc.note.path))).into_group_map();
    for (cue, docs) in cues.into_iter().filter(|(_, docs)| docs.len() > 1).sorted() {
        let other = |at: usize| docs[usize::from(at == 0)];
        harvest.findings.extend(
            docs.iter()
                .enumerate()
                .map(|(at, path)| SAME_CUE.on(path, format!("{} has the same cue", other(at))).about(&cue)),
        );
    }
    registry(corpus, harvest);
    generated(pass, corpus, harvest);
}

fn header(doc: &Doc, harvest: &mut Harvest) {
    let note = doc.note;
    let repair = |key: &str, value: &str, why: &str| {
        Proposal::new(Action::Repair, &[&note.path], &format!("{key} {value}"), format!("In {}, {why}.", note.path))
            .editing([Edit::set_field(note, key, value, false)])
            .backed(Confidence::High, [Evidence::at(note, 0, why)])
    };
    if doc.title.is_none() || doc.cue.is_none() {
        let finding = NO_HEADER.at(note, 0, "perk reads no title or no read_when from it");
        let is_number = note
            .header()
            .and_then(|header| header.strict(&note.text).ok())
            .is_some_and(|yaml| yaml["title"].is_number());
        match note.field("title").map_or(note.heading(), |title| is_number.then_some(title)) {
            Some(title) => {
                harvest.mend(finding, repair("title", title, "perk reads no title; it can take the doc's own"))
            }
            None => harvest.find(finding),
        }
    }
    let Some(field) = note.header().and_then(|header| header.field("read_when")) else { return };
    let (raw, at) = (note.at(&field.raw).trim(), field.raw.start);
    for (sign, hazard) in [(" #", "space-hash"), (": ", "colon-space")] {
        if raw.contains(sign) && !raw.starts_with(['"', '\'', '|', '>']) {
            harvest.find(HAZARD.at(note, at, format!("its unquoted cue holds `{sign}` ({hazard})")).about(hazard));
        }
    }
    let Some(cue) = doc.cue else { return };
    if cue.contains('\n') {
        harvest.mend(
            HAZARD.at(note, at, "its cue is multiline").about("multiline"),
            repair("read_when", &one_line(cue), "the cue runs over several lines"),
        );
    }
    let length = cue.chars().count();
    if length > LONGEST_CUE {
        harvest.find(measured(
            LONG_CUE.at(note, at, format!("its cue has {length} characters; the limit is {LONGEST_CUE}")),
            length,
        ));
    }
}

fn body(note: &Note, harvest: &mut Harvest) {
    for block in note.outline().code_blocks.iter().filter(|block| SOURCE_LANGUAGES.contains(&block.language.as_str())) {
        let lines = note.at(&block.span).lines().map(str::trim).filter(|line| !line.is_empty()).collect_vec();
        if let [first, code @ .., last] = &lines[..]
            && code.len() >= 10
            && first.starts_with("```")
            && last.starts_with("```")
        {
            let message =
                format!("{} lines of {} are copied here, and will drift from the source", code.len(), block.language);
            harvest.find(measured(SOURCE_BLOCK.at(note, block.span.start, message).about(&block.language), code.len()));
        }
    }
    if note.text.len() <= LARGEST_DOC {
        return;
    }
    harvest.find(
        OVERSIZE.on(&note.path, format!("it has {} bytes; over {LARGEST_DOC} it is costly to read", note.text.len())),
    );
    let mut sections = note.outline().headings.iter().filter(|heading| heading.level == 2).enumerate();
    let problems = match sections.find(|(_, heading)| heading.title == "Distillation") {
        None => vec!["missing"],
        Some((place, heading)) => {
            let (first, last) =
                (note.line_of(heading.span.start), note.line_of(note.text[..heading.end].trim_end().len()));
            let problems = [(place > 0, "not-first"), (last - first >= 30, "too-long"), (last > 80, "not-contained")];
            problems.into_iter().filter_map(|(holds, problem)| holds.then_some(problem)).collect()
        }
    };
    let message = |problem| {
        format!("a doc this large needs `## Distillation` first, of at most 30 lines, ending by line 80: {problem}")
    };
    harvest
        .findings
        .extend(problems.into_iter().map(|problem| DISTILLATION.on(&note.path, message(problem)).about(problem)));
}

fn cluster(corpus: &Corpus, doc: &Doc, harvest: &mut Harvest) {
    if corpus.clusters().is_empty() || corpus.has_cluster_of(doc) {
        return;
    }
    let (note, problem) = (doc.note, if doc.cluster.is_some() { "unknown" } else { "missing" });
    let finding = NO_CLUSTER.at(note, 0, format!("its cluster is {problem}")).about(problem);
    let neighbours =
        corpus.docs.iter().filter(|other| other.category() == doc.category() && corpus.has_cluster_of(other));
    match neighbours.filter_map(|other| other.cluster).all_equal_value() {
        Ok(id) if note.field("cluster") != Some(id) => {
            let proposal = Proposal::new(
                Action::Repair,
                &[&note.path],
                id,
                format!("The cluster of {} is {problem}, and the rest of its folder is in `{id}`.", note.path),
            );
            let evidence = Evidence::at(note, 0, format!("every other doc in {}/ is in `{id}`", doc.category()));
            harvest.mend(
                finding.suggesting(id),
                proposal.editing([Edit::set_field(note, "cluster", id, false)]).backed(Confidence::Med, [evidence]),
            );
        }
        _ => harvest.find(finding),
    }
}

fn registry(corpus: &Corpus, harvest: &mut Harvest) {
    let path = NotePath::known(REGISTRY);
    if let Err(cause) = &corpus.clusters {
        harvest.find(BAD_REGISTRY.on(&path, format!("it is invalid, so no index is rendered: {cause}")));
    }
    for cluster in corpus.clusters() {
        if corpus.members(cluster).next().is_none() {
            harvest
                .find(EMPTY_CLUSTER.on(&path, format!("no doc is in the cluster `{}`", cluster.id)).about(&cluster.id));
        }
        if cluster.rollup.chars().count() > LONGEST_ROLLUP {
            harvest.find(
                LONG_ROLLUP
                    .on(&path, format!("the rollup of `{}` has over {LONGEST_ROLLUP} characters", cluster.id))
                    .about(&cluster.id),
            );
        }
    }
}

fn generated(pass: &Pass, corpus: &Corpus, harvest: &mut Harvest) {
    let mut stale = Vec::new();
    for (path, lines) in regions::rendered(corpus) {
        let file = pass.live.get(&path);
        match file.and_then(|file| {
            Some((regions::region(&file.text)?, regions::with_region(&file.text, &lines)? == file.text))
        }) {
            Some((region, is_fresh)) => {
                if path.as_str() == AMBIENT && region.len() > LARGEST_AMBIENT + 2 {
                    harvest.find(BIG_AMBIENT.on(
                        &path,
                        format!("its routing block has {} bytes; the limit is {LARGEST_AMBIENT}", region.len() - 2),
                    ));
                }
                if !is_fresh {
                    harvest.find(STALE_REGION.on(&path, "its generated region no longer matches the docs"));
                    stale.push((path, lines));
                }
            }
            None => harvest.find(
                STALE_REGION
                    .on(&path, "it is missing or has no markers, so it is left alone; run `perk learn docs-sync` once"),
            ),
        }
    }
    if !stale.is_empty() {
        let (paths, about) =
            (stale.iter().map(|(path, _)| path).collect_vec(), stale.iter().map(|(_, lines)| lines).join(""));
        let proposal = Proposal::new(
            Action::Reindex,
            &paths,
            &about,
            "The generated indexes no longer match the docs, so agents are routed by old cues.",
        )
        .editing([IndexEdit::Refresh.into()])
        .backed(Confidence::High, paths.iter().map(|path| Evidence::on(path, "differs from a new render")));
        harvest.propose(&STALE_REGION, proposal.labelled("generated indexes"));
    }
}
