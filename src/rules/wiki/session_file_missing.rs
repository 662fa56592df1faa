//! A pass that should refine the active session page, when there is none. No page is ever made for it.

use crate::dream::{Group, Severity, Trigger};
use crate::kinds::wiki::layout::{SESSIONS, active_session};
use crate::note::NotePath;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "session_file_missing",
    summary: "There is no active session page to refine.",
    why: "The rule runs only with `--trigger phase-close` or `--trigger pre-compact`. Its name is the one that wiki \
        tools look for in a dream's manifest.",
    fix: None,
    example: "The context is about to be compacted, and no page in `sessions/` has `status: active`.",
    stores: Stores::Wiki,
    severity: Severity::Note,
    group: Group::Format,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let pass = context.pass;
    if pass.options.trigger != Trigger::Manual && active_session(pass.live, pass.today).is_none() {
        out.remark("session_file_missing: there is no active session page, and none was made");
        out.find(RULE.on(&NotePath::known(SESSIONS), "there is no active session page"));
    }
}
