//! A project with proposals waiting, for tests that count them or go by their order.
//!
//! Unlike the demo's, its proposals come from a fixed list of rules, so a new rule leaves them as they are.

use serde_json::json;

use crate::support::scenario::Scenario;
use crate::support::{World, sha256};

/// In all stores together.
pub const PROPOSALS: usize = 11;

pub fn world() -> World {
    let scenario = Scenario::play(include_str!("sample.txt"), &[]);
    write_agents_manifest(&scenario.world);
    scenario.dream();
    assert_eq!(scenario.world.waiting().len(), PROPOSALS);
    scenario.world
}

/// Makes `aiwiki/proposed/phase-close` the dream of another agent, whose merge drops some facts.
fn write_agents_manifest(world: &World) {
    let pages = ["aiwiki/gotchas/pale-crust.md", "aiwiki/gotchas/dull-crust.md"];
    let mut manifest = json!({
        "created_at": "2026-03-10T18:00:00Z",
        "operations": [{
            "op": "merge",
            "sources": pages,
            "into": pages[0],
            "reason": "Both gotchas describe a crust that lacks steam.",
        }],
    });
    for page in pages {
        manifest["base_file_hashes"][page] = json!(format!("sha256:{}", sha256(world.read(page))));
    }
    world.write("aiwiki/proposed/phase-close/.dream-manifest.json", manifest.to_string());
}
