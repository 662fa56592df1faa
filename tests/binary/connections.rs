//! The way to a model's server: proxies, certificates, and keys that travel in the clear.
//!
//! Only the mock proxy ever sees the name `models.test`.

use serde_json::Value;

use crate::providers::{KEY, chat, dream, pair, ruling};
use crate::support::server::{Request, Server};
use crate::support::terminal::{ENTER, Walk};
use crate::support::*;

const PLAIN: &str = "http://models.test";
const SOCKS: &str = "socks5://me:made-up-password@127.0.0.1:1";

fn distinct(_: &Request) -> (u16, Value) {
    chat(ruling("distinct", "").to_string(), "stop")
}

fn dream_at(url: &str) -> [&str; 5] {
    ["dream", "--provider", "openai", "--base-url", url]
}

fn with_env(variables: &[(&str, &str)]) -> World {
    let mut world = pair();
    for (name, value) in variables {
        world.set(name, value);
    }
    world
}

#[test]
fn plain_http_takes_its_own_proxy_or_else_the_general_one() {
    for variable in ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"] {
        let (right, wrong) = (Server::start(distinct), Server::start(distinct));
        let world = with_env(&[("HTTPS_PROXY", &wrong.url), ("ALL_PROXY", &wrong.url), (variable, &right.url)]);
        world.ok(&dream_at(PLAIN));
        assert_eq!(right.requests()[0].line, "CONNECT models.test:80");
        assert!(wrong.requests().is_empty());
    }
}

#[test]
#[cfg(feature = "https")]
fn https_takes_its_own_proxy_and_a_failure_names_it() {
    let (right, wrong) = (Server::start(distinct), Server::start(distinct));
    let world = with_env(&[("http_proxy", &wrong.url), ("ALL_PROXY", &wrong.url), ("HTTPS_PROXY", &right.url)]);
    has!(world.fails(2, &dream_at("https://models.test")), "through the proxy in HTTPS_PROXY");
    assert_eq!(right.requests()[0].line, "CONNECT models.test:443");
    assert!(wrong.requests().is_empty());
}

#[test]
fn a_proxy_that_cannot_be_used_is_an_error_before_any_dream() {
    for (url, fault) in
        [(SOCKS, "SOCKS is not supported"), ("not a url", "not the URL"), ("ftp://a.test", "not the URL")]
    {
        // With no store, no request is made even if the proxy goes unnoticed.
        let mut world = World::new();
        world.set("ALL_PROXY", url);
        let error = world.fails(2, &dream_at(PLAIN));
        has!(error, "cannot use the proxy in ALL_PROXY", fault, "no_proxy");
        lacks!(error, "made-up-password");
    }
}

#[test]
fn a_listed_host_is_exempt_from_the_proxy() {
    for (list, code) in [("a.test, models.test", 0), ("a.test .test", 0), ("a.test, els.test", 2)] {
        // There is no store, so nothing is sent. Only a proxy that applies is refused.
        let mut world = World::new();
        world.set("ALL_PROXY", SOCKS);
        world.set("NO_PROXY", list);
        assert_eq!(world.run(&dream_at(PLAIN)).code, code, "{list}");
    }
}

#[test]
fn a_server_on_this_machine_needs_no_proxy_no_certificates_and_no_warning() {
    let world = with_env(&[("ALL_PROXY", SOCKS), ("SSL_CERT_FILE", "missing.pem"), ("OPENAI_API_KEY", KEY)]);
    let ran = world.run(&dream("openai", &Server::start(distinct)));
    assert_eq!((ran.code, ran.err.as_str()), (0, ""));
}

#[test]
#[cfg(feature = "https")]
fn a_private_authority_is_trusted_only_when_it_is_named() {
    let (server, certificate) = Server::start_tls(distinct);
    has!(pair().fails(2, &dream("openai", &server)), "UnknownIssuer", "SSL_CERT_FILE");
    let world = with_env(&[("SSL_CERT_FILE", "missing.pem")]);
    has!(world.fails(2, &dream("openai", &server)), "cannot read certificates from SSL_CERT_FILE", "missing.pem");
    assert!(server.requests().is_empty());
    for variable in [("SSL_CERT_FILE", "roots/ours.pem"), ("SSL_CERT_DIR", "roots")] {
        let world = with_env(&[variable]);
        world.write("roots/ours.pem", &certificate);
        has!(world.ok(&dream("openai", &server)), "1 call,");
    }
}

#[test]
#[cfg(feature = "https")]
fn a_proxy_may_speak_tls_itself() {
    let (proxy, certificate) = Server::start_tls(distinct);
    let world = with_env(&[("http_proxy", &proxy.url), ("SSL_CERT_FILE", "ours.pem")]);
    world.write("ours.pem", certificate);
    has!(world.ok(&dream_at(PLAIN)), "1 call,");
}

#[test]
fn a_key_in_the_clear_gets_a_warning_on_stderr_and_is_still_sent() {
    let proxy = Server::start(distinct);
    assert_eq!(with_env(&[("http_proxy", &proxy.url)]).run(&dream_at(PLAIN)).err, "", "no key goes to this provider");

    let world = with_env(&[("http_proxy", &proxy.url), ("OPENAI_API_KEY", KEY)]);
    let ran = world.run(&[&dream_at(PLAIN)[..], &["--json"]].concat());
    assert!(ran.code == 0 && serde_json::from_str::<Value>(&ran.out).is_ok(), "{ran:?}");
    has!(ran.err, "OPENAI_API_KEY goes to models.test unencrypted");
    lacks!(ran.err, KEY);
    has!(proxy.requests().last().unwrap().headers["authorization"], KEY);

    has!(world.run(&["dream", "--cancel-job", "--base-url", PLAIN]).err, "ANTHROPIC_API_KEY goes to models.test");
}

#[test]
fn the_walk_warns_of_a_key_in_the_clear_before_it_sends() {
    let proxy = Server::start(distinct);
    let world = with_env(&[("http_proxy", &proxy.url), ("OPENAI_API_KEY", KEY)]);
    world.write(SETTINGS, format!("provider = \"openai\"\nbase_url = \"{PLAIN}\"\n"));
    let mut walk = Walk::open(&world, 100, 30, &[]);
    walk.press("D", "● openai").press(ENTER, "OPENAI_API_KEY goes to models.test unencrypted");
    assert!(proxy.requests().is_empty());
}

#[test]
fn the_walk_hides_the_password_in_an_address_and_still_sends_it() {
    let server = Server::start(distinct);
    let world = with_env(&[]);
    let address = server.url.replace("://", "://grower:kQ7vR2mX9wLp@");
    world.write(SETTINGS, format!("provider = \"openai\"\nbase_url = \"{address}\"\n"));
    let mut walk = Walk::open(&world, 100, 30, &[]);
    lacks!(walk.press("D", "● openai").screen(), "kQ7vR2mX9wLp");
    walk.press(ENTER, "127.0.0.1").press("y", "1 call,");
    // "grower:kQ7vR2mX9wLp" in Base64.
    has!(server.requests()[0].headers["authorization"], "Z3Jvd2VyOmtRN3ZSMm1YOXdMcA==");
}
