use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::json;

use crate::providers::{MERGED, pair};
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
