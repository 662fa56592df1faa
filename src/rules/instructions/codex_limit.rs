//! Text in `AGENTS.md` files that Codex never reads.

use itertools::Itertools;

use crate::dream::{Group, Severity};
use crate::kinds::instructions::loading::{CODEX_LIMIT, Cut, codex_cut};
use crate::note::text::count;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};
use crate::store::{Extent, Role};

pub static RULE: Rule = Rule {
    name: "codex-limit",
    summary: "The `AGENTS.md` files from the root down to a folder pass the 32 KiB that Codex reads.",
    why: "Codex cuts the file that crosses the limit, drops the deeper ones, and does not tell the model. So the most \
        specific rules are lost first. A project whose `.codex/config.toml` sets the limit is left alone. It is a minor \
        finding where nothing shows that Codex is used: no `AGENTS.md` at the root, and no `.codex`.",
    fix: None,
    example: "The root's `AGENTS.md` has 57,000 bytes, and Codex stops in line 572.",
    stores: Stores::Instructions,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let pass = context.pass;
    let sets_the_limit =
        pass.project.read(".codex/config.toml").is_some_and(|text| text.contains("project_doc_max_bytes"));
    // The user's own file does not count towards the limit.
    if sets_the_limit || pass.store.extent == Extent::User {
        return;
    }
    let files = pass.instruction_files();
    let may_use_codex = !files.codex_chain("").is_empty() || pass.project.is_on_disk(".codex");
    let folders = pass.notes(&[Role::Note, Role::Generated]).into_iter().map(|note| note.path.folder()).chain([""]);
    let chains = folders.unique().map(|folder| files.codex_chain(folder)).collect_vec();
    for Cut { note, offset } in chains.iter().filter_map(|chain| codex_cut(chain)).unique_by(|cut| &cut.note.path) {
        let lines = count(note.text[offset..].trim_end().lines().count(), "line");
        let above =
            if note.text.ceil_char_boundary(offset + 1) < CODEX_LIMIT { ", counting the files above it" } else { "" };
        let message =
            format!("Codex stops reading here, at 32 KiB{above}; it misses {lines}, and any deeper AGENTS.md");
        out.find(RULE.at(note, offset, message).rated(if may_use_codex { RULE.severity } else { Severity::Note }));
    }
}
