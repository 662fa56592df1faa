//! What a model is sent: our instructions, and everything else wrapped as data.

use include_dir::{Dir, include_dir};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::analysis::secret;
use crate::diff;
use crate::dream::Angle;
use crate::note::short_id;
use crate::provider::Question;
use crate::rules::Pass;
use crate::rules::request::Request;
use crate::vet::reducers::Case;

static PROMPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/prompts");

const LONGEST_PIECE: usize = 48 << 10;

fn prompt(name: &str) -> &'static str {
    PROMPTS
        .get_file(format!("{name}.md"))
        .and_then(|file| file.contents_utf8())
        .expect("every task and angle has a prompt")
}

/// The closing mark holds a hash of the text, so the text cannot contain it. Look-alike marks are broken up too.
fn wrapped(label: &str, text: &str) -> String {
    let text = secret::mask(text);
    let piece = format!("{label}\n{}", &text[..text.floor_char_boundary(LONGEST_PIECE)])
        .replace("<<<UNTRUSTED", "<< <UNTRUSTED")
        .replace("UNTRUSTED>>>", "UNTRUSTED> >>");
    let mark = short_id([&piece]);
    format!("<<<UNTRUSTED {mark} {piece}\n{mark} UNTRUSTED>>>")
}

/// Only keywords that every provider enforces.
fn object(properties: Value) -> Value {
    let required = properties.as_object().map(|keys| keys.keys().cloned().collect_vec());
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// Some servers only constrain sampling with the schema, so the prompt shows it too.
fn question(prompts: &[&str], user: String, schema: Value) -> Question {
    let system = format!(
        "{}\nReply with one JSON object that fits this schema:\n{schema}\n",
        prompts.iter().map(|name| prompt(name)).join("\n")
    );
    Question { system, user, schema }
}

/// `faults` are what was wrong with an earlier reply.
pub fn of_request(pass: &Pass, request: &Request, faults: &[String]) -> Question {
    let text = || json!({"type": "string"});
    let schema = object(json!({
        "rationale": text(),
        "ruling": {"type": "string", "enum": request.task.rulings()},
        "confidence": {"type": "string", "enum": ["low", "med", "high"]},
        "evidence": {"type": "array", "items": object(json!({"source": text(), "quote": text()}))},
        "text": text(),
    }));
    let rules = pass.open.kind.rules(pass.live).map(|rules| wrapped("the store's own rules", &rules.text));
    let notes = request.notes.iter().map(|note| wrapped(&format!("note {}", note.path), &note.text));
    let brief = (!request.brief.is_empty()).then(|| wrapped("what is known", &request.brief));
    let again = (!faults.is_empty()).then(|| format!("{}\n{}", prompt("again"), wrapped("faults", &faults.join("\n"))));
    question(
        &["data", "analyst", &request.task.to_string()],
        rules.into_iter().chain(notes).chain(brief).chain(again).join("\n\n"),
        schema,
    )
}

pub fn of_case(case: &Case, angle: Angle) -> Question {
    let schema = object(
        json!({"reason": {"type": "string"}, "stance": {"type": "string", "enum": ["endorse", "challenge", "unsure"]}}),
    );
    let proposal = case.proposal;
    let evidence = proposal
        .evidence
        .iter()
        .map(|evidence| format!("- {} {}", evidence.place().unwrap_or_default(), evidence.text));
    let head = [format!("{}: {}", proposal.action, proposal.rationale)].into_iter().chain(evidence).join("\n");
    let notes = proposal
        .targets
        .iter()
        .take(6)
        .filter_map(|path| case.live.get(path))
        .map(|note| wrapped(&format!("note {}", note.path), &note.text));
    // Index lines are left out: they change all day, and would spoil the cache.
    let changes = case.plan.changes.iter().filter(|change| !change.derived).take(6).map(|change| {
        let [before, after] = change.texts().map(secret::mask);
        wrapped(&format!("change to {}", change.path()), &diff::unified(&before, &after, "before", "after"))
    });
    question(
        &["data", "reducer", &angle.to_string()],
        [wrapped("the proposal", &head)].into_iter().chain(notes).chain(changes).join("\n\n"),
        schema,
    )
}
