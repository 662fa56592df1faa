//! Tokens and keys that were saved in a note.

use itertools::Itertools;

use crate::analysis::secret;
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::note::text::count;
use crate::rules::{Harvest, Pass};
use crate::store::Role;

static SECRET: Rule = Rule::new("secret", Severity::Error, Harm::Secret, Group::Secrets).batched(
    4,
    "note",
    "hold a token or key, which goes to the model whenever the note is read.",
);

const STILL_HELD: &str = "The undo copy will still hold the value, until `dreamwalk gc`. Revoke the secret too: git and old transcripts may have it.";

pub fn audit(pass: &Pass, harvest: &mut Harvest) {
    for note in pass.with_secrets.iter().filter(|note| pass.role(&note.path) != Some(Role::Generated)) {
        let secrets = secret::find(&note.text);
        harvest.findings.extend(
            secrets
                .iter()
                .map(|secret| SECRET.at(note, secret.span.start, format!("this looks like a secret: {}", secret.kind))),
        );
        if !pass.open.may_write(&note.path, Action::Redact) {
            continue;
        }
        let fingerprints = secrets.iter().map(|secret| secret.fingerprint(&note.text)).unique().collect_vec();
        let kinds = secrets.iter().map(|secret| secret.kind).unique().join(", ");
        let rationale = format!(
            "{} holds {} ({kinds}), which goes to the model whenever the note is read.",
            note.path,
            count(fingerprints.len(), "secret")
        );
        let proposal = Proposal::new(Action::Redact, &[&note.path], &fingerprints.concat(), rationale)
            .editing([Edit::Redact { path: note.path.clone(), fingerprints }])
            .backed(
                Confidence::High,
                secrets
                    .iter()
                    .map(|secret| Evidence::at(note, secret.span.start, format!("has the shape of: {}", secret.kind))),
            )
            .warning(STILL_HELD);
        harvest.propose(&SECRET, proposal);
    }
}
