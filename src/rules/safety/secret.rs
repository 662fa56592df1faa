//! Passwords, tokens and keys that were saved in a note.
//!
//! A proposal names each secret by a fingerprint, so that no dream holds the value.

use itertools::Itertools;
use rayon::prelude::*;

use crate::analysis::reading::{Mention, Surroundings};
use crate::analysis::secret::{self, Certainty, Look};
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::Note;
use crate::note::text::{count, whole_lines};
use crate::project::code::{is_test, names_in};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};
use crate::store::Role;
use crate::words::credentials::{FIREBASE, FOR_INSTANCE, MADE_UP, PUBLISHED};

pub static RULE: Rule = Rule {
    name: "secret",
    summary: "A note holds a token, a key or a password.",
    why: "It goes to the model whenever the note is read. dreamwalk masks it on screen, in JSON and in its own files.",
    fix: Some(
        "`redact` puts `[REDACTED]` in its place, with high confidence only if harmless text could not look like it. \
         The undo copy keeps the value until `dreamwalk gc`. Without `--strict` or `--rule`, a value that only looks \
         like a password is only reported if the note calls it made up, or the code has it in a test or as plain text. \
         So is one that the note calls public, and the key of a Firebase app or a PostHog project.",
    ),
    example: "A note on deploying holds a GitHub token that was pasted in with a command.",
    stores: Stores::All,
    severity: Severity::Error,
    group: Group::Secrets,
    ranking: Ranking::batched(
        Harm::Secret,
        SMALLEST_BATCH,
        "note",
        "hold a token or key, which goes to the model whenever the note is read.",
    ),
    check,
};

const SMALLEST_BATCH: usize = 4;
/// These are batched apart, since a batch is only as sure as its weakest member.
const ONLY_LIKELY: Ranking =
    Ranking::batched(Harm::Secret, SMALLEST_BATCH, "note", "hold what looks like a password or a key.");

const STILL_HELD: &str = "The undo copy will still hold the value, until `dreamwalk gc`. \
    Revoke the secret too: git and old transcripts may have it.";

fn check(context: &Context, out: &mut Output) {
    let pass = context.pass;
    for note in pass.with_secrets.iter().filter(|note| !pass.is(note, Role::Generated)) {
        let mut secrets = Vec::new();
        for secret in secret::find(&note.text) {
            let mut message = format!("this looks like a secret: {}", secret.kind);
            let start = secret.span.start;
            match why_it_may_be_harmless(pass, note, &secret) {
                Some(reason) => message += &format!("; no fix is proposed, as {reason}"),
                None => secrets.push(secret),
            }
            out.find(RULE.at(note, start, message));
        }
        if !secrets.is_empty() && pass.kind.may_write(pass.store, &note.path, Action::Redact) {
            let proposal = redaction(note, &secrets);
            let ranking = if proposal.confidence == Confidence::High { RULE.ranking } else { ONLY_LIKELY };
            out.propose_ranked(ranking, proposal);
        }
    }
}

fn why_it_may_be_harmless(pass: &Pass, note: &Note, secret: &secret::Secret) -> Option<String> {
    let value = note.at(&secret.span);
    if pass.options.asks_for_every_fix() {
        return None;
    }
    if is_key_of_a_firebase_app(note, secret) {
        return Some("it seems to be a Firebase key, which every copy of an app shows".into());
    }
    if value.starts_with("phc_") {
        return Some("it is the key of a PostHog project, which every visitor of a site is sent".into());
    }
    if secret.certainty == Certainty::Sure {
        return None;
    }
    let around = Surroundings::of(note, &Mention::at(note, secret.span.clone()));
    let before = &note.text[around.as_written.start..secret.span.start];
    if [before].into_iter().chain(around.titles()).any(|text| PUBLISHED.is_match(text)) {
        return Some("the note says that it is public".into());
    }
    if Look::of(value) == Look::Generated {
        return None;
    }
    if [before, &around.after].into_iter().chain(around.titles()).any(|text| MADE_UP.is_match(text)) {
        return Some("the note says that it is made up for tests".into());
    }
    if FOR_INSTANCE.is_match(around.just_before()) {
        return Some("the note gives it as an example".into());
    }
    file_that_uses(pass, value).map(|file| format!("{file} has it as a fixture or as plain text"))
}

/// Google's other keys have the same shape, so only the words before one tell.
fn is_key_of_a_firebase_app(note: &Note, secret: &secret::Secret) -> bool {
    let line = whole_lines(&note.text, secret.span.clone());
    note.at(&secret.span).starts_with("AIza") && FIREBASE.is_match(&note.text[line.start..secret.span.start])
}

/// A value that the code spells out in a test, or not as a secret, is one of its names or texts.
fn file_that_uses<'p>(pass: &Pass<'p>, value: &str) -> Option<&'p String> {
    // Names are looked up in a table, which spares reading every file for a real password.
    let mut has_unknown_name = false;
    names_in(value, |name| has_unknown_name |= pass.project.presence(name).is_none());
    if has_unknown_name {
        return None;
    }
    let holders = pass.project.files().par_iter().filter(|file| pass.project.line_holding(file, value).is_some());
    let is_secret_in = |file: &str| {
        let code = pass.project.read(file).unwrap_or_default();
        secret::find(&code).iter().any(|other| code[other.span.clone()].contains(value))
    };
    let holders: Vec<_> = holders.collect();
    let for_tests = holders.iter().find(|file| is_test(file) || MADE_UP.is_match(file));
    for_tests.or_else(|| holders.first().filter(|_| !holders.iter().any(|file| is_secret_in(file)))).copied()
}

fn redaction(note: &Note, secrets: &[secret::Secret]) -> Proposal {
    let fingerprints = secrets.iter().map(|secret| secret.fingerprint(&note.text)).unique().collect_vec();
    let kinds = secrets.iter().map(|secret| secret.kind).unique().join(", ");
    let rationale = format!(
        "{} holds {} ({kinds}), which goes to the model whenever the note is read.",
        note.path,
        count(fingerprints.len(), "secret")
    );
    let evidence = secrets
        .iter()
        .map(|secret| Evidence::at(note, secret.span.start, format!("has the shape of: {}", secret.kind)));
    let is_sure = secrets.iter().all(|secret| secret.certainty == Certainty::Sure);
    Proposal::new(Action::Redact, &[&note.path], &fingerprints.concat(), rationale)
        .editing([Edit::Redact { path: note.path.clone(), fingerprints }])
        .backed(if is_sure { Confidence::High } else { Confidence::Med }, evidence)
        .with_notice(STILL_HELD)
}
