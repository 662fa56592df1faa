//! A rule file that is to load for files which are not there.

use globset::{GlobBuilder, GlobMatcher};
use itertools::Itertools;

use crate::dream::{Group, Severity};
use crate::kinds::instructions::globs::{Applies, applies};
use crate::kinds::instructions::layout::rule_file;
use crate::note::Note;
use crate::note::text::Span;
use crate::project::Project;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "dead-glob",
    summary: "A glob in a rule file's header matches no file.",
    why: "The rule no longer loads where it was meant to. It is a warning if the glob once matched a file that git \
        knew. One that never did may be there for files to come, and is reported only if the rule has no other.",
    fix: None,
    example: "`.claude/rules/api.md` has `paths: src/api/**`, and that folder is now `server/api`.",
    stores: Stores::Instructions,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

#[derive(PartialEq)]
enum Matches {
    /// Or that cannot be told.
    Something,
    OnlyWhatHasGone(String),
    Nothing,
}

fn check(context: &Context, out: &mut Output) {
    let project = context.pass.project;
    for note in context.pass.notes(&[Role::Note]).into_iter().filter(|_| project.has_git()) {
        let (Some(Applies::To(globs)), Some(rule)) = (applies(note), rule_file(&note.path)) else { continue };
        let globs = globs.into_iter().filter(|glob| !note.at(glob).starts_with('!'));
        let results = globs.map(|glob| (matches(project, rule.base, note.at(&glob)), glob)).collect_vec();
        report(note, &results, out);
    }
}

fn report(note: &Note, results: &[(Matches, Span)], out: &mut Output) {
    let never_loads = results.iter().all(|(matches, _)| *matches != Matches::Something);
    let effect = if never_loads { ", so this rule never loads by path" } else { "" };
    let place_of = |glob: &Span| note.at(glob).rsplit_once("*.").map(|(place, _)| place);
    let live = results.iter().filter(|(matches, _)| *matches == Matches::Something);
    let covered_places = live.filter_map(|(_, glob)| place_of(glob)).collect_vec();
    // `*.js` beside `*.ts` is only there in case.
    let is_spare = |glob: &Span| place_of(glob).is_some_and(|place| covered_places.contains(&place));
    for (matches, glob) in results.iter().filter(|(_, glob)| !is_spare(glob)) {
        let written = note.at(glob);
        let finding = |message| RULE.at(note, glob.start, message).about(written);
        match matches {
            Matches::OnlyWhatHasGone(was) => {
                out.find(finding(format!("`{written}` once matched {was}, and now matches no file{effect}")))
            }
            Matches::Nothing if never_loads => {
                out.find(finding(format!("`{written}` matches no file{effect}")).rated(Severity::Note))
            }
            _ => {}
        }
    }
}

fn matches(project: &Project, base: &str, written: &str) -> Matches {
    let glob = written.trim_start_matches("./").trim_matches('/');
    let Some(matchers) = readings(glob) else { return Matches::Something };
    let is_match = |file: &&str| {
        let from_base = file.strip_prefix(base).map(|rest| rest.trim_start_matches('/'));
        from_base.into_iter().chain([*file]).any(|path| matchers.iter().any(|matcher| matcher.is_match(path)))
    };
    // What git ignores, such as a build's output, may be there in another checkout.
    let sample = glob.replace(['*', '{', '}'], "x");
    if project.files().iter().map(String::as_str).any(|file| is_match(&file))
        || !project.ignored(&[&sample]).is_empty()
        || project.is_in_submodule(&sample)
    {
        return Matches::Something;
    }
    project
        .removed_paths()
        .filter(is_match)
        .min()
        .map_or(Matches::Nothing, |was| Matches::OnlyWhatHasGone(was.to_owned()))
}

/// Agents differ in whether a glob is tied to the root, and in whether a folder stands for its files. So every reading
/// counts. `None` if it is no glob that we can read.
fn readings(glob: &str) -> Option<Vec<GlobMatcher>> {
    let is_tied = glob.contains('/');
    let with_plain_brackets = glob.replace('[', "\\[").replace(']', "\\]");
    let spellings =
        [glob, &with_plain_brackets].map(|glob| if is_tied { glob.to_owned() } else { format!("**/{glob}") });
    let all = spellings.into_iter().flat_map(|glob| [format!("{glob}/**"), glob]);
    all.map(|glob| Some(GlobBuilder::new(&glob).literal_separator(true).build().ok()?.compile_matcher())).collect()
}
