//! An `@path` that loads nothing. Agents say nothing of it.

use crate::analysis::reading::file_names;
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::kinds::instructions::imports::{self, Import};
use crate::note::{Note, NotePath};
use crate::rules::{Context, Exposure, Output, Pass, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "dead-import",
    summary: "An instruction file imports a file that is not there.",
    why: "The agent is silently not given it. An import starts from the folder of the file that holds it. A package \
        name, a handle, a file that git ignores and a path in the user's home are left alone.",
    fix: Some("`relink` spells the path anew, if git saw the file move or the path is right from the project's root."),
    example: "`CLAUDE.md` has `@docs/style.md`, which is now `docs/guides/style.md`.",
    stores: Stores::Instructions,
    severity: Severity::Error,
    group: Group::Stale,
    ranking: Ranking::by_note(Exposure::AlwaysLoaded),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let pass = context.pass;
    for note in pass.notes(&[Role::Note]) {
        for import in imports::of(note) {
            check_import(pass, note, &import, out);
        }
    }
}

fn check_import(pass: &Pass, note: &Note, Import { span, target }: &Import, out: &mut Output) {
    let Some(target) = target.as_ref().filter(|target| !target.is_outside() && !pass.live.exists(target)) else {
        return;
    };
    let written = note.at(span);
    let fate = pass.project.fate_of(target.as_str());
    let is_ignored = !pass.project.ignored(&[target.as_str()]).is_empty();
    let is_a_file = written.chars().all(file_names::is_path_character) && (target.is_markdown() || fate.is_some());
    if !is_a_file || is_ignored || pass.project.is_in_submodule(target.as_str()) || written.contains(".local.") {
        return;
    }
    let from_root = NotePath::new(written).filter(|path| pass.live.exists(path));
    // Codex reads no imports, so in its file a path from the root is a pointer that works. So is one to what loads anyway.
    if from_root
        .as_ref()
        .is_some_and(|path| note.path.file_name().starts_with("AGENTS") || pass.live.get(path).is_some())
    {
        return;
    }
    let moved = fate.as_ref().and_then(|fate| NotePath::new(fate.now.as_ref()?));
    let (now, truth) = match (moved, from_root) {
        (Some(now), _) => (now.clone(), format!("is now {now}")),
        (None, Some(now)) => (now, format!("is read from {}/, where it is not", note.path.folder())),
        (None, None) => {
            return out
                .find(RULE.at(note, span.start, format!("it imports {written}, which is not there")).about(written));
        }
    };
    let route = note.path.route_to(&now);
    let mut evidence = Evidence::at(note, span.start, format!("imports {written}"));
    evidence.commit = fate.map(|fate| fate.commit.id);
    let rationale = format!("{} imports {written}, which {truth}. The agent is not given it.", note.path);
    let proposal = Proposal::new(Action::Relink, &[&note.path], written, rationale)
        .editing([Edit::correct(note, std::slice::from_ref(span), route.clone())])
        .backed(Confidence::High, [evidence, Evidence::in_file(now.as_str(), None, "where it is")]);
    let finding = RULE.at(note, span.start, format!("it imports {written}, which {truth}"));
    out.mend(finding.about(written).suggesting(route), proposal);
}
