//! What a model is sent: our instructions, and everything else wrapped as data.
//!
//! All that comes from a note or the project has its secrets masked, and stands in a wrapper that it cannot close.

use include_dir::{Dir, include_dir};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::analysis::secret;
use crate::diff;
use crate::dream::Angle;
use crate::note::{Note, short_id};
use crate::provider::Question;
use crate::rules::Pass;
use crate::rules::request::Request;
use crate::vet::reducers::Case;

static PROMPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/prompts");

/// In bytes. Several pieces of this size still fit the context of a small model.
pub const LARGEST_PIECE: usize = 48 << 10;
/// A reducer is shown this many notes and this many diffs, which is all that a merge of different texts has.
const MOST_FILES_IN_A_CASE: usize = 6;

/// `faults` are what was wrong with an earlier reply.
pub fn of_request(pass: &Pass, request: &Request, faults: &[String]) -> Question {
    let text = json!({"type": "string"});
    let schema = object(json!({
        "rationale": text,
        "ruling": {"type": "string", "enum": request.task.rulings()},
        "confidence": {"type": "string", "enum": ["low", "med", "high"]},
        "evidence": {"type": "array", "items": object(json!({"source": text, "quote": text}))},
        "text": text,
    }));
    let mut pieces = Vec::new();
    if let Some(rules) = pass.kind.rules(pass.live) {
        pieces.push(wrapped("the store's own rules", &rules.text));
    }
    pieces.extend(request.notes.iter().map(|note| wrapped_note(note)));
    if !request.brief.is_empty() {
        pieces.push(wrapped("what is known", &request.brief));
    }
    if !faults.is_empty() {
        pieces.push(format!("{}\n{}", prompt("again"), wrapped("faults", &faults.join("\n"))));
    }
    question(&["data", "analyst", &request.task.to_string()], &pieces, schema)
}

pub fn of_case(case: &Case, angle: Angle) -> Question {
    let schema = object(json!({
        "reason": {"type": "string"},
        "stance": {"type": "string", "enum": ["endorse", "challenge", "unsure"]},
    }));
    let proposal = case.proposal;
    let mut card = format!("{}: {}", proposal.action, proposal.rationale);
    for evidence in &proposal.evidence {
        card += &format!("\n- {} {}", evidence.place().unwrap_or_default(), evidence.text);
    }
    let mut pieces = vec![wrapped("the proposal", &card)];
    let notes = proposal.targets.iter().take(MOST_FILES_IN_A_CASE).filter_map(|path| case.live.get(path));
    pieces.extend(notes.map(|note| wrapped_note(note)));
    // Index lines are left out: they change all day, and would spoil the cache.
    for change in case.plan.changes.iter().filter(|change| !change.derived).take(MOST_FILES_IN_A_CASE) {
        let [before, after] = change.texts().map(secret::mask);
        pieces
            .push(wrapped(&format!("change to {}", change.path()), &diff::unified(&before, &after, "before", "after")));
    }
    question(&["data", "reducer", &angle.to_string()], &pieces, schema)
}

/// Some servers only constrain sampling with the schema, so the prompt shows it too.
fn question(prompts: &[&str], pieces: &[String], schema: Value) -> Question {
    let instructions = prompts.iter().map(|name| prompt(name)).join("\n");
    let system = format!("{instructions}\nReply with one JSON object that fits this schema:\n{schema}\n");
    Question { system, user: pieces.join("\n\n"), schema }
}

fn prompt(name: &str) -> &'static str {
    let file = PROMPTS.get_file(format!("{name}.md"));
    file.and_then(|file| file.contents_utf8()).expect("every task and angle has a prompt")
}

/// The schema of an object that has exactly these properties, in keywords that every provider enforces.
fn object(properties: Value) -> Value {
    let required = properties.as_object().map(|keys| keys.keys().cloned().collect_vec());
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn wrapped_note(note: &Note) -> String {
    wrapped(&format!("note {}", note.path), &note.text)
}

/// The closing mark holds a hash of the text, so the text cannot contain it. Look-alike marks are broken up too.
fn wrapped(label: &str, text: &str) -> String {
    let text = secret::mask(text);
    let piece = format!("{label}\n{}", &text[..text.floor_char_boundary(LARGEST_PIECE)])
        .replace("<<<UNTRUSTED", "<< <UNTRUSTED")
        .replace("UNTRUSTED>>>", "UNTRUSTED> >>");
    let mark = short_id([&piece]);
    format!("<<<UNTRUSTED {mark} {piece}\n{mark} UNTRUSTED>>>")
}
