//! The ways in which servers that speak one API differ: context windows, models' names, limits and token counts.

use serde_json::{Value, json};

use crate::providers::{KEY, chat, dream, pair, ruling};
use crate::support::server::{Request, Server};
use crate::support::*;

const ENGLISH: &str = "The pump stalls when air is trapped in the intake hose. ";
const CHINESE: &str = "进水管里有空气的时候水泵就会停止工作所以要先排气";
const THAI: &str = "ปั๊มจะหยุดทำงานเมื่อมีอากาศอยู่ในท่อ";

/// A project with one idea, which takes one call.
fn with_idea(sentence: &str, times: usize) -> World {
    let mut world = World::new();
    world.write("ideas/pump.md", format!("# Pump\n\n{}\n", sentence.repeat(times)));
    world.set("ANTHROPIC_API_KEY", KEY);
    world
}

/// An answer in the shape of both APIs.
fn answer_with(usage: Value) -> (u16, Value) {
    let text = ruling("sidenote", "").to_string();
    let (status, mut reply) = chat(text.clone(), "stop");
    reply["content"] = json!([{"type": "text", "text": text}]);
    reply["stop_reason"] = json!("end_turn");
    reply["usage"] = usage;
    (status, reply)
}

fn reporting(usage: Value) -> Server {
    Server::start(move |_| answer_with(usage.clone()))
}

fn reading(tokens: usize) -> Server {
    reporting(json!({"prompt_tokens": tokens, "input_tokens": tokens}))
}

#[test]
fn a_cut_prompt_is_an_error_in_any_script_and_its_answer_is_not_kept() {
    for (provider, sentence) in [("openai", ENGLISH), ("openai", CHINESE), ("openai", THAI), ("anthropic", ENGLISH)] {
        let world = with_idea(sentence, 400);
        has!(world.fails(2, &dream(provider, &reading(1000))), "cut the prompt to 1000", "OLLAMA_CONTEXT_LENGTH");
        assert!(world.waiting().is_empty());
        has!(world.ok(&dream(provider, &reading(5000))), "1 call,", "0 from the cache");
    }
}

#[test]
fn a_slight_cut_is_told_from_a_prompt_that_happens_to_fill_a_window() {
    for provider in ["openai", "anthropic"] {
        let world = with_idea(ENGLISH, 350);
        for window in [4095, 4096] {
            has!(world.fails(2, &dream(provider, &reading(window))), "OLLAMA_CONTEXT_LENGTH");
        }
        let mut counts = [4096, 4112].into_iter();
        let roomy = Server::start(move |_| {
            let tokens = counts.next();
            answer_with(json!({"prompt_tokens": tokens, "input_tokens": tokens}))
        });
        has!(world.ok(&dream(provider, &roomy)), "2 calls, 8208 tokens in");
    }
}

#[test]
fn a_count_that_is_missing_or_leaves_out_cached_tokens_raises_no_alarm() {
    let counts = [
        Value::Null,
        json!({"prompt_tokens": 0}),
        json!({"prompt_tokens": 10}),
        json!({"prompt_tokens": 600, "prompt_tokens_details": {"cached_tokens": 4500}}),
        json!({"prompt_tokens": 600, "cache_creation_input_tokens": 4500}),
    ];
    for usage in counts {
        with_idea(ENGLISH, 400).ok(&dream("openai", &reporting(usage)));
    }
}

#[test]
fn text_that_takes_few_tokens_for_its_size_raises_no_alarm() {
    for filler in ["-", " ", "x"] {
        let world = with_idea(&format!("Pump {}\n", filler.repeat(400)), 50);
        has!(world.ok(&dream("openai", &reading(900))), "1 call,");
    }
}

#[test]
fn anthropics_cached_tokens_count_as_input() {
    let usage = json!({"input_tokens": 600, "cache_creation_input_tokens": 3000, "cache_read_input_tokens": 1500});
    has!(with_idea(ENGLISH, 400).ok(&dream("anthropic", &reporting(usage))), "5100 tokens in");
}

/// A server that knows only these models, as Ollama does.
fn serving(models: &'static [&str]) -> Server {
    Server::start(move |request| {
        if request.line == "GET /models" {
            let data: Vec<Value> = models.iter().map(|id| json!({"id": id})).collect();
            return if data.is_empty() { (404, json!("no such page")) } else { (200, json!({"data": data})) };
        }
        let model = text(&request.body["model"]);
        if !models.contains(&model) {
            return (404, json!({"error": {"message": format!("model '{model}' not found")}}));
        }
        answer_with(Value::Null)
    })
}

#[test]
fn a_server_that_wants_a_models_name_gets_its_only_one() {
    let (world, server) = (with_idea(ENGLISH, 1), serving(&["llama3.2"]));
    world.write("ideas/other.md", prose(1, 2));
    has!(world.ok(&dream("openai", &server)), "2 calls");
    assert_eq!(server.requests().len(), 4, "one refusal, one list and two answers");
}

#[test]
fn with_several_models_or_no_list_the_user_is_told_to_name_one() {
    has!(pair().fails(2, &dream("openai", &serving(&["llama3.2", "qwen3"]))), "--model", "llama3.2, qwen3");
    has!(pair().fails(2, &dream("openai", &serving(&[]))), "pass one with --model");
}

#[test]
fn a_model_that_the_user_named_is_never_replaced() {
    let server = serving(&["llama3.2"]);
    has!(pair().fails(2, &[&dream("openai", &server)[..], &["--model", "typo"]].concat()), "'typo' not found");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_reasoning_model_gets_the_limit_that_it_asks_for_with_room_to_think() {
    let message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    let refusal = (400, json!({"error": {"message": message}}));
    let stubborn_refusal = refusal.clone();
    let server =
        Server::start(
            move |request: &Request| {
                if request.body["max_tokens"].is_null() { answer_with(Value::Null) } else { refusal.clone() }
            },
        );
    with_idea(ENGLISH, 1).ok(&dream("openai", &server));
    assert_eq!(server.requests()[1].body["max_completion_tokens"], 16_384);

    let stubborn = Server::start(move |_| stubborn_refusal.clone());
    has!(pair().fails(2, &dream("openai", &stubborn)), message);
    assert_eq!(stubborn.requests().len(), 2);
}
