//! Made-up transcripts, in the shape in which Claude Code writes them.

use serde_json::{Value, json};

use super::files::{MEMORY, claudes_folder};
use super::world::World;

pub const SESSION: &str = "0a1b2c3d-0000-4000-8000-000000000001";
const WHEN: &str = "2026-05-30T09:00:00.000Z";

pub fn said(words: &str) -> Value {
    json!({"type": "user", "sessionId": SESSION, "timestamp": WHEN, "message": {"role": "user", "content": words}})
}

impl World {
    /// The record of a tool's use on a note of the memory store.
    pub fn used(&self, tool: &str, note: &str, mut input: Value) -> Value {
        input["file_path"] = json!(self.path(&format!("{MEMORY}/{note}")));
        let content = json!([{"type": "tool_use", "name": tool, "input": input}]);
        json!({"type": "assistant", "sessionId": SESSION, "timestamp": WHEN, "message": {"content": content}})
    }

    /// Writes a transcript of this project, with a line between each two records that no reader understands.
    pub fn transcript(&self, records: &[Value]) {
        let lines: String = records.iter().map(|record| format!("{record}\n{{\"type\":\"user\",\"cut\n")).collect();
        self.write(&format!("{}/{SESSION}.jsonl", claudes_folder(&self.project)), lines);
    }
}
