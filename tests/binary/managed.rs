use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use unicode_normalization::is_nfc;

use crate::providers::{KEY, MERGED, ONE, OTHER, pair};
use crate::support::server::Server;
use crate::support::*;

/// A service whose dream has whatever status the test sets. Its output comes in two pages.
fn service(status: &'static str) -> (Server, Arc<Mutex<&'static str>>) {
    let status = Arc::new(Mutex::new(status));
    let (now, is_cancelled) = (status.clone(), AtomicBool::new(false));
    let server = Server::start(move |request| {
        let (line, body, status) = (request.line.as_str(), &request.body, *now.lock().unwrap());
        assert_eq!(
            request.headers["anthropic-beta"],
            if line.contains("/v1/dreams") { "dreaming-2026-04-21" } else { "agent-memory-2026-07-22" }
        );
        let answer = match line {
            "POST /v1/memory_stores" => json!({"id": "memstore_in"}),
            "POST /v1/memory_stores/memstore_in/memories" if text(&body["path"]).starts_with('/') => json!({}),
            "POST /v1/dreams" if body["inputs"][1]["session_ids"] == json!(["sesn_1"]) && body["model"].is_string() => {
                json!({"id": "drm_1"})
            }
            "GET /v1/dreams/drm_1" if status == "unreachable" => return (503, json!({})),
            "GET /v1/dreams/drm_1" => {
                json!({"status": if is_cancelled.load(Ordering::SeqCst) { "canceled" } else { status }, "outputs": [{"memory_store_id": "memstore_out"}], "error": {"type": "timeout"}})
            }
            "GET /v1/memory_stores/memstore_out/memories?view=full&limit=20" => {
                json!({"data": [{"path": "/../../escape.md", "content": "x"}], "next_page": "p 2"})
            }
            "GET /v1/memory_stores/memstore_out/memories?view=full&limit=20&page=p%202" => {
                json!({"data": [{"path": "/a.md", "content": note("a", MERGED)}], "next_page": null})
            }
            "POST /v1/dreams/drm_1/cancel" => json!({"was": is_cancelled.swap(true, Ordering::SeqCst)}),
            "POST /v1/dreams/drm_1/archive"
            | "DELETE /v1/memory_stores/memstore_in"
            | "DELETE /v1/memory_stores/memstore_out" => json!({}),
            _ => return (422, json!({"error": {"message": format!("unexpected {line}")}})),
        };
        (200, answer)
    });
    (server, status)
}

/// Each memory's text, by its path.
type Memories = BTreeMap<String, String>;

/// A service that keeps the rules for paths, and fails the first upload after storing it. `dream` makes its output.
fn strict_service(dream: fn(&mut Memories)) -> Server {
    let mut memories = Memories::new();
    let error = |status, kind: &str| (status, json!({"type": "error", "error": {"type": kind, "message": "No."}}));
    Server::start(move |request| match request.line.as_str() {
        "POST /v1/memory_stores/id_1/memories" => {
            let path = text(&request.body["path"]);
            if !is_nfc(path) || path.contains(['\u{200c}', '\u{2028}']) || path.len() > 1024 {
                return error(400, "invalid_request_error");
            }
            if memories.contains_key(path) {
                return error(409, "memory_path_conflict_error");
            }
            memories.insert(path.to_owned(), text(&request.body["content"]).to_owned());
            if memories.len() == 1 { error(500, "api_error") } else { (200, json!({})) }
        }
        "GET /v1/memory_stores/id_2/memories?view=full&limit=20" => {
            let mut output = std::mem::take(&mut memories);
            dream(&mut output);
            let data: Vec<Value> = output.iter().map(|(path, text)| json!({"path": path, "content": text})).collect();
            (200, json!({"data": data}))
        }
        _ => (200, json!({"id": "id_1", "status": "completed", "outputs": [{"memory_store_id": "id_2"}]})),
    })
}

fn with_key(notes: &[(&str, &str)]) -> World {
    let mut world = World::with_notes(notes);
    world.set("ANTHROPIC_API_KEY", KEY);
    world
}

fn args(server: &Server) -> Vec<&str> {
    vec!["dream", "--provider", "anthropic-managed", "--base-url", &server.url, "--session", "sesn_1"]
}

