//! Every note at hand, and the reviewer's own changes to them.

mod commands;
mod keys;
mod pins;

use serde_json::json;

use crate::support::*;

/// A wrong belief stands in two notes, one of which is unlisted. The index holds facts of its own.
fn orchard() -> World {
    let world = World::with_notes(&[
        ("pump", "The pump runs at\nDUSK. Its switch is the [relay](relay.md)."),
        ("relay", "The relay chatters when cold. See [the fuse](fuse.md) and [the tank](tank.md)."),
        ("valve", "The valve sticks in frost."),
    ]);
    world.put("stray.md", note("stray", "Water runs at dusk, too."));
    world.append_to_index("\n## Ladders\n- The long one has 14 rungs.\n- It hangs in the barn.\n");
    let read = world.used("Read", "pump.md", json!({}));
    world.transcript(&[read.clone(), read]);
    world.backdate_files();
    world
}
