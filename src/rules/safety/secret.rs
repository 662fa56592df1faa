//! Passwords, tokens and keys that were saved in a note.
//!
//! A proposal names each secret by a fingerprint, so that no dream holds the value.

use itertools::Itertools;

use crate::analysis::secret::{self, Certainty};
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::Note;
use crate::note::text::count;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "secret",
    summary: "A note holds a token, a key or a password.",
    why: "It goes to the model whenever the note is read. dreamwalk masks it on screen, in JSON and in its own files.",
    fix: Some(
        "`redact` puts `[REDACTED]` in its place, with high confidence only if harmless text could not look like it. \
         The undo copy keeps the value until `dreamwalk gc`.",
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
        let secrets = secret::find(&note.text);
        for secret in &secrets {
            out.find(RULE.at(note, secret.span.start, format!("this looks like a secret: {}", secret.kind)));
        }
        if pass.kind.may_write(pass.store, &note.path, Action::Redact) {
            let proposal = redaction(note, &secrets);
            let ranking = if proposal.confidence == Confidence::High { RULE.ranking } else { ONLY_LIKELY };
            out.propose_ranked(ranking, proposal);
        }
    }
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