fn count(server: &Server, line: &str) -> usize {
    server.requests().iter().filter(|request| request.line.starts_with(line)).count()
}

#[test]
fn the_output_is_paged_diffed_and_cleaned_up() {
    let (world, (server, _)) = (pair(), service("completed"));
    has!(world.fails(2, &args(&server)[..5]), "--session", "Nothing was uploaded");
    assert!(server.requests().is_empty());
    has!(world.ok(&args(&server)), "escape.md, which is no note");
    assert!(world.holds(NOTEBOOK, "\"job_id\": \"drm_1\"") && count(&server, "DELETE") == 2);
    world.accept("merge");
    assert_eq!(world.get("a.md"), note("a", MERGED));
}

#[test]
fn a_failed_dream_imports_nothing() {
    let (world, (server, _)) = (pair(), service("failed"));
    has!(world.fails(2, &args(&server)), "failed timeout");
    assert!(world.waiting().is_empty() && count(&server, "DELETE") == 2);
}

#[test]
fn an_interrupted_job_is_picked_up_or_cancelled() {
    for (then, more) in [("completed", &[][..]), ("running", &["--cancel-job"])] {
        let (world, (server, status)) = (pair(), service("unreachable"));
        has!(world.fails(2, &args(&server)), "pick it up");
        *status.lock().unwrap() = then;
        world.ok(&[&args(&server), more].concat());
        assert_eq!(
            (count(&server, "POST /v1/dreams/drm_1/cancel"), world.waiting().len()),
            (more.len(), 1 - more.len())
        );
        assert_eq!(
            (count(&server, "POST /v1/memory_stores"), count(&server, "DELETE")),
            (3, 2),
            "nothing is uploaded twice"
        );
    }
}

#[test]
fn an_upload_that_got_through_before_it_failed_is_not_a_conflict() {
    let (world, server) = (pair(), strict_service(|_| {}));
    world.ok(&args(&server));
    assert_eq!(count(&server, "POST /v1/memory_stores/id_1/memories"), 3);
}

#[test]
fn a_name_that_the_service_spells_otherwise_comes_back_as_it_was() {
    for name in ["cafe\u{301}", "mi\u{200c}ravad", "two\u{2028}lines"] {
        let world = with_key(&[(name, ONE)]);
        world.ok(&args(&strict_service(|_| {})));
        lacks!(world.json(&["list"]), "managed");

        let add_a_fact = |memories: &mut Memories| memories.values_mut().for_each(|text| text.push_str(OTHER));
        world.ok(&args(&strict_service(add_a_fact)));
        world.accept("revise");
        has!(world.get(&format!("{name}.md")), OTHER);
    }
}

#[test]
fn a_note_that_the_service_writes_anew_is_proposed() {
    let world = with_key(&[("a", ONE)]);
    let write = |memories: &mut Memories| _ = memories.insert("/new.md".to_owned(), note("new", &prose(1, 2)));
    world.ok(&args(&strict_service(write)));
    world.accept("revise");
    has!(world.get("new.md"), prose(1, 2));
}

#[test]
fn a_renamed_note_stays_in_the_folder_that_is_there() {
    let world = with_key(&[("cafe\u{301}/a", ONE)]);
    let rename = |memories: &mut Memories| {
        let text = memories.remove("/caf\u{e9}/a.md").unwrap();
        memories.insert("/caf\u{e9}/b.md".to_owned(), text);
    };
    world.ok(&args(&strict_service(rename)));
    has!(world.json(&["list"]), "cafe\u{301}/b.md");
}

/// macOS has neither paths of this length nor two spellings of one name.
#[test]
#[cfg(target_os = "linux")]
fn a_note_that_can_have_no_path_on_the_service_is_left_out_and_named() {
    let long = vec!["x".repeat(250); 5].join("/");
    let world = with_key(&[("cafe\u{301}", ONE), ("caf\u{e9}", &prose(1, 2)), (&long, &prose(2, 2))]);
    has!(world.ok(&args(&strict_service(|_| {}))), "cannot tell its name from", "does not take such a path");
    lacks!(world.json(&["list"]), "managed");
}
